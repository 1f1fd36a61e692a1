/* The configuration that the controller is running with. */
#ifndef SLURM_API_CONFIG_H
#define SLURM_API_CONFIG_H

#include <slurm/api/common.h>
#include <slurm/api/debug.h>
#include <slurm/api/list.h>
#include <slurm/api/node.h>
#include <slurm/api/partition.h>
#include <slurm/api/placement.h>
#include <slurm/api/priority.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a configuration file is to be read. */
#define PARSE_FLAGS_IGNORE_NEW        SLURM_BIT(0)
#define PARSE_FLAGS_CHECK_PERMISSIONS SLURM_BIT(1)
#define PARSE_FLAGS_INCLUDE_ONLY      SLURM_BIT(2)

/* EnforcePartLimits. */
#define PARTITION_ENFORCE_NONE 0
#define PARTITION_ENFORCE_ALL  1
#define PARTITION_ENFORCE_ANY  2

/* PrivateData: what users may not see of one another. */
#define PRIVATE_DATA_JOBS         SLURM_BIT(0)
#define PRIVATE_DATA_NODES        SLURM_BIT(1)
#define PRIVATE_DATA_PARTITIONS   SLURM_BIT(2)
#define PRIVATE_DATA_USAGE        SLURM_BIT(3)
#define PRIVATE_DATA_USERS        SLURM_BIT(4)
#define PRIVATE_DATA_ACCOUNTS     SLURM_BIT(5)
#define PRIVATE_DATA_RESERVATIONS SLURM_BIT(6)
#define PRIVATE_DATA_EVENTS       SLURM_BIT(8)

/* PropagatePrioProcess. */
#define PROP_PRIO_OFF   0x00
#define PROP_PRIO_ON    0x01
#define PROP_PRIO_NICER 0x02

/* ReconfigFlags. */
#define RECONFIG_KEEP_PART_INFO           SLURM_BIT(0)
#define RECONFIG_KEEP_PART_STAT           SLURM_BIT(1)
#define RECONFIG_KEEP_POWER_SAVE_SETTINGS SLURM_BIT(2)

/* HealthCheckNodeState. */
#define HEALTH_CHECK_NODE_IDLE            SLURM_BIT(0)
#define HEALTH_CHECK_NODE_ALLOC           SLURM_BIT(1)
#define HEALTH_CHECK_NODE_MIXED           SLURM_BIT(2)
#define HEALTH_CHECK_NODE_NONDRAINED_IDLE SLURM_BIT(3)
#define HEALTH_CHECK_NODE_ANY             0xff
#define HEALTH_CHECK_CYCLE                SLURM_BIT(8)
#define HEALTH_CHECK_START_ONLY           SLURM_BIT(9)

/* PrologFlags. */
#define PROLOG_FLAG_ALLOC                 0x01
#define PROLOG_FLAG_NOHOLD                0x02
#define PROLOG_FLAG_CONTAIN               0x04
#define PROLOG_FLAG_SERIAL                0x08
#define PROLOG_FLAG_X11                   0x10
#define PROLOG_FLAG_DEFER_BATCH           0x20
#define PROLOG_FLAG_FORCE_REQUEUE_ON_FAIL 0x40
#define PROLOG_FLAG_RUN_IN_JOB            0x80

/* Settings that are on or off, gathered in conf_flags. */
#define CONF_FLAG_OR            SLURM_BIT(0) /* SlurmdParameters=config_overrides */
#define CONF_FLAG_SJC           SLURM_BIT(1) /* AccountingStoreFlags=job_comment */
#define CONF_FLAG_DRJ           SLURM_BIT(2) /* DisableRootJobs */
#define CONF_FLAG_ASRU          SLURM_BIT(3) /* AllowSpecResourcesUsage */
#define CONF_FLAG_PAM           SLURM_BIT(4) /* UsePAM */
#define CONF_FLAG_WCKEY         SLURM_BIT(5) /* TrackWCKey */
#define CONF_FLAG_IPV4_ENABLED  SLURM_BIT(6)
#define CONF_FLAG_IPV6_ENABLED  SLURM_BIT(7)
#define CONF_FLAG_SJX           SLURM_BIT(8)  /* AccountingStoreFlags=job_extra */
#define CONF_FLAG_SJS           SLURM_BIT(9)  /* AccountingStoreFlags=job_script */
#define CONF_FLAG_SJE           SLURM_BIT(10) /* AccountingStoreFlags=job_env */
#define CONF_FLAG_L3CSOCK       SLURM_BIT(11) /* SlurmdParameters=l3cache_as_socket */
#define CONF_FLAG_NNSOCK        SLURM_BIT(12) /* SlurmdParameters=numa_node_as_socket */
#define CONF_FLAG_ECORE         SLURM_BIT(13) /* SlurmdParameters=allow_ecores */
#define CONF_FLAG_SHR           SLURM_BIT(14)
#define CONF_FLAG_CONTAIN_SPANK SLURM_BIT(15)
#define CONF_FLAG_NO_STDIO      SLURM_BIT(16) /* AccountingStoreFlags=no_stdio */
#define CONF_FLAG_DISABLE_HTTP  SLURM_BIT(17)

/*
 * The settings of slurm.conf, most under a name close to their own. Durations are in seconds unless
 * marked. An array's length is in the _cnt member named after it.
 */
typedef struct {
	time_t last_update;
	char *accounting_storage_tres;
	uint16_t accounting_storage_enforce;
	char *accounting_storage_backup_host;
	char *accounting_storage_ext_host;
	char *accounting_storage_host;
	char *accounting_storage_params;
	char *accounting_storage_pass;
	uint16_t accounting_storage_port;
	char *accounting_storage_type;
	void *acct_gather_conf; /* A list of name and value pairs */
	char *acct_gather_energy_type;
	char *acct_gather_profile_type;
	char *acct_gather_interconnect_type;
	char *acct_gather_filesystem_type;
	uint16_t acct_gather_node_freq;
	char *authalttypes;
	char *authinfo;
	char *authalt_params;
	char *authtype;
	uint16_t batch_start_timeout;
	char *bb_type;
	char *bcast_exclude;
	char *bcast_parameters;
	time_t boot_time; /* When the controller started */
	char *certgen_params;
	char *certgen_type;
	char *certmgr_params;
	char *certmgr_type;
	void *cgroup_conf; /* A list of name and value pairs */
	char *cli_filter_params;
	char *cli_filter_plugins;
	uint16_t cluster_id;
	char *cluster_name;
	char *comm_params;
	uint16_t complete_wait;
	uint32_t conf_flags; /* CONF_FLAG_* */
	char **control_addr;
	uint32_t control_cnt; /* Length of control_addr and control_machine */
	char **control_machine;
	uint32_t cpu_freq_def;
	uint32_t cpu_freq_govs;
	char *cred_type;
	char *data_parser_parameters;
	uint64_t debug_flags;     /* DEBUG_FLAG_* */
	uint64_t def_mem_per_cpu; /* MiB for each node, or for each CPU with MEM_PER_CPU */
	char *dependency_params;
	uint16_t eio_timeout;
	uint16_t enforce_part_limits; /* PARTITION_ENFORCE_* */
	char **epilog;
	uint32_t epilog_cnt;
	uint32_t epilog_msg_time; /* Microseconds */
	char **epilog_slurmctld;
	uint32_t epilog_slurmctld_cnt;
	uint16_t epilog_timeout;
	char *fed_params;
	uint32_t first_job_id;
	uint16_t fs_dampening_factor;
	uint16_t getnameinfo_cache_timeout;
	char *gres_plugins;
	uint16_t group_time;
	uint16_t group_force;
	char *gpu_freq_def;
	char *hash_plugin;
	uint32_t hash_val;
	uint16_t health_check_interval;
	uint16_t health_check_node_state; /* HEALTH_CHECK_* */
	char *health_check_program;
	char *http_parser_type;
	uint32_t host_unreach_retry_count;
	uint16_t inactive_limit;
	char *interactive_step_opts;
	char *job_acct_gather_freq;
	char *job_acct_gather_type;
	char *job_acct_gather_params;
	uint16_t job_acct_oom_kill;
	char *job_comp_host;
	char *job_comp_loc;
	char *job_comp_params;
	char *job_comp_pass;
	char *job_comp_pass_script;
	uint32_t job_comp_port;
	char *job_comp_type;
	char *job_comp_user;
	char *namespace_plugin;
	list_t *job_defaults_list; /* job_defaults_t */
	uint16_t job_file_append;
	uint16_t job_requeue;
	char *job_submit_plugins;
	uint32_t keepalive_interval;
	uint32_t keepalive_probes;
	uint32_t keepalive_time;
	uint16_t kill_on_bad_exit;
	uint16_t kill_wait;
	char *launch_params;
	char *licenses;
	uint16_t log_fmt; /* LOG_FMT_* */
	char *mail_domain;
	char *mail_prog;
	uint32_t max_array_sz;
	uint32_t max_batch_requeue;
	uint32_t max_dbd_msgs;
	uint32_t max_job_cnt;
	uint32_t max_job_id;
	uint64_t max_mem_per_cpu; /* Encoded as def_mem_per_cpu is */
	uint32_t max_node_cnt;
	uint32_t max_step_cnt;
	uint16_t max_tasks_per_node;
	char *mcs_plugin;
	char *mcs_plugin_params;
	char *metrics_type;
	uint32_t min_job_age;
	void *mpi_conf; /* A list of name and value pairs */
	char *mpi_default;
	char *mpi_params;
	uint16_t msg_timeout;
	uint32_t next_job_id;
	void *node_features_conf;
	char *node_features_plugins;
	uint16_t over_time_limit; /* Minutes */
	char *plugindir;
	char *plugstack;
	uint32_t preempt_exempt_time; /* Seconds */
	uint16_t preempt_mode;        /* PREEMPT_MODE_* */
	char *preempt_params;
	char *preempt_type;
	char *prep_params;
	char *prep_plugins;
	uint32_t priority_decay_hl; /* PriorityDecayHalfLife */
	uint32_t priority_calc_period;
	uint16_t priority_favor_small;
	uint16_t priority_flags; /* PRIORITY_FLAGS_* */
	uint32_t priority_max_age;
	char *priority_params;
	uint16_t priority_reset_period; /* PRIORITY_RESET_* */
	char *priority_type;
	uint32_t priority_weight_age;
	uint32_t priority_weight_assoc;
	uint32_t priority_weight_fs;
	uint32_t priority_weight_js;
	uint32_t priority_weight_part;
	uint32_t priority_weight_qos;
	char *priority_weight_tres;
	uint16_t private_data; /* PRIVATE_DATA_* */
	char *proctrack_type;
	char **prolog;
	uint32_t prolog_cnt;
	char **prolog_slurmctld;
	uint32_t prolog_slurmctld_cnt;
	uint16_t prolog_timeout;
	uint16_t propagate_prio_process; /* PROP_PRIO_* */
	uint16_t prolog_flags;           /* PROLOG_FLAG_* */
	char *propagate_rlimits;
	char *propagate_rlimits_except;
	char *reboot_program;
	uint16_t reconfig_flags; /* RECONFIG_* */
	char *requeue_exit;
	char *requeue_exit_hold;
	char *resume_fail_program;
	char *resume_program;
	uint16_t resume_rate; /* Nodes a minute */
	uint16_t resume_timeout;
	char *resv_epilog;
	uint16_t resv_over_run; /* Minutes */
	char *resv_prolog;
	uint16_t ret2service; /* ReturnToService */
	char *sched_logfile;
	uint16_t sched_log_level;
	char *sched_params;
	uint16_t sched_time_slice;
	char *schedtype;
	char *scron_params;
	char *select_type;
	void *select_conf_key_pairs;
	uint16_t select_type_param; /* select_type_flags_t */
	char *site_factor_plugin;
	char *site_factor_params;
	char *slurm_conf; /* The path of the file */
	uint32_t slurm_user_id;
	char *slurm_user_name;
	uint32_t slurmd_user_id;
	char *slurmd_user_name;
	char *slurmctld_addr;
	uint16_t slurmctld_debug;
	char *slurmctld_logfile;
	char *slurmctld_pidfile;
	uint32_t slurmctld_port;
	uint16_t slurmctld_port_count;
	char *slurmctld_primary_off_prog;
	char *slurmctld_primary_on_prog;
	uint16_t slurmctld_syslog_debug;
	uint16_t slurmctld_timeout;
	char *slurmctld_params;
	uint16_t slurmd_debug;
	char *slurmd_logfile;
	char *slurmd_params;
	char *slurmd_pidfile;
	uint32_t slurmd_port;
	char *slurmd_spooldir;
	uint16_t slurmd_syslog_debug;
	uint16_t slurmd_timeout;
	char *srun_epilog;
	uint16_t *srun_port_range; /* First and last, or NULL */
	char *srun_prolog;
	char *state_save_location;
	char *suspend_exc_nodes;
	char *suspend_exc_parts;
	char *suspend_exc_states;
	char *suspend_program;
	uint16_t suspend_rate; /* Nodes a minute */
	uint32_t suspend_time;
	uint16_t suspend_timeout;
	char *switch_type;
	char *switch_param;
	char *task_epilog;
	char *task_plugin;
	uint32_t task_plugin_param; /* cpu_bind_type_t */
	char *task_prolog;
	char *tls_params;
	char *tls_type;
	uint16_t tcp_timeout;
	char *tmp_fs;
	char *topology_param;
	char *topology_plugin;
	uint16_t tree_width;
	char *unkillable_program;
	uint16_t unkillable_timeout;
	char *url_parser_type;
	char *version;
	uint16_t vsize_factor; /* Percent */
	uint16_t wait_time;
	char *x11_params;
} slurm_conf_t;

/* Loads the configuration. On success, the caller releases *conf. */
int slurm_load_ctl_conf(time_t update_time, slurm_conf_t **conf);
void slurm_free_ctl_conf(slurm_conf_t *conf);

/* Prints it as "scontrol show config" does. */
void slurm_print_ctl_conf(FILE *out, slurm_conf_t *conf);

/* Writes it to a new file in the syntax of slurm.conf, as "scontrol write config" does. */
void slurm_write_ctl_conf(slurm_conf_t *conf, node_info_msg_t *nodes,
                          partition_info_msg_t *partitions);

/* The settings as a list_t of name and value pairs, for the caller to destroy. */
void *slurm_ctl_conf_2_key_pairs(slurm_conf_t *conf);

/* Prints such a list under title. */
void slurm_print_key_pairs(FILE *out, void *key_pairs, char *title);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_CONFIG_H */
