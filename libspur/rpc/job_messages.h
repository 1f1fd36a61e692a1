/* What clients ask the controller about jobs. */
#pragma once
#include <slurm/spur_plugin.h>

#include "model/job_filter.h"
#include "rpc/message.h"

/* Submitting */

struct submission {
	uint64_t token; /* random, and the same in each attempt */
	bool repeat;	/* an earlier attempt may have arrived */
	char *name;
	struct job_needs *needs;
	struct job_details *details;
	bool batch; /* it must have a script; otherwise it is an allocation */
	struct buffer script;
	struct buffer environment; /* "NAME=VALUE" strings, each with its NUL */
	char *array;		   /* such as "1-9:2%4" */
	char *dependency;
	time_t begin_time, deadline;
	bool hold;
	bool immediate; /* refuse it unless it can start now */
	bool test_only; /* queue nothing, and say when it would start */
};
DECLARE_RECORD(submission);

struct receipt {
	uint32_t job_id;
	char *warning;
	/* For test_only. */
	time_t start_time;
	char *nodes, *partition;
	uint32_t cpus;
};
DECLARE_RECORD(receipt);

extern const struct message msg_submit; /* submission, receipt */

/* Listing */

struct priority_terms {
	struct spur_priority_terms of;
};
DECLARE_RECORD(priority_terms);

/* A job, with what the scheduler knows of it and the store does not. */
struct listed_job {
	struct job *job;
	uint32_t reason;   /* enum job_state_reason */
	char *reason_text; /* shown in place of the reason's name */
	uint32_t priority;
	time_t planned_start;
	char *planned_nodes;
	struct priority_terms *terms; /* with SPUR_SHOW_PRIORITY */
};
DECLARE_RECORD(listed_job);

/* Exactly one of the two is set. */
struct listed_spec {
	struct digest id;
	struct job_needs *needs;
	struct job_details *details;
};
DECLARE_RECORD(listed_spec);

/*
 * A listing is a series of pages. A job's needs and details are on its page or an earlier one,
 * no earlier than the latest that has `fresh`.
 */
struct job_page {
	bool fresh; /* the reader may forget the specs that it has */
	VEC(struct listed_spec) specs;
	VEC(struct listed_job) jobs;
	time_t last_update, last_scheduled, last_backfill;
};
DECLARE_RECORD(job_page);

extern const struct message msg_list_jobs; /* job_filter, job_page with FRAME_MORE */

/* Waiting */

struct job_question {
	uint32_t job_id;
};
DECLARE_RECORD(job_question);

struct job_script {
	struct buffer text;
};
DECLARE_RECORD(job_script);

extern const struct message msg_await_job;  /* job_question: answered once the job is not pending */
extern const struct message msg_job_script; /* job_question, job_script */

/* Acting */

enum job_verb {
	VERB_SIGNAL, /* signal and flags, as for slurm_kill_job: SIGKILL cancels */
	VERB_SUSPEND,
	VERB_RESUME,
	VERB_REQUEUE,  /* flags is 0, JOB_REQUEUE_HOLD or JOB_SPECIAL_EXIT */
	VERB_UPDATE,   /* changes */
	VERB_COMPLETE, /* gives back an allocation, with status */
	VERB_NOTIFY,   /* writes text to the job's error stream */
	VERB_COUNT,
};

/* Only what is set changes, and "" clears a string. */
struct job_changes {
	char *name;
	/* A priority of 0 holds, and INFINITE releases and returns the job to the plugin's. */
	struct job_needs *needs;
	struct job_details *details;
	bool user_hold; /* an operator's hold that the owner may lift */
	char *dependency;
	time_t begin_time, deadline, end_time;
};
DECLARE_RECORD(job_changes);

struct job_action {
	uint8_t verb;
	struct job_filter *targets; /* without `jobs`, every job that matches and has not ended */
	uint32_t signal, flags, status;
	struct job_changes *changes;
	char *text;
};
DECLARE_RECORD(job_action);

/* How it went for one job, or for all the tasks of an array that fared alike. */
struct job_outcome {
	uint32_t job_id;
	struct indexes tasks; /* empty for a plain job, and for a job that does not exist */
	int32_t code;	      /* 0 for success */
	char *text;
};
DECLARE_RECORD(job_outcome);

/* In the order of the targets; an array's outcomes are in order of their lowest task. */
struct job_outcomes {
	VEC(struct job_outcome) all;
};
DECLARE_RECORD(job_outcomes);

/*
 * job_action, job_outcomes. Suspending and resuming are refused as a whole to a caller who is no
 * operator. Tasks of an array that does not exist get one outcome, with no tasks.
 */
extern const struct message msg_act_on_jobs;

extern const struct message msg_top_jobs; /* job_filter with `jobs` alone */
