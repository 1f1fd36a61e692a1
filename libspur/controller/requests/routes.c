#include <ctype.h>

#include "base/text.h"
#include "controller/accounts.h"
#include "controller/requests/handlers.h"
#include "rpc/account_messages.h"
#include "rpc/job_messages.h"
#include "rpc/priority_messages.h"
#include "rpc/step_messages.h"

#define ROUTE(name, ...)                                                                           \
	{                                                                                          \
		&msg_##name, handle_##name, __VA_ARGS__                                            \
	}

static const struct route routes[] = {
	ROUTE(act_on_jobs, ROLE_USER),
	ROUTE(top_jobs, ROLE_USER),
	ROUTE(await_job, .only_reads = true),
	ROUTE(list_shares, .only_reads = true),
	ROUTE(explain_job, .only_reads = true),

	ROUTE(create_step, ROLE_USER),
	ROUTE(signal_step, ROLE_USER),
	ROUTE(limit_step, ROLE_USER),
	ROUTE(await_step, .only_reads = true),
	ROUTE(get_pass, .only_reads = true),
	ROUTE(list_steps, .only_reads = true),

	ROUTE(list_nodes, .only_reads = true),
	ROUTE(list_licenses, .only_reads = true),
	ROUTE(update_node, ROLE_ADMINISTRATOR),

	ROUTE(list_partitions, .only_reads = true),
	ROUTE(create_partition, ROLE_ADMINISTRATOR, .look_up = partition_look_up),
	ROUTE(update_partition, ROLE_ADMINISTRATOR, .look_up = partition_look_up),
	ROUTE(delete_partition, ROLE_ADMINISTRATOR),

	ROUTE(list_reservations, .only_reads = true),
	ROUTE(create_reservation, ROLE_OPERATOR, .look_up = reservation_look_up),
	ROUTE(update_reservation, ROLE_OPERATOR, .look_up = reservation_look_up),
	ROUTE(delete_reservation, ROLE_USER),

	ROUTE(read_registry, .only_reads = true, .look_up = transaction_look_up),
	ROUTE(edit_registry, ROLE_USER, .look_up = transaction_look_up),
	ROUTE(read_usage, .only_reads = true),

	ROUTE(list_settings, .only_reads = true),
	ROUTE(set_scheduler_log, ROLE_ADMINISTRATOR),
	ROUTE(set_debug_flags, ROLE_ADMINISTRATOR),
	ROUTE(set_dampening, ROLE_ADMINISTRATOR),
	ROUTE(statistics, .only_reads = true),
	ROUTE(reset_statistics, ROLE_OPERATOR),
};

const struct route *route_find(uint16_t message_id)
{
	ARRAY_FOREACH (route, routes)
		if (route->message->id == message_id)
			return route;
	return NULL;
}

enum role role_of(const struct cluster *cluster, uid_t user_id)
{
	const struct person *person = person_of(cluster, user_id);
	uint16_t level = person ? person->admin_level : SLURMDB_ADMIN_NONE;

	if (user_id == 0 || user_id == cluster->config->slurm_user ||
	    level == SLURMDB_ADMIN_SUPER_USER)
		return ROLE_ADMINISTRATOR;
	return level == SLURMDB_ADMIN_OPERATOR ? ROLE_OPERATOR : ROLE_USER;
}

int role_check(enum role role, enum role least, struct error *err)
{
	if (role >= least)
		return 0;
	return error_set(err, ESLURM_USER_ID_MISSING, "only an %s may do that",
			 least == ROLE_OPERATOR ? "operator" : "administrator");
}

int request_check_changed(const struct cluster *cluster, time_t since, struct error *err)
{
	return since > cluster->changed_time ? error_code(err, SLURM_NO_CHANGE_IN_DATA) : 0;
}

int inventory_open(const struct cluster *cluster, struct request *request, struct error *err)
{
	((struct inventory *)request->reply)->last_update = cluster->now;
	return request_check_changed(cluster, ((const struct query *)request->body)->changed_since,
				     err);
}

int request_check_name(const char *name, int code, struct error *err)
{
	bool is_fit = !text_is_empty(name) && strlen(name) <= STORE_LONGEST_NAME;

	for (const char *next = name; is_fit && *next; next++)
		is_fit = !isascii(*next) || (isgraph(*next) && *next != ',');
	if (is_fit)
		return 0;
	return error_set(err, code,
			 "a name has 1 to %d bytes, and no comma, space or control character",
			 STORE_LONGEST_NAME);
}
