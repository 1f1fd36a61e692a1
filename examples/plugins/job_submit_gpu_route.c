/* job_submit/gpu_route: jobs that ask for GPUs go to the partition "gpu", and no others may. */
#include <slurm/slurm_errno.h>
#include <slurm/spur_plugin.h>
#include <stdio.h>
#include <string.h>

#define GPU_PARTITION "gpu"

/* A job may name several, with commas between them. */
static bool names_gpu_partition(const char *list)
{
	for (size_t length; list && *list; list += length + (list[length] == ','))
		if ((length = strcspn(list, ",")) == strlen(GPU_PARTITION) &&
		    strncmp(list, GPU_PARTITION, length) == 0)
			return true;
	return false;
}

static int submit(void *state, spur_request_t *request, struct spur_fault *fault)
{
	const char *partition = spur_request_text(request, "partition");
	bool wants_gpus = spur_request_tres(request, "gres/gpu") > 0;

	if (wants_gpus && !partition) {
		spur_request_set_text(request, "partition", GPU_PARTITION);
		spur_request_tell(request, "your job goes to the partition " GPU_PARTITION);
	} else if (!wants_gpus && names_gpu_partition(partition)) {
		snprintf(fault->text, sizeof(fault->text), "%s is for jobs that ask for --gpus",
			 GPU_PARTITION);
		return ESLURM_ACCESS_DENIED;
	}
	return 0;
}

/* Without this, `scontrol update` would get round the rule. */
static int modify(void *state, spur_request_t *request, const spur_job_t *job)
{
	const char *moves_to = spur_request_text(request, "partition");
	bool changes_gpus = spur_request_text(request, "tres_per_node") ||
			    spur_request_text(request, "tres_per_job") ||
			    spur_request_text(request, "tres_per_socket") ||
			    spur_request_text(request, "tres_per_task");
	uint64_t gpus = changes_gpus ? spur_request_tres(request, "gres/gpu") :
				       spur_job_tres(job, "gres/gpu");

	if (gpus > 0 || (!moves_to && !changes_gpus) || spur_request_is_by_operator(request))
		return 0;
	return names_gpu_partition(moves_to ? moves_to : spur_job_partition(job)) ?
		       ESLURM_ACCESS_DENIED :
		       0;
}

static const struct spur_job_submit_ops ops = {
	.size = sizeof(ops),
	.submit = submit,
	.modify = modify,
};

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "job_submit",
	.name = "gpu_route",
	.ops = &ops,
};
