/* Workload characterization keys (wckeys): labels that group usage across accounts. */
#ifndef SLURM_DB_WCKEY_H
#define SLURM_DB_WCKEY_H

#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of a wckey. */
enum {
	SLURMDB_WCKEY_FLAG_NONE,
	SLURMDB_WCKEY_FLAG_DELETED,
};

/* A key that one user may use on one cluster. */
typedef struct {
	list_t *accounting_list; /* slurmdb_accounting_rec_t */
	char *cluster;
	uint32_t flags; /* SLURMDB_WCKEY_FLAG_* */
	uint32_t id;
	uint16_t is_def; /* 1 for the user's default */
	char *name;
	uint32_t uid;
	char *user;
} slurmdb_wckey_rec_t;

/* Selects wckeys. */
typedef struct {
	list_t *cluster_list;
	list_t *format_list;
	list_t *id_list;
	list_t *name_list;
	uint16_t only_defs;
	time_t usage_end;
	time_t usage_start;
	list_t *user_list;
	uint16_t with_usage;
	uint16_t with_deleted;
} slurmdb_wckey_cond_t;

/* Add, fetch, change and remove slurmdb_wckey_rec_t. */
int slurmdb_wckeys_add(void *db_conn, list_t *wckey_list);
list_t *slurmdb_wckeys_get(void *db_conn, slurmdb_wckey_cond_t *wckey_cond);
list_t *slurmdb_wckeys_modify(void *db_conn, slurmdb_wckey_cond_t *wckey_cond,
                              slurmdb_wckey_rec_t *wckey);
list_t *slurmdb_wckeys_remove(void *db_conn, slurmdb_wckey_cond_t *wckey_cond);

/* Prepare and release the objects above. */
void slurmdb_init_wckey_rec(slurmdb_wckey_rec_t *wckey, bool free_it);
void slurmdb_destroy_wckey_rec(void *object);
void slurmdb_destroy_wckey_cond(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_WCKEY_H */
