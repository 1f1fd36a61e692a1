/* What the controller says of itself. */
#include <slurm/spur.h>

#include "controller/backfill.h"
#include "controller/requests/handlers.h"

/* The users past these are not told apart, which bounds the search. */
enum { MOST_COUNTED = 200 };

static uint32_t jobs_going(const struct cluster *cluster)
{
	return cluster->jobs_in_phase[PHASE_RUNNING] + cluster->jobs_in_phase[PHASE_SUSPENDED];
}

int handle_ping(struct cluster *cluster, struct request *request, struct error *err)
{
	struct controller_status *status = request->reply;

	*status = (struct controller_status){
		.version = must_strdup(spur_version()),
		.pid = getpid(),
		.nodes = cluster->host_count,
		.jobs_pending = cluster->jobs_in_phase[PHASE_PENDING],
		.jobs_running = jobs_going(cluster),
		.start_time = cluster->start_time,
		.caller_id = request->caller->uid,
	};
	HOSTS_FOREACH (host, cluster) {
		status->cpus += host_cpus(host);
		status->memory_mb += host_memory_mb(host);
	}
	return 0;
}

static void count_call(struct vec *list, uint32_t id, const char *name, uint64_t time_us)
{
	struct call_count *counts = list->items, *count = counts;

	while (count < counts + list->count && count->id != id)
		count++;
	if (count == counts + list->count) {
		if (list->count == MOST_COUNTED)
			return;
		count = MUST(vec_grow(list, sizeof(*count)));
		*count = (struct call_count){ id, must_strdup(name) };
	}
	count->count++;
	count->time_us += time_us;
}

void statistics_count_call(struct statistics *statistics, const struct message *message,
			   uid_t user_id, uint64_t time_us)
{
	count_call((struct vec *)&statistics->by_message, message->id, message->name, time_us);
	count_call((struct vec *)&statistics->by_user, user_id, NULL, time_us);
}

int handle_statistics(struct cluster *cluster, struct request *request, struct error *err)
{
	struct statistics *statistics = request->reply;

	must_succeed(record_merge(&statistics_record, statistics, &cluster->statistics));
	statistics->req_time = cluster->now;
	statistics->server_thread_count = 1;
	statistics->agent_count = bitmap_count(cluster->hosts_connected);
	statistics->jobs_pending = statistics->schedule_queue_len =
		cluster->jobs_in_phase[PHASE_PENDING];
	statistics->jobs_running = jobs_going(cluster);
	statistics->bf_active = backfill_is_midway(cluster);
	return 0;
}

int handle_reset_statistics(struct cluster *cluster, struct request *request, struct error *err)
{
	statistics_clear(&cluster->statistics);
	cluster->statistics.req_time_start = cluster->now;
	return 0;
}
