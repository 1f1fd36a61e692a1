#!/bin/bash
# From one controller to three, through the loss of a disk and of a host, and back to one.
. "$SPUR_TEST_SOURCE/testsuite/failover/lib.bash"

# What each controller has, when it leads.
jobs_under() { scontrol takeover "$1" && squeue -h -t all -o '%j %T' --sort=j | paste -sd ' '; }
have_stopped() { for host; do [[ ! -e $cluster/$host.pid ]] || is_gone "$(<"$cluster/$host.pid")" || return; done; }
jobs='done COMPLETED held PENDING running RUNNING'

configure c1
{ start c1 && start_nodes; } || bail_out 'the cluster did not start'
submit --wait -J 'done' -o /dev/null --wrap true >/dev/null
large_script large.sh
held=$(submit -H -J held large.sh)
await_state "$(sleeper -J running)" RUNNING
stop_daemon c1

configure c1 c2
refused 'of two controllers, the second never serves' 'only the first, c1' start c2
start c1
logged 'and the first says what that means' 'has no stand-in' c1
stop_daemon c1

configure c2 c1 c3
refused 'only the first may bring state to a group' 'put this host first' start c1
configure c1 c2 c3
refused 'a host that is not named is refused' 'no SlurmctldHost has the name' start c4
start c1 && start c2
is 'a group waits for all its founders' 'waiting waiting down' roles
start c3
ok 'and then forms' await is_whole
for node in n1 n2; do kill -HUP "$(<"$cluster/$node.pid")"; done
is 'the others have been given the jobs' "$jobs" jobs_under 1
ok 'with a script of several pages' cmp large.sh <(scontrol write batch_script "$held" -)
ok 'a controller listens only on its own address' grep -q "${addresses[c2]}:" <(on c2 ss -Hltn "sport = $first_port")

stop_daemon c1 KILL
rm -r "$cluster/state.c1"
start c1
ok 'a controller with an empty disk takes the place of its old self' \
	await grep -q 'giving up the seat of c1' "$cluster"/c?.log
ok 'and catches up' await is_whole
is 'with every job' "$jobs" jobs_under 0

stop_daemon c3 KILL
configure c1 c2 c4
for host in c1 c2; do stop_daemon $host && start $host; done
start c4
ok 'a dead host is replaced' await grep -q 'giving up the seat of c3' "$cluster/c1.log" "$cluster/c2.log"
stop_daemon c1 KILL
is 'and its successor makes a majority' "$jobs" jobs_under 2

start c1 && await is_whole && scontrol takeover 0
kill -STOP "$(<"$cluster/c4.pid")"
scontrol shutdown slurmctld &
await have_stopped c1 c2 && sleep 2 # Longer than a ping would wait for c4.
kill -CONT "$(<"$cluster/c4.pid")"
ok 'scontrol shutdown stops them all, a slow one too' wait $!
eventually 'as ping says' 'down down down' eval 'roles || :'
await have_stopped c1 c2 c4

stop_daemon n2
agent=$(<"$cluster/n1.pid")
kill -HUP "$agent" # It has yet to hear of c4.
logged 'an agent says which controllers it cannot reach' 'controller at c4 .* refused' n1
start c1 && start c2 && start c4 && await is_whole
is 'once, however often it tries' 1 grep -c 'controller at c4 .* refused' "$cluster/n1.log"
stop_daemon "$(leader)" KILL
ok 'a full shutdown succeeds during an election, and with a node gone' scontrol shutdown
ok 'it reaches the agent that is left' await is_gone "$agent"
ok 'and the controllers' await have_stopped c1 c2 c4
ok 'and the leader names the other' grep -q 'could not tell n2 to stop' "$cluster"/c?.log

configure c4
refused 'a replica does not go on alone by mistake' 'start once with --alone' start c4
start c4 --alone
is 'but does when it is told to' "$jobs" eval "squeue -h -t all -o '%j %T' --sort=j | paste -sd ' '"
