#!/bin/bash
# The torture test, on three controllers.
settings=(MessageTimeout=60)
. "$SPUR_TEST_SOURCE/testsuite/failover/lib.bash"
. "$SPUR_TEST_SOURCE/testsuite/torture/lib.bash"

start_group
torture_daemons=()
for host in c1 c2 c3 n1 n2; do
	[[ $host == c* ]] && daemon="spurctld -f $cluster/$host.conf" || daemon=spurd
	torture_daemons+=("$host=nsenter --target ${holders[$host]} --net --uts --mount $daemon")
done
torture on login
