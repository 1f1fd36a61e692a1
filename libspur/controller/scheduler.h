/*
 * The main scheduler: it starts jobs strictly in order. A job that cannot start keeps those behind
 * it off the nodes that it could use, and backfill.h finds what may go ahead without harm.
 */
#pragma once
#include "controller/limits.h"

/* Why the first job of a line did not start in the latest pass. */
struct verdict {
	uint32_t job_id;
	struct digest line_id;
	enum job_state_reason reason;
};

enum review { REVIEW_NONE, REVIEW_PARKED, REVIEW_ALL };

struct scheduler {
	bool due;
	enum review review;
	time_t last_pass_time;
	time_t wake_time; /* when time alone may let a job start, or FOREVER */
	VEC(struct verdict) verdicts;
	struct bitmap *unclaimed_hosts; /* open ones for which no job waited in the latest pass */
};

void scheduler_init(struct cluster *cluster);
void scheduler_destroy(struct cluster *cluster);

/* The queue or the free resources have changed. Behind a line's first job, only plans can. */
void scheduler_wake(struct cluster *cluster, bool at_the_front);

/* For the pass in progress: another is to follow by then. */
void scheduler_wake_at(struct cluster *cluster, time_t time);

/* Wakes it, and those lines may have gained or lost an obstacle. */
void scheduler_review(struct cluster *cluster, enum review review);

/* When the next pass is due: `now` if it is already, or else perhaps FOREVER. */
time_t scheduler_next_time(const struct cluster *cluster);

/* Makes one bounded pass, if one is due. */
void scheduler_run(struct cluster *cluster);

/* One try at starting a job. */
struct attempt {
	const struct bitmap *hosts;
	const char *partition; /* the only one to try, or NULL */
	bool with_plans;
	bool may_borrow;    /* loans.h */
	struct limit limit; /* is set if there was room, and a limit forbade it */
};

/* Places a job now, in the first of its partitions that has room. */
bool scheduler_place(struct placement *placement, const struct cluster *cluster,
		     const struct job *job, struct attempt *attempt);

/* The caller owns each result: the nodes that are up, and those of them that preemption leaves. */
struct bitmap *scheduler_usable_hosts(const struct cluster *cluster);
struct bitmap *scheduler_open_hosts(const struct cluster *cluster);
