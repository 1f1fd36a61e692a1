/* select/best_fit: fill the busiest nodes first, which keeps whole nodes free for large jobs. */
#include <slurm/spur_plugin.h>
#include <stdlib.h>

static int busiest_first(const void *a, const void *b)
{
	uint32_t first = spur_node_idle_cpus(*(const spur_node_t *const *)a);
	uint32_t second = spur_node_idle_cpus(*(const spur_node_t *const *)b);

	return (first > second) - (first < second);
}

static void choose(void *state, const spur_job_t *job, spur_offer_t *offer)
{
	size_t count = 0;

	while (spur_offer_node(offer, count))
		count++;

	const spur_node_t **nodes = calloc(count + 1, sizeof(const spur_node_t *));

	if (!nodes)
		return;
	for (size_t i = 0; i < count; i++)
		nodes[i] = spur_offer_node(offer, i);
	qsort(nodes, count, sizeof(const spur_node_t *), busiest_first);

	/* If the busiest are too small for a job that may have only so many nodes, try without. */
	for (size_t first = 0; first < count; first++) {
		spur_offer_reset(offer);
		for (size_t i = first; i < count && !spur_offer_is_full(offer); i++)
			spur_offer_take(offer, nodes[i]);
		if (spur_offer_suffices(offer) || !spur_offer_is_full(offer))
			break;
	}
	free(nodes);
}

static const struct spur_select_ops ops = { .size = sizeof(ops), .choose = choose };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "select",
	.name = "best_fit",
	.ops = &ops,
};
