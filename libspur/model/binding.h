/* Which CPUs and which memory each task of a step gets on a node. It uses base/must.h. */
#pragma once
#include <slurm/slurm.h>
#include <slurm/spur_plugin.h>

#include "base/masks.h"
#include "base/vec.h"
#include "model/node.h"

/* Hardware threads. Those of one core lie together, and so do those of one socket. */
struct cpu_list {
	VEC_MEMBERS(struct spur_cpu);
};

static inline void cpu_list_clear(struct cpu_list *cpus)
{
	vec_release(cpus);
}

/* Adds the threads that a node's CPUs, such as "0-3,8", stand for. With no text, it adds all. */
void cpu_list_select(struct cpu_list *chosen, const struct cpu_list *machine,
		     const struct node *node, const char *cpu_ids);
cpu_set_t cpu_list_mask(const struct cpu_list *cpus);

struct binding_request {
	uint32_t tasks, cpus_per_task;
	uint32_t task_dist;
	uint32_t cpu_type; /* cpu_bind_type_t; with no unit and no method, the counts choose */
	uint32_t memory_type;
	const char *cpu_list, *memory_list; /* for a map or for masks */
};

/* An empty set binds nothing. */
struct task_binding {
	cpu_set_t cpus, memory_nodes;
};

/* Fills a zeroed binding for each task, from the step's own CPUs. */
int binding_plan(struct task_binding *tasks, const struct binding_request *request,
		 const struct cpu_list *own, const struct cpu_list *machine, struct error *err);
