#include "controller/placement.h"

#include "base/times.h"
#include "controller/bookings.h"
#include "controller/offer.h"
#include "controller/parts.h"
#include "controller/venue.h"
#include "plugin/job_handle.h"

enum { UNLIMITED_MINUTES = 365 * 24 * 60 };

void placement_clear(struct placement *placement)
{
	holds_clear(&placement->holds);
	*placement = (struct placement){ 0 };
}

char *placement_nodes(const struct placement *placement)
{
	AUTO_FREE const char **names = MUST_NEW_ARRAY(const char *, placement->node_count);
	struct buffer text = { 0 };

	for (uint32_t i = 0; i < placement->node_count; i++)
		names[i] = placement->holds.items[i]->host->node.name;
	hostlist_put_names(&text, names, placement->node_count);
	return MUST(buffer_take_text(&text));
}

struct bitmap *placement_hosts(const struct placement *placement, const struct cluster *cluster)
{
	struct bitmap *hosts = bitmap_new(cluster->host_count);

	for (uint32_t i = 0; i < placement->node_count; i++)
		bitmap_set(hosts, placement->holds.items[i]->host->index, true);
	return hosts;
}

struct bitmap *venue_hosts(const struct demand *demand, const struct venue *venue)
{
	struct bitmap *hosts = bitmap_copy(venue->part->hosts);

	if (demand->excluded)
		bitmap_subtract(hosts, demand->excluded);
	if (demand->required && bitmap_count(demand->required) >= venue->max_nodes)
		bitmap_keep(hosts, demand->required);
	if (demand->booking && !(demand->booking->reservation.flags & RESERVE_FLAG_FLEX))
		bitmap_keep(hosts, demand->booking->hosts);
	if (demand->constraint.choices.count > 0) {
		AUTO(bitmap) any_choice = bitmap_new(hosts->size);

		VEC_FOREACH (choice, &demand->constraint.choices)
			bitmap_add(any_choice, *choice);
		bitmap_keep(hosts, any_choice);
	}
	return hosts;
}

struct bitmap *demand_hosts(const struct cluster *cluster, const struct demand *demand)
{
	struct bitmap *all = bitmap_new(cluster->host_count);

	VEC_FOREACH (venue, &demand->venues) {
		AUTO(bitmap) hosts = venue_hosts(demand, venue);

		bitmap_add(all, hosts);
	}
	return all;
}

/* Choosing nodes */

static bool insist_on_required(struct spur_offer *offer)
{
	const struct bitmap *required = offer->trial->demand->required;

	if (required)
		BITMAP_FOREACH (i, required)
			if (!offer_insist(offer, i))
				return false;
	return true;
}

/* `counted` keeps a node from counting toward two quotas. */
static bool insist_on_quota(struct spur_offer *offer, const struct quota *quota,
			    struct bitmap *counted)
{
	const struct cluster *cluster = offer->trial->cluster;
	uint32_t left = quota->count;

	for (uint32_t i = 0; i < offer->insisted_count && left > 0; i++) {
		uint32_t index = offer->nodes[i].host->index;

		if (bitmap_has(quota->hosts, index) && !bitmap_has(counted, index)) {
			bitmap_set(counted, index, true);
			left--;
		}
	}
	for (uint32_t i = 0; i < cluster->host_count && left > 0; i++) {
		uint32_t index = cluster->hosts_by_weight[i];

		if (bitmap_has(quota->hosts, index) && offer_insist(offer, index)) {
			bitmap_set(counted, index, true);
			left--;
		}
	}
	return left == 0;
}

static bool insist_on_quotas(struct spur_offer *offer)
{
	const struct constraint *constraint = &offer->trial->demand->constraint;
	AUTO(bitmap) counted = constraint->quotas.count ? bitmap_new(offer->hosts->size) : NULL;

	VEC_FOREACH (quota, &constraint->quotas)
		if (!insist_on_quota(offer, quota, counted))
			return false;
	return true;
}

static bool ask_plugin(struct spur_offer *offer, const struct job *job)
{
	const struct plugin *plugin = offer->trial->cluster->plugins.select;
	const struct spur_select_ops *select = plugin->ops;

	if (!insist_on_required(offer) || !insist_on_quotas(offer))
		return false;
	if (!spur_offer_is_full(offer))
		select->choose(plugin->state, JOB_HANDLE(job, NULL), offer);
	return spur_offer_suffices(offer);
}

static bool keeps_to_rules(const struct spur_offer *offer)
{
	const struct demand *demand = offer->trial->demand;

	VEC_FOREACH (quota, &demand->constraint.quotas) {
		uint32_t count = 0;

		for (uint32_t i = 0; i < offer->insisted_count; i++)
			count += bitmap_has(quota->hosts, offer->nodes[i].host->index);
		if (count < quota->count)
			return false;
	}
	return !demand->required || bitmap_covers(offer->insisted, demand->required);
}

/* --contiguous leaves nothing to choose but where the stretch of nodes begins. */
static bool find_stretch(struct spur_offer *offer)
{
	for (uint32_t first = 0; first < offer->hosts->size; first++) {
		uint32_t next = first;

		offer_close(offer);
		*offer = offer_open(offer->trial, offer->hosts, offer->nodes);
		while (next < offer->hosts->size && !spur_offer_is_full(offer) &&
		       offer_insist(offer, next))
			next++;
		if (spur_offer_suffices(offer) && keeps_to_rules(offer))
			return true;
		if (!spur_offer_is_full(offer))
			first = next;
	}
	return false;
}

/* Dealing out the job */

static int compare_by_host(const void *a, const void *b)
{
	return COMPARE(((const struct spur_node *)a)->host->index,
		       ((const struct spur_node *)b)->host->index);
}

/* Leaves just the taken nodes, in order of name. */
static void gather_taken(struct spur_offer *offer)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < offer->node_count; i++)
		if (offer->nodes[i].taken)
			offer->nodes[kept++] = offer->nodes[i];
	offer->node_count = kept;
	qsort(offer->nodes, kept, sizeof(*offer->nodes), compare_by_host);
}

/* How many tasks a node gets in its turn: all that fit, unless the job asks to be spread. */
static uint32_t tasks_per_turn(const struct job_needs *needs)
{
	uint32_t by_node = needs->task_dist == NO_VAL ? 0 : needs->task_dist & SLURM_DIST_NODEMASK;

	if (by_node == SLURM_DIST_PLANE)
		return GIVEN_OR(needs->plane_size, 1);
	if (by_node == SLURM_DIST_CYCLIC || (needs->bitflags & SPREAD_JOB) ||
	    GIVEN(needs->overcommit))
		return 1;
	return INFINITE;
}

static void deal_tasks(struct spur_offer *offer)
{
	const struct demand *demand = offer->trial->demand;
	struct spur_node *first = offer->nodes, *end = first + offer->node_count;
	uint32_t turn = tasks_per_turn(demand->needs);
	int64_t left = demand->tasks;

	for (struct spur_node *node = first; node < end; node++)
		left -= node->tasks = demand->least_tasks;
	for (uint64_t goal = turn; left > 0; goal += turn) {
		for (struct spur_node *node = first; node < end && left > 0; node++) {
			uint32_t more = MIN(MAX(node->tasks, MIN(goal, node->room)) - node->tasks,
					    (uint64_t)left);

			node->tasks += more;
			left -= more;
		}
	}
}

static void deal_job_gpus(struct spur_offer *offer)
{
	const struct tres *gpus = offer->trial->demand->per_job.all.items;
	struct spur_node *first = offer->nodes, *end = first + offer->node_count;
	uint64_t left = gpus ? gpus->count : 0;

	while (left > 0) {
		uint64_t turn = MAX(1, left / offer->node_count);

		for (struct spur_node *node = first; node < end; node++) {
			uint32_t more = MIN(MIN(turn, left), node->gpu_room - node->job_gpus);

			node->job_gpus += more;
			left -= more;
		}
	}
}

static struct hold *add_hold(struct placement *placement, const struct trial *trial,
			     struct host *host)
{
	struct hold *hold = hold_new(host);

	hold->part = trial->venue->part;
	hold->user_id = trial->demand->needs->user_id;
	hold->start_time = trial->window.start_time;
	hold->end_time = trial->window.end_time;
	VEC_MUST_ADD(&placement->holds, hold);
	return hold;
}

static bool claim_node(struct placement *placement, const struct trial *trial,
		       const struct spur_node *node)
{
	struct hold *hold = add_hold(placement, trial, node->host);
	uint64_t used[host_amount_count(node->host)];
	struct spare spare;

	hold->tasks = node->tasks;
	return spare_measure(&spare, trial, node->host, used) &&
	       spare_claim(&spare, trial, node->tasks, node->job_gpus, hold->amounts);
}

static bool claim(struct placement *placement, struct spur_offer *offer)
{
	const struct trial *trial = offer->trial;

	gather_taken(offer);
	deal_tasks(offer);
	deal_job_gpus(offer);
	placement->venue = trial->venue;
	placement->node_count = offer->node_count;
	for (uint32_t i = 0; i < offer->node_count; i++)
		if (!claim_node(placement, trial, &offer->nodes[i]))
			return false;
	return trial->demand->licenses.all.count == 0 ||
	       licenses_claim(trial,
			      add_hold(placement, trial, trial->cluster->license_pool)->amounts);
}

static bool try_among(struct placement *placement, const struct trial *trial, const struct job *job,
		      const struct bitmap *choice)
{
	AUTO(bitmap) hosts = venue_hosts(trial->demand, trial->venue);
	__attribute__((cleanup(offer_close))) struct spur_offer offer =
		offer_open(trial, hosts, trial->cluster->offered_nodes);

	if (trial->hosts)
		bitmap_keep(hosts, trial->hosts);
	if (choice)
		bitmap_keep(hosts, choice);
	if ((GIVEN(trial->demand->needs->contiguous) ? find_stretch(&offer) :
						       ask_plugin(&offer, job)) &&
	    claim(placement, &offer))
		return true;
	placement_clear(placement);
	return false;
}

bool placement_try(struct placement *placement, const struct trial *trial, const struct job *job)
{
	const struct host_sets *choices = &trial->demand->constraint.choices;

	VEC_FOREACH (choice, choices)
		if (try_among(placement, trial, job, *choice))
			return true;
	return choices->count == 0 && try_among(placement, trial, job, NULL);
}

/* Choosing a time limit */

time_t window_end(time_t start_time, uint32_t minutes)
{
	return start_time + (time_t)MIN(minutes, UNLIMITED_MINUTES) * MINUTE_S;
}

static bool try_for(struct placement *placement, struct trial trial, const struct job *job,
		    uint32_t minutes)
{
	AUTO(bitmap) hosts = bitmap_copy(trial.hosts);

	trial.window.end_time = window_end(trial.window.start_time, minutes);
	trial.hosts = hosts;
	if (!bookings_restrict(trial.cluster, trial.demand, &trial.window, hosts) ||
	    !placement_try(placement, &trial, job))
		return false;
	placement->time_limit = minutes;
	return true;
}

bool placement_find(struct placement *placement, struct trial trial, const struct job *job)
{
	time_t deadline = job_extras(job)->deadline;
	uint32_t most = trial.venue->time_limit, least = venue_least_time(trial.venue, job);

	if (deadline)
		most = MIN(most, MAX(0, deadline - trial.window.start_time) / MINUTE_S);
	if (most < least)
		return false;
	if (try_for(placement, trial, job, most))
		return true;
	if (most == least || !try_for(placement, trial, job, least))
		return false;

	/* `least` fits and `most` does not. */
	for (most = MIN(most, UNLIMITED_MINUTES); least + 1 < most;) {
		SCOPED(placement) longer = { 0 };
		uint32_t middle = least + (most - least) / 2;

		if (try_for(&longer, trial, job, middle)) {
			longer = EXCHANGE(*placement, longer);
			least = middle;
		} else {
			most = middle;
		}
	}
	return true;
}
