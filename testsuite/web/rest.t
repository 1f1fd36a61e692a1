# What each path of the REST interface does, and whom it lets do it.
. "$SPUR_TEST_SOURCE/testsuite/web/lib.bash"

me=$(id -un)
start_cluster "${with_tokens[@]}" "RestAddr=$rest_addr" Licenses=cad:2 PrivateData=jobs,reservations
token=$(new_token)
eventually 'ping' "[\"UP\",\"$me\",\"data_parser/v0.0.44\"]" rest '[.pings[0].pinged, .meta.client.user, .meta.plugin.data_parser]' GET ping/
is 'without the last slash' UP rest '.pings[0].pinged' GET ping

token='' denied 'no token' '401 send a token' GET ping
token=a.b.c denied 'a forged one' '401 .*malformed' GET jobs
token='' denied 'nor is the schema for strangers' 401 GET /openapi/v3
good=$token
token='' is 'a bearer token' 200 call GET ping -H "Authorization: Bearer $good"
is "with its user's name" 200 call GET ping -H "X-SLURM-USER-NAME: $me"
brief=$(new_token lifespan=1)
token=$brief ok 'a token expires' await is_denied '401 .*expired' GET ping

# job FIELDS: a submission with these besides what each needs.
job() { jq -nc --arg here "$PWD" "{job: ({script: \"#!/bin/sh\\nexec sleep 600\", current_working_directory: \$here, environment: [\"PATH=/usr/bin:/bin\"]} + {$1})}"; }
post() { rest .job_id POST job/submit --json "$(job "$1")"; }
bad_job() { denied "$1" "$2" POST job/submit --json "$(job "$3")"; }

first=$(post 'name: "a \"b\"\n", tasks: 2, cpus_per_task: 1, time_limit: {set: true, number: 5}, memory_per_node: 512, standard_output: "out",
	argv: ["x", "y,z"], script: "#!/bin/sh\necho $A $1 $SLURM_NTASKS ${SLURM_JWT:-none}", environment: ["A=1,2"]')
ok 'a submitted job runs' spur wait "$first"
is 'with its arguments and environment, and no token' '1,2 y,z 2 none' cat out
is 'and is listed' '["a \"b\"\n",5,512,["COMPLETED"]]' rest '.jobs[0] | [.name, .time_limit.number, .memory_per_node.number, .job_state]' GET "job/$first"

held=$(post 'hold: true, nodes: "1-2", nice: -0, memory_per_cpu: {number: 100}, mail_type: ["END"], shared: ["none"], excluded_nodes: [], comment: null,
	distribution: "cyclic", begin_time: {set: false}, kill_warning_signal: "USR1", licenses: "cad"')
is 'a held one' "JobState=PENDING Reason=JobHeldUser MinMemoryCPU=100M MailUser=$me Licenses=cad" keys job "$held" JobState Reason MinMemoryCPU MailUser Licenses
is 'the jobs are those of squeue --json' "$(squeue --json -t all | jq -c .jobs)" rest .jobs GET jobs/
is 'an update' '[]' rest .errors POST "job/$held" --json '{"name": "new", "time_limit": 7, "hold": false}'
eventually 'takes effect' 'new 7:00 RUNNING' field "$held" '%j %l %T'
is 'nodes are as in scontrol --json' "$(scontrol --json show node | jq -c '[.nodes[].state]')" rest '[.nodes[].state]' GET nodes
is 'a signal' '[]' rest .status DELETE "job/$held?signal=SIGCONT&flags=FULL_JOB"
is 'is no cancellation' RUNNING state "$held"
is 'but this is' '[]' rest .status DELETE "job/$held"
eventually 'and it ends' CANCELLED state "$held"
is 'a second is a warning' 'the job had already ended' rest '.warnings[0].description' DELETE "job/$held"

array=$(post 'array: "1-4", hold: true, name: "many"')
is 'an update of some tasks' '[0]' rest '[.results[].error_code]' POST "job/${array}_[1-2]" --json '{"comment": "hi"}'
denied 'cancelling needs a filter' '400 name some jobs' DELETE jobs/ --json '{}'
is 'cancelling by name' '[]' rest .status DELETE jobs/ --json '{"job_name": "many", "job_state": ["PENDING"]}'
is 'ends them all' CANCELLED state "$array"
is 'directives are warned of' 'only sbatch' rest '.warnings[0].description[:11]' POST job/submit --json "$(job 'script: "#!/bin/sh\n#SBATCH -n9\n"')"
await queue_is_empty

scontrol create reservation=later nodes=n2 start=now+1hour duration=10 "users=$me" >/dev/null
is 'nodes' '["n1","n2"]' rest '[.nodes[].name]' GET 'nodes/?update_time=0&flags=ALL,DETAIL'
is 'one node' '[["n2",["main"]]]' rest '[.nodes[] | [.name, .partitions]]' GET node/n2
is 'partitions' "$(scontrol --json show partition | jq -c .partitions)" rest .partitions GET partitions/
is 'one partition' main rest '.partitions[].name' GET partition/main
is 'reservations' "$(scontrol --json show reservation | jq -c .reservations)" rest .reservations GET reservation/later
is 'licenses' 2 rest '.licenses[0].Total' GET licenses/
is 'diag' 7 rest .statistics.jobs_submitted GET diag/
is "a job's history" "$(sacct --json -j "$first" | jq -c .jobs)" rest .jobs GET "/slurmdb/v0.0.44/job/$first"
is 'a search of history' "[[$held,0]]" rest '[.jobs[] | [.job_id, (.steps | length)]]' GET "/slurmdb/v0.0.44/jobs/?users=$me&job_name=new&start_time=now-1hours&skip_steps=true"
is 'that finds nothing' '[]' rest .jobs GET '/slurmdb/v0.0.44/jobs?cluster=other'

for path in job/999 node/n9 partition/none reservation/none nothing job/1/2; do denied "no $path" 404 GET "$path"; done
call GET job/999 >/dev/null
is 'a failure has the members of a success' '[[],true,2017]' jq -c '[.jobs, .last_update.set, .errors[0].error_number]' answer
denied 'nor one to cancel' 404 DELETE job/999
denied 'a wrong method' '405 .*PUT' PUT jobs
denied 'bad JSON' '400 the body is not JSON: line 1, column 8' POST job/submit --json '{"job": '
denied 'no body' '400 the body is not JSON' POST job/submit
denied 'a key twice' '400 .*duplicate' POST job/submit --json '{"job": {}, "job": {}}'
denied 'a NUL' '400 .*u0000' POST job/submit --json '{"script": "\u0000"}'
denied 'not an object' '400 expected an object' POST job/submit --json '[]'
denied 'too deep' '400 the body is nested over 2048 deep' POST job/submit --json "$(printf '[%.0s' {1..5000})"
head -c 34000000 /dev/zero >large
denied 'too large' '413 .*32 MiB' POST job/submit -T large
denied 'without waiting to be told' '413 .*32 MiB' POST job/submit -T large -H Expect:
denied 'and in chunks' '413 .*32 MiB' POST job/submit -T - <large
denied 'an unknown parameter' '400 unknown field "user": try users' GET '/slurmdb/v0.0.44/jobs?user=x'
denied 'where there are none' '400 unknown field "a"' GET 'ping?a'
bad_job 'an unknown field' '400 job: unknown field "partiton": try partition' 'partiton: "main"'
bad_job 'a wrong type' '400 job: name: expected a string' 'name: 5'
bad_job 'a number out of range' '400 job: cpus_per_task: expected a whole number from 0 to 65533' 'cpus_per_task: 70000'
bad_job 'a negative one' '400 job: time_limit: expected a whole' 'time_limit: {set: true, number: -1}'
bad_job 'an unknown flag' '400 job: mail_type: "SOON"' 'mail_type: ["SOON"]'
bad_job 'two kinds of memory' '400 .*only one of' 'memory_per_cpu: 1, memory_per_node: 1'
bad_job 'what Spur lacks' '400 job: reboot: .*not supported' 'reboot: true'
bad_job 'as the library says' '400 .*burst_buffer.*not supported' 'burst_buffer: "x"'
bad_job 'a relative folder' '400 .*absolute' 'current_working_directory: "."'
bad_job 'what the controller refuses' '400 .*partition' 'partition: "none"'
ok 'none of which made a job' queue_is_empty

mine=$(sleeper -H)
if [[ $me != nobody ]] && id nobody &>/dev/null; then
	other=$(new_token username=nobody)
	token=$other is "PrivateData hides others' jobs" '[]' rest .jobs GET jobs
	token=$other is 'and their history' '[]' rest .jobs GET /slurmdb/v0.0.44/jobs
	token=$other denied 'a user cannot cancel them' '40[34]' DELETE "job/$mine"
	token=$other denied 'or change them' '40[34]' POST "job/$mine" --json '{"name": "x"}'
	token=$other bad_job 'or submit as another' 403 "user_id: \"$me\""
	token=$other denied 'or name another' "401 X-SLURM-USER-NAME is not" GET jobs -H "X-SLURM-USER-NAME: $me"
	is 'but SlurmUser may' '[[],"nobody"]' rest '[.jobs, .meta.client.user]' GET jobs -H 'X-SLURM-USER-NAME: nobody'
	is "a job is its token's user's" 'nobody' field "$(token=$other post 'hold: true')" %u
else
	skip 'other users' 'needs the user nobody'
fi

if perl -MJSON::Validator -e1 2>/dev/null; then
	validate() { perl "$SPUR_TEST_SOURCE/testsuite/web/openapi.pl" "$@"; }
	await_state "$(sleeper)" RUNNING
	rest . GET /openapi/v3 >openapi.json
	ok 'JSON::Validator accepts the OpenAPI document' validate openapi.json
	answers=()
	for path in /slurm/v0.0.44/{ping,diag,jobs,nodes,partitions,reservations,licenses}/ /slurmdb/v0.0.44/jobs/; do
		rest . GET "$path" >"answer${#answers[@]}" && answers+=("$path" get "answer${#answers[@]}")
	done
	ok 'and the answers fit it' validate openapi.json "${answers[@]}"
	jq '.jobs[0].name = []' answer6 >wrong
	refused 'which a wrong one would not' 'name: Expected string' validate openapi.json /slurm/v0.0.44/jobs/ get wrong
else
	skip 'the OpenAPI document' 'needs JSON::Validator'
fi
