# How steps end: exit codes, signals, cancelling and suspending.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

start_cluster

is 'the highest exit code is returned' 9 status_of srun -N2 bash -c 'exit $((SLURM_PROCID ? 2 : 9))'
eventually 'and is the job'"'"'s' 'JobState=FAILED ExitCode=9:0' keys job 1 JobState ExitCode
is 'a signal outranks it' 137 status_of srun -n2 bash -c '((SLURM_PROCID)) && kill -9 $$; exit 200'
refused 'a missing command is named' 'absent: No such file' srun absent
refused '-K ends the others' 'task 1: Terminated' \
	srun -K -N2 bash -c '((SLURM_PROCID)) && exec sleep 600; exit 3'
eventually 'and the job has failed' FAILED state 4
refused '-W ends those that linger' 'First task exited 1s ago' \
	srun -W1 -n2 bash -c '((SLURM_PROCID)) && exec sleep 600; exit 0'

srun bash -c '(setsid sleep 600 & echo $! >stray.pids)'
ok 'what a task leaves behind is killed' all_gone stray

program listen 'for s in USR1 INT TERM; do trap "echo $s >>$1.log" $s; done' \
	'echo $$ >>"$1.pids"' 'while :; do read -rt 0.05 <>never; done'
mkfifo never

srun -N2 ./listen one 2>one.errors &
srun=$!
await_tasks one 2
kill -USR1 "$srun"
eventually 'SIGUSR1 is passed on' USR1,USR1 one_line cat one.log
kill -INT "$srun"
ok 'Ctrl-C shows the tasks' await grep -q 'tasks 0-1: running' one.errors
kill -TERM "$srun"
reap "$srun"
is 'SIGTERM is passed on, and SIGKILL follows' '137 TERM,TERM,USR1,USR1' echo "$reaped" "$(one_line cat one.log)"
eventually 'the job counts as cancelled' CANCELLED state 7

srun -X ./listen two 2>/dev/null &
srun=$!
await_tasks two
kill -INT "$srun"
eventually 'with -X, Ctrl-C is passed on' INT cat two.log
{ kill -KILL "$srun" && reap "$srun"; } 2>/dev/null
ok 'the tasks of a killed srun are ended' await all_gone two
ok 'and its job is given back' await queue_is_empty

job=$(hold -N2 -n4)
srun --jobid="$job" -J a --overlap ./listen a 2>a.errors &
first=$!
await_tasks a 2
srun --jobid="$job" -J b --overlap -n1 ./listen b 2>/dev/null &
await_tasks b
scontrol update StepId="$job.1" TimeLimit=90
is 'a step has a time limit of its own' TimeLimit=01:30:00 keys step "$job.1" TimeLimit
refused 'but only if it exists' 'Invalid job id' scontrol update StepId="$job.9" TimeLimit=90
scancel -s USR1 "$job.1"
eventually 'a step can be signalled alone' USR1 cat b.log
scancel "$job.0"
reap "$first"
is 'or cancelled alone' '137 b RUNNING' echo "$reaped" "$(steps "$job")" "$(state "$job")"
ok 'and says so' grep -q "STEP $job.0 ON n1 CANCELLED" a.errors

process_state() { awk '/^State/ { print $2 }' "/proc/$(<"$1.pids")/status"; }
scontrol suspend "$job"
eventually 'suspending a job stops its steps' T process_state b
refused 'and no step can begin' 'nodes are busy' srun --jobid="$job" -I --overlap true
scontrol resume "$job"
eventually 'resuming it lets them go on' S process_state b
scancel "$job"
ok 'cancelling the job ends them' await all_gone b
wait
refused 'a job that is over takes no step' "job $job has expired" srun --jobid="$job" true

job=$(submit -N2 -o /dev/null --wrap 'srun ./gated left & until [ -s left.pids ]; do sleep .05; done')
await_state "$job" COMPLETED
ok 'steps end with the script' all_gone left

job=$(submit -o /dev/null --wrap 'srun sh -c "exit 4"; srun true')
await_state "$job" COMPLETED
is 'the worst step is the derived exit code' DerivedExitCode=4:0 \
	bash -c "scontrol -d show job $job | grep -o 'DerivedExitCode=[0-9:]*'"

program again '((SLURM_RESTART_COUNT)) && exit' 'scontrol requeue "$SLURM_JOB_ID"; echo $? >requeued' 'sleep 600'
job=$(submit -o /dev/null --wrap 'srun ./again')
eventually 'a job can requeue itself from a step' COMPLETED state "$job"
is 'whose scontrol is let finish' 0 cat requeued
