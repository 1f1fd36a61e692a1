#!/bin/bash
# scancel: which jobs it selects, which processes get a signal, and how it exits.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster 'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=side Nodes=n2'

left() { squeue -h -t PD,R,S -S i -o %j | paste -sd ' '; }
left_after() { "$@" && left; }
status_of() { "$@" >/dev/null 2>&1 && echo 0 || echo $?; }

refused 'it needs a job or a filter' 'No job identification' scancel
refused 'spur cancel needs more than a state' 'No job identification' spur cancel -t PD
refused 'a malformed id' 'Invalid job id 1x' scancel 1x
refused 'an empty id' 'Invalid job id' scancel ''
refused 'an unknown signal' 'Unknown job signal: NOSUCH' scancel -s NOSUCH 1
refused 'signal 0 does not cancel' 'Unknown job signal: 0' scancel -s 0 1
refused 'an unknown user' 'Invalid user name' scancel -u no-such-user
refused 'an unknown state' 'Invalid job state' scancel -t sleepy
refused 'an empty node list is not every node' 'names no node' scancel -w ''
refused 'another cluster' "No cluster 'elsewhere'" scancel -M elsewhere 1
refused 'a variable that is neither true nor false' 'true or false' env SCANCEL_FULL=2 scancel 1

first=$(sleeper -H -J first)
for name in named sided charged keyed asked kept; do
	case $name in
	sided) sleeper -H -J $name -p side ;;
	charged) sleeper -H -J $name -A physics ;;
	keyed) sleeper -H -J $name --wckey=k ;;
	*) sleeper -H -J $name ;;
	esac
done >ids
await_state "$(sleeper -J on1 -w n1)" RUNNING
await_state "$(sleeper -J on2 -w n2)" RUNNING

is 'a bad id stops the whole line' 1 status_of scancel "$first" 2x
is 'an empty name matches nothing' 'first named sided charged keyed asked kept on1 on2' \
	left_after scancel -n ''
is 'filters narrow the jobs named' 'first named sided charged keyed asked kept on1 on2' \
	left_after scancel -t R "$first"
is 'by id' 'named sided charged keyed asked kept on1 on2' left_after scancel "$first"
is 'by name' 'sided charged keyed asked kept on1 on2' left_after scancel --name=named
is 'by partition' 'charged keyed asked kept on1 on2' left_after env SCANCEL_PARTITION=side scancel
is 'by account' 'keyed asked kept on1 on2' left_after scancel -A physics
is 'by key' 'asked kept on1 on2' left_after scancel --wckey=k
echo 'n2 # the second' >nodes
is 'by a file of nodes' 'asked kept on1' left_after scancel -w ./nodes
scancel -i -t PD --me <<<$'what\ny\nn' >questions
is 'only what was approved' 'kept on1' left
ok 'it asks again until it is answered' grep -q 'name=asked .*name=asked .*name=kept' questions
scancel -i --me </dev/null >/dev/null
is 'no answer is a no' 'kept on1' left

if needs_root "someone else's job"; then
	is 'scancel exits with the low byte of the code' 210 status_of as 4242 scancel -n kept
	is 'spur cancel exits with 1' 1 status_of as 4242 spur cancel -n kept
fi
is 'by user and state' kept left_after scancel -u "$EUID" -t running

is 'an ended or unknown job is no error' '' scancel "$first" 9999
refused 'but it is for a signal' 'job id 9999: Invalid job id' scancel -s USR1 9999
is '-Q hides the report, and not the status' 1 \
	bash -c 'scancel -Q -s USR1 9999 2>&1; echo $?'
is 'scancel counts KILL as a signal' 1 status_of scancel -s KILL 9999
is 'spur cancel does not' 0 status_of spur cancel -s KILL 9999

array=$(sleeper -H -a 0-9)
scancel "${array}_3,${array}_[0-1,8]"
is 'tasks of an array' "${array}_[2,4-7,9]" squeue -h -j "$array" -o %i
scancel "${array}_*"
is 'every task' CANCELLED state "$array"

printf '%s\n' '#!/bin/bash' 'trap "echo $1 USR1 >>$1.log" USR1' 'trap "echo $1 USR2 >>$1.log" USR2' \
	'[[ $1 == child ]] || "$0" child &' 'touch "$1.ready"' \
	'while :; do read -rt 0.05 <>never; done' >traps.sh
mkfifo never
job=$(submit traps.sh shell)
await test -e shell.ready -a -e child.ready
ok 'a plain signal' scancel -s HUP "$job"
scancel --batch -s USR1 "$job"
eventually '--batch reaches the shell' 'shell USR1' cat shell.log
scancel --full -s SIGUSR2 "$job"
eventually '--full reaches its child, which --batch did not' 'child USR2' cat child.log
eventually 'and the shell' $'shell USR1\nshell USR2' cat shell.log
is 'the plain signal reached neither' RUNNING state "$job"

array=$(sleeper -a 1-3%1)
await_state "${array}_1" RUNNING
ok 'a signal to an array passes over its waiting tasks' scancel -b -s CONT "$array"
refused 'but fails if it reaches none' "${array}_\\[2-3\\]" scancel -b -s CONT "${array}_[2-3]"

end_jobs
bystander=$(sleeper -H)
job=$(submit -n2 -o /dev/null --wrap 'srun -n1 -J first sh -c "trap \"echo got >usr1\" USR1
	touch trapped; while :; do sleep 0.05; done"; touch after; exec sleep 600')
await test -e trapped
is 'scontrol shows a step' "StepId=$job.0 Tasks=1 Name=first" keys step "$job.0" StepId Tasks Name
refused 'and not one that never was' 'Job step .* not found' scontrol show step "$job.7"
refused 'a malformed step' 'Invalid job id' scancel "$job.first"
refused 'an unknown step' "job step id $job.7" scancel "$job.7"
scancel -n another "$job.0"
scancel -s USR1 "$job.0"
eventually 'a signal to a step, which a filter spared' got cat usr1
scancel --me "$job.0"
ok 'cancelling a step lets its script go on' await test -e after
is 'and ends no job' 'PENDING RUNNING' echo "$(state "$bystander") $(state "$job")"
