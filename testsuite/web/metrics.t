# The pages of metrics, as curl sees them.
. "$SPUR_TEST_SOURCE/testsuite/web/lib.bash"

me=$(id -un)
maps() { cat "/proc/$(<"$cluster/controller.pid")/maps"; }
loads_http() { maps | grep -q libmicrohttpd; }
setting() { scontrol show config | sed -n "s/^$1 *= //p"; }

is 'a personal cluster opens no port' none setting MetricsAddr
ok 'unless it is asked to' eval "spur cluster stop && echo MetricsAddr=$metrics_addr >>$SPUR_HOME/slurm.conf && sinfo"
is 'and then it serves' 1 metric /nodes spur_nodes
spur cluster stop >/dev/null

write_config MetricsAddr=somewhere:6822
refused 'an address is numbers' 'MetricsAddr.*such as 127.0.0.1' spurctld --check
write_config MetricsAddr=127.0.0.1
refused 'and a port' 'ADDRESS:PORT' spurctld --check

mkdir -p "$cluster" && touch "$cluster"/gpu{0,1} && echo "NodeName=n1 Name=gpu File=$cluster/gpu[0-1]" >"$cluster/gres.conf"
start_cluster "MetricsAddr=$metrics_addr" GresTypes=gpu 'NodeName=n1 CPUs=4 RealMemory=8000 Gres=gpu:2' \
	'NodeName=n[2-4] CPUs=4 RealMemory=8000' 'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=side Nodes=n1'
ok 'the controller has not loaded HTTP' eval '! loads_http'
is 'an idle cluster' '4 4 16 2 33554432000' metric /nodes spur_nodes{,_idle,_cpus,_gpus,_memory_bytes}
ok 'until it is scraped' loads_http

running=$(sleeper -p side -c2 --mem=1G --gres=gpu:1)
whole=$(sleeper -w n2 -c4 --mem=1G)
array=$(sleeper -H -a 1-100 -p main,side)
spur wait "$(submit -w n3 -o /dev/null --wrap true)" "$(submit -w n3 -o /dev/null --wrap false)" >/dev/null
await_state "$running" RUNNING && await_state "$whole" RUNNING
is 'jobs by state, with an array as its tasks' '104 100 2 1 1' metric /jobs spur_jobs{,_pending,_running,_completed,_failed}
is 'what they hold' '6 2147483648 1' metric /jobs spur_jobs_{cpus_alloc,memory_alloc_bytes,gpus_alloc}
is '/metrics is /metrics/jobs' "$(scrape /jobs)" scrape ''
is 'nodes by state' '2 1 1 6 1' metric /nodes spur_nodes_{idle,mixed,alloc,cpus_alloc,gpus_alloc}
is 'each node' '4 2 8388608000 1073741824 2 1' \
	metric /nodes spur_node_{cpus,cpus_alloc,memory_bytes,memory_alloc_bytes,gpus,gpus_alloc}'{node="n1"}'
ok 'with what its agent reports' grep -Eq '^[0-9.]+ [1-9][0-9]+$' <(metric /nodes spur_node_{cpu_load,free_memory_bytes}'{node="n1"}')
is 'a waiting job counts in each partition that it names' '100 1 1 4 2' \
	metric /partitions spur_partition_{jobs_pending,jobs_running,nodes,cpus,jobs_cpus_alloc}'{partition="side"}'

scancel "${array}_[1-10]" && scontrol suspend "$whole"
is 'cancelled tasks, and a suspended job' '90 10 1 2' metric /jobs spur_jobs_{pending,cancelled,suspended,cpus_alloc}
scontrol update nodename=n1,n3 state=drain reason=test && scontrol update nodename=n4 state=down reason=test
is 'nodes out of service' '1 1 1' metric /nodes spur_nodes_{draining,drain,down}
scontrol update nodename=n3 state=fail reason=test
is 'and failing' '0 1' metric /nodes spur_nodes_{drain,error}
is 'the other states are there too' '0 0 0 0 0 0' \
	metric /jobs spur_jobs_{completing,timeout,node_fail,preempted,deadline,out_of_memory}
is 'and those of nodes' '0 0' metric /nodes spur_nodes_{unknown,suspended}

has_counted() { (($(metric /scheduler "spur_scheduler_$1_duration_seconds_count") > 0)); }
sleeper -w n2 -c4 --mem=8000 >/dev/null # for backfill to plan
for kind in cycle backfill commit request; do
	ok "the $kind histogram has counted" await has_counted "$kind"
done
is 'totals' '105 4 0' metric /scheduler spur_scheduler_{jobs_submitted,jobs_started,commit_failures}_total
is 'the state disk' "$(df -B1 --output=size "$cluster" | tail -n1 | tr -d ' ')" metric /scheduler spur_state_disk_size_bytes

is 'users are not told apart by default' 404 status_of "$metrics_addr/metrics/jobs-users-accts"
is 'an unknown page' 404 status_of "$metrics_addr/metrics/other"
is 'another method' 405 status_of -X POST "$metrics_addr/metrics"
echo MetricsParameters=high_cardinality >>"$SPUR_CONF" && scontrol reconfigure
eventually 'with high_cardinality they are' '105 91' metric /jobs-users-accts spur_user_jobs{,_pending}"{user=\"$me\"}"

exec 5<>"/dev/tcp/${metrics_addr/://}" && printf 'GET /metr' >&5
is 'a client that stalls holds nobody up' 105 metric /jobs spur_jobs
stop_daemon controller && exec 5>&- && start_controller
is 'the counts come back from the store' '105 91 2' metric /jobs spur_jobs{,_pending,_cpus_alloc}

sed -i 's/^MetricsAddr=.*/MetricsAddr=none/' "$SPUR_CONF"
refused 'a new address needs a restart' 'require restart' scontrol reconfigure

rival=$scratch/rival
printf '%s\n' ClusterName=rival "SlurmctldHost=$(uname -n)" "SlurmctldPort=$((first_port + 2))" "SlurmUser=$EUID" \
	"StateSaveLocation=$rival.state" "SlurmctldPidFile=$cluster/rival.pid" "SlurmctldLogFile=$rival.log" \
	"MetricsAddr=$metrics_addr" >"$rival.conf"
ok 'a controller whose port is taken starts' spurctld -f "$rival.conf"
ok 'and serves' env SPUR_CONF="$rival.conf" squeue
ok 'and logs why it has no metrics' grep -q 'serving no metrics: cannot listen on port.*in use' "$rival.log"
stop_daemon rival

# In a network of its own, where nothing else can want the port.
if unshare -cn --keep-caps ip link set lo up 2>/dev/null; then
	sed -i /^MetricsAddr/d "$rival.conf"
	ok 'the default is 127.0.0.1:6822' unshare -cn --keep-caps bash -c \
		'ip link set lo up && spurctld -f "$0" && curl -sf --noproxy "*" 127.0.0.1:6822/metrics' "$rival.conf"
	stop_daemon rival
else
	skip 'the default is 127.0.0.1:6822' 'needs a network namespace'
fi
