/*
 * Making room for a waiting job by suspending, requeueing or cancelling others. Victims take time
 * to go, so the job has a claim on their nodes meanwhile, and nothing else starts there.
 */
#pragma once
#include "controller/jobs.h"

struct claim {
	uint32_t job_id;
	struct bitmap *hosts;
	char *partition; /* in which it won them */
	bool as_borrower;
};

struct preemption {
	VEC(struct claim) claims;
	struct numbers paused; /* jobs that were suspended for another, oldest first */
};

void preemption_init(struct cluster *cluster);
void preemption_destroy(struct cluster *cluster);

/* Whether any job can ever displace another. */
bool preemption_is_on(const struct cluster *cluster);

/* For a job that was loaded from the store. */
void preemption_restore(struct cluster *cluster, const struct job *job);

/* Opens a pass: starts the jobs whose claims have cleared, and resumes those that have room again.
 */
void preemption_follow_up(struct cluster *cluster);

/* Removes the nodes that are claimed, and those whose paused jobs have the next turn. */
void preemption_close_hosts(const struct cluster *cluster, struct bitmap *hosts);

enum preempt_result { PREEMPT_NOTHING, PREEMPT_UNDER_WAY, PREEMPT_STARTED };

/* For a job that cannot start as things are, and is within its limits or else may borrow. */
enum preempt_result preempt_for(struct cluster *cluster, struct job *job, bool as_borrower);

/* Ends or requeues a job whose grace time is over. */
void preemption_end_grace(struct cluster *cluster, struct job *job);
