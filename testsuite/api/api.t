#!/bin/bash
# Builds the programs of this folder against the staged installation, and runs each of their tests.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

# run_tests PROGRAM AFTER: gives each test a folder of its own, and runs a command after it.
run_tests() {
	local test sources=$SPUR_TEST_SOURCE/testsuite/api
	build_c "$sources/$1.c" "$scratch/$1" "$sources/harness.c" -D_GNU_SOURCE -pthread ||
		bail_out "$1.c does not compile"
	for test in $("$scratch/$1"); do
		mkdir -m 1777 "$test"
		ok "$1: ${test//_/ }" env -C "$test" "$scratch/$1" "$test"
		"$2" >/dev/null
	done
}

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
