/* The log of who changed what in accounting. */
#ifndef SLURM_DB_TXN_H
#define SLURM_DB_TXN_H

#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One change. */
typedef struct {
	char *accts;
	uint16_t action;
	char *actor_name;
	char *clusters;
	uint32_t id;
	char *set_info; /* What was set */
	time_t timestamp;
	char *users;
	char *where_query; /* What it was applied to */
} slurmdb_txn_rec_t;

/* Selects changes. */
typedef struct {
	list_t *acct_list;
	list_t *action_list;
	list_t *actor_list;
	list_t *cluster_list;
	list_t *format_list;
	list_t *id_list;
	list_t *info_list;
	list_t *name_list;
	time_t time_end;
	time_t time_start;
	list_t *user_list;
	uint16_t with_assoc_info;
} slurmdb_txn_cond_t;

/* Fetches slurmdb_txn_rec_t. */
list_t *slurmdb_txn_get(void *db_conn, slurmdb_txn_cond_t *txn_cond);

/* Release the objects above. */
void slurmdb_destroy_txn_rec(void *object);
void slurmdb_destroy_txn_cond(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_TXN_H */
