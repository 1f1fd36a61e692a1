/*
 * What the PMIx servers of a step's nodes ask of each other. Any thread may call these.
 *
 * For a fence, each node that takes part sends its data to the first of them, which answers them
 * all once it has heard from all. A rank's data that no fence has brought is fetched from its node.
 */
#pragma once
#include <pmix_server.h>
#include <slurm/spur_plugin.h>

/* It borrows the step. Returns -1 if out of memory. */
int exchange_open(const struct spur_mpi_step *step);

/* For pmix_server_module_t. */
pmix_status_t exchange_fence(const pmix_proc_t procs[], size_t proc_count, const pmix_info_t info[],
			     size_t info_count, char *data, size_t size, pmix_modex_cbfunc_t answer,
			     void *asker);
pmix_status_t exchange_fetch(const pmix_proc_t *proc, const pmix_info_t info[], size_t info_count,
			     pmix_modex_cbfunc_t answer, void *asker);

/* For spur_mpi_ops. */
void exchange_receive(void *state, uint32_t sender, struct spur_bytes message);
