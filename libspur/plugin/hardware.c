#include "plugin/hardware.h"

#include <inttypes.h>
#include <slurm/spur.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/install.h"
#include "base/last_error.h"
#include "plugin/loader.h"

static struct plugin *load(const char *plugin_dir, struct error *err)
{
	AUTO_FREE char *own_folder = plugin_dir ? NULL : install_plugin_folder();

	return plugin_load(plugin_dir ? plugin_dir : own_folder, "hardware/hwloc", err);
}

int hardware_probe(const char *plugin_dir, struct spur_hardware *hardware, struct error *err)
{
	AUTO(plugin) plugin = load(plugin_dir, err);

	if (!plugin)
		return -1;
	*hardware = (struct spur_hardware){ 0 };

	const struct spur_hardware_ops *ops = plugin->ops;
	int failure = ops->probe(plugin->state, hardware);

	if (failure)
		return error_set(err, failure, "cannot probe the hardware: %s", strerror(failure));
	if (hardware_cpus(hardware) == 0 || hardware->memory_mb == 0)
		return error_set(err, ENODEV, "hardware/hwloc found no CPUs or no memory");
	return 0;
}

ssize_t hardware_list_cpus(const char *plugin_dir, struct spur_cpu *cpus, uint32_t room,
			   struct error *err)
{
	AUTO(plugin) plugin = load(plugin_dir, err);
	uint32_t count = room;

	if (!plugin)
		return -1;

	const struct spur_hardware_ops *ops = plugin->ops;
	int failure = ops->list_cpus(plugin->state, cpus, &count) ?: count ? 0 : ENODEV;

	for (uint32_t i = 0; !failure && i < count; i++)
		failure = cpus[i].os_index < room ? 0 : E2BIG;
	if (failure == E2BIG)
		return error_set(err, failure, "tasks can be bound only to CPUs below %u", room);
	if (failure)
		return error_set(err, failure, "cannot list the CPUs: %s", strerror(failure));
	return count;
}

uint32_t hardware_cpus(const struct spur_hardware *hardware)
{
	return hardware->sockets * hardware->cores_per_socket * hardware->threads_per_core;
}

void hardware_put_node_line(struct buffer *out, const char *name,
			    const struct spur_hardware *hardware)
{
	buffer_printf(out,
		      "NodeName=%s CPUs=%u Boards=1 SocketsPerBoard=%u CoresPerSocket=%u "
		      "ThreadsPerCore=%u RealMemory=%" PRIu64,
		      name, hardware_cpus(hardware), hardware->sockets, hardware->cores_per_socket,
		      hardware->threads_per_core, hardware->memory_mb);
	if (hardware->gpu_count)
		buffer_printf(out, " Gres=gpu:%u", hardware->gpu_count);
}

char *spur_describe_machine(void)
{
	struct spur_hardware hardware;
	struct buffer line = { 0 };
	struct utsname system;
	struct error err;

	if (hardware_probe(NULL, &hardware, &err) < 0) {
		error_publish(&err);
		return NULL;
	}
	uname(&system);
	*strchrnul(system.nodename, '.') = '\0';
	hardware_put_node_line(&line, system.nodename, &hardware);
	if (line.failed) {
		error_code(&err, ENOMEM);
		error_publish(&err);
	}
	return buffer_take_text(&line);
}
