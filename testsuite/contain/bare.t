#!/bin/bash
# With no cgroups, as on a personal cluster, no process gets away from its job.
# shellcheck source=testsuite/contain/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/contain/lib.bash"

for launcher in '' srun; do
	what="an orphan of a ${launcher:+step of a }script"
	hide "cancelled$launcher" "$launcher"
	is "$what is in no cgroup of its own" "$(cut -d: -f3 "/proc/$(ps -o ppid= -p "$fugitive" |
		tr -d ' ')/cgroup")" cut -d: -f3 "/proc/$fugitive/cgroup"
	scontrol suspend "$job"
	eventually "$what is suspended" T process_state "$fugitive"
	scontrol resume "$job"
	eventually "$what is resumed" S process_state "$fugitive"
	scontrol suspend "$job"
	await prints T process_state "$fugitive"
	scancel "$job"
	ok "a job is cancelled while $what is suspended and deaf" await_state "$job" CANCELLED
	ok "$what is gone by then" is_gone "$fugitive"

	sbatch -Q --wait -o /dev/null --wrap "$launcher ./fugitive left$launcher"
	ok "$what ends with it" await is_gone "$(<"left$launcher")"
done
