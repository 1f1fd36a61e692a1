# How steps divide a job among them.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

mkdir -p "$cluster"
touch gpu{0,1,2,3}
echo "Name=gpu File=$PWD/gpu[0-3] Flags=nvidia_gpu_env" >"$cluster/gres.conf"
start_cluster GresTypes=gpu MaxStepCount=12 'NodeName=n[1-2] CPUs=4 RealMemory=8000 Gres=gpu:4'

job=$(hold -w n1 -n4 --gres=gpu:4)
within() { srun --jobid="$job" "$@"; }
within -J a --exact -n3 --gres=gpu:3 ./gated a >/dev/null &
await_tasks a 3
is 'a step gets the GPU that is left' 3 within --exact -n1 --gres=gpu:1 printenv CUDA_VISIBLE_DEVICES
is 'or sees all, if it names none' 0,1,2,3 within --exact -n1 printenv CUDA_VISIBLE_DEVICES
refused 'there is no room for two more tasks' 'nodes are busy' within -I --exact -n2 true
refused 'nor for a whole step' 'nodes are busy' within -I -n1 true
ok 'but one may overlap' within --overlap -n4 true
ok 'and so may a launcher' within --external-launcher -n5 true

within -J b --exact -n2 echo b >b.out 2>b.errors &
ok 'a step that waits says so' await grep -q 'temporarily disabled' b.errors
srun --jobid="$job" -J c --exact -n2 true 2>c.errors &
waiter=$!
await grep -q 'temporarily disabled' c.errors
kill "$waiter"
reap "$waiter"
is 'a signal withdraws it' '1 a' echo "$reaped" "$(steps "$job")"
touch a.go
wait
is 'it starts when there is room' b,b one_line cat b.out

refused 'too many CPUs are refused' 'More processors' within -n5 true
ok 'unless they are overcommitted' within -O -n9 true
refused 'so is too much memory' 'Memory required' within --mem=3G true
refused 'and too many GPUs' 'Invalid generic resource' within --gres=gpu:5 true
is 'each task can have its own GPUs' '0: 0,1,1: 2,3' \
	one_line within -l -n2 --gpus-per-task=2 printenv CUDA_VISIBLE_DEVICES
is 'or none' unset within --gres=none bash -c 'echo ${CUDA_VISIBLE_DEVICES-unset}'
for _ in 1 2 3; do within true; done
refused 'MaxStepCount is a limit' 'Step limit' within true
scancel "$job"

where() { srun -l "$@" printenv SLURMD_NODENAME | sort -n | cut -d' ' -f2 | paste -sd ' '; }
export -f where
inside() { salloc -Q -N2 --ntasks-per-node=2 bash -c "where $*"; }
is 'a step inherits the job'"'"'s shape' 'n1 n1 n2 n2' inside
is 'fewer tasks are spread' 'n1 n2' inside -n2
is 'fewer nodes keep the tasks on each' 'n1 n1' inside -N1
is 'tasks on each node replace the inherited total' 'n1 n2' inside --ntasks-per-node=1
is 'a list can place each task' 'n2 n1 n2' inside -n3 -m arbitrary -w n2,n1,n2

if needs_root 'other users'; then
	job=$(as 2001 salloc --no-shell 2>&1 | sed -n 's/.*allocation //p')
	refused 'another user gets no step' 'permission denied' as 2002 srun --jobid="$job" true
	is 'root'"'"'s step runs as the owner' 2001 within id -u
	is 'who can open its streams by name' hello as 2001 srun --jobid="$job" sh -c 'echo hello >/dev/stdout'
	mkdir -m 700 private
	refused 'and opens files as that user' 'Permission denied' within -o 'private/%t' true
fi
