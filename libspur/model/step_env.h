/* The environment of a step's task: its job's, with the step's and its own laid over that. */
#pragma once
#include "model/job_env.h"
#include "model/step.h"

struct step_env_source {
	struct job_env_source job; /* whose share is the part's; it needs no devices */
	const struct step *step;
	uint32_t part;
	uint32_t local_id; /* the task's place in the part */
	bool preserve;	   /* the submitted counts of nodes and tasks stand */
	struct span more;  /* variables to lay over all the rest */
};

/* Like job_env_put. */
void step_env_put(struct buffer *block, const struct step_env_source *source,
		  struct span submitted);
