#include "plugin/job_handle.h"

#include "base/text.h"

uint32_t spur_job_id(const spur_job_t *job)
{
	return job->job->id;
}

uint32_t spur_job_user_id(const spur_job_t *job)
{
	return job->job->needs->user_id;
}

time_t spur_job_submit_time(const spur_job_t *job)
{
	return job->job->submit_time;
}

time_t spur_job_accrue_time(const spur_job_t *job)
{
	return job_accrue_time(job->job);
}

time_t spur_job_start_time(const spur_job_t *job)
{
	return job->job->run ? job->job->run->start_time : 0;
}

uint32_t spur_job_time_limit(const spur_job_t *job)
{
	return job->job->run ? job->job->run->time_limit : job->job->needs->time_limit;
}

int32_t spur_job_nice(const spur_job_t *job)
{
	uint32_t nice = job->job->needs->nice;

	return nice == NO_VAL ? 0 : (int32_t)(nice - NICE_OFFSET);
}

uint64_t spur_job_order(const spur_job_t *job)
{
	return job->job->order;
}

const char *spur_job_account(const spur_job_t *job)
{
	return job->job->needs->account;
}

const char *spur_job_qos(const spur_job_t *job)
{
	return text_or(job->job->needs->qos, NORMAL_QOS);
}

const char *spur_job_partition(const spur_job_t *job)
{
	return job->job->run ? job->job->run->partition :
			       text_or(job->partition, job->job->needs->partition);
}

uint64_t spur_job_tres(const spur_job_t *job, const char *tres)
{
	SCOPED(amounts) requested = { 0 };

	amounts_add_requested(&requested, job->job->needs, job->job->node_estimate);
	return amounts_count(&requested, tres);
}

/* Its standing */

static const struct policy *policy_of(const spur_job_t *job)
{
	static const struct policy none;

	return job->standings ? job->standings->policy : &none;
}

/* Of several, the first of the highest tier. */
static const struct part_facts *part_of(const spur_job_t *job)
{
	static const struct part_facts none;
	const struct part_facts *best = &none;

	VEC_FOREACH (part, &policy_of(job)->parts)
		if (text_list_has(spur_job_partition(job), part->partition.name) &&
		    (best == &none ||
		     part->partition.priority_tier > best->partition.priority_tier))
			best = part;
	return best;
}

static const struct qos *qos_of(const spur_job_t *job)
{
	static const struct qos none = { .preempt_exempt_time = NO_VAL };
	const struct qos *qos = qos_find(&policy_of(job)->registry, spur_job_qos(job));

	return qos ? qos : &none;
}

static const struct assoc *assoc_of(const spur_job_t *job)
{
	const struct policy *policy = policy_of(job);
	const struct job_needs *needs = job->job->needs;

	return assoc_for_job(&policy->registry, map_get(&policy->people, &needs->user_id),
			     needs->account, part_of(job)->partition.name,
			     policy->enforces_associations);
}

double spur_job_fair_share(const spur_job_t *job)
{
	const struct assoc *assoc = assoc_of(job);

	if (!assoc || !job->standings->shares)
		return 0;
	return job->standings->shares[assoc - policy_of(job)->registry.assocs.items].factor;
}

uint32_t spur_job_rank(const spur_job_t *job, enum spur_rank rank)
{
	const struct assoc *assoc = rank == SPUR_RANK_ASSOCIATION ? assoc_of(job) : NULL;

	switch (rank) {
	case SPUR_RANK_ASSOCIATION:
		return assoc ? assoc_priority(&policy_of(job)->registry, assoc) : 0;
	case SPUR_RANK_QOS:
		return qos_of(job)->priority;
	case SPUR_RANK_PARTITION:
		return part_of(job)->partition.priority_job_factor;
	case SPUR_RANK_TIER:
		return part_of(job)->partition.priority_tier;
	default:
		return 0;
	}
}

uint32_t spur_job_highest_rank(const spur_job_t *job, enum spur_rank rank)
{
	return rank < SPUR_RANK_COUNT ? policy_of(job)->highest_ranks[rank] : 0;
}

uint64_t spur_job_partition_tres(const spur_job_t *job, const char *tres)
{
	return amounts_count(&part_of(job)->tres, tres);
}

uint64_t spur_job_cluster_tres(const spur_job_t *job, const char *tres)
{
	return amounts_count(&policy_of(job)->tres, tres);
}

bool spur_job_qos_preempts(const spur_job_t *job, const spur_job_t *victim)
{
	const struct qos *qos = qos_of(job);

	return numbers_contain(&qos->preempt_ids, qos_of(victim)->id);
}

static void override_mode(struct spur_preemption *terms, uint16_t mode)
{
	if (mode != NO_VAL16 &&
	    (mode & ~(PREEMPT_MODE_WITHIN | PREEMPT_MODE_PRIORITY | PREEMPT_MODE_GANG)))
		terms->mode = preempt_mode_of(mode);
	if (mode == NO_VAL16)
		return;
	terms->within |= (mode & PREEMPT_MODE_WITHIN) != 0;
	terms->only_lower_priority |= (mode & PREEMPT_MODE_PRIORITY) != 0;
}

struct spur_preemption spur_job_qos_preemption(const spur_job_t *job)
{
	const struct qos *qos = qos_of(job);
	struct spur_preemption terms = policy_of(job)->preemption;

	override_mode(&terms, qos->preempt_mode);
	terms.grace_s = GIVEN_OR(qos->grace_time, 0);
	if (qos->preempt_exempt_time < NO_VAL)
		terms.exempt_s = qos->preempt_exempt_time;
	return terms;
}

struct spur_preemption spur_job_partition_preemption(const spur_job_t *job)
{
	const struct partition *partition = &part_of(job)->partition;
	struct spur_preemption terms = policy_of(job)->preemption;

	override_mode(&terms,
		      partition->preempt_mode ? partition->preempt_mode : PREEMPT_MODE_COND_OFF);
	terms.grace_s = GIVEN_OR(partition->grace_time, 0);
	terms.exempt_s = spur_job_qos_preemption(job).exempt_s;
	return terms;
}
