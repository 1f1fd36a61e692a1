#!/bin/bash
# Three controllers, of which one is killed, cut off, paused, restarted, or runs out of disk.
# shellcheck disable=SC2016
settings=(MessageTimeout=60 MetricsAddr=127.0.0.1:6822)
. "$SPUR_TEST_SOURCE/testsuite/failover/lib.bash"

mkdir -p "$cluster/state.c3" && on c3 mount -t tmpfs -o size=64m none "$cluster/state.c3"
start_group
touch acknowledged ran

stream() {
	local i
	for ((i = 1; ; i++)); do
		[[ ! -e enough ]] || return 0
		if submit -o /dev/null --wrap "echo $1$i >>ran" >/dev/null; then echo "$1$i" >>acknowledged; else echo "$1$i" >>refused; fi
	done
}
has_acknowledged() { (($(line_count acknowledged) >= $1)); }
goes_on() { await has_acknowledged $(($(line_count acknowledged) + 10)); }
is_led_by_other_than() { local now && now=$(with_role leader) && [[ $now != "$1" ]]; }

stream a &
streams=($!)
stream b &
streams+=($!)
srun -N2 --job-name=step sh -c 'echo before; until [ -e enough ]; do sleep 0.1; done; echo after' >step.out &
step=$!
await prints 2 line_count step.out

old=$(leader)
stop_daemon "$old" KILL
ok 'submissions go on when the leader is killed' goes_on
ok 'and ping says that it is down' grep -q "at $old is DOWN" <(scontrol ping)
start "$old"
ok 'it catches up' await is_whole

old=$(leader)
unplug "$old"
ok 'submissions go on when the leader is cut off' goes_on
refused 'which can take none' 'no controller leads|Unable to contact' \
	with MessageTimeout=3 on "$old" sbatch -o /dev/null --wrap 'echo lone >>ran'
plug "$old"
ok 'once the network heals, it follows' await is_whole
ok 'and another still leads' is_led_by_other_than "$old"

old=$(leader)
kill -STOP "$(<"$cluster/$old.pid")"
ok 'submissions go on while the leader is paused' goes_on
job=$(submit -o /dev/null --wrap true)
ok 'and the nodes find the next' await_state "$job" COMPLETED
kill -CONT "$(<"$cluster/$old.pid")"
ok 'when it wakes, it follows' await is_whole

ok 'takeover hands over the lead' scontrol takeover 2
is 'to that controller' 'follower follower leader' roles
scrape() { on "$1" curl -so /dev/null -w '%{http_code}' --noproxy '*' http://127.0.0.1:6822/metrics; }
is 'the leader has metrics' 200 scrape c3
is 'and a follower has none' 503 scrape c1
ok 'sdiag has the roles' grep -q 'at c3 is UP (leader)' <(sdiag)
on c3 cp /dev/zero "$cluster/state.c3/filler" 2>/dev/null
large_script large.sh && submit -H large.sh >/dev/null
logged 'a leader with a full disk stands aside' 'leaving the other controllers' c3
ok 'and submissions go on' goes_on
ok 'under another' is_led_by_other_than c3
on c3 rm "$cluster/state.c3/filler"
ok 'it returns when it has room' await is_whole

for host in c1 c2 c3; do
	stop_daemon $host && start $host
	ok "a rolling restart passes $host" await is_whole
	goes_on
done

touch enough
wait "${streams[@]}"
ok 'no submission was refused' test ! -e refused
ok 'a step ran through it all' wait "$step"
is 'with its output' $'after\nafter\nbefore\nbefore' sort step.out
eventually 'the queue empties' '' squeue -h -t R,CG
eventually 'each job ran once' "$(sort acknowledged)" sort ran
for index in 0 1 2; do
	scontrol takeover $index
	is "controller $index has the whole history" $(($(line_count acknowledged) + 2)) \
		eval 'sacct -nX -S now-1hour -s CD -E now+1hour | wc -l'
done

stop_daemon c1 KILL
stop_daemon c2 KILL
await fails_saying '' scontrol ping
refused 'without a majority, a submission says so' 'more than half of the 3' with MessageTimeout=2 sbatch --wrap true
