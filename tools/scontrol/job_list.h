/* Making one library call for each job of a list, and saying which of them failed. */
#pragma once
#include <slurm/spur.h>

#include "base/vec.h"
#include "scontrol/scontrol.h"

/* Returns 0, perhaps with an array's outcomes in *resp, or else sets errno. */
typedef int job_call_fn(char *id, void *context, job_array_resp_msg_t **resp);

struct job_call {
	job_call_fn *make;
	void *context;
	bool explains_disabled; /* for ESLURM_DISABLED, Slurm's sentence is the library's own */
};

/* Its context is a job_desc_msg_t. */
job_call_fn job_call_update;

/* These go on after a failure, complain of each, and return -1 if there was any. */
int job_apply(char *id, const struct job_call *call);
int job_list_apply(const struct strings *ids, const struct job_call *call);

/* Adds the id of each record that matches, hidden or not. On failure, returns -1 with errno set. */
int job_list_find(struct strings *ids, spur_job_filter_t filter);

/* "errno's sentence for job ID". Returns -1. */
int job_report_failure(const char *id);
