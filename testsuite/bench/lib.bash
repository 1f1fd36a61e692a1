# What each benchmark sources. Its arguments are an installation and its build tree.
prefix=$(realpath "${1:?name an installation}") build=$(realpath "${2:?name its build tree}")
transport=${SPUR_TRANSPORT:-}
export SPUR_TEST_BIN=$prefix/bin SPUR_TEST_SBIN=$prefix/sbin
SPUR_TEST_SOURCE=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"
[[ -z $transport ]] || export SPUR_TRANSPORT=$transport

# build_drive PREFIX OUTPUT
build_drive() {
	cc -O2 -D_GNU_SOURCE -I"$1/include" -o "$2" "$SPUR_TEST_SOURCE/testsuite/bench/drive.c" \
		-L"$1/lib" -Wl,-rpath,"$1/lib" -lslurm || bail_out "drive.c does not build against $1"
}
build_drive "$prefix" "$scratch/drive"
drive() { "$scratch/drive" "$@"; }

# Many more CPUs than the machine has, so that a scheduler on a timer is not starved.
# shellcheck disable=SC2034 # The benchmarks use it.
site=(DefMemPerCPU=100 MinJobAge=2 MaxJobCount=60000000 MaxArraySize=1000001 MessageTimeout=60
	"PluginDir=$prefix/lib/spur")

# median TRIES COMMAND...: of the number that a command prints.
median() {
	local i numbers=()
	for ((i = 0; i < $1; i++)); do numbers+=("$("${@:2}")") || return; done
	printf '%s\n' "${numbers[@]}" | sort -n | sed -n "$(($1 / 2 + 1))p"
}

# show NAME UNIT A B: two figures and their ratio.
show() { awk '{ printf "# %-34s %12d %12d %s %9.2f\n", name, $1, $2, unit, $1 / $2 }' name="$1" unit="$2" <<<"$3 $4"; }

# within NAME UNIT FACTOR A B: passes if A is at most FACTOR times B.
within() {
	show "$1" "$2" "$4" "$5"
	ok "$1: at most $3 times" awk "BEGIN { exit !($4 <= $3 * $5) }"
}

anonymous_kb() { awk '$1 == "RssAnon:" { print $2 }' "/proc/$1/status"; }
controller_kb() { anonymous_kb "$(<"$cluster/controller.pid")"; }

# A benchmark fails if any of its bounds did.
conclude() { ((failures == 0)) || exit 2; }
