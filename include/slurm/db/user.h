/* Users, and the coordinators who manage accounts. */
#ifndef SLURM_DB_USER_H
#define SLURM_DB_USER_H

#include <slurm/db/association.h>
#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a user may administer. */
typedef enum {
	SLURMDB_ADMIN_NOTSET,
	SLURMDB_ADMIN_NONE,
	SLURMDB_ADMIN_OPERATOR,
	SLURMDB_ADMIN_SUPER_USER,
} slurmdb_admin_level_t;

/* The flags of a user. */
enum {
	SLURMDB_USER_FLAG_NONE,
	SLURMDB_USER_FLAG_DELETED,
};

/* A user. */
struct slurmdb_user_rec {
	uint16_t admin_level; /* slurmdb_admin_level_t */
	list_t *assoc_list;   /* slurmdb_assoc_rec_t */
	slurmdb_bf_usage_t *bf_usage;
	list_t *coord_accts; /* slurmdb_coord_rec_t */
	uint32_t def_qos_id;
	char *default_acct;
	char *default_wckey;
	uint32_t flags; /* SLURMDB_USER_FLAG_* */
	char *name;
	char *old_name; /* Before a change of name */
	uint32_t uid;
	list_t *wckey_list; /* slurmdb_wckey_rec_t */
};

/* Selects users. Their names go in the user_list of assoc_cond. */
typedef struct {
	uint16_t admin_level; /* slurmdb_admin_level_t */
	slurmdb_assoc_cond_t *assoc_cond;
	list_t *def_acct_list;
	list_t *def_wckey_list;
	uint16_t with_assocs;
	uint16_t with_coords;
	uint16_t with_deleted;
	uint16_t with_wckeys;
	uint16_t without_defaults;
} slurmdb_user_cond_t;

/* How a user came to coordinate an account. */
#define COORD_SET_INDIRECT 0 /* Through an account above it */
#define COORD_SET_DIRECT   1 /* By name */
#define COORD_SET_BY_ACCT  2 /* Because all its users do */

/* A coordinator of an account, or an account that a user coordinates. */
typedef struct {
	char *name;
	uint16_t direct; /* COORD_SET_* */
} slurmdb_coord_rec_t;

/* Add, fetch, change and remove slurmdb_user_rec_t. */
int slurmdb_users_add(void *db_conn, list_t *user_list);
list_t *slurmdb_users_get(void *db_conn, slurmdb_user_cond_t *user_cond);
list_t *slurmdb_users_modify(void *db_conn, slurmdb_user_cond_t *user_cond,
                             slurmdb_user_rec_t *user);
list_t *slurmdb_users_remove(void *db_conn, slurmdb_user_cond_t *user_cond);

/* Adds users with their associations. Returns a summary for the caller to free; sets errno. */
char *slurmdb_users_add_cond(void *db_conn, slurmdb_add_assoc_cond_t *add_assoc,
                             slurmdb_user_rec_t *user);

/* Declared for source compatibility only: use slurmdb_users_add_cond. */
list_t *slurmdb_users_add_conn(void *db_conn, slurmdb_user_rec_t *user,
                               slurmdb_assoc_cond_t *assoc_cond, slurmdb_assoc_rec_t *assoc);

/* Make the users coordinators of the accounts named in acct_list, or stop them being so. */
int slurmdb_coord_add(void *db_conn, list_t *acct_list, slurmdb_user_cond_t *user_cond);
list_t *slurmdb_coord_remove(void *db_conn, list_t *acct_list, slurmdb_user_cond_t *user_cond);

/* Release the objects above. */
void slurmdb_destroy_user_rec(void *object);
void slurmdb_free_user_rec_members(slurmdb_user_rec_t *user);
void slurmdb_destroy_user_cond(void *object);
void slurmdb_destroy_coord_rec(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_USER_H */
