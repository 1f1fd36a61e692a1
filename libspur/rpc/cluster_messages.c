#include "rpc/cluster_messages.h"

DEFINE_MESSAGE(list_nodes, 200, .body = &query_record, .reply = &inventory_record,
	       .repeatable = true);
DEFINE_MESSAGE(list_partitions, 201, .body = &query_record, .reply = &inventory_record,
	       .repeatable = true);
DEFINE_MESSAGE(list_reservations, 202, .body = &query_record, .reply = &inventory_record,
	       .repeatable = true);
DEFINE_MESSAGE(list_licenses, 203, .body = &query_record, .reply = &inventory_record,
	       .repeatable = true);
DEFINE_MESSAGE(list_settings, 204, .body = &query_record, .reply = &inventory_record,
	       .repeatable = true);
DEFINE_MESSAGE(update_node, 205, .body = &node_record);
DEFINE_MESSAGE(create_node, 206, .body = &node_record);
DEFINE_MESSAGE(delete_node, 207, .body = &node_record);
DEFINE_MESSAGE(create_partition, 208, .body = &partition_record);
DEFINE_MESSAGE(update_partition, 209, .body = &partition_record, .repeatable = true);
DEFINE_MESSAGE(delete_partition, 210, .body = &partition_record);
DEFINE_MESSAGE(create_reservation, 211, .body = &reservation_record, .reply = &reservation_record);
DEFINE_MESSAGE(update_reservation, 212, .body = &reservation_record);
DEFINE_MESSAGE(delete_reservation, 213, .body = &reservation_record);
DEFINE_MESSAGE(statistics, 214, .reply = &statistics_record, .repeatable = true);
DEFINE_MESSAGE(reset_statistics, 215, .repeatable = true);
DEFINE_MESSAGE(ping, 216, .reply = &controller_status_record, .repeatable = true);
DEFINE_MESSAGE(reconfigure, 217, .body = &control_record, .repeatable = true);
DEFINE_MESSAGE(shutdown, 218, .body = &control_record);
DEFINE_MESSAGE(set_log_level, 219, .body = &control_record, .repeatable = true);
DEFINE_MESSAGE(set_scheduler_log, 225, .body = &control_record, .repeatable = true);
DEFINE_MESSAGE(set_debug_flags, 226, .body = &control_record, .repeatable = true);
DEFINE_MESSAGE(set_dampening, 227, .body = &control_record, .repeatable = true);
DEFINE_MESSAGE(take_over, 903, .body = &control_record, .repeatable = true);

#define RECORD struct query
static const struct field query_fields[] = {
	FIELD(1, name),
	FIELD(2, show_flags),
	FIELD(3, changed_since),
};
#undef RECORD
DEFINE_RECORD(query);

#define RECORD struct license
static const struct field license_fields[] = {
	FIELD(1, name),
	FIELD(2, total),
	FIELD(3, in_use),
	FIELD(4, reserved),
};
#undef RECORD
DEFINE_RECORD(license);

#define RECORD struct setting
static const struct field setting_fields[] = {
	FIELD(1, key),
	FIELD(2, value),
};
#undef RECORD
DEFINE_RECORD(setting);

#define RECORD struct inventory
static const struct field inventory_fields[] = {
	FIELD(1, last_update),		LIST(2, nodes, node),
	LIST(3, partitions, partition), LIST(4, reservations, reservation),
	LIST(5, licenses, license),	LIST(6, settings, setting),
	LIST(7, facts, setting),	LIST(8, cgroup_settings, setting),
};
#undef RECORD
DEFINE_RECORD(inventory);

#define RECORD struct call_count
static const struct field call_count_fields[] = {
	FIELD(1, id),
	FIELD(2, count),
	FIELD(3, time_us),
	FIELD(4, name),
};
#undef RECORD
DEFINE_RECORD(call_count);

#define RECORD struct statistics
static const struct field statistics_fields[] = {
	FIELD(1, req_time),
	FIELD(2, req_time_start),
	FIELD(3, server_thread_count),
	FIELD(4, agent_queue_size),
	FIELD(5, agent_count),
	FIELD(6, jobs_submitted),
	FIELD(7, jobs_started),
	FIELD(8, jobs_completed),
	FIELD(9, jobs_canceled),
	FIELD(10, jobs_failed),
	FIELD(11, jobs_pending),
	FIELD(12, jobs_running),
	FIELD(13, schedule_cycle_max),
	FIELD(14, schedule_cycle_last),
	FIELD(15, schedule_cycle_counter),
	FIELD(16, schedule_cycle_depth),
	FIELD(17, schedule_queue_len),
	FIELD(18, schedule_cycle_sum),
	FIELD(19, bf_backfilled_jobs),
	FIELD(20, bf_last_backfilled_jobs),
	FIELD(21, bf_cycle_counter),
	FIELD(22, bf_cycle_last),
	FIELD(23, bf_cycle_max),
	FIELD(24, bf_active),
	FIELD(25, bf_last_depth),
	FIELD(26, bf_last_depth_try),
	FIELD(27, bf_depth_sum),
	FIELD(28, bf_depth_try_sum),
	FIELD(29, bf_queue_len),
	FIELD(30, bf_queue_len_sum),
	FIELD(31, bf_table_size),
	FIELD(32, bf_table_size_sum),
	FIELD(33, bf_cycle_sum),
	FIELD(34, bf_when_last_cycle),
	LIST(35, by_message, call_count),
	LIST(36, by_user, call_count),
	FIELD(45, schedule_exit_depth),
	FIELD(46, schedule_exit_starts),
	FIELD(47, bf_exit_tests),
};
#undef RECORD
DEFINE_RECORD(statistics);

#define RECORD struct controller_status
static const struct field controller_status_fields[] = {
	FIELD(1, version),	FIELD(2, pid),		FIELD(3, nodes),     FIELD(4, cpus),
	FIELD(5, jobs_pending), FIELD(6, jobs_running), FIELD(7, memory_mb), FIELD(8, start_time),
	FIELD(9, caller_id),	FIELD(10, role),	FIELD(11, position),
};
#undef RECORD
DEFINE_RECORD(controller_status);

#define RECORD struct control
static const struct field control_fields[] = {
	FIELD(1, agents_too), FIELD(2, log_level), FIELD(3, flags_on),
	FIELD(4, flags_off),  FIELD(5, dampening), FIELD(6, controller),
};
#undef RECORD
DEFINE_RECORD(control);
