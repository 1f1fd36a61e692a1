#!/bin/bash
# Whichever daemon is killed, and whenever, each acknowledged job is there and runs once.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster MessageTimeout=60
RANDOM=${SPUR_TEST_SEED:-1}
touch acknowledged ran

submit_stream() {
	local i
	for ((i = 1; i <= 60; i++)); do
		submit -o /dev/null -J "$1$i" --wrap "echo $1$i >>ran; exit $((i % 2))" >/dev/null &&
			echo "$1$i" >>acknowledged
	done
}

has_run() { (($(line_count ran) >= $1)); }

crash() {
	stop_daemon "$1" KILL
	if [[ $1 == controller ]]; then start_controller; else start_node "$1"; fi
}

victims=(controller controller n1 n2)
for stream in a b c; do submit_stream $stream & done
for ((runs = 5; runs < 170; runs += 1 + RANDOM % 15)); do
	await has_run $runs || break
	crash "${victims[RANDOM % 4]}"
done
wait

is 'every submission is acknowledged, across the crashes' 180 line_count acknowledged
ok 'the queue empties' await queue_is_empty
is 'each job ran once' "$(sort acknowledged)" sort ran
outcomes() { squeue -h -t all -o '%j %T' | sed -E 's/^[a-c][0-9]*[13579] /odd /; s/^[a-c][0-9]* /even /' | sort | uniq -c | xargs; }
is 'each keeps how it ended' '90 even COMPLETED 90 odd FAILED' outcomes
eventually 'every CPU is free' idle node_states

job=$(submit -o /dev/null -w n1 --wrap 'echo $$ >pid; exec sleep 600')
await test -s pid
scontrol suspend "$job"
crash controller
crash n1
process_state() { awk '/^State/ { print $2 }' "/proc/$(<pid)/status"; }
eventually 'a suspended job stays stopped' T process_state
scontrol resume "$job"
eventually 'and the new daemons can resume it' S process_state

stop_daemon n1 KILL
scancel "$job"
is 'a job on a silent node is completing' COMPLETING state "$job"
start_node n1
eventually 'and is stopped when the agent returns' CANCELLED state "$job"
ok 'with its process' is_gone "$(<pid)"
