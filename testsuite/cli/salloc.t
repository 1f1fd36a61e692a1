# salloc: the command, the wait, and every way in which the job is given back.
# shellcheck shell=bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster

status() { "$@" >/dev/null 2>&1 </dev/null || echo $?; }
named() { squeue -h -t all -n "$1" -o %T; }
# start NAME OPTION...: runs salloc behind, with Ctrl-C as it is at a prompt. Sets $pid.
start() {
	env --default-signal=INT salloc -J "$@" >"$1.log" 2>&1 </dev/null &
	pid=$!
}
ended_with() { wait "$pid"; (($? == $1)); }

is 'the job is granted and given back' \
	$'salloc: Granted job allocation 1\nsalloc: Relinquishing job allocation 1' \
	eval 'salloc true 2>&1'
eventually 'and completes' COMPLETED state 1
is "the status is the command's" 4 status salloc -J four sh -c 'exit 4'
eventually "and the job's" FAILED named four
is 'the environment describes the job' 'n[1-2] 2 4 2(x2) unset' \
	salloc -Q -N2 --ntasks-per-node=2 sh -c \
	'echo $SLURM_JOB_NODELIST $SLURM_NNODES $SLURM_NTASKS $SLURM_TASKS_PER_NODE ${SLURM_PROCID-unset}'
is 'and no job around it' unset salloc -Q -n2 salloc -Q sh -c 'echo ${SLURM_NTASKS-unset}'
is 'SALLOC_ variables are options' 300 env SALLOC_MEM_PER_NODE=300 salloc -Q printenv SLURM_MEM_PER_NODE
is '--chdir moves the command' / salloc -Q -D / pwd
shell=$(getent passwd "$EUID" | cut -d: -f7)
if [[ $shell == *sh ]]; then
	is 'without a command there is a shell' interactive eval "salloc -Q <<<'printenv SLURM_JOB_NAME'"
else
	skip 'without a command there is a shell' 'this user has none'
fi
refused 'a missing command is named' 'Unable to find command "nosuch"' salloc nosuch
ok 'and holds no job' await queue_is_empty

start term sh -c 'trap "exit 7" TERM; touch ready; while sleep 0.05; do :; done'
await test -e ready && kill -INT "$pid" && kill -TERM "$pid"
ok 'SIGINT is ignored and SIGTERM passed on' ended_with 7
start hangup sh -c 'touch running; exec sleep 600'
await test -e running && kill -HUP "$pid" && wait "$pid"
ok 'SIGHUP gives the job back' await queue_is_empty
is 'a command outlives its job' alive eval \
	'salloc -Q sh -c "scancel \$SLURM_JOB_ID; until grep -q revoked said; do sleep 0.05; done; echo alive" 2>said'
is 'unless --kill-command is given' 1 status salloc -K sh -c 'scancel $SLURM_JOB_ID; exec sleep 600'

ok '--no-shell returns at once' salloc --no-shell -N2 --exclusive
is 'and leaves the job' RUNNING named no-shell
is '--immediate gives up' 5 status env SLURM_EXIT_IMMEDIATE=5 salloc -I true
refused 'or does so after a time' 'Unable to allocate resources' salloc -I2 true
is 'and leaves nothing queued' '' squeue -h -t pending

start interrupted touch never
await grep -q queued interrupted.log && kill -INT "$pid"
ok 'Ctrl-C ends the wait' ended_with 1
eventually 'and withdraws the job' CANCELLED named interrupted
start cancelled touch never
await grep -q queued cancelled.log && scancel -n cancelled
ok 'so does scancel' ended_with 1
ok 'and neither ran the command' test ! -e never

start patient echo my turn
await grep -q queued patient.log && stop_daemon controller KILL && start_controller && scancel -n no-shell
ok 'the wait survives a restart of the controller' ended_with 0
ok 'and the command then runs' grep 'my turn' patient.log
