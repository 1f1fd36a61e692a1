# sbatch: what reaches the script, and what comes back.
# shellcheck shell=bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster

# output OPTION...: runs a job to its end, and prints what it wrote.
output() { sbatch -QW -o out "$@" && cat out; }
status() { "$@" >/dev/null 2>&1 </dev/null || echo $?; }

is 'the id is announced' 'Submitted batch job 1' sbatch --wrap true
is 'or given alone' 2 sbatch --parsable --wrap true
is 'with the cluster, if one is named' "3;test$$" sbatch --parsable -M all --wrap true
refused 'another cluster is refused' 'not other' sbatch -M other --wrap true

mkdir bin elsewhere
printf '#!/bin/sh\nprintf "<%%s>" "$SLURM_JOB_NAME" "$@"\n' >bin/args.sh
is 'arguments stay as they are' '<args.sh><a b><><-J><$(x)>' output bin/args.sh 'a b' '' -J '$(x)'
is 'a script is found on PATH' '<args.sh>' eval 'PATH=$PWD/bin:$PATH output args.sh'
is 'standard input is a script' '<sbatch>' eval 'output <bin/args.sh'
is 'and so is a pipe by name' '<stdin>' eval 'output /dev/stdin < <(cat bin/args.sh)'
is '--chdir moves the job and its files' "$PWD/elsewhere $PWD" \
	eval 'sbatch -QW -D elsewhere -o out --wrap "echo \$PWD \$SLURM_SUBMIT_DIR" && cat elsewhere/out'
echo first >out
is '--open-mode appends' $'first\nsecond' output --open-mode=append --wrap 'echo second'
is '--input feeds the script' 2 output -i bin/args.sh --wrap 'wc -l'

export KEPT=kept OTHER=$'two\nlines'
show='echo "${KEPT-unset}|${OTHER-unset}|${NEW-unset}"'
is 'every variable is passed on' $'kept|two\nlines|unset' output --wrap "$show"
is '--export=NIL passes none' 'unset|unset|unset' output --export=NIL --wrap "$show"
is 'a list passes names and pairs' 'kept|unset|"a,b"' output --export='KEPT,NEW="a,b"' --wrap "$show"
is 'a pair beats ALL' 'kept|x=y|unset' output --export=all,OTHER=x=y --wrap "$show"
printf 'NEW=a,b\0OTHER=\0' >pairs
is '--export-file adds pairs' 'kept||a,b' output --export-file=pairs --wrap "$show"
is 'from a descriptor too' 'unset||a,b' eval 'output --export=NIL --export-file=7 --wrap "$show" 7<pairs'
is "the submitter's own job leaves no trace" 'unset unset' \
	eval 'SLURM_NTASKS=9 SLURM_JOB_DEPENDENCY=singleton output --wrap "echo \${SLURM_NTASKS-unset} \${SLURM_JOB_DEPENDENCY-unset}"'
is 'the umask and limits are passed on' '0027 77' \
	eval '(umask 027 && ulimit -Sn 77 && output --wrap "echo \$(umask) \$(ulimit -Sn)")'
ok 'unless --propagate leaves one out' \
	eval '(ulimit -Sn 77 && [[ $(output --propagate=CORE --wrap "ulimit -Sn") -gt 77 ]])'
printf '# a comment\nn2*2\n' >hosts
is 'a node file names nodes' n2 output -F hosts --wrap 'echo $SLURM_JOB_NODELIST'
is 'a list of more nodes than the job can use is a choice' 1 \
	output -N1 -w 'n[1-2]' --wrap 'echo $SLURM_NNODES'

is '--wait gives the exit status' 42 status sbatch -W -o none --wrap 'exit 42'
is 'or 1 for a signal' 1 status sbatch -W -o none --wrap 'kill -KILL $$'
is "or an array's worst" 3 status sbatch -W -o none -a 1-3 --wrap 'exit $SLURM_ARRAY_TASK_ID'
status sbatch -W --hold -J doomed --wrap true >waited &
await prints doomed squeue -h -o %j && scancel -n doomed && wait
is 'or 1 for a job that never ran' 1 cat waited

is 'a wrong option exits with 255' 255 status sbatch -t soon --wrap true
is 'a refusal with 1' 1 status sbatch -p nowhere --wrap true
is 'or as SLURM_EXIT_ERROR says' 9 status env SLURM_EXIT_ERROR=9 sbatch -p nowhere --wrap true
refused 'a kind of exclusion that Spur lacks is named' 'topo are not' sbatch --exclusive=topo --wrap true
refused 'and so is a binding' 'ENFORCE_BIND is not' sbatch --gres-flags=enforce-binding --wrap true
refused 'a vast host list is refused' . sbatch -w 'n[1-99999999999]' --wrap true
ok '--test-only says where' eval 'sbatch --test-only -w n2 --wrap true 2>&1 | grep "on nodes n2"'
ok 'and none of these queued a job' queue_is_empty

refused 'sbatch refuses what no node could host' 'not available' sbatch -c 64 --wrap true
job=$(spur submit --parsable -c 64 --wrap true 2>warning)
ok 'spur submit warns of it' test -s warning
eventually 'and queues it' PENDING state "$job"
failed=$(submit --hold -o none --wrap false)
waits=$(submit -d "afterok:$failed" --wrap true)
ends=$(spur submit --parsable -d "afterok:$failed" --wrap true)
scontrol release "$failed"
eventually 'under sbatch a hopeless job waits' DependencyNeverSatisfied field "$waits" %r
eventually 'under spur submit it is cancelled' CANCELLED state "$ends"
