# sreport, on a history that testsuite/bench/fill_history has made, so that the sums are known.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

report() { sreport -nP "$@" start=now-3days end=now; }

write_config 'NodeName=n[1-2] CPUs=64 RealMemory=64000' "PluginDir=$SPUR_TEST_LIB/spur"
# 40 jobs of 10 minutes on one CPU, by users 10000 to 10003 in turn, in accounts a0 and a1 in turn.
"$SPUR_TEST_BUILD/testsuite/bench/fill_history" 40 4 2 >/dev/null || bail_out 'the store was not filled'
start_controller || bail_out 'the controller did not start'
sacctmgr -Qi add account science && sacctmgr -Qi add account a1 Parent=science

is 'accounts add up the tree' "\
root||400
 a0||200
  a0|10000|100
  a0|10002|100
 science||200
  a1||200
   a1|10001|100
   a1|10003|100" report cluster AccountUtilizationByUser tree format=Account,Login,Used
is 'an account stands for those beneath it' $'10001|a1|6000\n10003|a1|6000' \
	report -t seconds cluster UserUtilizationByAccount accounts=Science format=Login,Account,Used
is 'the top users, by other resources' $'10000|mem|50000\n10000|cpu|100' \
	report -T mem,cpu user top topcount=1 format=Login,TresName,Used
is 'utilization is of what the nodes have' '400|552560|552960|128' \
	report cluster utilization format=Allocated,Idle,Reported,TresCount
is 'with percentages' '7(0.07%)' report -t hourper cluster util format=Allocated
is 'sizes count under the accounts beneath root' $'a0|20|0|50.00%\nscience|20|0|50.00%' \
	report job sizes grouping=2 printjobcount format=Account
is 'jobs without a wckey have *' $'*||100\n*|10001|100' \
	report cluster wckey users=10001 format=WCKey,Login,Used

start=$(sacct -nPX -j 1 -o Start)
is 'a run counts only for its part of the period' 90 sreport -nP -t sec user top jobs=1 format=Used \
	"start=$start" "end=$(date -d "$start 90 seconds" +%FT%T)"
ok 'the heading names the period' eval \
	'sreport user top | grep -x "Top 10 Users .*T00:00:00 - .*T23:59:59 (86400 secs)"'

refused 'an unknown report' 'expected a report' sreport cluster nonsense
refused 'an unknown key' 'Unknown condition: colour=' sreport user top colour=red
refused 'an unknown TRES' 'gres/fpga is not a TRES' sreport -T gres/fpga user top
refused 'a period that runs backwards' 'ends before it starts' sreport user top start=now end=now-1day
