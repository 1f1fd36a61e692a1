#!/bin/bash
# A container is inside its job's cgroups.
# shellcheck source=testsuite/images/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/images/lib.bash"

needs_root cgroups || exit 0
[[ -w /sys/fs/cgroup/memory/tasks && -w /sys/fs/cgroup/freezer/tasks ]] ||
	{ skip cgroups 'version 1 is not mounted for writing' && exit; }
import_busybox one
mkdir -p "$cluster"
printf '%s\n' CgroupPlugin=cgroup/v1 ConstrainRAMSpace=yes ConstrainSwapSpace=yes >"$cluster/cgroup.conf"
start_cluster ProctrackType=proctrack/cgroup TaskPlugin=task/cgroup SelectTypeParameters=CR_CPU_Memory
inside=(-o /dev/null --mem=100 --container-image one --container-mounts "$PWD")

job=$(submit "${inside[@]}" --wrap 'dd if=/dev/zero of=/dev/null bs=200M count=1')
ok 'a job that goes over its memory is ended' await_state "$job" OUT_OF_MEMORY
job=$(submit "${inside[@]}" --wrap 'dd if=/dev/zero of=/file bs=1M count=200')
ok 'and so is one that writes as much to its root' await_state "$job" OUT_OF_MEMORY

job=$(submit -N2 "${inside[@]}" --wrap 'srun sh -c "echo \$\$ >>task.pids; exec sleep 600"')
await_tasks task 2
freezer_state() { cat "/sys/fs/cgroup/freezer$(sed -n 's/.*:freezer://p' "/proc/$(tail -n1 task.pids)/cgroup")/freezer.state"; }
scontrol suspend "$job"
eventually 'its steps are frozen' FROZEN freezer_state
scontrol resume "$job"
eventually 'and thawed' THAWED freezer_state
is 'and it can be entered again' one spur exec "$job" cat /version
scontrol suspend "$job" && await prints FROZEN freezer_state
scancel "$job"
ok 'it is cancelled while frozen' await queue_is_empty
eventually 'which leaves nothing' '' leftovers
