# squeue: filters, columns, order, arrays, JSON, and what it does with hostile text and lost readers.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

ids() { squeue -h -o %i "$@" | paste -sd ' '; }
json() { squeue --json "${@:2}" | jq -c "$1"; }
with() { (export "${1?}" && "${@:2}"); }

start_cluster MaxArraySize=100000 Licenses=cad:2 'PartitionName=main Nodes=ALL Default=YES' \
	'PartitionName=short Nodes=n2 MaxTime=30 PriorityTier=2'
{
	sleeper -J train -w n1 -c2 -t 1-12 -A physics --comment=note --mem=2560
	sleeper -J eval -p short,main --hold -t 20 -L cad --mem=2G
	sleeper -J sweep -a 1-3,7,10-12%2 --hold
	submit -J broken -o /dev/null --wrap 'exit 3'
	sleeper -J after -d afterok:1 -N2 --nice=7 -t 90 -o 'log-%j'
} >/dev/null
await_state 1 RUNNING && await_state 4 FAILED && await prints Dependency field 5 %r

is 'the default columns' "\
             JOBID PARTITION     NAME     USER ST       TIME  NODES NODELIST(REASON)
$(printf '%18s %9s %8s %8.8s' 5 main after "$(id -un)") PD       0:00      2 (Dependency)" squeue -j 5
is 'jobs come by partition, state and falling priority' '5 3_[1-3,7,10-12%2] 1 2' ids
is 'several sort keys, by letter and by name' '5 1 2' ids -j 1,2,5 -S -NumNodes,-l
is '-P lists each partition, the higher tier first' $'short\nmain' squeue -h -P -j 2 -S -p -o %P

is '-t takes codes and names in any case' '1 4' ids -S i -t r,Failed
is '-t all includes what has ended' 5 eval 'squeue -h -t all | wc -l'
is '-p finds a job that waits for several' 2 ids -p short
is '-n' '1 2' ids -S i -n EVAL,train
is 'a name is matched whole' '' ids -n trai,rain
is 'an empty list selects nothing' '' eval "ids -j '' && ids -u , && ids -n ''"
is '-A' 1 ids -A physics
is '-L' 2 ids -L cad
is '-w' 1 ids -w 'n[1-2]'
is '-w with an idle node' '' ids -w n2
is 'the last of -u and --me wins' 1 ids -t R -u 54321 --me
is 'another user has none' '' ids --me -u 54321
is 'options may be shortened' 2 ids --part=short --job 2
is 'an option overrides its variable' 1 with SQUEUE_STATES=PD ids -t R
is 'an empty argument is harmless' 1 ids -t R ''

is 'a step or a cluster may follow an id' '1 2' ids -S i -j '1.batch,2;test'
is 'unknown ids are left out of a list' 1 ids -j 1,999
is 'even if that empties it' '' ids -j 998,999
refused 'one unknown id is an error' '^slurm_load_jobs error: Invalid job id specified$' squeue -j 999
refused 'a malformed id' 'Invalid job id: 1_x' squeue -j 1_x
refused 'an unknown state' 'Invalid job state specified: sleepy' squeue -t sleepy
refused 'an unknown user' 'Invalid user: no-such' squeue -u no-such
refused 'an unknown node' 'Invalid node name n9' squeue -w n9
refused 'an enormous node list' 'Invalid node list' squeue -w 'n[1-99999999999]'
refused 'an unknown field' 'Did you mean TimeLimit' squeue -O TimeLimt
refused 'an unknown sort key' 'Invalid sort specification' squeue -S '?'
refused 'another cluster' "No cluster 'elsewhere'" squeue -M elsewhere
refused '-o with -O' 'incompatible' squeue -o %i -O JobID
refused 'a stray operand' 'Unrecognized option: 1' squeue 1

is 'a running job' 'train|physics|note|1-12:00:00|2|2.50G|n1|n1|None' field 1 '%j|%a|%k|%l|%C|%m|%R|%B|%r'
is 'a waiting job' '(null)|1:30:00|0:00|N/A|7|afterok:1(unfulfilled)|*:*:*' field 5 '%k|%L|%M|%S|%y|%E|%z'
is 'a failed job' '(NonZeroExitCode) 3:0' squeue -h -t F -O 'ReasonList: ,exit_code:'
is '--noconvert' 2048M squeue -h -j 2 -o %m --noconvert
is 'a path keeps its pattern' "$PWD/log-%j" squeue -h -j 5 -O STDOUT:
is 'unless asked' "$PWD/log-5" squeue -h -j 5 -O STDERR: --expand-patterns
is 'a format from the environment' 1/train with SQUEUE_FORMAT2=JobID:/,Name: squeue -h -t R
is 'which --only-job-state overrides' "$(printf %18s 1)  R" with SQUEUE_FORMAT=%j squeue -h -t R --only-job-state
every_field=$(squeue --helpFormat | sed 's/^All, //; s/, /:|,/g')
is 'every field has a value for every job' 1 \
	eval "squeue -t all -O '$every_field' | awk -F'|' '{ print NF }' | sort -u | wc -l"

is '-r gives each task a line' '3_1 3_2 3_3 3_7 3_10 3_11 3_12' ids -r -j 3
is 'one waiting task' 3_7 ids -j 3_7
is 'several, among other jobs' '1 3_2 3_10' ids -r -S i -j '3_[2,10],1'
is 'a long list of tasks is cut, and keeps its limit' '1-3,7...%2' with SLURM_BITSTR_LEN=9 field 3 %K

is '-s lists steps' '1.batch batch main n1' squeue -s -h -o '%i %j %P %N'
is 'by id' 1.batch ids -s 1.batch,5.0
is 'of the jobs that match' '' eval 'ids -s -j 2 && ids -s -j 999 && ids -s -w n2 && ids -s1.0'
refused 'a malformed step' 'Invalid job step id: 1$' squeue -s 1

is 'Slurm letters' '|cad|0.00000000000000' field 2 '%n|%W|%p'
is 'spur queue letters' 'eval|no|0' spur queue -h -j 2 -o '%n|%W|%p'
is 'squeue -O cuts' tr1 squeue -h -j 1 -O Name:2,JobID:1
is 'spur queue -O does not' train1 spur queue -h -j 1 -O Name:2,JobID:1

is 'JSON' '[1,"train",["RUNNING"],2160,2560,"n1"]' json \
	'.jobs[] | [.job_id, .name, .job_state, .time_limit.number, .memory_per_node.number,
		.job_resources.nodes.allocation[0].name]' -t R
is 'JSON without jobs' '[[],[]]' json '[.jobs, .errors]' -j 998,999
refused 'another schema' 'the one schema is v0.0.44' squeue --json=v0.0.40

hostile=$(sleeper --hold -J $'a\e[2J\nb' --comment=$'\xc2\x9b"\xff')
is 'control characters are shown' 'a\x1b[2J\x0ab \xc2\x9b"\xff' field "$hostile" '%j %k'
is 'JSON keeps them as text' '[[97,27,91,50,74,10,98],[155,34,65533]]' \
	json '.jobs[] | [.name, .comment] | map(explode)' -j "$hostile"
is 'and sends none raw' 0 eval "squeue --json -j $hostile | LC_ALL=C grep -c $'[\e\x9b]' || true"

is '--iterate repeats, and ends when its reader does' $'1\n\n1' eval 'squeue -h -t R -o %i -i 1 | head -3'
many=$(sleeper --hold -a 0-99999)
first_line() { { squeue -h -r -j "$many" -o %K | head -1; } 2>&1; }
is 'a closed pipe ends it quietly' 0 first_line
is 'even where SIGPIPE is ignored' 0 eval "(trap '' PIPE && first_line)"
refused 'a full disk does not' 'cannot write the output' eval 'squeue >/dev/full'
