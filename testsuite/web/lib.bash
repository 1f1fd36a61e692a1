# What the tests of metrics and REST share.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

claim_ports
metrics_addr=127.0.0.1:$((first_port + 1))

http() { curl -sS --noproxy '*' --max-time 60 "$@"; }
status_of() { http -o /dev/null -w '%{http_code}' "$@"; }

scrape() { http --fail "$metrics_addr/metrics$1"; }
# metric PAGE SAMPLE...: the values, on one line.
metric() {
	local page name
	page=$(scrape "$1") || return
	for name in "${@:2}"; do grep -F -- "$name " <<<"$page" | sed -n 's/^[^#].* //p'; done | paste -sd ' '
}

# needs_program NAME PROGRAM: like needs_root.
needs_program() { command -v "$2" >/dev/null || ! skip "$1" "needs $2"; }

rest_addr=127.0.0.1:$((first_port + 3))
base=http://$rest_addr token=
(umask 077 && head -c 64 /dev/urandom >"$scratch/jwt.key")
# shellcheck disable=SC2034 # The tests use it.
with_tokens=("SlurmctldHost=localhost(127.0.0.1)" AuthAltTypes=auth/jwt "AuthAltParameters=jwt_key=$scratch/jwt.key")

new_token() { scontrol token "$@" | sed -n 's/^SLURM_JWT=//p'; }

# call METHOD PATH [CURL-OPTION...]: prints the status, and leaves the document in ./answer.
call() {
	local path=$2
	[[ $path == /* ]] || path=/slurm/v0.0.44/$path
	http -g -o answer -w '%{http_code}' -X "$1" -H "X-SLURM-USER-TOKEN: $token" "${@:3}" "$base$path"
}

# rest FILTER METHOD PATH [CURL-OPTION...]: what jq makes of a success.
rest() {
	[[ $(call "${@:2}") == 200 ]] || ! cat answer || return
	jq -rc "$1" answer
}

# denied NAME 'STATUS PATTERN' METHOD PATH [CURL-OPTION...]
denied() { ok "$1" is_denied "${@:2}"; }
is_denied() {
	local said
	said="$(call "${@:2}") $(jq -r '.errors[0].description' answer)"
	grep -Eq "^$1" <<<"$said" || ! echo "$said"
}
