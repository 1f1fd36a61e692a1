/* The steps of running jobs, each from its creation until all its nodes have reported its end. */
#pragma once
#include "controller/jobs.h"
#include "model/step.h"

struct step_list {
	VEC_MEMBERS(struct step *);
};

void steps_init(struct cluster *cluster);
void steps_destroy(struct cluster *cluster);

/* In order of id. Borrowed until any step begins or ends. */
struct step_list steps_of(const struct cluster *cluster, uint32_t job_id);
struct step *step_find(const struct cluster *cluster, uint32_t job_id, uint32_t step_id);

/*
 * Gives a wanted step its place in the job, and leaves *wanted empty. A repeated request gets the
 * step that it made before. Some refusals are only for now: see step_may_wait.
 */
struct step *step_create(struct cluster *cluster, struct job *job, struct step *wanted,
			 struct error *err);
bool step_may_wait(const struct error *refusal);

/* Takes over a stored step, after its job. */
int step_restore(struct cluster *cluster, struct step *step, struct error *err);

/* SIGKILL cancels it. */
void step_signal(struct cluster *cluster, struct step *step, uint32_t signal);
void step_set_limit(struct cluster *cluster, struct step *step, uint32_t minutes);

/* How long it has run, less any suspension. */
time_t step_used_s(const struct cluster *cluster, const struct step *step);

/* For msg_step_ended from the node that has that share. */
void steps_hear_end(struct cluster *cluster, struct job *job, uint32_t share,
		    const struct run_end *end);
/* Call when a node lets go of the job, and when its agent has come back. */
void steps_lose_share(struct cluster *cluster, struct job *job, uint32_t share);
void steps_repeat_orders(struct cluster *cluster, const struct job *job, uint32_t share);

void steps_run_timers(struct cluster *cluster);
time_t steps_next_time(const struct cluster *cluster);

/* A job's steps are neighbours in the store, in order of id. */
struct store_key key_of_step(uint32_t job_id, uint32_t step_id);

/* Adds every changed step to the batch. */
void steps_save(struct cluster *cluster);
