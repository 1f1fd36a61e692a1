/* Telling libpmix what a step is: its size, and which ranks are on which node. */
#pragma once
#include <pmix_server.h>
#include <slurm/spur_plugin.h>

pmix_status_t namespace_register(const struct spur_mpi_step *step);

/* Without a callback, libpmix's calls report success in either of two ways. */
static inline bool has_succeeded(pmix_status_t status)
{
	return status == PMIX_SUCCESS || status == PMIX_OPERATION_SUCCEEDED;
}
