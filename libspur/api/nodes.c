/* Reading, creating and changing nodes. */
#include <slurm/spur_compat.h>
#include <string.h>

#include "api/call.h"
#include "api/members.h"
#include "api/result.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "rpc/cluster_messages.h"

#define MODEL struct node
#define PUBLIC node_info_t
static const struct member node_info_rows[] = {
	COPIED(name),
	COPIED(node_hostname),
	COPIED(node_addr),
	COPIED(port),
	COPIED(cpus),
	COPIED(boards),
	COPIED(sockets),
	COPIED(cores),
	COPIED(threads),
	COPIED(core_spec_cnt),
	COPIED(real_memory),
	COPIED(mem_spec_limit),
	COPIED(tmp_disk),
	COPIED(weight),
	COPIED(features),
	COPIED(features_act),
	COPIED(gres),
	COPIED(node_state),
	COPIED(reason),
	COPIED(comment),
	COPIED(extra),
	COPIED(reason_uid),
	COPIED(reason_time),
	COPIED(resume_after),
	COPIED(arch),
	COPIED(os),
	COPIED(version),
	COPIED(boot_time),
	COPIED(slurmd_start_time),
	COPIED(cpu_load),
	COPIED(free_mem),
	COPIED(alloc_cpus),
	COPIED(cpus_efctv),
	COPIED(alloc_memory),
	COPIED(tres_fmt_str),
	COPIED(alloc_tres_fmt_str),
	COPIED(gres_used),
	COPIED(partitions),
	COPIED(resv_name),
	COPIED(last_busy),

	HELD(bcast_address),
	HELD(cluster_name),
	HELD(cpu_spec_list),
	HELD(gpu_spec),
	HELD(gres_drain),
	HELD(instance_id),
	HELD(instance_type),
	HELD(mcs_label),
	HELD(parameters),
	HELD(topology_str),
	HELD_NO_VAL(next_state),
	HELD_NO_VAL(owner),
};
#undef PUBLIC
static DEFINE_MEMBERS(node_info, node_info_t);

#define PUBLIC update_node_msg_t
static const struct member node_change_rows[] = {
	COPIED_AS(node_names, name),
	COPIED(node_hostname),
	COPIED(node_addr),
	COPIED(weight),
	COPIED(features),
	COPIED(features_act),
	COPIED(gres),
	COPIED(node_state),
	COPIED(reason),
	COPIED(comment),
	COPIED(extra),
	/* The connection names who gave the reason. */
	HELD(reason_uid),
	HELD_NO_VAL(resume_after),
	REFUSED(cert_token),
	REFUSED(cpu_bind),
	REFUSED(instance_id),
	REFUSED(instance_type),
	REFUSED(topology_str),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(node_change, update_node_msg_t);

/* Loading */

void slurm_free_node_info_members(node_info_t *node)
{
	if (!node)
		return;
	members_free(&node_info_members, node);
	free(TAKE(node->energy));
}

void slurm_free_node_info_msg(node_info_msg_t *nodes)
{
	if (!nodes)
		return;
	for (uint32_t i = 0; nodes->node_array && i < nodes->record_count; i++)
		slurm_free_node_info_members(&nodes->node_array[i]);
	free(nodes->node_array);
	free(nodes);
}

static int take_node(node_info_t *info, struct node *node, uint16_t show_flags)
{
	members_take(&node_info_members, info, node);
	if (!info->name)
		info->node_state = NODE_STATE_UNKNOWN;
	if (!(show_flags & SHOW_MIXED) && (info->node_state & NODE_STATE_BASE) == NODE_STATE_MIXED)
		info->node_state = (info->node_state & NODE_STATE_FLAGS) | NODE_STATE_ALLOCATED;
	/* Nothing measures it, but clients do not expect NULL. */
	info->energy = calloc(1, sizeof(*info->energy));
	return info->energy ? 0 : -1;
}

static int load_nodes(const struct query *query, node_info_msg_t **resp)
{
	SCOPED(inventory) inventory = inventory_unset();
	struct error err;

	*resp = NULL;
	if (call_simply(&msg_list_nodes, query, &inventory, &err) < 0)
		return error_publish(&err);

	node_info_msg_t *msg = calloc(1, sizeof(*msg));
	bool failed = !msg ||
		      !(msg->node_array = calloc(inventory.nodes.count + 1, sizeof(node_info_t)));

	VEC_FOREACH (node, &inventory.nodes)
		failed = failed || take_node(&msg->node_array[msg->record_count++], node,
					     query->show_flags) < 0;
	if (failed) {
		slurm_free_node_info_msg(msg);
		return FAIL(ENOMEM);
	}
	msg->last_update = inventory.last_update;
	*resp = msg;
	return 0;
}

int slurm_load_node(time_t update_time, node_info_msg_t **resp, uint16_t show_flags)
{
	struct query query = { .show_flags = show_flags, .changed_since = update_time };

	return resp ? load_nodes(&query, resp) : FAIL_NULL();
}

int slurm_load_node_single(node_info_msg_t **resp, char *node_name, uint16_t show_flags)
{
	struct query query = { .name = node_name, .show_flags = show_flags };

	return resp && node_name ? load_nodes(&query, resp) : FAIL_NULL();
}

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(node_info_t *const *)a)->name, (*(node_info_t *const *)b)->name);
}

/* By name and not by node_inx, which is of no use in a listing of one node. */
static void join_partition(node_info_t **sorted, size_t count, const partition_info_t *partition)
{
	struct error ignored;
	AUTO(hostlist) hosts = hostlist_parse(partition->nodes, &ignored);

	for (size_t i = 0; hosts && partition->name && i < hostlist_count(hosts); i++) {
		node_info_t wanted = { .name = (char *)hostlist_at(hosts, i) }, *key = &wanted;
		node_info_t **found = bsearch(&key, sorted, count, sizeof(key), compare_names);

		if (!found)
			continue;

		AUTO_FREE char *earlier = TAKE((*found)->partitions);

		(*found)->partitions = text_format("%s%s%s", text_or(earlier, ""),
						   earlier ? "," : "", partition->name);
	}
}

void slurm_populate_node_partitions(node_info_msg_t *nodes, partition_info_msg_t *partitions)
{
	AUTO_FREE node_info_t **sorted =
		nodes && partitions ? calloc(nodes->record_count, sizeof(node_info_t *)) : NULL;
	size_t count = 0;

	if (!sorted)
		return;
	for (uint32_t i = 0; i < nodes->record_count; i++) {
		free(TAKE(nodes->node_array[i].partitions));
		if (nodes->node_array[i].name)
			sorted[count++] = &nodes->node_array[i];
	}
	qsort(sorted, count, sizeof(node_info_t *), compare_names);
	for (uint32_t i = 0; i < partitions->record_count; i++)
		join_partition(sorted, count, &partitions->partition_array[i]);
}

/* Changing */

void slurm_init_update_node_msg(update_node_msg_t *node_msg)
{
	struct node unset = node_unset();

	if (node_msg)
		members_init(&node_change_members, node_msg, &unset);
}

void slurm_free_update_node_msg(update_node_msg_t *desc)
{
	if (desc)
		members_free(&node_change_members, desc);
	free(desc);
}

int slurm_update_node(update_node_msg_t *node_msg)
{
	struct node changes = node_unset();
	struct error err;

	if (!node_msg || !node_msg->node_names)
		return FAIL_NULL();
	if (members_check(&node_change_members, node_msg, "a node", &err) < 0)
		return error_publish(&err);
	members_import(&node_change_members, node_msg, &changes);
	if (node_msg->resume_after == INFINITE)
		changes.resume_after = -1;
	else if (node_msg->resume_after != NO_VAL)
		changes.resume_after = time(NULL) + node_msg->resume_after;
	return call_and_publish(&msg_update_node, &changes);
}

int slurm_create_node(update_node_msg_t *node_msg)
{
	struct node nodes = node_unset();

	if (!node_msg || !node_msg->extra)
		return FAIL_NULL();
	nodes.extra = node_msg->extra;
	return call_and_publish(&msg_create_node, &nodes);
}

int slurm_delete_node(update_node_msg_t *node_msg)
{
	struct node nodes = node_unset();

	if (!node_msg || !node_msg->node_names)
		return FAIL_NULL();
	nodes.name = node_msg->node_names;
	return call_and_publish(&msg_delete_node, &nodes);
}
