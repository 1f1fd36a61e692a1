/* Which nodes of a job run which tasks of a step. For code that may use base/must.h. */
#pragma once
#include "model/step.h"

/* Where a step is to fit. */
struct step_ground {
	const struct run *run;
	struct step *const *others; /* the run's steps */
	size_t other_count;
	uint32_t max_tasks_per_node;
};

/*
 * Sets the nodes and the parts of a step from its needs. ESLURM_NODES_BUSY means that it will fit
 * once other steps have ended, and any other failure that it never will.
 */
int step_lay_out(struct step *step, const struct step_ground *ground, struct error *err);
