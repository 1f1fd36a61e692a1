/* job_submit/require_timelimit: every job must say how long it needs, which backfill depends on. */
#include <slurm/slurm.h>
#include <slurm/spur_plugin.h>

/* 0 is another way to say UNLIMITED. */
static int modify(void *state, spur_request_t *request, const spur_job_t *job)
{
	uint64_t minutes = spur_request_number(request, "time_limit");

	return minutes == 0 || minutes == INFINITE ? ESLURM_INVALID_TIME_LIMIT : 0;
}

static int submit(void *state, spur_request_t *request, struct spur_fault *fault)
{
	if (spur_request_number(request, "time_limit") == SPUR_UNSET)
		return ESLURM_MISSING_TIME_LIMIT;
	return modify(state, request, NULL);
}

static const struct spur_job_submit_ops ops = {
	.size = sizeof(ops),
	.submit = submit,
	.modify = modify,
};

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "job_submit",
	.name = "require_timelimit",
	.ops = &ops,
};
