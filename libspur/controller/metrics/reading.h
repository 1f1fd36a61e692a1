/* A copy of the controller's counters, taken on its loop so that another thread may write it out.
 */
#pragma once
#include "controller/cluster.h"
#include "controller/metrics/timings.h"

enum node_class {
	NODES_IDLE,
	NODES_ALLOCATED,
	NODES_MIXED,
	NODES_DOWN,
	NODES_DRAINED,
	NODES_DRAINING,
	NODES_IN_ERROR,
	NODES_UNKNOWN,
	NODES_SUSPENDED,
	NODE_CLASS_COUNT,
};

struct nodecount {
	uint64_t nodes[NODE_CLASS_COUNT];
	struct resources total, allocated;
};

/* What is counted of the cluster, a node, a partition, a user or an account. */
struct subject {
	char *name;
	uint32_t user_id;
	struct headcount jobs;
	struct nodecount nodes;
	uint32_t cpu_load; /* of a node, in hundredths; each of these may be NO_VAL */
	uint64_t free_memory_mb;
};

struct subjects {
	VEC_MEMBERS(struct subject);
};

/* All zero is empty. */
struct reading {
	struct subject cluster;
	struct subjects nodes, partitions, users, accounts;

	struct timings timings;
	struct statistics statistics; /* without its lists */
	time_t start_time;
	char *state_folder;
};

/* Each fills its part, at a cost that does not depend on the number of jobs. */
void reading_take_jobs(struct reading *reading, const struct cluster *cluster);
void reading_take_nodes(struct reading *reading, const struct cluster *cluster);
void reading_take_partitions(struct reading *reading, const struct cluster *cluster);
void reading_take_scheduler(struct reading *reading, const struct cluster *cluster);
/* One user and one account for each cohort. Users have no names yet. */
void reading_take_owners(struct reading *reading, const struct cluster *cluster);

/* Names the users, which may wait on the network, and makes one subject of each name. */
void reading_merge_owners(struct reading *reading);

void reading_clear(struct reading *reading);
