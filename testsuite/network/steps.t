#!/bin/bash
# srun reaches the nodes over the same TLS as the controller.
# shellcheck disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/network/lib.bash"

claim_ports
n1_port=$((first_port + 1)) n2_port=$((first_port + 2))
start_tcp_cluster "NodeName=n[1-2] CPUs=4 RealMemory=8000 Port=$n1_port-$n2_port"

sorted() { "$@" | sort; }
status_of() { "$@" 2>/dev/null || echo $?; }
callers() { ss -Htn state established state close-wait "( sport = :$n1_port or sport = :$n2_port )" | wc -l; }
tunnels() { ss -Htnp "( sport = :$n1_port or sport = :$n2_port )" | grep -c spur-tunnel || :; }

is 'a step runs on two nodes' $'n1\nn2' sorted srun -N2 printenv SLURMD_NODENAME
is 'its status comes back' 7 status_of srun -N2 sh -c 'exit 7'

# shellcheck disable=SC2046
cc -o pmix_client -x c "$SPUR_TEST_SOURCE/testsuite/steps/pmix_client.c.in" $(pkg-config --cflags --libs pmix)
is 'PMIx servers reach each other' $'1 got 3\n3 got 1\nlast on n2' \
	sorted srun --mpi=pmix -N2 --ntasks-per-node=2 ./pmix_client

head -c 40M /dev/urandom >data
# shellcheck disable=SC2094 # Both ends only read it.
echoed() { srun cat <data | cmp - data; }
ok 'input and output pass whole, both ways at once' echoed
# The task ends with input still arriving, and much of its output still on the way.
read_late() { srun sh -c 'head -c 300000 data; touch wrote' </dev/zero | { await test -e wrote && cmp - <(head -c 300000 data); }; }
ok 'the last output is not lost to unread input' read_late
eventually 'no connection is left' 0 callers

srun -N2 sh -c 'touch began.$SLURMD_NODENAME; until [ -e go ]; do sleep 0.05; done; echo done' >out 2>&1 &
await test -e began.n1 -a -e began.n2
is 'each node has a tunnel' 2 tunnels
stop_daemon n1 KILL
stop_daemon controller KILL
ok 'an agent starts again beside its tunnel' start_node n1
start_controller
touch go
ok 'the step outlives both daemons' wait $!
is 'with its output' $'done\ndone' cat out
eventually 'and its tunnels end' 0 tunnels

srun sh -c 'echo $$ >pid; exec sleep 600' &
await test -s pid
kill -KILL $!
ok 'a task ends when its srun is killed' await is_gone "$(<pid)"

is "an agent's credential holds its role" 'spur node BINDING' "${peer[@]}" honest "$n1_port"
refused 'an agent refuses a relayed credential' 'another connection' "${peer[@]}" relayed "$n1_port"
logged '... and logs it' 'refused a caller from 127.0.0.1 .*another connection' n1
refused "a step without the controller's credential" "is not the controller's" \
	"${peer[@]}" request "$n1_port" 420
logged '... is logged too' "refused a client of user $EUID" n1
refused 'two agents cannot share a port' "port $n1_port is in use" \
	with "NodeName=n3 Port=$n1_port" start_node n3

if needs_root 'other users'; then
	is "another user's step runs as that user" 4242 as 4242 srun id -u
	job=$(sleeper -w n2)
	await_state "$job" RUNNING
	refused "but not in someone else's allocation" 'Access/permission denied|Invalid user id' \
		as 4242 srun --jobid="$job" touch intruded
	logged '... which is logged' 'refused create_step to user 4242'

	make_certificate impostor && chown 4242 impostor.key
	scontrol update NodeName=n2 NodeAddr=127.0.0.2
	in_background heard setpriv --reuid=4242 --regid=4242 --clear-groups \
		"${peer[@]}" impostor "$n2_port" impostor own node 127.0.0.2
	refused "a user who has a node's address is not believed" 'user 4242 posed as a node' srun --jobid="$job" true
	is '... and never sees the step' $'ready\nheard a credential' cat heard
fi
