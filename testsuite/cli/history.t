# History as a whole: long listings, crashes, backups, purging, lost nodes, and turning it off.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

every_id() { sacct -anPX -S 1971-01-01 -o JobID; }
count() { every_id | wc -l; }
reconfigure() { write_config "$nodes" "$@" && scontrol reconfigure; }
nodes='NodeName=n[1-8] CPUs=64 RealMemory=64000'

write_config "$nodes" "PluginDir=$SPUR_TEST_LIB/spur"
"$SPUR_TEST_BUILD/testsuite/bench/fill_history" 20000 10 40 >/dev/null || bail_out 'the store was not filled'
start_controller || bail_out 'the controller did not start'

is 'a listing of many pages is whole and in order' "$(seq 20000)" every_id
is 'the newest come from a narrow window' "$(seq 19901 20000)" eval 'spur history -anP -o JobID 2>/dev/null'

# sacct blocks on the pipe with most pages unsent, until the controller has been replaced.
crash_midway() {
	sacct -anP -S 1971-01-01 -o JobID,JobName%200 | {
		read -r first && echo "$first"
		stop_daemon controller KILL && start_controller
		cat
	} | cut -d'|' -f1 | grep -v batch
}
is 'a listing goes on across a crash' "$(seq 20000)" crash_midway

held=$(sleeper -H)
ok 'a live store is copied' spur backup copy.mdb
refused 'a backup replaces nothing' 'exists already' spur backup copy.mdb
refused 'a backup needs its folder' 'cannot make' spur backup missing/copy.mdb
is 'only its owner can read it' 600 stat -c %a copy.mdb

reconfigure PurgeJobAfter=10days
eventually 'old runs are purged' '' sacct -anX -S 1971-01-01 -E now-11days
is 'the last days are kept' 500 eval 'every_id | tail -n 500 | grep -cE "^(19[5-9]..|20000)$"'

stop_daemon controller && cp copy.mdb "$cluster/state/spur.mdb"
write_config "$nodes" && start_controller
is 'the copy has the history' 20000 count
is 'and the queue' PENDING state "$held"

start_node n8
lost=$(sleeper -w n8 --no-requeue)
await_state "$lost" RUNNING && await sstat -j "$lost.batch" && stop_daemon n8
nodes='NodeName=n[1-7] CPUs=64 RealMemory=64000' reconfigure
eventually 'a node that is removed is named' 'NODE_FAIL|NodeRemoved|n8 is no longer a node' \
	sacct -nPX -j "$lost" -o State,Reason,ReasonDetail
# Its agent comes back, and ends the script.
reconfigure && start_node n8 && await prints idle sinfo -h -n n8 -o %T

reconfigure AccountingStorageType=accounting_storage/none
refused 'history can be turned off' 'accounting storage is disabled' sacct
reconfigure AccountingStorageType=accounting_storage/slurmdbd
is 'slurmdbd means the same as lmdb' 1 sacct -nPX -j 1 -o JobID
write_config "$nodes" PurgeJobAfter=soon
refused 'a bad age' 'expected NONE, or an age' scontrol reconfigure
write_config "$nodes"
