# Prologs, epilogs and health checks.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

# Each hook logs its name, and then runs NAME.extra if there is one.
hook() {
	program "$1" "echo \"$1 \${SLURM_SCRIPT_CONTEXT:-} \${SLURM_JOB_EXIT_CODE2:-}\" >>$PWD/log" \
		"[[ ! -e $PWD/$1.extra ]] || . $PWD/$1.extra"
	echo "$1=$PWD/$1"
}
hooks=()
for name in PrologSlurmctld Prolog SrunProlog TaskProlog TaskEpilog SrunEpilog Epilog; do
	hooks+=("$(hook "$name")")
done
program after "echo \"\$SLURM_JOB_ID \$SLURM_JOB_EXIT_CODE2\" >>$PWD/ends"
start_cluster "${hooks[@]}" "EpilogSlurmctld=$PWD/after" PrologTimeout=5

order() { awk '{ print $2 ($3 ? " " $3 : "") }' log | paste -sd ,; }
reason() { sinfo -h -R -n "$1" -o '%T %E'; }
begin_again() {
	rm -f log ./*.extra
	end_jobs
	sinfo -h -R -o %N | xargs -r -I{} scontrol update NodeName={} State=RESUME
	rm -f log
}

echo 'echo "export FROM_HOOK=a b"; echo unset SECRET; echo print hello' >TaskProlog.extra
SECRET=x sbatch -Q -W -o out --wrap 'echo "$FROM_HOOK ${SECRET-unset}"; srun true; exit 3'
is 'TaskProlog changes the environment, and prints' $'hello\na b unset\nhello' cat out
is 'the hooks run in order' \
	'prolog_slurmctld,prolog_slurmd,prolog_task,prolog_srun,prolog_task,epilog_task,epilog_srun,epilog_task,epilog_slurmd 3:0' order
eventually 'EpilogSlurmctld knows the status' '1 3:0' cat ends
begin_again

program mine 'echo export FROM_HOOK=mine'
echo 'echo export FROM_HOOK=site' >TaskProlog.extra
is 'the user'"'"'s task prolog comes second' mine srun --task-prolog=./mine printenv FROM_HOOK
echo 'exit 2' >TaskProlog.extra
refused 'a failed TaskProlog fails the task' 'TaskProlog failed status=2' srun touch ran
ok 'which never ran' test ! -e ran
begin_again

echo "$PWD/gated $PWD/prolog" >Prolog.extra
srun -w n1 touch ran &
await_tasks prolog
ok 'a step waits for Prolog' test ! -e ran
touch prolog.go
wait
ok 'and then runs' rm ran
begin_again

echo "$PWD/gated $PWD/epilog" >Epilog.extra
job=$(submit -w n1 -o /dev/null --wrap true)
await_tasks epilog
eventually 'a job is completing during Epilog' COMPLETING state "$job"
stop_daemon n1 KILL && start_node n1
touch epilog.go
eventually 'which outlives the agent' COMPLETED state "$job"
is 'and runs once' 1 line_count epilog.pids
begin_again

echo "setsid sleep 600 & echo \$! >$PWD/daemon.pids; until [[ \$(ps -o sid= \$!) -eq \$! ]]; do :; done" >Prolog.extra
srun -w n1 true && await queue_is_empty
ok 'a daemon that Prolog starts is left running' kill "$(<daemon.pids)"
begin_again

echo 'exit 1' >Epilog.extra
job=$(submit -w n1 -o /dev/null --wrap true)
eventually 'a failed Epilog drains the node' 'drained Epilog error' reason n1
is 'and the job has completed' COMPLETED state "$job"
begin_again

echo 'exit 1' >Prolog.extra
job=$(submit -w n1 --wrap 'touch ran')
eventually 'a failed Prolog drains the node' 'drained Prolog error' reason n1
eventually 'and the job is held' 'PENDING JobHeldUser' field "$job" '%T %r'
refused 'srun hears of it' 'prolog failed|is ending|does not run|completing' srun -w n2 touch ran
ok 'neither ran' test ! -e ran
begin_again

echo 'sleep 600' >Prolog.extra
submit -w n2 --wrap true >/dev/null
eventually 'PrologTimeout is a limit' 'drained Prolog error' reason n2
begin_again

echo '((SLURM_JOB_RESTART_COUNT))' >PrologSlurmctld.extra
job=$(submit -o out --wrap 'echo "$SLURM_RESTART_COUNT"')
await_state "$job" COMPLETED
is 'a failed PrologSlurmctld requeues a batch job' 1 cat out
refused 'and cancels any other' 'completing or completed' srun true
begin_again

echo "$PWD/gated $PWD/early" >PrologSlurmctld.extra
job=$(submit -o /dev/null --wrap true)
await_tasks early
stop_daemon controller && start_controller
touch early.go
eventually 'a new controller runs it again' COMPLETED state "$job"
stop_cluster

rm -rf "$cluster"
program check "echo \$SLURMD_NODENAME >>$PWD/checks" \
	"[[ ! -e $PWD/sick ]] || $SPUR_TEST_BIN/scontrol update NodeName=\$SLURMD_NODENAME State=DRAIN Reason=sick"
start_cluster "HealthCheckProgram=$PWD/check" HealthCheckInterval=1 HealthCheckNodeState=IDLE
is 'each node is checked before it serves' n1,n2 one_line sort -u checks
await_state "$(sleeper -w n1)" RUNNING
: >checks
await grep -q n2 checks
touch sick
eventually 'and then again, if it is in the state' 'drained sick' reason n2
is 'and not otherwise' '' reason n1
