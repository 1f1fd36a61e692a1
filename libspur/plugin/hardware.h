/* What this machine has, as the plugin hardware/hwloc finds it. */
#pragma once
#include <slurm/spur_plugin.h>

#include "base/buffer.h"
#include "base/error.h"

/* Loads the plugin for the one call. A NULL plugin_dir means this installation's own folder. */
int hardware_probe(const char *plugin_dir, struct spur_hardware *hardware, struct error *err);

/* The same for its threads, all of whose numbers must be below `room`. Returns how many. */
ssize_t hardware_list_cpus(const char *plugin_dir, struct spur_cpu *cpus, uint32_t room,
			   struct error *err);

uint32_t hardware_cpus(const struct spur_hardware *hardware);

/* Appends "NodeName=NAME CPUs=8 ... RealMemory=16000", and "Gres=gpu:2" if there are any. */
void hardware_put_node_line(struct buffer *out, const char *name,
			    const struct spur_hardware *hardware);
