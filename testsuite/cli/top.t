# spur top, in a tmux of its own.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

refused 'it needs a terminal' 'needs a terminal' spur top
command -v tmux >/dev/null || { skip 'spur top' 'needs tmux' && exit; }

tmux() { command tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }
stop_helpers() { tmux kill-server; }
# open COMMAND: in a new window of 80 by 24, which stays when the command has ended.
open() {
	tmux new-session -d -s "top$((++windows))" -x 80 -y 24 "$1; echo status \$?; exec cat"
	window=top$windows
}
screen() { tmux capture-pane -p -t "$window" "$@"; }
press() { tmux send-keys -t "$window" "$@"; }
resize() { tmux resize-window -t "$window" -x "$1" -y "$2"; }
has() { screen | grep -Eq -- "$1" || ! screen; }
lacks() { ! screen | grep -Eq -- "$1" || ! screen; }
shows() { ok "$1" await has "$2"; }
hides() { ok "$1" await lacks "$2"; }
is_coloured() { screen -e | grep -q $'\e\[3[1-3]m'; }
windows=0

start_cluster 'NodeName=n[1-2] CPUs=4 RealMemory=8192' 'NodeName=f[1-200] CPUs=4 State=FUTURE' MaxJobCount=200000
open 'spur top'
shows 'an empty cluster' '^test[0-9]+: 0 running, 0 waiting; line 0 of 0'
shows 'and its nodes' '^n1 +\[ {8}\] idle +n2'
press h c j G

small=$(sleeper -w n1)
shows 'a node that is partly in use' '^n1 +\[\|\| +\] mix'
scancel "$small"
hides 'a job that has ended goes' "^$small +main"

first=$(sleeper -J first -N2 -n8)
shows 'a job appears' "^$first +main +first +.* R +0:[0-9]+ +8 +n\[1-2\]"
shows 'and fills the nodes' '^n1 +\[\|{8}\] alloc'
shows 'and the totals' '^CPU \[\|+\] 8/8 +Mem \[\|+ +\] 4/16G'
second=$(sleeper -J $'日本語\e[2J日本語')
shows "a name's controls are spelt out, and its width is kept" "^$second +main +日本語\\\\x1b\[2 [^ ]+ +PD .*\(Resources\)"
press Down
shows 'the selected job is explained' "^Job $second .*"
ok 'as by spur why' has "^$(spur why "$second" | head -c 30)"
ok 'there is colour' is_coloured

press h
shows 'h holds it' "^$second .*\(JobHeld"
press r
shows 'r releases it' "^$second .*\(Resources\)"
press c
shows 'c asks' "^Cancel job $second\? \(y/n\)"
press n
shows 'and n withdraws' '^arrows move'
is 'so the job is left' PENDING state "$second"
press c y
hides 'y cancels it' "^$second +main"
is 'and no other' 'CANCELLED RUNNING' eval "echo \$(state $second) \$(state $first)"

array=$(sleeper -J sweep -a 1-50 -c4)
shows 'an array that waits is one line' "^${array}_\[1-50\]"
press / SWEX BSpace ep Space pend Enter
shows 'a filter' 'line 1 of 1 with SWEep pend$'
hides 'leaves the others out' "^$first +main"
press Escape
shows 'until Escape' "^$first +main"
scancel "$first"
shows 'its tasks have a line each as they start' "^${array}_2 .* R "
press End c y
hides 'cancelling those that wait' "^${array}_\["
is 'leaves those that run' 2 eval 'squeue -h -t R | wc -l'
scontrol update nodename=n2 state=drain reason=test
shows "a node's state" 'n2 +\[\|+\] drng'

resize 140 40
shows 'a larger terminal is filled' '^-{140}$'
resize 20 14
shows 'a narrow one gets a character for each node' '^#x$'
resize 3 2
resize 80 8
hides 'a low one has only the queue' '^CPU'
resize 80 24
shows 'and all comes back' '^CPU'

stop_daemon controller
shows 'it says when the controller is away' '^The controller is away'
start_controller
third=$(sleeper -H -J third)
shows 'and goes on when it is back' "^$third +main +third"
press q
shows 'q quits' '^status 0'

open 'NO_COLOR=1 spur top -f running'
shows 'a filter from the start' 'line 1 of 2 with running'
ok 'NO_COLOR' eval '! is_coloured'
open 'TERM=vt100 LC_ALL=C spur top'
shows 'a terminal with no colour' "^$third +main"
open 'TERM=dumb spur top'
shows 'one that cannot draw' 'cannot draw on a terminal of TERM=dumb'

open 'spur top'
shows 'it is open' "^$third +main"
build_c "$SPUR_TEST_SOURCE/testsuite/bench/drive.c" drive -D_GNU_SOURCE && ./drive submit -H -n "${SPUR_TEST_TOP_JOBS:-10000}" -c 32 >/dev/null
last=$(sleeper -H -J needle) count=$(squeue -h | wc -l)
shows "it follows a flood of $count jobs" "line 1 of $count\$"
press End
shows 'goes to the last' "^$last +main +needle"
press Home / needle Enter
shows 'and finds one' 'line 1 of 1 with needle'
