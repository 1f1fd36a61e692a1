#!/bin/bash
# Steps, GPUs and the ends of jobs in containers, on a cluster of two nodes.
# shellcheck disable=SC2016
# shellcheck source=testsuite/images/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/images/lib.bash"

import_busybox one
import_busybox two
mkdir -p "$cluster" gpus && touch gpus/gpu{0,1,2}
echo "Name=gpu File=$PWD/gpus/gpu[0-2] Flags=nvidia_gpu_env" >"$cluster/gres.conf"
start_cluster GresTypes=gpu 'NodeName=n[1-2] CPUs=4 RealMemory=8000 Gres=gpu:3' KillWait=10
mkdir -m 777 shared
in_one=(--container-image one --container-mounts "$PWD/shared:/shared")
where='echo $SLURMD_NODENAME $(cat /version)'

# resident NAME OPTION...: starts a job that writes /mark, and sets $job once it has.
resident() {
	job=$(submit -o "$1.out" "${in_one[@]}" "${@:2}" --wrap "echo $1 >/mark; echo \$\$ >>/shared/$1.pids; exec sleep 600")
	await_tasks "shared/$1"
}
end_job() { scancel "$job" && await queue_is_empty; }

is "a nested srun enters the job's container" $'mark\nmark' \
	batch -n2 "${in_one[@]}" --wrap 'echo mark >/mark; srun cat /mark'
is "with the script's folder and variables" '/opt/tools mine /first' batch "${in_one[@]}" --container-env A=option \
	--wrap 'cd /opt; export A=mine PATH=/first:$PATH; srun --chdir tools sh -c "echo \$(pwd) \$A \${PATH%%:*}"'
is 'its input and its status' $'piped\n5' batch "${in_one[@]}" --wrap 'echo piped | srun sh -c "cat; exit 5" 2>/dev/null; echo $?'
is "other nodes get the job's image and mounts" 'n1 one,n2 one' \
	one_line batch -N2 "${in_one[@]}" --wrap "srun sh -c 'test -d /shared && $where'"
is 'and keep their container from step to step' n2 \
	batch -N2 "${in_one[@]}" --wrap 'srun sh -c "echo \$SLURMD_NODENAME >/mark"; srun -w n2 cat /mark'
is 'as do those of salloc' n1,n2 one_line salloc -Q -N2 "${in_one[@]}" \
	sh -c 'srun sh -c "echo \$SLURMD_NODENAME >/mark"; srun cat /mark'
is 'an entry point runs before the script, and not its steps' first \
	batch -N2 "${in_one[@]}" --container-entrypoint 'echo first' --wrap 'srun true'
is 'it may bring its own image' two batch "${in_one[@]}" --wrap 'srun --container-image two cat /version'
is 'a file that it writes is where its caller is' one \
	eval 'batch "${in_one[@]}" --wrap "cd /shared; srun cat /version >nested; sbatch -Q -W -o inner --wrap true"; test -e shared/inner && cat shared/nested'
is 'other commands work inside too' RUNNING batch "${in_one[@]}" --container-remap-root --wrap 'squeue -h -j $SLURM_JOB_ID -o %T'

is "within salloc, -w names a container's only node" 'n2 one' \
	salloc -Q -N2 srun -w n2 --container-image one sh -c "$where"

job=$(hold -N2)
step() { srun --jobid "$job" "$@"; }
is "a step's image is on each node" 'n1 one,n2 one' one_line step --container-image one sh -c "$where"
is 'or on as many as -N says' 'n1 two' step -N1 --container-image two sh -c "$where"
is 'or on those of -w' 'n2 one' step -w n2 --container-image one sh -c "$where"
is "a node's tasks share one container" 1 eval 'step -N1 -n2 -O --container-image one readlink /proc/self/ns/mnt | uniq | wc -l'
ok 'a step with no image is on the host' step test -d "$PWD/gpus"
refused 'and has no container to change' 'has no container to enter' step --container-env A=1 true
step -N1 "${in_one[@]}" sh -c 'echo $$ >/shared/step.pids; exec sleep 600' 2>/dev/null &
launcher=$!
await_tasks shared/step
scancel "$(squeue -hs -j "$job" -o %i)" && reap $launcher
eventually 'a cancelled step leaves nothing' '' leftovers
is 'and its job goes on' RUNNING state "$job"
end_job

terminal() { python3 "$SPUR_TEST_SOURCE/testsuite/steps/terminal.py" "$@"; }
is '--pty gives a terminal inside' $'24 80\n50 132\ninterrupted\nstatus 7\nrestored' terminal srun --pty "${in_one[@]}" sh
on_terminal() { python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@" | tr -d '\r'; }
resident first --container-env A=option --container-workdir /opt
is 'srun --jobid --overlap enters a running container' first step --overlap cat /mark
is 'with a terminal that has a name' $'first\n/dev/console' \
	on_terminal srun --jobid "$job" --overlap --pty sh -c 'cat /mark; tty'
ok 'and so does spur attach' eval 'SHELL=/bin/bash terminal spur attach "$job" | grep "status 7"'
is 'and spur exec' 'first option /opt' spur exec "$job" -- sh -c 'echo $(cat /mark) $A $(pwd)'
is 'which passes on options and the status' 1 status_of spur exec "$job" ls -l /nothing
is 'scontrol shows the image' "Container=$SPUR_IMAGE_DIR/one.sqsh" keys job "$job" Container
if needs_root "another user cannot enter"; then
	refused 'another user cannot enter' 'denied|Invalid user' as 4242 spur exec "$job" cat /mark
fi
process_state() { ps -o state= -p "$(tail -n1 "shared/$1.pids")"; }
scontrol suspend "$job"
eventually 'a job in a container is suspended' T process_state first
refused 'and spur exec then says so' 'is not running: it is SUSPENDED' spur exec "$job" true
scontrol resume "$job"
eventually 'and resumed' S process_state first
spur exec "$job" touch /old
scontrol requeue "$job"
ok 'and requeued' await_tasks shared/first 2
ok 'into a new container' spur exec "$job" test ! -e /old
ok 'and cancelled' end_job
eventually 'which leaves nothing' '' leftovers

srun "${in_one[@]}" sh -c 'echo alone >/mark; echo $$ >/shared/alone.pids; exec sleep 600' 2>/dev/null &
await_tasks shared/alone
job=$(squeue -h -o %i)
is "spur exec enters the container of srun's own job" alone spur exec "$job" cat /mark
end_job

job=$(submit --wait -o /dev/null "${in_one[@]}" --wrap 'srun awk "BEGIN { while (i++ < 2000000); }"; exit 4')
is 'its steps are accounted for' 'FAILED|4:0,FAILED|4:0,COMPLETED|0:0' eval 'sacct -nP -j $job -o State,ExitCode | paste -sd ,'
ok 'with their time' eval 'sacct -nP -j $job.0 -o TotalCPU | grep "[1-9]"'

echo 'trap "sleep 1.5; tool >>/shared/last; exit" TERM; echo $$ >>/shared/slow.pids; sleep 600 & wait' >shared/slow
job=$(submit -o /dev/null "${in_one[@]}" -N2 --wrap 'srun sh /shared/slow')
await_tasks shared/slow 2 && end_job
is "a step that is stopped keeps its container after the script's end" \
	'a tool of the image,a tool of the image' one_line cat shared/last

gpus='echo $(ls '"$PWD"'/gpus 2>/dev/null) ${CUDA_VISIBLE_DEVICES-none}'
resident holder -w n1 --gres gpu:1
is "the job's GPUs, and only those, are inside, numbered from 0" 'gpu1 gpu2 0,1' batch -w n1 --gres gpu:2 "${in_one[@]}" --wrap "$gpus"
is 'a job with none sees none' none srun -w n1 "${in_one[@]}" sh -c "$gpus"
is "a step's own container has the step's" 'gpu1 0' salloc -Q -w n1 --gres gpu:2 srun --gres gpu:1 "${in_one[@]}" sh -c "$gpus"
is "and no other device of the host's" 'console fd full null ptmx pts random shm stderr stdin stdout tty urandom zero' \
	srun "${in_one[@]}" sh -c 'echo $(ls /dev)'

stop_daemon n1 KILL
start_node n1 && await prints mixed eval 'sinfo -h -n n1 -o %T'
is 'a container outlives the agent' holder spur exec "$job" cat /mark
stop_daemon n1 KILL
kill -KILL "$(<shared/holder.pids)"
eventually 'and leaves nothing if its job ends meanwhile' '' leftovers
start_node n1 && await queue_is_empty
resident orphan --no-requeue
kill -KILL $(($(ps -o ppid= -p "$(<shared/orphan.pids)")))
await queue_is_empty
eventually 'nor if its supervisor is killed' '' leftovers

# An unpacker that is deaf and never ends stands in for a large image. A name makes it needed.
mkdir slow
program slow/unsquashfs "trap '' TERM; mkdir -p root/half; echo \$\$ >$PWD/unpacker.pids; exec sleep 600"
stop_daemon n2 && PATH=$PWD/slow:$PATH start_node n2
job=$(submit -o /dev/null -w n2 --container-image two --container-name half --wrap true)
await_tasks unpacker
scancel --full --signal=USR1 "$job" && await queue_is_empty
eventually 'nor if it ends while its image is being unpacked' '' leftovers

refused 'an image that is not here is left to the node' 'warning: the image "absent".*container: there is no image "absent"' \
	eval '! srun --container-image absent true 2>&1 | paste -s'
refused 'and so is a mount' 'container: cannot mount /no/such' srun -w n1 --container-image one --container-mounts /no/such true
is 'neither harms the node' idle eval 'await queue_is_empty; node_states'

stop_cluster
program around "echo \$SLURM_SCRIPT_CONTEXT >>$PWD/around.\$SLURMD_NODENAME"
start_cluster "Prolog=$PWD/around" "Epilog=$PWD/around"
is 'Prolog and Epilog run around a container' 'n1 one,n2 one' one_line batch -N2 "${in_one[@]}" --wrap "srun sh -c '$where'"
eventually 'on the host, on each node' 'epilog_slurmd,epilog_slurmd,prolog_slurmd,prolog_slurmd' one_line cat around.n1 around.n2
eventually 'which leaves nothing' '' leftovers

needs_root 'users are kept apart' || exit 0
mkdir -m 700 closed && echo secret >closed/file
user() { as "$1" srun -w n1 "${@:2}"; }
is "a user's job has their rights" '4242 0' user 4242 "${in_one[@]}" sh -c 'echo $(id -u) $((0x$(sed -n "s/CapEff:.//p" /proc/self/status)))'
refused 'they cannot mount what they cannot read' 'cannot mount .*/closed: Permission denied' \
	user 4242 --container-image one --container-remap-root --container-mounts "$PWD/closed:/a" true
refused 'nor read it beneath a mount, as root inside' 'Permission denied' \
	user 4242 --container-image one --container-remap-root --container-mounts "$PWD:/a" cat /a/closed/file
user 4242 "${in_one[@]}" --container-remap-root touch /shared/theirs
is 'root inside is the user outside' 4242 stat -c %u shared/theirs
cp "$SPUR_IMAGE_DIR/one.sqsh" private.sqsh && chmod 600 private.sqsh
refused 'nor use an image that they cannot read' 'Permission denied' user 4242 --container-image private.sqsh true
user 4242 --container-image one --container-name same touch /theirs
is "a container's name is its user's own" two user 4243 --container-image two --container-name same cat /version
is 'their nested srun works too' 4242 as 4242 sh -c 'sbatch -QW -w n1 -o shared/out --container-image one --wrap "srun id -u"; cat shared/out'

[[ $(stat -c %a /dev/fuse 2>/dev/null) != *6 ]] || { skip 'the cache' '/dev/fuse is open to users' && exit; }
cached() { find "$SPUR_CONTAINER_DIR/4242/.cache" -maxdepth 3 -name version -exec cat {} +; }
is 'where /dev/fuse is closed, the image is unpacked once' one cached
spur image import -Q -n one "oci:$layout:two" >/dev/null
is 'an image that has changed is unpacked again' two user 4242 --container-image one cat /version
is 'in place of the old' two cached
