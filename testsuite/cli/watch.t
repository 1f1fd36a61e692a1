#!/bin/bash
# spur watch and spur wait.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

watchers=()
stop_helpers() { kill "${watchers[@]}"; }

watches_opened() { sdiag | awk '$1 == "watch" { sub(/.*count:/, ""); n = $1 } END { print n + 0 }'; }
# background FILE COMMAND...: starts a command, and returns once its watch is open.
background() {
	local before
	before=$(watches_opened)
	"${@:2}" >"$1" 2>&1 &
	watchers+=($!)
	await prints $((before + 1)) watches_opened || bail_out "$2 did not begin to watch"
}
# told FILE PATTERN: the lines that match, less their numbers and times.
told() { cut -d ' ' -f 3- "$1" | grep -E -- "$2"; }
status_of() { "$@" >/dev/null 2>&1 || echo $?; }
held() { submit -o /dev/null -H "$@"; }

start_cluster
unseen=$(held --wrap true)
is 'nothing is kept while nobody watches' behind eval 'spur watch --from 1 -c 1 | cut -d " " -f 3-'

background all spur watch
background json spur watch --json --jobs
background one spur watch "$unseen"
job=$(held -w n1 -J $'a\e[2J"b' --wrap 'exit 3')
scontrol release "$job"
is 'wait exits as the job did' 3 status_of spur wait "$job"
name='JobName=a\x1b[2J"b' failure='ExitCode=3:0 NodeList=n1 Reason=NonZeroExitCode'
eventually "a job's life, with its name escaped" "job $job PENDING Reason=JobHeldUser $name
job $job PENDING $name
job $job RUNNING NodeList=n1 $name
job $job FAILED $failure $name" told all "^job $job "
eventually 'and as JSON' "[$job,3,\"n1\",\"a\\u001b[2J\\\"b\"]" \
	jq -c 'select(.state == "FAILED") | [.job_id, .exit_code, .nodes, .name]' json
is '--from replays' "$(sed -n 2,3p all)" spur watch --from "$(awk 'NR == 2 { print $1 }' all)" -c 2
scancel "$unseen"
eventually 'a watch of one job has only its events' "job $unseen CANCELLED JobName=wrap" told one .

array=$(submit -o /dev/null -a 1-2%1 --wrap 'exit $((SLURM_ARRAY_TASK_ID - 1))')
good=$(submit -o /dev/null --wrap true)
is 'wait reports each job, and the worst of an array' "$good COMPLETED 0:0
$array FAILED 1:0
$unseen CANCELLED 0:0" eval 'spur wait "$good,$array" "$unseen"; [[ $? == 1 ]]'
is 'it succeeds if all completed' '' spur wait -q "$good" "$good"
is 'an array arrives as one event' "job ${array}_[1-2] PENDING JobName=wrap" told all "^job ${array}_.* PENDING"
waiting=$(held --wrap true)
is 'wait gives up' 124 status_of spur wait -t 1 "$waiting"
is 'or cannot begin' 125 status_of spur wait 99999
refused 'and says why' 'there is no job 99999' spur wait "$waiting" 99999
refused 'a task is not a job' 'whole array' spur wait "${array}_1"
refused 'nor is nothing' 'name the jobs' spur wait
refused 'a wrong number' 'from 1 up' spur watch --from x

scontrol update NodeName=n2 State=DRAIN Reason='bad disk'
scontrol update NodeName=n2 State=RESUME
scontrol create NodeName=extra CPUs=1 State=FUTURE
scontrol delete NodeName=extra
eventually 'nodes leave service, come and go' 'node n2 IDLE+DRAIN Reason=bad disk
node n2 IDLE
node extra FUTURE
node extra FUTURE+DRAIN Reason=deleted
node extra DELETED' told all '^node'
refused '--jobs leaves them out' '^$' grep '"kind":"node"' json

background waited spur wait "$waiting"
for signal in TERM KILL; do
	stop_daemon controller $signal
	start_controller
	job=$(held --wrap true)
	eventually "a watch goes on after SIG$signal" "job $job PENDING Reason=JobHeldUser JobName=wrap" told all "^job $job "
done
refused 'and has missed nothing' '^$' told all '^behind'
ok 'its numbers only rise' sort -c -u -n all
scontrol release "$waiting"
eventually 'a wait goes on too' "$waiting COMPLETED 0:0" cat waited

kill "${watchers[@]}" 2>/dev/null
watchers=()
if needs_root PrivateData; then
	echo PrivateData=jobs,nodes >>"$SPUR_CONF"
	scontrol reconfigure
	await prints idle node_states
	background theirs as 5001 spur watch -c 1
	background roots spur watch -c 3
	job=$(held --wrap true)
	scontrol update NodeName=n2 State=DRAIN Reason=secret
	own=$(as 5001 sbatch --parsable -H -o /dev/null --wrap true)
	eventually 'PrivateData leaves a user its own jobs' "job $own PENDING Reason=JobHeldUser JobName=wrap" told theirs .
	eventually 'while root is told of all' 3 line_count roots
	refused "another's job cannot be waited for" "there is no job $job" as 5001 spur wait "$job"
	is 'nor replayed' "$(cat theirs)" as 5001 spur watch -c 1 --from "$(awk 'NR == 1 { print $1 }' roots)"
fi
