#include "controller/loans.h"

#include <slurm/spur.h>

#include "base/times.h"
#include "controller/arrays.h"
#include "controller/life.h"
#include "controller/preemption.h"
#include "controller/queue.h"
#include "controller/ranking.h"
#include "controller/scheduler.h"

/* A QOS's GrpTRES=node, and the ledger of what counts against it. */
struct quota_use {
	const struct ledger *ledger; /* NULL if there is no such cap */
	uint64_t cap;
};

static struct quota_use quota_of(const struct cluster *cluster, const struct charge *charge)
{
	const struct qos *ranked[2];

	charge_rank_qos(charge, ranked);
	ARRAY_FOREACH (qos, ranked) {
		uint64_t cap = *qos ? caps_get(&(*qos)->caps, CAP_GRP_TRES, "node") : NO_CAP;

		if (cap != NO_CAP)
			return (struct quota_use){ qos_ledger(cluster, *qos), cap };
	}
	return (struct quota_use){ NULL, NO_CAP };
}

static uint32_t priority_of(const struct qos *qos)
{
	return qos ? GIVEN_OR(qos->priority, 0) : 0;
}

static bool lends_itself(const struct qos *qos)
{
	return qos && (qos->flags & SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE);
}

/* Lending */

static bool is_under_ceiling(const struct cluster *cluster, const struct bid *bid)
{
	const struct preempt_settings *settings = &cluster->config->preemption;
	struct quota_use quota = quota_of(cluster, &bid->venue->charge);
	const struct map *borrowed = &quota.ledger->borrowed_hosts;
	double nodes = borrowed->count;

	for (uint32_t i = 0; i < bid->placement->node_count; i++)
		nodes += !map_get(borrowed, &bid->placement->holds.items[i]->host->index);
	return (!settings->most_loan_factor || nodes <= settings->most_loan_factor * quota.cap) &&
	       (!settings->most_loan_fraction ||
		nodes <= settings->most_loan_fraction * cluster->host_count);
}

bool loan_is_allowed(const struct cluster *cluster, struct bid bid)
{
	bid.lifts_qos_nodes = true;
	return bid.placement->time_limit != INFINITE && bid.demand->licenses.all.count == 0 &&
	       !limits_check(cluster, &bid).reason && is_under_ceiling(cluster, &bid);
}

bool loans_are_wanted(const struct cluster *cluster)
{
	return cluster->config->preemption.lends && cluster->queue->parked.count > 0;
}

static bool outranks_a_lender(const struct cluster *cluster, const struct job *job)
{
	uint32_t priority = priority_of(job_charge(cluster, job).qos);

	VEC_FOREACH (qos, &registry_of(cluster)->qoses)
		if (lends_itself(qos) && priority_of(qos) < priority)
			return true;
	return false;
}

/* Returns whether the next job of its line is worth a try. */
static bool lend_to(struct cluster *cluster, struct job *job, struct bitmap *hosts)
{
	SCOPED(placement) placement = { 0 };
	struct attempt attempt = { hosts, .with_plans = true, .may_borrow = true };

	if (array_is_throttled(cluster, job)) {
		queue_remove(cluster, job);
		array_hold_back(cluster, job);
		return true;
	}
	/* Only a script can be requeued, and so give its nodes back. */
	if (!job_details_are_batch(job->details) || is_under_usage_threshold(cluster, job))
		return false;
	if (scheduler_place(&placement, cluster, job, &attempt))
		return job_start(cluster, job, &placement);
	if (outranks_a_lender(cluster, job) && preempt_for(cluster, job, true) != PREEMPT_NOTHING)
		preemption_close_hosts(cluster, hosts);
	return false;
}

static int compare_lines(const void *a, const void *b)
{
	return line_goes_before(*(void *const *)a, *(void *const *)b) ? -1 : 1;
}

void loans_offer(struct cluster *cluster, const struct bitmap *hosts)
{
	if (!loans_are_wanted(cluster))
		return;

	AUTO(bitmap) open = bitmap_copy(hosts);
	SCOPED_VEC(struct line *) lines = { 0 };
	uint32_t tries = 0, most_tries = MAX(1, cluster->config->scheduler.bf_max_job_test);

	HEAP_FOREACH (struct line, line, &cluster->queue->parked)
		if (line->reason == WAIT_QOS_GRP_NODE)
			VEC_MUST_ADD(&lines, line);
	VEC_SORT(&lines, compare_lines);
	VEC_FOREACH (line, &lines)
		while ((*line)->waiting.count > 0 && tries++ < most_tries &&
		       lend_to(cluster, heap_first(&(*line)->waiting), open))
			continue;
}

/* Reclaiming */

struct loan {
	struct quota_use quota;
	const struct stake *stake;
};

static int compare_loans(const void *a, const void *b)
{
	const struct loan *first = a, *second = b;
	const struct job *one = first->stake->job, *other = second->stake->job;

	return COMPARE((uintptr_t)first->quota.ledger, (uintptr_t)second->quota.ledger) ?:
		       COMPARE(one->run->start_time, other->run->start_time)		?:
		       COMPARE(one->id, other->id);
}

/* If the loan's nodes and those counted so far fit in `room`, they are counted too. */
static bool count_in(struct bitmap *counted, const struct loan *loan, uint64_t room)
{
	uint64_t nodes = bitmap_count(counted);

	VEC_FOREACH (index, &loan->stake->hosts)
		nodes += !bitmap_has(counted, *index);
	if (nodes > room)
		return false;
	VEC_FOREACH (index, &loan->stake->hosts)
		bitmap_set(counted, *index, true);
	return true;
}

static struct bitmap *hosts_in_quota(const struct cluster *cluster, const struct ledger *ledger)
{
	struct bitmap *hosts = bitmap_new(cluster->host_count);

	if (ledger)
		MAP_FOREACH (struct host_use, use, &ledger->hosts)
			bitmap_set(hosts, use->index, true);
	return hosts;
}

static struct quota_use job_quota(const struct cluster *cluster, const struct job *job)
{
	struct charge charge = job_charge(cluster, job);

	return quota_of(cluster, &charge);
}

struct map loans_within_quota(const struct cluster *cluster, const struct job *claimant)
{
	const struct ledger *own = job_quota(cluster, claimant).ledger;
	uint64_t claimed = line_demand(cluster, line_of(claimant))->min_nodes;
	struct map within = MAP_BY(struct job, id);
	SCOPED_VEC(struct loan) loans = { 0 };
	AUTO(bitmap) counted = NULL;

	HEAP_FOREACH (struct stake, stake, &cluster->ledgers->loans)
		VEC_MUST_ADD(&loans, (struct loan){ job_quota(cluster, stake->job), stake });
	VEC_SORT(&loans, compare_loans);
	VEC_FOREACH (loan, &loans) {
		const struct quota_use *quota = &loan->quota;

		if (!counted || quota->ledger != loan[-1].quota.ledger)
			free(EXCHANGE(counted, hosts_in_quota(cluster, quota->ledger)));
		if (count_in(counted, loan,
			     quota->cap - (quota->ledger == own ? MIN(claimed, quota->cap) : 0)))
			must_succeed(map_add(&within, loan->stake->job));
	}
	return within;
}

struct spur_preemption loan_terms(const struct cluster *cluster, const struct job *claimant,
				  bool claims_as_borrower, const struct job *holder,
				  bool holder_is_over_quota)
{
	const struct preempt_settings *settings = &cluster->config->preemption;

	if (!settings->lends || !job_details_are_batch(holder->details))
		return (struct spur_preemption){ SPUR_PREEMPT_OFF };

	const struct qos *own = job_charge(cluster, claimant).qos,
			 *theirs = job_charge(cluster, holder).qos;
	bool is_lent = theirs != own && lends_itself(theirs);
	bool may_reclaim = claims_as_borrower ? is_lent && priority_of(theirs) < priority_of(own) :
						is_lent || holder_is_over_quota;
	uint64_t exempt_s = (uint64_t)settings->loan_exempt_s
			    << MIN(job_extras(holder)->evictions, 16);

	return (struct spur_preemption){ may_reclaim ? SPUR_PREEMPT_REQUEUE : SPUR_PREEMPT_OFF,
					 .exempt_s = MIN(exempt_s,
							 MAX(HOUR_S, settings->loan_exempt_s)),
					 .worth = priority_of(theirs) };
}
