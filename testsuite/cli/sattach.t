# sattach and spur attach.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

start_cluster

program echoer 'echo "began $SLURM_PROCID"; echo $$ >>echo.pids' 'read -r line; echo "$SLURM_PROCID read $line"; exit 4'
mkfifo input && exec 3<>input
srun -N2 -n3 ./echoer <input >own.out 2>/dev/null &
await_tasks echo 3
await prints 3 line_count own.out
is 'the layout is shown' $'\tNode 1 (n2), 1 task(s): 2 ' bash -c 'sattach --layout 1.0 | tail -1'
refused 'a filter must name a task' 'no task 9' sattach --output-filter=9 1.0

sattach 1.0 >left.out &
onlooker=$!
eventually 'earlier output is shown' 'began 0,began 1,began 2' one_line cat left.out
kill "$onlooker"
reap "$onlooker"
is 'one who leaves does not end the step' echoer steps 1

echo hello | sattach -l --output-filter=2 1.0 >joined.out 2>/dev/null
is 'input reaches the tasks, and their status comes back' $'4\n2: began 2\n2: 2 read hello' \
	echo "$?"$'\n'"$(<joined.out)"
wait
is 'srun saw it all too' 6 line_count own.out
refused 'a step that has ended is refused' 'already completing or completed' sattach 1.0
refused 'so is an unknown job' 'Invalid job id' sattach 99.0

job=$(submit -N2 -o job.out -e job.err --wrap 'echo early; echo fault >&2; ./gated job')
await_tasks job
refused 'sattach needs a step' 'name a step' sattach "$job"
is 'spur attach opens a terminal' $'24 80\n50 132\ninterrupted\nstatus 7\nrestored' \
	env SHELL=/bin/sh python3 "$SPUR_TEST_SOURCE/testsuite/steps/terminal.py" spur attach "$job"
spur attach --output-only "$job" >followed.out &
spur attach --output-only --output stderr "$job" >followed.err &
await test -s followed.out -a -s followed.err
if needs_root 'other users'; then
	refused 'another user gets no terminal' 'permission denied' as 2002 spur attach "$job"
fi
touch job.go
wait
is '--output-only follows the files to the end' $'early\njob done\nfault' cat followed.out followed.err
refused 'a job that is not running is refused' 'not running' spur attach "$job"
