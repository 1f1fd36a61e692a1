#include "controller/cluster.h"

#include "controller/backfill.h"
#include "controller/bookings.h"
#include "controller/dependencies.h"
#include "controller/history/archive.h"
#include "controller/hooks.h"
#include "controller/hosts.h"
#include "controller/job_timers.h"
#include "controller/jobs.h"
#include "controller/ledgers.h"
#include "controller/parts.h"
#include "controller/preemption.h"
#include "controller/queue.h"
#include "controller/ranking.h"
#include "controller/scheduler.h"
#include "controller/steps.h"
#include "controller/tuning.h"
#include "controller/view.h"

#define RECORD struct counters
static const struct field counters_fields[] = {
	FIELD(1, sequence),	  FIELD(2, last_order),	 FIELD(3, last_job_id),
	FIELD(10, last_event),	  FIELD(11, is_watched), FIELD(12, last_audit_id),
	FIELD(13, last_annal_id),
};
#undef RECORD
DEFINE_RECORD(counters);

struct cluster *cluster_new(const struct config *config, struct plugins plugins, time_t now)
{
	struct cluster *cluster = MUST_NEW(struct cluster);

	cluster->config = config;
	cluster->plugins = plugins;
	cluster->now = cluster->start_time = cluster->changed_time = now;
	cluster->statistics.req_time_start = now;
	cluster->layout_version = 1;
	queue_init(cluster);
	scheduler_init(cluster);
	backfill_init(cluster);
	preemption_init(cluster);
	jobs_init(cluster);
	steps_init(cluster);
	tuning_init(cluster);
	hosts_init(cluster);
	parts_init(cluster);
	accounts_init(cluster);
	archive_reset(cluster);
	return cluster;
}

void cluster_free(struct cluster *cluster)
{
	if (!cluster)
		return;
	view_release(cluster->view);
	standings_release(cluster->standings);
	backfill_destroy(cluster);
	steps_destroy(cluster);
	preemption_destroy(cluster);
	accounts_destroy(cluster);
	jobs_destroy(cluster);
	scheduler_destroy(cluster);
	queue_destroy(cluster);
	bookings_destroy(cluster);
	parts_destroy(cluster);
	hosts_destroy(cluster);
	statistics_clear(&cluster->statistics);
	effects_clear(&cluster->effects);
	free(cluster);
}

void cluster_advance(struct cluster *cluster)
{
	hosts_run_timers(cluster);
	bookings_run_timers(cluster);
	dependencies_spread_news(cluster);
	job_timers_run(cluster);
	steps_run_timers(cluster);
	hooks_run_timers(cluster);
	ledgers_run_timers(cluster);
	dependencies_spread_news(cluster);
	scheduler_run(cluster);
	/* Jobs may wait for those that have just started. */
	dependencies_spread_news(cluster);
}

time_t cluster_next_time(const struct cluster *cluster)
{
	if (cluster->news.count)
		return cluster->now;

	const time_t times[] = { scheduler_next_time(cluster), job_timers_next(cluster),
				 hosts_next_time(cluster),     steps_next_time(cluster),
				 hooks_next_time(cluster),     bookings_next_time(cluster),
				 ledgers_next_time(cluster) };
	time_t first = FOREVER;

	ARRAY_FOREACH (time, times)
		first = MIN(first, *time);
	return first;
}

struct effects cluster_take_effects(struct cluster *cluster)
{
	struct batch *batch = &cluster->effects.batch;

	/* A job's end and what it means for those that wait for it are one commit. */
	dependencies_spread_news(cluster);
	jobs_save(cluster);
	steps_save(cluster);
	ledgers_save(cluster);
	cluster->effects.last_event = cluster->counters.last_event;
	/* A node may fall silent and change nothing else, but no number may be given out twice. */
	if (!batch_is_empty(batch) || (cluster->journal && cluster->has_unsaved_events)) {
		cluster->has_unsaved_events = false;
		cluster->counters.is_watched = cluster->journal != NULL;
		batch->sequence = ++cluster->counters.sequence;
		batch_put_record(batch, key_of_table(TABLE_COUNTERS), &counters_record,
				 &cluster->counters);
	}
	return TAKE(cluster->effects);
}

void cluster_touch(struct cluster *cluster)
{
	cluster->changed_time = cluster->now;
	view_discard(cluster);
}

void cluster_rearrange(struct cluster *cluster)
{
	cluster->layout_version++;
	backfill_abandon(cluster);
	scheduler_review(cluster, REVIEW_ALL);
}

bool cluster_has_work(const struct cluster *cluster)
{
	for (int phase = 0; phase < PHASE_COUNT; phase++)
		if (phase != PHASE_ENDED && cluster->jobs_in_phase[phase] > 0)
			return true;
	return false;
}
