/*
 * What hwloc does not tell. `root` comes before every path that is read: it is empty, or
 * $HWLOC_FSROOT, so that a recorded machine can stand in for this one.
 */
#pragma once
#include <hwloc.h>
#include <slurm/spur_plugin.h>

/* Whether any GPU's compute driver is loaded. If none is, the slow walk of PCI is needless. */
bool gpus_may_exist(const char *root);

/* Adds, in PCI order, each GPU whose device file this process may open. */
void gpus_find(hwloc_topology_t topology, const char *root, struct spur_hardware *hardware);

/* The tightest limit of this process's control group and those above it, or UINT64_MAX. */
uint64_t memory_limit_bytes(const char *root);
