/*
 * The variables that a command sends with a job or a step, as a list of "NAME=VALUE". Changes are
 * appended, and take effect in environment_settle.
 */
#pragma once
#include "common/job_options.h"

/* A NULL value removes the variable. */
void environment_set(struct strings *environment, const char *name, const char *value);
/* Leaves each name once, with the value that it was given last. */
void environment_settle(struct strings *environment);

/* Adds those of this process's variables that --export lets through, and those that it assigns. */
int job_environment_add_exported(struct job_options *options, struct strings *environment);
/* Whether that --export also asks for the user's login environment. */
bool job_environment_wants_login(const struct job_options *options);

/* Adds this process's umask, and the resource limits that --propagate or slurm.conf names. */
int job_environment_add_limits(struct job_options *options, struct strings *environment);

/* Adds where the job was submitted, and the options that are only defaults for its steps. */
void job_environment_add_submission(const struct job_options *options, struct strings *environment);

/* Raises this process's own limit, for a connection to each node. Note the job's limits first. */
void allow_many_files(void);
