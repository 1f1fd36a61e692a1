#!/bin/bash
# A daemon that hangs with its connection open is noticed by its silence.
. "$SPUR_TEST_SOURCE/testsuite/network/lib.bash"

start_tcp_cluster SlurmdTimeout=4 ReturnToService=0

freeze() { kill -STOP "$(<"$cluster/$1.pid")"; }
thaw() { kill -CONT "$(<"$cluster/$1.pid")"; }
set_key() { echo "$1" >>"$SPUR_CONF" && scontrol reconfigure; }
reason() { sinfo -h -N -n "$1" -o %E; }

# shellcheck disable=SC2016
script='echo $$ >$SLURM_JOB_NAME.$SLURMD_NODENAME; exec sleep 600'
moved=$(submit -o /dev/null -J moved --wrap "$script")
lost=$(submit -o /dev/null -J lost -w n1 --no-requeue --wrap "$script")
await test -s moved.n1 -a -s lost.n1 || bail_out 'the jobs did not start on n1'

freeze n1
eventually 'a silent node goes down' 'down*' node_state n1
is 'as not responding' 'Not responding' reason n1
logged 'which the log explains' 'node n1 has been silent'
eventually 'its job is requeued, and starts elsewhere' 'RUNNING n2' field "$moved" '%T %N'
is 'unless it may not be' NODE_FAIL state "$lost"
refused 'a node that is merely quiet is left alone' '^$' grep 'n2 has been silent' "$cluster/controller.log"

await test -s moved.n2
thaw n1
ok 'back again, the node kills the old run' await is_gone "$(<moved.n1)"
ok 'and the failed job' await is_gone "$(<lost.n1)"
eventually 'with ReturnToService=0 it stays down' down node_state n1
ok 'the new run is untouched' kill -0 "$(<moved.n2)"
is 'and the end of the old one is not taken for its' 'RUNNING n2' field "$moved" '%T %N'
scancel "$moved" && await_state "$moved" CANCELLED

set_key ReturnToService=1
eventually 'with 1, a node that was down for its silence returns' idle node_state n1
scontrol update NodeName=n1 State=DOWN Reason=repairs
stop_daemon n1 && start_node n1
eventually 'but not one that a person set down' down node_state n1
set_key ReturnToService=2
eventually 'with 2, that one does too' idle node_state n1

set_key SlurmdTimeout=0
set_key CompletingTimeout=1
stuck=$(submit -o /dev/null -J stuck -w n1 --wrap "$script")
await test -s stuck.n1
stop_daemon n1 KILL
scancel "$stuck"
eventually 'a job stops waiting for its node after CompletingTimeout' CANCELLED state "$stuck"
start_node n1
ok 'and the node kills it on its return' await is_gone "$(<stuck.n1)"

set_key SlurmdTimeout=4
stop_daemon n2 && start_node n2
job=$(submit -o /dev/null -J spared -w n2 --wrap "$script")
await test -s spared.n2
freeze controller
logged 'an agent notices a silent controller' 'the controller has been silent' n2
thaw controller
eventually 'which finds its nodes again' mixed node_state n2
is 'and has not blamed them for its own stall' 'RUNNING 0' bash -c "squeue -h -j $job -O State,RestartCnt | xargs"
