#include "controller/loans.h"

#include <slurm/spur.h>

#include "base/times.h"
#include "controller/accounts.h"

static uint32_t priority_of(const struct qos *qos)
{
	return qos ? GIVEN_OR(qos->priority, 0) : 0;
}

struct spur_preemption loan_terms(const struct cluster *cluster, const struct job *job,
				  const struct job *holder, bool as_borrower)
{
	const struct preempt_settings *settings = &cluster->config->preemption;

	if (!settings->lends || !job_details_are_batch(holder->details))
		return (struct spur_preemption){ SPUR_PREEMPT_OFF };

	const struct qos *own = job_charge(cluster, job).qos,
			 *theirs = job_charge(cluster, holder).qos;
	bool lends_itself = theirs && theirs != own &&
			    (theirs->flags & SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE);
	bool may_reclaim = as_borrower ? lends_itself && priority_of(theirs) < priority_of(own) :
					 lends_itself || holder->run->is_borrowed;
	uint64_t exempt_s = (uint64_t)settings->loan_exempt_s
			    << MIN(job_extras(holder)->evictions, 16);

	return (struct spur_preemption){ may_reclaim ? SPUR_PREEMPT_REQUEUE : SPUR_PREEMPT_OFF,
					 .exempt_s = MIN(exempt_s,
							 MAX(HOUR_S, settings->loan_exempt_s)),
					 .worth = priority_of(theirs) };
}
