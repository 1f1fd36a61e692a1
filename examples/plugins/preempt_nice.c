/* preempt/nice: a job submitted with --nice gives way to any job that was not. */
#include <slurm/spur_plugin.h>

static struct spur_preemption judge(void *state, const spur_job_t *job, const spur_job_t *victim)
{
	/* PreemptMode and GraceTime still say how it gives way. */
	struct spur_preemption terms = spur_job_partition_preemption(victim);

	if (spur_job_nice(job) > 0 || spur_job_nice(victim) <= 0)
		terms.mode = SPUR_PREEMPT_OFF;
	terms.worth = UINT32_MAX - (uint32_t)spur_job_nice(victim); /* the nicest goes first */
	return terms;
}

static const struct spur_preempt_ops ops = { .size = sizeof(ops), .judge = judge };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "preempt",
	.name = "nice",
	.ops = &ops,
};
