/* The handlers that routes.c lists, by the file that has them. */
#pragma once
#include "controller/requests/request.h"

/* submit.c, actions.c, top.c */
request_handler handle_submit, handle_await_job, handle_act_on_jobs, handle_top_jobs;

/* step_requests.c */
request_handler handle_create_step, handle_await_step, handle_get_pass, handle_signal_step,
	handle_limit_step, handle_list_steps;

/* shares.c, why.c */
request_handler handle_list_shares, handle_explain_job;

/* node_listing.c, node_update.c */
request_handler handle_list_nodes, handle_list_licenses, handle_update_node;

/* partitions.c */
request_handler handle_list_partitions, handle_create_partition, handle_update_partition,
	handle_delete_partition;
int partition_look_up(void *body, struct error *err);

/* reservations.c */
request_handler handle_list_reservations, handle_create_reservation, handle_update_reservation,
	handle_delete_reservation;
int reservation_look_up(void *body, struct error *err);

/* ../registry/handlers.c */
request_handler handle_read_registry, handle_edit_registry, handle_read_usage;
int transaction_look_up(void *body, struct error *err);
/* It asks the system, which may be slow. A number is its own id, and an unknown name NO_VAL. */
uint32_t user_id_of(const char *name);

/* status.c */
request_handler handle_ping, handle_statistics, handle_reset_statistics, handle_list_settings,
	handle_set_scheduler_log, handle_set_debug_flags, handle_set_dampening;
/* Counts a request that has been handled, for handle_statistics. */
void statistics_count_call(struct statistics *statistics, const struct message *message,
			   uid_t user_id, uint64_t time_us);
