#include "sinfo/groups.h"

#include "base/cleanup.h"
#include "base/hostlist.h"

bool node_is_busy(uint32_t state)
{
	uint32_t base = state & NODE_STATE_BASE;

	return base == NODE_STATE_ALLOCATED || base == NODE_STATE_MIXED ||
	       (state & NODE_STATE_COMPLETING);
}

static void count_node(struct group *group, const node_info_t *node)
{
	uint32_t state = node->node_state, base = state & NODE_STATE_BASE;
	bool is_out = (state & NODE_STATE_DRAIN) || base == NODE_STATE_DOWN;
	uint32_t unused = MAX(node->cpus_efctv - node->alloc_cpus, 0);

	if (node_is_busy(state))
		group->nodes.allocated++;
	else if (base == NODE_STATE_IDLE && !is_out)
		group->nodes.idle++;
	else
		group->nodes.other++;
	group->nodes.total++;

	*(is_out ? &group->cpus.other : &group->cpus.idle) += unused;
	group->cpus.allocated += node->alloc_cpus;
	group->cpus.total += node->alloc_cpus + unused;
}

/* NO_VAL64 stands for no value, both in the range and beside it. */
static void range_add(struct range *range, uint64_t value)
{
	if (range->least == NO_VAL64)
		*range = (struct range){ value, value };
	else if (value != NO_VAL64)
		*range = (struct range){ MIN(range->least, value), MAX(range->most, value) };
}

static void measure_node(struct group *group, const node_info_t *node, bool is_first)
{
	const struct {
		struct range *range;
		uint64_t value;
	} measures[] = {
		{ &group->cpu_counts, node->cpus },
		{ &group->sockets, node->sockets },
		{ &group->cores, node->cores },
		{ &group->threads, node->threads },
		{ &group->memory, node->real_memory },
		{ &group->disk, node->tmp_disk },
		{ &group->weight, node->weight },
		{ &group->load, node->cpu_load == NO_VAL ? NO_VAL64 : node->cpu_load },
		{ &group->free_memory, node->free_mem },
	};

	ARRAY_FOREACH (measure, measures) {
		if (is_first)
			measure->range->least = NO_VAL64;
		range_add(measure->range, measure->value);
	}
}

static int name_compare(const void *a, const void *b)
{
	return hostname_compare(*(const char *const *)a, *(const char *const *)b);
}

static void group_clear(struct group *group)
{
	vec_release(&group->names);
}

/* A member, and what the splitting columns say about it. */
struct entry {
	const struct member *member;
	size_t key_offset, key_size;
};

/* Entries with one key, in order of node. */
struct run {
	const struct entry *entries;
	size_t count;
	const struct member *first;
};

struct sorting {
	struct buffer keys;
	VEC(struct entry) entries;
	VEC(struct run) runs;
};

static void sorting_clear(struct sorting *sorting)
{
	buffer_clear(&sorting->keys);
	vec_release(&sorting->entries);
	vec_release(&sorting->runs);
}

/* A node that is in the run for two partitions counts once. */
static struct group group_of(const struct run *run, const char *cluster)
{
	struct group group = { .partition = *run->first->partition,
			       .partition_index = run->first->partition_index,
			       .cluster = cluster };
	const node_info_t *previous = NULL;

	if (run->first->node)
		group.node = *run->first->node;
	for (size_t i = 0; i < run->count; i++) {
		const node_info_t *node = run->entries[i].member->node;

		if (node == previous)
			continue;
		VEC_MUST_ADD(&group.names, node->name);
		measure_node(&group, node, !previous);
		count_node(&group, node);
		previous = node;
	}
	VEC_SORT(&group.names, name_compare);
	return group;
}

static void add_entry(struct sorting *sorting, const struct member *member,
		      const struct grouping *grouping)
{
	struct buffer *keys = &sorting->keys;
	struct entry entry = { member, .key_offset = keys->size };
	SCOPED(group) alone = group_of(&(struct run){ &entry, 1, member }, grouping->cluster);

	if (grouping->is_by_node)
		decimal_put(keys, sorting->entries.count);
	buffer_putc(keys, member->node ? '+' : '-');
	VEC_FOREACH (part, &grouping->layout->parts) {
		if (part->column && (part->column->traits & grouping->splitting_traits)) {
			part->column->put(keys, &alone, part->column);
			buffer_putc(keys, '\0');
		}
	}
	if (keys->failed)
		must_fail();
	entry.key_size = keys->size - entry.key_offset;
	VEC_MUST_ADD(&sorting->entries, entry);
}

static int key_compare(const struct entry *a, const struct entry *b, const char *keys)
{
	return COMPARE(a->key_size, b->key_size) ?:
		       memcmp(keys + a->key_offset, keys + b->key_offset, a->key_size);
}

static int entry_compare(const void *left, const void *right, void *keys)
{
	const struct entry *a = left, *b = right;

	return key_compare(a, b, keys) ?:
		       COMPARE((uintptr_t)a->member->node, (uintptr_t)b->member->node);
}

static int run_compare(const void *a, const void *b)
{
	return COMPARE(((const struct run *)a)->first, ((const struct run *)b)->first);
}

static void find_runs(struct sorting *sorting)
{
	struct run *run = NULL;

	if (sorting->entries.count)
		qsort_r(sorting->entries.items, sorting->entries.count, sizeof(struct entry),
			entry_compare, sorting->keys.data);
	VEC_FOREACH (entry, &sorting->entries) {
		if (!run || key_compare(run->entries, entry, sorting->keys.data) != 0) {
			run = MUST(VEC_PUSH(&sorting->runs));
			*run = (struct run){ entry, .first = entry->member };
		}
		run->first = MIN(run->first, entry->member);
		run->count++;
	}
	VEC_SORT(&sorting->runs, run_compare);
}

void groups_visit(const struct members *members, const struct grouping *grouping,
		  void (*visit)(const struct group *group, void *context), void *context)
{
	SCOPED(sorting) sorting = { 0 };

	VEC_FOREACH (member, members)
		add_entry(&sorting, member, grouping);
	find_runs(&sorting);
	VEC_FOREACH (run, &sorting.runs) {
		SCOPED(group) group = group_of(run, grouping->cluster);

		visit(&group, context);
	}
}
