#!/bin/bash
# scontrol on nodes, partitions, reservations and the controller; and sdiag.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster 'NodeName=n[1-3] CPUs=4 RealMemory=8000' Licenses=cad:3
me=$(id -un)

names() { scontrol -o show "$@" | cut -d' ' -f1 | paste -sd ' '; }
# says PATTERN COMMAND...
says() { "${@:2}" | grep -Eq -- "$1"; }
counter() { sdiag | sed -n "s/^$1: *//p"; }

# Nodes

is 'nodes in the order asked for' 'NodeName=n3 NodeName=n1 NodeName=n2' names node 'n3,n[1-2]'
refused 'an unknown node' '^Node n9 not found' scontrol show node n9
ok 'nodes as JSON' says '"name": *"n2"' scontrol show node n2 --json
refused 'draining needs a reason' 'must specify a reason' scontrol update NodeName=n1 State=DRAIN
refused 'a state that Spur lacks' 'Invalid State value: POWER_UP' \
	scontrol update NodeName=n1 State=POWER_UP
scontrol update NodeName=n1 State=drain Reason='"bad fan"' Weight=7
is 'drained' 'State=IDLE+DRAIN Weight=7' keys node n1 State Weight
ok 'by whom and when' says "^   Reason=bad fan \\[$me@[0-9T:-]{19}\\]\$" scontrol show node n1
scontrol update NodeName=n1 State=RESUME
eventually 'resumed' State=IDLE keys node n1 State Reason
scontrol update NodeName=n2 State=DRAIN Reason=brief ResumeAfter=1
eventually 'resumed after a while' State=IDLE keys node n2 State

# Partitions

scontrol create PartitionName=extra Nodes=n1 MaxTime=90 Hidden=yes DefMemPerCPU=1G
is 'a new partition' 'Nodes=n1 MaxTime=01:30:00 Hidden=YES DefMemPerCPU=1024 State=UP' \
	keys partition extra Nodes MaxTime Hidden DefMemPerCPU State
scontrol update PartitionName=extra 'Nodes+=n[2-3]' Hidden=no Priority=5 MaxNodes=2
scontrol update PartitionName=extra Nodes-=n2 MaxNodes=UNLIMITED OverSubscribe=FORCE:2
is 'changed' 'Nodes=n[1,3] Hidden=NO PriorityTier=5 MaxNodes=UNLIMITED OverSubscribe=FORCE:2' \
	keys partition extra Nodes Hidden PriorityTier MaxNodes OverSubscribe
refused 'a bad switch' 'Invalid Hidden value: maybe' scontrol update PartitionName=extra Hidden=maybe
refused 'a second of that name' '^Error creating the partition' scontrol create PartitionName=extra
job=$(sleeper -H -p extra)
refused 'one that is in use' 'Partition is in use' scontrol delete PartitionName=extra
scancel "$job" && scontrol delete partition extra
is 'deleted' PartitionName=main names partitions

# Reservations

is 'a new reservation' 'Reservation created: lab' scontrol create reservation \
	ReservationName=lab Users="$me" Nodes=n1 StartTime=2099-01-01T08:00 Duration=60 Flags=maint
is 'as it was asked for' 'EndTime=2099-01-01T09:00:00 Flags=MAINT,SPEC_NODES State=INACTIVE' \
	keys reservation lab EndTime Flags State
scontrol -Q update ReservationName=lab Duration+=30 Nodes+=n2 Flags-=MAINT
is 'changed' 'Duration=01:30:00 Nodes=n[1-2] Flags=SPEC_NODES' keys reservation lab Duration Nodes Flags
refused 'no nodes left' 'Invalid node name' scontrol update ReservationName=lab 'Nodes-=n[1-2]'
refused 'an unknown flag' 'Invalid Flags value' scontrol update ReservationName=lab Flags=shiny
refused 'licenses, which Spur does not reserve' 'not supported' \
	scontrol update ReservationName=lab TRES=license/cad=2
refused 'no start' 'start time must be given' scontrol create reservation Users="$me" Nodes=n1
refused 'for nobody' 'Users/Groups' scontrol create reservation Nodes=n1 StartTime=now Duration=5
name=$(scontrol create reservation Users="$me" TRES=node=1 StartTime=now Duration=5)
is 'one that the controller names' 'NodeCnt=1 State=ACTIVE' \
	keys reservation "${name##* }" NodeCnt State
scontrol delete ReservationName=lab && scontrol delete reservation "${name##* }"
is 'deleted' 'No reservations in the system' scontrol show reservations

# The controller

await_state "$(sleeper -L cad:2)" RUNNING
is 'licenses' 'Total=3 Used=2 Free=1' keys licenses cad Total Used Free
ok 'ping' says '^Slurmctld\(primary\) at .* is UP$' scontrol ping
ok 'ping as JSON' says '"pinged": *"UP"' scontrol ping --json
ok 'settings' says '^KillWait += 1 sec$' scontrol show config
sed -i 's/^KillWait=1/KillWait=2/' "$SPUR_CONF"
scontrol reconfigure
ok 'reconfigure' says '^KillWait += 2 sec$' scontrol show config
ok 'setdebug' scontrol setdebug debug2
refused 'an unknown level' 'invalid debug level' scontrol setdebug loud

is 'sdiag counts submissions' 2 counter 'Jobs submitted'
is 'and running jobs' 1 counter 'Jobs running'
ok "and each user's requests" says "^	$me +\\( *$EUID\\) count:[1-9]" sdiag
ok 'sorted by id' bash -c 'sdiag -i | sed -n "/by message type/,/^$/s/.*( *\([0-9]*\)).*/\1/p" >ids &&
	test -s ids && sort -cn ids'
ok 'as JSON' says '"jobs_submitted": *2' sdiag --json
sdiag --reset >/dev/null
is 'reset' 0 counter 'Jobs submitted'

end_jobs
controller=$(<"$cluster/controller.pid") agent=$(<"$cluster/n1.pid")
scontrol shutdown controller
ok 'the controller shuts down' await is_gone "$controller"
refused 'and is down' 'is DOWN' scontrol ping
ok 'but not the agents' daemon_runs "$cluster/n1.pid"
start_controller && await prints idle node_states && scontrol shutdown
ok 'unless all are to' await is_gone "$agent"
