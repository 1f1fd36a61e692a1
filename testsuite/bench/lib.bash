# What each benchmark sources. Its arguments are an installation and its build tree.
# shellcheck disable=SC2034 # The benchmarks use what is set here.
prefix=$(realpath "${1:?name an installation}") build=$(realpath "${2:?name its build tree}")
transport=${SPUR_TRANSPORT:-}
export SPUR_TEST_BIN=$prefix/bin SPUR_TEST_SBIN=$prefix/sbin
SPUR_TEST_SOURCE=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"
. "$SPUR_TEST_SOURCE/testsuite/bench/figures.bash"
[[ -z $transport ]] || export SPUR_TRANSPORT=$transport

build_drive "$prefix" "$scratch/drive"
drive() { "$scratch/drive" "$@"; }

# Many more CPUs than the machine has, so that a scheduler on a timer is not starved.
site=(DefMemPerCPU=100 MinJobAge=2 MaxJobCount=60000000 MaxArraySize=1000001 MessageTimeout=60
	"PluginDir=$prefix/lib/spur")
