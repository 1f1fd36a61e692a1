#include "controller/backfill.h"

#include "base/times.h"
#include "controller/arrays.h"
#include "controller/life.h"
#include "controller/loans.h"
#include "controller/queue.h"
#include "controller/ranking.h"
#include "controller/scheduler.h"
#include "controller/view.h"

/* A job can start no earlier than the one before it in its line did. */
struct last_start {
	struct digest line_id;
	time_t time;
};

/* How many of a user's or a lane's jobs a cycle has taken. */
struct turn_count {
	uintptr_t who;
	uint32_t count;
};

void backfill_init(struct cluster *cluster)
{
	struct backfill *backfill = cluster->backfill = MUST_NEW(struct backfill);

	backfill->plans = backfill->drafts = MAP_BY(struct plan, job_id);
	backfill->last_starts = MAP_BY(struct last_start, line_id);
	backfill->planned_hosts = bitmap_new(cluster->config->nodes.count);
}

static void plan_free(struct plan *plan)
{
	placement_clear(&plan->placement);
	free(plan->nodes);
	free(plan);
}

static void drop_plans(struct map *plans)
{
	MAP_FOREACH (struct plan, plan, plans)
		plan_free(plan);
	map_clear(plans);
}

void backfill_abandon(struct cluster *cluster)
{
	struct backfill *backfill = cluster->backfill;

	backfill->due |= backfill_is_midway(cluster);
	backfill->next_candidate = 0;
	numbers_clear(&backfill->candidates);
	openings_clear(&backfill->openings);
	drop_plans(&backfill->drafts);
	map_free_objects(&backfill->last_starts);
}

void backfill_destroy(struct cluster *cluster)
{
	backfill_abandon(cluster);
	drop_plans(&cluster->backfill->plans);
	free(cluster->backfill->planned_hosts);
	free(cluster->backfill);
}

static void drop_plan(struct map *plans, uint32_t job_id)
{
	struct plan *plan = map_get(plans, &job_id);

	if (plan) {
		map_remove(plans, plan);
		plan_free(plan);
	}
}

void backfill_forget(struct cluster *cluster, const struct job *job)
{
	/* One that still waits keeps its draft, lest a later job take its place in this cycle. */
	if (job->phase != PHASE_PENDING)
		drop_plan(&cluster->backfill->drafts, job->id);
	drop_plan(&cluster->backfill->plans, job->id);
}

bool backfill_is_midway(const struct cluster *cluster)
{
	return cluster->backfill->candidates.count > 0;
}

bool backfill_is_due(const struct cluster *cluster)
{
	const struct backfill *backfill = cluster->backfill;

	if (!cluster->config->scheduler.backfill || cluster->queue->rank_cursor > 0)
		return false;
	return backfill_is_midway(cluster) ||
	       (backfill->due &&
		(!queue_is_empty(cluster) || backfill->has_planned || loans_are_wanted(cluster)));
}

static time_t horizon_of(const struct cluster *cluster)
{
	return cluster->now + (time_t)cluster->config->scheduler.bf_window_minutes * MINUTE_S;
}

/* Returns whether there is a turn left under `limit`, of which 0 is none. */
static bool take_turn(struct map *counts, uintptr_t who, uint32_t limit)
{
	struct turn_count *turns = limit ? map_get(counts, &who) : NULL;

	if (limit && !turns) {
		turns = MUST_NEW(struct turn_count);
		turns->who = who;
		must_succeed(map_add(counts, turns));
	}
	return !limit || turns->count++ < limit;
}

static void choose_candidates(struct cluster *cluster)
{
	const struct scheduler_settings *settings = &cluster->config->scheduler;
	struct numbers *candidates = &cluster->backfill->candidates;
	struct map by_user = MAP_BY(struct turn_count, who), by_lane = by_user;
	struct job *job;

	while (candidates->count < settings->bf_max_job_test && (job = queue_first(cluster))) {
		struct line *line = line_of(job);

		if (!take_turn(&by_user, job->needs->user_id, settings->bf_max_job_user)) {
			queue_skip_line(cluster, line);
		} else if (!take_turn(&by_lane, (uintptr_t)line->lane, settings->bf_max_job_part)) {
			line->lane->closed = true;
		} else {
			VEC_MUST_ADD(candidates, job->id);
			queue_skip_job(cluster, job);
		}
	}
	queue_rewind(cluster);
	map_free_objects(&by_user);
	map_free_objects(&by_lane);
}

static void begin_cycle(struct cluster *cluster)
{
	choose_candidates(cluster);
	cluster->statistics.bf_last_backfilled_jobs = 0;
	if (backfill_is_midway(cluster))
		openings_gather(&cluster->backfill->openings, cluster, horizon_of(cluster));
	cluster->backfill->due = false;
}

static void count_cycle(struct cluster *cluster)
{
	struct statistics *counts = &cluster->statistics;

	counts->bf_cycle_counter++;
	counts->bf_when_last_cycle = cluster->now;
	counts->bf_last_depth = counts->bf_last_depth_try = cluster->backfill->candidates.count;
	counts->bf_exit_tests += counts->bf_last_depth >=
				 cluster->config->scheduler.bf_max_job_test;
	counts->bf_depth_sum = counts->bf_depth_try_sum += counts->bf_last_depth;
	counts->bf_queue_len_sum += counts->bf_queue_len = cluster->jobs_in_phase[PHASE_PENDING];
	counts->bf_table_size_sum += counts->bf_table_size = cluster->backfill->openings.count;
}

static void end_cycle(struct cluster *cluster)
{
	struct backfill *backfill = cluster->backfill;
	AUTO(bitmap) open = scheduler_open_hosts(cluster);

	loans_offer(cluster, open);

	bool due = backfill->due;

	count_cycle(cluster);
	free(EXCHANGE(backfill->planned_hosts, bitmap_new(cluster->host_count)));
	MAP_FOREACH (struct plan, plan, &backfill->drafts) {
		for (uint32_t i = 0; i < plan->placement.node_count; i++)
			bitmap_set(backfill->planned_hosts,
				   plan->placement.holds.items[i]->host->index, true);
		placement_clear(&plan->placement);
	}
	backfill->drafts = EXCHANGE(backfill->plans, backfill->drafts);
	backfill->has_planned = backfill->plans.count > 0;
	backfill_abandon(cluster);
	backfill->due = due;
	view_discard(cluster);
}

static struct last_start *last_start_of(struct cluster *cluster, const struct job *job)
{
	struct last_start *last = map_get(&cluster->backfill->last_starts, &job->needs_id);

	if (!last) {
		last = MUST_NEW(struct last_start);
		last->line_id = job->needs_id;
		must_succeed(map_add(&cluster->backfill->last_starts, last));
	}
	return last;
}

static void add_openings(struct cluster *cluster, const struct placement *placement)
{
	VEC_FOREACH (hold, &placement->holds)
		if ((*hold)->end_time <= horizon_of(cluster))
			openings_add(&cluster->backfill->openings, *hold);
}

static bool start_now(struct cluster *cluster, struct job *job)
{
	AUTO(bitmap) open = scheduler_open_hosts(cluster);
	SCOPED(placement) placement = { 0 };
	struct attempt attempt = { open, .with_plans = true };

	if (!scheduler_place(&placement, cluster, job, &attempt)) {
		if (attempt.limit.reason)
			queue_hold_line(cluster, line_of(job), &attempt.limit, true);
		return false;
	}
	add_openings(cluster, &placement);
	if (!job_start(cluster, job, &placement))
		return false;
	cluster->statistics.bf_backfilled_jobs++;
	cluster->statistics.bf_last_backfilled_jobs++;
	return true;
}

/*
 * A job that has started since may make other nodes look better for the same time. But the plans
 * behind this one were laid around the nodes that it had, and moving would push them back.
 */
static void keep_to_last_plan(struct placement *placement, const struct cluster *cluster,
			      const struct job *job)
{
	const struct plan *last = map_get(&cluster->backfill->plans, &job->id);
	time_t start_time = placement_start_time(placement);

	if (!last || last->start_time != start_time)
		return;

	AUTO(bitmap) hosts = hosts_parse_known(cluster, last->nodes);
	SCOPED(placement) as_before = { 0 };

	bitmap_keep(hosts, cluster->hosts_in_service);
	if (forecast_find(&as_before, cluster, job, hosts, &cluster->backfill->openings,
			  (struct window){ cluster->now, start_time, start_time, true }))
		as_before = EXCHANGE(*placement, as_before);
}

/* Returns its start, or FOREVER if it has none within the window. */
static time_t plan_for(struct cluster *cluster, const struct job *job, time_t earliest)
{
	struct window range = { cluster->now, earliest, horizon_of(cluster), true };
	struct placement placement = { 0 };

	if (!forecast_find(&placement, cluster, job, cluster->hosts_in_service,
			   &cluster->backfill->openings, range))
		return FOREVER;
	keep_to_last_plan(&placement, cluster, job);

	struct plan *plan = MUST_NEW(struct plan);

	*plan = (struct plan){ job->id, placement_start_time(&placement),
			       placement_nodes(&placement), placement };
	if (job_reserves(cluster, job)) {
		VEC_FOREACH (hold, &placement.holds)
			hold_plan(*hold);
		add_openings(cluster, &placement);
	} else {
		placement_clear(&plan->placement);
	}
	must_succeed(map_add(&cluster->backfill->drafts, plan));
	return plan->start_time;
}

/* Returns whether the record needs another look: it is an array, of which a task has started. */
static bool consider(struct cluster *cluster, struct job *job)
{
	if (!job || !entry_of(job)->line_place || array_is_throttled(cluster, job) ||
	    is_under_usage_threshold(cluster, job) || !line_of(job)->lane ||
	    queue_hold_if_limited(cluster, line_of(job)))
		return false;

	struct last_start *last = last_start_of(cluster, job);
	/* A deadline is the job's own, so what holds for its line may not hold for it. */
	bool is_typical = !job_extras(job)->deadline;
	time_t earliest = MAX(cluster->now, is_typical ? last->time : 0);

	if (earliest == cluster->now && start_now(cluster, job))
		return job->phase == PHASE_PENDING;
	if (!line_of(job)->lane)
		return false;

	time_t start_time = earliest == FOREVER ? FOREVER : plan_for(cluster, job, earliest);

	if (is_typical)
		last->time = start_time;
	return false;
}

void backfill_step(struct cluster *cluster)
{
	struct backfill *backfill = cluster->backfill;

	if (!backfill_is_midway(cluster))
		begin_cycle(cluster);
	else if (!consider(cluster,
			   job_find(cluster, backfill->candidates.items[backfill->next_candidate])))
		backfill->next_candidate++;
	if (backfill->next_candidate == backfill->candidates.count)
		end_cycle(cluster);
}
