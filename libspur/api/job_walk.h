/* Reading a listing of jobs, a page at a time. */
#pragma once
#include <slurm/spur.h>

#include "rpc/job_messages.h"

struct job_walk {
	/* Both forms of the job are borrowed for the call. Failing ends the walk. */
	int (*visit)(const spur_job_info_t *info, const struct job *job, void *context,
		     struct error *err);
	void *context;
	time_t last_update, last_backfill; /* set by the walk */
};

int job_walk_run(struct job_walk *walk, const struct job_filter *filter, struct error *err);

/* A filter for one job, which borrows the selector and so is never cleared. */
static inline struct job_filter job_filter_for(struct job_selector *selector)
{
	return (struct job_filter){ .jobs = { selector, 1 }, .show_flags = SHOW_ALL };
}

/* Adds the job that `text` names to a filter. */
int job_filter_add(struct job_filter *filter, const char *text, struct error *err);
