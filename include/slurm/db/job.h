/* The history of jobs and their steps. */
#ifndef SLURM_DB_JOB_H
#define SLURM_DB_JOB_H

#include <slurm/api/job_reason.h>
#include <slurm/api/job_state.h>
#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of a job's record, which mostly say what started it. */
#define SLURMDB_JOB_FLAG_NONE     0x00
#define SLURMDB_JOB_CLEAR_SCHED   0x0f /* Mask of the next four */
#define SLURMDB_JOB_FLAG_NOTSET   SLURM_BIT(0)
#define SLURMDB_JOB_FLAG_SUBMIT   SLURM_BIT(1) /* Started as it was submitted */
#define SLURMDB_JOB_FLAG_SCHED    SLURM_BIT(2) /* Started by the main scheduler */
#define SLURMDB_JOB_FLAG_BACKFILL SLURM_BIT(3) /* Started by backfill */
#define SLURMDB_JOB_FLAG_START_R  SLURM_BIT(4) /* Its start has been recorded */
#define SLURMDB_JOB_FLAG_ALTERED  SLURM_BIT(5)

/* The flags of a slurmdb_job_cond_t. */
#define JOBCOND_FLAG_DUP              SLURM_BIT(0) /* Every record of an id, not just the last */
#define JOBCOND_FLAG_NO_STEP          SLURM_BIT(1) /* Leave out the steps */
#define JOBCOND_FLAG_NO_TRUNC         SLURM_BIT(2) /* Do not clip times to the window */
#define JOBCOND_FLAG_RUNAWAY          SLURM_BIT(3) /* Jobs whose end was never recorded */
#define JOBCOND_FLAG_WHOLE_HETJOB     SLURM_BIT(4)
#define JOBCOND_FLAG_NO_WHOLE_HETJOB  SLURM_BIT(5)
#define JOBCOND_FLAG_NO_WAIT          SLURM_BIT(6)
#define JOBCOND_FLAG_NO_DEFAULT_USAGE SLURM_BIT(7) /* Do not supply a default window */
#define JOBCOND_FLAG_SCRIPT           SLURM_BIT(8) /* Fetch the batch script */
#define JOBCOND_FLAG_ENV              SLURM_BIT(9) /* Fetch the environment */

/* Selects jobs, within the window from usage_start to usage_end. */
typedef struct {
	list_t *acct_list;
	list_t *associd_list;
	list_t *cluster_list;
	list_t *constraint_list;
	uint32_t cpus_max;
	uint32_t cpus_min;
	uint32_t db_flags; /* SLURMDB_JOB_FLAG_* */
	int32_t exitcode;
	uint32_t flags; /* JOBCOND_FLAG_* */
	list_t *format_list;
	list_t *groupid_list;
	list_t *jobname_list;
	uint32_t nodes_max;
	uint32_t nodes_min;
	list_t *partition_list;
	list_t *qos_list;
	list_t *reason_list;
	list_t *resv_list;
	list_t *resvid_list;
	list_t *state_list;
	list_t *step_list; /* slurm_selected_step_t, not strings */
	uint32_t timelimit_max;
	uint32_t timelimit_min;
	time_t usage_end;
	time_t usage_start;
	char *used_nodes; /* A host list */
	list_t *userid_list;
	list_t *wckey_list;
} slurmdb_job_cond_t;

/*
 * What a step's tasks consumed, as TRES strings. "in" covers CPU time, memory and reads, and "out"
 * covers writes. A _nodeid or _taskid string says where each extreme occurred.
 */
typedef struct {
	double act_cpufreq;
	uint64_t consumed_energy; /* Joules */
	char *tres_usage_in_ave;
	char *tres_usage_in_max;
	char *tres_usage_in_max_nodeid;
	char *tres_usage_in_max_taskid;
	char *tres_usage_in_min;
	char *tres_usage_in_min_nodeid;
	char *tres_usage_in_min_taskid;
	char *tres_usage_in_tot;
	char *tres_usage_out_ave;
	char *tres_usage_out_max;
	char *tres_usage_out_max_nodeid;
	char *tres_usage_out_max_taskid;
	char *tres_usage_out_min;
	char *tres_usage_out_min_nodeid;
	char *tres_usage_out_min_taskid;
	char *tres_usage_out_tot;
} slurmdb_stats_t;

/* One run of a job. */
typedef struct {
	char *account;
	char *admin_comment;
	uint32_t alloc_nodes; /* A count */
	uint32_t array_job_id;
	uint32_t array_max_tasks;
	uint32_t array_task_id;
	char *array_task_str;
	uint32_t associd;
	char *blockid;
	char *cluster;
	char *constraints;
	char *container;
	uint64_t db_index;   /* Identifies this run */
	uint32_t derived_ec; /* Highest wait status of any step */
	char *derived_es;    /* The job's comment */
	uint32_t elapsed;    /* Seconds */
	time_t eligible;
	time_t end;
	char *env;
	uint32_t exitcode; /* Wait status */
	char *extra;
	char *failed_node;
	uint32_t flags;       /* SLURMDB_JOB_FLAG_* */
	void *first_step_ptr; /* Borrowed from steps */
	uint32_t gid;
	uint32_t het_job_id;
	uint32_t het_job_offset;
	uint32_t jobid;
	char *jobname;
	char *lineage;
	char *licenses;
	char *mcs_label;
	char *nodes;
	char *partition;
	uint32_t priority;
	uint32_t qosid;
	char *qos_req;
	uint32_t req_cpus;
	uint64_t req_mem; /* MiB for each node, or for each CPU with MEM_PER_CPU */
	uint32_t requid;  /* Who cancelled it */
	uint16_t restart_cnt;
	uint32_t resvid;
	char *resv_name;
	char *resv_req;
	char *script;
	uint16_t segment_size;
	uint32_t show_full;
	time_t start;
	uint32_t state;             /* enum job_states and flags */
	uint32_t state_reason_prev; /* enum job_state_reason */
	list_t *steps;              /* slurmdb_step_rec_t */
	char *std_err;
	char *std_in;
	char *std_out;
	time_t submit;
	char *submit_line;
	uint32_t suspended; /* Seconds */
	char *system_comment;
	uint64_t sys_cpu_sec;
	uint64_t sys_cpu_usec;
	uint32_t timelimit; /* Minutes */
	uint64_t tot_cpu_sec;
	uint64_t tot_cpu_usec;
	char *tres_alloc_str;
	char *tres_req_str;
	uint32_t uid;
	char *used_gres;
	char *user;
	uint64_t user_cpu_sec;
	uint64_t user_cpu_usec;
	char *wckey;
	uint32_t wckeyid;
	char *work_dir;
} slurmdb_job_rec_t;

/* One step of such a run. */
typedef struct {
	char *container;
	char *cwd;
	uint32_t elapsed; /* Seconds */
	time_t end;
	int32_t exitcode;           /* Wait status */
	slurmdb_job_rec_t *job_ptr; /* Borrowed: the job that owns this step */
	uint32_t nnodes;
	char *nodes;
	uint32_t ntasks;
	char *pid_str;
	uint32_t req_cpufreq_min;
	uint32_t req_cpufreq_max;
	uint32_t req_cpufreq_gov;
	uint32_t requid; /* Who cancelled it */
	time_t start;
	uint32_t state; /* enum job_states and flags */
	slurmdb_stats_t stats;
	slurm_step_id_t step_id;
	char *stepname;
	char *std_err;
	char *std_in;
	char *std_out;
	char *submit_line;
	uint32_t suspended; /* Seconds */
	uint64_t sys_cpu_sec;
	uint32_t sys_cpu_usec;
	uint32_t task_dist; /* task_dist_states_t */
	uint32_t timelimit; /* Minutes */
	uint64_t tot_cpu_sec;
	uint32_t tot_cpu_usec;
	char *tres_alloc_str;
	uint64_t user_cpu_sec;
	uint32_t user_cpu_usec;
} slurmdb_step_rec_t;

/* Fetch and change slurmdb_job_rec_t. */
list_t *slurmdb_jobs_get(void *db_conn, slurmdb_job_cond_t *job_cond);
list_t *slurmdb_job_modify(void *db_conn, slurmdb_job_cond_t *job_cond, slurmdb_job_rec_t *job);

/* Ends the records, given as a list of slurmdb_job_rec_t, of jobs that the controller has lost. */
int slurmdb_jobs_fix_runaway(void *db_conn, list_t *jobs);

/* Open the job completion log, fetch jobs from it instead of from accounting, and close it. */
int slurmdb_jobcomp_init(void);
list_t *slurmdb_jobcomp_jobs_get(slurmdb_job_cond_t *job_cond);
int slurmdb_jobcomp_fini(void);

/* A copy of path with patterns such as %j filled in, for the caller to free. */
char *slurmdb_expand_job_stdio_fields(char *path, slurmdb_job_rec_t *job);
char *slurmdb_expand_step_stdio_fields(char *path, slurmdb_step_rec_t *step);

/* Release the objects above. */
void slurmdb_destroy_job_rec(void *object);
void slurmdb_destroy_step_rec(void *object);
void slurmdb_destroy_job_cond(void *object);
void slurmdb_destroy_job_cond_members(slurmdb_job_cond_t *job_cond);
void slurmdb_destroy_slurmdb_stats(slurmdb_stats_t *stats);
void slurmdb_free_slurmdb_stats_members(slurmdb_stats_t *stats);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_JOB_H */
