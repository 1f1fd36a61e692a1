#include "agent/machine.h"

#include <inttypes.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "agent/contain.h"
#include "agent/processes.h"
#include "base/text.h"

static bool names_host(const char *name, const char *host)
{
	const char *rest = name ? text_after(host, name) : NULL;

	return rest && (!*rest || *rest == '.');
}

static const struct node *find_host(const struct config *config, const char *host)
{
	VEC_FOREACH (node, &config->nodes)
		if (names_host(node->name, host))
			return node;
	VEC_FOREACH (node, &config->nodes)
		if (names_host(node->node_hostname, host))
			return node;
	VEC_FOREACH (node, &config->nodes)
		if (text_equal(node->node_hostname, "localhost"))
			return node;
	return NULL;
}

const struct node *machine_find_node(const struct config *config, const char *name,
				     struct error *err)
{
	ssize_t index = name ? config_find_node(config, name) : -1;
	const struct node *node = index < 0 ? NULL : &config->nodes.items[index];
	struct utsname system;

	uname(&system);
	if (!name)
		node = find_host(config, system.nodename);
	if (!node)
		error_set(err, ESLURM_INVALID_NODE_NAME,
			  "the configuration has no node %s: add the line that `spurd -C` prints, "
			  "name a node with -N, or serve a created one with -Z",
			  text_or(name, system.nodename));
	return node;
}

void machine_measure_load(struct node *node)
{
	struct sysinfo system;

	sysinfo(&system);
	/* Slurm reports the mean over five minutes, in hundredths. */
	node->cpu_load = (uint64_t)system.loads[1] * 100 >> SI_LOAD_SHIFT;
	node->free_mem = (uint64_t)system.freeram * system.mem_unit >> 20;
}

static void describe_system(struct node *node)
{
	struct utsname system;
	struct sysinfo info;
	struct statvfs scratch;

	uname(&system);
	sysinfo(&info);
	node->arch = must_strdup(system.machine);
	node->os = MUST(text_format("%s %s %s", system.sysname, system.release, system.version));
	node->version = MUST(text_format("%d.%02d.%d", SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER),
					 SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER),
					 SLURM_VERSION_MICRO(SLURM_VERSION_NUMBER)));
	node->boot_time = time(NULL) - info.uptime;
	if (statvfs("/tmp", &scratch) == 0)
		node->tmp_disk =
			MIN((uint64_t)scratch.f_blocks * scratch.f_frsize >> 20, NO_VAL - 1);
}

static char *find_shortfall(const struct node *found, const struct node *configured)
{
	const struct {
		const char *name;
		uint64_t found, configured;
	} amounts[] = {
		{ "CPUs", found->cpus, configured->cpus },
		{ "RealMemory", found->real_memory, configured->real_memory },
		{ "TmpDisk", found->tmp_disk, GIVEN_OR(configured->tmp_disk, 0) },
	};

	ARRAY_FOREACH (amount, amounts)
		if (amount->found < amount->configured)
			return MUST(text_format("Low %s (reported:%" PRIu64 " < configured:%" PRIu64
						")",
						amount->name, amount->found, amount->configured));
	return NULL;
}

static char *find_problem(const struct site *site, const struct node *found)
{
	if (!processes_can_be_found())
		return must_strdup(
			"the kernel lacks CONFIG_PROC_CHILDREN, so jobs cannot be tracked");
	if (containment_problem(site->containment))
		return must_strdup(containment_problem(site->containment));
	VEC_FOREACH (device, &site->node->devices)
		if (device->file && access(device->file, F_OK) < 0)
			return MUST(text_format("gres/%s file %s: %s", device->name, device->file,
						strerror(errno)));
	return site->config->config_overrides ? NULL : find_shortfall(found, site->node);
}

void machine_describe(const struct site *site, const struct spur_hardware *hardware,
		      struct hello *hello)
{
	struct node *node = hello->node = MUST(record_new(&node_record));

	node->name = must_strdup(site->node->name);
	node->cpus = hardware_cpus(hardware);
	node->boards = 1;
	node->sockets = hardware->sockets;
	node->cores = hardware->cores_per_socket;
	node->threads = hardware->threads_per_core;
	node->real_memory = hardware->memory_mb;
	describe_system(node);
	machine_measure_load(node);
	hello->problem = find_problem(site, node);
}
