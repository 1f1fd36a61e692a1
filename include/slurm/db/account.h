/* Accounts: the groups to which jobs are charged. */
#ifndef SLURM_DB_ACCOUNT_H
#define SLURM_DB_ACCOUNT_H

#include <slurm/db/association.h>
#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of an account, and of a condition on accounts. */
typedef enum {
	SLURMDB_ACCT_FLAG_NONE = 0x000000,
	SLURMDB_ACCT_FLAG_DELETED = 0x000001,
	SLURMDB_ACCT_FLAG_WASSOC = 0x000002,        /* Fetch its associations too */
	SLURMDB_ACCT_FLAG_WCOORD = 0x000004,        /* Fetch its coordinators too */
	SLURMDB_ACCT_FLAG_USER_COORD_NO = 0x000008, /* In a change, clears USER_COORD */
	SLURMDB_ACCT_FLAG_BASE = 0x00ffff,
	SLURMDB_ACCT_FLAG_USER_COORD = 0x010000, /* Its users are its coordinators */
} slurmdb_acct_flags_t;

/* An account. */
typedef struct {
	list_t *assoc_list;   /* slurmdb_assoc_rec_t */
	list_t *coordinators; /* slurmdb_coord_rec_t */
	char *description;
	slurmdb_acct_flags_t flags;
	char *name;
	char *organization;
} slurmdb_account_rec_t;

/* Selects accounts. Their names go in the acct_list of assoc_cond. */
typedef struct {
	slurmdb_assoc_cond_t *assoc_cond;
	list_t *description_list;
	slurmdb_acct_flags_t flags;
	list_t *organization_list;
} slurmdb_account_cond_t;

/* Add, fetch, change and remove slurmdb_account_rec_t. */
int slurmdb_accounts_add(void *db_conn, list_t *acct_list);
list_t *slurmdb_accounts_get(void *db_conn, slurmdb_account_cond_t *acct_cond);
list_t *slurmdb_accounts_modify(void *db_conn, slurmdb_account_cond_t *acct_cond,
                                slurmdb_account_rec_t *acct);
list_t *slurmdb_accounts_remove(void *db_conn, slurmdb_account_cond_t *acct_cond);

/* Adds accounts with their associations. Returns a summary for the caller to free; sets errno. */
char *slurmdb_accounts_add_cond(void *db_conn, slurmdb_add_assoc_cond_t *add_assoc,
                                slurmdb_account_rec_t *acct);

/* Release the objects above. */
void slurmdb_destroy_account_rec(void *object);
void slurmdb_destroy_account_cond(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_ACCOUNT_H */
