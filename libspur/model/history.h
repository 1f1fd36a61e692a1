/* What history keeps of a run of a job, and of each of its steps. */
#pragma once
#include <slurm/spur_plugin.h>

#include "model/amounts.h"
#include "model/job.h"
#include "model/step.h"

/* A stretch of work: a run as a whole, its script, or one of its steps. */
struct stint {
	uint32_t step_id;
	char *name, *nodes;
	uint32_t state, status; /* a base state or JOB_REQUEUE, and what wait(2) gave */
	time_t start_time, end_time;
	uint32_t suspended_s, time_limit, tasks;
	struct amounts *tres; /* that it was given */
	struct usage *usage;
	/* A step's alone. */
	char *peak_node, *submit_line, *work_dir;
	uint32_t task_dist;
};
DECLARE_RECORD(stint);

/* What the job asked for, which alike jobs share. */
struct terms {
	uint32_t user_id, group_id, assoc_id;
	char *account, *qos, *partition, *reservation, *features, *licenses, *wckey;
	char *comment, *admin_comment, *extra;
	char *submit_line, *work_dir, *std_in, *std_out, *std_err;
	uint64_t pn_min_memory;
	uint32_t array_throttle;
	struct amounts *tres;
	/* With AccountingStoreFlags. The store has the digests, and a client that asks the rest. */
	struct digest script_id, environment_id;
	char *script, *environment;
};
DECLARE_RECORD(terms);

struct past_run {
	uint64_t arrival;
	uint32_t job_id;
	struct task_name task;
	struct indexes tasks; /* of a record that stands for several */
	uint16_t restart_count;
	time_t submit_time, eligible_time;
	uint32_t priority, derived_status;
	bool is_borrowed;
	uint8_t end_reason; /* spur_end_reason_t */
	char *end_detail;
	uint32_t ended_by;
	uint32_t preempted_by;
	uint16_t preempt_mode;
	char *preempt_qos;
	struct stint *whole, *script; /* the second is NULL unless a script started */
};
DECLARE_RECORD(past_run);

struct spur_run_key job_run_key(const struct job *job);
struct spur_run_key past_run_key(const struct past_run *run);
/* Orders by arrival and then by task, and so is 0 for two runs of one job. */
int run_key_compare_jobs(const struct spur_run_key *a, const struct spur_run_key *b);

/* Each fills an unset record, and is for code that may use base/must.h. */

/* The job's current or last run as of `now`. */
void past_run_describe(struct past_run *run, const struct job *job, time_t now);
/* The wait that will follow the run of a job that is being requeued. */
void past_run_describe_next(struct past_run *run, const struct job *job);

/* The weights and flags are those of billing_of. */
void terms_describe(struct terms *terms, const struct job *job, const char *weights,
		    uint16_t flags);

/* A step of that job as of `now`, which is also its end if all its parts have ended. */
void stint_describe_step(struct stint *stint, const struct step *step, const struct job *job,
			 time_t now);
