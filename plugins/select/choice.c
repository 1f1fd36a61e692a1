#include "choice.h"

#include <stdlib.h>

struct ranking {
	spur_offer_t *offer;
	node_order *order;
};

static int smaller_first(size_t a, size_t b)
{
	return (a > b) - (a < b);
}

int roomiest_first(const spur_node_t *a, const spur_node_t *b)
{
	int order = smaller_first(spur_node_gpu_room(b), spur_node_gpu_room(a));

	return order ? order : smaller_first(spur_node_room(b), spur_node_room(a));
}

int lightest_first(const spur_node_t *a, const spur_node_t *b)
{
	int order = smaller_first(spur_node_weight(a), spur_node_weight(b));

	return order ? order : roomiest_first(a, b);
}

int idlest_first(const spur_node_t *a, const spur_node_t *b)
{
	int order = smaller_first(spur_node_weight(a), spur_node_weight(b));

	return order ? order : smaller_first(spur_node_idle_cpus(b), spur_node_idle_cpus(a));
}

static int compare_ranks(const void *a, const void *b, void *context)
{
	const struct ranking *ranking = context;
	size_t first = *(const size_t *)a, second = *(const size_t *)b;
	int order = ranking->order(spur_offer_node(ranking->offer, first),
				   spur_offer_node(ranking->offer, second));

	return order ? order : smaller_first(first, second);
}

bool take_in_order(spur_offer_t *offer, node_order *order)
{
	size_t count = 0;

	spur_offer_narrow(offer, 0);
	while (spur_offer_node(offer, count))
		count++;

	size_t *ranks = count ? calloc(count, sizeof(*ranks)) : NULL;

	if (ranks) {
		for (size_t i = 0; i < count; i++)
			ranks[i] = i;
		qsort_r(ranks, count, sizeof(*ranks), compare_ranks,
			&(struct ranking){ offer, order });
		for (size_t i = 0; i < count && !spur_offer_is_full(offer); i++)
			spur_offer_take(offer, spur_offer_node(offer, ranks[i]));
	}
	free(ranks);
	return spur_offer_suffices(offer);
}
