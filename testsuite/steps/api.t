# The calls that launch and measure steps, and the credential that they carry.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

start_cluster SlurmctldDebug=verbose
build_c "$SPUR_TEST_SOURCE/testsuite/steps/launch.c" launch || bail_out 'launch.c does not compile'
job=$(hold -N2 --ntasks-per-node=2)

./launch "$job" measure >measured
is 'a running step is measured' 'n1: tasks=2 cpu=1 memory=1 written=1 peak_task=1' grep ^n1 measured
ok 'node by node' grep -q '^n2: tasks=2 cpu=. memory=0 written=0' measured
is 'handlers hear of every task' 'started=4 finished=4 signal=15' tail -1 measured
reported() { grep -o "step $job.$1 has ended.*" "$cluster/controller.log" | pick_keys "$2" | cut -d= -f2; }
ok 'the controller is told its CPU time' test "$(reported 0 cpu_ms)" -ge 200
ok 'its memory' test "$(reported 0 peak_kb)" -ge 50000
ok 'and its output' test "$(reported 0 written)" -ge 3000000
srun --jobid="$job" -n1 true
ok 'and the next step begins from nothing' test "$(reported 1 written)" -eq 0

./launch "$job" unused
eventually 'a step that is never launched is dropped' '' steps "$job"

export job cluster
refused 'a cancelled step cannot be launched' 'credential replayed' ./launch "$job" \
	'scancel $job.3; while scontrol show step $job.3 >/dev/null 2>&1; do sleep 0.05; done'
refused 'a credential does not outlast its agent' 'Invalid job credential' ./launch "$job" \
	'pid=$(cat $cluster/n1.pid); kill $pid; while [ -e $cluster/n1.pid ]; do sleep 0.05; done; spurd -N n1'
ok 'which logs the refusal' grep -q 'refused a client' "$cluster/n1.log"
eventually 'and the step is dropped' '' steps "$job"
