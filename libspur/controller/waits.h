/* Clients that wait for an allocation to be granted. */
#pragma once
#include "controller/jobs.h"

void waits_init(struct cluster *cluster);
void waits_destroy(struct cluster *cluster);

/* Answers msg_await_job as soon as the job is not pending, which may be at once. */
void waits_add(struct cluster *cluster, const struct job *job, uint64_t session);

/* For a client that has gone. It need not be waiting any more. */
void waits_cancel(struct cluster *cluster, uint32_t job_id, uint64_t session);

/* Call after a job has changed phase. */
void waits_tell(struct cluster *cluster, const struct job *job);
