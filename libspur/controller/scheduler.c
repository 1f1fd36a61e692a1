#include "controller/scheduler.h"

#include "base/text.h"
#include "base/times.h"
#include "controller/backfill.h"
#include "controller/bookings.h"
#include "controller/life.h"
#include "controller/loans.h"
#include "controller/offer.h"
#include "controller/parts.h"
#include "controller/preemption.h"
#include "controller/queue.h"
#include "controller/ranking.h"
#include "controller/view.h"

/* Past this, a pass lets the loop answer requests before it goes on. */
enum { MOST_STARTS_IN_A_PASS = 256 };

struct pass {
	struct bitmap *open; /* less the nodes that a job further up is waiting for */
	bool licenses_are_awaited;
	uint32_t started, skipped;
};

void scheduler_init(struct cluster *cluster)
{
	cluster->scheduler = MUST_NEW(struct scheduler);
	cluster->scheduler->wake_time = FOREVER;
	cluster->scheduler->unclaimed_hosts = bitmap_new(cluster->config->nodes.count);
	cluster->offered_nodes = MUST_NEW_ARRAY(struct spur_node, cluster->config->nodes.count + 1);
}

void scheduler_destroy(struct cluster *cluster)
{
	vec_release(&cluster->scheduler->verdicts);
	free(cluster->scheduler->unclaimed_hosts);
	free(cluster->scheduler);
	free(cluster->offered_nodes);
}

void scheduler_wake(struct cluster *cluster, bool at_the_front)
{
	cluster->scheduler->due |= at_the_front;
	cluster->backfill->due = true;
}

void scheduler_review(struct cluster *cluster, enum review review)
{
	cluster->scheduler->review = MAX(cluster->scheduler->review, review);
	scheduler_wake(cluster, true);
	cluster_touch(cluster);
}

void scheduler_wake_at(struct cluster *cluster, time_t time)
{
	cluster->scheduler->wake_time = MIN(cluster->scheduler->wake_time, time);
}

time_t scheduler_next_time(const struct cluster *cluster)
{
	return cluster->scheduler->due ? cluster->now : cluster->scheduler->wake_time;
}

struct bitmap *scheduler_usable_hosts(const struct cluster *cluster)
{
	struct bitmap *hosts = bitmap_copy(cluster->hosts_in_service);

	bitmap_keep(hosts, cluster->hosts_connected);
	return hosts;
}

struct bitmap *scheduler_open_hosts(const struct cluster *cluster)
{
	struct bitmap *hosts = scheduler_usable_hosts(cluster);

	preemption_close_hosts(cluster, hosts);
	return hosts;
}

/* Returns the limit that forbids the placement, which it then empties. */
static struct limit vet(struct placement *placement, const struct trial *trial, bool may_borrow)
{
	struct bid bid = { trial->demand, trial->venue, placement };
	struct limit limit = limits_check(trial->cluster, &bid);

	placement->is_borrowed = limit.reason && may_borrow && loan_is_allowed(trial->cluster, bid);
	if (!limit.reason || placement->is_borrowed)
		return (struct limit){ 0 };
	placement_clear(placement);
	return limit;
}

/* A job that may take no further node may yet fit on those that count already. */
static bool place_on_counted(struct placement *placement, struct trial trial, const struct job *job,
			     const struct limit *limit)
{
	if (!limit->ledger || !text_equal(limit->tres, "node"))
		return false;

	AUTO(bitmap) counted = bitmap_new(trial.cluster->host_count);

	MAP_FOREACH (struct host_use, use, &limit->ledger->hosts)
		bitmap_set(counted, use->index, bitmap_has(trial.hosts, use->index));
	trial.hosts = counted;
	return placement_find(placement, trial, job) && !vet(placement, &trial, false).reason;
}

bool scheduler_place(struct placement *placement, const struct cluster *cluster,
		     const struct job *job, struct attempt *attempt)
{
	struct trial trial = {
		.cluster = cluster,
		.demand = line_demand(cluster, line_of(job)),
		.hosts = attempt->hosts,
		.window = { .now = cluster->now,
			    .start_time = cluster->now,
			    .with_plans = attempt->with_plans },
	};

	VEC_FOREACH (venue, &trial.demand->venues) {
		struct bid bid = { trial.demand, venue, .lifts_qos_nodes = attempt->may_borrow };

		trial.venue = venue;
		if (attempt->partition &&
		    !text_equal(attempt->partition, venue->part->partition.name))
			continue;
		if (venue->obstacle ||
		    (trial.demand->venues.count > 1 && limits_check(cluster, &bid).reason) ||
		    !placement_find(placement, trial, job))
			continue;

		struct limit found = vet(placement, &trial, attempt->may_borrow);

		if (!found.reason || place_on_counted(placement, trial, job, &found))
			return true;
		attempt->limit = found;
	}
	return false;
}

static bool licenses_are_short(const struct cluster *cluster, const struct demand *demand)
{
	struct trial trial = { cluster, demand,
			       .window = { cluster->now, cluster->now, cluster->now + 1 } };
	uint64_t amounts[host_amount_count(cluster->license_pool)];

	return demand->licenses.all.count > 0 && !licenses_claim(&trial, amounts);
}

/* Closes the nodes that the job waits for. Returns whether it is the first to wait for them. */
static bool keep_place(const struct cluster *cluster, struct pass *pass, struct lane *lane,
		       const struct demand *demand)
{
	struct window moment = { cluster->now, cluster->now, cluster->now + 1 };
	bool first = false, lane_has_hope = false;

	VEC_FOREACH (venue, &demand->venues) {
		AUTO(bitmap) wanted = venue_hosts(demand, venue);

		if (venue->obstacle || !bookings_restrict(cluster, demand, &moment, wanted))
			continue;
		/* One that names enough nodes waits for those alone. */
		if (demand->required && !demand->tasks && !demand->wants_many_nodes &&
		    bitmap_count(demand->required) >= demand->min_nodes)
			bitmap_keep(wanted, demand->required);
		first |= bitmap_overlaps(wanted, pass->open);
		bitmap_subtract(pass->open, wanted);
	}
	VEC_FOREACH (venue, &demand->venues)
		lane_has_hope |= bitmap_overlaps(venue->part->hosts, pass->open);
	/* A job further down may be able to make its own room. */
	lane->closed = !lane_has_hope && !preemption_is_on(cluster);
	return first;
}

static void pass_over(struct cluster *cluster, struct pass *pass, const struct job *job,
		      enum job_state_reason reason)
{
	VEC_MUST_ADD(&cluster->scheduler->verdicts,
		     (struct verdict){ job->id, job->needs_id, reason });
	queue_skip_line(cluster, line_of(job));
	pass->skipped++;
}

static void leave_waiting(struct cluster *cluster, struct pass *pass, struct job *job,
			  enum job_state_reason reason)
{
	struct line *line = line_of(job);
	const struct demand *demand = line_demand(cluster, line);
	bool short_of_licenses = licenses_are_short(cluster, demand);

	/* Nodes may have left service, or a reservation come nearer. */
	queue_review_line(cluster, line);
	if (!line->lane)
		return;
	/* Without backfill, keeping nodes for a job that waits for licenses would idle them. */
	if ((!short_of_licenses || cluster->config->scheduler.backfill) &&
	    keep_place(cluster, pass, line->lane, demand))
		reason = WAIT_RESOURCES;
	if (short_of_licenses)
		reason = WAIT_LICENSES;
	pass->licenses_are_awaited |= demand->licenses.all.count > 0 &&
				      cluster->config->scheduler.backfill;
	pass_over(cluster, pass, job, reason);
}

static bool try_to_start(struct cluster *cluster, struct pass *pass, struct job *job,
			 struct attempt *attempt)
{
	SCOPED(placement) placement = { 0 };

	if (pass->licenses_are_awaited &&
	    line_demand(cluster, line_of(job))->licenses.all.count > 0)
		return false;
	return scheduler_place(&placement, cluster, job, attempt) &&
	       job_start(cluster, job, &placement);
}

static void take_turn(struct cluster *cluster, struct pass *pass, struct job *job)
{
	if (is_under_usage_threshold(cluster, job)) {
		pass_over(cluster, pass, job, WAIT_QOS_THRES);
		return;
	}

	struct attempt attempt = { pass->open };

	if (try_to_start(cluster, pass, job, &attempt)) {
		pass->started++;
		return;
	}

	enum preempt_result result = preempt_for(cluster, job, false);

	if (result != PREEMPT_NOTHING)
		preemption_close_hosts(cluster, pass->open);
	if (result == PREEMPT_STARTED)
		pass->started++;
	else if (result == PREEMPT_NOTHING && attempt.limit.reason)
		queue_hold_line(cluster, line_of(job), &attempt.limit, true);
	else
		leave_waiting(cluster, pass, job,
			      result == PREEMPT_UNDER_WAY ? WAIT_RESOURCES : WAIT_PRIORITY);
}

void scheduler_run(struct cluster *cluster)
{
	struct scheduler *scheduler = cluster->scheduler;

	if (scheduler_next_time(cluster) > cluster->now)
		return;
	scheduler_wake(cluster, true);
	if (!queue_rank_a_slice(cluster))
		return;
	scheduler->wake_time = FOREVER;
	if (scheduler->review != REVIEW_NONE)
		queue_review(cluster, TAKE(scheduler->review) == REVIEW_PARKED);
	preemption_follow_up(cluster);

	struct pass pass = { .open = scheduler_open_hosts(cluster) };
	struct job *job;

	scheduler->verdicts.count = 0;
	while (pass.started < MOST_STARTS_IN_A_PASS &&
	       pass.skipped < MAX(1, cluster->config->scheduler.queue_depth) &&
	       (job = queue_first(cluster)))
		take_turn(cluster, &pass, job);
	if (pass.skipped > 0 && ranking_drifts(cluster))
		scheduler_wake_at(cluster,
				  cluster->now +
					  (time_t)MAX(1, cluster->config->priority.period_minutes) *
						  MINUTE_S);
	queue_rewind(cluster);
	free(EXCHANGE(scheduler->unclaimed_hosts, pass.open));
	scheduler->due = pass.started == MOST_STARTS_IN_A_PASS;
	/* Backfill lends too, and knows better what would delay others. */
	if (!scheduler->due && !cluster->config->scheduler.backfill)
		loans_offer(cluster, scheduler->unclaimed_hosts);
	scheduler->last_pass_time = cluster->now;
	cluster->statistics.schedule_cycle_counter++;
	cluster->statistics.schedule_exit_starts += scheduler->due;
	cluster->statistics.schedule_exit_depth += pass.skipped >=
						   MAX(1, cluster->config->scheduler.queue_depth);
	cluster->statistics.schedule_cycle_depth += pass.started + pass.skipped;
	view_discard(cluster);
}
