/* A stored job as Slurm's API shows it. */
#pragma once
#include <slurm/spur.h>

#include "api/members.h"
#include "rpc/job_messages.h"

/* Names every string of a slurm_job_info_t. */
extern const struct members job_info_members;

/* What all the jobs that have the same needs show, worked out once for them all. All zero is none.
 */
struct job_template {
	slurm_job_info_t info;
	bool is_filled;
	uint32_t node_estimate, billing; /* that it was filled for */
	struct buffer requested_tres;
};

void job_template_clear(struct job_template *template);

/* One job at a time, with room for what must be worded anew for each. All zero is ready. */
struct job_view {
	spur_job_info_t info;
	struct buffer tasks, dependency, allocated_tres;
	VEC(spur_job_share_t) shares;
	struct strings gres;
};

/* What holds for a whole page of jobs. */
struct view_setting {
	char *cluster;
	time_t now, last_scheduled;
	bool with_shares;
};

/*
 * Fills view->info, which borrows from every argument. The job's needs and details must be
 * joined, and the template is that of its needs. -1 if out of memory.
 */
int job_view_fill(struct job_view *view, const struct listed_job *listed,
		  struct job_template *template, const struct view_setting *setting);
void job_view_clear(struct job_view *view);
