#include "common/json_print.h"

#include <slurm/spur_compat.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/text.h"
#include "base/times.h"
#include "common/json_document.h"
#include "common/json_fields.h"
#include "common/json_records.h"

struct job_printer {
	struct json_cluster cluster;
	struct json_document document;
	bool asked_for_nodes;
	node_info_msg_t *nodes; /* in order of name */
};

static int node_compare(const void *a, const void *b)
{
	return strcmp(text_or(((const node_info_t *)a)->name, ""),
		      text_or(((const node_info_t *)b)->name, ""));
}

/* Nodes are loaded for the first job that holds any. Without them, a job's cores are left out. */
static const node_info_t *find_node(struct json_cluster *cluster, const char *name)
{
	struct job_printer *printer = CONTAINER_OF(cluster, struct job_printer, cluster);

	if (!EXCHANGE(printer->asked_for_nodes, true) &&
	    slurm_load_node(0, &printer->nodes, SHOW_ALL) == 0 && printer->nodes->record_count)
		qsort(printer->nodes->node_array, printer->nodes->record_count, sizeof(node_info_t),
		      node_compare);
	if (!printer->nodes || !printer->nodes->record_count)
		return NULL;
	return bsearch(&(node_info_t){ .name = (char *)name }, printer->nodes->node_array,
		       printer->nodes->record_count, sizeof(node_info_t), node_compare);
}

/* The unit in which nodes are handed out. */
static uint16_t configured_select_type(void)
{
	AUTO_FREE char *plugin = spur_local_setting("SelectType");
	AUTO_FREE char *parameters = spur_local_setting("SelectTypeParameters");
	const char *words = text_or(parameters, "");

	if (text_equal(plugin, "select/linear"))
		return SELECT_LINEAR;
	return strcasestr(words, "CR_Socket") ? SELECT_SOCKET :
	       strcasestr(words, "CR_CPU")    ? SELECT_CPU :
						SELECT_CORE;
}

static int print_job(const spur_job_info_t *job, void *context)
{
	struct job_printer *printer = context;

	json_document_add(&printer->document, json_from_job(job, &printer->cluster));
	return 0;
}

static time_t last_backfill(void)
{
	stats_info_request_msg_t request = { STAT_COMMAND_GET };
	stats_info_response_msg_t *statistics;

	if (slurm_get_statistics(&statistics, &request) != 0)
		return 0;

	time_t when = statistics->bf_when_last_cycle;

	slurm_free_stats_response_msg(statistics);
	return when;
}

static json_t *updated_at(time_t when)
{
	return MUST(json_pack("{so}", "last_update", json_from_optional(when)));
}

static void end_jobs(struct json_document *document, bool has_failed)
{
	json_t *rest = MUST(json_object());

	if (has_failed)
		json_put(rest, "errors",
			 json_from_error(spur_last_error().code, spur_last_error().text,
					 "spur_walk_jobs"));
	json_put(rest, "last_backfill", json_from_optional(has_failed ? 0 : last_backfill()));
	json_put(rest, "last_update", json_from_optional(time(NULL)));
	json_document_end(document, rest);
}

void json_print_no_jobs(void)
{
	end_jobs(&(struct json_document){ .list = "jobs" }, false);
}

int json_print_counted_jobs(const spur_job_filter_t *filter, size_t *count)
{
	spur_job_filter_t detailed = filter ? *filter : (spur_job_filter_t){ 0 };
	struct job_printer printer = { .cluster = { configured_select_type(), find_node },
				       .document.list = "jobs" };

	detailed.show_flags |= SHOW_DETAIL;

	int status = spur_walk_jobs(&detailed, print_job, &printer), code = errno;

	slurm_free_node_info_msg(printer.nodes);
	if (status == 0 || printer.document.count)
		end_jobs(&printer.document, status < 0);
	*count = printer.document.count;
	errno = code;
	return status;
}

int json_print_jobs(const spur_job_filter_t *filter)
{
	return json_print_counted_jobs(filter, &(size_t){ 0 });
}

void json_print_nodes(const node_info_t *const *nodes, size_t count, time_t last_update)
{
	struct json_document document = { .list = "nodes" };

	for (size_t i = 0; i < count; i++)
		json_document_add(&document, json_from_node(nodes[i]));
	json_document_end(&document, updated_at(last_update));
}

void json_print_partitions(const partition_info_t *const *partitions, size_t count,
			   time_t last_update)
{
	struct json_document document = { .list = "partitions" };

	for (size_t i = 0; i < count; i++)
		json_document_add(&document, json_from_partition(partitions[i]));
	json_document_end(&document, updated_at(last_update));
}

void json_print_reservations(const reserve_info_t *const *reservations, size_t count,
			     time_t last_update)
{
	struct json_document document = { .list = "reservations" };

	for (size_t i = 0; i < count; i++)
		json_document_add(&document, json_from_reservation(reservations[i]));
	json_document_end(&document, updated_at(last_update));
}

void json_print_licenses(const slurm_license_info_t *const *licenses, size_t count,
			 time_t last_update)
{
	struct json_document document = { .list = "licenses" };

	for (size_t i = 0; i < count; i++)
		json_document_add(&document, json_from_license(licenses[i]));
	json_document_end(&document, updated_at(last_update));
}

void json_print_statistics(const stats_info_response_msg_t *statistics)
{
	struct json_document document = { 0 };

	json_document_end(&document,
			  MUST(json_pack("{so}", "statistics", json_from_statistics(statistics))));
}

struct ping_list {
	struct json_document document;
	bool has_leader;
};

static void add_ping(const spur_controller_info_t *controller, void *context)
{
	struct ping_list *list = context;

	json_document_add(&list->document, json_from_ping(controller));
	list->has_leader |= controller->role == SPUR_CONTROLLER_LEADER;
}

int json_print_pings(void)
{
	struct ping_list list = { { .list = "pings" } };

	if (spur_walk_controllers(add_ping, &list) < 0)
		return -1;
	json_document_end(&list.document, MUST(json_object()));
	return list.has_leader;
}
