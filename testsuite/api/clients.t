#!/bin/bash
# The calls that bindings and monitors make: settings, the local agent, printing, and the past.
. "$SPUR_TEST_SOURCE/testsuite/api/lib.bash"

mkdir -p "$cluster"
echo 'MaxRAMPercent=90.5' >"$cluster/cgroup.conf"
start_cluster AccountingStoreFlags=job_script,job_env MinJobAge=1 PrivateData=usage,events \
	DefMemPerGPU=64 PriorityType=priority/multifactor PriorityFlags=NO_FAIR_TREE,MAX_TRES \
	PriorityMaxAge=2-0 Epilog=/bin/true 'Epilog=/usr/bin/true' \
	'NodeName=n[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000'
sacctmgr -i add account science >/dev/null
sacctmgr -i add account physics parent=science >/dev/null
sacctmgr -i add user "$(id -un)" account=science,physics >/dev/null
((EUID == 0)) || sacctmgr -i add user "$(id -un)" account=root >/dev/null
sacctmgr -i modify user "$(id -un)" set defaultaccount=root >/dev/null

run_tests site end_jobs
ok 'AuditRPCs logs each request' grep -q "user $EUID asked for ping" "$cluster/controller.log"
ok 'TraceJobs logs each change of state' grep -Eq 'job [0-9]+ is RUNNING' "$cluster/controller.log"
ok 'the scheduler logs each start' grep -Eq 'sched: job [0-9]+ starts in main' "$cluster/controller.log"
run_tests pasts end_jobs

job=$(submit -o /dev/null --export=ALL,SECRET=kept --wrap 'echo the script')
await prints '' squeue -h -t all
stop_daemon controller && start_controller
ok 'a script outlives its job and the controller' grep -qx 'echo the script' <(sacct -B -j "$job")
ok 'and so does its environment' grep -qx SECRET=kept <(sacct --env-vars -j "$job")
if needs_root "another user's script"; then
	ok "another user's script is not given" grep -qx NONE <(as 12345 sacct -B -j "$job")
fi
