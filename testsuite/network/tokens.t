#!/bin/bash
# JSON Web Tokens: beside MUNGE, and in place of it.
. "$SPUR_TEST_SOURCE/testsuite/network/lib.bash"

key=$scratch/jwt.key me=$(id -un) later=$((EPOCHSECONDS + 3600))
tokens=(AuthAltTypes=auth/jwt "AuthAltParameters=jwt_key=$key,max_token_lifespan=600,userclaimfield=login")

write_config "${on_loopback[@]}" "${tokens[@]}"
refused 'the controller needs its key' "cannot read the key $key" start_controller
make_key "$key" 0
refused 'which cannot be empty' 'shorter than 16 bytes' start_controller
make_key "$key" && chmod 644 "$key"
refused 'or open to all' 'open to every user' start_controller
chmod 600 "$key"

start_cluster "${on_loopback[@]}" "AuthInfo=socket=$scratch/none" "${tokens[@]}"
token() { scontrol token "$@" | sed -n 's/^SLURM_JWT=//p'; }
bearing() { SLURM_JWT=$1 "${@:2}"; }
claims() { jq -Rc 'split(".")[1] | gsub("-"; "+") | gsub("_"; "/") | @base64d | fromjson | [.sun, .exp - .iat]' <<<"$1"; }

good=$(token)
is "a token has Slurm's claims, and lasts half an hour" "[\"$me\",1800]" claims "$good"
is 'or as long as is asked' "[\"$me\",77]" claims "$(token lifespan=77)"
ok 'it works with no munged, and the certificate that the controller made' bearing "$good" squeue
refused 'a wrong lifespan' 'number of seconds' scontrol token lifespan=soon
refused 'an unknown user' 'no-such-user' scontrol token username=no-such-user
refused 'a cluster that takes no tokens' 'takes no tokens' with AuthAltTypes=auth/munge bearing "$good" squeue

signed() { "${peer[@]}" token "$key" "$@"; }
ok 'a token from elsewhere works' bearing "$(signed HS256 "{\"username\":\"$me\",\"exp\":$later}")" squeue
ok "as does the site's own claim" bearing "$(signed HS256 "{\"login\":\"$me\",\"exp\":$later}")" squeue

# bad WHAT PATTERN TOKEN
bad() {
	: >"$cluster/controller.log"
	refused "$1 is refused" "$2" bearing "$3" squeue
	logged '... and logged' "refused a caller from 127.0.0.1 .*$2"
}
mine="\"sun\":\"$me\""
make_key other.key
bad 'an expired token' 'has expired' "$(signed HS256 "{$mine,\"exp\":1000}")"
bad 'one with no end' 'no expiry' "$(signed HS256 "{$mine}")"
bad 'one whose end is no number' 'no expiry' "$(signed HS256 "{$mine,\"exp\":\"never\"}")"
bad 'one for later' 'not valid yet' "$(signed HS256 "{$mine,\"exp\":$later,\"nbf\":$later}")"
bad 'an unsigned one' 'not signed' "$(signed none "{$mine,\"exp\":$later}")"
bad 'an unsigned one with a signature' 'malformed' "$(signed none "{$mine,\"exp\":$later}")${good##*.}"
bad 'another algorithm' 'not signed with HS256' "$(signed HS512 "{$mine,\"exp\":$later}")"
bad 'the key taken for a public one' 'another key' "$(signed RS256 "{$mine,\"exp\":$later}")"
bad 'another key' 'another key' "$("${peer[@]}" token other.key HS256 "{$mine,\"exp\":$later}")"
bad 'one for nobody in particular' 'names no user' "$(signed HS256 "{\"exp\":$later}")"
bad 'one for a stranger' 'unknown here' "$(signed HS256 "{\"sun\":\"no-such-user\",\"exp\":$later}")"
bad 'nonsense' 'malformed' e30.e30.e30
refused 'a token past the limit is not sent' 'over the limit' bearing "$(printf 'x%.0s' {1..20000})" squeue

make_certificate impostor
in_background heard "${peer[@]}" impostor $((first_port + 60)) impostor none
refused 'a controller with another certificate' 'not the pinned one' \
	with SlurmctldPort=$((first_port + 60)) bearing "$good" squeue
is '... never sees the token' ready cat heard
refused 'nor does any, with nothing to pin' 'only to a pinned certificate' \
	with TLSParameters=ctld_cert_file=/nonexistent bearing "$good" squeue
cat impostor.pem "$cluster/state/ctld_cert.pem" >both.pem
ok 'a client may pin several' with "TLSParameters=ctld_cert_file=$PWD/both.pem" bearing "$good" squeue
stop_daemon controller && start_controller
ok 'the certificate outlives the controller' with "TLSParameters=ctld_cert_file=$PWD/both.pem" bearing "$good" squeue

SLURM_JWT=$(signed HS256 "{$mine,\"exp\":$((EPOCHSECONDS + 6))}") start_kept
ok 'a program connects with a short token' kept_works ping
eventually 'its connection does not outlast the token' \
	'failed: the token has expired: get another with scontrol token' kept ping

if needs_root 'other users'; then
	nobody=$(id -u nobody)
	job=$(bearing "$(token username=nobody)" submit -H --gid="$(id -g nobody)" --wrap true)
	is "the caller is the token's user, and not the process's" nobody field "$job" %u
	refused 'with no more rights' 'Invalid user id' bearing "$(token username=nobody)" scontrol reconfigure
	is "a user's token is shortened to the site's limit" '["nobody",600]' \
		claims "$(as "$nobody" scontrol token | cut -d= -f2)"
	refused 'a longer one is refused' 'max_token_lifespan=600' as "$nobody" scontrol token lifespan=601
	refused "as is another user's" "another user's token" as "$nobody" scontrol token username=root
	echo "AuthAltParameters=jwt_key=$key,disable_token_creation" >>"$SPUR_CONF" && scontrol reconfigure
	refused 'or any, if the site says so' 'may make tokens' as "$nobody" scontrol token
fi

make_key "$key" && scontrol reconfigure
refused 'a new key withdraws every token' 'another key' bearing "$good" squeue

stop_cluster >/dev/null
make_certificate controller
make_certificate node
files=ctld_cert_file=$PWD/controller.pem,ctld_cert_key_file=$PWD/controller.key
files+=,slurmd_cert_file=$PWD/node.pem,slurmd_cert_key_file=$PWD/node.key
start_node() { SPUR_TRANSPORT=tcp spurd -N "$1"; }
start_cluster "${on_loopback[@]}" AuthType=auth/jwt "AuthAltParameters=jwt_key=$key" "TLSParameters=$files"
refused 'with AuthType=auth/jwt, a remote user needs a token' 'needs a token in SLURM_JWT' env SPUR_TRANSPORT=tcp squeue
job=$(bearing "$(token)" submit -o /dev/null -N2 --wrap true)
eventually 'and agents sign their own, so a job runs with no MUNGE' COMPLETED state "$job"
over_tcp() { SPUR_TRANSPORT=tcp "$@"; }
good=$(token)
is 'srun shows its token to the nodes' n2 over_tcp bearing "$good" srun -w n2 printenv SLURMD_NODENAME
refused 'if they have the pinned certificate' 'cannot reach node n2: its certificate is not the pinned one' \
	over_tcp with "TLSParameters=${files//node.pem/impostor.pem}" bearing "$good" srun -w n2 true
