#!/bin/bash
# Garbage, half-sent messages and idle connections hold nobody up, and what they hold is bounded.
. "$SPUR_TEST_SOURCE/testsuite/network/lib.bash"

# With a timeout that never comes, nobody is served merely because the crowd has expired.
start_tcp_cluster MessageTimeout=3600
port=$first_port

runs_a_job() { timeout 60 sbatch --wait -o /dev/null --wrap true; }
descriptors() { find "/proc/$(<"$cluster/controller.pid")/fd" -mindepth 1 | wc -l; }
holds_under() { (($(descriptors) < $1)); }
gather() { rm -f crowd && in_background crowd "$@"; }
disperse() { kill $! && wait $!; await holds_under 50; }

size=$(($(ulimit -Hn) / 2 < 5000 ? $(ulimit -Hn) / 2 : 5000))
gather "${peer[@]}" crowd "$port" "$size"
ok "a job runs beside $size silent callers" runs_a_job
ok 'of whom the controller keeps a bounded number' holds_under 2100
logged 'and says so' 'have yet to say who they are'
ok 'they leave nothing behind' disperse

gather "${peer[@]}" crowd "$port" "$size" 16030102000100
ok "a job runs beside $size half-sent handshakes" runs_a_job
ok 'which are bounded too' holds_under 2100
ok 'and leave nothing behind' disperse

gather "${peer[@]}" crowd "$port" 500 474554202f20485454502f312e300d0a0d0a
ok 'a job runs after 500 callers with another protocol' runs_a_job
ok 'who are dropped at once' await holds_under 50
ok 'and cannot fill the log' test "$(grep -c 'refused a caller' "$cluster/controller.log")" -lt 250
disperse

refused 'an unknown request gets an answer' 'does not know request 499' "${peer[@]}" request "$port" 499

if needs_root "a user's ration"; then
	user=(setpriv --reuid=4242 --regid=4242 --clear-groups)
	gather "${user[@]}" "${peer[@]}" hoard "$port" 10 30
	logged "a user's half-sent requests are bounded" 'dropped a connection of user 4242: .* 256 MiB'
	ok 'other users go on' as 4243 squeue
	disperse
	ok 'as does that one afterwards' as 4242 squeue

	prlimit --pid "$(<"$cluster/controller.pid")" --nofile=100
	gather "${user[@]}" "${peer[@]}" hoard "$port" 50 0
	refused 'a user may have half of the descriptors' 'may have 50 connections' as 4242 squeue
	ok 'which leaves some for the others' as 4243 squeue
	disperse
fi

echo MessageTimeout=1 >>"$SPUR_CONF" && locally scontrol reconfigure
gather "${peer[@]}" crowd "$port" 20
unanswered() { ss -Htn state close-wait "( dport = :$port )" | wc -l; }
eventually 'a silent caller is dropped after MessageTimeout' 20 unanswered
export SPUR_TRANSPORT=local
