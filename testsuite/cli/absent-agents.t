#!/bin/bash
# Orders for every node reach an agent that is between two connections.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster
n1=$(<"$cluster/n1.pid") n2=$(<"$cluster/n2.pid")

# The controller comes back without n1, which stays away until it is continued.
lose_n1() { kill -STOP "$n1" && stop_daemon controller && start_controller; }
stop_helpers() { kill -CONT "$n1"; }
shutdowns() { grep -c 'asked the controller to stop' "$cluster/controller.log"; }
rereads() { grep -c 'read the configuration again' "$cluster/$1.log"; }
greeting_on() { srun -w "$1" printenv GREETING; }

printf '#!/bin/sh\necho export GREETING=hello\n' >greet && chmod +x greet
lose_n1
echo "TaskProlog=$PWD/greet" >>"$SPUR_CONF"
scontrol reconfigure
kill -CONT "$n1"
is 'a node that missed a reconfiguration makes up for it before it runs a job' hello greeting_on n1
is 'like one that did not' hello greeting_on n2
is 'once' 1 rereads n1
scontrol reconfigure
is 'the next one counts too' hello greeting_on n1
is 'once as well' 2 rereads n1

lose_n1
controller=$(<"$cluster/controller.pid")
scontrol shutdown &
await prints 1 shutdowns
kill -CONT "$n1"
ok 'a shutdown succeeds' wait $!
ok 'and stops the agent that was away' await is_gone "$n1"
ok 'with the other' await is_gone "$n2"

await is_gone "$controller"
start_controller
controller=$(<"$cluster/controller.pid")
ok 'agents that stay away do not hold up a shutdown for ever' scontrol shutdown
ok 'the controller stops' await is_gone "$controller"
ok 'and names them' grep -q 'could not tell n\[1-2\] to stop' "$cluster/controller.log"
