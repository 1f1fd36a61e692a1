# What the tests of containment share.
# shellcheck source=testsuite/cli/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

# fugitive NAME: leaves an orphan with a session of its own and no environment, whose id is in NAME.
cat >fugitive <<'END'
#!/bin/sh
(env -i setsid sh -c 'trap "" TERM HUP; echo $$ >"$0.new"; mv "$0.new" "$0"; exec sleep 600' "$1" \
	</dev/null >/dev/null 2>&1 &)
until [ -s "$1" ]; do sleep 0.02; done
END
# cpus: prints those that it may run on.
cat >cpus <<'END'
#!/bin/sh
exec sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status
END
chmod +x fugitive cpus

# hide NAME [LAUNCHER]: sets $job to one that runs on, and $fugitive to the orphan that it has left.
# shellcheck disable=SC2034
hide() {
	job=$(submit -o /dev/null --wrap "${2:-} sh -c './fugitive $1; exec sleep 600'")
	await test -s "$1" || bail_out "job $job did not start"
	fugitive=$(<"$1")
}

process_state() { sed -n 's/^State:\s*\(.\).*/\1/p' "/proc/$1/status"; }

# A node that is this machine. Sets $cpu_count.
this_machine() {
	machine=$(spurd -C | sed -n 's/^NodeName=[^ ]*/NodeName=n1/; s/ Gres=[^ ]*//; 1p')
	cpu_count=$(pick_keys CPUs <<<"$machine")
	cpu_count=${cpu_count#*=}
}

distinct() { "$@" | sort -u | wc -l; }
