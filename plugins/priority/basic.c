/* priority/basic: first come, first served. --nice moves a job by that many places. */
#include <slurm/spur_plugin.h>

/* Slurm's first job has this, which leaves room above for a negative nice. */
#define FIRST_PRIORITY INT64_C(4294901759)
#define HIGHEST_PRIORITY INT64_C(4294967293)

static uint32_t basic_priority(void *state, const spur_job_t *job, time_t now)
{
	int64_t priority = FIRST_PRIORITY - (int64_t)(spur_job_order(job) - 1) - spur_job_nice(job);

	/* Jobs of equal priority go in order of arrival, so running out does no harm. */
	if (priority < 1)
		return 1;
	return priority > HIGHEST_PRIORITY ? HIGHEST_PRIORITY : priority;
}

static const struct spur_priority_ops ops = { .size = sizeof(ops),
					      .job_priority = basic_priority,
					      .is_constant = true };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "priority",
	.name = "basic",
	.ops = &ops,
};
