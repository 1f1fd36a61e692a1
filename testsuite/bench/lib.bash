# What each benchmark sources. Its arguments are an installation and its build tree.
prefix=$(realpath "${1:?name an installation}") build=$(realpath "${2:?name its build tree}")
transport=${SPUR_TRANSPORT:-}
export SPUR_TEST_BIN=$prefix/bin SPUR_TEST_SBIN=$prefix/sbin
SPUR_TEST_SOURCE=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"
. "$SPUR_TEST_SOURCE/testsuite/bench/figures.bash"
[[ -z $transport ]] || export SPUR_TRANSPORT=$transport

drive() {
	cc -O2 -D_GNU_SOURCE -I"$1/include" -o "$2" "$SPUR_TEST_SOURCE/testsuite/bench/drive.c" \
		-L"$1/lib" -Wl,-rpath,"$1/lib" -lslurm || bail_out "drive.c does not build against $1"
}
build_drive "$prefix" "$scratch/drive"
drive() { "$scratch/drive" "$@"; }

# Many more CPUs than the machine has, so that a scheduler on a timer is not starved.
# shellcheck disable=SC2034 # The benchmarks use it.
site=(DefMemPerCPU=100 MinJobAge=2 MaxJobCount=60000000 MaxArraySize=1000001 MessageTimeout=60
	"PluginDir=$prefix/lib/spur")
