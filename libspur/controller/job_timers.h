/* What time does to a job. Each job has one timer, for the first of the things that await it. */
#pragma once
#include "controller/jobs.h"

void job_timers_init(struct cluster *cluster);

/* Call after any change to the job. */
void job_timers_set(struct cluster *cluster, struct job *job);

/* Does a bounded amount of what is due. */
void job_timers_run(struct cluster *cluster);
time_t job_timers_next(const struct cluster *cluster);

/* The least time in which the job could run, in minutes, or INFINITE. */
uint32_t job_least_minutes(const struct job *job);
