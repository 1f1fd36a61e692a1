/* Reading jobs from the controller. */
#ifndef SLURM_API_JOB_H
#define SLURM_API_JOB_H

#include <slurm/api/common.h>
#include <slurm/api/job_desc.h>
#include <slurm/api/job_reason.h>
#include <slurm/api/job_state.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The cores and memory that a job holds on each node. Opaque. */
typedef struct job_resources job_resources_t;

/* A job, or the tasks of an array that have not yet been given records of their own. */
typedef struct job_info {
	char *account;
	time_t accrue_time; /* When it began to gain age priority */
	char *admin_comment;
	char *alloc_node; /* The submitting host */
	uint32_t alloc_sid;
	bitstr_t *array_bitmap;
	uint32_t array_job_id;    /* 0 unless part of an array */
	uint32_t array_task_id;   /* NO_VAL unless a single task */
	uint32_t array_max_tasks; /* The most that may run at once */
	char *array_task_str;     /* The tasks that this record stands for */
	uint32_t assoc_id;
	char *batch_features;
	uint16_t batch_flag; /* Not 0 for a batch job */
	char *batch_host;    /* The node that runs the script */
	uint64_t bitflags;   /* Job flags, from KILL_INV_DEP on */
	uint16_t boards_per_node;
	char *burst_buffer;
	char *burst_buffer_state;
	char *cluster;
	char *cluster_features;
	char *command;
	char *comment;
	char *container;
	char *container_id;
	uint16_t contiguous;
	uint16_t core_spec;
	uint16_t cores_per_socket;
	double billable_tres;
	uint16_t cpus_per_task;
	uint32_t cpu_freq_min; /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	char *cpus_per_tres;
	char *cronspec;
	time_t deadline;
	uint32_t delay_boot; /* Seconds */
	char *dependency;
	uint32_t derived_ec; /* Highest wait status of any step */
	time_t eligible_time;
	time_t end_time; /* Actual or expected */
	char *exc_nodes;
	int32_t *exc_node_inx; /* As node_inx */
	uint32_t exit_code;    /* Wait status */
	char *extra;
	char *failed_node;
	char *features;
	char *fed_origin_str;
	uint64_t fed_siblings_active;
	char *fed_siblings_active_str;
	uint64_t fed_siblings_viable;
	char *fed_siblings_viable_str;
	uint32_t gres_detail_cnt;
	char **gres_detail_str; /* One for each node, with SHOW_DETAIL */
	char *gres_total;
	uint32_t group_id;
	uint32_t het_job_id; /* 0 unless heterogeneous */
	char *het_job_id_set;
	uint32_t het_job_offset;
	job_resources_t *job_resrcs; /* With SHOW_DETAIL */
	char *job_size_str;
	uint32_t job_state; /* enum job_states and flags */
	time_t last_sched_eval;
	char *licenses;
	char *licenses_allocated;
	uint16_t mail_type; /* MAIL_* */
	char *mail_user;
	uint32_t max_cpus;
	uint32_t max_nodes;
	char *mcs_label;
	char *mem_per_tres;
	char *name;
	char *network;
	char *nodes;
	uint32_t nice;     /* Plus NICE_OFFSET */
	int32_t *node_inx; /* Pairs of first and last node index, then -1 */
	uint16_t ntasks_per_core;
	uint16_t ntasks_per_tres;
	uint16_t ntasks_per_node;
	uint16_t ntasks_per_socket;
	uint16_t ntasks_per_board;
	uint32_t num_cpus;
	uint32_t num_nodes;
	uint32_t num_tasks;
	uint16_t oom_kill_step;
	char *partition;
	char *prefer;
	uint64_t pn_min_memory; /* MiB for each node, or for each CPU with MEM_PER_CPU */
	uint16_t pn_min_cpus;
	uint32_t pn_min_tmp_disk; /* MiB */
	time_t preempt_time;
	time_t preemptable_time;
	time_t pre_sus_time;      /* Seconds run before the last suspension */
	uint32_t priority;        /* 0 if held */
	uint32_t *priority_array; /* One for each of priority_array_names */
	char *priority_array_names;
	uint32_t profile; /* ACCT_GATHER_PROFILE_* */
	char *qos;
	uint8_t reboot;
	char *req_nodes;
	int32_t *req_node_inx; /* As node_inx */
	uint32_t req_switch;
	uint16_t requeue;
	time_t resize_time;
	uint16_t restart_cnt;
	char *resv_name;
	char *resv_ports;
	char *sched_nodes; /* Where it is expected to run */
	char *selinux_context;
	uint16_t shared; /* JOB_SHARED_* */
	uint32_t site_factor;
	slurm_step_id_t step_id;
	uint16_t sockets_per_board;
	uint16_t sockets_per_node;
	time_t start_time; /* Actual or expected */
	uint16_t start_protocol_ver;
	char *state_desc;      /* More about state_reason, or NULL */
	uint32_t state_reason; /* enum job_state_reason */
	char *std_err;
	char *std_in;
	char *std_out;
	uint16_t segment_size;
	char *submit_line;
	time_t submit_time;
	time_t suspend_time; /* When last suspended or resumed */
	char *system_comment;
	uint32_t time_limit; /* Minutes */
	uint32_t time_min;   /* Minutes */
	uint16_t threads_per_core;
	char *tres_bind;
	char *tres_freq;
	char *tres_per_job;
	char *tres_per_node;
	char *tres_per_socket;
	char *tres_per_task;
	char *tres_req_str;
	char *tres_alloc_str;
	uint32_t user_id;
	char *user_name;
	uint32_t wait4switch; /* Seconds */
	char *wckey;
	char *work_dir;
	uint32_t job_id;
} slurm_job_info_t;

typedef slurm_job_info_t job_info_t;

/* A set of jobs. */
typedef struct job_info_msg {
	time_t last_backfill;
	time_t last_update;
	uint32_t record_count;
	slurm_job_info_t *job_array;
} job_info_msg_t;

/* The identity and state of a job, and nothing else. */
typedef struct {
	uint32_t job_id;
	uint32_t array_job_id;
	uint32_t array_task_id;
	bitstr_t *array_task_id_bitmap;
	uint32_t het_job_id;
	uint32_t state;
} job_state_response_job_t;

/* A set of those. */
typedef struct {
	uint32_t jobs_count;
	job_state_response_job_t *jobs;
} job_state_response_msg_t;

/* A row of "scontrol listjobs". */
typedef struct listjobs_info {
	uint32_t job_id;
} listjobs_info_t;

/* The two ends of a TCP connection. */
typedef struct network_callerid_msg {
	unsigned char ip_src[16];
	unsigned char ip_dst[16];
	uint32_t port_src;
	uint32_t port_dst;
	int32_t af; /* AF_INET or AF_INET6 */
} network_callerid_msg_t;

/* Load every job, or those of one user. On success, the caller releases *resp. */
int slurm_load_jobs(time_t update_time, job_info_msg_t **resp, uint16_t show_flags);
int slurm_load_job_user(job_info_msg_t **resp, uint32_t user_id, uint16_t show_flags);

/*
 * Loads one job, or all the records of an array or a heterogeneous job. On failure, returns the
 * error code itself as well as setting errno.
 */
int slurm_load_job(job_info_msg_t **resp, uint32_t job_id, uint16_t show_flags);

/* Loads the job that has this sluid. */
int slurm_load_job_sluid(job_info_msg_t **resp, sluid_t sluid, uint16_t show_flags);

/* Releases what the four calls above load. */
void slurm_free_job_info_msg(job_info_msg_t *msg);

/* Loads only the states of the jobs named, or of all jobs if job_id_count is 0. */
int slurm_load_job_state(int job_id_count, slurm_selected_step_t *job_ids,
                         job_state_response_msg_t **resp);
void slurm_free_job_state_response_msg(job_state_response_msg_t *msg);

/* Writes a job's batch script to out. */
int slurm_job_batch_script(FILE *out, uint32_t job_id);

/*
 * When a job will reach its time limit, and the seconds until then (-1 on failure). A job_id of 0
 * means the job in SLURM_JOB_ID.
 */
int slurm_get_end_time(uint32_t job_id, time_t *end_time);
long slurm_get_rem_time(uint32_t job_id);

/* Write the path of a job's stream into buf, with patterns such as %j filled in. */
void slurm_get_job_stdin(char *buf, int buf_size, job_info_t *job);
void slurm_get_job_stdout(char *buf, int buf_size, job_info_t *job);
void slurm_get_job_stderr(char *buf, int buf_size, job_info_t *job);

/* A copy of path with its patterns filled in, for the caller to free. */
char *slurm_expand_job_stdio_fields(char *path, job_info_t *job);

/* Loads an opaque description of the resources held on each node. */
int slurm_get_resource_layout(slurm_step_id_t *step_id, void **resp);

/* Finds the job that a process on this node belongs to. */
int slurm_pid2jobid(pid_t pid, uint32_t *job_id);

/* Finds the job, and its node, from which a connection was made. */
int slurm_network_callerid(network_callerid_msg_t req, uint32_t *job_id, char *node_name,
                           int node_name_size);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_JOB_H */
