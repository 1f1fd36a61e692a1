/* A job's needs, checked against the cluster and worked out into the terms of placement. */
#pragma once
#include "controller/constraint.h"
#include "controller/specs.h"
#include "model/registry.h"

/* In job_needs.bitflags: that member only shows the default of the job's first partition. */
#define NEEDS_DEFAULT_TIME SLURM_BIT(62)
#define NEEDS_DEFAULT_MEMORY SLURM_BIT(61)

enum memory_basis { MEMORY_PER_NODE, MEMORY_PER_CPU, MEMORY_PER_GPU };

/* What the jobs with some needs are charged to in one partition. Any member may be NULL. */
struct charge {
	const struct assoc *assoc;
	const struct qos *qos, *part_qos;
};

/* What the job would be in one of its partitions. */
struct venue {
	const struct part *part;
	enum job_state_reason obstacle; /* a limit or state of the partition that stops it, or 0 */
	uint32_t time_limit, time_min;	/* in minutes, or INFINITE */
	uint32_t max_nodes;
	uint32_t cpus_per_task, cpus_per_node, cpus_per_gpu;
	enum memory_basis memory_basis;
	uint64_t memory_mb;	 /* 0 is all that the node has */
	uint64_t most_memory_mb; /* on a node, or 0 */
	bool whole_nodes, sole_user;
	uint32_t jobs_per_cpu; /* above 1 if it may be oversubscribed */
	struct charge charge;
	struct amounts least_tres; /* that it could be given; empty unless limits are enforced */
};

struct demand {
	uint64_t layout_version;
	const struct job_needs *needs;
	VEC(struct venue) venues;	/* by falling tier; none if the needs are no longer valid */
	enum job_state_reason obstacle; /* if so, why */
	const struct booking *booking;

	uint32_t tasks;			  /* in all, or 0 if the nodes decide */
	uint32_t least_tasks, most_tasks; /* on each node */
	uint32_t min_nodes;
	bool wants_many_nodes; /* as many as it may have, rather than as few as will do */

	struct bitmap *required, *excluded; /* either may be NULL */
	struct constraint constraint;	    /* without choices if any node will do */
	struct tres_list per_node, per_task, licenses;
	struct tres_list per_job; /* at most one item */
	uint32_t tasks_per_gpu;	  /* if not 0, the tasks on a node decide its GPUs */
	char *gpu_type;		  /* and this is their type, or NULL */

	/* What admission found, once for all the jobs of a line. */
	uint32_t node_estimate;
};

/* The caller owns the result, which borrows the needs. On failure, returns NULL and fills err. */
struct demand *demand_compile(const struct cluster *cluster, const struct job_needs *needs,
			      struct error *err);
void demand_free(struct demand *demand);
DEFINE_CLEANUP(demand, demand_free);

/* Never NULL. It is borrowed until the cluster is rearranged. */
struct demand *line_demand(const struct cluster *cluster, struct line *line);
