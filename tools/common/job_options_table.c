/* Every option that two or more of sbatch, salloc and srun have, in the order of --help. */
#include "common/job_options_values.h"

/* clang-format off */
#define AT JOB_OPTION_AT
#define ONE_OF JOB_OPTION_ONE_OF
#define SETS JOB_OPTION_SETS
#define ANY_OF(member, ...) JOB_OPTION_CHOICES(member, true, __VA_ARGS__)
#define MEANS(word, value) { word, value, UINT64_MAX }
#define SETS_BIT(bit) ONE_OF(desc.bitflags, { NULL, bit, 0 })
#define TEXT(member) AT(option_set_text, member)
#define FLAG(member) AT(option_set_flag, member)
#define COUNT(member) AT(_Generic(((struct job_options *)0)->member, \
			  uint16_t: job_option_count16, uint32_t: job_option_count32), member)
#define ALIAS(name) .apply = job_option_alias, .data = (name)
#define REFUSED(why) .apply = job_option_refuse, .data = (why)

#define MAIL_ALL (MAIL_JOB_BEGIN | MAIL_JOB_END | MAIL_JOB_FAIL | MAIL_JOB_REQUEUE | \
		  MAIL_JOB_STAGE_OUT | MAIL_INVALID_DEPEND)

#define NO_BURST_BUFFERS REFUSED("Spur has no burst buffers")
#define NO_OCI REFUSED("Spur runs no OCI bundles")
#define NO_SEGMENTS REFUSED("Spur has no block topology")
#define NO_SPECIAL_CORES REFUSED("Spur sets no cores aside for one job")

const struct option_row job_option_rows[] = {
	/* Whose job it is */
	{ "job-name", 'J', "NAME", "name the job", TEXT(desc.name) },
	{ "account", 'A', "NAME", "charge this account", TEXT(desc.account), .variable = "ACCOUNT" },
	{ "partition", 'p', "LIST", "run in one of these partitions",
	  TEXT(desc.partition), .variable = "PARTITION" },
	{ "qos", 'q', "LIST", "ask for a quality of service", TEXT(desc.qos), .variable = "QOS" },
	{ "reservation", 0, "LIST", "run in one of these reservations",
	  TEXT(desc.reservation), .variable = "RESERVATION" },
	{ "clusters", 'M', "NAME", "name this cluster, or all",
	  TEXT(desc.clusters), .variable = "CLUSTERS" },
	{ "cluster", 0, "NAME", NULL, ALIAS("clusters") },
	{ "comment", 0, "TEXT", "attach a comment", TEXT(desc.comment) },
	{ "extra", 0, "TEXT", "attach a text for a site's own use", TEXT(desc.extra) },
	{ "wckey", 0, "KEY", "label the kind of work", TEXT(desc.wckey), .variable = "WCKEY" },
	{ "uid", 0, "USER", "submit for this user (root only)",
	  .apply = job_option_uid, .only = FOR_SBATCH },
	{ "gid", 0, "GROUP", "submit for this group (root only)",
	  .apply = job_option_gid, .only = FOR_SBATCH },

	/* When it runs */
	{ "time", 't', "TIME", "end the job after M, H:M:S or D-H:M:S",
	  AT(job_option_minutes, desc.time_limit), .variable = "TIMELIMIT" },
	{ "time-min", 0, "TIME", "accept a limit this short to start sooner",
	  AT(job_option_minutes, desc.time_min) },
	{ "begin", 'b', "DATE", "start no sooner, such as 16:00 or now+1hour",
	  AT(job_option_date, desc.begin_time) },
	{ "deadline", 0, "DATE", "drop the job if it cannot end by then",
	  AT(job_option_date, desc.deadline) },
	{ "dependency", 'd', "LIST", "wait for other jobs, such as afterok:12",
	  TEXT(desc.dependency) },
	{ "hold", 'H', NULL, "wait until released", FLAG(hold) },
	{ "immediate", 'I', "[SECONDS]", "give up unless the job starts this soon",
	  .apply = job_option_immediate, .variable = "IMMEDIATE", .only = FOR_SALLOC | FOR_SRUN },
	{ "nice", 0, "[N]", "lower the priority by N (100)", .apply = job_option_nice },
	{ "priority", 0, "N|TOP", "set the priority (operators only)",
	  .apply = job_option_priority },
	{ "signal", 0, "[B:]SIG[@SECONDS]", "send a signal before the time limit",
	  .apply = job_option_signal, .variable = "SIGNAL" },
	{ "test-only", 0, NULL, "say when the job would start, and submit nothing",
	  FLAG(test_only), .only = FOR_SBATCH | FOR_SRUN },

	/* Nodes, tasks and CPUs */
	{ "nodes", 'N', "MIN[-MAX]", "use this many nodes", .apply = job_option_nodes },
	{ "ntasks", 'n', "N", "run this many tasks", COUNT(desc.num_tasks) },
	{ "tasks", 0, "N", NULL, ALIAS("ntasks") },
	{ "cpus-per-task", 'c', "N", "give each task this many CPUs", COUNT(desc.cpus_per_task) },
	{ "ntasks-per-node", 0, "N", "run this many tasks on each node",
	  COUNT(desc.ntasks_per_node) },
	{ "tasks-per-node", 0, "N", NULL, ALIAS("ntasks-per-node") },
	{ "ntasks-per-socket", 0, "N", "run at most this many on each socket",
	  COUNT(desc.ntasks_per_socket) },
	{ "ntasks-per-core", 0, "N", "run at most this many on each core",
	  COUNT(desc.ntasks_per_core) },
	{ "distribution", 'm', "METHOD", "lay tasks out: block, cyclic, plane=N, arbitrary",
	  .apply = job_option_distribution, .variable = "DISTRIBUTION" },
	{ "overcommit", 'O', NULL, "let tasks share CPUs",
	  SETS(desc.overcommit, 1), .variable = "OVERCOMMIT" },
	{ "exclusive", 0, "[user]", "share no node with other jobs, or other users",
	  ONE_OF(desc.shared, MEANS(NULL, JOB_SHARED_NONE), MEANS("exclusive", JOB_SHARED_NONE),
		 MEANS("user", JOB_SHARED_USER), MEANS("mcs", JOB_SHARED_MCS),
		 MEANS("topo", JOB_SHARED_TOPO), MEANS("oversubscribe", JOB_SHARED_OK)),
	  .variable = "EXCLUSIVE" },
	{ "oversubscribe", 's', NULL, "share CPUs with other jobs, where allowed",
	  SETS(desc.shared, JOB_SHARED_OK) },
	{ "spread-job", 0, NULL, "use as many nodes as possible",
	  SETS_BIT(SPREAD_JOB), .variable = "SPREAD_JOB" },
	{ "use-min-nodes", 0, NULL, "prefer the low end of a range of nodes",
	  SETS_BIT(USE_MIN_NODES), .variable = "USE_MIN_NODES" },
	{ "no-kill", 'k', "[off]", "go on if one of the nodes fails",
	  ONE_OF(desc.kill_on_node_fail, MEANS(NULL, 0), MEANS("set", 0), MEANS("yes", 0),
		 MEANS("1", 0), MEANS("off", 1), MEANS("no", 1), MEANS("0", 1)),
	  .variable = "NO_KILL" },

	/* Which nodes */
	{ "nodelist", 'w', "HOSTS", "use these nodes", TEXT(desc.req_nodes) },
	{ "nodefile", 'F', "FILE", "use the nodes that this file lists", TEXT(node_file) },
	{ "exclude", 'x', "HOSTS", "avoid these nodes", TEXT(desc.exc_nodes) },
	{ "constraint", 'C', "FEATURES", "require features, such as intel&ib",
	  TEXT(desc.features), .variable = "CONSTRAINT" },
	{ "prefer", 0, "FEATURES", "try these features first", TEXT(desc.prefer) },
	{ "contiguous", 0, NULL, "use consecutive nodes", SETS(desc.contiguous, 1) },
	{ "mincpus", 0, "N", "take at least this many CPUs on each node", COUNT(desc.pn_min_cpus) },
	{ "sockets-per-node", 0, "N", "require this many sockets", COUNT(desc.sockets_per_node) },
	{ "cores-per-socket", 0, "N", "require this many cores", COUNT(desc.cores_per_socket) },
	{ "threads-per-core", 0, "N", "require, and use at most, this many threads",
	  COUNT(desc.threads_per_core), .variable = "THREADS_PER_CORE" },
	{ "extra-node-info", 'B', "S[:C[:T]]", "require sockets, cores and threads",
	  .apply = job_option_node_info },
	{ "hint", 0, "KIND", "compute_bound, memory_bound or [no]multithread",
	  .apply = job_option_hint, .variable = "HINT" },
	{ "tmp", 0, "SIZE", "require this much temporary disk", .apply = job_option_tmp },

	/* Memory, GPUs and licenses */
	{ "mem", 0, "SIZE", "take this much memory on each node; 0 is all",
	  AT(job_option_megabytes, mem_per_node_mb), .variable = "MEM_PER_NODE" },
	{ "mem-per-cpu", 0, "SIZE", "take this much memory for each CPU",
	  AT(job_option_megabytes, mem_per_cpu_mb), .variable = "MEM_PER_CPU" },
	{ "mem-per-gpu", 0, "SIZE", "take this much memory for each GPU",
	  AT(job_option_megabytes, mem_per_gpu_mb), .variable = "MEM_PER_GPU" },
	{ "gres", 0, "NAME[:TYPE][:N],...", "take generic resources on each node",
	  .apply = job_option_gres, .variable = "GRES" },
	{ "gpus", 'G', "[TYPE:]N", "take this many GPUs in all", TEXT(gpus), .variable = "GPUS" },
	{ "gpus-per-node", 0, "[TYPE:]N", "take GPUs on each node",
	  TEXT(gpus_per_node), .variable = "GPUS_PER_NODE" },
	{ "gpus-per-socket", 0, "[TYPE:]N", "take GPUs on each socket",
	  TEXT(gpus_per_socket), .variable = "GPUS_PER_SOCKET" },
	{ "gpus-per-task", 0, "[TYPE:]N", "take GPUs for each task",
	  TEXT(gpus_per_task), .variable = "GPUS_PER_TASK" },
	{ "cpus-per-gpu", 0, "N", "take this many CPUs for each GPU",
	  COUNT(cpus_per_gpu), .variable = "CPUS_PER_GPU" },
	{ "ntasks-per-gpu", 0, "N", "run this many tasks for each GPU",
	  COUNT(desc.ntasks_per_tres) },
	{ "tres-per-task", 0, "LIST", "take for each task, such as cpu=2,gres/gpu=1",
	  TEXT(tres_per_task), .variable = "TRES_PER_TASK" },
	{ "gres-flags", 0, "LIST", NULL,
	  ANY_OF(desc.bitflags,
		 { "enforce-binding", GRES_ENFORCE_BIND, GRES_DISABLE_BIND },
		 { "disable-binding", GRES_DISABLE_BIND, GRES_ENFORCE_BIND },
		 { "one-task-per-sharing", GRES_ONE_TASK_PER_SHARING, GRES_MULT_TASKS_PER_SHARING },
		 { "multiple-tasks-per-sharing", GRES_MULT_TASKS_PER_SHARING,
		   GRES_ONE_TASK_PER_SHARING },
		 { "allow-task-sharing", GRES_ALLOW_TASK_SHARING, 0 }),
	  .variable = "GRES_FLAGS" },
	{ "licenses", 'L', "NAME[:N],...", "take licenses", TEXT(desc.licenses) },
	{ "gpu-bind", 0, "METHOD", "bind each task of a step to GPUs",
	  TEXT(gpu_bind), .variable = "GPU_BIND" },
	{ "tres-bind", 0, "METHOD", "bind each task of a step to generic resources",
	  TEXT(tres_bind), .variable = "TRES_BIND" },
	{ "mem-bind", 0, "METHOD", "bind each task of a step to memory",
	  TEXT(mem_bind), .variable = "MEM_BIND" },

	/* Files and surroundings */
	{ "chdir", 'D', "FOLDER", "run in this folder", TEXT(desc.work_dir) },
	{ "output", 'o', "FILE", "write standard output here",
	  TEXT(desc.std_out), .only = FOR_SBATCH | FOR_SRUN },
	{ "error", 'e', "FILE", "write standard error here",
	  TEXT(desc.std_err), .only = FOR_SBATCH | FOR_SRUN },
	{ "input", 'i', "FILE", "read standard input from here",
	  TEXT(desc.std_in), .only = FOR_SBATCH | FOR_SRUN },
	{ "open-mode", 0, "append|truncate", "keep or drop what the output files hold",
	  ONE_OF(desc.open_mode, MEANS("append", OPEN_MODE_APPEND), MEANS("a", OPEN_MODE_APPEND),
		 MEANS("truncate", OPEN_MODE_TRUNCATE), MEANS("t", OPEN_MODE_TRUNCATE)),
	  .variable = "OPEN_MODE", .only = FOR_SBATCH | FOR_SRUN },
	{ "export", 0, "ALL|NONE|NIL|LIST", "pass on these environment variables",
	  TEXT(export), .only = FOR_SBATCH | FOR_SRUN },
	{ "propagate", 0, "[LIMITS]", "pass on these resource limits",
	  .apply = job_option_propagate, .only = FOR_SBATCH | FOR_SRUN },
	{ "mail-type", 0, "EVENTS", "send mail on BEGIN, END, FAIL, ALL and the like",
	  ANY_OF(desc.mail_type, MEANS("NONE", 0), { "ALL", MAIL_ALL, 0 },
		 { "BEGIN", MAIL_JOB_BEGIN, 0 }, { "END", MAIL_JOB_END, 0 },
		 { "FAIL", MAIL_JOB_FAIL, 0 }, { "REQUEUE", MAIL_JOB_REQUEUE, 0 },
		 { "INVALID_DEPEND", MAIL_INVALID_DEPEND, 0 }, { "STAGE_OUT", MAIL_JOB_STAGE_OUT, 0 },
		 { "TIME_LIMIT", MAIL_JOB_TIME100, 0 }, { "TIME_LIMIT_90", MAIL_JOB_TIME90, 0 },
		 { "TIME_LIMIT_80", MAIL_JOB_TIME80, 0 }, { "TIME_LIMIT_50", MAIL_JOB_TIME50, 0 },
		 { "ARRAY_TASKS", MAIL_ARRAY_TASKS, 0 }) },
	{ "mail-user", 0, "ADDRESS", "send that mail here", TEXT(desc.mail_user) },
	{ "quiet", 'Q', NULL, "print only errors", FLAG(quiet) },
	{ "verbose", 'v', NULL, "list the options that are in effect",
	  AT(option_count, verbosity), .variable = "DEBUG" },

	/* Always met: nodes are ready before a job starts, never reboot, and share one switch. */
	{ "wait-all-nodes", 0, "0|1", NULL,
	  ONE_OF(desc.wait_all_nodes, MEANS("0", 0), MEANS("1", 1)),
	  .variable = "WAIT_ALL_NODES", .only = FOR_SBATCH | FOR_SALLOC },
	{ "delay-boot", 0, "MINUTES", .apply = job_option_delay_boot, .variable = "DELAY_BOOT" },
	{ "switches", 0, "N[@TIME]", .apply = job_option_switches, .variable = "REQ_SWITCH" },

	/* What Spur lacks */
	{ "acctg-freq", 0, "LIST", REFUSED("the cluster sets how often usage is measured"),
	  .variable = "ACCTG_FREQ" },
	{ "bb", 0, "SPEC", NO_BURST_BUFFERS, .variable = "BURST_BUFFER" },
	{ "bbf", 0, "FILE", NO_BURST_BUFFERS },
	{ "cluster-constraint", 0, "LIST", REFUSED("Spur has no federations") },
	{ "consolidate-segments", NO_SEGMENTS },
	{ "container", 0, "BUNDLE", NO_OCI, .variable = "CONTAINER" },
	{ "container-id", 0, "ID", NO_OCI, .variable = "CONTAINER_ID" },
	{ "core-spec", 'S', "N", NO_SPECIAL_CORES, .variable = "CORE_SPEC" },
	{ "cpu-freq", 0, "RANGE", REFUSED("Spur sets no CPU frequencies") },
	{ "gpu-freq", 0, "LIST", REFUSED("Spur sets no GPU frequencies"), .variable = "GPU_FREQ" },
	{ "mcs-label", 0, "LABEL", REFUSED("Spur has no security labels") },
	{ "network", 0, "TYPE", REFUSED("Spur configures no interconnect"), .variable = "NETWORK" },
	{ "oom-kill-step", 0, "[0|1]", REFUSED("the cluster sets what a lack of memory ends") },
	{ "profile", 0, "TYPES", .apply = job_option_profile, .variable = "PROFILE",
	  .data = "Spur records no profiles" },
	{ "reboot", REFUSED("Spur reboots no nodes") },
	{ "resv-ports", 0, "[N]", REFUSED("Spur reserves no ports") },
	{ "segment", 0, "N", NO_SEGMENTS, .variable = "SEGMENT_SIZE" },
	{ "spread-segments", NO_SEGMENTS },
	{ "stepmgr", REFUSED("the controller manages every step") },
	{ "thread-spec", 0, "N", NO_SPECIAL_CORES, .variable = "THREAD_SPEC" },
	{ "x11", 0, "[NODES]", REFUSED("Spur forwards no X11 connections"),
	  .only = FOR_SALLOC | FOR_SRUN },
};
/* clang-format on */

const size_t job_option_row_count = ARRAY_SIZE(job_option_rows);
