/* A line of sinfo is a group: the nodes that its columns cannot tell apart. */
#pragma once
#include <slurm/slurm.h>

#include "common/columns_layout.h"

enum {
	/* Nodes that differ in this column are on different lines. */
	COLUMN_SPLITS = COLUMN_FIRST_FREE << 0,
	/* The same under --exact. Otherwise the column sums them up, as in "4+". */
	COLUMN_SPLITS_EXACTLY = COLUMN_FIRST_FREE << 1,
	/* A partition has a line even if none of its nodes is shown. */
	COLUMN_NAMES_PARTITION = COLUMN_FIRST_FREE << 2,
	/* In a standard format, it is as wide as its widest value. */
	COLUMN_GROWS = COLUMN_FIRST_FREE << 3,
};

/* The least comes first, so that column_number reads it. */
struct range {
	uint64_t least, most;
};

struct tally {
	uint32_t allocated, idle, other, total;
};

struct group {
	/* Those of the first member. Each is a shallow copy, so that a column can name its parts.
	 */
	node_info_t node;
	partition_info_t partition;
	uint32_t partition_index;

	const char *cluster;	 /* NULL unless one was asked for */
	VEC(const char *) names; /* in order of host name */
	struct tally nodes, cpus;
	struct range cpu_counts, sockets, cores, threads, memory, disk, weight;
	struct range load, free_memory; /* NO_VAL64 if no member has reported */
};

/* A node as part of one partition. Without a node, it keeps the partition's line. */
struct member {
	const partition_info_t *partition;
	const node_info_t *node;
	uint32_t partition_index;
};

struct members {
	VEC_MEMBERS(struct member);
};

struct grouping {
	const struct layout *layout;
	unsigned splitting_traits;
	bool is_by_node; /* every member is a group */
	const char *cluster;
};

/* Calls `visit` for each group, in the order of their first members. */
void groups_visit(const struct members *members, const struct grouping *grouping,
		  void (*visit)(const struct group *group, void *context), void *context);

/* Whether jobs are on the node, if only to clean up. */
bool node_is_busy(uint32_t state);

extern const struct column_table group_columns;
