/* The partitions: slurm.conf's, as scontrol has since changed them. */
#pragma once
#include "controller/cluster.h"
#include "rpc/socket.h"

struct part {
	struct partition partition;
	struct bitmap *hosts;
};

/*
 * What is stored of a partition that scontrol has made, changed or deleted. It outlives a
 * restart, unless the partition's line in slurm.conf has changed since.
 */
struct part_edit {
	char *name;
	struct partition *partition; /* NULL if it was deleted */
	struct digest basis;	     /* of that line; unset if there was none */
	bool has_configured_nodes;   /* so they follow ALL and node sets as nodes are created */
};
DECLARE_RECORD(part_edit);

void parts_init(struct cluster *cluster);
void parts_destroy(struct cluster *cluster);

struct part *part_find(const struct cluster *cluster, const char *name);
/* NULL if there is none. */
struct part *part_default(const struct cluster *cluster);

/* Makes the partition of that name a copy of this one, over these hosts, and stores it. */
void part_put(struct cluster *cluster, const struct partition *partition,
	      const struct bitmap *hosts);
void part_delete(struct cluster *cluster, struct part *part);

/* Applies a stored edit or, if it is out of date or `afresh` is set, drops it. */
void part_restore(struct cluster *cluster, const struct part_edit *edit, bool afresh);

/* Whether a job that has not ended is in the partition, or may yet be. */
bool part_is_in_use(const struct cluster *cluster, const char *name);

/* Whether one of a partition's Allow lists lets everything through. */
bool part_allows_all(const char *list);
bool part_allows_groups(const struct part *part, const struct identity *who);
/* Whether a listing without SHOW_ALL leaves it out for an ordinary user. */
bool part_is_hidden(const struct part *part, const struct identity *who);
