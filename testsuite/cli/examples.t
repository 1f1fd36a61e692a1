#!/bin/bash
# The examples, which scripts/demo shows, on a personal cluster.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

# into FILE COMMAND...
into() { "${@:2}" >"$1"; }
# found PATTERN FILE: each match, on one line.
found() { grep -Eo "$1" "$2" | uniq | paste -sd ,; }

ok 'lifecycle.sh runs' into shown bash "$SPUR_TEST_SOURCE/examples/lifecycle.sh"
is 'and shows each state and both runs' ' R ,run 1, S ,run 1, R ,run 1, R ,run 2' \
	found ' [RS] |run [0-9]' shown

ok 'lifecycle.c compiles' build_c "$SPUR_TEST_SOURCE/examples/lifecycle.c" lifecycle -Werror
ok 'and runs' into shown ./lifecycle
is 'and shows each state and the restart' 'RUNNING,SUSPENDED,RUNNING,COMPLETED,restarts 1' \
	found '[A-Z]{7,}|restarts 1' shown
