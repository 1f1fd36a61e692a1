#!/bin/bash
# spur why, on real daemons. testsuite/sim/why_test.c has the wording of each cause.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

why_json() { spur why --json "$1" | jq -c "$2"; }

start_cluster AccountingStorageEnforce=limits MinJobAge=1
sacctmgr -iQ add account physics GrpTRES=cpu=3
sacctmgr -iQ add user "$(id -un)" Account=physics DefaultAccount=physics
sacctmgr -iQ modify user "$(id -un)" set DefaultAccount=physics

first=$(sleeper -n2) second=$(sleeper -n2)
await_state "$first" RUNNING
is 'a limit, for a program' \
	"[\"AssocGrpCpuLimit\",[\"$first\"],{\"name\":\"GrpTRES cpu=3 of the account physics\",\"cap\":3,\"use\":2,\"need\":2}]" \
	why_json "$second" '[.reason, .jobs, .limit]'

scontrol update NodeName=n2 State=DRAIN Reason=fans
drained=$(sleeper -w n2)
is 'a node that is out of service' \
	"Job $drained cannot start: it needs nodes that are down or drained (n2)." spur why "$drained"

tasks=$(submit -o /dev/null -a 1-3 --wrap 'exit $((SLURM_ARRAY_TASK_ID == 2 ? 7 : 0))')
await fails_saying Invalid scontrol show job "$tasks"
is 'history tells of an array that has been purged' \
	"Job ${tasks}_2 failed with exit code 7."$'\nIts output may say why.' spur why "$tasks"
is 'and of one task' "Job ${tasks}_3 completed." spur why "${tasks}_3"

refused 'a job that never was' '999: Invalid job id' spur why 999
refused 'a word that is no job' 'twelve' spur why twelve
refused 'no job' 'name the job' spur why
