/* slurm.conf and its companions, read and checked. A loaded configuration never changes. */
#pragma once
#include "base/address.h"
#include "base/record.h"
#include "model/node.h"
#include "model/partition.h"
#include "model/tres.h"

/* Input past one of these is refused. slurm.conf(5) states them. */
enum {
	CONFIG_MOST_BYTES = 32 << 20, /* in a file and all that it includes */
	CONFIG_MOST_FILES = 4096,
	CONFIG_MOST_INCLUDE_DEPTH = 16,
	CONFIG_MOST_NODES = 1 << 17,
	CONFIG_MOST_PARTITIONS = 4096,
	CONFIG_MOST_NODE_SETS = 4096,
	CONFIG_MOST_MENTIONS = 1 << 24, /* of nodes and devices, once every list is expanded */
	CONFIG_MOST_NODE_DEVICES = 1024,
	CONFIG_MOST_DEVICES = 1 << 21,
};

/* Which cluster a process belongs to. Exactly one member is set, and it is an absolute path. */
struct config_source {
	char *file; /* a slurm.conf */
	char *home; /* a personal cluster's folder, which may not exist yet */
};

/*
 * Fills an empty source from `path` or, if that is NULL, from the environment and the usual
 * places. A file that is named but missing, and the signs of a configless cluster, are errors.
 */
int config_locate(struct config_source *source, const char *path, struct error *err);
void config_source_clear(struct config_source *source);

/* What SchedulerParameters sets. */
struct scheduler_settings {
	bool backfill;		  /* SchedulerType=sched/backfill */
	uint32_t queue_depth;	  /* default_queue_depth */
	uint32_t requeue_delay_s; /* requeue_delay */
	bool user_top;		  /* enable_user_top */
	bool kill_invalid_depend; /* also in DependencyParameters */
	uint32_t bf_max_job_test, bf_max_job_user,
		bf_max_job_part; /* 0 is no limit for the last two */
	uint32_t bf_window_minutes;
};

/* The words of AccountingStorageEnforce. Each of the others implies the first. */
enum {
	ENFORCE_ASSOCIATIONS = 1 << 0,
	ENFORCE_LIMITS = 1 << 1,
	ENFORCE_QOS = 1 << 2,
	ENFORCE_SAFE = 1 << 3,
};

/* Words of that key too, but they enforce nothing: what history leaves out. */
enum { OMIT_JOBS = 1 << 8, OMIT_STEPS = 1 << 9 };

#define NO_ACCOUNTING_STORAGE "accounting_storage/none"

struct accounting_settings {
	char *storage_type;   /* AccountingStorageType */
	uint32_t purge_hours; /* PurgeJobAfter, or 0 */
	uint16_t omitted;     /* OMIT_* */
	uint16_t kept;	      /* AccountingStoreFlags: CONF_FLAG_SJS and CONF_FLAG_SJE */
	uint16_t enforce;
	char *tres;		    /* AccountingStorageTRES */
	uint32_t half_life_minutes; /* PriorityDecayHalfLife; 0 for no decay */
	uint16_t reset_period;	    /* PRIORITY_RESET_* */
	uint16_t priority_flags;    /* PRIORITY_FLAGS_* */
	uint32_t wall_window_days;  /* GrpWallWindowDays, or 0 */
};

/* The priority plugin reads most of these for itself. */
struct priority_settings {
	uint32_t age, association, fair_share, size, partition, qos; /* the weights */
	char *tres_weights, *parameters;
	uint32_t max_age_minutes, period_minutes, dampening;
	bool favor_small;
};

struct preempt_settings {
	char *type;
	uint16_t mode; /* PREEMPT_MODE_* */
	uint32_t exempt_s;
	bool youngest_first, send_user_signal;
	/* IdleFill. A ceiling of 0 is none. */
	bool lends;
	uint32_t loan_exempt_s;
	double most_loan_factor, most_loan_fraction;
};

/* A daemon's certificate and its key. Either path may be NULL. */
struct certificate_files {
	char *certificate, *key;
};

/* How hosts reach each other and prove who they are. A string is NULL unless it has a default. */
struct network_settings {
	char *auth_type, *auth_alt_types, *tls_type;
	char *munge_socket, *jwt_key_file, *user_claim;
	uint32_t credential_ttl_s, longest_token_s; /* 0 is MUNGE's default, and no limit */
	bool no_user_tokens;			    /* disable_token_creation */
	struct certificate_files controller_files, agent_files;
	char *controller_address; /* SlurmctldAddr */
	uint32_t connect_timeout_s;
	bool controller_on_own_address, agent_on_own_address; /* and not on every one */
};

/* What is served over HTTP. An address with no port is off. */
struct web_settings {
	struct address metrics, rest;
	bool high_cardinality;
	struct certificate_files rest_files;
};

/* What runs around jobs and tasks, and to check nodes. */
struct hook_settings {
	struct strings prolog, epilog, controller_prolog, controller_epilog; /* patterns of paths */
	char *task_prolog, *task_epilog, *health_check;
	uint32_t timeout_s, prolog_timeout_s, epilog_timeout_s; /* 0 is none, or else the first */
	uint32_t health_interval_s;
	uint16_t health_states; /* HEALTH_CHECK_* */
	bool no_hold_on_failure;
};

enum { TASK_AFFINITY = 1 << 0, TASK_CGROUP = 1 << 1 };
enum cgroup_version { CGROUPS_AS_MOUNTED, CGROUPS_V1, CGROUPS_V2, CGROUPS_DISABLED };
enum {
	CONSTRAIN_CORES = 1 << 0,
	CONSTRAIN_DEVICES = 1 << 1,
	CONSTRAIN_RAM = 1 << 2,
	CONSTRAIN_SWAP = 1 << 3,
	CONSTRAIN_MEMORY = CONSTRAIN_RAM | CONSTRAIN_SWAP,
};

/* How nodes hold jobs to what they were given. From `version` on, it is cgroup.conf. */
struct contain_settings {
	bool tracks;		/* ProctrackType=proctrack/cgroup */
	uint8_t task_plugins;	/* TASK_* */
	uint32_t binding;	/* TaskPluginParam, as a cpu_bind_type_t */
	uint32_t fallback_unit; /* its Autobind: CPU_AUTO_BIND_TO_* */

	uint8_t version;
	char *mountpoint;
	uint8_t constraints; /* CONSTRAIN_*; none without task/cgroup */
	double ram_percent, swap_percent, most_ram_percent, most_swap_percent;
	uint64_t least_ram_mb;
	uint16_t swappiness; /* or INFINITE16 */
};

/* Whether it matters which CPUs a step has, and not only how many. */
static inline bool contain_places_tasks(const struct contain_settings *settings)
{
	return settings->task_plugins != 0;
}

struct config {
	struct config_source source;
	char *cluster_name;
	struct strings controller_hosts;     /* the primary first */
	struct strings controller_addresses; /* one for each host: its name, unless one is given */
	uint16_t controller_port;
	/* The controller's local socket: a path, or "@" and a name in the abstract namespace. */
	char *socket_path;
	uid_t slurm_user, slurmd_user;
	uint32_t message_timeout_s, slurmd_timeout_s;
	struct network_settings network;
	struct web_settings web;
	char *plugin_dir;     /* folders joined by colons */
	char *plugstack_file; /* NULL for the usual; see plugstack_path */
	char *state_folder;
	/* The defaults of srun. */
	uint32_t wait_time_s;
	bool kill_on_bad_exit;
	char *srun_prolog, *srun_epilog;

	/* The rest is read only for CONFIG_DAEMON. */
	char *controller_pid_file, *controller_log_file;      /* a log file may be NULL */
	char *spool_folder, *agent_pid_file, *agent_log_file; /* see config_node_path */
	int controller_log_level, agent_log_level;
	bool logs_starts;		   /* SlurmSchedLogLevel */
	uint16_t agent_port;		   /* of a node that names none; 0 for any */
	char *select_type, *priority_type; /* such as "select/cons_tres" */
	struct strings job_submit_types;
	uint16_t select_type_param; /* SELECT_CORE, SELECT_MEMORY and so on */
	struct scheduler_settings scheduler;
	struct priority_settings priority;
	struct preempt_settings preemption;
	struct accounting_settings accounting;
	uint32_t idle_exit_s; /* a personal cluster's; 0 for any other */

	uint32_t first_job_id, max_job_id, max_job_count, max_array_size, min_job_age_s;
	uint32_t kill_wait_s, completing_timeout_s;
	uint16_t over_time_limit;		   /* in minutes, or INFINITE16 */
	uint64_t def_mem_per_cpu, max_mem_per_cpu; /* as in struct partition */
	uint64_t def_cpu_per_gpu, def_mem_per_gpu; /* 0 is none */
	uint16_t enforce_part_limits;		   /* PARTITION_ENFORCE_* */
	uint16_t private_data;			   /* PRIVATE_DATA_* */
	uint8_t return_to_service;
	bool job_requeue, job_file_append, disable_root_jobs;
	bool config_overrides; /* believe the node lines, whatever the hardware says */
	char *mail_program, *mail_domain;
	char *propagate_limits, *propagate_limits_except;
	struct hook_settings hooks;
	struct contain_settings contain;
	uint32_t max_step_count, max_tasks_per_node;
	uint32_t sample_interval_s; /* at which the memory of tasks is measured; 0 for never */
	char *mpi_default;	    /* such as "pmix"; NULL for none */
	char *gres_types;
	struct tres_list licenses;

	VEC(struct node) nodes;		  /* by hostname_compare, with every default filled in */
	VEC(struct partition) partitions; /* in the file's order, over partition_defaults() */
	struct strings notes;		  /* a sentence for each thing accepted but not used */
	char **written;			  /* private: each global key's value as the file has it */

	struct config *base;	   /* what config_extend added nodes to, or NULL */
	struct document *document; /* private: the lines that were read, for config_extend */
	uint32_t borrowers;	   /* private: the configurations whose base this is */
};

enum config_scope {
	CONFIG_CLIENT, /* enough to reach the controller, at no cost for each node */
	CONFIG_DAEMON,
};

/* The caller owns the result. A refusal names the file, the line and the cure. */
struct config *config_load(const struct config_source *source, enum config_scope scope,
			   struct error *err);
void config_free(struct config *config);
DEFINE_CLEANUP(config, config_free);

/* Nodes that slurm.conf lacks. All of it is borrowed. */
struct node_additions {
	VEC(const struct node *) nodes; /* from an earlier extension; slurm.conf's namesakes win */
	const char *line;		/* NULL, or a NodeName line for nodes that are new */
};

/*
 * What a CONFIG_DAEMON configuration would be with these nodes in place of any that it had added.
 * slurm.conf is not read again, but gres.conf is. The caller owns the result, and may free the two
 * in either order. A name in `line` that is taken is EEXIST.
 */
struct config *config_extend(struct config *config, const struct node_additions *additions,
			     struct error *err);
bool config_node_is_added(const struct config *config, const char *name);

/* The configuration as its files alone have it. */
static inline const struct config *config_base(const struct config *config)
{
	return config->base ? config->base : config;
}

/* A global key's value as the file has it, or NULL. */
const char *config_written(const struct config *config, const char *key);

static inline bool config_preempts(const struct config *config)
{
	return strcmp(config->preemption.type, "preempt/none") != 0;
}

/* The index of the node of that name, or -1. */
ssize_t config_find_node(const struct config *config, const char *name);

/* A global key's value as the file has it, or NULL. */
const char *config_written(const struct config *config, const char *key);

/* Expands %n and %h in one of an agent's paths. The caller frees the result. */
char *config_node_path(const char *pattern, const struct node *node);

/* Calls `visit` for each setting by name, worded as `scontrol show config` does. */
void config_walk_settings(const struct config *config,
			  void (*visit)(const char *key, const char *value, void *context),
			  void *context);

/* The same for what Spur uses of cgroup.conf. */
void config_walk_cgroup_settings(const struct config *config,
				 void (*visit)(const char *key, const char *value, void *context),
				 void *context);

/*
 * One of those settings, by its name in any case, at no more than CONFIG_CLIENT's cost. A personal
 * cluster need never have started. The caller frees the result. An unknown key is EINVAL.
 */
char *config_read_setting(const struct config_source *source, const char *key, struct error *err);
/* The same for a client, which reads the files again only for a key that it has not loaded. */
char *config_recall_setting(const struct config *config, const char *key, struct error *err);

/* Fewer than three controllers could not outvote one that is cut off. */
enum { LEAST_REPLICAS = 3 };

static inline bool config_is_replicated(const struct config *config)
{
	return config->controller_hosts.count >= LEAST_REPLICAS;
}
