#!/bin/bash
# task/affinity on this machine's own CPUs. testsuite/unit/binding_test.c has larger machines.
# shellcheck source=testsuite/contain/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/contain/lib.bash"

all=$(./cpus)
refused 'an unknown type is refused' 'unrecognized --cpu-bind argument "cpu"' srun --cpu-bind=cpu true
refused 'so is a bad list' '"x": expected a number' srun --cpu-bind=map_cpu:0,x true
refused 'and an empty mask' 'expected a hexadecimal mask' srun --mem-bind=mask_mem:0 true
ok 'help lists the types' grep -q mask_ldom <(srun --cpu-bind=help)
is 'with no task plugin, tasks are unbound, with a warning' \
	"srun: warning: cluster configuration lacks support for cpu binding"$'\n'"$all" \
	sh -c 'srun --cpu-bind=threads ./cpus 2>&1'

this_machine
if ((cpu_count < 2)); then
	skip 'binding' 'needs two CPUs'
	exit
fi
start_cluster "$machine" TaskPlugin=task/affinity SelectTypeParameters=CR_CPU_Memory DefMemPerCPU=10
settle_before_checks
first=$(srun ./cpus)
ok 'a job of one CPU runs on one' test "$first" -ge 0
sbatch -Q --wait -o script.out --wrap ./cpus
is 'and so does its script' "$first" cat script.out
is 'a task for each CPU has each its own' "$cpu_count" distinct srun -n "$cpu_count" ./cpus
is 'one task has all that it asks for' "$all" srun -c "$cpu_count" ./cpus
is '--cpu-bind=none binds nothing' "$all" srun --cpu-bind=none ./cpus
is 'an external launcher has all of the job' "$all" \
	salloc -Q -n "$cpu_count" srun -n1 --external-launcher ./cpus

job=$(sleeper)
await_state "$job" RUNNING
second=$(srun ./cpus)
ok 'a second job has another CPU' test "$second" -ne "$first"
refused "and cannot ask for the first's" 'CPU binding outside of job step allocation' \
	srun --cpu-bind="map_cpu:$first" true
scancel "$job"

is 'a map is followed, and repeated' "0: $second"$'\n'"1: $second"$'\n'"2: $first"$'\n'"3: $second" \
	sh -c "srun -l --exclusive -O -n4 --cpu-bind='map_cpu:$second*2,$first' ./cpus | sort"

cat >two-steps <<'END'
#!/bin/sh
srun -n1 --exact sh -c './cpus >one; until [ -s two ]; do sleep 0.02; done' &
srun -n1 --exact sh -c './cpus >two; until [ -s one ]; do sleep 0.02; done'
wait
END
sbatch -Q --wait -n2 two-steps
is 'steps that run at once have different CPUs' 2 distinct cat one two

mask=0x$(printf %X $((1 << first)))
is 'a task is told its binding' "quiet mask_cpu: $mask" \
	srun sh -c 'echo $SLURM_CPU_BIND_VERBOSE $SLURM_CPU_BIND_TYPE $SLURM_CPU_BIND_LIST'
is 'and reports it if asked' "cpu-bind=MASK - n1, task  0  0 []: mask $mask set" \
	sh -c 'srun --cpu-bind=verbose true 2>&1 | sed "s/\[[0-9]*\]/[]/"'
is 'a job that a bound task submits is bound afresh' "$second" \
	srun sh -c 'sbatch -Q --wait -o inner.out --wrap "srun ./cpus"; cat inner.out'

if [[ -e /proc/self/numa_maps ]]; then
	policy() { srun "$@" awk 'NR == 1 { sub(/:.*/, "", $2); print $2 }' /proc/self/numa_maps; }
	is 'memory is not bound unasked' default policy
	is '--mem-bind=local binds it' bind policy --mem-bind=local
	is 'prefer only prefers' prefer policy --mem-bind=prefer,rank
	refused 'a NUMA node that is not there fails the task' 'cannot bind to the NUMA nodes' \
		srun --mem-bind=map_mem:1000 true
else
	skip '--mem-bind' 'the kernel has no NUMA'
fi

echo TaskPluginParam=None >>"$SPUR_CONF"
scontrol reconfigure
eventually 'TaskPluginParam sets the default' "$all" srun ./cpus
is 'which an option beats' "$first" srun --cpu-bind=threads ./cpus
