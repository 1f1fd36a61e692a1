/* Which jobs a listing or a mass cancellation means. A job must match all that is set. */
#pragma once
#include "base/hostlist.h"
#include "model/job.h"

struct job_filter {
	VEC(struct job_selector) jobs;
	struct numbers user_ids, states;
	char *names, *partitions, *accounts, *qos, *reservations, *wckeys, *licenses;
	char *nodes;
	uint16_t show_flags;
	time_t changed_since; /* if nothing has, the answer is SLURM_NO_CHANGE_IN_DATA */
	bool ignores_case;    /* in names, accounts, qos and wckeys */
};
DECLARE_RECORD(job_filter);

/* Checks a filter that came from a socket. *nodes, which the caller owns, is for the next call. */
int job_filter_prepare(const struct job_filter *filter, struct hostlist **nodes, struct error *err);

/*
 * Tests everything but `jobs`, which the caller looks up. The job's needs and details must be
 * joined.
 */
bool job_filter_matches(const struct job_filter *filter, const struct hostlist *nodes,
			const struct job *job);
