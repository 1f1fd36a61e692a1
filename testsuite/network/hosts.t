#!/bin/bash
# A controller, a login host and two nodes, apart. One is cut off, and returns.
# shellcheck disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/network/hosts.bash"

add_hosts head login n1 n2
start_controller() { on head spurctld; }

start_cluster SlurmctldHost=head "AuthInfo=socket=$MUNGE_SOCKET" SlurmdTimeout=6 ReturnToService=1 \
	'NodeName=n[1-2] CPUs=4 RealMemory=8000 Port=6818'

job=$(on login setpriv --reuid=4242 --regid=4242 --clear-groups \
	sbatch --parsable -w n2 -o out --wrap 'echo "$(id -u) on $(hostname)"')
eventually 'a job from the login host runs' COMPLETED state "$job"
is 'on its node, as its user' '4242 on n2' cat out
is "a command on the controller's host sees it" COMPLETED on head squeue -h -t all -j "$job" -o %T

sorted() { "$@" | sort; }
is 'srun on the login host reaches both nodes' $'n1\nn2' sorted srun -N2 hostname
sbatch --wait -N2 -o steps --wrap 'srun hostname' >/dev/null
is 'as does srun in a job' $'n1\nn2' sort steps

script='echo $$ >$SLURM_JOB_NAME.$(hostname); until [ -e $SLURM_JOB_NAME.go ]; do sleep 0.1; done; exit 3'
moved=$(submit -o /dev/null -J moved --wrap "$script")
await test -s moved.n1 || bail_out 'the job did not start on n1'

srun -N2 --job-name=step sh -c "$script" 2>step.errors &
step=$!
await test -s step.n1 -a -s step.n2 || bail_out 'the step did not start'

unplug n1
eventually 'a node that is cut off goes down' 'down*' node_state n1
eventually 'its job starts again on the other' 'RUNNING n2' field "$moved" '%T %N'
ok 'while the first run goes on, unaware' kill -0 "$(<moved.n1)"
logged 'the node notices too' 'the controller has been silent' n1
ok 'srun gives the node up' await is_gone "$step"
ok 'and names it' grep -q n1 step.errors
ok 'its tasks end on both sides of the break' await eval 'is_gone "$(<step.n1)" && is_gone "$(<step.n2)"'
refused 'a command there names what it cannot reach' 'cannot reach the controller at head port' \
	with MessageTimeout=1 on n1 squeue

plug n1
ok 'once the network heals, the node kills the first run' await is_gone "$(<moved.n1)"
eventually 'and returns to service' idle node_state n1
await test -s moved.n2
ok 'the second run is untouched' kill -0 "$(<moved.n2)"
touch moved.go
eventually 'and it alone decides how the job ends' 'FAILED n2' field "$moved" '%T %N'

echo SlurmdTimeout=600 >>"$SPUR_CONF" && scontrol reconfigure
brief=$(submit -o /dev/null -J brief -w n1 --wrap "$script")
await test -s brief.n1
unplug head
touch brief.go
await is_gone "$(<brief.n1)"
stop_daemon controller KILL && start_controller
plug head
patience=60 eventually 'an end is not lost while the controller is cut off and crashes' FAILED state "$brief"
patience=60 eventually 'and every node finds the new controller' idle node_states
