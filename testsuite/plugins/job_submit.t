# What a job_submit plugin can see and do, and what the controller still checks.
# shellcheck source=testsuite/plugins/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/plugins/lib.bash"

build_plugin obey.c job_submit_obey.so
start_cluster "PluginDir=$plugins" JobSubmitPlugins=obey

# held ORDER OPTION...
held() { as_user sbatch --parsable --hold --comment="$1" "${@:2}" --wrap true; }
errors_of() { { "$@" >/dev/null; } 2>&1; }

is 'it sees the request, and can speak' \
	"sbatch: a by $EUID!, 6 CPUs, time unset, #!/bin/sh, calm"$'\nsbatch: and that is all' \
	errors_of env MOOD=calm sbatch -H -J a -n3 -c2 --comment=describe --wrap true
ok 'to srun too' eval 'srun -t1 --comment=describe true 2>&1 | grep "time set, no script, no mood"'

is 'it can set a text' renamed field "$(held 'text name renamed')" %j
is 'or clear one' main field "$(held 'text partition' -p nowhere)" %P
is 'set a number' 7:00 field "$(held 'number time_limit 7' -t 90)" %l
is 'or clear one too' UNLIMITED field "$(held 'number time_limit' -t 90)" %l
is 'set what a user may not' AdminComment=seen keys job "$(held 'text admin_comment seen')" AdminComment
is 'and hold a job as an administrator' JobHeldAdmin field "$(held 'number priority 0')" %r
mood() { env MOOD=calm MOODY=too sbatch -QW -o out --comment="$1" --wrap 'echo ${MOOD-unset} $MOODY' && cat out; }
is 'it can replace a variable' 'cross too' mood 'variable MOOD cross'
is 'or remove one' 'unset too' mood 'variable MOOD'
end_jobs

is 'a refusal has its sentence and its code' \
	$'sbatch: error: no\nsbatch: error: Batch job submission failed: Invalid qos specification' \
	eval 'errors_of held "refuse 2066 no" || :'
refused 'and -1 denies access' 'permission denied' held 'refuse -1'
refused 'an allocation can be refused' 'error: never' salloc --comment='refuse -1 never' true
refused 'what it sets is checked' 'Invalid partition' held 'text partition nowhere'
refused 'a wrong name is its fault' 'job_submit/obey is faulty: there is no text named partiton' \
	held 'text partiton main'
refused 'and a wrong type' 'no number named partition' held 'number partition 1'
refused 'and a number that does not fit' 'may not give cpus_per_task' held 'number cpus_per_task 70000'
refused "it cannot change a job's owner" 'may not give user_id' held 'number user_id 0'
refused 'nor reach the rest of the message' 'no number named token' held 'number token 1'
ok 'and none of these made a job' queue_is_empty

first=$(held '') second=$(held '' --nice)
as_user scontrol update JobId="$first,$second" Comment='number time_limit 5'
is "it amends each job's update alone" 5:00,UNLIMITED one_line field "$first,$second" %l
refused 'or refuses it' 'Invalid qos' scontrol update JobId="$first" Comment='refuse 2066' Name=new
is 'which then changes nothing' wrap field "$first" %j
running=$(sleeper)
await_state "$running" RUNNING
refused 'it cannot move a job that runs' 'no longer pending' \
	scontrol update JobId="$running" Comment='number min_nodes 2'

sed -i 's|=obey|=job_submit/obey,require_timelimit|' "$SPUR_CONF"
scontrol reconfigure
refused 'require_timelimit refuses a job with none' 'Time limit specification required' held ''
refused 'or with no end' 'time limit is invalid' held '' -t UNLIMITED
refused 'and such an update' 'time limit is invalid' scontrol update JobId="$first" TimeLimit=UNLIMITED
ok 'plugins run in order' held 'number time_limit 5'
