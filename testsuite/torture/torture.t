#!/bin/bash
# The torture test, on one controller.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"
. "$SPUR_TEST_SOURCE/testsuite/torture/lib.bash"

start_cluster MessageTimeout=60 MinJobAge=100000 'NodeName=n[1-2] CPUs=16 RealMemory=16000'
torture_daemons=(controller=spurctld 'n1=spurd -N n1' 'n2=spurd -N n2')
torture env
