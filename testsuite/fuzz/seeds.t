#!/bin/bash
# Each fuzz target gets through its seeds, among which are the inputs that once found a fault.
count=0
for folder in "$SPUR_TEST_SOURCE"/testsuite/fuzz/seeds/*; do
	target=${folder##*/}
	"testsuite/fuzz/${target}_test" "$folder"/* >&2 </dev/null || printf "not "
	echo "ok $((++count)) - $target"
done
echo "1..$count"
