/*
 * Submitting batch jobs, obtaining allocations and hearing what happens to them.
 *
 * A heterogeneous job is described by a list of job_desc_msg_t, one for each component.
 */
#ifndef SLURM_API_ALLOCATION_H
#define SLURM_API_ALLOCATION_H

#include <slurm/api/common.h>
#include <slurm/api/job_desc.h>
#include <slurm/api/list.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The answer to a batch submission. */
typedef struct submit_response_msg {
	slurm_step_id_t step_id;
	uint32_t error_code;       /* If not 0, why the accepted job cannot start yet */
	char *job_submit_user_msg; /* A message for the user, or NULL */
} submit_response_msg_t;

/* An allocation. node_list is NULL while the job is pending. */
typedef struct resource_allocation_response_msg {
	char *account;
	char *batch_host;
	uint32_t cpu_freq_min; /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	uint16_t *cpus_per_node;
	uint32_t *cpu_count_reps; /* Nodes in a row that share each cpus_per_node entry */
	uint32_t env_size;
	char **environment;
	uint32_t error_code;
	gid_t gid;
	char *group_name;
	char *job_submit_user_msg;
	uint32_t node_cnt;
	char *node_list;
	uint16_t ntasks_per_board;
	uint16_t ntasks_per_core;
	uint16_t ntasks_per_tres;
	uint16_t ntasks_per_socket;
	uint32_t num_cpu_groups; /* Length of cpus_per_node and cpu_count_reps */
	char *partition;
	uint64_t pn_min_memory; /* MiB for each node, or for each CPU with MEM_PER_CPU */
	char *qos;
	char *resv_name;
	uint16_t segment_size;
	uint16_t start_protocol_ver;
	slurm_step_id_t step_id;
	char *tres_per_node;
	char *tres_per_task;
	uid_t uid;
	char *user_name;
	void *working_cluster_rec; /* slurmdb_cluster_rec_t, if on another cluster */
} resource_allocation_response_msg_t;

/* When and where a job would start. */
typedef struct will_run_response_msg {
	char *cluster_name;
	char *job_submit_user_msg;
	char *node_list;
	char *part_name;
	list_t *preemptee_job_id; /* uint32_t ids of the jobs it would preempt */
	uint32_t proc_cnt;
	slurm_step_id_t step_id;
	time_t start_time;
} will_run_response_msg_t;

/* Requests for the allocation of a job, and of a step. */
typedef struct job_alloc_info_msg {
	slurm_step_id_t step_id;
	char *req_cluster;
} job_alloc_info_msg_t;

typedef slurm_selected_step_t step_alloc_info_msg_t;

/* Permission to copy a file to a job's nodes: the credential, a request and the answer. */
typedef struct sbcast_cred sbcast_cred_t;

typedef struct sbcast_cred_req_msg {
	char *node_list;
} sbcast_cred_req_msg_t;

typedef struct job_sbcast_cred_msg {
	char *node_list;
	void *sbcast_cred;
} job_sbcast_cred_msg_t;

/* Notices that the controller is checking on the client, and that the job has ended. */
typedef slurm_step_id_t srun_ping_msg_t;
typedef slurm_step_id_t srun_job_complete_msg_t;

/* Notice that the time limit is near. */
typedef struct srun_timeout_msg {
	slurm_step_id_t step_id;
	time_t timeout; /* When it will be reached */
} srun_timeout_msg_t;

/* A message for the job's user. */
typedef struct srun_user_msg {
	slurm_step_id_t step_id;
	char *msg;
} srun_user_msg_t;

/* Notice that nodes of the job have failed. */
typedef struct srun_node_fail_msg {
	char *nodelist;
	slurm_step_id_t step_id;
} srun_node_fail_msg_t;

/* Notice that nodes which should be running a step are not. */
typedef struct srun_step_missing_msg {
	char *nodelist;
	slurm_step_id_t step_id;
} srun_step_missing_msg_t;

/* The op of a suspend_msg_t. */
enum suspend_opts {
	SUSPEND_JOB,
	RESUME_JOB,
};

/* A request to suspend or resume a job, or notice of it. */
typedef struct suspend_msg {
	uint16_t op;
	char *job_id_str;
	slurm_step_id_t step_id;
} suspend_msg_t;

/* A request to forward a connection, such as X11's, through the client. */
typedef struct {
	slurm_step_id_t step_id;
	uint32_t flags;
	uint16_t port;
	char *target;
} net_forward_msg_t;

/* Handlers for those notices. Any may be NULL. Each borrows its message. */
typedef struct {
	void (*job_complete)(srun_job_complete_msg_t *);
	void (*timeout)(srun_timeout_msg_t *);
	void (*user_msg)(srun_user_msg_t *);
	void (*node_fail)(srun_node_fail_msg_t *);
	void (*job_suspend)(suspend_msg_t *);
} slurm_allocation_callbacks_t;

/* The thread that calls them. */
typedef struct allocation_msg_thread allocation_msg_thread_t;

/* What slurm_job_node_ready returns: one of the two errors, or a set of the bits. */
#define READY_JOB_FATAL    (-2)         /* Do not ask again */
#define READY_JOB_ERROR    (-1)         /* Ask again later */
#define READY_NODE_STATE   SLURM_BIT(0) /* The nodes are up */
#define READY_JOB_STATE    SLURM_BIT(1) /* The job is running */
#define READY_PROLOG_STATE SLURM_BIT(2) /* The prolog has finished */

/* Queue a batch job. On success, the caller releases *resp. */
int slurm_submit_batch_job(job_desc_msg_t *desc, submit_response_msg_t **resp);
int slurm_submit_batch_het_job(list_t *descs, submit_response_msg_t **resp);
void slurm_free_submit_response_response_msg(submit_response_msg_t *msg);

/* Asks for an allocation and returns at once, even if the job has to wait. */
int slurm_allocate_resources(job_desc_msg_t *desc, resource_allocation_response_msg_t **resp);

/*
 * Ask for an allocation and wait for at most timeout seconds, or with 0 for as long as it takes.
 * pending_callback, unless NULL, is called if the job has to queue. The second returns a list of
 * resource_allocation_response_msg_t.
 */
resource_allocation_response_msg_t *slurm_allocate_resources_blocking(
	const job_desc_msg_t *desc, time_t timeout, void (*pending_callback)(slurm_step_id_t *));
list_t *slurm_allocate_het_job_blocking(list_t *descs, time_t timeout,
                                        void (*pending_callback)(slurm_step_id_t *));

/* Fetch the allocation of an existing job, or a list with that of each component. */
int slurm_allocation_lookup(uint32_t job_id, resource_allocation_response_msg_t **resp);
int slurm_het_job_lookup(uint32_t job_id, list_t **resp);

/* Releases an allocation's record. The job keeps its nodes. */
void slurm_free_resource_allocation_response_msg(resource_allocation_response_msg_t *msg);

/* Whether tasks can be launched yet. Returns READY_* values. */
int slurm_job_node_ready(uint32_t job_id);

/* Ends an allocation, with job_return_code as its wait status. */
int slurm_complete_job(slurm_step_id_t *step_id, uint32_t job_return_code);

/*
 * Start and stop a thread that listens for notices. *port receives the value for the request's
 * other_port.
 */
allocation_msg_thread_t *slurm_allocation_msg_thr_create(
	uint16_t *port, const slurm_allocation_callbacks_t *callbacks);
void slurm_allocation_msg_thr_destroy(allocation_msg_thread_t *thread);

/* Test a request without submitting it, and print when it would start on standard error. */
int slurm_job_will_run(job_desc_msg_t *desc);
int slurm_het_job_will_run(list_t *descs);

/* The same test, with the answer in *resp for the caller to release. */
int slurm_job_will_run2(job_desc_msg_t *desc, will_run_response_msg_t **resp);

/* A ListCmpF for will_run_response_msg_t, the earliest start first. */
int slurm_sort_will_run_resp(void *a, void *b);

/* Fetches the nodes and the credential for a file broadcast. The caller releases *info. */
int slurm_sbcast_lookup(slurm_selected_step_t *selected_step, job_sbcast_cred_msg_t **info);
void slurm_free_sbcast_cred_msg(job_sbcast_cred_msg_t *msg);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_ALLOCATION_H */
