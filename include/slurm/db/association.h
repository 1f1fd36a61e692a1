/* Associations: the tree of accounts and users on a cluster, with their shares and limits. */
#ifndef SLURM_DB_ASSOCIATION_H
#define SLURM_DB_ASSOCIATION_H

#include <slurm/db/common.h>
#include <slurm/db/tres.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of an association. */
typedef enum {
	ASSOC_FLAG_NONE = 0x000000,
	ASSOC_FLAG_DELETED = 0x000001,
	ASSOC_FLAG_NO_UPDATE = 0x000002,
	ASSOC_FLAG_EXACT = 0x000004,
	ASSOC_FLAG_USER_COORD_NO = 0x000008, /* In a change, clears USER_COORD */
	ASSOC_FLAG_BASE = 0x00ffff,
	ASSOC_FLAG_USER_COORD = 0x010000, /* The account's users are its coordinators */
	ASSOC_FLAG_BLOCK_ADD = 0x020000,
} slurmdb_assoc_flags_t;

/* In shares_raw: take the fair share of the parent. */
#define SLURMDB_FS_USE_PARENT 0x7fffffff

/* The flags of a slurmdb_assoc_cond_t. */
#define ASSOC_COND_FLAG_WITH_DELETED  SLURM_BIT(0)
#define ASSOC_COND_FLAG_WITH_USAGE    SLURM_BIT(1)
#define ASSOC_COND_FLAG_ONLY_DEFS     SLURM_BIT(2) /* Only users' default associations */
#define ASSOC_COND_FLAG_RAW_QOS       SLURM_BIT(3) /* QOS as stored, not as inherited */
#define ASSOC_COND_FLAG_SUB_ACCTS     SLURM_BIT(4) /* The accounts beneath too */
#define ASSOC_COND_FLAG_WOPI          SLURM_BIT(5) /* Without the parent's identity */
#define ASSOC_COND_FLAG_WOPL          SLURM_BIT(6) /* Without the parent's limits */
#define ASSOC_COND_FLAG_QOS_USAGE     SLURM_BIT(7)
#define ASSOC_COND_FLAG_WITH_NG_USAGE SLURM_BIT(8)

/* What slurmdb_problems_get can find. */
typedef enum {
	SLURMDB_PROBLEM_NOT_SET,
	SLURMDB_PROBLEM_ACCT_NO_ASSOC,
	SLURMDB_PROBLEM_ACCT_NO_USERS,
	SLURMDB_PROBLEM_USER_NO_ASSOC,
	SLURMDB_PROBLEM_USER_NO_UID,
} slurmdb_problem_type_t;

/* Selects associations. */
typedef struct {
	list_t *acct_list;
	list_t *cluster_list;
	list_t *def_qos_id_list;
	uint32_t flags; /* ASSOC_COND_FLAG_* */
	list_t *format_list;
	list_t *id_list;
	list_t *parent_acct_list;
	list_t *partition_list;
	list_t *qos_list;
	time_t usage_end;
	time_t usage_start;
	list_t *user_list;
} slurmdb_assoc_cond_t;

/*
 * An account on a cluster, or a user in such an account. A grp_ limit binds it and all beneath it
 * together; pj is for each job and pn for each node. A _ctld member is the TRES string before it as
 * an array, and only records from the controller have those.
 */
struct slurmdb_assoc_rec {
	list_t *accounting_list; /* slurmdb_accounting_rec_t */
	char *acct;
	struct slurmdb_assoc_rec *assoc_next;    /* Not for clients */
	struct slurmdb_assoc_rec *assoc_next_id; /* Not for clients */
	slurmdb_bf_usage_t *bf_usage;
	char *cluster;
	char *comment;
	uint32_t def_qos_id;
	slurmdb_assoc_flags_t flags;
	uint32_t grp_jobs;
	uint32_t grp_jobs_accrue;
	uint32_t grp_submit_jobs;
	char *grp_tres;
	uint64_t *grp_tres_ctld;
	char *grp_tres_mins;
	uint64_t *grp_tres_mins_ctld;
	char *grp_tres_run_mins;
	uint64_t *grp_tres_run_mins_ctld;
	uint32_t grp_wall; /* Minutes */
	uint32_t id;
	uint16_t is_def; /* 1 for the user's default */
	slurmdb_assoc_usage_t *leaf_usage;
	char *lineage; /* Its path from the root */
	uint32_t max_jobs;
	uint32_t max_jobs_accrue;
	uint32_t max_submit_jobs;
	char *max_tres_mins_pj;
	uint64_t *max_tres_mins_ctld;
	char *max_tres_run_mins;
	uint64_t *max_tres_run_mins_ctld;
	char *max_tres_pj;
	uint64_t *max_tres_ctld;
	char *max_tres_pn;
	uint64_t *max_tres_pn_ctld;
	uint32_t max_wall_pj; /* Minutes */
	uint32_t min_prio_thresh;
	char *parent_acct;
	uint32_t parent_id;
	char *partition;
	uint32_t priority;
	list_t *qos_list; /* Ids as strings; "+" or "-" adds or removes */
	uint32_t shares_raw;
	uint32_t uid;
	slurmdb_assoc_usage_t *usage;
	char *user;                   /* NULL for the account itself */
	slurmdb_user_rec_t *user_rec; /* Borrowed */
};

/* What an association is using now, and its standing in fair share. */
struct slurmdb_assoc_usage {
	uint32_t accrue_cnt;   /* Jobs that are gaining age priority */
	list_t *children_list; /* Borrowed slurmdb_assoc_rec_t */
	bitstr_t *grp_node_bitmap;
	uint16_t *grp_node_job_cnt;
	uint64_t *grp_used_tres;
	uint64_t *grp_used_tres_run_secs;
	double grp_used_wall; /* Seconds */
	double fs_factor;
	uint32_t level_shares;                 /* The sum over it and its siblings */
	slurmdb_assoc_rec_t *parent_assoc_ptr; /* Borrowed */
	double priority_norm;
	slurmdb_assoc_rec_t *fs_assoc_ptr; /* Borrowed: its parent for fair share */
	double shares_norm;
	uint32_t tres_cnt; /* Length of the TRES arrays */
	long double usage_efctv;
	long double usage_norm;
	long double usage_raw; /* Billing-seconds, after decay */
	long double *usage_tres_raw;
	uint32_t used_jobs;
	uint32_t used_submit_jobs;
	long double level_fs;
	bitstr_t *valid_qos; /* By QOS id */
};

/* How many of an association's or a user's jobs backfill tried in its last cycle. */
struct slurmdb_bf_usage {
	uint64_t count;
	time_t last_sched;
};

/* Describes an association to create for each combination of the names listed. */
typedef struct {
	list_t *acct_list;
	slurmdb_assoc_rec_t assoc; /* The settings that each one gets */
	list_t *cluster_list;
	char *default_acct;
	list_t *partition_list;
	list_t *user_list;
	list_t *wckey_list;
} slurmdb_add_assoc_cond_t;

/* An association and those beneath it. */
typedef struct {
	slurmdb_assoc_rec_t *assoc; /* Borrowed */
	char *key;
	char *sort_name;
	list_t *children; /* slurmdb_hierarchical_rec_t */
} slurmdb_hierarchical_rec_t;

/* A name, and the indented form in which a tree shows it. */
typedef struct {
	char *name;
	char *print_name;
	char *spaces;
	uint16_t user;
} slurmdb_print_tree_t;

/* Add, fetch, change and remove slurmdb_assoc_rec_t. */
int slurmdb_associations_add(void *db_conn, list_t *assoc_list);
list_t *slurmdb_associations_get(void *db_conn, slurmdb_assoc_cond_t *assoc_cond);
list_t *slurmdb_associations_modify(void *db_conn, slurmdb_assoc_cond_t *assoc_cond,
                                    slurmdb_assoc_rec_t *assoc);
list_t *slurmdb_associations_remove(void *db_conn, slurmdb_assoc_cond_t *assoc_cond);

/* Finds inconsistencies. Each is a slurmdb_assoc_rec_t whose id is a slurmdb_problem_type_t. */
list_t *slurmdb_problems_get(void *db_conn, slurmdb_assoc_cond_t *assoc_cond);

/*
 * Arrange associations with each parent before its children, or as a list of
 * slurmdb_hierarchical_rec_t. The caller destroys the new list, which borrows the records.
 */
list_t *slurmdb_get_hierarchical_sorted_assoc_list(list_t *assoc_list);
list_t *slurmdb_get_acct_hierarchical_rec_list(list_t *assoc_list);

/* name, indented to sit beneath parent. tree_list remembers it, and owns the result. */
char *slurmdb_tree_name_get(char *name, char *parent, list_t *tree_list);

/* Prepare and release the objects above. */
void slurmdb_init_assoc_rec(slurmdb_assoc_rec_t *assoc, bool free_it);
void slurmdb_init_add_assoc_cond(slurmdb_add_assoc_cond_t *add_assoc, bool free_it);
void slurmdb_destroy_assoc_rec(void *object);
void slurmdb_free_assoc_rec_members(slurmdb_assoc_rec_t *assoc);
void slurmdb_destroy_assoc_usage(void *object);
void slurmdb_destroy_assoc_cond(void *object);
void slurmdb_destroy_bf_usage(void *object);
void slurmdb_destroy_bf_usage_members(void *object);
void slurmdb_destroy_add_assoc_cond(void *object);
void slurmdb_free_add_assoc_cond_members(slurmdb_add_assoc_cond_t *add_assoc);
void slurmdb_destroy_hierarchical_rec(void *object);
void slurmdb_destroy_print_tree(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_ASSOCIATION_H */
