#!/bin/bash
# Callers and daemons prove themselves to each other with a real munged, and nobody else gets in.
. "$SPUR_TEST_SOURCE/testsuite/network/lib.bash"

start_tcp_cluster
port=$first_port spare_port=$((first_port + 60))

job=$(submit -o out --wrap 'id -u')
eventually 'a job runs' COMPLETED state "$job"
is 'as the user whom MUNGE named' "$EUID" cat out
connections() { ss -Htn state established "( sport = :$port )" | wc -l; }
eventually 'each agent holds one TCP connection' 2 connections

head -c 6M /dev/urandom | base64 | sed '1i#!/bin/sh\nexit' >large.sh
job=$(submit -o /dev/null large.sh)
eventually 'a script of 8 MB reaches its node' COMPLETED state "$job"
ok 'and comes back whole' cmp large.sh <(scontrol write batch_script "$job" -)

libraries() { LD_DEBUG=files "$@" 2>&1 | grep -Eo 'calling init: .*/lib(ssl|munge|jwt)\b' | sed 's,.*/,,' | sort | xargs; }
is 'a local squeue loads no library for the network' '' libraries locally squeue
is 'a remote one loads only what it needs' 'libmunge libssl' libraries squeue
refused 'an unknown transport' 'SPUR_TRANSPORT is tcp or local' env SPUR_TRANSPORT=udp squeue
refused 'a personal cluster has no port' 'personal cluster has no port' env -u SPUR_CONF squeue

start_kept
first=$(kept ping)
ok 'a program connects' grep -Eq '^ok [1-9]' <<<"$first"
is 'and keeps its connection' "$first" kept ping
stop_daemon controller && start_controller 7>&- 8<&-
ok 'a call that cannot be repeated survives a restart between calls' kept_works drain
if ldd kept | grep -q libasan; then
	skip 'threads and forked children call at once' "a fork can leave ASan's allocator locked"
else
	ok 'threads and forked children call at once' kept_works race
fi
scontrol update NodeName=n2 State=RESUME

is "the controller's credential holds its role and RFC 9266's value" 'spur controller BINDING' \
	"${peer[@]}" honest "$port"

# turned_away WHO PATTERN COMMAND...: the caller is told why, and the log has it too.
turned_away() {
	refused "$1 is refused" "$2" "${@:3}"
	logged '... and logged' "refused .*$2"
}

start_munged "$scratch/foreign"
turned_away 'another key' 'made with another key' with "AuthInfo=socket=$scratch/foreign/socket" squeue
turned_away 'a replayed credential' 'used before' "${peer[@]}" replayed "$port"
turned_away "another connection's credential" 'for another connection' "${peer[@]}" relayed "$port"
turned_away 'an expired credential' 'has expired' "${peer[@]}" expired "$port"
turned_away 'an empty credential' 'no credential' "${peer[@]}" no-credential "$port"
refused "a user's credential does not serve for a node" 'or role' "${peer[@]}" wrong-role "$port"
refused 'a request with no greeting' 'hung up' "${peer[@]}" no-greeting "$port"
logged '... is logged with its address' 'from 127.0.0.1 port [0-9]+: it did not begin with a greeting'
refused 'a greeting that does not end' 'hung up' "${peer[@]}" endless-greeting "$port"
refused 'TLS 1.2' PROTOCOL_VERSION "${peer[@]}" old-tls "$port"
refused 'a host with no munged says so' 'cannot reach munged' with "AuthInfo=socket=$scratch/none" squeue
refused 'in a ping too' 'cannot reach munged' with "AuthInfo=socket=$scratch/none" scontrol ping
refused 'there is no unauthenticated mode' 'no unauthenticated mode' with AuthType=auth/none spurctld --check
refused 'a plugin that is missing is named' 'no plugin auth/slurm' with AuthType=auth/slurm spurctld --check
refused 'as are keys that Spur cannot check' RS256 with AuthAltParameters=jwks=/keys spurctld --check
refused 'a controller that is not SlurmUser cannot read a credential' "does not run as the caller's SlurmUser" \
	with SlurmUser=4243 squeue

make_certificate impostor
# poses NAME PATTERN MANNER [PREFIX...]: a client must leave such a controller unasked.
poses() {
	((++spare_port))
	in_background "heard.$3" "${@:4}" "${peer[@]}" impostor "$spare_port" impostor "$3"
	refused "$1" "$2" with "SlurmctldPort=$spare_port" squeue
	is '... and hears no request' $'ready\nheard a credential' cat "heard.$3"
}
poses 'a controller with no credential is not believed' 'cannot be trusted: there was no credential' none
poses "nor is one that answers with the caller's own" 'for another connection or role' reflected

if needs_root 'other users'; then
	chown 4242 impostor.key
	poses 'nor is a user' 'user 4242 posed as a controller' own setpriv --reuid=4242 --regid=4242 --clear-groups

	job=$(as 4242 sbatch --parsable -H --wrap true)
	is 'a job belongs to the user and group of the credential' '4242 4242' field "$job" '%U %G'
	turned_away 'a forged user id' "only root may submit another user's job" as 4242 "${peer[@]}" submit-as "$port" 0
	turned_away 'a user posing as a node' 'user 4242 posed as a node' as 4242 "${peer[@]}" honest "$port" node
	turned_away 'one who does so after greeting as a user' 'only root or SlurmdUser' as 4242 "${peer[@]}" hello "$port"
	refused "a user's shutdown is refused" 'Invalid user id' as 4242 scontrol shutdown
	logged '... and logged' 'refused shutdown to user 4242'
fi

for lost in reply request; do
	spare_port=$((first_port + 50 + ${#lost}))
	in_background lossy "${peer[@]}" lossy "$spare_port" "$port" $lost
	job=$(with "SlurmctldPort=$spare_port" submit -H -J $lost --wrap true)
	ok "the network loses or delays a submission's $lost" await grep -q '^done' lossy
	is '... and the retry yields one job' "${job:-a job}" squeue -h -n $lost -o %i
	rm lossy
done

eventually 'the nodes are back' idle node_states
munged_pid=$(<"$scratch/munge/munged.pid")
credential_waits() { [[ $(ss -Hxl src "$MUNGE_SOCKET" | awk '{ print $3 }') -gt 0 ]]; }
kill -STOP "$munged_pid"
for _ in {1..12}; do with "AuthInfo=socket=$scratch/foreign/socket" squeue >/dev/null 2>&1 & done
ok 'munged hangs, with handshakes waiting for it' await credential_waits
job=$(locally sbatch --parsable -o /dev/null --wrap true)
eventually 'local callers and connected agents go on' COMPLETED locally squeue -h -t all -j "$job" -o %T
kill -CONT "$munged_pid"
eventually 'and the network serves again' idle node_states
