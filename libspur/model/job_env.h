/*
 * The environment of a batch script. A block of variables is each "NAME=VALUE" and a NUL, in a
 * buffer, whose own NUL ends a last variable that lacks one.
 */
#pragma once
#include <string.h>

#include "model/job.h"
#include "model/node.h"

#define VARIABLES_FOREACH(variable, block)                                                         \
	for (const char *variable = (block).data;                                                  \
	     variable && variable < (block).data + (block).size; variable += strlen(variable) + 1)

/* The variable by which a node knows a run's processes. */
#define JOB_ENV_MARK "SPUR_RUN"

struct job_env_source {
	const struct job *job; /* with its run */
	const struct job_needs *needs;
	const struct job_details *details;
	uint32_t share;			 /* on which the script runs */
	const struct device *devices;	 /* one for each grant of that share */
	const struct node *node;	 /* that share's, as configured */
	const struct numbers *open_gpus; /* all that can be opened, rising; NULL for any */
	const char *user_name, *cluster_name;
	const char *config_file, *personal_home; /* one is NULL */
};

/*
 * Appends the submitted variables, less any that describe another job or only instruct the node,
 * and then those that describe this one. JOB_ENV_MARK and SLURM_TASK_PID are left to the caller.
 */
void job_env_put(struct buffer *block, const struct job_env_source *source, struct span submitted);

/*
 * The same for a command that runs where the job was asked for, and so on none of its nodes. Of
 * the source, share, devices, node and user_name are not read.
 */
void job_env_put_allocation(struct buffer *block, const struct job_env_source *source,
			    struct span inherited);

/* A variable's value, or NULL. */
const char *job_env_get(struct span block, const char *name);

/* For the environments that are built on a job's. Neither appends an empty value. */
void job_env_put_text(struct buffer *block, const char *name, const char *value);
void job_env_put_number(struct buffer *block, const char *name, uint64_t value);

/* Appends "NAME=72(x2),36". */
void job_env_put_counts(struct buffer *block, const char *name, const struct numbers *counts);

/* Appends SLURM_DISTRIBUTION as --distribution writes it, and the size of a plane. */
void job_env_put_distribution(struct buffer *block, uint32_t layout, uint16_t plane_size);

/* Appends the variables that say which GPUs to use. There is a device for each grant. */
void job_env_put_gpus(struct buffer *block, const char *list_name, const struct grant *grants,
		      const struct device *devices, uint32_t count,
		      const struct numbers *open_gpus);
