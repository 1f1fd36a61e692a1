# mpi/pmix, with libpmix's own client and with Open MPI.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016,SC2046
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

start_cluster MpiDefault=pmix_v4 'NodeName=n[1-3] CPUs=4 RealMemory=8000'
settle_before_checks

# build NAME FLAG...
build() { cc -o "$1" -x c "$SPUR_TEST_SOURCE/testsuite/steps/$1.c.in" "${@:2}"; }

is 'the types are listed' $'MPI plugin types are...\n\tnone\n\tpmi2\n\tpmix' srun --mpi=list
is 'MpiDefault gives each task a rank' 0,1 one_line srun -N2 printenv PMIX_RANK
is '--mpi=none gives none, even within such a step' unset \
	srun srun --overlap --mpi=none bash -c 'echo ${PMIX_RANK-unset}'
folder=$(srun printenv PMIX_SERVER_TMPDIR)
ok "the server's folder goes with the step" test -n "$folder" -a ! -e "$folder"

ok 'a PMIx client compiles' build pmix_client $(pkg-config --cflags --libs pmix)
is 'some ranks can fence alone, and fetch from other nodes' '1 got 3,3 got 5,5 got 1,last on n3' \
	one_line srun -N3 --ntasks-per-node=2 ./pmix_client
is 'with no help from the first node' '1 got 3,3 got 1,last on n3' \
	one_line srun -N3 -n4 -m arbitrary -w n1,n2,n1,n3 ./pmix_client

if [[ $(cc -print-file-name=libmpi.so.40) == /* ]]; then
	export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp OMPI_MCA_btl_tcp_if_include=lo \
		OMPI_MCA_mpi_yield_when_idle=1 HWLOC_COMPONENTS=-gl
	# These nodes share a host, so each needs its own place for shared memory.
	mkdir -m 1777 n{1,2,3}
	program sum 'OMPI_MCA_btl_vader_backing_directory=$PWD/$SLURMD_NODENAME exec ./mpi_sum "$@"'
	cp "$SPUR_TEST_SOURCE/testsuite/steps/openmpi.h.in" mpi.h
	ok 'an Open MPI program compiles' build mpi_sum -fPIC -I. -l:libmpi.so.40
	is 'it runs on two nodes' 'sum 6, 2 here' srun --mpi=pmix -N2 --ntasks-per-node=2 ./sum
	is 'however its ranks lie' 'sum 10, 3 here' srun -N2 -n5 -m cyclic ./sum
	is 'and on one' 'sum 3, 3 here' srun -N1 -n3 ./sum
	is 'and when it fetches addresses as it needs them' 'sum 6, 2 here' \
		env OMPI_MCA_pmix_base_async_modex=1 OMPI_MCA_pmix_base_collect_data=0 \
		srun -N2 --ntasks-per-node=2 ./sum
	is 'MPI_Abort ends every task, with its code' 5 status_of srun -N2 --ntasks-per-node=2 ./sum abort
	is 'and their shared memory is removed' '' find n1 n2 -type f
	is 'a rank that crashes ends the rest' 6 status_of srun -N2 ./sum crash
	if needs_root 'another user'; then
		is 'the server runs as the job'"'"'s user' 65534 \
			as 65534 srun bash -c 'stat -c %u "$PMIX_SERVER_TMPDIR"'
		is 'whose program runs too' 'sum 1, 1 here' as 65534 srun -N2 ./sum
	fi
else
	skip 'Open MPI' 'it is not installed'
fi

sed -i 's/pmix_v4/absent/' "$SPUR_CONF"
scontrol reconfigure
ok 'a default that the nodes lack is named' await fails_saying 'no plugin mpi/absent' srun true
