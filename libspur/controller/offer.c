#include "controller/offer.h"

#include "controller/parts.h"

struct spur_offer offer_open(const struct trial *trial, const struct bitmap *hosts,
			     struct spur_node *nodes)
{
	return (struct spur_offer){ .trial = trial, .hosts = hosts, .nodes = nodes };
}

void offer_close(struct spur_offer *offer)
{
	free(offer->insisted);
}

bool node_measure(struct spur_node *node, const struct trial *trial, struct host *host)
{
	uint64_t used[host_amount_count(host)];
	struct spare spare;

	*node = (struct spur_node){ .host = host };
	if (!spare_measure(&spare, trial, host, used))
		return false;
	node->idle_cpus = spare.cpus;
	node->room = spare_room_for_tasks(&spare, trial);
	node->gpu_room = node->room ? spare_room_for_gpus(&spare, trial, node->room) : 0;
	return node->room > 0;
}

static bool add_node(struct spur_offer *offer, uint32_t index)
{
	if (!bitmap_has(offer->hosts, index) ||
	    (offer->insisted && bitmap_has(offer->insisted, index)) ||
	    !node_measure(&offer->nodes[offer->node_count], offer->trial,
			  &offer->trial->cluster->hosts[index]))
		return false;
	offer->node_count++;
	return true;
}

static void count_in(struct spur_offer *offer, struct spur_node *node)
{
	node->taken = true;
	offer->taken_count++;
	offer->taken_room += node->room;
	offer->taken_gpu_room += node->gpu_room;
}

bool offer_insist(struct spur_offer *offer, uint32_t host_index)
{
	if (offer->taken_count >= offer->trial->venue->max_nodes || !add_node(offer, host_index))
		return false;
	if (!offer->insisted)
		offer->insisted = bitmap_new(offer->hosts->size);
	bitmap_set(offer->insisted, host_index, true);
	count_in(offer, &offer->nodes[offer->insisted_count++]);
	return true;
}

const spur_node_t *spur_offer_node(spur_offer_t *offer, size_t index)
{
	const struct cluster *cluster = offer->trial->cluster;

	while (offer->node_count - offer->insisted_count <= index &&
	       offer->next_by_weight < cluster->host_count)
		add_node(offer, cluster->hosts_by_weight[offer->next_by_weight++]);
	return index < offer->node_count - offer->insisted_count ?
		       &offer->nodes[offer->insisted_count + index] :
		       NULL;
}

uint32_t spur_offer_even_share(const spur_offer_t *offer)
{
	const struct demand *demand = offer->trial->demand;
	uint32_t nodes = demand->wants_many_nodes ? offer->trial->venue->max_nodes :
						    demand->min_nodes;

	return MAX(demand->least_tasks, howmany((uint64_t)demand->tasks, nodes));
}

bool spur_offer_wants_idle(const spur_offer_t *offer)
{
	return (offer->trial->cluster->config->select_type_param & SELECT_LLN) ||
	       (offer->trial->venue->part->partition.flags & PART_FLAG_LLN);
}

bool spur_offer_suffices(const spur_offer_t *offer)
{
	const struct demand *demand = offer->trial->demand;
	const struct tres *gpus = demand->per_job.all.items;

	return offer->taken_count >= demand->min_nodes && offer->taken_room >= demand->tasks &&
	       (!gpus || offer->taken_gpu_room >= gpus->count);
}

bool spur_offer_is_full(const spur_offer_t *offer)
{
	return offer->taken_count >= offer->trial->venue->max_nodes ||
	       (!offer->trial->demand->wants_many_nodes && spur_offer_suffices(offer));
}

/* A plugin may hand back anything, so only a node of this very offer is taken. */
bool spur_offer_take(spur_offer_t *offer, const spur_node_t *node)
{
	uintptr_t offset = (uintptr_t)node - (uintptr_t)offer->nodes;
	size_t index = offset / sizeof(*node);

	if (offset % sizeof(*node) || index >= offer->node_count || node->taken ||
	    spur_offer_is_full(offer))
		return false;
	count_in(offer, &offer->nodes[index]);
	return true;
}

void spur_offer_reset(spur_offer_t *offer)
{
	offer->taken_count = offer->taken_room = offer->taken_gpu_room = 0;
	for (uint32_t i = 0; i < offer->node_count; i++) {
		offer->nodes[i].taken = false;
		if (i < offer->insisted_count)
			count_in(offer, &offer->nodes[i]);
	}
}

const char *spur_node_name(const spur_node_t *node)
{
	return node->host->node.name;
}

uint32_t spur_node_weight(const spur_node_t *node)
{
	return node->host->node.weight;
}

uint32_t spur_node_idle_cpus(const spur_node_t *node)
{
	return node->idle_cpus;
}

uint32_t spur_node_room(const spur_node_t *node)
{
	return node->room;
}

uint32_t spur_node_gpu_room(const spur_node_t *node)
{
	return node->gpu_room;
}
