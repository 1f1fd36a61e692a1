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

/* Idle nodes of one kind all measure the same. */
static bool measure(struct spur_offer *offer, struct spur_node *node, uint32_t index)
{
	const struct trial *trial = offer->trial;
	const struct host_summary *summary = &trial->cluster->host_summaries[index];
	struct host *host = &trial->cluster->hosts[index];

	if (!trial->as_if_idle &&
	    (!summary->is_idle || (trial->window.with_plans && host->planned_holds.count)))
		return node_measure(node, trial, host);
	if (EXCHANGE(offer->idle_kind_end, summary->kind_end) != summary->kind_end)
		node_measure(&offer->idle_node, trial, host);
	*node = offer->idle_node;
	node->host = host;
	return node->room > 0;
}

static bool add_node(struct spur_offer *offer, uint32_t index)
{
	struct spur_node *node = &offer->nodes[offer->node_count];

	if (!bitmap_has(offer->hosts, index) ||
	    (offer->insisted && bitmap_has(offer->insisted, index)) ||
	    !measure(offer, node, index) || node->room < offer->least_room)
		return false;
	offer->node_count++;
	return true;
}

/* A node with fewer open CPUs than this is not worth measuring. */
static uint64_t least_open_cpus(const struct spur_offer *offer)
{
	const struct trial *trial = offer->trial;
	uint32_t tasks = MAX(offer->least_room, trial->demand->least_tasks);

	if (trial->as_if_idle || trial->window.start_time > trial->window.now)
		return 0;
	return (uint64_t)trial->venue->cpus_per_task *
	       (GIVEN(trial->demand->needs->overcommit) ? 1 : tasks);
}

static void offer_more(struct spur_offer *offer)
{
	const struct cluster *cluster = offer->trial->cluster;
	uint64_t least_cpus = least_open_cpus(offer);
	uint32_t next = offer->next_by_weight;

	for (bool added = false; !added && next < cluster->host_count; next++) {
		uint32_t index = cluster->hosts_by_weight[next];

		added = cluster->host_summaries[index].open_cpus >= least_cpus &&
			add_node(offer, index);
	}
	offer->next_by_weight = next;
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
		offer_more(offer);
	return index < offer->node_count - offer->insisted_count ?
		       &offer->nodes[offer->insisted_count + index] :
		       NULL;
}

void spur_offer_narrow(spur_offer_t *offer, uint32_t least_room)
{
	offer->least_room = least_room;
	offer->node_count = offer->insisted_count;
	offer->next_by_weight = 0;
	spur_offer_reset(offer);
}

static uint32_t most_room(const struct spur_offer *offer)
{
	const struct cluster *cluster = offer->trial->cluster;
	struct trial idle = *offer->trial;
	struct spur_node node;
	uint32_t most = 0;

	idle.as_if_idle = true;
	for (uint32_t i = bitmap_next(offer->hosts, 0); i < cluster->host_count;
	     i = bitmap_next(offer->hosts, cluster->host_summaries[i].kind_end))
		if (node_measure(&node, &idle, &cluster->hosts[i]))
			most = MAX(most, node.room);
	return most;
}

uint32_t spur_offer_even_share(const spur_offer_t *offer)
{
	const struct demand *demand = offer->trial->demand;
	uint32_t nodes = demand->wants_many_nodes ? offer->trial->venue->max_nodes :
						    demand->min_nodes;
	uint32_t share = howmany((uint64_t)demand->tasks, nodes);

	if (share <= demand->least_tasks)
		return demand->least_tasks;

	uint32_t most = most_room(offer);

	return MIN(share, most);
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
