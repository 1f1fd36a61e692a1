/* The controller's counters. */
#include <slurm/spur_compat.h>
#include <stdatomic.h>

#include "api/call.h"
#include "api/members.h"
#include "api/result.h"
#include "rpc/cluster_messages.h"

#define PUBLIC stats_info_response_msg_t
#define MODEL struct statistics
static const struct member statistics_rows[] = {
	COPIED(req_time),
	COPIED(req_time_start),
	COPIED(server_thread_count),
	COPIED(agent_queue_size),
	COPIED(agent_count),
	COPIED(jobs_submitted),
	COPIED(jobs_started),
	COPIED(jobs_completed),
	COPIED(jobs_canceled),
	COPIED(jobs_failed),
	COPIED(jobs_pending),
	COPIED(jobs_running),
	COPIED_AS(job_states_ts, req_time),
	COPIED(schedule_cycle_max),
	COPIED(schedule_cycle_last),
	COPIED(schedule_cycle_counter),
	COPIED(schedule_cycle_depth),
	COPIED(schedule_queue_len),
	COPIED(schedule_cycle_sum),
	COPIED(bf_backfilled_jobs),
	COPIED(bf_last_backfilled_jobs),
	COPIED(bf_cycle_counter),
	COPIED(bf_cycle_last),
	COPIED(bf_cycle_max),
	COPIED(bf_active),
	COPIED(bf_last_depth),
	COPIED(bf_last_depth_try),
	COPIED(bf_depth_sum),
	COPIED(bf_depth_try_sum),
	COPIED(bf_queue_len),
	COPIED(bf_queue_len_sum),
	COPIED(bf_table_size),
	COPIED(bf_table_size_sum),
	COPIED(bf_cycle_sum),
	COPIED(bf_when_last_cycle),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(statistics, stats_info_response_msg_t);

/* By id, as replies have given them: a newer controller has requests that this library has not. */
static char *_Atomic message_names[1024];

static void learn_name(struct call_count *calls)
{
	char *none = NULL;

	if (calls->id < ARRAY_SIZE(message_names) &&
	    atomic_compare_exchange_strong(&message_names[calls->id], &none, calls->name))
		calls->name = NULL;
}

const char *rpc_num2string(uint16_t type)
{
	static _Thread_local char number[sizeof("65535")];
	const char *name = type < ARRAY_SIZE(message_names) ? message_names[type] : NULL;

	if (name)
		return name;
	snprintf(number, sizeof(number), "%u", type);
	return number;
}

#define ALLOCATE(array, count) ((array) = calloc((count) + 1, sizeof(*(array))))

static int take_call_counts(stats_info_response_msg_t *msg, struct statistics *statistics)
{
	size_t types = statistics->by_message.count, users = statistics->by_user.count;

	if (!ALLOCATE(msg->rpc_type_id, types) || !ALLOCATE(msg->rpc_type_cnt, types) ||
	    !ALLOCATE(msg->rpc_type_time, types) || !ALLOCATE(msg->rpc_user_id, users) ||
	    !ALLOCATE(msg->rpc_user_cnt, users) || !ALLOCATE(msg->rpc_user_time, users))
		return -1;
	VEC_FOREACH (calls, &statistics->by_message) {
		msg->rpc_type_id[msg->rpc_type_size] = calls->id;
		msg->rpc_type_cnt[msg->rpc_type_size] = calls->count;
		msg->rpc_type_time[msg->rpc_type_size++] = calls->time_us;
		learn_name(calls);
	}
	VEC_FOREACH (calls, &statistics->by_user) {
		msg->rpc_user_id[msg->rpc_user_size] = calls->id;
		msg->rpc_user_cnt[msg->rpc_user_size] = calls->count;
		msg->rpc_user_time[msg->rpc_user_size++] = calls->time_us;
	}
	return 0;
}

/* Of the six reasons for which Slurm ends a cycle, Spur has the first three. */
static int count_exits(stats_info_response_msg_t *msg, const struct statistics *counts)
{
	enum { EXIT_REASONS = 6 };

	if (!ALLOCATE(msg->schedule_exit, EXIT_REASONS) || !ALLOCATE(msg->bf_exit, EXIT_REASONS))
		return -1;
	msg->schedule_exit_cnt = msg->bf_exit_cnt = EXIT_REASONS;
	msg->schedule_exit[0] = counts->schedule_cycle_counter - counts->schedule_exit_depth -
				counts->schedule_exit_starts;
	msg->schedule_exit[1] = counts->schedule_exit_depth;
	msg->schedule_exit[2] = counts->schedule_exit_starts;
	msg->bf_exit[0] = counts->bf_cycle_counter - counts->bf_exit_tests;
	msg->bf_exit[2] = counts->bf_exit_tests;
	return 0;
}

int slurm_get_statistics(stats_info_response_msg_t **resp, stats_info_request_msg_t *req)
{
	SCOPED(statistics) statistics = statistics_unset();
	struct error err;

	if (!resp || !req)
		return FAIL_NULL();
	*resp = NULL;
	if (call_simply(&msg_statistics, NULL, &statistics, &err) < 0)
		return error_publish(&err);
	if (!(*resp = malloc(sizeof(**resp))))
		return FAIL(ENOMEM);
	members_init(&statistics_members, *resp, &statistics);
	if (take_call_counts(*resp, &statistics) == 0 && count_exits(*resp, &statistics) == 0)
		return 0;
	slurm_free_stats_response_msg(TAKE(*resp));
	return FAIL(ENOMEM);
}

int slurm_reset_statistics(stats_info_request_msg_t *req)
{
	return req ? call_and_publish(&msg_reset_statistics, NULL) : FAIL_NULL();
}

void slurm_free_stats_response_msg(stats_info_response_msg_t *msg)
{
	if (!msg)
		return;
	free(msg->schedule_exit);
	free(msg->bf_exit);
	free(msg->rpc_type_id);
	free(msg->rpc_type_cnt);
	free(msg->rpc_type_time);
	free(msg->rpc_user_id);
	free(msg->rpc_user_cnt);
	free(msg->rpc_user_time);
	free(msg);
}
