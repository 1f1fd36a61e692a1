# spurrestd as a server: its configuration, TLS, its life beside the controller, and slow clients.
. "$SPUR_TEST_SOURCE/testsuite/web/lib.bash"

refused 'a personal cluster has no tokens' 'takes no tokens' spurrestd "$rest_addr"
write_config "RestAddr=$rest_addr"
refused 'RestAddr needs them' 'RestAddr needs tokens' spurctld --check
write_config "${with_tokens[@]}" "RestAddr=0.0.0.0:${rest_addr#*:}"
refused 'and TLS off loopback' 'RestAddr needs TLS' spurctld --check
refused 'by hand too' 'off loopback, tokens need TLS' spurrestd "0.0.0.0:${rest_addr#*:}"

gateway() { pgrep -P "$(<"$cluster/controller.pid")" -x spurrestd; }
pings() { prints 200 call GET ping; }
start_cluster "${with_tokens[@]}" "RestAddr=$rest_addr"
token=$(new_token)
ok 'the controller starts it' await pings
refused 'its port is taken' 'cannot listen on port.*in use' spurrestd "$rest_addr"
kill -KILL "$(gateway)"
ok 'and starts it again' await pings
ok 'and logs that' grep -q 'spurrestd was killed by signal 9' "$cluster/controller.log"

# Enough for an answer that no socket can hold.
submit -H -a 1-100 --comment="$(printf '%0100000d' 0)" --wrap true >array
scontrol update "jobid=$(<array)_[$(seq -s, 1 2 99)]" name=odd
for _ in {1..100}; do submit -H --comment="$(printf '%0100000d' 0)" --wrap true; done >/dev/null
victim=$(sleeper -H) stalled=()
stall() {
	local fd
	exec {fd}<>"/dev/tcp/${rest_addr/://}" && stalled+=("$fd") && printf %b "$1" >&"$fd"
}
headers="HTTP/1.1\r\nHost: x\r\nX-SLURM-USER-TOKEN: $token\r\n"
for _ in {1..20}; do
	stall 'GET /slurm/v0.0'
	stall "DELETE /slurm/v0.0.44/job/$victim ${headers}Content-Length: 9\r\n\r\n"
	stall "GET /slurm/v0.0.44/jobs $headers\r\n"
done
workers() { pgrep -c -P "$(gateway)" || :; }
eventually 'some clients stall in their headers, their bodies and their reading' 40 workers
ok 'and hold up no other' pings
ok 'nor the controller' sinfo
for fd in "${stalled[@]}"; do exec {fd}>&-; done
eventually 'their processes go when they do' 0 workers
is 'and half a request has done nothing' PENDING state "$victim"
is 'a connection serves several requests' '1 0 ' http -o /dev/null -o /dev/null -w '%{num_connects} ' \
	-H "X-SLURM-USER-TOKEN: $token" "$base/slurm/v0.0.44/"{ping,diag}
end_jobs

old=$(gateway)
stop_daemon controller KILL
ok 'it ends with the controller' await is_gone "$old"

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
	-keyout key.pem -out cert.pem 2>/dev/null
chmod 644 key.pem
echo "TLSParameters=restd_cert_file=$PWD/cert.pem,restd_cert_key_file=$PWD/key.pem" >>"$SPUR_CONF"
ok 'a key that is unfit does not stop the controller' start_controller
ok 'which logs it' await grep -q 'key.pem is open to every user' "$cluster/controller.log"
chmod 600 key.pem
base=https://$rest_addr
patience=90 eventually 'with a certificate it serves TLS' 200 call GET ping --cacert cert.pem
refused 'only 1.3' 'curl: \(35\)' call GET ping --cacert cert.pem --tls-max 1.2
base=http://$rest_addr refused 'and nothing in the clear' curl: call GET ping
old=$(gateway)
stop_daemon controller
ok 'a stop waits for it' is_gone "$old"

base=http://$rest_addr
spurrestd "$rest_addr" 2>/dev/null &
by_hand=$!
stop_helpers() { kill "$by_hand"; }
ok 'by hand, it outlives a controller' await is_denied 503 GET jobs
