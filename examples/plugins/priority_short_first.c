/* priority/short_first: short jobs go first, but a long one passes them once it has waited. */
#include <slurm/spur_plugin.h>

enum { WEEK_MINUTES = 7 * 24 * 60 };

/* A minute of waiting makes up for a minute of time limit. */
static uint32_t job_priority(void *state, const spur_job_t *job, time_t now)
{
	uint32_t limit = spur_job_time_limit(job);
	time_t waited_s = now - spur_job_submit_time(job);

	return 1 + (limit < WEEK_MINUTES ? WEEK_MINUTES - limit : 0) +
	       (waited_s > 0 ? waited_s / 60 : 0);
}

static const struct spur_priority_ops ops = { .size = sizeof(ops), .job_priority = job_priority };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "priority",
	.name = "short_first",
	.ops = &ops,
};
