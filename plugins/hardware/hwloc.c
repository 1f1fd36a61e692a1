/* hardware/hwloc: the CPUs, memory and GPUs that this process may use. */
#include <errno.h>
#include <stdlib.h>

#include "base/macros.h"
#include "probe.h"

/* These ask vendors' libraries or a display server, which is slow and may hang. */
static const char *const unwanted_components[] = { "cuda", "gl",     "levelzero",
						   "nvml", "opencl", "rsmi" };

static int load(hwloc_topology_t topology, bool with_pci)
{
	hwloc_topology_set_cache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
	if (with_pci)
		hwloc_topology_set_type_filter(topology, HWLOC_OBJ_PCI_DEVICE,
					       HWLOC_TYPE_FILTER_KEEP_ALL);
	ARRAY_FOREACH (name, unwanted_components)
		hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST,
					      *name);
	return hwloc_topology_load(topology);
}

/* hwloc leaves out what a cpuset forbids, but not what taskset does. */
static int restrict_to_binding(hwloc_topology_t topology)
{
	hwloc_cpuset_t bound = hwloc_bitmap_alloc();
	int status = bound ? hwloc_get_cpubind(topology, bound, HWLOC_CPUBIND_PROCESS) : -1;

	if (status == 0)
		status = hwloc_topology_restrict(topology, bound, HWLOC_RESTRICT_FLAG_ADAPT_IO);
	hwloc_bitmap_free(bound);
	return status;
}

/* How many objects of a type hold CPUs, or 0 unless they all hold the same number. */
static uint32_t count_equals(hwloc_topology_t topology, hwloc_obj_type_t type)
{
	uint32_t count = 0;
	int size = 0;

	for (hwloc_obj_t part = NULL; (part = hwloc_get_next_obj_by_type(topology, type, part));) {
		int cpus = hwloc_bitmap_weight(part->cpuset);

		if (cpus == 0)
			continue;
		if (count++ > 0 && cpus != size)
			return 0;
		size = cpus;
	}
	return count;
}

/* Slurm knows only regular machines, so a level of unequal parts is left out, and no CPU is. */
static void count_cpus(hwloc_topology_t topology, struct spur_hardware *hardware)
{
	uint32_t cpus = (uint32_t)hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
	uint32_t sockets = count_equals(topology, HWLOC_OBJ_PACKAGE);
	uint32_t cores = count_equals(topology, HWLOC_OBJ_CORE);

	hardware->sockets = sockets ? sockets : 1;
	hardware->threads_per_core = cores ? cpus / cores : 1;
	hardware->cores_per_socket = cpus / hardware->threads_per_core / hardware->sockets;
}

static int describe(hwloc_topology_t topology, struct spur_hardware *hardware)
{
	const char *root = secure_getenv("HWLOC_FSROOT");
	bool recorded = root;

	root = recorded ? root : "";
	if (load(topology, gpus_may_exist(root)) < 0)
		return -1;

	bool live = hwloc_topology_is_thissystem(topology);
	uint64_t limit_bytes = live || recorded ? memory_limit_bytes(root) : UINT64_MAX;

	if (live && restrict_to_binding(topology) < 0)
		return -1;
	count_cpus(topology, hardware);
	hardware->memory_mb = MIN(hwloc_get_root_obj(topology)->total_memory, limit_bytes) >> 20;
	gpus_find(topology, root, hardware);
	return 0;
}

static int probe(void *state, struct spur_hardware *hardware)
{
	hwloc_topology_t topology;

	if (hwloc_topology_init(&topology) < 0)
		return ENOMEM;

	int failure = describe(topology, hardware) == 0 ? 0 : errno ? errno : EIO;

	hwloc_topology_destroy(topology);
	return failure;
}

static uint32_t number_of_ancestor(hwloc_topology_t topology, hwloc_obj_type_t type,
				   hwloc_obj_t cpu, uint32_t otherwise)
{
	hwloc_obj_t ancestor = hwloc_get_ancestor_obj_by_type(topology, type, cpu);

	return ancestor ? ancestor->logical_index : otherwise;
}

static int fill_cpus(hwloc_topology_t topology, struct spur_cpu *cpus, uint32_t *count)
{
	uint32_t room = *count;

	if (load(topology, false) < 0 ||
	    (hwloc_topology_is_thissystem(topology) && restrict_to_binding(topology) < 0))
		return errno ? errno : EIO;
	*count = (uint32_t)hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
	if (*count > room)
		return E2BIG;
	for (uint32_t i = 0; i < *count; i++) {
		hwloc_obj_t cpu = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, i);
		int memory_node = hwloc_bitmap_first(cpu->nodeset);

		cpus[i] = (struct spur_cpu){
			cpu->os_index,
			(uint32_t)MAX(memory_node, 0),
			number_of_ancestor(topology, HWLOC_OBJ_CORE, cpu, i),
			number_of_ancestor(topology, HWLOC_OBJ_PACKAGE, cpu, 0),
		};
	}
	return 0;
}

static int list_cpus(void *state, struct spur_cpu *cpus, uint32_t *count)
{
	hwloc_topology_t topology;

	if (hwloc_topology_init(&topology) < 0)
		return ENOMEM;

	int failure = fill_cpus(topology, cpus, count);

	hwloc_topology_destroy(topology);
	return failure;
}

static const struct spur_hardware_ops ops = { sizeof(ops), probe, list_cpus };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "hardware",
	.name = "hwloc",
	.ops = &ops,
};
