/*
 * select/cons_tres: jobs share nodes. A job gets the lightest nodes that can hold it and, of
 * those, as few as will do. Filling nodes in order keeps others empty for large jobs.
 */
#include <slurm/spur_plugin.h>

#include "choice.h"

/* Most jobs need no more than this, and it looks at no more nodes than it must. */
static bool take_even_shares(spur_offer_t *offer)
{
	const spur_node_t *node = spur_offer_node(offer, 0);

	if (!node || spur_node_gpu_room(node))
		return false;

	uint32_t lightest = spur_node_weight(node), share = spur_offer_even_share(offer);

	if (spur_node_room(node) < share)
		spur_offer_narrow(offer, share);
	for (size_t i = 0; !spur_offer_is_full(offer) && (node = spur_offer_node(offer, i)) &&
			   spur_node_weight(node) == lightest;
	     i++)
		if (spur_node_room(node) >= share)
			spur_offer_take(offer, node);
	return spur_offer_is_full(offer) && spur_offer_suffices(offer);
}

static void choose(void *state, const spur_job_t *job, spur_offer_t *offer)
{
	if (spur_offer_wants_idle(offer)) {
		if (take_in_order(offer, idlest_first))
			return;
	} else if (take_even_shares(offer) || take_in_order(offer, lightest_first)) {
		return;
	}
	/* The light nodes may have been too small to hold the job within its limit on nodes. */
	if (spur_offer_is_full(offer))
		take_in_order(offer, roomiest_first);
}

static const struct spur_select_ops ops = { .size = sizeof(ops), .choose = choose };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "select",
	.name = "cons_tres",
	.ops = &ops,
};
