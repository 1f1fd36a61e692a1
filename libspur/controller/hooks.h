/* What the controller has run: PrologSlurmctld, EpilogSlurmctld and the nodes' health checks. */
#pragma once
#include "controller/jobs.h"

/* Returns whether there is one. If so, the run must not be launched until hooks_hear_prolog. */
bool hooks_call_prolog(struct cluster *cluster, const struct job *job);
void hooks_hear_prolog(struct cluster *cluster, struct run_id run, bool succeeded);

/* For a run that has left its last node. Nothing waits for it. */
void hooks_call_epilog(struct cluster *cluster, const struct job *job);

/* Requeues a job that could not start for a prolog, or ends it if it cannot be. */
void job_fail_prolog(struct cluster *cluster, struct job *job, bool hold, const char *detail);

void hooks_run_timers(struct cluster *cluster);
time_t hooks_next_time(const struct cluster *cluster);
