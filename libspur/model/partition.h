/*
 * A partition, as slurm.conf describes it, as an update changes it and as a listing shows it.
 * A member that has a namesake in partition_info_t has its meaning, its type and its NO_VAL.
 */
#pragma once
#include <slurm/slurm.h>

#include "base/record.h"

struct partition {
	char *name;
	char *nodes; /* a host list, with no node sets and no ALL, except in an update */
	char *alternate;
	uint32_t flags;
	uint16_t state_up;
	uint32_t max_time, default_time;
	uint16_t over_time_limit;
	uint32_t min_nodes, max_nodes, max_cpus_per_node;
	uint64_t def_mem_per_cpu,
		max_mem_per_cpu; /* for a node unless MEM_PER_CPU is set; 0 is none */
	uint64_t def_cpu_per_gpu, def_mem_per_gpu;
	uint16_t max_share, priority_tier, priority_job_factor;
	uint16_t preempt_mode;
	uint32_t grace_time;
	/* NULL, "" and "ALL" allow everything. */
	char *allow_groups, *allow_accounts, *deny_accounts, *allow_qos, *deny_qos;
	char *allow_alloc_nodes;
	struct numbers allow_group_ids; /* allow_groups, looked up */
	char *billing_weights_str, *qos_char;

	/* Only in a listing. */
	uint32_t total_nodes, total_cpus;
	char *tres_fmt_str;
	struct numbers node_inx; /* pairs of first and last index into the list of nodes */
};
DECLARE_RECORD(partition);

/* A partition of which nothing has been said. It owns no memory yet. */
struct partition partition_defaults(void);

/* Applies what is set in `changes`, the PART_FLAG_*_CLR bits included. -1 if out of memory. */
int partition_apply(struct partition *partition, const struct partition *changes);
