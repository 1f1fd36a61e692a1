/* Acting on existing jobs: signalling, updating, suspending and requeueing. */
#ifndef SLURM_API_JOB_CONTROL_H
#define SLURM_API_JOB_CONTROL_H

#include <slurm/api/common.h>
#include <slurm/api/job_desc.h>
#include <slurm/api/job_state.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of the calls that signal jobs, and of a job's warn_flags. */
#define KILL_JOB_BATCH    SLURM_BIT(0) /* Only the batch shell */
#define KILL_ARRAY_TASK   SLURM_BIT(1) /* Only this task, not its whole array */
#define KILL_STEPS_ONLY   SLURM_BIT(2) /* The steps but not the batch shell */
#define KILL_FULL_JOB     SLURM_BIT(3) /* The steps, the batch shell and its children */
#define KILL_FED_REQUEUE  SLURM_BIT(4)
#define KILL_HURRY        SLURM_BIT(5) /* Skip burst buffer stage-out */
#define KILL_OOM          SLURM_BIT(6) /* Record it as out of memory */
#define KILL_NO_SIBS      SLURM_BIT(7) /* Not the siblings on other clusters */
#define KILL_JOB_RESV     SLURM_BIT(8) /* Warn before the reservation ends too */
#define KILL_NO_SIG_FAIL  SLURM_BIT(10)
#define KILL_JOBS_VERBOSE SLURM_BIT(11) /* Report successes as well as failures */
#define KILL_CRON         SLURM_BIT(12) /* Allow a crontab job to be cancelled */
#define KILL_FAIL_JOB     SLURM_BIT(13) /* Record it as failed */
#define WARN_SENT         SLURM_BIT(15) /* The warning signal has gone out */

/* A request to signal one job or step. */
typedef struct job_step_kill_msg {
	char *sjob_id; /* The job id as text */
	uint16_t signal;
	uint16_t flags;
	char *sibling; /* Only on this cluster of a federation */
	slurm_step_id_t step_id;
} job_step_kill_msg_t;

/* A request to signal the jobs that match every filter that is set. */
typedef struct {
	char *account;
	char *admin_comment; /* Recorded on each job; not a filter */
	uint16_t flags;      /* KILL_* */
	char *job_name;
	char **jobs_array; /* jobs_cnt job ids, as text */
	uint32_t jobs_cnt;
	char *partition;
	char *qos;
	char *reservation;
	uint16_t signal;
	uint32_t state;   /* JOB_END for any */
	uint32_t user_id; /* A filter only when user_name is set */
	char *user_name;
	char *wckey;
	char *nodelist;
} kill_jobs_msg_t;

/* Initialises a kill_jobs_msg_t to SIGKILL with no filters. User 99 stands for nobody. */
/* clang-format off */
#define KILL_JOB_MSG_INITIALIZER { .signal = 9, .state = JOB_END, .user_id = 99 }
/* clang-format on */

/* What came of signalling one job. */
typedef struct {
	uint32_t error_code;
	char *error_msg;
	slurm_selected_step_t *id;
	uint32_t real_job_id;
	char *sibling_name;
} kill_jobs_resp_job_t;

/* What came of a kill_jobs_msg_t. */
typedef struct {
	kill_jobs_resp_job_t *job_responses;
	uint32_t jobs_cnt;
} kill_jobs_resp_msg_t;

/* What came of acting on an array. Entry i of each array describes the same group of tasks. */
typedef struct {
	uint32_t job_array_count;
	char **job_array_id; /* Such as "12_1-4" */
	uint32_t *error_code;
	char **err_msg;
} job_array_resp_msg_t;

/* A request to move jobs ahead of their owner's others. */
typedef struct top_job_msg {
	uint16_t op;
	char *job_id_str;
} top_job_msg_t;

/*
 * Signal a job, given by number or as text, or a step. SIGKILL cancels it. flags are KILL_*, and
 * sibling may be NULL.
 */
int slurm_kill_job(uint32_t job_id, uint16_t signal, uint16_t flags);
int slurm_kill_job2(const char *job_id, uint16_t signal, uint16_t flags, const char *sibling);
int slurm_kill_job_step(slurm_step_id_t *step_id, uint16_t signal, uint16_t flags);

/* Signals many jobs at once. Success means that *resp holds the outcomes, which may be errors. */
int slurm_kill_jobs(kill_jobs_msg_t *kill_msg, kill_jobs_resp_msg_t **resp);

/* Send a signal to the processes of a job or of a step. */
int slurm_signal_job(uint32_t job_id, uint16_t signal);
int slurm_signal_job_step(slurm_step_id_t *step_id, uint32_t signal);

/* Kills the processes of a step. */
int slurm_terminate_job_step(slurm_step_id_t *step_id);

/* Shows message to the user of a running job. */
int slurm_notify_job(uint32_t job_id, char *message);

/* Applies the members of desc that are set to the job that it names. */
int slurm_update_job(job_desc_msg_t *desc);

/*
 * The same, with an array's outcomes in *resp. On failure, returns the error code itself as well as
 * setting errno.
 */
int slurm_update_job2(job_desc_msg_t *desc, job_array_resp_msg_t **resp);

/* Moves the jobs named ahead of their owner's other pending jobs. */
int slurm_top_job(char *job_id_str);

/* Pause a running job, or let a suspended one go on. ESLURM_DISABLED in any other state. */
int slurm_suspend(uint32_t job_id);
int slurm_resume(uint32_t job_id);

/*
 * Returns a batch job to the queue, to run again from the start. flags is 0, or JOB_REQUEUE_HOLD or
 * JOB_SPECIAL_EXIT to hold it too.
 */
int slurm_requeue(uint32_t job_id, uint32_t flags);

/*
 * The same three for an id written as text, such as "12" or "12_4-6,18". If they fill *resp they
 * return 0, and the caller looks there for each task's outcome, then releases it.
 */
int slurm_suspend2(char *job_id, job_array_resp_msg_t **resp);
int slurm_resume2(char *job_id, job_array_resp_msg_t **resp);
int slurm_requeue2(char *job_id, uint32_t flags, job_array_resp_msg_t **resp);
void slurm_free_job_array_resp(job_array_resp_msg_t *resp);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_JOB_CONTROL_H */
