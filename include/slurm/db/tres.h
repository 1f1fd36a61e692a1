/* Trackable resources (TRES): the things whose use is counted and limited. */
#ifndef SLURM_DB_TRES_H
#define SLURM_DB_TRES_H

#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A kind of resource, and an amount of it. */
typedef struct {
	uint64_t alloc_secs; /* Units allocated, times seconds */
	uint32_t rec_count;
	uint64_t count;
	uint32_t id;
	char modifier; /* '+' or '-' in a relative change */
	char *name;    /* Such as "gpu"; NULL for a plain type */
	char *type;    /* Such as "cpu", "mem" or "gres" */
} slurmdb_tres_rec_t;

/* Selects resources. */
typedef struct {
	uint64_t count;
	list_t *format_list;
	list_t *id_list;
	list_t *name_list;
	list_t *type_list;
	uint16_t with_deleted;
} slurmdb_tres_cond_t;

/* The use of one resource by an association or a wckey in one period. */
typedef struct {
	uint64_t alloc_secs; /* Units allocated, times seconds */
	uint32_t id;         /* Of the association or wckey */
	uint32_t id_alt;
	time_t period_start;
	slurmdb_tres_rec_t tres_rec;
} slurmdb_accounting_rec_t;

/* Add and fetch slurmdb_tres_rec_t. */
int slurmdb_tres_add(void *db_conn, list_t *tres_list);
list_t *slurmdb_tres_get(void *db_conn, slurmdb_tres_cond_t *tres_cond);

/* Prepare and release the objects above. _noalloc releases only the members. */
void slurmdb_init_tres_cond(slurmdb_tres_cond_t *tres_cond, bool free_it);
void slurmdb_destroy_tres_rec_noalloc(void *object);
void slurmdb_destroy_tres_rec(void *object);
void slurmdb_destroy_tres_cond(void *object);
void slurmdb_destroy_accounting_rec(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_TRES_H */
