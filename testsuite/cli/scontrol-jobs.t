#!/bin/bash
# scontrol on jobs: showing, updating and steering them.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster 'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=side Nodes=n2'
me=$(id -un)

# updated JOB KEY=VALUE... -- KEY...: what the keys are after the update.
updated() {
	local job=$1 changes=()
	while shift && [[ $1 != -- ]]; do changes+=("$1"); done
	scontrol update JobId="$job" "${changes[@]}" && keys job "$job" "${@:2}"
}
spur_keys() { spur show job "$1" | pick_keys "${@:2}"; }

is 'no jobs' 'No jobs in the system' scontrol show job
is 'not even that with -Q' '' scontrol -Q show job

printf '%s\n' '#!/bin/sh' '# a comment' 'exec sleep 600' >job.sh
held=$(submit -H -J held --mem=2G -t 20 job.sh)
is "Slurm's values" "Command=$PWD/job.sh StartTime=Unknown NodeList= MinMemoryNode=2G Exclusive=0" \
	keys job "$held" Command StartTime NodeList MinMemoryNode Exclusive
is "Spur's values" 'Command=exec StartTime=N/A NodeList=(null) MinMemoryNode=2048M' \
	spur_keys "$held" Command StartTime NodeList MinMemoryNode
is 'one line a record' 1 bash -c 'scontrol show job -o | wc -l'
ok 'JSON' bash -c "scontrol --json show job $held | grep -q '\"name\": *\"held\"'"
refused 'scontrol and a malformed id' '^scontrol_print_job error' scontrol show job abc
refused 'scontrol and an unknown id' '^slurm_load_jobs error: Invalid job' scontrol show job 999
refused 'spur show and a malformed id' '^Invalid job id specified: abc$' spur show job abc
refused 'spur show and an unknown id' '^Job 999 not found$' spur show job 999

is 'labels' 'JobName=new Comment=a\x1b[2Jb' \
	updated "$held" Name=new Comment=$'a\e[2Jb' -- JobName Comment
is 'an empty value clears' '' updated "$held" comment= -- Comment
is 'size' 'NumNodes=2-2 MinMemoryCPU=1G' \
	updated "$held" numnodes=2 MinMemoryCPU=1024 -- NumNodes MinMemoryCPU
is 'nice and mail' "Nice=100 MailUser=$me MailType=END,FAIL" \
	updated "$held" Nice MailType=fail,end -- Nice MailUser MailType
is 'a longer limit' TimeLimit=00:50:00 updated "$held" TimeLimit+=30 -- TimeLimit
is 'a shorter one' TimeLimit=00:10:00 updated "$held" TimeLimit=-40 -- TimeLimit
refused 'no time left' 'leaves job .* no time' scontrol update JobId="$held" TimeLimit-=10
scontrol update JobName=new UserId="$EUID" Comment=found
is 'by name' Comment=found keys job "$held" Comment
refused 'a name that no job has' 'No jobs with name' scontrol update JobName=nobody Comment=x
refused 'an unknown key' 'not supported: Colour=red' scontrol update JobId="$held" Comment=lost Colour=red
refused 'a key that Spur lacks' 'not supported: Switches=1' scontrol update JobId="$held" Switches=1
refused 'a bad value' 'Invalid NumNodes value: 3-2' scontrol update JobId="$held" NumNodes=3-2
refused 'no changes' 'No changes specified' scontrol update JobId="$held"
refused 'a bad partition' "^Invalid partition name specified for job $held" \
	scontrol update JobId="$held" Comment=lost Partition=nowhere
is 'a refused update changes nothing' Comment=found keys job "$held" Comment

is 'the script on standard output' "$(<job.sh)" scontrol write batch_script "$held" -
scontrol -Q write batch_script "$held"
ok 'or in a file' cmp job.sh "slurm-$held.sh"
refused 'no such script' 'retrieval failed' scontrol write batch_script 999 job.sh
ok 'which leaves the file alone' test -s job.sh
refused 'wait_job, for a job that has not started' 'no longer running' scontrol wait_job "$held"

job=$(submit -o out -w n1 -c2 --mem=300 job.sh)
await_state "$job" RUNNING
ok 'wait_job' scontrol wait_job "$job"
ok 'details' bash -c "scontrol -d show job $job | grep -x '     Nodes=n1 CPU_IDs=0-1 Mem=300 GRES='"
await test -e out
scontrol notify "$job" two words
ok 'notify' await grep -q 'two words' out
refused 'resuming a running job' "^Job is not suspended for job $job" scontrol resume "$job"
refused 'one failure in a list' 'for job 999' scontrol suspend "999,$job"
is 'does not stop the rest' "JobState=SUSPENDED SuspendedBy=$me" keys job "$job" JobState SuspendedBy
scontrol resume "$job"
is 'resumed' JobState=RUNNING keys job "$job" JobState SuspendedBy
scontrol requeuehold "$job"
eventually 'requeued and held' "JobState=PENDING Priority=0 Restarts=1 LastRequeue=Admin($me)" \
	keys job "$job" JobState Priority Restarts LastRequeue
scontrol release Name=job.sh
ok 'released by name' await_state "$job" RUNNING
scontrol requeuehold State=SpecialExit "$job"
ok 'a special exit' await_state "$job" SPECIAL_EXIT

array=$(submit -a 1-2 -o /dev/null --wrap '[ $SLURM_ARRAY_TASK_ID = 1 ] || exec sleep 600')
await_state "${array}_1" COMPLETED && await_state "${array}_2" RUNNING
scontrol requeuehold Incomplete "$array"
ok 'Incomplete requeues a running task' await_state "${array}_2" PENDING
is 'and not a finished one' COMPLETED state "${array}_1"

array=$(sleeper -a 1-4 -t 10 --begin=2099-01-01)
refused 'tasks that fare alike are reported together' "^${array}_1-4: Job is pending" \
	scontrol suspend "$array"
scontrol update JobId="${array}_2" TimeLimit=20 && scontrol update JobId="$array" TimeLimit+=5
is "a change to each task's own limit" $'15:00\n25:00\n15:00\n15:00' \
	squeue -h -r -j "$array" -S K -o %l
scontrol uhold "${array}_[1,3]"
is 'some tasks held' $'JobHeldUser\nBeginTime\nJobHeldUser\nBeginTime' \
	squeue -h -r -j "$array" -S K -o %r

await_state "$(sleeper -J wall -p side --exclusive)" RUNNING
for name in a b c; do sleeper -J $name -p side; done >ids
scontrol top "$(tail -n1 ids)"
eventually 'top' $'c\na\nb' squeue -h -t PD -p side -S -p,i -o %j
