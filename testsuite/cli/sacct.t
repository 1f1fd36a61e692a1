# sacct and sstat on real jobs: ends, steps, usage, filters, dialects, JSON and hostile text.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

rows() { sacct -nP "$@"; }
ids() { rows -X -o JobID "$@" | paste -sd ' '; }
json() { sacct --json "${@:2}" | jq -c "$1"; }
finish_job() { sbatch -Q -W -o /dev/null "$@" >/dev/null; }
me=$(id -un)

is 'a personal cluster knows a job at once' '1|PENDING' eval 'sleeper -H >/dev/null && rows -j 1 -o JobID,State'

start_cluster 'NodeName=n[1-2] CPUs=4 RealMemory=8000 Features=fast,big' \
	'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=short Nodes=n2 MaxTime=30'
{
	finish_job -J work -n2 -w n1 -t 5 --mem=1536 -A lab --comment='a note' -C 'fast&big' \
		--wrap 'srun -J fill -n1 python3 -c "b = b\"x\" * (64 << 20)"; srun -J bad sh -c "exit 4"; true'
	finish_job -J missing -p short --wrap no-such-command
	finish_job -J $'crash\e[2J' --wrap 'kill -SEGV $$'
	sleeper -J stopped
	submit -J live -o 'log-%j' -n3 -w n2 --wrap 'srun -n2 --exact sleep 600'
	sleeper -J held -H -a 1-4,9%2
} >/dev/null
await prints 2 sstat -nP -j 5.0 -o NTasks && await_state 4 RUNNING && await sstat -j 4.batch
scancel 4 && await_state 4 CANCELLED

is 'a job, its script and its steps' "\
JobID           JobName  Partition    Account  AllocCPUS      State ExitCode 
------------ ---------- ---------- ---------- ---------- ---------- -------- 
1                  work       main        lab          2  COMPLETED      0:0 
1.batch           batch                   lab          2  COMPLETED      0:0 
1.0                fill                   lab          2  COMPLETED      0:0 
1.1                 bad                   lab          2     FAILED      4:0 " sacct -j 1
is 'running steps are listed' $'5|RUNNING\n5.batch|RUNNING\n5.0|RUNNING' rows -j 5 -o JobID,State
is 'one step' '1.1|2' rows -j 1.1 -o JobID,NTasks
is 'what it asked for' '1.50G|00:05:00|a note|fast&big|4:0' \
	rows -X -j 1 -o ReqMem,Timelimit,Comment,Constraints,DerivedExitCode
is '--noconvert and --units' '1536M 1572864K' \
	eval 'echo $(rows -X -j 1 -o ReqMem --noconvert; rows -X -j 1 -o ReqMem --units=k)'
ok 'a step has its peak memory' test "$(rows -j 1.0 -o MaxRSS --units=M | cut -d. -f1 | tr -d M)" -ge 64
ok 'a job has the CPU time of its steps' eval 'rows -X -j 1 -o TotalCPU | grep -Ex "00:[0-9]{2}\.[0-9]{3}"'
is '--expand-patterns' "$PWD/log-5" rows -X -j 5 -o StdOut --expand-patterns

is 'each end has its reason' "\
1|None|
2|NonZeroExitCode|exit 127: command not found (shell convention)
3|RaisedSignal|signal 11 (Segmentation_fault)
4|UserCancel|
5|N/A|" rows -X -o JobID,Reason,ReasonDetail
is 'who cancelled' "CANCELLED by $EUID|0:0|$me" rows -X -j 4 -o State,ExitCode,EndedBy
is 'nothing was preempted or borrowed' 'N/A|N/A|N/A|no' \
	rows -X -j 4 -o PreemptedBy,PreemptMode,PreemptQOS,Borrowed
is 'a name cannot drive the terminal' 'crash\x1b[2J' rows -X -j 3 -o JobName

is 'waiting tasks share a line' '6_[1-4,9%2]' ids -j 6
is 'some of them' '6_[2-3%2]' ids -j 6_2 -j 6_3
is '--array' '6_4 6_9' ids -j '6_[4-20]' --array
is '-s means now' 5 ids -s R
is '-s within a window' '2 3 4' ids -s F,CA -S now-1hour -E now+1
is '-R' '2 4' ids -R usercancel,NonZeroExitCode
is '-A and --name ignore case' 1 ids -A LAB --name=Work
is '-r' 2 ids -r short
is '-C wants every feature' 1 ids -C big,fast
is '-N' 5 ids -N n2 -j 1,5
is '-I' '1 5' ids -I 2-3
is '-k' 1 ids -k 5
is 'a window in the past' '' ids -S now-2hours -E now-1hour

is 'spur history has a row a job, held ones too' '1 2 3 4 5 6_[1-4,9%2]' \
	eval 'spur history -nP -o JobID | paste -sd " "'
is 'its -s needs no window, and it shows the signal' '4|CANCELLED|0:15' \
	spur history -nP -s CA -o JobID,State,ExitCode
is '--limit keeps the newest, and says so' $'4\n5\nsacct: these are the newest 2 jobs; --limit 0 lists them all' \
	eval 'rows -X -o JobID --limit 2 2>said; cat said'
ok 'every field can be printed' sacct -o ALL -j 1,2,3,4,5,6

is 'JSON' '["work",["COMPLETED"],4,["1.batch","1.0","1.1"]]' \
	json '.jobs[0] | [.name, .state.current, .derived_exit_code.return_code.number, [.steps[].step.id]]' -j 1
is 'JSON of nothing' '[]' json .jobs -j 99

is 'sstat shows the first step' '5.0|2|n2' sstat -nP -j 5 -o JobID,NTasks,Nodelist
is 'sstat -a' $'5.batch|1\n5.0|2' sstat -anP -j 5 -o JobID,NTasks
ok 'sstat -i lists processes' eval 'sstat -inP -j 5.0 | grep -Ex "5\.0\|n2\|[0-9]+,[0-9]+"'
is 'spur stat has a row a job' '5|3|3|1500M|0' spur stat -nP -j 5 -o JobID,NTasks,NCPUS,MemAlloc,GPUAlloc
is 'sstat of an ended job' 'sstat: error: No steps running for job 1' eval 'sstat -n -j 1 2>&1'

refused 'an unknown field' 'Invalid field requested: "Stat3"' sacct -o Stat3
refused 'a bad job' 'Bad job/step specified: 1.x' sacct -j 1.x
refused 'a bad state' "unrecognized job state value 'gone'" sacct -s gone
refused 'a bad range' 'not a number or a range' sacct -I 4-2
refused 'a window that runs backwards' 'is after end time' sacct -S now -E now-1hour
ok 'no script is kept unless slurm.conf asks' grep -qx NONE <(sacct -B -j 1)
refused 'scripts are asked for by job' 'with -j' sacct -B

ok 'the records of slurmdb.h' build_c "$SPUR_TEST_SOURCE/testsuite/api/history.c" history \
	"$SPUR_TEST_SOURCE/testsuite/api/harness.c" -D_GNU_SOURCE
for test in $(./history); do
	ok "slurmdb: ${test//_/ }" ./history "$test"
done

finish_job -o /dev/null/log --wrap true
is 'a job that could not start' JobLaunchFailure rows -X -j 7 -o Reason

stop_cluster && rm -r "$cluster"
start_cluster AccountingStorageEnforce=nosteps PreemptType=preempt/partition_prio PreemptMode=REQUEUE \
	'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=urgent Nodes=ALL PriorityTier=9'
await_state "$(sleeper -N2 --exclusive)" RUNNING
await_state "$(sleeper -p urgent)" RUNNING
is 'a run that was preempted, without its steps' "\
1|PREEMPTED|2|Requeue|normal|Preempted
1|PENDING|N/A|N/A|N/A|N/A" rows -D -j 1 -o JobID,State,PreemptedBy,PreemptMode,PreemptQOS,Reason
