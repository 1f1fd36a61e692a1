/*
 * This folder holds what PySlurm alone needs: names that no header of Slurm declares, and structs
 * that slurm.h leaves opaque and PySlurm reads all the same. Their sizes and named offsets are
 * fixed.
 */
#pragma once
#include <slurm/slurm.h>

#include "model/run.h"
#include "rpc/cluster_messages.h"

#define LIES_AT(type, member, offset) _Static_assert(offsetof(type, member) == (offset), #member)

/* What a step has used on one node, or on several. */
struct jobacctinfo {
	uint64_t unused;
	uint64_t sys_cpu_sec;
	uint32_t sys_cpu_usec;
	uint64_t user_cpu_sec;
	uint32_t user_cpu_usec;
	struct usage usage;
	uint32_t nodes; /* that have been added into it */
	char gap[36];
	list_t *tres_list; /* always NULL: the ids of what Spur measures are fixed */
	spur_usage_t shown;
};

void jobacctinfo_set(jobacctinfo_t *sample, const struct usage *usage);

/* What a job holds. Each node is a row of its own, so every count of repeats is 1. */
struct job_resources {
	bitstr_t *core_bitmap; /* every core of each node in turn */
	char gap_1[48];
	uint16_t *cores_per_socket;
	char gap_2[8];
	uint64_t *memory_allocated;
	char gap_3[12];
	uint32_t nhosts;
	char gap_4[16];
	char *nodes;
	char gap_5[8];
	uint32_t *sock_core_rep_count;
	uint16_t *sockets_per_node;
	char gap_6[16];
};

/* The sockets and cores of every node, fetched when they are first needed. All zero is ready. */
struct geometry {
	struct inventory inventory;
	bool is_fetched;
};

void geometry_clear(struct geometry *geometry);

/* The caller owns the result. NULL on failure. */
job_resources_t *job_resources_new(const struct run *run, struct geometry *geometry,
				   struct error *err);
void job_resources_free(job_resources_t *resources);

#if __SIZEOF_POINTER__ == 8
LIES_AT(struct jobacctinfo, sys_cpu_sec, 8);
LIES_AT(struct jobacctinfo, user_cpu_usec, 32);
LIES_AT(struct jobacctinfo, tres_list, 144);
LIES_AT(struct job_resources, cores_per_socket, 56);
LIES_AT(struct job_resources, memory_allocated, 72);
LIES_AT(struct job_resources, nhosts, 92);
LIES_AT(struct job_resources, nodes, 112);
LIES_AT(struct job_resources, sockets_per_node, 136);
#endif
