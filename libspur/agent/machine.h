/* What an agent says of the machine that it runs on. */
#pragma once
#include "agent/supervisor.h"
#include "plugin/hardware.h"

/* The configured node of that name or, if that is NULL, of this host. Borrowed from config. */
const struct node *machine_find_node(const struct config *config, const char *name,
				     struct error *err);

/* Sets cpu_load and free_mem. */
void machine_measure_load(struct node *node);

/* Sets a hello's node, but for slurmd_start_time, and its problem. */
void machine_describe(const struct site *site, const struct spur_hardware *hardware,
		      struct hello *hello);
