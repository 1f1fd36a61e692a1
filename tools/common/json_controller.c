/* The controller's counters, and its answer to a ping. */
#include <slurm/spur_compat.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/times.h"
#include "common/controllers.h"
#include "common/id_cache.h"
#include "common/json_fields.h"
#include "common/json_records.h"

typedef stats_info_response_msg_t stats_t;

static uint64_t mean(uint64_t sum, uint64_t count)
{
	return count ? sum / count : 0;
}

/* What the API's sums and counts imply. */
struct means {
	uint64_t cycle_us, depth, cycles_per_minute;
	uint64_t backfill_us, backfill_depth, backfill_tries, backfill_queue, backfill_table;
};

struct statistics {
	stats_t api;
	struct means means;
};

static struct means means_of(const stats_t *stats)
{
	uint64_t cycles = stats->schedule_cycle_counter, backfills = stats->bf_cycle_counter;

	return (struct means){
		.cycle_us = mean(stats->schedule_cycle_sum, cycles),
		.depth = mean(stats->schedule_cycle_depth, cycles),
		.cycles_per_minute =
			mean(cycles, MAX(stats->req_time - stats->req_time_start, 0) / MINUTE_S),
		.backfill_us = mean(stats->bf_cycle_sum, backfills),
		.backfill_depth = mean(stats->bf_depth_sum, backfills),
		.backfill_tries = mean(stats->bf_depth_try_sum, backfills),
		.backfill_queue = mean(stats->bf_queue_len_sum, backfills),
		.backfill_table = mean(stats->bf_table_size_sum, backfills),
	};
}

static json_t *exits_json(const char *const *causes, const uint32_t *counts, uint32_t known)
{
	json_t *object = MUST(json_object());

	for (uint32_t i = 0; causes[i]; i++)
		json_put(object, causes[i], json_from_integer(i < known ? counts[i] : 0));
	return object;
}

static json_t *make_schedule_exits(const void *record, const struct json_field *field)
{
	static const char *const causes[] = {
		"end_job_queue",
		"default_queue_depth",
		"max_job_start",
		"max_rpc_cnt",
		"max_sched_time",
		"licenses",
		NULL,
	};
	const stats_t *stats = record;

	return exits_json(causes, stats->schedule_exit, stats->schedule_exit_cnt);
}

static json_t *make_backfill_exits(const void *record, const struct json_field *field)
{
	static const char *const causes[] = {
		"end_job_queue",
		"bf_max_job_start",
		"bf_max_job_test",
		"bf_max_time",
		"bf_node_space_size",
		"state_changed",
		NULL,
	};
	const stats_t *stats = record;

	return exits_json(causes, stats->bf_exit, stats->bf_exit_cnt);
}

static void put_request_times(json_t *object, uint32_t count, uint64_t total_us)
{
	json_put(object, "count", json_from_integer(count));
	json_put(object, "total_time", json_from_integer(total_us));
	json_put(object, "average_time", json_from_optional(count ? total_us / count : NO_VAL64));
}

static json_t *make_requests_by_type(const void *record, const struct json_field *field)
{
	const stats_t *stats = record;
	bool has_queue = stats->rpc_queue_enabled;
	json_t *array = MUST(json_array());

	for (uint32_t i = 0; i < stats->rpc_type_size; i++) {
		json_t *type = MUST(json_object());

		json_put(type, "type_id", json_from_integer(stats->rpc_type_id[i]));
		json_put(type, "message_type",
			 json_from_text(rpc_num2string(stats->rpc_type_id[i])));
		put_request_times(type, stats->rpc_type_cnt[i], stats->rpc_type_time[i]);
		json_put(type, "queued",
			 json_from_integer(has_queue ? stats->rpc_type_queued[i] : 0));
		json_put(type, "dropped",
			 json_from_integer(has_queue ? stats->rpc_type_dropped[i] : 0));
		json_put(type, "cycle_last",
			 json_from_integer(has_queue ? stats->rpc_type_cycle_last[i] : 0));
		json_put(type, "cycle_max",
			 json_from_integer(has_queue ? stats->rpc_type_cycle_max[i] : 0));
		json_push(array, type);
	}
	return array;
}

static json_t *make_requests_by_user(const void *record, const struct json_field *field)
{
	const stats_t *stats = record;
	json_t *array = MUST(json_array());

	for (uint32_t i = 0; i < stats->rpc_user_size; i++) {
		json_t *user = MUST(json_object());

		json_put(user, "user_id", json_from_integer(stats->rpc_user_id[i]));
		json_put(user, "user", json_from_text(id_cache_user(stats->rpc_user_id[i])));
		put_request_times(user, stats->rpc_user_cnt[i], stats->rpc_user_time[i]);
		json_push(array, user);
	}
	return array;
}

#define RECORD struct statistics
static const struct json_field statistics_fields[] = {
	KEY_OPTIONAL("req_time", api.req_time),
	KEY_OPTIONAL("req_time_start", api.req_time_start),
	KEY_INTEGER("server_thread_count", api.server_thread_count),
	KEY_INTEGER("agent_queue_size", api.agent_queue_size),
	KEY_INTEGER("agent_count", api.agent_count),
	KEY_INTEGER("agent_thread_count", api.agent_thread_count),
	KEY_INTEGER("dbd_agent_queue_size", api.dbd_agent_queue_size),
	KEY_INTEGER("gettimeofday_latency", api.gettimeofday_latency),
	KEY_INTEGER("schedule_cycle_max", api.schedule_cycle_max),
	KEY_INTEGER("schedule_cycle_last", api.schedule_cycle_last),
	KEY_INTEGER("schedule_cycle_sum", api.schedule_cycle_sum),
	KEY_INTEGER("schedule_cycle_total", api.schedule_cycle_counter),
	KEY_INTEGER("schedule_cycle_mean", means.cycle_us),
	KEY_INTEGER("schedule_cycle_mean_depth", means.depth),
	KEY_INTEGER("schedule_cycle_per_minute", means.cycles_per_minute),
	KEY_INTEGER("schedule_cycle_depth", api.schedule_cycle_depth),
	KEY_MADE("schedule_exit", api, make_schedule_exits),
	KEY_INTEGER("schedule_queue_length", api.schedule_queue_len),
	KEY_INTEGER("jobs_submitted", api.jobs_submitted),
	KEY_INTEGER("jobs_started", api.jobs_started),
	KEY_INTEGER("jobs_completed", api.jobs_completed),
	KEY_INTEGER("jobs_canceled", api.jobs_canceled),
	KEY_INTEGER("jobs_failed", api.jobs_failed),
	KEY_INTEGER("jobs_pending", api.jobs_pending),
	KEY_INTEGER("jobs_running", api.jobs_running),
	KEY_OPTIONAL("job_states_ts", api.job_states_ts),
	KEY_INTEGER("bf_backfilled_jobs", api.bf_backfilled_jobs),
	KEY_INTEGER("bf_last_backfilled_jobs", api.bf_last_backfilled_jobs),
	KEY_INTEGER("bf_backfilled_het_jobs", api.bf_backfilled_het_jobs),
	KEY_INTEGER("bf_cycle_counter", api.bf_cycle_counter),
	KEY_INTEGER("bf_cycle_mean", means.backfill_us),
	KEY_INTEGER("bf_depth_mean", means.backfill_depth),
	KEY_INTEGER("bf_depth_mean_try", means.backfill_tries),
	KEY_INTEGER("bf_cycle_sum", api.bf_cycle_sum),
	KEY_INTEGER("bf_cycle_last", api.bf_cycle_last),
	KEY_INTEGER("bf_cycle_max", api.bf_cycle_max),
	KEY_MADE("bf_exit", api, make_backfill_exits),
	KEY_INTEGER("bf_last_depth", api.bf_last_depth),
	KEY_INTEGER("bf_last_depth_try", api.bf_last_depth_try),
	KEY_INTEGER("bf_depth_sum", api.bf_depth_sum),
	KEY_INTEGER("bf_depth_try_sum", api.bf_depth_try_sum),
	KEY_INTEGER("bf_queue_len", api.bf_queue_len),
	KEY_INTEGER("bf_queue_len_mean", means.backfill_queue),
	KEY_INTEGER("bf_queue_len_sum", api.bf_queue_len_sum),
	KEY_INTEGER("bf_table_size", api.bf_table_size),
	KEY_INTEGER("bf_table_size_sum", api.bf_table_size_sum),
	KEY_INTEGER("bf_table_size_mean", means.backfill_table),
	KEY_OPTIONAL("bf_when_last_cycle", api.bf_when_last_cycle),
	KEY_BOOLEAN("bf_active", api.bf_active),
	KEY_MADE("rpcs_by_message_type", api, make_requests_by_type),
	KEY_MADE("rpcs_by_user", api, make_requests_by_user),
	/* The controller writes to agents over open connections, so nothing waits by type. */
	KEY_WHOLE("pending_rpcs", json_make_empty_array),
	KEY_WHOLE("pending_rpcs_by_hostlist", json_make_empty_array),
};
#undef RECORD

json_t *json_from_statistics(const stats_info_response_msg_t *statistics)
{
	struct statistics record = { *statistics, means_of(statistics) };

	return JSON_FROM_FIELDS(statistics_fields, &record);
}

json_t *json_from_ping(const spur_controller_info_t *controller)
{
	SCOPED(buffer) mode = { 0 };
	bool is_up = !controller->error_code;

	controller_put_mode(&mode, controller);

	json_t *ping =
		MUST(json_pack("{sosssbsIsssb}", "hostname", json_from_text(controller->host),
			       "pinged", is_up ? "UP" : "DOWN", "responding", is_up, "latency",
			       (json_int_t)controller->latency_us, "mode", buffer_text(&mode),
			       "primary", controller->index == 0));

	if (controller->count > 1) {
		json_put(ping, "role", json_from_text(controller_role_name(controller)));
		json_put(ping, "lag", json_from_integer(controller->lag));
	}
	return ping;
}
