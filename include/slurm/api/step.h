/* Reading and updating job steps. */
#ifndef SLURM_API_STEP_H
#define SLURM_API_STEP_H

#include <slurm/api/common.h>
#include <slurm/api/job_state.h>
#include <slurm/api/list.h>
#include <slurm/api/node.h>
#include <slurm/api/placement.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a step uses its job's resources, and how it ends. */
typedef enum {
	SSF_NONE = 0x0000,
	SSF_EXCLUSIVE = 0x0001, /* Shares no CPUs with other steps */
	SSF_NO_KILL = 0x0002,   /* Survives the failure of a node */
	SSF_OVERCOMMIT = 0x0004,
	SSF_WHOLE = 0x0008, /* Takes all that the job has on its nodes */
	SSF_INTERACTIVE = 0x0010,
	SSF_MEM_ZERO = 0x0020,      /* May use all the job's memory; reserves none */
	SSF_OVERLAP_FORCE = 0x0040, /* Does not count against other steps */
	SSF_NO_SIG_FAIL = 0x0080,
	SSF_EXT_LAUNCHER = 0x0100,
	SSF_GRES_ALLOW_TASK_SHARING = 0x0200,
	SSF_WAIT_FOR_CHILDREN = 0x0400,
	SSF_KILL_ON_BAD_EXIT = 0x0800,
} step_spec_flags_t;

/* The resource usage of a running step. Opaque. */
typedef struct jobacctinfo jobacctinfo_t;

/* A step. */
typedef struct {
	uint32_t array_job_id;
	uint32_t array_task_id;
	char *cluster;
	char *container;
	char *container_id;
	uint32_t cpu_freq_min; /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	char *cpus_per_tres;
	char *cwd;
	char *mem_per_tres;
	char *name;
	char *job_name;
	char *network;
	char *nodes;
	int32_t *node_inx; /* Pairs of first and last node index, then -1 */
	uint32_t num_cpus;
	uint32_t num_tasks;
	char *partition;
	char *resv_ports;
	time_t run_time; /* Seconds */
	char *srun_host;
	uint32_t srun_pid;
	time_t start_time;
	uint16_t start_protocol_ver;
	uint32_t state; /* enum job_states and flags */
	slurm_step_id_t step_id;
	char *std_err;
	char *std_in;
	char *std_out;
	char *submit_line;
	uint32_t task_dist;  /* task_dist_states_t */
	uint32_t time_limit; /* Minutes */
	char *tres_bind;
	char *tres_fmt_alloc_str;
	char *tres_freq;
	char *tres_per_step;
	char *tres_per_node;
	char *tres_per_socket;
	char *tres_per_task;
	uint32_t user_id;
} job_step_info_t;

/* A job whose steps are managed on one of its nodes. */
typedef struct {
	slurm_step_id_t step_id;
	char *stepmgr; /* That node's name */
} stepmgr_job_info_t;

/* A set of steps. */
typedef struct job_step_info_response_msg {
	time_t last_update;
	uint32_t job_step_count;
	job_step_info_t *job_steps;
	list_t *stepmgr_jobs; /* stepmgr_job_info_t */
} job_step_info_response_msg_t;

/* What is needed to spread a step's tasks over its nodes. */
typedef struct {
	char *node_list;
	uint16_t *cpus_per_node;
	uint32_t *cpu_count_reps; /* Nodes in a row that share each cpus_per_node entry */
	uint32_t num_hosts;
	uint32_t num_tasks;
	uint16_t *cpus_per_task;
	uint32_t *cpus_task_reps;
	uint32_t task_dist; /* task_dist_states_t */
	uint16_t plane_size;
} slurm_step_layout_req_t;

/* Which tasks of a step run on which node. */
typedef struct slurm_step_layout {
	uint16_t *cpt_compact_array; /* CPUs per task */
	uint32_t cpt_compact_cnt;
	uint32_t *cpt_compact_reps; /* Nodes in a row that share each entry */
	slurm_node_alias_addrs_t *alias_addrs;
	uint32_t node_cnt;
	char *node_list;
	uint16_t plane_size;
	uint16_t start_protocol_ver;
	uint16_t *tasks; /* The number on each node */
	uint32_t task_cnt;
	uint32_t task_dist; /* task_dist_states_t */
	uint32_t **tids;    /* tids[node][i] is a task's id in the step */
} slurm_step_layout_t;

/* The processes of a step on one node. */
typedef struct {
	char *node_name;
	uint32_t *pid;
	uint32_t pid_cnt;
} job_step_pids_t;

/* The processes of a step, node by node. */
typedef struct {
	list_t *pid_list; /* job_step_pids_t */
	slurm_step_id_t step_id;
} job_step_pids_response_msg_t;

/* The usage of a step on one node. */
typedef struct {
	jobacctinfo_t *jobacct;
	uint32_t num_tasks;
	uint32_t return_code;
	job_step_pids_t *step_pids;
} job_step_stat_t;

/* The usage of a step, node by node. */
typedef struct {
	list_t *stats_list; /* job_step_stat_t */
	slurm_step_id_t step_id;
} job_step_stat_response_msg_t;

/* A change to a step. */
typedef struct step_update_request_msg {
	slurm_step_id_t step_id;
	uint32_t time_limit; /* Minutes */
} step_update_request_msg_t;

/* A row of "scontrol listpids". */
typedef struct listpids_info {
	uint32_t global_task_id;
	uint32_t job_id;
	uint32_t local_task_id;
	pid_t pid;
	char *step_id;
} listpids_info_t;

/* A row of "scontrol liststeps". */
typedef struct liststeps_info {
	uint32_t job_id;
	char *step_id;
} liststeps_info_t;

/* Loads steps; NO_VAL in a part of step_id matches any. On success, the caller releases *resp. */
int slurm_get_job_steps(slurm_step_id_t *step_id, job_step_info_response_msg_t **resp,
                        uint16_t show_flags);
void slurm_free_job_step_info_response_msg(job_step_info_response_msg_t *msg);

/* Appends to steps a new slurm_step_id_t for each of uid's steps in that container. */
int slurm_find_step_ids_by_container_id(uint16_t show_flags, uid_t uid, const char *container_id,
                                        list_t *steps);

/* Loads the layout of a running step, for the caller to release. */
slurm_step_layout_t *slurm_job_step_layout_get(slurm_step_id_t *step_id);
void slurm_job_step_layout_free(slurm_step_layout_t *layout);

/*
 * Asks the nodes in node_list, or with NULL all the step's nodes, for its usage so far. The caller
 * releases *resp with slurm_job_step_stat_response_msg_free, which frees its items too.
 */
int slurm_job_step_stat(slurm_step_id_t *step_id, char *node_list, uint16_t use_protocol_ver,
                        job_step_stat_response_msg_t **resp);
void slurm_job_step_stat_response_msg_free(void *object);
void slurm_job_step_stat_free(job_step_stat_t *object);

/* The same for its process ids. */
int slurm_job_step_get_pids(slurm_step_id_t *step_id, char *node_list,
                            job_step_pids_response_msg_t **resp);
void slurm_job_step_pids_response_msg_free(void *object);
void slurm_job_step_pids_free(job_step_pids_t *object);

/* Mark every member as not set; apply those that have been set since. */
void slurm_init_update_step_msg(step_update_request_msg_t *step_msg);
int slurm_update_step(step_update_request_msg_t *step_msg);

/* A copy of path with patterns such as %s filled in, for the caller to free. */
char *slurm_expand_step_stdio_fields(char *path, job_step_info_t *step);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_STEP_H */
