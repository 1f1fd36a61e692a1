/* The table of jobs, and the indexes that follow each change to one. */
#pragma once
#include "controller/holds.h"
#include "controller/specs.h"

/* A job, and where it is filed. */
struct job_entry {
	struct job job;
	time_t wake_time;
	struct holds *holds;	   /* while it holds nodes; a released share's is NULL */
	struct stake *stake;	   /* while it is running or suspended */
	struct heap *accrual_heap; /* accrual.h: where it waits its turn, or NULL */
	uint32_t accrual_place;
	uint32_t timer_place, unsaved_place, owner_place, line_place, array_place, throttle_place;
	/* How it was last counted. Packed, since a million of these may wait. */
	uint32_t counted_tasks;
	struct cohort *cohort;
	uint32_t submitted_tasks;
	uint16_t counted_phase : 5, counted_outcome : 5, counted_state : 5, is_accruing : 1;
	uint16_t told; /* what the latest event said of it; see events.h */
};

static inline struct job_entry *entry_of(const struct job *job)
{
	return CONTAINER_OF(job, struct job_entry, job);
}

void jobs_init(struct cluster *cluster);
void jobs_destroy(struct cluster *cluster);

struct job *job_find(const struct cluster *cluster, uint32_t id);

/* A set of struct job, or NULL if the user has none. */
const struct heap *jobs_of_user(const struct cluster *cluster, uint32_t user_id);

/* The id that the next job will get, or 0 if every id is in use. */
uint32_t jobs_next_id(const struct cluster *cluster);

/*
 * Moves a job, with its references to needs and details, into the table. One without an id gets
 * the next. Follow with job_changed or, for a job that is as the store has it, job_refile.
 */
struct job *job_insert(struct cluster *cluster, struct job *fresh);

/* Call after any change to a job, for the store, the queue, the timers and those who wait. */
void job_changed(struct cluster *cluster, struct job *job);
/* The same without the store, for when only time has passed. */
void job_refile(struct cluster *cluster, struct job *job);

/* Its extras, to be changed. */
struct job_extras *job_edit_extras(struct job *job);

/* Each takes over the caller's reference. */
void job_set_line(struct cluster *cluster, struct job *job, struct line *line);
void job_set_details(struct cluster *cluster, struct job *job, const struct job_details *details);

/* Forgets a job that has ended. */
void job_purge(struct cluster *cluster, struct job *job);

/* Adds every changed job to the batch. */
void jobs_save(struct cluster *cluster);
