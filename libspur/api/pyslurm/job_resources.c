/* A job's cores and memory on each of its nodes. */
#include <slurm/spur_compat.h>

#include "api/call.h"
#include "api/pyslurm/layouts.h"

#include "base/indexes.h"
#include "base/text.h"
#include "model/job_spec.h"

void geometry_clear(struct geometry *geometry)
{
	inventory_clear(&geometry->inventory);
}

static int compare_nodes(const void *a, const void *b)
{
	return strcmp(text_or(((const struct node *)a)->name, ""),
		      text_or(((const struct node *)b)->name, ""));
}

/* PrivateData may keep the nodes from a caller who can see the job. */
static int geometry_fetch(struct geometry *geometry, struct error *err)
{
	if (!EXCHANGE(geometry->is_fetched, true)) {
		if (call_simply(&msg_list_nodes, &(struct query){ .show_flags = SHOW_ALL },
				&geometry->inventory, err) < 0 &&
		    err->code != ESLURM_ACCESS_DENIED)
			return -1;
		VEC_SORT(&geometry->inventory.nodes, compare_nodes);
	}
	return 0;
}

struct shape {
	uint16_t sockets, cores_per_socket, cpus_per_core;
};

/* A node that cannot be seen is taken to have just the cores up to the job's last CPU. */
static struct shape shape_of(const struct geometry *geometry, char *name,
			     const struct indexes *cpus)
{
	const struct node *node = NULL;

	if (geometry->inventory.nodes.count > 0)
		node = bsearch(&(struct node){ .name = name }, geometry->inventory.nodes.items,
			       geometry->inventory.nodes.count, sizeof(*node), compare_nodes);
	if (!node || !GIVEN(node->sockets) || !GIVEN(node->cores))
		return (struct shape){ 1, cpus->count ? indexes_last(cpus) + 1 : 1, 1 };
	return (struct shape){ node->sockets, node->cores,
			       MAX(node->cpus / (node->sockets * node->cores), 1) };
}

/* Adds a node's row, and appends its cores to `held`. */
static int add_share(job_resources_t *resources, const struct share *share,
		     const struct geometry *geometry, struct numbers *held, uint32_t *core_count)
{
	SCOPED(indexes) cpus = { 0 };
	struct error err;

	if (!text_is_empty(share->cpu_ids) && indexes_parse(&cpus, share->cpu_ids, &err) < 0)
		return -1;

	struct shape shape = shape_of(geometry, share->node, &cpus);
	uint32_t row = resources->nhosts++, cores = shape.sockets * shape.cores_per_socket;

	resources->sockets_per_node[row] = shape.sockets;
	resources->cores_per_socket[row] = shape.cores_per_socket;
	resources->sock_core_rep_count[row] = 1;
	resources->memory_allocated[row] = share->memory_mb;
	INDEXES_FOREACH (cpu, &cpus)
		if (cpu / shape.cpus_per_core < cores &&
		    numbers_add(held, *core_count + cpu / shape.cpus_per_core) < 0)
			return -1;
	*core_count += cores;
	return 0;
}

static int fill(job_resources_t *resources, const struct run *run, const struct geometry *geometry)
{
	size_t count = run->shares.count;
	SCOPED(numbers) held = { 0 };
	uint32_t core_count = 0;

	if (!(resources->nodes = strdup(text_or(run->nodes, ""))) ||
	    !(resources->sockets_per_node = calloc(count, sizeof(uint16_t))) ||
	    !(resources->cores_per_socket = calloc(count, sizeof(uint16_t))) ||
	    !(resources->sock_core_rep_count = calloc(count, sizeof(uint32_t))) ||
	    !(resources->memory_allocated = calloc(count, sizeof(uint64_t))))
		return -1;
	VEC_FOREACH (share, &run->shares)
		if (add_share(resources, share, geometry, &held, &core_count) < 0)
			return -1;
	if (!(resources->core_bitmap = slurm_bit_alloc(core_count)))
		return -1;
	VEC_FOREACH (core, &held)
		slurm_bit_set(resources->core_bitmap, *core);
	return 0;
}

job_resources_t *job_resources_new(const struct run *run, struct geometry *geometry,
				   struct error *err)
{
	if (geometry_fetch(geometry, err) < 0)
		return NULL;

	job_resources_t *resources = calloc(1, sizeof(*resources));

	if (resources && fill(resources, run, geometry) == 0)
		return resources;
	job_resources_free(resources);
	error_code(err, ENOMEM);
	return NULL;
}

void job_resources_free(job_resources_t *resources)
{
	if (!resources)
		return;
	free(resources->core_bitmap);
	free(resources->cores_per_socket);
	free(resources->memory_allocated);
	free(resources->nodes);
	free(resources->sock_core_rep_count);
	free(resources->sockets_per_node);
	free(resources);
}
