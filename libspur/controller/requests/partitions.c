/* Listing, creating, changing and deleting partitions. */
#include "base/text.h"
#include "base/users.h"
#include "controller/hosts.h"
#include "controller/ledgers.h"
#include "controller/parts.h"
#include "controller/requests/handlers.h"

static struct partition describe(const struct cluster *cluster, const struct part *part)
{
	struct partition partition = partition_unset();
	SCOPED(capacity) capacity = { 0 };

	must_succeed(record_merge(&partition_record, &partition, &part->partition));
	BITMAP_FOREACH (i, part->hosts)
		capacity_add(&capacity, &cluster->hosts[i]);
	if (partition.preempt_mode == NO_VAL16)
		partition.preempt_mode = cluster->config->preemption.mode;
	partition.total_nodes = capacity.nodes;
	partition.total_cpus = capacity.cpus;
	free(EXCHANGE(partition.tres_fmt_str,
		      capacity.nodes ? capacity_format(&capacity, cluster, part) : NULL));
	numbers_clear(&partition.node_inx);
	hosts_list_ranges(part->hosts, &partition.node_inx);
	return partition;
}

int handle_list_partitions(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct query *query = request->body;
	struct inventory *inventory = request->reply;
	bool sees_all = request->role > ROLE_USER || (query->show_flags & SHOW_ALL);

	if (request_is_barred(cluster, request, PRIVATE_DATA_PARTITIONS))
		return error_code(err, ESLURM_ACCESS_DENIED);
	if (inventory_open(cluster, request, err) < 0)
		return -1;
	VEC_FOREACH (part, &cluster->parts)
		if (sees_all || !part_is_hidden(*part, request->caller))
			VEC_MUST_ADD(&inventory->partitions, describe(cluster, *part));
	return 0;
}

int partition_look_up(void *body, struct error *err)
{
	struct partition *partition = body;
	SCOPED(strings) groups = { 0 };

	numbers_clear(&partition->allow_group_ids);
	if (!part_allows_all(partition->allow_groups))
		must_succeed(strings_split(&groups, partition->allow_groups, ","));
	VEC_FOREACH (group, &groups) {
		gid_t gid;

		if (group_parse(*group, &gid, err) < 0)
			return -1;
		VEC_MUST_ADD(&partition->allow_group_ids, gid);
	}
	return 0;
}

static int put(struct cluster *cluster, struct partition *partition, const struct bitmap *old_hosts,
	       const struct partition *changes, struct error *err)
{
	AUTO(bitmap) hosts = hosts_amend(cluster, old_hosts, changes->nodes, err);

	if (!hosts)
		return -1;
	if (!text_is_empty(changes->qos_char) && !qos_find(registry_of(cluster), changes->qos_char))
		return error_set(err, ESLURM_INVALID_QOS, "there is no QOS \"%s\"",
				 changes->qos_char);
	if (billing_check_weights(changes->billing_weights_str, err) < 0)
		return error_recode(err, ESLURM_INVALID_TRES_BILLING_WEIGHTS);
	must_succeed(partition_apply(partition, changes));
	if (partition->min_nodes > partition->max_nodes)
		return error_set(err, ESLURM_INVALID_NODE_COUNT, "MinNodes is over MaxNodes");
	part_put(cluster, partition, hosts);
	if (changes->qos_char)
		ledgers_rebuild(cluster);
	return 0;
}

static struct part *find(const struct cluster *cluster, const char *name, struct error *err)
{
	struct part *part = part_find(cluster, name);

	if (!part)
		error_set(err, ESLURM_INVALID_PARTITION_NAME, "there is no partition \"%s\"",
			  text_or(name, ""));
	return part;
}

int handle_create_partition(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct partition *changes = request->body;
	SCOPED(partition) partition = partition_defaults();

	if (request_check_name(changes->name, ESLURM_INVALID_PARTITION_NAME, err) < 0)
		return -1;
	if (part_find(cluster, changes->name))
		return error_set(err, ESLURM_INVALID_PARTITION_NAME,
				 "there is a partition %s already", changes->name);
	return put(cluster, &partition, NULL, changes, err);
}

int handle_update_partition(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct partition *changes = request->body;
	const struct part *part = find(cluster, changes->name, err);
	AUTO(partition) partition = part ? MUST(record_copy(&partition_record, &part->partition)) :
					   NULL;

	return part ? put(cluster, partition, part->hosts, changes, err) : -1;
}

int handle_delete_partition(struct cluster *cluster, struct request *request, struct error *err)
{
	struct part *part = find(cluster, ((const struct partition *)request->body)->name, err);

	if (!part)
		return -1;
	if (part_is_in_use(cluster, part->partition.name))
		return error_code(err, ESLURM_PARTITION_IN_USE);
	part_delete(cluster, part);
	return 0;
}
