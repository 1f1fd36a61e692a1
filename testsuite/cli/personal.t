#!/bin/bash
# The personal cluster: how it comes, how it is kept, and how it goes.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

status_of() { spur cluster status | sed -n "s/^$1: *//p"; }
keeper() { cat "$SPUR_HOME/keeper.pid"; }
exit_code() { "$@" >/dev/null 2>&1 || echo $?; }
configure() { spur cluster stop && printf '%s\n' "$@" >"$SPUR_HOME/slurm.conf"; }
# The names of the processes that serve this home.
daemons() {
	grep -lsxzF "SPUR_HOME=$SPUR_HOME" /proc/[0-9]*/environ | sed 's/environ$/comm/' |
		xargs -r grep -hsxE 'spur-keeper|spurctld|spurd' | sort | paste -sd ' '
}
# race COUNT COMMAND...: runs that many at once, and prints all that they print.
race() { seq "$1" | xargs -P "$1" -I{} "${@:2}" 2>&1 | sort -n; }

is 'status finds it stopped' 3 exit_code spur cluster status
is 'stopping it then is no failure' '' spur cluster stop
ok 'and neither made a home' test ! -e "$SPUR_HOME"
refused 'an unknown action is refused' 'expected status or stop' spur cluster start

is 'first calls race, and print only their own answers' "$(seq 24)" \
	race 24 sbatch --parsable -o /dev/null --wrap 'echo >>ran'
eventually 'they leave one cluster' 'spur-keeper spurctld spurd' daemons
eventually 'which runs each job once' 24 line_count ran
is 'its node has the CPUs that the caller may use' "$(nproc)" sinfo -h -o %c
is 'its home is closed to others' 700 stat -c %a "$SPUR_HOME"

# Stopping
running=$(submit -o /dev/null --wrap 'touch up; until [ -e go ]; do sleep 0.05; done; exit 3')
held=$(sleeper --hold)
await test -e up
await prints '1 running, 1 pending' status_of Jobs
is 'status counts the jobs' '1 running, 1 pending' status_of Jobs
is 'stop prints nothing' '' spur cluster stop
is 'and returns once the daemons have gone' '' daemons
touch go
eventually 'a job that ended meanwhile has its status' FAILED state "$running"
is 'and the queue is kept' PENDING state "$held"
ok 'scontrol shutdown' scontrol shutdown
eventually 'stops it too' '' daemons

# Deaths
running=$(sleeper)
await_state "$running" RUNNING
first_keeper=$(keeper)
kill -KILL "$(status_of Process)"
is 'a controller that is killed comes back' RUNNING state "$running"
is 'under the same keeper' "$first_keeper" keeper
kill -KILL "$first_keeper"
eventually 'a keeper that is killed takes its daemons along' '' daemons
is 'and the next call brings back all three' RUNNING state "$running"

first_keeper=$(keeper)
ln -sfn 0.0.0 "$SPUR_HOME/release"
is 'a call of another release is answered' RUNNING state "$running"
ok 'by a new cluster' await is_gone "$first_keeper"
end_jobs

spur cluster stop
(ulimit -S -t 1000 && squeue >/dev/null)
ok "the daemons do not keep the first caller's soft limits" \
	grep -Eq "^Max cpu time +$(ulimit -H -t) " "/proc/$(status_of Process)/limits"

# The owner's file
configure IdleExit=1 'PartitionName=short Nodes=ALL MaxTime=10' 'NodeName=extra CPUs=2 RealMemory=500'
is 'slurm.conf adds partitions and nodes' '10:00 2 idle' sinfo -h -p short -o '%l %D %T'
eventually 'an idle cluster goes' '' daemons
is 'a job keeps it' '' sbatch -Q --wait -o /dev/null --wrap "sleep 3; spur cluster status >kept"
ok 'for as long as it runs' grep -q '^State: *running' kept

configure 'KillWait=3' 'KilWait=4'
refused 'a mistake in it reaches the caller' 'slurm.conf:2: KilWait .* did you mean KillWait' squeue
eventually 'and leaves nothing running' '' daemons
refused '--check finds it too' 'slurm.conf:2: KilWait' spurctld --check
configure FastSchedule=1
is '--check lists what is not used' \
	"$(realpath "$SPUR_HOME")/slurm.conf:1: FastSchedule is not used: it is obsolete" spurctld --check
is 'and starts nothing' '' daemons

# The home
squeue >/dev/null
rm -rf "$SPUR_HOME"
is 'without its home it starts afresh' 1 sleeper --hold
rm -rf "$SPUR_HOME"
eventually 'or goes' '' daemons

in_odd_home() { SPUR_HOME=$'a b#"\\\n[1]' "$@"; }
is 'its path may have odd characters' '' in_odd_home sbatch -Q --wait -o /dev/null --wrap true
in_odd_home spur cluster stop
refused 'but none that an agent expands' 'would expand the %n' env SPUR_HOME=%n squeue

mkdir -m 777 open
refused 'a home that others can write to is refused' 'chmod 700' env SPUR_HOME=open squeue
refused 'a missing file never leads to a personal cluster' 'cannot read gone' \
	env -u SPUR_HOME SLURM_CONF=gone XDG_STATE_HOME="$PWD/state" squeue
ok 'nor makes a home' test ! -e state
if needs_root "another user's home is refused"; then
	squeue >/dev/null
	refused "another user's home is refused" 'is not a folder of user 60001' as 60001 squeue
fi

# GPUs, on a machine that is only files. The one without a device file is left out.
add_gpu() {
	local device=machine/sys/bus/pci/devices/$1
	mkdir -p "$device" "machine/proc/driver/nvidia/gpus/$1"
	echo 0x030200 >"$device/class"
	echo 0x10de >"$device/vendor"
	echo 0x20b0 >"$device/device"
	echo "Device Minor: $2" >"machine/proc/driver/nvidia/gpus/$1/information"
}
add_gpu 0000:01:00.0 0
add_gpu 0000:02:00.0 1
add_gpu 0000:03:00.0 2
mkdir -p machine/dev machine/sys/devices/system/cpu/cpu0/topology
touch machine/dev/nvidia{ctl,0,2}
echo 1 | tee machine/sys/devices/system/cpu/cpu0/topology/{core,thread}_siblings >/dev/null
echo 'MemTotal: 8388608 kB' >machine/proc/meminfo
spur cluster stop
is 'it finds the GPUs that it can open' 'gpu:2 8192' env HWLOC_FSROOT="$PWD/machine" sinfo -h -o '%G %m'
is 'by their files' $'/dev/nvidia0\n/dev/nvidia2' grep -o '/dev/[a-z0-9]*' "$SPUR_HOME/generated-gres.conf"
