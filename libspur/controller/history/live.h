/* Jobs that have not ended, read from their own rows in the order of history. */
#pragma once
#include "controller/cluster.h"
#include "model/history_filter.h"
#include "store/store.h"

struct live_job {
	struct spur_run_key key;
	uint32_t id;
};

struct live_jobs {
	VEC(struct live_job) queue; /* the next is last */
	struct numbers named;	    /* ids that the loop has chosen, and nothing has read yet */
	uint32_t unseen_id;	    /* rows from this id on have not been looked at */

	/* The job that was loaded last, and what it points to. */
	struct job job;
	struct job_needs needs;
	struct job_details details;
	struct digest needs_id, details_id;
};

/* On the loop. If the filter leaves few jobs in question, this spares a pass over all rows. */
void live_jobs_init(struct live_jobs *live, const struct cluster *cluster,
		    const struct history_filter *filter);
void live_jobs_clear(struct live_jobs *live);

/* Call with each new snapshot. It adds the jobs that have appeared, if they come after `done`. */
int live_jobs_catch_up(struct live_jobs *live, struct snapshot *snapshot,
		       const struct spur_run_key *done, struct error *err);

/* NULL if none is left. */
const struct spur_run_key *live_jobs_peek(const struct live_jobs *live);

/* Moves past that key. Returns 1 with live->job loaded, 0 if no job has it any more, or -1. */
int live_jobs_take(struct live_jobs *live, struct snapshot *snapshot, struct error *err);
