# sinfo: how nodes share lines, its filters, its standard formats and JSON.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

nodes() { sinfo -h -o %N "$@"; }
words() { "$@" | awk '{ $1 = $1; print }'; }

start_cluster 'NodeName=n[8-11] Sockets=1 CoresPerSocket=2 RealMemory=2000 Features=small' \
	'NodeName=fat Sockets=2 CoresPerSocket=4 RealMemory=64000' \
	'PartitionName=main Nodes=ALL Default=YES MaxTime=2-0 DefaultTime=60' \
	'PartitionName=interactive Nodes=n[8-9] MaxTime=15 MaxNodes=1'

is 'the first column grows to fit' "\
PARTITION   AVAIL  TIMELIMIT  NODES  STATE NODELIST
main*          up 2-00:00:00      5   idle fat,n[8-11]
interactive    up      15:00      2   idle n[8-9]" sinfo
is 'sizes are summed up' '5 2+ 2000+ 1+:2+:1' sinfo -h -o '%D %c %m %z'
is 'unless they must be exact' $'1 8\n4 2' sinfo -h -e -S -c -o '%D %c'
is 'features split' $'fat (null)\nn[8-11] small' sinfo -h -S N -o '%N %f'
is 'partition limits' $'main 1:00:00 1-infinite\ninteractive n/a 1' sinfo -h -o '%R %L %s'
is '-N sorts as people do' 'fat n8 n8 n9 n9 n10 n11' eval 'nodes -N | paste -sd " "'

sleeper -w n8 -c2 >/dev/null && sleeper -w n9 >/dev/null && sleeper -w fat --mem=1000 >/dev/null
await prints 3 eval 'squeue -h -t R | wc -l'
scontrol update 'NodeName=n[9-10]' State=DRAIN Reason=$'fan\e[0m'

is 'the most troubled states come first' $'drng n9\ndrain n10\nmix fat\nalloc n8\nidle n11' \
	sinfo -h -p main -o '%t %N'
is 'a node in two partitions counts once' '3/1/1/5 4/9/3/16' sinfo -h -o '%F %C'
is '--summarize' 'interactive up 15:00 2/0/0/2 n[8-9]' words sinfo -h -s -p interactive
is 'by name' 'mixed|mixed+drain|1/0/1/2' eval \
	"sinfo -h -n fat -O StateLong:\| | tr -d '\n'; sinfo -h -n n9 -O 'StateComplete:|,CPUsState:'"
is '-R gives the reason as text, and who gave it' "fan\\x1b[0m|$(id -un)($EUID)|n[9-10]" \
	sinfo -h -R -o '%E|%U|%N'
is 'a partition keeps its line when no node is shown' $'main 1 mix\ninteractive 0 n/a' \
	sinfo -h -n fat -o '%R %D %t'

while read -r states expected; do
	is "-t $states" "$expected" nodes -t "$states"
done <<'EOF'
ALLOC fat,n[8-9]
mix fat,n9
idle n[10-11]
drain n[9-10]
draining n9
drained n10
drained,mixed fat,n[9-10]
idle&drain n10
idle+~drain n11
err,susp
all fat,n[8-11]
EOF
refused 'an unknown state' 'Bad state string: "sleepy"' sinfo -t sleepy
refused 'any and all together' mixes sinfo -t 'idle,mix&drain'
refused 'a malformed node list' 'Invalid node list' sinfo -n 'n[1-'
refused 'an unknown letter' 'Invalid node format specification: %j' sinfo -o %j

is 'sinfo -N' $'NODELIST NODES PARTITION STATE\nfat 1 main* mix' words sinfo -N -n fat
is 'spur nodes -N' $'NODELIST NODES PARTITION STATE CPUS MEMORY GRES\nfat 1 main* mix 8 64000 (null)' \
	words spur nodes --node-oriented -n fat
is 'spur nodes -l' 'main* up 2-00:00:00 1 mix 8 64000 fat' words spur nodes -hl -p main -n fat

is 'JSON' '["main",["fat"],["MIXED"],1,1000]' eval "sinfo --json -p main -n fat |
	jq -c '.sinfo[] | [.partition.name, .nodes.nodes, .node.state, .cpus.allocated, .memory.allocated]'"

is 'no reservations' 'No reservations in the system' sinfo -T
scontrol create reservation ReservationName=maintenance Users="$EUID" Nodes=n11 \
	StartTime=2099-03-04T05:00:00 Duration=90 >/dev/null
is '-T' "\
RESV_NAME       STATE           START_TIME             END_TIME     DURATION  NODELIST
maintenance  INACTIVE  2099-03-04T05:00:00  2099-03-04T06:30:00     01:30:00  n11" sinfo -T
