/* slurm.conf, in the forms that real files take. Each case's own text begins on line 2. */
#include "config_fixture.h"

static void reads_lines_as_people_write_them(void **state)
{
	static const struct config_case cases[] = {
		{ "killwait=7\nNODENAME=n weight=3",
		  .wanted = "KillWait=7 sec\nnode name=n * weight=3 *" },
		{ "SelectTypeParameters=cr_core_memory\nNodeName=n\n"
		  "PartitionName=p Nodes=all State=up Default=Yes",
		  .wanted =
			  "SelectTypeParameters=CR_CORE_MEMORY\npartition name=p nodes=n flags=1 *" },
		{ " \tKillWait = 7 \nNodeName=n\tCPUs =2\t Weight= 3 ",
		  .wanted = "KillWait=7 sec\nnode * cpus=2 * weight=3 *" },
		{ "KillWait=7#8\nMinJobAge=9 # 10", .wanted = "KillWait=7 sec\nMinJobAge=9 sec" },
		{ "NodeName=n Comment=\"rack \\#3\"",
		  .wanted = "node * comment=rack #3 *\n!note *" },
		{ "NodeName=n Comment=\"rack #3\"",
		  .wanted = "node * comment=rack *\nnote slurm.conf:2: # begins a comment even *" },
		{ "NodeName=n \\\nCPUs=2 \\  \nWeight=\\ # why\n3",
		  .wanted = "node * cpus=2 * weight=3 *" },
		{ "# no effect \\\nKillWait=7", .wanted = "KillWait=7 sec" },
		{ "NodeName=n Features=a,\\\n\tb, \\\n  c\\\n  ,d",
		  .wanted = "node * features=a,b,c,d *" },
		{ "PartitionName=p TRESBillingWeights=\"cpu=1.0,mem=.25G\"",
		  .wanted = "partition * billing_weights_str=cpu=1.0,mem=.25G *" },
		{ "KillWait=7\r\nNodeName=n \\\r\n CPUs=2\r\n",
		  .wanted = "KillWait=7 sec\nnode * cpus=2 *" },
		{ "\ufeffClusterName=c", "ClusterName=c", .bare = true },
		{ "KillWait=7\nKillWait=8",
		  .wanted =
			  "KillWait=8 sec\nnote slurm.conf:3: KillWait is set more than once: *" },
	};

	CHECK_CASES(cases);
}

static void a_refusal_names_the_file_the_line_and_the_cure(void **state)
{
	static const struct config_case cases[] = {
		{ "KillWait=7", "refused slurm.conf: ClusterName is missing: add *", .bare = true },
		{ "KillWait=7 MinJobAge=9",
		  .wanted = "refused slurm.conf:2: KillWait must be alone *: move MinJobAge *" },
		{ "\n\nProlog=", .wanted = "refused slurm.conf:4: Prolog has no value: give it *" },
		{ "NodeName=n Features= Weight=3",
		  .wanted = "refused slurm.conf:2: Features has no value: *" },
		{ "KilWait=7",
		  .wanted = "refused slurm.conf:2: KilWait *: did you mean KillWait?" },
		{ "NodeName=a \\\n CPUs=1\nNodeName=n RealMemroy=7",
		  .wanted = "refused slurm.conf:4: RealMemroy *: did you mean RealMemory?" },
		{ "NodeName=n\nCPUs=2",
		  .wanted = "refused slurm.conf:3: CPUs belongs on a NodeName line: *" },
		{ "SchedulerType=Sched/Backfill",
		  .wanted = "refused slurm.conf:2: *: expected sched/backfill or sched/builtin" },
		{ "PriorityType=multifactor",
		  .wanted = "refused slurm.conf:2: *: expected priority/basic*" },
		{ "NodeName=n\u00a0CPUs=2", .wanted = "refused slurm.conf:2: *no-break space*" },
		{ "NodeName=n Comment=\u201chi\u201d",
		  .wanted = "refused slurm.conf:2: *curly quote*" },
		{ "KillWait=\x1b[7", .wanted = "refused slurm.conf:2: *control character 0x1b" },
		{ "NodeName=n Comment=\"open",
		  .wanted = "refused slurm.conf:2: close the quote *" },
		{ "KillWait=-1",
		  .wanted = "refused slurm.conf:2: *: expected a number from 0 to *" },
		{ "KillWait=65534", .wanted = "refused slurm.conf:2: *: expected * to 65533" },
		{ "StateSaveLocation=~/state", .wanted = "refused slurm.conf:2: *path in full*" },
		{ "FirstJobId=10\nMaxJobId=9",
		  .wanted = "refused slurm.conf:2: FirstJobId is above *" },
		{ "IdleExit=5", .wanted = "refused slurm.conf:2: *only a personal cluster *" },
		{ "SwitchType=switch/hpe_slingshot",
		  .wanted = "refused slurm.conf:2: *does not implement*set it to switch/none" },
		{ "PrivateData=jbos", .wanted = "refused slurm.conf:2: *did you mean jobs?" },
	};

	CHECK_CASES(cases);
}

static void reads_global_keys_new_and_old(void **state)
{
	static const struct config_case cases[] = {
		{ "ClusterName=Lab-2.5", "ClusterName=lab-2.5", .bare = true },
		{ "SlurmctldHost=a(10.0.0.1)\nSlurmctldHost=b",
		  .wanted = "SlurmctldHost[0]=a(10.0.0.1)\nSlurmctldHost[1]=b" },
		{ "ControlMachine=a\nControlAddr=10.0.0.1",
		  .wanted = "SlurmctldHost[0]=a(10.0.0.1)" },
		{ "SlurmctldDebug=3\nSlurmdDebug=DEBUG2",
		  .wanted = "SlurmctldDebug=info\nSlurmdDebug=debug2" },
		{ "DefMemPerNode=1\nDefMemPerCPU=2G",
		  .wanted = "DefMemPerCPU=2048\n!DefMemPerNode=*" },
		{ "StateSaveLocation=state", .wanted = "StateSaveLocation=state\n!note *" },
		{ "SwitchType=switch/none\nJobCompType=jobcomp/none\nMpiDefault=none\n"
		  "AccountingStorageType=accounting_storage/none",
		  .wanted = "SwitchType=switch/none" },
		{ "FastSchedule=1\nAccountingStorageUser=u\nJobCredentialPrivateKey=/k\n"
		  "CryptoType=crypto/munge\nCacheGroups=0\nSchedulerPort=7321\nJobCheckpointDir=/d\n"
		  "DefaultStoragePort=1\nTaskPluginParam=Sched",
		  .wanted = "note *:2: FastSchedule *obsolete\nnote *:3: AccountingStorageUser *\n"
			    "note *:4: JobCredentialPrivateKey *\nnote *:5: CryptoType *\n"
			    "note *:6: CacheGroups *\nnote *:7: SchedulerPort *\n"
			    "note *:8: JobCheckpointDir *\nnote *:9: DefaultStoragePort *\n"
			    "note *:10: Sched *" },
		{ "SelectType=select/cons_res\nAccountingStoreJobComment=YES",
		  .wanted = "SelectType=select/cons_tres\nAccountingStoreFlags=job_comment" },
		{ "AccountingStorageType=accounting_storage/filetxt\nAccountingStorageLoc=/f",
		  .wanted = "note slurm.conf:2: *\nnote slurm.conf:3: AccountingStorageLoc *" },
		{ "SchedulerParameters=bf_contnue,bf_window=60",
		  .wanted = "note slurm.conf:2: bf_contnue *: did you mean bf_continue?" },
		{ "TaskPlugin=affinity,task/cgroup\nProctrackType=proctrack/cgroup",
		  .files = { { "cgroup.conf", "ConstrainCores=yes\nAllowedRAMSpace=101.5" } },
		  .wanted =
			  "TaskPlugin=affinity,task/cgroup\nProctrackType=proctrack/cgroup\n!note *" },
		{ "", .files = { { "cgroup.conf", "ConstrainRAMSpace=yes" } },
		  .wanted = "note cgroup.conf:1: *add task/cgroup to TaskPlugin" },
		{ "ProctrackType=proctrack/cgroup",
		  .files = { { "cgroup.conf", "CgroupPlugin=disabled" } },
		  .wanted = "refused cgroup.conf:1: CgroupPlugin=disabled rules out *" },
		{ "TaskPlugin=task/cray_aries",
		  .wanted = "refused *Spur has only task/affinity, *" },
		{ "TaskPluginParam=Cores,None", .wanted = "refused *takes one of *" },
		{ "TaskPluginParam=Autobind", .wanted = "refused *expected one of none, threads*" },
		{ "AccountingStoragePass=secret", .wanted = "!*secret*" },
	};

	CHECK_CASES(cases);
}

static void includes_files_in_place(void **state)
{
	static const struct config_case cases[] = {
		{ "KillWait=1\ninCLUDE a/one.conf\nMinJobAge=3", "KillWait=2 sec\nMinJobAge=3 sec",
		  .files = { { "a/one.conf", "Include c.conf\nInclude %c.conf" },
			     { "c.conf", "KillWait=2\nMinJobAge=2" } } },
		{ "Include d/*.conf", "KillWait=2 sec",
		  .files = { { "d/b.conf", "KillWait=2" },
			     { "d/a.conf", "KillWait=1" },
			     { "d/c.conf~", "KillWait=3" } } },
		{ "Include \"a b\"", "KillWait=2 sec", .files = { { "a b", "KillWait=2" } } },
		{ "Include gone", .wanted = "refused slurm.conf:2: cannot read gone: No such *" },
		{ "Include gone/*", .wanted = "refused slurm.conf:2: cannot list gone/*" },
		{ "Include a", "refused a:2: Oops *", .files = { { "a", "\nOops=1" } } },
		{ "Include slurm.conf", .wanted = "refused *: does a file include itself?" },
		{ "Include %c", "refused slurm.conf:1: *put ClusterName above it", .bare = true },
	};

	CHECK_CASES(cases);
}

static void reads_nodes(void **state)
{
	static const struct config_case cases[] = {
		{ "NodeName=a\nNodeName=DEFAULT CPUs=2\nNodeName=default Weight=5\nNodeName=b\n"
		  "NodeName=c Weight=6",
		  .wanted = "node name=a * cpus=1 *\nnode name=b * cpus=2 * weight=5 *\n"
			    "node name=c * cpus=2 * weight=6 *" },
		{ "NodeName=r[1-2]n[08-09],x-1[01-02],y[7],n[1-2]-ib\nPartitionName=p Nodes=ALL",
		  .wanted =
			  "partition * nodes=n1-ib,n2-ib,r1n[08-09],r2n[08-09],x-[101-102],y7 *" },
		{ "NodeName=n Procs=2 Feature=f RealMemory=8G",
		  .wanted = "node * cpus=2 * real_memory=8192 * features=f *" },
		{ "NodeName=n CPUs=8 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2",
		  .wanted = "node * cpus=8 * threads=2 *\n!note *" },
		{ "NodeName=n CPUs=7 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2",
		  .wanted = "node * cpus=16 *\nnote slurm.conf:2: CPUs=7 *: 16 is used" },
		{ "NodeName=n CPUs=4 Boards=1 SocketsPerBoard=1 CoresPerSocket=2 ThreadsPerCore=2\n"
		  "UpTime=3-04:05:06",
		  .wanted = "node * cpus=4 *\n!note *" },
		{ "NodeName=n[1-2] NodeHostname=h NodeAddr=10.0.0.[1-2] Port=7001-7002",
		  .wanted = "node name=n2 node_hostname=h node_addr=10.0.0.2 port=7002 *" },
		{ "NodeName=n[1-2]\nDownNodes=n2 Reason=\"no fan\"",
		  .wanted = "node name=n2 * reason=no fan *\n!node name=n1 * reason=*" },
		{ "MaxNodeCount=10\nPartitionName=p Nodes=ALL",
		  .wanted = "partition name=p *\n!node *" },
		{ "NodeName=n[1-2]\nNodeName=n2",
		  .wanted = "refused slurm.conf:3: the node n2 is defined at slurm.conf:2 too: *" },
		{ "NodeName=n[1-3] NodeAddr=a[1-2]",
		  .wanted = "refused slurm.conf:2: *NodeAddr has 2 items for 3 nodes: *" },
		{ "NodeName=n RealMemory=5 MemSpecLimit=5",
		  .wanted = "refused *MemSpecLimit leaves *" },
		{ "NodeName=../n", .wanted = "refused slurm.conf:2: *a name has only *" },
	};

	CHECK_CASES(cases);
}

static void reads_partitions(void **state)
{
	static const struct config_case cases[] = {
		{ "PartitionName=DEFAULT Nodes=gpus\nPartitionName=DEFAULT MaxTime=1:00:00\n"
		  "PartitionName=p\nNodeSet=gpus Feature=gpu\nNodeName=a\nNodeName=g[1-2] Features=x,gpu",
		  .wanted = "partition name=p nodes=g[1-2] * max_time=60 *" },
		{ "PartitionName=p Priority=5 Shared=FORCE:2 AllowQoS=all",
		  .wanted = "partition * max_share=32770 priority_tier=5 priority_job_factor=5 "
			    "allow_qos=ALL *" },
		{ "PartitionName=a Default=YES\nPartitionName=b Default=YES",
		  .wanted = "partition name=b flags=1 *\n!partition name=a flags=1 *\n"
			    "note slurm.conf:3: b replaces a *" },
		{ "PartitionName=p Nodes=n9",
		  .wanted = "refused slurm.conf:2: Nodes=n9: there is no node *: define it, *" },
		{ "PartitionName=p\nPartitionName=p",
		  .wanted = "refused slurm.conf:3: *join the two *" },
		{ "PartitionName=p Alternate=q",
		  .wanted = "refused *: there is no partition q: *" },
		{ "PartitionName=p MaxTime=2h",
		  .wanted = "refused slurm.conf:2: MaxTime=2h: expected *" },
	};

	CHECK_CASES(cases);
}

#define GRES(text) .files = { { "gres.conf", text } }

static void reads_gres_conf(void **state)
{
	static const struct config_case cases[] = {
		{ "NodeName=a Gres=gpu:1\nNodeName=b Gres=gpu:v100:1",
		  "device a name=gpu count=1 file=/dev/a *\ndevice b * type=v100 * file=/dev/b *\n"
		  "!device a * file=/dev/b *",
		  GRES("NodeName=a    Name=gpu            File=/dev/a\n"
		       "nodename=b,z  name=gpu type=v100  file=/dev/b") },
		{ "NodeName=a Gres=gpu:2",
		  "device a * file=/dev/nvidia0 index=0 *\ndevice a * file=/dev/nvidia1 index=1 *",
		  GRES("Name=gpu File=/dev/nvidia1 CPUs=0-1\nName=gpu File=/dev/nvidia0") },
		{ "NodeName=a Gres=gpu:2",
		  "device a * file=/dev/nvidia2 index=2 *\ndevice a * file=/dev/nvidia3 index=3 *",
		  GRES("AutoDetect=nvml\nName=gpu File=/dev/nvidia[2-3]") },
		{ "NodeName=a Gres=gpu:t:2",
		  "node * reason=gres/gpu:t count too low (0 < 2): *File=*",
		  GRES("Name=gpu Type=t") },
		{ "NodeName=a Gres=gpu:1",
		  "note gres.conf:2: more mps is listed *\n!device a name=mps *",
		  GRES("Name=gpu File=/dev/a\nName=mps Count=24") },
		{ "NodeName=a Gres=gpu:2,shard:5",
		  "device a name=shard count=2 file=/dev/g0 *\ndevice a name=shard count=3 file=/dev/g1 *",
		  GRES("Name=gpu File=/dev/g[0-1]") },
		{ "NodeName=a Gres=disk:no_consume:2K",
		  .wanted = "device a name=disk count=2048 *unlimited=1 *\nGresTypes=disk" },
		{ "NodeName=a Gres=mps:24",
		  .wanted = "refused slurm.conf:2: *does not implement mps*" },
		{ "NodeName=a Gres=gpu:2", "refused gres.conf:2: /dev/a is listed twice for a: *",
		  GRES("Name=gpu File=/dev/a\nName=gpu File=/dev/a") },
		{ "", "refused gres.conf:1: *Count is 3 but File names 2: *",
		  GRES("Name=gpu File=/dev/g[0-1] Count=3") },
	};

	CHECK_CASES(cases);
}

#define PERSONAL                                                                                   \
	.personal = true,                                                                          \
	.files = { { "generated.conf", "IdleExit=300\nNodeName=h CPUs=4 RealMemory=900\n"          \
				       "PartitionName=main Nodes=ALL Default=YES" } }

static void an_owner_amends_a_personal_cluster(void **state)
{
	static const struct config_case cases[] = {
		{ "IdleExit=5\nNodeName=h RealMemory=500\nPartitionName=main MaxTime=7",
		  "IdleExit=5 sec\nnode name=h * cpus=4 * real_memory=500 *\n"
		  "partition name=main nodes=h flags=1 * max_time=7 *\n!note *",
		  PERSONAL },
		{ "NodeName=i\nPartitionName=p Default=YES",
		  "partition name=main nodes=h,i *\npartition name=p flags=1 *\n!note *",
		  PERSONAL },
		{ "SlurmUser=12345\nClusterName=other",
		  "ClusterName=personal\n!socket * of 12345\nnote slurm.conf:1: SlurmUser is not used: *",
		  PERSONAL },
	};

	CHECK_CASES(cases);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CONFIG_TEST(reads_lines_as_people_write_them),
		CONFIG_TEST(a_refusal_names_the_file_the_line_and_the_cure),
		CONFIG_TEST(reads_global_keys_new_and_old),
		CONFIG_TEST(includes_files_in_place),
		CONFIG_TEST(reads_nodes),
		CONFIG_TEST(reads_partitions),
		CONFIG_TEST(reads_gres_conf),
		CONFIG_TEST(an_owner_amends_a_personal_cluster),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
