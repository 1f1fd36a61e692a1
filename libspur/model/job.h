/* A job: the little that is its own. What it was submitted with is shared, in job_spec.h. */
#pragma once
#include "base/indexes.h"
#include "model/dependency.h"
#include "model/file_pattern.h"
#include "model/job_spec.h"
#include "model/lifecycle.h"
#include "model/run.h"

/* Stored: add only at the end. */
enum job_hold { HOLD_NONE, HOLD_BY_USER, HOLD_BY_ADMIN };

/* What most jobs lack, kept apart so that a million plain ones stay small. */
struct job_extras {
	struct indexes tasks; /* the array tasks that this one record stands for */
	struct dependencies *dependencies;
	time_t begin_time, deadline;
	time_t cleared_time; /* when its last dependency was met or its hold was lifted */
	time_t accrue_time;  /* when its turn came, if it had to wait for one */
	uint32_t suspended_by, requeued_by, ended_by;
	uint8_t last_requeue; /* spur_requeue_cause_t */
	char *end_detail;
	/* Its latest preemption, until it runs again: by which job and QOS, and a PREEMPT_MODE_*.
	 */
	uint32_t preempted_by;
	char *preempt_qos;
	uint16_t preempt_mode;
	time_t preempt_time;
	time_t grace_end_time; /* while it has been warned, and runs on */
	uint8_t evictions;     /* how often it has lost nodes that it borrowed */
	uint64_t arrival;      /* its first `order`, if that has been changed */
	/* On an array's first record: the worst end among the tasks that have been purged. */
	uint8_t purged_outcome;
	uint32_t purged_status;
};
DECLARE_RECORD(job_extras);

struct task_name {
	uint32_t array_id; /* 0 for a plain job */
	uint32_t index;	   /* NO_VAL for a plain job, and for a record of several tasks */
};

struct job {
	uint32_t id;
	struct task_name task;
	uint8_t phase;	 /* enum job_phase */
	uint8_t outcome; /* from PHASE_ENDING on: JOB_COMPLETE, JOB_FAILED and so on */
	uint8_t hold;	 /* enum job_hold */
	bool special_exit;
	bool awaits_accrual; /* a limit keeps it from gaining priority with age */
	uint16_t end_reason; /* enum job_state_reason */
	uint16_t restart_count;
	uint32_t node_estimate; /* how many nodes it would take on an idle cluster */
	uint32_t billing;	/* of what it asks for, in its first partition */
	uint64_t order;		/* of arrival */
	uint64_t token;		/* the submission's, by which a repeated one is recognised */
	time_t submit_time, end_time;
	char *name;
	struct digest needs_id, details_id;
	struct run *run;	   /* the current run or the last; NULL while it is pending */
	struct job_extras *extras; /* read it through job_extras() */

	/* Not fields: whoever decodes a job joins these to it. */
	const struct job_needs *needs;
	const struct job_details *details;
};
DECLARE_RECORD(job);

/* Never NULL: a job without extras gets a record with nothing set. */
const struct job_extras *job_extras(const struct job *job);

/* Whether the record stands for a set of array tasks that have not been told apart yet. */
bool job_is_group(const struct job *job);
uint32_t job_task_count(const struct job *job);
/* The index of its first task, or NO_VAL for a plain job. */
uint32_t job_first_index(const struct job *job);

/* Whether it holds nodes: it is running, suspended or being cleared from them. */
bool job_holds_nodes(const struct job *job);

/* Its state as Slurm's API gives it: a base state and flags. */
uint32_t job_state(const struct job *job);

/* Why a pending job cannot be considered now, if the job itself is the cause; else 0. */
enum job_state_reason job_own_reason(const struct job *job, time_t now);

/* When it became free to start, or will; 0 while it is held or depends on others. */
time_t job_eligible_time(const struct job *job);

/* Since when it has been gaining age, or 0. */
time_t job_accrue_time(const struct job *job);

/* Whether a job that came from a store or a socket is one that the code can rely on. */
bool job_is_valid(const struct job *job);

/* Appends "12", "12_3" or "12_[3-5]". */
void job_put_name(struct buffer *out, const struct job *job);

/* Some of a job, as users name it: "12", "12_3", "12_3-5,9", "12_[3-5]" or "12_*". */
struct job_selector {
	uint32_t id;
	struct indexes tasks; /* empty for the whole job or array */
	bool record_only;     /* an array's id means its own record, and not every task */
};
DECLARE_RECORD(job_selector);

/* Fills an unset record. Failure is ESLURM_INVALID_JOB_ID. */
int job_selector_parse(struct job_selector *selector, const char *text, struct error *err);

/* For the job's script, on a node and for a user that are not known yet. It borrows the name. */
struct pattern_values file_pattern_values_of(const struct job *job);
