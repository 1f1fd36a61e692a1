# What submitit, Parsl, Snakemake, Nextflow and mpiexec count on, and speed or tidiness could break.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

start_cluster

job=$(submit -W -o 'logs/%j/out' -e 'errors/%j/out' --wrap 'echo script; srun -o "tasks/%j/%t" echo task')
is 'the folders of output files are made' $'script\ntask' cat {logs,errors}/"$job"/out "tasks/$job/0"

# sacct must know a job at once, whether it waits, runs or has already ended.
known_at_once() {
	local job
	for _ in {1..20}; do
		job=$(submit -o /dev/null "$@" --wrap true)
		[[ $(sacct -X --noheader --format=jobid,state%20 --job "$job") == "$job"* ]] || return
	done
}
ok 'sacct knows a job as soon as sbatch returns' known_at_once
ok 'a held one too' known_at_once --hold
ok 'and an array' known_at_once --array=0-2
end_jobs

# The first run calls scontrol, outlives SIGTERM, and then fails.
program again 'echo "run ${SLURM_RESTART_COUNT:-0}" >>"$1.log"' '((SLURM_RESTART_COUNT)) && exit' \
	'trap "stopped=1" TERM' \
	'scontrol requeue "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"' \
	'echo "scontrol $?" >>"$1.log"' 'until ((stopped)); do sleep 0.02; done' 'exit 3'
requeues_itself() {
	local job
	rm -f again.log
	job=$(submit -o /dev/null "$@")
	await_state "$job" COMPLETED &&
		prints 'run 0,scontrol 0,run 1' paste -sd , again.log &&
		prints 'COMPLETED|0:0' sacct -XnP -j "$job" -o State,ExitCode &&
		prints $'REQUEUED\nCOMPLETED' sacct -DXnP -j "$job" -o State
}
ok 'a job requeues itself from a step, and the ended run sets no state' requeues_itself --wrap 'srun ./again again'
ok 'or from its script' requeues_itself again again
ok 'and so does a task of an array' requeues_itself --array=4 --wrap 'srun ./again again'

# scontrol cannot exit until SIGTERM has come: its complaint about the second job finds a full pipe.
mkfifo full
program slowly '((SLURM_RESTART_COUNT)) && exit' 'trap "stopped=1" TERM' 'exec 3<>full' \
	'dd if=/dev/zero of=full bs=1 oflag=nonblock 2>/dev/null' \
	'scontrol requeue "$SLURM_JOB_ID,999999" 2>&3 &' 'until ((stopped)); do sleep 0.02; done' \
	'head -c 4096 <&3 >/dev/null' 'wait $!' 'echo $? >slow.status'
await_state "$(submit -o /dev/null --wrap 'srun ./slowly')" COMPLETED
is 'a slow scontrol outlives the SIGTERM that it causes' 1 cat slow.status

program listen 'for s in USR1 USR2 TERM; do trap "echo $s >>$1.log" $s; done' \
	'echo $$ >>"$1.pids"' '[[ $1 != shell* ]] || srun ./listen "${1/shell/task}" &' \
	'while :; do read -rt 0.05 <>never; done'
mkfifo never

job=$(submit -o /dev/null listen shell)
await_tasks task
scancel --signal=USR1 "$job"
scancel "$job" --signal SIGTERM
eventually 'scancel --signal reaches the tasks, SIGTERM too' TERM,USR1 one_line cat task.log
scancel --batch --signal=USR2 "$job"
eventually 'and not the batch shell, which hears only --batch' USR2 cat shell.log
is 'and the job runs on' RUNNING state "$job"
scancel "$job"

job=$(submit -o /dev/null -t 10 --signal=USR2@90 listen shell2)
await_tasks task2
scontrol update JobId="$job" TimeLimit=1
eventually '--signal without B: reaches the tasks' USR2 cat task2.log
scancel --batch --signal=USR1 "$job"
eventually 'and not the batch shell' USR1 cat shell2.log
is 'and this job runs on too' RUNNING state "$job"
scancel "$job"
await_state "$job" CANCELLED

both_streams() { "$@" 2>&1; }
is 'scancel is silent about an ended job' '' both_streams scancel "$job"
is 'and an unknown one' '' both_streams scancel 999999
ok 'squeue -j succeeds for the first' squeue -j "$job"
refused 'and fails for the second' 'Invalid job id specified' squeue -j 999999

# A variable that only a login would set.
login_name() { env -u LOGNAME sbatch -QW -o out "$@" --wrap 'echo "${LOGNAME-unset}"' && cat out; }
is '--export=ALL adds no login environment' unset login_name --export=ALL
for export in NONE PATH ALL,K=V; do
	is "--export=$export adds it" "$(id -un)" login_name --export="$export"
done

for name in "test$$" all; do
	job=$(sbatch --parsable --hold -o /dev/null --wrap true -M "$name")
	is "sbatch takes -M $name" "test$$" echo "${job#*;}"
	job=${job%;*}
	is 'and so does squeue' "$job" squeue --noheader --format=%i -j "$job" --clusters="$name"
	is 'and sacct' "$job" sacct -XnP --clusters "$name" --format=JobIdRaw -j "$job"
	ok 'and sinfo' sinfo -h -M "$name"
	ok 'and scontrol' scontrol hold "$job" -M "$name"
	is 'and scancel' '' both_streams scancel "$job" --clusters="$name"
	is 'which cancels the job' CANCELLED state "$job"
done

launchers=(HYDRA_LAUNCHER_EXTRA_ARGS I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS {OMPI,PRTE}_MCA_plm_slurm_args)
sbatch -QW -o out --wrap "printenv ${launchers[*]}"
is 'a job is told how each mpiexec should call srun' '4 --external-launcher' eval 'uniq -c out | xargs'
is 'an allocation too' "$(<out)" salloc -Q printenv "${launchers[@]}"
job=$(hold -w n1 -n4)
srun --jobid="$job" -n4 ./gated full >/dev/null &
await_tasks full 4
ok 'such a step starts while others hold every CPU' srun --jobid="$job" -I --external-launcher -n1 true
touch full.go
wait
scancel "$job"

program nested 'unset "${!SLURM_@}"' 'sbatch --parsable --hold -J inner --wrap true'
env -u SPUR_CONF -u SPUR_HOME SLURM_CONF="$SPUR_CONF" XDG_STATE_HOME="$PWD/state" sbatch -QW -o out nested
is 'a job that drops every SLURM_ variable submits to the same cluster' inner field "$(<out)" %j
ok 'and starts no personal one' test ! -e state
