# What the tests of steps share.
# shellcheck source=testsuite/cli/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"
exec </dev/null

# program FILE LINE...: writes an executable bash script.
program() { printf '%s\n' '#!/bin/bash' "${@:2}" >"$1" && chmod 755 "$1"; }

# one_line COMMAND...: its output, sorted, with commas between the lines.
one_line() { "$@" | sort -V | paste -sd ,; }

status_of() { "$@" >/dev/null 2>&1 && echo 0 || echo $?; }

# hold OPTION...: prints the id of a new allocation.
hold() { salloc --no-shell "$@" 2>&1 | sed -n 's/.*Granted job allocation //p'; }

# steps JOB: the names of its steps.
steps() { scontrol -o show step "$1" | sed -n 's/.* Name=\([^ ]*\).*/\1/p' | sort | paste -sd ,; }

# A task that records its process in NAME.pids, and runs until NAME.go exists.
# shellcheck disable=SC2016
program gated 'echo $$ >>"$1.pids"' 'until [[ -e $1.go ]]; do sleep 0.05; done' 'echo "$1 done"'

await_tasks() { await prints "${2:-1}" line_count "$1.pids"; }

all_gone() {
	local pid
	while read -r pid; do is_gone "$pid" || return; done <"$1.pids"
}

# reap PID: sets $reaped to the exit status of a command in the background.
# shellcheck disable=SC2034
reap() { wait "$1" && reaped=0 || reaped=$?; }
