/* From a step as a command line names it, such as "12.0" or "12_3", to the job that it is in. */
#pragma once
#include <slurm/slurm.h>

struct step_lookup {
	slurm_step_id_t id; /* whose step_id is NO_VAL if the name has none */
	uint32_t job_state;
	bool is_batch, has_container;
	char *first_node, *output, *errors; /* NULL if it has none */
};

/* Fills an empty lookup. Returns 0, or Slurm's code for the failure. */
int step_look_up(struct step_lookup *lookup, const char *name);
void step_lookup_clear(struct step_lookup *lookup);
