#include "controller/parts.h"

#include "base/text.h"
#include "controller/hosts.h"
#include "controller/jobs.h"

#define RECORD struct part_edit
static const struct field part_edit_fields[] = {
	FIELD(1, name),
	NESTED(2, partition, partition),
	FIELD(3, basis),
	FIELD(4, has_configured_nodes),
};
#undef RECORD
DEFINE_RECORD(part_edit);

/* Takes over `hosts`. */
static struct part *install(struct cluster *cluster, const struct partition *partition,
			    struct bitmap *hosts)
{
	struct part *part = part_find(cluster, partition->name);
	struct partition copy = partition_unset();

	if (!part) {
		part = MUST_NEW(struct part);
		VEC_MUST_ADD(&cluster->parts, part);
	}
	must_succeed(record_merge(&partition_record, &copy, partition));
	free(EXCHANGE(copy.nodes, hosts_format(cluster, hosts)));
	partition_clear(&part->partition);
	part->partition = copy;
	free(EXCHANGE(part->hosts, hosts));

	if (copy.flags & PART_FLAG_DEFAULT)
		VEC_FOREACH (other, &cluster->parts)
			if (*other != part)
				(*other)->partition.flags &= ~PART_FLAG_DEFAULT;
	return part;
}

static void part_free(struct part *part)
{
	partition_clear(&part->partition);
	free(part->hosts);
	free(part);
}

static void uninstall(struct cluster *cluster, struct part *part)
{
	for (size_t i = 0; i < cluster->parts.count; i++)
		if (cluster->parts.items[i] == part)
			VEC_REMOVE(&cluster->parts, i);
	part_free(part);
}

void parts_init(struct cluster *cluster)
{
	VEC_FOREACH (partition, &cluster->config->partitions)
		install(cluster, partition, hosts_parse_known(cluster, partition->nodes));
}

void parts_destroy(struct cluster *cluster)
{
	VEC_FOREACH (part, &cluster->parts)
		part_free(*part);
	vec_release(&cluster->parts);
}

struct part *part_find(const struct cluster *cluster, const char *name)
{
	VEC_FOREACH (part, &cluster->parts)
		if (text_equal((*part)->partition.name, name))
			return *part;
	return NULL;
}

struct part *part_default(const struct cluster *cluster)
{
	VEC_FOREACH (part, &cluster->parts)
		if ((*part)->partition.flags & PART_FLAG_DEFAULT)
			return *part;
	return NULL;
}

static const struct partition *find_configured(const struct config *config, const char *name)
{
	VEC_FOREACH (partition, &config->partitions)
		if (text_equal(partition->name, name))
			return partition;
	return NULL;
}

/* Creating or deleting a node does not change it. */
static struct digest basis_of(const struct cluster *cluster, const char *name)
{
	const struct partition *partition = find_configured(config_base(cluster->config), name);

	return partition ? record_digest(&partition_record, partition) : (struct digest){ 0 };
}

static void save(struct cluster *cluster, char *name, struct partition *partition)
{
	const struct partition *configured = find_configured(cluster->config, name);
	struct part_edit edit = { name, partition, basis_of(cluster, name),
				  partition && configured &&
					  text_equal(partition->nodes, configured->nodes) };
	struct store_key key = key_of_name(TABLE_PARTITIONS, name);

	if (partition || digest_is_set(&edit.basis))
		batch_put_record(&cluster->effects.batch, key, &part_edit_record, &edit);
	else
		batch_delete(&cluster->effects.batch, key);
}

void part_put(struct cluster *cluster, const struct partition *partition,
	      const struct bitmap *hosts)
{
	struct part *was_default = part_default(cluster);
	struct part *part = install(cluster, partition, bitmap_copy(hosts));

	save(cluster, part->partition.name, &part->partition);
	if (was_default && was_default != part && part_default(cluster) == part)
		save(cluster, was_default->partition.name, &was_default->partition);
	cluster_rearrange(cluster);
}

void part_delete(struct cluster *cluster, struct part *part)
{
	save(cluster, part->partition.name, NULL);
	cluster_rearrange(cluster);
	uninstall(cluster, part);
}

void part_restore(struct cluster *cluster, const struct part_edit *edit, bool afresh)
{
	struct digest basis = basis_of(cluster, edit->name);
	struct part *configured = part_find(cluster, edit->name);

	if (afresh || !digest_equal(&basis, &edit->basis))
		batch_delete(&cluster->effects.batch, key_of_name(TABLE_PARTITIONS, edit->name));
	else if (edit->partition && edit->has_configured_nodes && configured)
		install(cluster, edit->partition, bitmap_copy(configured->hosts));
	else if (edit->partition)
		install(cluster, edit->partition,
			hosts_parse_known(cluster, edit->partition->nodes));
	else if (configured)
		uninstall(cluster, configured);
}

bool part_is_in_use(const struct cluster *cluster, const char *name)
{
	MAP_FOREACH (struct job, job, &cluster->jobs)
		if (job->phase != PHASE_ENDED && text_list_has(job->needs->partition, name))
			return true;
	return false;
}

bool part_allows_all(const char *list)
{
	return text_is_empty(list) || strcasecmp(list, "ALL") == 0;
}

bool part_allows_groups(const struct part *part, const struct identity *who)
{
	VEC_FOREACH (gid, &part->partition.allow_group_ids)
		if (identity_in_group(who, *gid))
			return true;
	return part_allows_all(part->partition.allow_groups);
}

bool part_is_hidden(const struct part *part, const struct identity *who)
{
	return (part->partition.flags & PART_FLAG_HIDDEN) || !part_allows_groups(part, who);
}
