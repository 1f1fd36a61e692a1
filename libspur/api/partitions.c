/* Reading, creating and changing partitions. */
#include <slurm/spur_compat.h>

#include "api/call.h"
#include "api/members.h"
#include "api/result.h"
#include "base/text.h"
#include "rpc/cluster_messages.h"

#define PUBLIC partition_info_t
#define MODEL struct partition
static const struct member partition_rows[] = {
	COPIED(name),
	COPIED(nodes),
	COPIED(alternate),
	COPIED(flags),
	COPIED(state_up),
	COPIED(max_time),
	COPIED(default_time),
	COPIED(over_time_limit),
	COPIED(min_nodes),
	COPIED(max_nodes),
	COPIED(max_cpus_per_node),
	COPIED(def_mem_per_cpu),
	COPIED(max_mem_per_cpu),
	COPIED(max_share),
	COPIED(priority_tier),
	COPIED(priority_job_factor),
	COPIED(allow_groups),
	COPIED(allow_accounts),
	COPIED(deny_accounts),
	COPIED(allow_qos),
	COPIED(deny_qos),
	COPIED(allow_alloc_nodes),
	COPIED(billing_weights_str),
	COPIED(total_nodes),
	COPIED(total_cpus),
	COPIED(tres_fmt_str),

	HELD(cluster_name),
	HELD(job_defaults_str),

	REFUSED(cpu_bind),
	REFUSED(cr_type),
	REFUSED(nodesets),
	COPIED(qos_char),
	REFUSED(topology_name),
	COPIED(grace_time),
	COPIED(preempt_mode),
	REFUSED_NO_VAL(resume_timeout),
	REFUSED_NO_VAL(suspend_timeout),
	REFUSED_NO_VAL(max_cpus_per_socket, .harmless = INFINITE),
	REFUSED_NO_VAL(suspend_time, .harmless = INFINITE),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(partition, partition_info_t);

/* What JobDefaults may set. */
static const struct job_default {
	uint16_t type;
	const char *prefix;
	size_t offset;
} job_defaults[] = {
	{ JOB_DEF_CPU_PER_GPU, "DefCpuPerGPU=", offsetof(struct partition, def_cpu_per_gpu) },
	{ JOB_DEF_MEM_PER_GPU, "DefMemPerGPU=", offsetof(struct partition, def_mem_per_gpu) },
};

static uint64_t *default_in(struct partition *partition, const struct job_default *row)
{
	return (uint64_t *)((char *)partition + row->offset);
}

/* Loading */

void slurm_free_partition_info_members(partition_info_t *partition)
{
	if (!partition)
		return;
	members_free(&partition_members, partition);
	slurm_list_destroy(TAKE(partition->job_defaults_list));
	free(TAKE(partition->node_inx));
}

void slurm_free_partition_info_msg(partition_info_msg_t *partitions)
{
	if (!partitions)
		return;
	for (uint32_t i = 0; partitions->partition_array && i < partitions->record_count; i++)
		slurm_free_partition_info_members(&partitions->partition_array[i]);
	free(partitions->partition_array);
	free(partitions);
}

static int show_job_defaults(partition_info_t *info, struct partition *partition)
{
	SCOPED(buffer) text = { 0 };

	ARRAY_FOREACH (row, job_defaults) {
		uint64_t value = *default_in(partition, row);

		if (value == 0 || value == NO_VAL64)
			continue;
		if (!info->job_defaults_list &&
		    !(info->job_defaults_list = slurm_list_create(free)))
			return -1;

		job_defaults_t *item = malloc(sizeof(*item));

		if (!item)
			return -1;
		*item = (job_defaults_t){ row->type, value };
		slurm_list_append(info->job_defaults_list, item);
		buffer_printf(&text, "%s%s%" PRIu64, text.size ? "," : "", row->prefix, value);
	}
	return !info->job_defaults_list || (info->job_defaults_str = buffer_take_text(&text)) ? 0 :
												-1;
}

static int take_partition(partition_info_t *info, struct partition *partition)
{
	members_take(&partition_members, info, partition);
	info->grace_time = info->grace_time == NO_VAL ? 0 : info->grace_time;
	info->max_cpus_per_socket = INFINITE;
	info->node_inx = node_indexes_new(&partition->node_inx);
	return info->node_inx ? show_job_defaults(info, partition) : -1;
}

int slurm_load_partitions(time_t update_time, partition_info_msg_t **resp, uint16_t show_flags)
{
	SCOPED(inventory) inventory = inventory_unset();
	struct query query = { .show_flags = show_flags, .changed_since = update_time };
	struct error err;

	if (!resp)
		return FAIL_NULL();
	*resp = NULL;
	if (call_simply(&msg_list_partitions, &query, &inventory, &err) < 0)
		return error_publish(&err);

	partition_info_msg_t *msg = calloc(1, sizeof(*msg));
	bool failed = !msg || !(msg->partition_array = calloc(inventory.partitions.count + 1,
							      sizeof(partition_info_t)));

	VEC_FOREACH (partition, &inventory.partitions)
		failed = failed ||
			 take_partition(&msg->partition_array[msg->record_count++], partition) < 0;
	if (failed) {
		slurm_free_partition_info_msg(msg);
		return FAIL(ENOMEM);
	}
	msg->last_update = inventory.last_update;
	*resp = msg;
	return 0;
}

/* Changing */

void slurm_init_part_desc_msg(update_part_msg_t *part_msg)
{
	struct partition unset = partition_unset();

	if (part_msg)
		members_init(&partition_members, part_msg, &unset);
}

static int read_job_default(struct partition *changes, const char *item, struct error *err)
{
	ARRAY_FOREACH (row, job_defaults) {
		const char *value = text_after_nocase(item, row->prefix);

		if (value && text_to_number(value, MAX_VAL64, default_in(changes, row)))
			return 0;
	}
	return error_set(err, ESLURM_INVALID_JOB_DEFAULTS,
			 "\"%.100s\" is neither DefCpuPerGPU=COUNT nor DefMemPerGPU=MEGABYTES",
			 item);
}

/* The text replaces every default. */
static int read_job_defaults(struct partition *changes, const char *text, struct error *err)
{
	SCOPED(strings) items = { 0 };

	if (!text)
		return 0;
	if (strings_split(&items, text, ",") < 0)
		return error_code(err, ENOMEM);
	ARRAY_FOREACH (row, job_defaults)
		*default_in(changes, row) = 0;
	VEC_FOREACH (item, &items)
		if (read_job_default(changes, *item, err) < 0)
			return -1;
	return 0;
}

static int check_partition(const update_part_msg_t *desc, struct error *err)
{
	if (desc->flags & (PART_FLAG_PDOI | PART_FLAG_EXCLUSIVE_TOPO))
		return error_set(err, ESLURM_NOT_SUPPORTED, "a partition's %s is not supported",
				 desc->flags & PART_FLAG_PDOI ? "PowerDownOnIdle" :
								"ExclusiveTopo");
	if (desc->job_defaults_list && !desc->job_defaults_str)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "a partition's job_defaults_list is not supported in a request; "
				 "set job_defaults_str");
	return members_check(&partition_members, desc, "a partition", err);
}

static int send_partition(const struct message *message, const update_part_msg_t *desc)
{
	struct partition changes = partition_unset();
	struct error err;

	if (check_partition(desc, &err) < 0 ||
	    read_job_defaults(&changes, desc->job_defaults_str, &err) < 0)
		return error_publish(&err);
	members_import(&partition_members, desc, &changes);
	/* A record that was loaded may be sent back, with what only a listing has. */
	changes.total_nodes = changes.total_cpus = 0;
	changes.tres_fmt_str = NULL;
	return call_and_publish(message, &changes);
}

int slurm_create_partition(update_part_msg_t *part_msg)
{
	return part_msg && part_msg->name ? send_partition(&msg_create_partition, part_msg) :
					    FAIL_NULL();
}

int slurm_update_partition(update_part_msg_t *part_msg)
{
	return part_msg && part_msg->name ? send_partition(&msg_update_partition, part_msg) :
					    FAIL_NULL();
}

int slurm_delete_partition(delete_part_msg_t *part_msg)
{
	struct partition partition = partition_unset();

	if (!part_msg || !part_msg->name)
		return FAIL_NULL();
	partition.name = part_msg->name;
	return call_and_publish(&msg_delete_partition, &partition);
}
