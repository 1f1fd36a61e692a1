/* The controller, the nodes, the partitions, the reservations and the licenses. */
#include <slurm/spur_compat.h>

#include "base/text.h"
#include "common/json_print.h"
#include "spurrestd/routes.h"

struct listing_wishes {
	time_t update_time; /* the answer is whole whatever has changed since */
	uint16_t show_flags;
};

static const struct json_flag show_flags[] = {
	JSON_BIT("ALL", SHOW_ALL),	   JSON_BIT("DETAIL", SHOW_DETAIL),
	JSON_BIT("MIXED", SHOW_MIXED),	   JSON_BIT("LOCAL", SHOW_LOCAL),
	JSON_BIT("SIBLING", SHOW_SIBLING), JSON_BIT("FEDERATION", SHOW_FEDERATION),
	JSON_BIT("FUTURE", SHOW_FUTURE),   { 0 },
};

#define RECORD struct listing_wishes
static const struct json_input listing_rows[] = {
	INPUT("update_time", time, update_time, .bits = true),
	INPUT("flags", flags, show_flags, .flags = show_flags),
};
#undef RECORD

const struct json_inputs listing_query = INPUTS("listing", listing_rows);

int read_show_flags(struct rest_request *request, uint16_t *flags, struct error *err)
{
	struct listing_wishes wishes = { .show_flags = SHOW_ALL };
	int status = json_read(&request->reader, request->query, &listing_query, &wishes, err);

	*flags = wishes.show_flags;
	return status;
}

static bool is_wanted(const struct rest_request *request, const char *name)
{
	return name && (!request->operand || text_equal(request->operand, name));
}

static int check_found(const struct rest_request *request, size_t count, const char *what,
		       struct error *err)
{
	if (count > 0 || !request->operand)
		return 0;
	return error_set(err, request->route->absence, "there is no %s %.100s", what,
			 request->operand);
}

int get_ping(struct rest_request *request, struct error *err)
{
	return json_print_pings() < 0 ? fail_as_library(err) : 0;
}

int get_diag(struct rest_request *request, struct error *err)
{
	stats_info_response_msg_t *statistics;

	if (slurm_get_statistics(&statistics, &(stats_info_request_msg_t){ STAT_COMMAND_GET }) != 0)
		return fail_as_library(err);
	json_print_statistics(statistics);
	slurm_free_stats_response_msg(statistics);
	return 0;
}

int get_nodes(struct rest_request *request, struct error *err)
{
	SCOPED_VEC(const node_info_t *) wanted = { 0 };
	node_info_msg_t *nodes;
	uint16_t flags;

	if (read_show_flags(request, &flags, err) < 0)
		return -1;
	flags |= SHOW_MIXED;
	if ((request->operand ? slurm_load_node_single(&nodes, request->operand, flags) :
				slurm_load_node(0, &nodes, flags)) != 0)
		return fail_as_library(err);
	for (uint32_t i = 0; i < nodes->record_count; i++)
		if (is_wanted(request, nodes->node_array[i].name))
			VEC_MUST_ADD(&wanted, &nodes->node_array[i]);

	int status = check_found(request, wanted.count, "node", err);

	if (status == 0)
		json_print_nodes(wanted.items, wanted.count, nodes->last_update);
	slurm_free_node_info_msg(nodes);
	return status;
}

int get_partitions(struct rest_request *request, struct error *err)
{
	SCOPED_VEC(const partition_info_t *) wanted = { 0 };
	partition_info_msg_t *partitions;
	uint16_t flags;

	if (read_show_flags(request, &flags, err) < 0)
		return -1;
	if (slurm_load_partitions(0, &partitions, flags) != 0)
		return fail_as_library(err);
	for (uint32_t i = 0; i < partitions->record_count; i++)
		if (is_wanted(request, partitions->partition_array[i].name))
			VEC_MUST_ADD(&wanted, &partitions->partition_array[i]);

	int status = check_found(request, wanted.count, "partition", err);

	if (status == 0)
		json_print_partitions(wanted.items, wanted.count, partitions->last_update);
	slurm_free_partition_info_msg(partitions);
	return status;
}

int get_reservations(struct rest_request *request, struct error *err)
{
	SCOPED_VEC(const reserve_info_t *) wanted = { 0 };
	reserve_info_msg_t *reservations;
	uint16_t flags;

	if (read_show_flags(request, &flags, err) < 0)
		return -1;
	if (slurm_load_reservations(0, &reservations) != 0)
		return fail_as_library(err);
	for (uint32_t i = 0; i < reservations->record_count; i++)
		if (is_wanted(request, reservations->reservation_array[i].name))
			VEC_MUST_ADD(&wanted, &reservations->reservation_array[i]);

	int status = check_found(request, wanted.count, "reservation", err);

	if (status == 0)
		json_print_reservations(wanted.items, wanted.count, reservations->last_update);
	slurm_free_reservation_info_msg(reservations);
	return status;
}

int get_licenses(struct rest_request *request, struct error *err)
{
	SCOPED_VEC(const slurm_license_info_t *) all = { 0 };
	license_info_msg_t *licenses;

	if (slurm_load_licenses(0, &licenses, SHOW_ALL) != 0)
		return fail_as_library(err);
	for (uint32_t i = 0; i < licenses->num_lic; i++)
		VEC_MUST_ADD(&all, &licenses->lic_array[i]);
	json_print_licenses(all.items, all.count, licenses->last_update);
	slurm_free_license_info_msg(licenses);
	return 0;
}
