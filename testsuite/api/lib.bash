# For tests that build the programs of this folder.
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
