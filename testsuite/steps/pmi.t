# PMI-1 and PMI-2. With $SPUR_TEST_MPICH set to its prefix, MPICH itself is run too.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

start_cluster MpiDefault=pmi2
settle_before_checks
client=(python3 "$SPUR_TEST_SOURCE/testsuite/steps/pmi_client.py")

for version in 1 2; do
	is "PMI-$version carries values between nodes" 'a;b=0 0 a;b=1 0 (vector,(0,1,4),(1,1,1))' \
		srun -K -N2 -n5 "${client[@]}" "$version"
done
is 'an abort ends every task, with its code' 5 status_of srun -N2 -n4 "${client[@]}" 1 abort
is '--mpi=none gives no socket' unset srun --mpi=none bash -c 'echo ${PMI_FD-unset}'
ok 'a task that sends rubbish is cut off, and no more' \
	srun bash -c 'trap "" PIPE; ! head -c 9000000 /dev/zero >&"$PMI_FD"'

if [[ ${SPUR_TEST_MPICH:-} ]]; then
	cc -I"$SPUR_TEST_MPICH/include" -o sum -x c "$SPUR_TEST_SOURCE/testsuite/steps/mpi_sum.c.in" \
		-L"$SPUR_TEST_MPICH/lib" -Wl,-rpath,"$SPUR_TEST_MPICH/lib" -lmpi
	export UCX_TLS=self,posix,tcp UCX_NET_DEVICES=lo UCX_LOG_LEVEL=error
	is 'MPICH runs on two nodes' 'sum 6, 2 here' srun -N2 --ntasks-per-node=2 -m cyclic ./sum
	is 'and under its own mpiexec' 'sum 6, 2 here' \
		salloc -Q -N2 --ntasks-per-node=2 "$SPUR_TEST_MPICH/bin/mpiexec" ./sum
else
	skip MPICH 'SPUR_TEST_MPICH is not set'
fi
