# examples/plugins: each is built as a site would, and changes what the cluster does.
# shellcheck source=testsuite/plugins/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/plugins/lib.bash"

export PKG_CONFIG_PATH=$SPUR_TEST_LIB/pkgconfig
staged=$(pkg-config --variable=libdir spur)
sysroot=PKG_CONFIG_SYSROOT_DIR=${SPUR_TEST_LIB%"$staged"}
mkdir source && cp "$SPUR_TEST_SOURCE"/examples/plugins/{Makefile,*.c} source
ok 'make builds and installs them' env -u MAKEFLAGS "$sysroot" \
	make -C source install PLUGINDIR="$plugins" CC="$SPUR_TEST_CC" CFLAGS='-O2 -Wall -Werror'

mkdir -p "$cluster"
touch gpu0
echo "NodeName=n2 Name=gpu File=$PWD/gpu0" >"$cluster/gres.conf"
start_cluster "PluginDir=$plugins" PriorityType=priority/basic GresTypes=gpu \
	'NodeName=n1 CPUs=4 RealMemory=8000' 'NodeName=n2 CPUs=4 RealMemory=8000 Gres=gpu:1' \
	'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=gpu Nodes=n2'

# choose LINE...: for a cluster with no jobs.
choose() { end_jobs && printf '%s\n' "$@" >>"$SPUR_CONF" && scontrol reconfigure; }
# started OPTION...: prints the id of a job that runs.
started() {
	local job
	job=$(sleeper "$@") && await_state "$job" RUNNING && echo "$job"
}

beside_a_busy_node() { started -w n2 -n2 >/dev/null && field "$(started "$@")" %N && end_jobs; }
is 'select/cons_tres fills nodes in order' n1 beside_a_busy_node
choose SelectType=select/best_fit
is 'select/best_fit takes the busiest' n2 beside_a_busy_node
is 'unless that is too small' n1 beside_a_busy_node -N1 -n3

next_to_start() {
	local blocker
	blocker=$(started -N2 --exclusive)
	sleeper -N2 --exclusive -J long -t 600 >/dev/null
	sleeper -N2 --exclusive -J short -t 5 >/dev/null
	scancel "$blocker"
	await eval '[[ $(squeue -ht R -n long,short) ]]' && squeue -ht R -o %j
}
is 'priority/basic starts jobs as they came' long next_to_start
choose PriorityType=priority/short_first
is 'priority/short_first starts the shortest' short next_to_start

end_jobs
nice=$(started -w n1 --exclusive --nice) firm=$(started -w n2 --exclusive) late=$(sleeper --exclusive)
eventually 'without preemption a job waits' 'PENDING Resources' field "$late" '%T %r'
printf '%s\n' PreemptType=preempt/nice PreemptMode=CANCEL >>"$SPUR_CONF"
scontrol reconfigure
eventually 'preempt/nice makes room for it' 'RUNNING n1' field "$late" '%T %N'
is 'at the cost of the nice job alone' 'PREEMPTED RUNNING' echo "$(state "$nice")" "$(state "$firm")"

is 'with no filter a GPU job takes the default partition' main field "$(sleeper --gpus=1)" %P
choose JobSubmitPlugins=gpu_route
gpu_job=$(sleeper --hold --gres=gpu:1 2>told)
is 'job_submit/gpu_route moves it, and says so' 'gpu sbatch: your job goes to the partition gpu' \
	echo "$(field "$gpu_job" %P)" "$(<told)"
refused 'and keeps others out' 'gpu is for jobs that ask for --gpus' sleeper -p main,gpu
if needs_root 'an update by a user'; then
	job=$(as 2001 sbatch --parsable --hold --wrap true)
	refused 'by an update too' 'permission denied' as 2001 scontrol update JobId="$job" Partition=gpu
fi
is 'spur plugins shows them' 'loaded loaded loaded loaded found' \
	eval 'for type in select/best_fit priority/short_first preempt/nice job_submit/gpu_route \
		accounting_storage/lean; do listed "$type"; done | xargs'

history_of_two() {
	local ids
	ids=$(submit -W -J brief -o none --wrap true),$(submit -W -J slow -o none --wrap 'srun sleep 4')
	sacct -nP -j "$ids" -o JobName,State | paste -sd ' '
}
sbatch -QW -J usual -o none --wrap 'srun true'
is 'the usual history has every job and step' $'usual\nbatch\ntrue' sacct -nP --name=usual -o JobName
stop_cluster
rm -r "$cluster"
write_config "PluginDir=$plugins" AccountingStorageType=accounting_storage/lean PluginParameters=lean_seconds=x
refused 'a plugin can refuse its parameters' 'lean_seconds takes a number' spurctld
start_cluster "PluginDir=$plugins" AccountingStorageType=accounting_storage/lean PluginParameters=lean_seconds=4
is 'accounting_storage/lean keeps only long jobs, and no steps' 'slow|COMPLETED batch|COMPLETED' history_of_two
stop_daemon controller && start_controller
is 'and keeps them past a restart' slow sacct -XnP -o JobName
stop_cluster

# block LANGUAGE: the tutorial's first example in it.
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`\$/q;/^\`/!p}" "$SPUR_TEST_SOURCE/docs/plugins.md"; }
mkdir tutorial && block c >tutorial/job_submit_brief.c
is "the tutorial's plugin does as it says" $'srun: interactive jobs get an hour\njob_submit/brief loaded' \
	eval 'env -C tutorial "$sysroot" bash -ec "$(block sh)" 2>&1 | sed -E "s/ +loaded.*/ loaded/"'
