# SPANK: plugstack.conf, and a plugin written to spank.h in each context.
# shellcheck source=testsuite/plugins/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/plugins/lib.bash"

build_plugin trace.c trace.so
build_plugin trace.c spares.so -DSPARES_NODE
install -m 666 /dev/null trace
program note 'echo "$SLURM_SCRIPT_CONTEXT" $SPANK_FROM $(ls "'"$PWD"'/hidden") >>"'"$PWD"'/hooks"'
mkdir hidden && touch hidden/file
start_cluster "PluginDir=$plugins" "Prolog=$PWD/note" "Epilog=$PWD/note" "PrologSlurmctld=$PWD/note"

stack() { printf '%s\n' "$@" >"$cluster/plugstack.conf"; }
# calls CONTEXT
calls() { sed -n "s/^$1://p" trace | paste -sd ,; }
afresh() { await queue_is_empty && : >trace && : >hooks; }
output() { sbatch -QW -o out "$@"; cat out; }
both_streams() { "$@" 2>&1 | sort; }

refused 'without plugstack.conf there is no such option' unrecognized srun --trace-colour=red true

stack '# a comment' '' "include $cluster/stack.d/*.conf" 'optional absent.so'
mkdir "$cluster/stack.d"
echo "required trace.so $PWD/trace # from PluginDir" >"$cluster/stack.d/a.conf"

is 'a new plugstack.conf counts at once' $'painted red\nred' both_streams srun --trace-colour=red printenv COLOUR
is "srun's hooks" init,colour=red,init_post_opt,local_user_init,exit calls local
remote=init,colour=red,init_post_opt,user_init,task_post_fork,task_init_privileged,task_init,task_exit,exit
is "the node's" "$remote" calls remote
eventually 'those around the job, each with fresh state' \
	'job_prolog,job 1 is red after 0 inits,job_epilog,job 1 is red after 0 inits' calls script
eventually 'prologs and epilogs get the control variables' \
	'epilog_slurmd local file,prolog_slurmctld local file,prolog_slurmd local file' one_line cat hooks
ok 'slurm_info goes to the log' grep -q 'only for the log' "$cluster/n1.log"

afresh
program paint '#SBATCH --trace-colour=red' 'echo "$COLOUR"' 'exit 3'
is 'a directive reaches the script, between what the plugin says' \
	$'painted red\nred\nslurmstepd: error: task 0 gave 0x300' output --export=NIL paint
is "sbatch's hooks" init,colour=red,init_post_opt,exit calls allocator
is "the node's, for a script" "$remote" calls remote
is 'the command line beats a directive' blue eval 'output --trace-colour blue paint | sed -n 2p'
is "a job's steps inherit its options" green \
	eval 'output --trace-colour=green --export=NIL --wrap "unset COLOUR; $SPUR_TEST_BIN/srun /bin/printenv COLOUR" | grep -v painted'
is "an allocation's too" pink salloc -Q --trace-colour=pink srun printenv COLOUR
is 'a value stays text' $'a=b $(c)\n"d' srun --trace-colour=$'a=b $(c)\n"d' printenv COLOUR
is 'no state is left for the next job' '1 unset' srun bash -c 'echo $TRACE_INITS ${COLOUR-unset}'

afresh
refused 'a plugin may reject a value' 'Invalid --trace-colour argument: bad' sbatch --trace-colour=bad paint
ok 'and then no job is made' queue_is_empty
ok '--help shows its options' eval 'sbatch --help | grep -q -- "--trace-colour=NAME *paint the job"'
ok 'spank_options is for srun' srun --trace-old true
refused 'and not for sbatch' unrecognized sbatch --trace-old paint
is 'an argument may be optional, and a command prefixed' 'bare false,word false' \
	eval 'echo "$(srun --trace-wrap false),$(srun --trace-wrap=word false)"'

afresh
job=$(hold -N2 -n3)
is 'each task has its own items' 'rank 0=0 local 0/2 node 0 cores 0-1 1000M printenv+1,'\
'rank 1=1 local 1/2 node 0 cores 0-1 1000M printenv+1,rank 2=2 local 0/1 node 1 cores 0 500M printenv+1' \
	one_line srun --jobid="$job" -n3 printenv TRACE_TASK
is 'srun knows the step, and can add to its environment' "$job.1/2/2" \
	eval 'srun --jobid="$job" -n2 printenv TRACE_STEP | uniq'
scancel "$job"
is 'a variable can be read and removed' '1 unset' \
	env SECRET=longer-than-its-room srun bash -c 'echo $TRACE_NO_TASK ${SECRET-unset}'
is "a task gets none of the node's descriptors" '0 1 2 3' eval 'srun ls /proc/self/fd | xargs'
is 'nor does a script' '0 1 2 3' eval 'output --wrap "ls /proc/self/fd" | xargs'

if needs_root 'privileges'; then
	is 'user_init runs as the user, and task_init_privileged as root' '2001 0 2001' \
		as 2001 srun bash -c 'echo $TRACE_USER $TRACE_PRIVILEGED $EUID'
	if unshare --mount true 2>/dev/null; then
		afresh
		is "a plugin's mount is the job's" '' output --trace-hide="$PWD/hidden" --wrap 'ls hidden'
		eventually "and not its epilog's" 'epilog_slurmd allocator file' grep epilog hooks
		is "nor the next job's" file output --wrap 'ls hidden'
	fi
fi

failing() { afresh && stack "${2:-required} ${3:-trace.so} $PWD/trace $1"; }
for hook in local:{init,init_post_opt,local_user_init} \
	remote:{init,init_post_opt,user_init,task_post_fork,task_init_privileged,task_init}; do
	failing "$hook"
	refused "a failure of $hook stops srun" "required plugin trace.so: ${hook#*:}\(\) failed" srun touch ran
done
ok 'before its command has run' test ! -e ran
failing allocator:init
refused 'and sbatch' 'init\(\) failed' sbatch paint
failing remote:task_init optional
is 'an optional plugin only complains' \
	$'ran\nslurmstepd: error: spank: optional plugin trace.so: task_init() failed with rc=-1' \
	both_streams srun echo ran
failing remote:init required spares.so
is 'a script is told why it did not run' \
	'slurmstepd: error: spank: required plugin spares.so: init() failed with rc=-1' output paint
afresh
is 'and none of this has drained a node' idle node_states

for hook in remote:init script:job_{prolog,epilog}; do
	failing "$hook"
	job=$(submit -w n1 -o /dev/null --wrap true)
	eventually "a failure of $hook drains the node" drained sinfo -hn n1 -o %T
	scancel "$job"
	scontrol update NodeName=n1 State=RESUME
done

stack 'required absent.so'
refused 'a required plugin that is missing is named' 'no SPANK plugin absent.so' sbatch paint
stack "required $SPUR_TEST_LIB/spur/select_linear.so"
refused 'and one of another sort' 'select_linear.so is not a SPANK plugin' sbatch paint
stack 'required trace.so'
chmod o+w "$plugins/trace.so"
refused 'and one that anyone could change' 'anyone can write to .*trace.so' sbatch paint
chmod o-w "$plugins/trace.so"
stack '' 'needed trace.so'
refused 'a bad line is named' 'plugstack.conf:2: expected required' srun true
stack 'include plugstack.conf'
refused 'and so is an endless include' 'includes may go 16 deep' srun true

failing nothing
stop_daemon n1 && start_node n1
await prints idle node_states
mv "$cluster/plugstack.conf" "$cluster/aside"
job=$(submit --hold -w n1 -o out --wrap 'echo $TRACE_INITS')
mv "$cluster/aside" "$cluster/plugstack.conf"
scontrol release "$job"
await_state "$job" COMPLETED
is "a node's plugins run for a job that was submitted without them" 1 cat out
stop_daemon n1
is "the agent's own hooks" init,slurmd_exit calls slurmd
start_node n1

mv "$cluster/plugstack.conf" "$cluster/other.conf"
echo "PlugStackConfig=$cluster/other.conf" >>"$SPUR_CONF"
ok 'PlugStackConfig names another file' eval 'srun --help | grep -q trace-colour'
stop_cluster

mkdir -m 700 "$SPUR_HOME"
echo "required $plugins/trace.so $PWD/trace" >"$SPUR_HOME/plugstack.conf"
is 'a personal cluster has one too' red srun --trace-colour=red printenv COLOUR
