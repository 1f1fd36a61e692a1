/*
 * Idle-fill: a job that is over its QOS's cap on nodes, its quota, borrows idle ones until a job
 * with a claim wants them. A borrower counts towards no limit.
 */
#pragma once
#include "controller/jobs.h"
#include "controller/limits.h"

/* Whether loans_offer might have work to do. */
bool loans_are_wanted(const struct cluster *cluster);

/* Starts borrowers on these nodes, around any plans. Call when every other job has had its turn. */
void loans_offer(struct cluster *cluster, const struct bitmap *hosts);

/* Whether a placement that a limit forbids may go ahead as a loan. */
bool loan_is_allowed(const struct cluster *cluster, struct bid bid);

/*
 * The borrowers that their quotas would now hold, oldest first, with room kept for the claimant.
 * The caller clears the result, a map of struct job.
 */
struct map loans_within_quota(const struct cluster *cluster, const struct job *claimant);

/* The terms on which a waiting job may reclaim a running one's nodes, if it may. */
struct spur_preemption loan_terms(const struct cluster *cluster, const struct job *claimant,
				  bool claims_as_borrower, const struct job *holder,
				  bool holder_is_over_quota);
