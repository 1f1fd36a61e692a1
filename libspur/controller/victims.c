#include "controller/victims.h"

#include "base/times.h"
#include "controller/accounts.h"
#include "controller/life.h"
#include "controller/loans.h"
#include "controller/parts.h"
#include "controller/ranking.h"
#include "controller/scheduler.h"
#include "plugin/job_handle.h"

struct search {
	struct cluster *cluster;
	const struct job *job;
	bool as_borrower;
	const struct venue *venue;
	struct bitmap *hosts;
	struct eviction *eviction;
	struct map within_quota; /* the borrowers that have come to fit it */
};

bool job_is_paused(const struct job *job)
{
	return job->phase == PHASE_SUSPENDED &&
	       job_extras(job)->preempt_mode == PREEMPT_MODE_SUSPEND &&
	       job->extras->suspended_by == NO_VAL;
}

bool job_is_leaving(const struct job *job)
{
	return job->phase == PHASE_ENDING || job->phase == PHASE_REQUEUEING ||
	       job_extras(job)->grace_end_time;
}

void eviction_clear(struct eviction *eviction)
{
	vec_release(&eviction->victims);
	placement_clear(&eviction->placement);
}

/* Who may be taken */

static struct spur_preemption ask_plugin(const struct search *search, const struct job *job)
{
	struct cluster *cluster = search->cluster;
	const struct plugin *plugin = cluster->plugins.preempt;
	const struct standings *standings = cluster_standings(cluster);

	if (!plugin || search->as_borrower)
		return (struct spur_preemption){ SPUR_PREEMPT_OFF };

	const struct spur_preempt_ops *ops = plugin->ops;
	const char *partition = search->venue->part->partition.name;
	struct spur_preemption terms = ops->judge(plugin->state,
						  JOB_HANDLE(search->job, standings, partition),
						  JOB_HANDLE(job, standings));

	if (terms.mode > SPUR_PREEMPT_CANCEL ||
	    (terms.only_lower_priority &&
	     job_priority(cluster, job) >= job_priority(cluster, search->job)))
		terms.mode = SPUR_PREEMPT_OFF;
	if (terms.mode == SPUR_PREEMPT_REQUEUE && !job_is_requeueable(job))
		terms.mode = SPUR_PREEMPT_CANCEL;
	if (terms.mode == SPUR_PREEMPT_SUSPEND)
		terms.exempt_s = 0;
	return terms;
}

static bool is_exempt(const struct search *search, const struct job *job, uint32_t exempt_s)
{
	time_t until = job->run->start_time + exempt_s;

	if (until > search->cluster->now)
		search->eviction->retry_time = MIN(search->eviction->retry_time, until);
	return until > search->cluster->now;
}

/* Returns whether the job is one that may be taken, or is going anyway. */
static bool judge(const struct search *search, struct job *job, struct victim *victim)
{
	struct cluster *cluster = search->cluster;
	bool by_age = cluster->config->preemption.youngest_first;

	*victim = (struct victim){ job };
	if (job_is_leaving(job))
		return true;
	victim->terms =
		loan_terms(cluster, search->job, search->as_borrower, job,
			   job->run->is_borrowed && !map_get(&search->within_quota, &job->id));
	victim->is_reclaimed = victim->terms.mode &&
			       !is_exempt(search, job, victim->terms.exempt_s);
	if (!victim->is_reclaimed)
		victim->terms = ask_plugin(search, job);
	victim->priority = by_age || victim->is_reclaimed ? 0 : job_priority(cluster, job);
	victim->lost_s = cluster->now - job->run->start_time;
	return victim->terms.mode && !is_exempt(search, job, victim->terms.exempt_s);
}

static int compare_victims(const void *a, const void *b)
{
	const struct victim *first = a, *second = b;
	const int orders[] = {
		COMPARE(first->terms.mode != SPUR_PREEMPT_OFF,
			second->terms.mode != SPUR_PREEMPT_OFF),
		COMPARE(second->is_reclaimed, first->is_reclaimed),
		COMPARE(first->terms.worth, second->terms.worth),
		COMPARE(first->priority, second->priority),
		COMPARE(first->lost_s, second->lost_s),
		COMPARE(second->job->id, first->job->id),
	};

	ARRAY_FOREACH (order, orders)
		if (*order)
			return *order;
	return 0;
}

static void gather_from(const struct search *search, const struct host *host, struct map *seen)
{
	struct eviction *eviction = search->eviction;
	SCOPED_VEC(struct victim) found = { 0 };
	bool all_go = true;

	HEAP_FOREACH (struct hold, hold, &host->holds) {
		struct victim victim;
		bool may_go = judge(search, hold->job, &victim);

		eviction->work++;
		all_go &= may_go;
		/* Its CPUs are only on loan, and to those that may displace it. */
		if (!may_go && job_is_paused(hold->job) && host->index != NO_VAL)
			bitmap_set(search->hosts, host->index, false);
		if (may_go)
			VEC_MUST_ADD(&found, victim);
	}
	VEC_FOREACH (victim, &found) {
		/* A node is won back from borrowers only if every job on it can go. */
		if ((victim->is_reclaimed && !all_go && host->index != NO_VAL) ||
		    map_get(seen, &victim->job->id))
			continue;
		must_succeed(map_add(seen, victim->job));
		VEC_MUST_ADD(&eviction->victims, *victim);
	}
}

static void gather(const struct search *search)
{
	struct cluster *cluster = search->cluster;
	const struct demand *demand = line_demand(cluster, line_of(search->job));
	AUTO(bitmap) wanted = venue_hosts(demand, search->venue);
	struct map seen = MAP_BY(struct job, id);

	bitmap_keep(search->hosts, wanted);
	BITMAP_FOREACH (i, search->hosts)
		gather_from(search, &cluster->hosts[i], &seen);
	if (demand->licenses.all.count > 0)
		gather_from(search, cluster->license_pool, &seen);
	map_clear(&seen);
	VEC_SORT(&search->eviction->victims, compare_victims);
}

/* Who need be */

/* Takes a victim's holds out of the nodes' sums, or puts them back. */
static void lift(struct victim *victim, bool lifted)
{
	size_t end = victim->terms.mode == SPUR_PREEMPT_SUSPEND ? AMOUNT_MEMORY_MB : SIZE_MAX;

	if (EXCHANGE(victim->is_lifted, lifted) == lifted)
		return;
	VEC_FOREACH (each, entry_of(victim->job)->holds) {
		struct hold *hold = *each;

		if (!hold)
			continue;
		for (size_t i = 0; i < MIN(end, host_amount_count(hold->host)); i++)
			hold->host->used[i] += lifted ? -hold->amounts[i] : hold->amounts[i];
		host_summarise(hold->host);
	}
}

static void lift_first(struct eviction *eviction, size_t count)
{
	for (size_t i = 0; i < eviction->victims.count; i++)
		lift(&eviction->victims.items[i], i < count);
}

/* If the job fits as things stand, that becomes the eviction's placement. */
static bool fits(const struct search *search)
{
	SCOPED(placement) found = { 0 };
	struct attempt attempt = { search->hosts, search->venue->part->partition.name,
				   .may_borrow = search->as_borrower };

	if (!scheduler_place(&found, search->cluster, search->job, &attempt))
		return false;
	found = EXCHANGE(search->eviction->placement, found);
	return true;
}

/* Leaves the shortest run of victims from the first that is enough lifted. */
static bool find_enough(const struct search *search)
{
	size_t too_few = 0, enough = search->eviction->victims.count;

	lift_first(search->eviction, enough);
	if (enough == 0 || !fits(search))
		return false;
	while (too_few + 1 < enough) {
		size_t middle = too_few + (enough - too_few) / 2;

		lift_first(search->eviction, middle);
		*(fits(search) ? &enough : &too_few) = middle;
	}
	lift_first(search->eviction, enough);
	return true;
}

static bool is_in_the_way(const struct victim *victim, const struct bitmap *hosts)
{
	VEC_FOREACH (hold, entry_of(victim->job)->holds)
		if (*hold &&
		    ((*hold)->host->index == NO_VAL || bitmap_has(hosts, (*hold)->host->index)))
			return true;
	return false;
}

/* Keeps to the nodes that were found, and spares each victim that can be, from the most valuable.
 */
static void spare_the_rest(struct search *search)
{
	struct eviction *eviction = search->eviction;

	free(EXCHANGE(search->hosts, placement_hosts(&eviction->placement, search->cluster)));
	for (size_t i = eviction->victims.count; i-- > 0;) {
		struct victim *victim = &eviction->victims.items[i];

		if (!victim->is_lifted)
			continue;
		lift(victim, false);
		if (is_in_the_way(victim, search->hosts) && !fits(search))
			lift(victim, true);
	}
}

static bool search_venue(struct search *search, const struct venue *venue,
			 const struct bitmap *hosts)
{
	struct eviction *eviction = search->eviction;
	uint32_t kept = 0;

	search->venue = venue;
	search->hosts = bitmap_copy(hosts);
	gather(search);

	bool found = find_enough(search);

	if (found)
		spare_the_rest(search);
	VEC_FOREACH (victim, &eviction->victims) {
		bool is_needed = found && victim->is_lifted;

		lift(victim, false);
		if (is_needed)
			eviction->victims.items[kept++] = *victim;
	}
	eviction->victims.count = kept;
	free(search->hosts);
	return found;
}

/* A partition at a time: a job has the rights of the one that it will run in, and of no other. */
bool eviction_find(struct eviction *eviction, struct cluster *cluster, const struct job *job,
		   const struct bitmap *hosts, bool as_borrower)
{
	const struct demand *demand = line_demand(cluster, line_of(job));
	struct search search = { cluster, job, as_borrower, .eviction = eviction,
				 .within_quota = loans_within_quota(cluster, job) };
	bool found = false;

	eviction->retry_time = FOREVER;
	VEC_FOREACH (venue, &demand->venues)
		found = found || (!venue->obstacle && search_venue(&search, venue, hosts));
	map_clear(&search.within_quota);
	return found;
}
