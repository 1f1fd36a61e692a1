/* preempt/partition_prio: a job may displace those in a partition of a lower PriorityTier. */
#include <slurm/spur_plugin.h>

static struct spur_preemption judge(void *state, const spur_job_t *job, const spur_job_t *victim)
{
	struct spur_preemption terms = spur_job_partition_preemption(victim);

	terms.worth = spur_job_rank(victim, SPUR_RANK_TIER);
	if (spur_job_rank(job, SPUR_RANK_TIER) <= terms.worth)
		terms.mode = SPUR_PREEMPT_OFF;
	return terms;
}

static const struct spur_preempt_ops ops = { .size = sizeof(ops), .judge = judge };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "preempt",
	.name = "partition_prio",
	.ops = &ops,
};
