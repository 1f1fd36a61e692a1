#!/bin/bash
# spur simulate: both kinds of trace, and that a change of policy shows in the report.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

site() { printf '%s\n' ClusterName=trial 'NodeName=n[1-2] CPUs=4 RealMemory=8000' DefMemPerCPU=1 \
	'PartitionName=main Nodes=ALL Default=YES' "$@"; }
site >backfill.conf
site SchedulerType=sched/builtin >strict.conf

cat >trace.swf <<'END'
; A wide job waits for the first, and a short one fits in the gap.
1  0 0 3600 4 -1 -1 4 3600 -1 1 1 1 -1 -1 -1 -1 -1
2 10 0 3600 8 -1 -1 8 3600 -1 1 2 2 -1 -1 -1 -1 -1
3 60 0  900 4 -1 -1 4  600 -1 1 3 3 -1 -1 -1 -1 -1
4 70 0   -1 4 -1 -1 4  600 -1 5 3 3 -1 -1 -1 -1 -1
END
is 'a trace is replayed with backfill' 'Jobs:        3 ran, 0 were refused, 0 never started; 1 of the trace had not run
Span:        02:00:00
Utilisation: 79.2% of 8 CPUs

Account|Jobs|CPUHours|Share|MeanWait|MedianWait|Wait95|MaxWait|Timeouts|Preempted
group1|1|4.0|31.6%|00:00:00|00:00:00|00:00:00|00:00:00|0|0
group2|1|8.0|63.2%|00:59:50|00:59:50|00:59:50|00:59:50|0|0
group3|1|0.7|5.3%|00:00:00|00:00:00|00:00:00|00:00:00|1|0
(all)|3|12.7|100.0%|00:19:56|00:00:00|00:59:50|00:59:50|1|0' spur simulate -P -f backfill.conf trace.swf

waits() { spur simulate -nP "$@" | cut -d'|' -f1,8 | paste -sd ' '; }
is 'without it, the short job waits' \
	'group1|00:00:00 group2|00:59:50 group3|01:59:00 (all)|01:59:00' waits -f strict.conf trace.swf

{
	printf '\xef\xbb\xbfJobID|User|Account|Submit|Elapsed|Timelimit|AllocTRES\r\n'
	printf '%s|%s|%s|2026-01-01T00:00:%s|01:00:00|UNLIMITED|cpu=8,mem=2G,node=2\r\n' \
		4 bo light 03 1 ann heavy 00 1.batch '' heavy 00 2 ann heavy 01 3 ann heavy 02
} >trace.txt
is "sacct's output is read, in any order" 'heavy|01:59:58 light|02:59:57 (all)|02:59:57' waits -f strict.conf trace.txt
site PriorityType=priority/multifactor PriorityWeightFairshare=1000 >fair.conf
is 'fair share lets the light account pass' 'heavy|02:59:58 light|00:59:57 (all)|02:59:58' waits -f fair.conf - <trace.txt

echo '1 0 0 60 1 -1 -1 1 60 99999999 1 1 1 -1 -1 -1 -1 -1' >greedy.swf
said() { "$@" 2>&1 | head -2; }
is 'a refusal is counted and explained' 'spur simulate: the first job to be refused is number 1 of the trace: Memory specification can not be satisfied
Jobs:        0 ran, 1 were refused, 0 never started' said spur simulate -f strict.conf greedy.swf
refused 'a line that is no job is named' 'strict.conf:1: expected' spur simulate -f strict.conf strict.conf
refused 'so are missing columns' 'must include User' spur simulate -f strict.conf <(echo 'JobID|State')
