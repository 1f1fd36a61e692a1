#!/bin/bash
# Fair share and multifactor priorities, as sshare and sprio show them.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

me=$(id -un)
admin() { sacctmgr -iQ "$@"; }
share() { sshare -nP -A "$1" -u "$me" -o User,"$2" | sed -n "s/^$me|//p"; }
has_usage() { (($(share "$1" RawUsage) > 0)); }

start_cluster PriorityType=priority/multifactor PriorityWeightFairshare=3000 PriorityWeightQOS=500 \
	PriorityWeightAge=0 PriorityMaxAge=90 \
	AccountingStorageEnforce=limits,qos 'NodeName=n1 CPUs=2 RealMemory=4000'
admin add qos fast Priority=10
admin add account busy,calm QOS=normal,fast
admin add user "$me" Account=busy,calm
is 'a new user has shares at once' '1.000000' share calm NormShares

sleeper -A busy -n2 >/dev/null
ok 'a running job counts as usage' await has_usage busy
busy=$(sleeper -A busy) calm=$(sleeper -A calm) fast=$(sleeper -A busy -q fast)
is 'the account that has used less goes first' "$calm $fast $busy" \
	eval "squeue -h -t PD -S -p -o %i | paste -sd ' '"
is 'sprio has the term for the QOS' "$fast 500" sprio -h -j "$fast" -o '%i %Q'
is 'and the priority that squeue has' "$(field "$calm" %Q)" sprio -h -j "$calm" -o %Y
is 'the plugin is given a time in one form' 01:30:00 \
	eval "scontrol show config | sed -n 's/^PriorityMaxAge *= //p'"
