# Steps when a daemon or a supervisor goes away.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

start_cluster

srun -N2 -J lasting ./gated one >one.out &
srun=$!
await_tasks one 2
stop_daemon controller KILL && start_controller
stop_daemon n2 KILL && start_node n2
eventually 'a step outlives both daemons' lasting steps 1
touch one.go
reap "$srun"
is 'and its output and status arrive' '0 one done,one done' echo "$reaped" "$(one_line cat one.out)"
eventually 'and its job ends' COMPLETED state 1

srun -w n1 bash -c './gated two; exit 3' >/dev/null 2>&1 &
srun=$!
await_tasks two
stop_daemon controller && stop_daemon n1
touch two.go
reap "$srun"
is 'a step can end while both are away' 3 echo "$reaped"
start_node n1 && start_controller
eventually 'and its end is reported later' 'JobState=FAILED ExitCode=3:0' keys job 2 JobState ExitCode

job=$(hold -N2)
srun --jobid="$job" ./gated three 2>three.errors &
srun=$!
await_tasks three 2
kill -KILL "$(awk '/^PPid/ { print $2 }' "/proc/$(head -1 three.pids)/status")"
reap "$srun"
ok 'a lost supervisor fails the step' grep -q 'the connection was lost' three.errors
ok 'whose tasks are all ended' await all_gone three
is 'and the job takes the next' 0,1 one_line srun -Q --jobid="$job" printenv SLURM_PROCID

srun --jobid="$job" ./gated four 2>/dev/null &
await_tasks four 2
stop_daemon n2
scancel "$job.2"
start_node n2
ok 'an order reaches an agent that was away' await all_gone four
wait

stop_daemon n2
refused 'a step waits for a node'"'"'s agent' 'nodes are busy' srun --jobid="$job" -I true
srun -Q --jobid="$job" echo back >five.out &
start_node n2
wait
is 'and starts when it is back' back,back one_line cat five.out
