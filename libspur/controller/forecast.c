#include "controller/forecast.h"

#include "controller/bookings.h"
#include "controller/offer.h"
#include "controller/venue.h"

/*
 * A node's room for a job can rise only at one of the node's own openings. So the sum of the
 * rooms, each as of its latest opening, is an upper bound, and is cheap to keep.
 */
struct bound {
	struct trial trial;
	struct bitmap *hosts, *roomy; /* the second are those whose room is above 0 */
	uint32_t least_minutes;
	uint32_t *rooms;
	uint64_t nodes, tasks;
};

static struct opening opening_of(const struct hold *hold, time_t time)
{
	return (struct opening){ time, hold->host->index == NO_VAL ? NULL : hold->host };
}

static int compare_openings(const void *a, const void *b)
{
	return COMPARE(((const struct opening *)a)->time, ((const struct opening *)b)->time);
}

static void gather_holds(struct openings *openings, const struct host *host, time_t now,
			 time_t horizon)
{
	HEAP_FOREACH (struct hold, hold, &host->holds)
		if (hold->end_time <= horizon)
			VEC_MUST_ADD(openings, opening_of(hold, hold_expected_end(hold, now)));
}

void openings_gather(struct openings *openings, const struct cluster *cluster, time_t horizon)
{
	HOSTS_FOREACH (host, cluster)
		gather_holds(openings, host, cluster->now, horizon);
	gather_holds(openings, cluster->license_pool, cluster->now, horizon);
	VEC_FOREACH (booking, &cluster->bookings) {
		const struct reservation *reservation = &(*booking)->reservation;

		VEC_MUST_ADD(openings, (struct opening){ reservation->start_time, NULL });
		VEC_MUST_ADD(openings, (struct opening){ reservation->end_time, NULL });
	}
	VEC_SORT(openings, compare_openings);
}

/* The place of the first opening after that time. */
static size_t first_after(const struct openings *openings, time_t time)
{
	size_t low = 0, high = openings->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (openings->items[middle].time > time)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

void openings_add(struct openings *openings, const struct hold *plan)
{
	size_t place = first_after(openings, plan->end_time);

	MUST(VEC_PUSH(openings));
	memmove(&openings->items[place + 1], &openings->items[place],
		(openings->count - 1 - place) * sizeof(struct opening));
	openings->items[place] = opening_of(plan, plan->end_time);
}

void openings_clear(struct openings *openings)
{
	vec_release(openings);
}

static void bound_clear(struct bound *bound)
{
	free(bound->hosts);
	free(bound->roomy);
	free(bound->rooms);
}

static void bound_move_to(struct bound *bound, time_t time)
{
	bound->trial.window.start_time = time;
	bound->trial.window.end_time = window_end(time, bound->least_minutes);
}

static void bound_measure(struct bound *bound, struct host *host)
{
	struct spur_node node;

	if (!bitmap_has(bound->hosts, host->index))
		return;
	node_measure(&node, &bound->trial, host);
	bitmap_set(bound->roomy, host->index, node.room > 0);

	uint32_t was = EXCHANGE(bound->rooms[host->index], node.room);

	bound->nodes += (node.room > 0) - (was > 0);
	bound->tasks += (int64_t)node.room - was;
}

static void bound_measure_among(struct bound *bound, const struct bitmap *hosts)
{
	const struct trial *trial = &bound->trial;
	bool is_now = trial->window.start_time <= trial->window.now;

	BITMAP_FOREACH (i, hosts)
		if (!is_now || bound->rooms[i] ||
		    trial->cluster->host_summaries[i].open_cpus >= trial->venue->cpus_per_task)
			bound_measure(bound, &trial->cluster->hosts[i]);
}

static bool bound_allows(const struct bound *bound)
{
	const struct demand *demand = bound->trial.demand;

	return bound->nodes >= demand->min_nodes && bound->tasks >= demand->tasks;
}

static bool find_in_venue(struct placement *placement, struct trial trial, const struct job *job,
			  const struct openings *openings, time_t horizon)
{
	SCOPED(bound) bound = {
		.trial = trial,
		.hosts = venue_hosts(trial.demand, trial.venue),
		.roomy = bitmap_new(trial.cluster->host_count),
		.least_minutes = venue_least_time(trial.venue, job),
		.rooms = MUST_NEW_ARRAY(uint32_t, trial.cluster->host_count),
	};
	size_t next = first_after(openings, trial.window.start_time),
	       end = first_after(openings, horizon);

	bitmap_keep(bound.hosts, trial.hosts);
	bound_move_to(&bound, trial.window.start_time);
	bound.trial.hosts = bound.roomy;
	bound_measure_among(&bound, bound.hosts);
	while (!bound_allows(&bound) || !placement_find(placement, bound.trial, job)) {
		if (bound_allows(&bound))
			bound_measure_among(&bound, bound.roomy);
		if (next >= end)
			return false;
		bound_move_to(&bound, openings->items[next].time);
		for (; next < end && openings->items[next].time == bound.trial.window.start_time;
		     next++)
			if (openings->items[next].host)
				bound_measure(&bound, openings->items[next].host);
	}
	return true;
}

bool forecast_find(struct placement *placement, const struct cluster *cluster,
		   const struct job *job, const struct bitmap *hosts,
		   const struct openings *openings, struct window range)
{
	struct trial trial = { cluster, line_demand(cluster, line_of(job)), .hosts = hosts,
			       .window = range };

	VEC_FOREACH (venue, &trial.demand->venues) {
		SCOPED(placement) found = { 0 };

		trial.venue = venue;
		if (venue->obstacle || range.end_time < range.start_time ||
		    !find_in_venue(&found, trial, job, openings, range.end_time))
			continue;
		/* A later partition must do better. */
		range.end_time = placement_start_time(&found) - 1;
		found = EXCHANGE(*placement, found);
	}
	return placement->venue;
}
