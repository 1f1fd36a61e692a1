#!/bin/bash
# Builds the programs of this folder against the staged installation, and runs each of their tests.
. "$SPUR_TEST_SOURCE/testsuite/api/lib.bash"

# Then each test's first call has a cluster to start.
stop_personal_cluster() { end_jobs && spur cluster stop; }

exported() { nm -D --defined-only "$SPUR_TEST_LIB/libslurm.so" | awk '$2 == "T" { print $3 }' | sort; }
# The names of pages that have a prototype of that name.
documented() {
	local page
	for page in "$SPUR_TEST_MAN"/man3/*.3; do
		grep -Pom1 "[ *]\K$(basename "$page" .3)(?=\()" "$page"
	done | sort
}
is 'each function that has a manual page is exported' '' comm -13 <(exported) <(documented)
declared() {
	cat "$SPUR_TEST_INCLUDE"/slurm/{api,db}/*.h "$SPUR_TEST_INCLUDE"/slurm/{slurm*,spur,spur_compat}.h |
		grep -Po '^(?!typedef)[a-z][^(]*?\K\b(slurm|slurmdb|spur)_\w+(?=\()' | sort -u
}
is 'each function that is declared is exported' '' comm -13 <(exported) <(declared)
is "each of Slurm's has a manual page" '' \
	comm -13 <(basename -s .3 "$SPUR_TEST_MAN"/man3/* | sort) <(declared)

# Each library more would slow every call of a command.
needed() { objdump -p "$1" | sed -n 's/^ *NEEDED *\(lib[a-z]*\).*/\1/p' | grep -v san | sort | xargs; }
is 'the library links only what a call needs' 'libc libmd' needed "$SPUR_TEST_LIB/libslurm.so"
is 'and so does sbatch' 'libc libslurm' needed "$SPUR_TEST_BIN/sbatch"
is 'and spur' 'libc libjansson libslurm' needed "$SPUR_TEST_BIN/spur"

run_tests guest stop_personal_cluster

start_cluster
run_tests jobs end_jobs
run_tests suspend end_jobs
run_tests arguments end_jobs
run_tests accounts end_jobs
run_tests watch end_jobs
if needs_root 'calls by other users'; then
	run_tests users end_jobs
fi
