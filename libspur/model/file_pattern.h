/* The names of a job's input and output files, as --output writes them: "logs/%x-%4j.out". */
#pragma once
#include <stdint.h>

/* A symbol whose string is NULL is not known yet, and stays as it was written. */
struct pattern_values {
	uint32_t job_id;	/* %j, and %J with the step */
	uint32_t array_id;	/* %A; 0 for a plain job, whose own id then serves */
	uint32_t array_index;	/* %a, and its last digit %b; NO_VAL unless it is one task */
	uint32_t step_id;	/* %s; SLURM_BATCH_SCRIPT for the script */
	uint32_t node_index;	/* %n */
	uint32_t task_index;	/* %t */
	uint32_t restart_count; /* %r */
	const char *job_name;	/* %x */
	const char *user_name;	/* %u */
	const char *node_name;	/* %N, up to its first dot */
};

/* Where a batch job's output goes unless it says otherwise. */
static inline const char *file_pattern_default(uint32_t array_id)
{
	return array_id ? "slurm-%A_%a.out" : "slurm-%j.out";
}

/*
 * Fills in the symbols, or only unquotes a pattern that has a backslash. A pattern that does not
 * itself begin with a slash is put under work_dir. The folder and the values are never searched
 * for symbols. The caller frees the result. NULL if out of memory.
 */
char *file_pattern_expand(const char *pattern, const char *work_dir,
			  const struct pattern_values *values);
