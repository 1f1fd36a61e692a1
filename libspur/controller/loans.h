/* Idle-fill: a job over its QOS's cap on nodes borrows idle ones, until a job with a claim wants
 * them. */
#pragma once
#include "controller/jobs.h"

/* The terms on which a waiting job may reclaim a running one's nodes, if it may. */
struct spur_preemption loan_terms(const struct cluster *cluster, const struct job *job,
				  const struct job *holder, bool as_borrower);
