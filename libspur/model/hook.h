/* The programs that a site has run before and after each job: Prolog, Epilog and their kin. */
#pragma once
#include "model/job_env.h"

/*
 * Fills an empty list with what the patterns match, each pattern's in reverse order of name.
 * A pattern that matches nothing stays, so that running it fails. -1 if out of memory.
 */
int hook_find_programs(const struct strings *patterns, struct strings *programs);

/*
 * Appends the environment of such a program, which has none of the job's own variables.
 * `context` is SLURM_SCRIPT_CONTEXT. `status` is the job's, or NO_VAL before it has run.
 */
void hook_env_put(struct buffer *block, const struct job_env_source *source, const char *context,
		  uint32_t status);
