/* Clients that wait for a job to start or to end. */
#pragma once
#include "controller/jobs.h"

void waits_init(struct cluster *cluster);
void waits_destroy(struct cluster *cluster);

/* Answers msg_await_job as soon as what it asks is so, which may be at once. */
void waits_add(struct cluster *cluster, const struct job *job, uint64_t session, bool until_ended);

/* For a client that has gone. It need not be waiting any more. */
void waits_cancel(struct cluster *cluster, uint32_t job_id, uint64_t session);

/* Call after a job has changed phase. */
void waits_tell(struct cluster *cluster, const struct job *job);
