/* preempt/qos: a job may displace those whose QOS its own lists in Preempt. */
#include <slurm/spur_plugin.h>
#include <string.h>

static struct spur_preemption judge(void *state, const spur_job_t *job, const spur_job_t *victim)
{
	struct spur_preemption terms = spur_job_qos_preemption(victim);
	bool are_peers = strcmp(spur_job_qos(job), spur_job_qos(victim)) == 0;

	if (are_peers ? !terms.within : !spur_job_qos_preempts(job, victim))
		terms.mode = SPUR_PREEMPT_OFF;
	terms.only_lower_priority |= are_peers;
	terms.worth = spur_job_rank(victim, SPUR_RANK_QOS);
	return terms;
}

static const struct spur_preempt_ops ops = { .size = sizeof(ops), .judge = judge };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "preempt",
	.name = "qos",
	.ops = &ops,
};
