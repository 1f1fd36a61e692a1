/* Chooses the nodes of each partition, and prints them in groups. */
#include "base/text.h"
#include "common/json_fields.h"
#include "sinfo/sinfo.h"

struct inventory {
	partition_info_msg_t *partitions;
	node_info_msg_t *nodes;
	struct members members;
};

static void inventory_clear(struct inventory *inventory)
{
	slurm_free_partition_info_msg(inventory->partitions);
	slurm_free_node_info_msg(inventory->nodes);
	vec_release(&inventory->members);
}

static bool node_is_wanted(const struct sinfo *sinfo, const node_info_t *node)
{
	bool is_dead = node->node_state & NODE_STATE_NO_RESPOND;

	return node->name && !(is_dead ? sinfo->only_responding : sinfo->only_dead) &&
	       state_filter_passes(&sinfo->state_filter, node->node_state) &&
	       (!sinfo->hosts || hostlist_sorted_has(sinfo->hosts, node->name));
}

static void add_members(struct inventory *inventory, const struct sinfo *sinfo, uint32_t index)
{
	const partition_info_t *partition = &inventory->partitions->partition_array[index];
	struct member member = { partition, .partition_index = index };
	const node_info_msg_t *nodes = inventory->nodes;

	for (const int32_t *span = partition->node_inx; span && *span >= 0; span += 2) {
		for (uint32_t i = span[0]; i <= (uint32_t)span[1] && i < nodes->record_count; i++) {
			if (node_is_wanted(sinfo, &nodes->node_array[i])) {
				member.node = &nodes->node_array[i];
				VEC_MUST_ADD(&inventory->members, member);
			}
		}
	}
	if (!member.node && !sinfo->by_node &&
	    layout_has(&sinfo->report.layout, COLUMN_NAMES_PARTITION))
		VEC_MUST_ADD(&inventory->members, member);
}

static int inventory_load(struct inventory *inventory, const struct sinfo *sinfo)
{
	/* A partition that is asked for by name is shown even if it is hidden. */
	uint16_t flags = SHOW_MIXED | (sinfo->shows_hidden || sinfo->partitions ? SHOW_ALL : 0) |
			 (sinfo->shows_future ? SHOW_FUTURE : 0);

	if (slurm_load_partitions(0, &inventory->partitions, flags) != 0)
		return report_failure("slurm_load_partitions");
	if (slurm_load_node(0, &inventory->nodes, flags) != 0)
		return report_failure("slurm_load_node");
	for (uint32_t i = 0; i < inventory->partitions->record_count; i++)
		if (!sinfo->partitions ||
		    text_list_has(sinfo->partitions,
				  inventory->partitions->partition_array[i].name))
			add_members(inventory, sinfo, i);
	return 0;
}

static void add_record(const struct group *group, void *document)
{
	json_document_add(document, json_from_group(group));
}

static void print_json(const struct members *members, const struct grouping *grouping)
{
	struct json_document document = { .list = "sinfo" };

	groups_visit(members, grouping, add_record, &document);
	json_document_end(&document, MUST(json_object()));
}

static void fit_line(const struct group *group, void *layout)
{
	layout_fit(layout, COLUMN_GROWS, group);
}

static void add_line(const struct group *group, void *listing)
{
	listing_add(listing, group);
}

static void print_lines(const struct members *members, const struct grouping *grouping,
			struct report *report)
{
	SCOPED(listing) listing = { .layout = &report->layout, .order = &report->order };

	if (!report->letters && !report->names)
		groups_visit(members, grouping, fit_line, &report->layout);
	groups_visit(members, grouping, add_line, &listing);
	listing_print(&listing, !report->no_header);
}

int nodes_print(void *settings)
{
	struct sinfo *sinfo = settings;
	SCOPED(inventory) inventory = { 0 };
	struct grouping grouping = {
		.layout = &sinfo->report.layout,
		.splitting_traits = COLUMN_SPLITS | (sinfo->is_exact ? COLUMN_SPLITS_EXACTLY : 0),
		.is_by_node = sinfo->by_node,
		.cluster = sinfo->report.cluster,
	};

	if (inventory_load(&inventory, sinfo) < 0)
		return -1;
	if (sinfo->report.as_json)
		print_json(&inventory.members, &grouping);
	else
		print_lines(&inventory.members, &grouping, &sinfo->report);
	return 0;
}
