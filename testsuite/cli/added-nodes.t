#!/bin/bash
# Nodes that are created and deleted while the cluster runs.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster GresTypes=gpu 'NodeName=n[1-2] CPUs=4 RealMemory=8000' 'NodeSet=quick Feature=fast' \
	'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=quick Nodes=quick'
echo 'NodeName=a[1-2] Name=gpu File=/dev/null' >"$cluster/gres.conf"

nodes() { sinfo -h -p "$1" -o %N; }
all_nodes() { scontrol -F -o show nodes | sed 's/^NodeName=//; s/ .*//' | paste -sd ' '; }

bystander=$(sleeper -w n2)
await_state "$bystander" RUNNING
scontrol update NodeName=n1 Weight=9
scontrol update PartitionName=main MaxTime=90
echo 'NodeName=unsaved' >>"$SPUR_CONF"

ok 'created' scontrol create 'NodeName=a[1-2]' CPUs=2 RealMemory=1G Features=fast Gres=gpu:1 \
	Comment='two words' State=FUTURE
is 'as described' 'CPUTot=2 RealMemory=1024 Gres=gpu:1 State=FUTURE+DYNAMIC_NORM' \
	keys node a2 CPUTot RealMemory Gres State
ok 'with its comment' grep -qx '   Comment=two words' <(scontrol show node a2)
is 'slurm.conf was not read again' 'a1 a2 n1 n2' all_nodes
sed -i '$d' "$SPUR_CONF"
is 'they join ALL, and other changes stay' 'Nodes=a[1-2],n[1-2] MaxTime=01:30:00' \
	keys partition main Nodes MaxTime
is 'and the sets that their features put them in' 'Nodes=a[1-2]' keys partition quick Nodes
is "a node's changes stay too" Weight=9 keys node n1 Weight

refused 'a name from slurm.conf' 'already' scontrol create NodeName=n1
refused 'a name that was created' 'already' scontrol create 'NodeName=a[2-3]'
refused 'a bad value' 'CPUs' scontrol create NodeName=b CPUs=many
refused 'the defaults' 'new nodes' scontrol create NodeName=DEFAULT CPUs=2
refused 'a second line' 'one line' scontrol create NodeName=b $'Comment=x\nKillWait=9'
refused 'a value that would end its quotes' 'quote' scontrol create NodeName=b 'Comment=x" CPUs="9'
refused 'an enormous list' 'Error creating' scontrol create 'NodeName=b[1-99999999999]'
if needs_root 'only an administrator'; then
	refused 'may create' 'Invalid user id' as 4242 scontrol create NodeName=b
	refused 'or delete' 'Invalid user id' as 4242 scontrol delete NodeName=a2
fi
is 'a refusal leaves nothing behind' 'a1 a2 n1 n2' all_nodes

refused 'an agent needs -Z for such a node' 'has no node a1' spurd -N a1
ok 'with which it serves it' spurd -Z -N a1
job=$(submit -p quick --gres=gpu:1 -o out --wrap 'echo $SLURMD_NODENAME $CUDA_VISIBLE_DEVICES; exec sleep 600')
eventually 'and runs jobs' 'a1 0' cat out
ok 'or creates it' spurd -Z -N z --conf 'CPUs=3 Features=fast'
eventually 'from the keys given' 'CPUTot=3 State=IDLE+DYNAMIC_NORM' keys node z CPUTot State
is 'and the hardware' "$(spurd -C | pick_keys RealMemory)" keys node z RealMemory

scontrol reconfigure
is 'they outlast reconfigure' 'a1 a2 n1 n2 z' all_nodes
stop_daemon controller KILL && start_controller
is 'and a crash' 'a1 a2 n1 n2 z' all_nodes

refused 'a node with a job is not deleted' 'nodes are busy' scontrol delete 'NodeName=a[1-2]'
refused 'nor one from slurm.conf' 'Invalid node state' scontrol delete NodeName=n1
scontrol create reservation ReservationName=r Users="$(id -un)" Nodes=z StartTime=now Duration=5 >/dev/null
refused 'nor a reserved one' 'nodes are busy' scontrol delete NodeName=z
scancel "$job" && await_state "$job" CANCELLED
ok 'deleted' scontrol delete 'NodeName=a[1-2]'
is 'and gone' z nodes quick
scontrol create NodeName=a2
is 'the name comes back fresh' 'CPUTot=1' keys node a2 CPUTot Reason

echo 'NodeName=a2 CPUs=8' >>"$SPUR_CONF" && scontrol reconfigure
is 'slurm.conf takes a node over' CPUTot=8 keys node a2 CPUTot
sed -i '$d' "$SPUR_CONF" && stop_daemon controller && start_controller
is 'for good' 'n1 n2 z' all_nodes

for i in {1..8}; do scontrol create "NodeName=p$i" & done
wait
is 'requests that arrive together' 'n1 n2 p1 p2 p3 p4 p5 p6 p7 p8 z' all_nodes
is 'a job ran through it all' 'JobState=RUNNING Restarts=0' keys job "$bystander" JobState Restarts
