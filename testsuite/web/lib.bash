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
