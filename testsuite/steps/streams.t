# The input and output of tasks, and what else srun gives them.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

is 'srun works with no configuration' hello srun echo hello
start_cluster

program talk 'echo "out $SLURM_PROCID"' 'echo "err $SLURM_PROCID" >&2'
quietly() { "$@" 2>/dev/null; }
errors_of() { { "$@" >/dev/null; } 2>&1; }

is 'output is labelled' '0: out 0,1: out 1' one_line quietly srun -N2 -l ./talk
is 'errors stay apart' 'err 0,err 1' one_line errors_of srun -N2 ./talk
is 'a labelled line is always ended' $'0: a\nb' bash -c 'srun -l printf a; echo b'
is 'one task can be singled out' 'out 1' quietly srun -n3 -o 1 ./talk
is 'none drops both streams' '' errors_of srun -o none ./talk
is 'the lines of tasks are not mixed' 4 bash -c \
	'srun -N2 -n4 seq 100001 130000 | sort | uniq -c | awk "{ print \$1 }" | uniq'
is 'a line longer than a chunk arrives whole' 200001 bash -c \
	'srun -l -n1 bash -c "printf %0199997d 0" | wc -c'
is 'unbuffered output is a terminal that changes nothing' $'yes\nb' \
	srun -u bash -c '[[ -t 1 ]] && printf "yes\nb\n"'

srun -N2 --ntasks-per-node=2 -o 'logs/%j/%n.out' ./talk
is 'tasks that share a file lose nothing' 'err 2,err 3,out 2,out 3' one_line cat logs/*/1.out
srun -N2 -l -o 'labelled.%t' -e 'errors.%t' ./talk
is 'files on the nodes are labelled' $'1: out 1\n1: err 1' cat labelled.1 errors.1
srun -N2 -o deep/all ./talk && srun -o deep/all --open-mode=append echo more
is 'a file for all is written by srun' 'err 0,err 1,more,out 0,out 1' one_line cat deep/all
refused 'a file that a node cannot open fails the task' 'cannot open the output file' \
	srun -o '/dev/null/%t' true
refused 'a file that srun cannot open fails the step' 'Could not open stdin file' srun -i absent true
refused 'output that cannot be written is a failure' 'No space left' srun -o /dev/full echo lost

head -c 3000000 /dev/urandom >blob
sum=$(cksum <blob)
is 'every task gets all the input' "$sum,$sum,$sum" one_line srun -N2 -n3 -i blob cksum
is 'one task can be given it' '0: 0,1: 3000000' one_line bash -c 'srun -l -n2 -i 1 wc -c <blob'
is 'a task that leaves does not hold the input up' "$sum" \
	srun -n2 -i blob bash -c '((SLURM_PROCID)) || cksum'
is 'a closed input is an empty one' 0 bash -c 'srun wc -c <&-'
is 'tasks get SIGPIPE when the reader leaves' $'y\n141' \
	bash -c 'srun yes 2>&1 | head -1; echo "${PIPESTATUS[0]}"'

# The writer is held up by a reader that never reads, and both ends stay small.
mkfifo unread && exec 3<>unread
srun bash -c 'echo $$ >flood.pids; exec yes' >unread 2>/dev/null &
srun=$!
await_tasks flood
written() { sed -n 's/^wchar: //p' "/proc/$(<flood.pids)/io"; }
is_held_up() { local before && before=$(written) && sleep 0.2 && ((before > 0 && before == $(written))); }
ok 'a task waits for a slow reader' await is_held_up
ok 'having written only what the buffers hold' test "$(written)" -lt 4000000
kill "$srun"
ok 'and can be ended all the same' await all_gone flood
reap "$srun"
exec 3>&-
is 'a large output passes whole' 300000000 bash -c 'srun head -c 300000000 /dev/zero | wc -c'

is 'a terminal has its size, follows it, and takes Ctrl-C' $'24 80\n50 132\ninterrupted\nstatus 7\nrestored' \
	python3 "$SPUR_TEST_SOURCE/testsuite/steps/terminal.py" srun --pty bash --norc

printf '%s\n' '0 echo first' "1,3 echo %t is \\" "  %o '%t'" '* echo rest' >programs
is '--multi-prog gives each rank its command' '0: first x,1: 1 is 0 %t x,2: rest x,3: 3 is 1 %t x' \
	one_line srun -l -n4 --multi-prog programs x
refused 'and refuses a rank that does not exist' 'no task 3' srun -n2 --multi-prog programs

is 'a command is found in the folder too' 'out 0' quietly srun talk
is '--export=NONE keeps variables back' 'unset' env COLOUR=red srun --export=NONE bash -c 'echo ${COLOUR-unset}'
is 'the umask and limits are passed on' $'0027\n321' \
	bash -c 'umask 027; ulimit -Sn 321; srun bash -c "umask; ulimit -Sn"'
is 'no descriptor leaks into a task' '0,1,2,3' one_line srun ls /proc/self/fd
is '--bcast runs a copy' "$PWD/copy" srun --bcast=copy bash -c 'readlink /proc/$$/exe; :'
refused 'what Spur lacks is refused by name' 'send-libs' srun --send-libs true
refused 'so is an unknown MPI' "Invalid MPI type 'lam'" srun --mpi=lam true
ok 'every job has been given back' await queue_is_empty
