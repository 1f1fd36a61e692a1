/* Clients that wait for a step to end, or for room to make one. */
#pragma once
#include "controller/jobs.h"
#include "model/step.h"

struct step_waiter {
	uint64_t session;
	uid_t caller;
	struct step *wanted; /* to answer msg_create_step; NULL for msg_await_step */
	uint32_t step_id;    /* for that */
};

void step_waits_init(struct cluster *cluster);
void step_waits_destroy(struct cluster *cluster);

/* Takes over `wanted`. The earliest that fits is served first. */
void step_waits_add(struct cluster *cluster, uint32_t job_id, struct step_waiter waiter);

/* For a client that has gone. It need not be waiting any more. */
void step_waits_cancel(struct cluster *cluster, uint32_t job_id, uint64_t session);

bool step_waits_exist(const struct cluster *cluster, uint32_t job_id);

/* Call when a job's waiters may have an answer. They get it in step_waits_review. */
void step_waits_stir(struct cluster *cluster, uint32_t job_id);
void step_waits_review(struct cluster *cluster);
