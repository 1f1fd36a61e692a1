# What every end-to-end test sources: TAP, a scratch folder, and throwaway clusters.
#
# A test runs in its own folder, with the staged installation first on PATH. Until it calls
# start_cluster, its commands go to a personal cluster of its own.
set -u
export PATH=$SPUR_TEST_BIN:$SPUR_TEST_SBIN:$PATH TZ=UTC LC_ALL=C.UTF-8
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SINFO_@}" SPUR_CONF SPUR_TRANSPORT

scratch=$(mktemp -d)
chmod 755 "$scratch"
mkdir -m 1777 "$scratch/work" "$scratch/sanitizer"
cd "$scratch/work" || exit
export SPUR_HOME=$scratch/home
# A daemon has no standard error, so its sanitizer reports go to files that finish looks for.
export ASAN_OPTIONS=log_path=$scratch/sanitizer/asan UBSAN_OPTIONS=log_path=$scratch/sanitizer/ubsan
cluster=$scratch/cluster checks=0 failures=0

comment() { sed 's/^/# /'; }

before_check() { :; }

# srun, salloc and scancel return while the nodes still clear a job away. After this call, each
# check waits for that, so that its own job is placed the same way every time.
settle_before_checks() { before_check() { await prints '' squeue -h -t CG; }; }

# ok NAME COMMAND...: passes if the command succeeds.
ok() {
	local name=$1 verdict=ok
	shift
	before_check
	"$@" >"$scratch/said" 2>&1 || { verdict='not ok' && ((++failures)); }
	echo "$verdict $((++checks)) - $name"
	[[ $verdict == ok ]] || { echo "failed: $*" && cat "$scratch/said"; } | comment
}

# is NAME EXPECTED COMMAND...: passes if the command succeeds and prints exactly that.
is() { ok "$1" prints "${@:2}"; }

# refused NAME PATTERN COMMAND...: passes if the command fails, and says something that matches.
refused() { ok "$1" fails_saying "${@:2}"; }

# eventually NAME EXPECTED COMMAND...: like is, for a state that is on its way.
eventually() { ok "$1" await prints "${@:2}"; }

skip() { echo "ok $((++checks)) - $1 # SKIP $2"; }

# needs_root NAME: succeeds for root, and otherwise reports that NAME is skipped.
needs_root() { ((EUID == 0)) || ! skip "$1" 'needs root'; }

prints() {
	local actual
	actual=$("${@:2}") || { echo "status $?: $actual" && return 1; }
	[[ $actual == "$1" ]] || diff <(echo "$1") <(echo "$actual")
}

fails_saying() {
	local actual
	! actual=$("${@:2}" 2>&1) || { echo "it succeeded: $actual" && return 1; }
	grep -Eq -- "$1" <<<"$actual" || ! echo "$actual"
}

# await COMMAND...: retries until it succeeds, for up to $patience seconds.
await() {
	local deadline=$((SECONDS + ${patience:-30}))
	until "$@" >/dev/null 2>&1; do
		((SECONDS < deadline)) || { "$@" && return 0 || return 1; }
		sleep 0.02
	done
}

# as UID COMMAND...: runs a command as another user, who needs no account. For root alone.
as() { setpriv --reuid="$1" --regid="$1" --clear-groups "${@:2}"; }

is_gone() { ! grep -qs '^State:\s*[^Z[:space:]]' "/proc/$1/status"; }
line_count() { wc -l <"$1"; }

# submit OPTION...: prints the job's id.
submit() { sbatch --parsable "$@"; }
# sleeper OPTION...: submits a job that runs until it is ended.
sleeper() { submit -o /dev/null "$@" --wrap 'exec sleep 600'; }
# field JOB FORMAT: what squeue prints for each record of a job.
field() { squeue -h -t all -j "$1" -o "$2"; }
state() { field "$1" %T | sort -u; }
await_state() { await prints "$2" state "$1"; }
# keys ENTITY NAME KEY...: those of the keys that scontrol shows, each up to its first blank.
keys() { scontrol show "$1" "$2" | pick_keys "${@:3}"; }
pick_keys() {
	local words key
	words=$(tr ' ' '\n')
	for key; do grep -m1 "^$key=" <<<"$words"; done | paste -sd ' '
}
queue_is_empty() { prints '' squeue -h; }
node_states() { sinfo -h -N -o %T | sort -u; }

# build_c SOURCE OUTPUT [FLAG...]: compiles a program against the staged installation.
build_c() {
	$SPUR_TEST_CC -Wall -I"$SPUR_TEST_INCLUDE" -o "$2" "$1" "${@:3}" \
		-L"$SPUR_TEST_LIB" -Wl,-rpath,"$SPUR_TEST_LIB" -lslurm
}

# Claims the 64 ports from $first_port up, against other tests, for as long as this shell lives.
claim_ports() {
	[[ -z ${first_port:-} ]] || return 0
	# In the background of a subshell, so that a test's `wait` does not wait for it.
	first_port=$(python3 "$SPUR_TEST_SOURCE/testsuite/cli/claim-ports.py" $$ 2>/dev/null &)
	[[ $first_port ]] || bail_out 'there are no free ports'
}

# write_config [LINE...]: a slurm.conf for the current user. Without lines about them, it has
# nodes n1 and n2, of 4 CPUs and 8000 MB, in the partition "main".
write_config() {
	mkdir -p "$cluster"
	claim_ports
	export SPUR_CONF=$cluster/slurm.conf
	{
		printf '%s\n' "ClusterName=test$$" \
			"SlurmctldPort=$first_port" SlurmdPort=0 \
			"SlurmUser=$EUID" "SlurmdUser=$EUID" \
			"StateSaveLocation=$cluster/state" "SlurmdSpoolDir=$cluster/spool.%n" \
			"SlurmctldPidFile=$cluster/controller.pid" "SlurmdPidFile=$cluster/%n.pid" \
			"SlurmctldLogFile=$cluster/controller.log" "SlurmdLogFile=$cluster/%n.log" \
			SlurmdParameters=config_overrides SchedulerParameters=requeue_delay=0 \
			DefMemPerCPU=500 KillWait=1 "$@"
		[[ $* == *SlurmctldHost=* ]] || echo "SlurmctldHost=$(uname -n)"
		[[ $* == *MetricsAddr=* ]] || echo MetricsAddr=none
		[[ ${*//NodeName=DEFAULT/} == *NodeName=* ]] || echo 'NodeName=n[1-2] CPUs=4 RealMemory=8000'
		[[ $* == *PartitionName=* ]] || echo 'PartitionName=main Nodes=ALL Default=YES'
	} >"$SPUR_CONF"
}

start_controller() { spurctld; }
start_node() { spurd -N "$1"; }

# stop_daemon controller|NODE [SIGNAL]
stop_daemon() {
	local pid
	pid=$(<"$cluster/$1.pid") && [[ $pid ]] && kill -s "${2:-TERM}" "$pid" && await is_gone "$pid"
}

# start_cluster [LINE...]: write_config, then a controller and an agent for each node.
start_cluster() {
	local node
	write_config "$@"
	start_controller || bail_out 'the controller did not start'
	for node in $(sinfo -ah -N -o %N | sort -u); do
		start_node "$node" || bail_out "$node did not start"
	done
	await prints idle node_states || bail_out 'the nodes did not come up'
}

bail_out() { echo "Bail out! $1" && exit 1; }

end_jobs() { scancel --user="$EUID" && squeue -ah -o %i | xargs -r scancel && await queue_is_empty; }

daemon_runs() { [[ -s $1 ]] && grep -qs '^spur' "/proc/$(<"$1")/comm"; }

stop_cluster() {
	local file
	! daemon_runs "$cluster/controller.pid" || SPUR_CONF=$cluster/slurm.conf end_jobs
	for file in "$cluster"/*.pid; do
		! daemon_runs "$file" || stop_daemon "$(basename "$file" .pid)"
	done
	unset SPUR_CONF
}

# A test that starts other processes redefines this to end them.
stop_helpers() { :; }

finish() {
	local status=$?
	{
		stop_cluster
		stop_helpers
		[[ ! -d $SPUR_HOME ]] || { end_jobs && spur cluster stop; }
	} >/dev/null 2>&1
	if compgen -G "$scratch/sanitizer/*" >/dev/null; then
		echo "not ok $((++checks)) - the sanitizers found nothing"
		cat "$scratch"/sanitizer/* | comment
	fi
	((failures == 0 && status == 0)) || tail -n 40 "$cluster"/*.log 2>/dev/null | comment
	echo "1..$checks"
	rm -rf "$scratch"
	exit "$status"
}
trap finish EXIT
