/* Other clusters, and the federation that this one belongs to. */
#ifndef SLURM_API_CLUSTER_H
#define SLURM_API_CLUSTER_H

#include <slurm/api/common.h>
#include <slurm/api/list.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Looks up clusters by their comma-separated names, or with SHOW_FEDERATION those of the
 * federation. The caller destroys *cluster_records, a list of slurmdb_cluster_rec_t.
 */
int slurm_get_cluster_info(list_t **cluster_records, char *cluster_names, uint16_t show_flags);

/*
 * Load, print and release the federation's slurmdb_federation_rec_t. It is NULL if there is none.
 */
int slurm_load_federation(void **fed);
void slurm_print_federation(void *fed);
void slurm_destroy_federation_rec(void *fed);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_CLUSTER_H */
