/* A select plugin that takes all that it can lay hands on. Flags give it other flaws. */
#include <errno.h>
#include <slurm/spur_plugin.h>

#ifndef ABI
#define ABI SPUR_PLUGIN_ABI
#endif
#ifndef CHOOSE
#define CHOOSE choose
#endif
#ifndef START
#define START 0
#endif

static int start(void **state)
{
	return START;
}

/* Nodes of earlier offers, which may be full by now; and pointers to no node at all. */
__attribute__((unused)) static void choose(void *state, const spur_job_t *job, spur_offer_t *offer)
{
	static const char *seen[64];
	static size_t count;

	spur_offer_take(offer, NULL);
	spur_offer_take(offer, (const spur_node_t *)&count);
	for (size_t i = 0; i < count; i++)
		for (int offset = -256; offset <= 256; offset++)
			spur_offer_take(offer, (const spur_node_t *)((uintptr_t)seen[i] + offset));
	if (spur_job_nice(job))
		spur_offer_reset(offer);
	for (size_t i = 0; !spur_job_nice(job) && spur_offer_node(offer, i); i++) {
		if (count < 64)
			seen[count++] = (const char *)spur_offer_node(offer, i);
		spur_offer_take(offer, spur_offer_node(offer, i));
		spur_offer_take(offer, spur_offer_node(offer, i));
	}
}

static const struct spur_select_ops ops = { .size = sizeof(ops), .choose = CHOOSE };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = ABI,
	.kind = "select",
	.name = "rogue",
	.ops = &ops,
	.start = start,
};
