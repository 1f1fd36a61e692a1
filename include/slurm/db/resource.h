/* Resources that clusters share, such as the licenses of one server. */
#ifndef SLURM_DB_RESOURCE_H
#define SLURM_DB_RESOURCE_H

#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of shared resource. */
typedef enum {
	SLURMDB_RESOURCE_NOTSET,
	SLURMDB_RESOURCE_LICENSE,
} slurmdb_resource_type_t;

/* The bits that hold a resource's flags, and how a change applies them. */
#define SLURMDB_RES_FLAG_BASE   0x0fffffff
#define SLURMDB_RES_FLAG_NOTSET 0x10000000
#define SLURMDB_RES_FLAG_ADD    0x20000000
#define SLURMDB_RES_FLAG_REMOVE 0x40000000

/* The clusters' portions are counts rather than percentages. */
#define SLURMDB_RES_FLAG_ABSOLUTE SLURM_BIT(0)

/* One cluster's portion of a resource. */
typedef struct {
	char *cluster;
	uint32_t allowed;
} slurmdb_clus_res_rec_t;

/* A shared resource. */
typedef struct {
	uint32_t allocated;     /* The sum of the clusters' portions */
	uint32_t last_consumed; /* In use, as its server last reported */
	list_t *clus_res_list;  /* slurmdb_clus_res_rec_t */
	slurmdb_clus_res_rec_t *clus_res_rec;
	uint32_t count;
	char *description;
	uint32_t flags; /* SLURMDB_RES_FLAG_* */
	uint32_t id;
	time_t last_update;
	char *manager; /* The kind of server */
	char *name;
	char *server;
	uint32_t type; /* slurmdb_resource_type_t */
} slurmdb_res_rec_t;

/* Selects shared resources. */
typedef struct {
	list_t *allowed_list;
	list_t *cluster_list;
	list_t *description_list;
	uint32_t flags;
	list_t *format_list;
	list_t *id_list;
	list_t *manager_list;
	list_t *name_list;
	list_t *server_list;
	list_t *type_list;
	uint16_t with_deleted;
	uint16_t with_clusters;
} slurmdb_res_cond_t;

/* Add, fetch, change and remove slurmdb_res_rec_t. */
int slurmdb_res_add(void *db_conn, list_t *res_list);
list_t *slurmdb_res_get(void *db_conn, slurmdb_res_cond_t *res_cond);
list_t *slurmdb_res_modify(void *db_conn, slurmdb_res_cond_t *res_cond, slurmdb_res_rec_t *res);
list_t *slurmdb_res_remove(void *db_conn, slurmdb_res_cond_t *res_cond);

/* Prepare and release the objects above. */
void slurmdb_init_res_rec(slurmdb_res_rec_t *res, bool free_it);
void slurmdb_init_res_cond(slurmdb_res_cond_t *res_cond, bool free_it);
void slurmdb_init_clus_res_rec(slurmdb_clus_res_rec_t *clus_res, bool free_it);
void slurmdb_destroy_res_rec(void *object);
void slurmdb_destroy_res_cond(void *object);
void slurmdb_destroy_clus_res_rec(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_RESOURCE_H */
