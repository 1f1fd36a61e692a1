# SPANK and PMIx for tasks that run in a container.
# shellcheck source=testsuite/images/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/images/lib.bash"

import_busybox one
build_c "$SPUR_TEST_SOURCE/testsuite/plugins/trace.c" "$scratch/trace.so" -D_GNU_SOURCE -shared -fPIC
chmod go-w "$scratch/trace.so"
mkdir -p "$cluster" && touch trace
echo "required $scratch/trace.so $PWD/trace" >"$cluster/plugstack.conf"
start_cluster

show='echo $COLOUR $(cat /version)'
is "a plugin's variables reach a script" $'painted red\nred one' \
	batch --trace-colour=red --container-image one --wrap "$show"
is 'and each task' 'red one,red one' one_line srun -n2 --trace-colour=red --container-image one sh -c "$show"
is 'and so do those of a PMIx server' 0,1 one_line srun -N2 --mpi=pmix --container-image one sh -c 'echo $PMIX_RANK'
