#!/bin/bash
# Submits a job, then suspends, resumes and requeues it, with the commands that are on PATH.
# It writes count.sh and count.out in the current folder.
set -euo pipefail

# Prints a command, and runs it.
show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

# await PATTERN: waits up to a minute for a line of the job's output.
await() {
	for _ in {1..600}; do
		! grep -qs "$1" count.out || return 0
		sleep 0.1
	done
	echo "the job has not printed \"$1\"" >&2
	return 1
}

# Shows the job, and whether it is getting anywhere.
watch_job() {
	show squeue -j "$job"
	sleep 0.2
	echo "  last line of count.out: $(tail -n 1 count.out)"
	sleep 1
	echo "  a second later:         $(tail -n 1 count.out)"
}

rm -f count.out
cat >count.sh <<'EOF'
#!/bin/sh
#SBATCH --output=count.out --open-mode=append --time=5
for count in $(seq 1000); do
	echo "run $((SLURM_RESTART_COUNT + 1)), count $count"
	sleep 0.2
done
EOF

show sinfo
printf '\n$ sbatch --parsable count.sh\n'
job=$(sbatch --parsable count.sh)
echo "$job"
await '^run 1'
watch_job

show scontrol suspend "$job"
watch_job

show scontrol resume "$job"
watch_job

show scontrol requeue "$job"
await '^run 2'
watch_job

show scancel "$job"
