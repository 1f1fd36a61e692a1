/* What clients ask the controller about nodes, partitions, reservations and itself. */
#pragma once
#include "model/node.h"
#include "model/partition.h"
#include "model/reservation.h"
#include "rpc/message.h"

struct query {
	char *name; /* only this one */
	uint16_t show_flags;
	time_t changed_since; /* if nothing has, the answer is SLURM_NO_CHANGE_IN_DATA */
};
DECLARE_RECORD(query);

struct license {
	char *name;
	uint32_t total, in_use, reserved;
};
DECLARE_RECORD(license);

struct setting {
	char *key, *value;
};
DECLARE_RECORD(setting);

/* Each message fills the list that it asks for. */
struct inventory {
	time_t last_update;
	VEC(struct node) nodes; /* one that the caller may not see is there, with no name */
	VEC(struct partition) partitions;
	VEC(struct reservation) reservations;
	VEC(struct license) licenses;
	/* The second has what slurm_conf_t has and `scontrol show config` leaves out. */
	VEC(struct setting) settings, facts, cgroup_settings;
};
DECLARE_RECORD(inventory);

/* query, inventory */
extern const struct message msg_list_nodes, msg_list_partitions, msg_list_reservations;
extern const struct message msg_list_licenses, msg_list_settings;

/* node, whose name is a host list and whose resume_after is a time */
extern const struct message msg_update_node, msg_create_node, msg_delete_node;

/* partition */
extern const struct message msg_create_partition, msg_update_partition, msg_delete_partition;

/* reservation. Creating one answers with a reservation that has its name. */
extern const struct message msg_create_reservation, msg_update_reservation, msg_delete_reservation;

/* How often one kind of request, or one user, has called, and the time spent on it. */
struct call_count {
	uint32_t id; /* a message's or a user's */
	char *name;  /* the message's */
	uint32_t count;
	uint64_t time_us;
};
DECLARE_RECORD(call_count);

/* A member that has a namesake in stats_info_response_msg_t has its meaning and its type. */
struct statistics {
	time_t req_time, req_time_start;
	uint32_t server_thread_count, agent_queue_size, agent_count;
	uint32_t jobs_submitted, jobs_started, jobs_completed, jobs_canceled, jobs_failed;
	uint32_t jobs_pending, jobs_running;
	uint32_t schedule_cycle_max, schedule_cycle_last, schedule_cycle_counter;
	uint32_t schedule_cycle_depth, schedule_queue_len;
	uint64_t schedule_cycle_sum;
	uint32_t bf_backfilled_jobs, bf_last_backfilled_jobs;
	uint32_t bf_cycle_counter, bf_cycle_last, bf_cycle_max, bf_active;
	uint32_t bf_last_depth, bf_last_depth_try, bf_depth_sum, bf_depth_try_sum;
	uint32_t bf_queue_len, bf_queue_len_sum, bf_table_size, bf_table_size_sum;
	uint64_t bf_cycle_sum;
	time_t bf_when_last_cycle;
	/* The cycles that a limit cut short. */
	uint32_t schedule_exit_depth, schedule_exit_starts, bf_exit_tests;
	VEC(struct call_count) by_message, by_user;
};
DECLARE_RECORD(statistics);

extern const struct message msg_statistics; /* empty, statistics */
extern const struct message msg_reset_statistics;

struct controller_status {
	char *version;
	uint32_t pid, nodes, cpus, jobs_pending, jobs_running;
	uint64_t memory_mb;
	time_t start_time;
	uint32_t caller_id;
	uint8_t role;	   /* spur_controller_role_t */
	uint64_t position; /* in the replicated log */
};
DECLARE_RECORD(controller_status);

extern const struct message msg_ping; /* empty, controller_status */

struct control {
	bool agents_too;	      /* for msg_shutdown */
	uint32_t log_level;	      /* for msg_set_log_level and msg_set_scheduler_log */
	uint64_t flags_on, flags_off; /* for msg_set_debug_flags */
	uint16_t dampening;	      /* for msg_set_dampening */
	uint32_t controller;	      /* for msg_take_over */
};
DECLARE_RECORD(control);

extern const struct message msg_reconfigure, msg_shutdown, msg_set_log_level, msg_take_over;
extern const struct message msg_set_scheduler_log, msg_set_debug_flags, msg_set_dampening;
