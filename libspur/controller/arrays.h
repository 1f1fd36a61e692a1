/*
 * Job arrays. An array begins as one record, a group, that stands for all of its tasks. Tasks are
 * carved off it, singly or as further groups, only when their fates part. The first record has
 * the array's id, and is purged last.
 */
#pragma once
#include "controller/jobs.h"
#include "rpc/job_messages.h"

struct array {
	uint32_t id;
	struct heap members;   /* every record */
	struct numbers groups; /* the ids of those that are groups */
	struct heap throttled; /* records that are out of the queue until a task ends */
	/* In tasks. */
	uint32_t waiting, active, failed;
};

/* A record's part in the totals. */
struct tally {
	uint32_t tasks;
	uint8_t phase, outcome;
};

void arrays_init(struct cluster *cluster);
void arrays_destroy(struct cluster *cluster);

struct array *array_find(const struct cluster *cluster, uint32_t id);

/* The record that is or includes that task, or NULL. */
struct job *array_find_task(const struct cluster *cluster, uint32_t id, uint32_t index);

/* Files a member that is new or has changed. */
void array_recount(struct cluster *cluster, struct job *job, struct tally was, struct tally is);
/* For a member that is being purged. */
void array_remove(struct cluster *cluster, struct job *job);

/* Whether carving can go ahead: it needs a job id. */
int array_check_carve(const struct cluster *cluster, struct error *err);

/*
 * The record for exactly these tasks, which are all the job's; NULL means all that it has. The
 * caller changes it and calls job_changed. A record that is no group is returned as it is.
 */
struct job *array_carve(struct cluster *cluster, struct job *job, const struct indexes *tasks);
struct job *array_carve_task(struct cluster *cluster, struct job *job, uint32_t index);

/* Whether as many of the job's array are running as its %N allows. */
bool array_is_throttled(const struct cluster *cluster, const struct job *job);

/* Keeps a throttled job that has left the queue, and returns it there when a task ends. */
void array_hold_back(struct cluster *cluster, struct job *job);

/* Whether a job has ended or, if it has an array's id, whether every task has. */
bool array_has_ended(const struct cluster *cluster, const struct job *first);

struct job_verdict {
	uint32_t state, status;
};

/* How a job or a whole array ended, or has so far: the worst state and status of any task. */
struct job_verdict array_verdict(const struct cluster *cluster, const struct job *first);
