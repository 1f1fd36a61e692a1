# The checks that both versions of cgroups must pass. A test sets $version and $mount, defines
# cgroup_of, has_controller, is_frozen and memory_limits, and calls check_cgroups.
# shellcheck source=testsuite/contain/lib.bash disable=SC2016,SC2154
. "$SPUR_TEST_SOURCE/testsuite/contain/lib.bash"

# Devices that every machine has, and that nothing here needs.
gpus=(/dev/full /dev/random)

cat >gpus <<END
#!/bin/sh
for file in ${gpus[*]}; do ! (: <\$file) 2>/dev/null || printf '%s ' \$file; done
echo "[\${CUDA_VISIBLE_DEVICES:-}]"
END
printf '%s\n' '#!/bin/sh' 'exec dd if=/dev/zero of=/dev/null bs="$1" count=1 status=none' >eat
chmod +x gpus eat

answer() { if has_controller "$1"; then echo yes; else echo no; fi; }

start_contained() {
	mkdir -p "$cluster"
	printf '%s\n' "CgroupPlugin=cgroup/v$version" "CgroupMountpoint=$mount" ConstrainDevices=yes \
		"ConstrainCores=$(answer cpuset)" "ConstrainRAMSpace=$(answer memory)" \
		"ConstrainSwapSpace=$(answer memory)" >"$cluster/cgroup.conf"
	printf 'Name=gpu File=%s\n' "${gpus[@]}" >"$cluster/gres.conf"
	this_machine
	start_cluster "$machine Gres=gpu:2" GresTypes=gpu ProctrackType=proctrack/cgroup \
		TaskPlugin=task/cgroup SelectTypeParameters=CR_CPU_Memory DefMemPerCPU=64
}

# Sets $made to the first level of the cgroups of $fugitive, in every hierarchy.
note_cgroups() {
	local controller
	made=()
	for controller in freezer cpuset memory devices; do
		[[ $(cgroup_of "$fugitive" $controller) =~ ^(.*/spur-n1-[0-9a-f]+)/job_ ]] &&
			made+=("${BASH_REMATCH[1]}")
	done
}

are_removed() {
	local folder
	for folder in "${made[@]:?}"; do [[ ! -e $folder ]] || ! echo "$folder is left" || return; done
}

supervisor_of() { ps -o ppid= -p "$1" | tr -d ' '; }

check_tracking() {
	local own launcher step
	own=$(cgroup_of "$(<"$cluster/n1.pid")" freezer)
	own=${own%/spur-agent}
	for launcher in '' srun; do
		step=step_${launcher:+0} step=${step/%_/_batch}
		hide "frozen$launcher" "$launcher"
		note_cgroups
		ok "$step has a cgroup beneath the agent's" grep -qx \
			"${own%/}/spur-n1-[0-9a-f]*/job_$job.0/$step" <(cgroup_of "$fugitive" freezer)
		scontrol suspend "$job"
		ok 'suspending freezes it' await is_frozen "$fugitive"
		scontrol resume "$job"
		eventually 'resuming thaws it' S process_state "$fugitive"
		scontrol suspend "$job"
		await is_frozen "$fugitive"
		scancel "$job"
		ok 'a frozen job can be cancelled' await_state "$job" CANCELLED
		ok 'its orphan is gone' is_gone "$fugitive"
		ok 'and so are its cgroups' are_removed
	done
}

check_crashes() {
	job=$(submit -o /dev/null --wrap './fugitive alone; until [ -e go ]; do sleep 0.02; done')
	await test -s alone && fugitive=$(<alone)
	note_cgroups
	stop_daemon n1 KILL
	touch go
	ok 'with the agent killed, a job that ends removes its cgroups' await are_removed
	start_node n1
	ok 'and completes' await_state "$job" COMPLETED

	hide lost
	scontrol suspend "$job"
	await is_frozen "$fugitive"
	stop_daemon n1 KILL
	kill -KILL "$(supervisor_of "$fugitive")"
	start_node n1
	ok 'with its supervisor killed too, the next agent kills a frozen orphan' await is_gone "$fugitive"
	ok 'and removes the cgroups' await are_removed
	scancel "$job"
	await prints idle node_states
}

check_devices() {
	is 'a job with no GPU can open none' '[]' srun ./gpus
	is 'a job with both can open both' "${gpus[*]} [0,1]" srun --gres=gpu:2 ./gpus
	is 'a step can open only its own' "${gpus[0]} [0]" \
		salloc -Q --gres=gpu:2 srun --gres=gpu:1 ./gpus
	((cpu_count > 1)) || { skip 'two jobs with GPUs' 'needs two CPUs' && return; }
	job=$(sleeper --gres=gpu:1)
	await_state "$job" RUNNING
	is 'the second GPU is the first that its job sees' "${gpus[1]} [0]" srun --gres=gpu:1 ./gpus
	sbatch -Q --wait --gres=gpu:1 -o gpus.out --wrap './gpus; echo $SLURM_JOB_GPUS'
	is 'in a script too, where Slurm keeps its number' "${gpus[1]} [0]"$'\n'1 cat gpus.out
	scancel "$job"
}

check_cores() {
	has_controller cpuset || { skip 'ConstrainCores' 'there is no cpuset controller' && return; }
	is 'a job of one CPU cannot take more' 1 srun taskset -c 0-1023 nproc
	is 'a job of all has all' "$cpu_count" srun -c "$cpu_count" nproc
	is 'a step is held to its part of them' 1 \
		salloc -Q -n "$cpu_count" srun -n1 --exact taskset -c 0-1023 nproc
}

check_memory() {
	has_controller memory || { skip 'ConstrainRAMSpace' 'there is no memory controller' && return; }
	local news='oom_kill event in StepId=JOB. Some of the step tasks have been OOM Killed.'
	job=$(submit --mem=100 --wrap 'srun --mem=50 sh -c "./fugitive small; exec sleep 600"')
	await test -s small
	is 'the job and its step each have their limit, swap included' \
		"$(printf '%s\n' $((100 << 20)){,} $((50 << 20)){,})" memory_limits "$(<small)"
	scancel "$job"

	ok 'a job within its memory completes' srun --mem=64 ./eat 32M
	job=$(submit --mem=64 -o oom.out --wrap './eat 128M; true')
	ok 'a script that goes over it ends OUT_OF_MEMORY' await_state "$job" OUT_OF_MEMORY
	is "with Slurm's reason and code" 'Reason=OutOfMemory ExitCode=0:125' keys job "$job" Reason ExitCode
	is 'and message' "slurmstepd: error: Detected 1 ${news/JOB/$job.batch}" tail -n 1 oom.out

	srun --mem=64 ./eat 128M 2>srun.err
	is 'srun fails' 1 echo $?
	job=$((job + 1))
	is 'and says why' "slurmstepd: error: Detected 1 ${news/JOB/$job.0}
srun: error: n1: task 0: Out Of Memory" sort srun.err
	ok 'its job ends OUT_OF_MEMORY' await_state "$job" OUT_OF_MEMORY
	ok 'a script outlives a step that goes over its own limit' \
		sbatch -Q --wait --mem=200 --wrap '! srun --mem=40 ./eat 100M'
}

check_refusal() {
	echo "CgroupMountpoint=$scratch" >>"$cluster/cgroup.conf"
	scontrol reconfigure
	eventually 'a node that cannot contain jobs is drained' drained node_states
	ok 'and says why' grep -q "cgroup v$version is not mounted at $scratch" <(sinfo -h -o %E)
}

check_mpi_server() {
	local procs
	job=$(submit -o /dev/null --wrap 'srun --mpi=pmix sh -c "echo \$PMIX_SERVER_TMPDIR >folder; ./fugitive served; exec sleep 600"')
	await test -s served
	procs=$(paste -sd , "$(cgroup_of "$(<served)" freezer)/cgroup.procs")
	ok "an MPI server is in its step's cgroup" grep -qx spur-mpi <(ps -o comm= -p "$procs")
	scontrol suspend "$job"
	await is_frozen "$(<served)"
	scancel "$job"
	await_state "$job" CANCELLED
	ok 'and clears up even if it was frozen' test ! -e "$(<folder)"
}

check_cgroups() {
	start_contained
	check_tracking
	check_crashes
	check_devices
	check_cores
	check_mpi_server
	check_memory
	await queue_is_empty
	ok 'no cgroup is left' await are_removed
	check_refusal
}
