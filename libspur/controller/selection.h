/* From the jobs and tasks that a user names to the records that stand for them. */
#pragma once
#include "controller/jobs.h"

/* Appends the ids of the records that have any of it, in no order and perhaps more than once. */
void selector_resolve(const struct cluster *cluster, const struct job_selector *selector,
		      struct numbers *ids);

/* The same for the jobs of these users, or for every job if there are none. */
void users_resolve(const struct cluster *cluster, const struct numbers *user_ids,
		   struct numbers *ids);

/* Fills an empty set with those of a record's tasks that the selector names. Any thread may. */
void selector_narrow(const struct job_selector *selector, const struct job *job,
		     struct indexes *tasks);
