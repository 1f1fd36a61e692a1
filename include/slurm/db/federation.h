/* Federations: groups of clusters that share their jobs. */
#ifndef SLURM_DB_FEDERATION_H
#define SLURM_DB_FEDERATION_H

#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bits that hold a federation's flags, and how a change applies them. */
#define FEDERATION_FLAG_BASE   0x0fffffff
#define FEDERATION_FLAG_NOTSET 0x10000000
#define FEDERATION_FLAG_ADD    0x20000000
#define FEDERATION_FLAG_REMOVE 0x40000000

/* A federation. */
typedef struct {
	char *name;
	uint32_t flags;
	list_t *cluster_list; /* slurmdb_cluster_rec_t */
} slurmdb_federation_rec_t;

/* Selects federations. */
typedef struct {
	list_t *cluster_list;
	list_t *federation_list;
	list_t *format_list;
	uint16_t with_deleted;
} slurmdb_federation_cond_t;

/* Add, fetch, change and remove slurmdb_federation_rec_t. */
int slurmdb_federations_add(void *db_conn, list_t *federation_list);
list_t *slurmdb_federations_get(void *db_conn, slurmdb_federation_cond_t *fed_cond);
list_t *slurmdb_federations_modify(void *db_conn, slurmdb_federation_cond_t *fed_cond,
                                   slurmdb_federation_rec_t *fed);
list_t *slurmdb_federations_remove(void *db_conn, slurmdb_federation_cond_t *fed_cond);

/* Prepare and release the objects above. */
void slurmdb_init_federation_rec(slurmdb_federation_rec_t *federation, bool free_it);
void slurmdb_init_federation_cond(slurmdb_federation_cond_t *fed_cond, bool free_it);
void slurmdb_destroy_federation_rec(void *object);
void slurmdb_destroy_federation_cond(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_FEDERATION_H */
