# What the tests of the network share. Their traffic stays on loopback.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"
PATH+=:/usr/sbin:/sbin

# Other users must be able to read it.
install -m 644 "$SPUR_TEST_SOURCE/testsuite/network/peer.py" "$scratch"
# shellcheck disable=SC2034 # The tests use it.
peer=(/usr/bin/python3 "$scratch/peer.py")
export MUNGE_SOCKET=$scratch/munge/socket
on_loopback=("SlurmctldHost=localhost(127.0.0.1)" 'NodeName=DEFAULT NodeAddr=127.0.0.1'
	'CommunicationParameters=NoCtldInAddrAny,NoInAddrAny')

make_key() { (umask 077 && head -c "${2:-64}" /dev/urandom >"$1"); }

# start_munged FOLDER [KEY]: with a new key of its own, unless one is given.
start_munged() {
	mkdir -p "$1"
	[[ ${2:-} ]] || make_key "$1/key"
	munged --force --key-file="${2:-$1/key}" --socket="$1/socket" --pid-file="$1/munged.pid" \
		--seed-file="$1/seed" --log-file="$1/log" 2>/dev/null || bail_out 'munged did not start'
}

stop_munged() {
	local pid
	pid=$(<"$1/munged.pid") && kill "$pid" && kill -CONT "$pid" && await is_gone "$pid"
}

stop_helpers() {
	local file
	for file in "$scratch"/*/munged.pid; do [[ ! -e $file ]] || stop_munged "${file%/*}"; done
	jobs -p | xargs -r kill
}

# start_tcp_cluster [LINE...]: commands and agents all take the network, with a munged of their own.
start_tcp_cluster() {
	export SPUR_TRANSPORT=tcp
	start_munged "$scratch/munge"
	start_cluster "${on_loopback[@]}" "AuthInfo=socket=$MUNGE_SOCKET" "$@"
}

# with LINE COMMAND...: runs a command whose slurm.conf has one more line.
with() {
	local conf
	conf=$(mktemp "$scratch/conf.XXXXXX") && chmod 644 "$conf"
	{ cat "$SPUR_CONF" && echo "$1"; } >"$conf"
	SPUR_CONF=$conf "${@:2}"
}

locally() { env -u SPUR_TRANSPORT -u SLURM_JWT "$@"; }

# logged NAME PATTERN [DAEMON]: passes once the daemon's log has such a line.
logged() { ok "$1" await grep -Eq -- "$2" "$cluster/${3:-controller}.log"; }

node_state() { sinfo -h -N -n "$1" -o %T; }

# in_background OUTPUT COMMAND...: starts a peer, and waits until it says that it is ready.
in_background() {
	"${@:2}" >"$1" 2>&1 &
	await grep -q '^ready' "$1" || bail_out "a peer did not start: $(<"$1")"
}

# make_certificate NAME: NAME.pem and NAME.key.
make_certificate() {
	(umask 077 && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
		-out "$1.pem" -keyout "$1.key" 2>/dev/null) && chmod 644 "$1.pem"
}

# start_kept: a program that lives across calls; `kept WORD` has it make one, and prints the outcome.
start_kept() {
	build_c "$SPUR_TEST_SOURCE/testsuite/network/kept.c" kept -pthread || bail_out 'kept.c does not compile'
	mkfifo words outcomes
	./kept <words >outcomes &
	exec 7>words 8<outcomes
}

kept() { echo "$1" >&7 && head -n 1 <&8; }
kept_works() { [[ $(kept "$1" | tee /dev/fd/3) == ok\ * ]]; } 3>&1
