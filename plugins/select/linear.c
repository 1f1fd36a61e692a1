/* select/linear: a job gets whole nodes, the lightest that can hold it. */
#include <slurm/spur_plugin.h>

#include "choice.h"

static void choose(void *state, const spur_job_t *job, spur_offer_t *offer)
{
	if (!take_in_order(offer, lightest_first))
		take_in_order(offer, roomiest_first);
}

static const struct spur_select_ops ops = { .size = sizeof(ops),
					    .choose = choose,
					    .whole_nodes = true };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "select",
	.name = "linear",
	.ops = &ops,
};
