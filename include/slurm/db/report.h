/* Summaries of usage, as sreport shows them. Each tres_list holds slurmdb_tres_rec_t. */
#ifndef SLURM_DB_REPORT_H
#define SLURM_DB_REPORT_H

#include <slurm/db/association.h>
#include <slurm/db/common.h>
#include <slurm/db/job.h>
#include <slurm/db/user.h>
#include <slurm/db/wckey.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The order of a report's rows. */
typedef enum {
	SLURMDB_REPORT_SORT_TIME,
	SLURMDB_REPORT_SORT_NAME,
} slurmdb_report_sort_t;

/* The unit of a report's times. _PER adds the percentage. */
typedef enum {
	SLURMDB_REPORT_TIME_SECS,
	SLURMDB_REPORT_TIME_MINS,
	SLURMDB_REPORT_TIME_HOURS,
	SLURMDB_REPORT_TIME_PERCENT,
	SLURMDB_REPORT_TIME_SECS_PER,
	SLURMDB_REPORT_TIME_MINS_PER,
	SLURMDB_REPORT_TIME_HOURS_PER,
} slurmdb_report_time_format_t;

/* The usage of one association. */
typedef struct {
	char *acct;
	char *cluster;
	uint32_t id;
	uint32_t id_alt;
	char *parent_acct;
	list_t *tres_list;
	char *user;
} slurmdb_report_assoc_rec_t;

/* The usage of one user. */
typedef struct {
	char *acct;
	list_t *acct_list;  /* Account names */
	list_t *assoc_list; /* slurmdb_report_assoc_rec_t */
	char *name;
	char *partition;
	list_t *tres_list;
	uid_t uid;
} slurmdb_report_user_rec_t;

/* The usage of one cluster. */
typedef struct {
	list_t *accounting_list;
	list_t *assoc_list; /* slurmdb_report_assoc_rec_t */
	char *name;
	list_t *tres_list;
	list_t *user_list; /* slurmdb_report_user_rec_t */
} slurmdb_report_cluster_rec_t;

/* The jobs in one range of sizes. */
typedef struct {
	uint32_t count;
	list_t *jobs;
	uint32_t min_size;
	uint32_t max_size;
	list_t *tres_list;
} slurmdb_report_job_grouping_t;

/* The jobs of one account or wckey, by size. */
typedef struct {
	char *acct;
	uint32_t count;
	list_t *groups; /* slurmdb_report_job_grouping_t */
	char *lineage;
	list_t *tres_list;
} slurmdb_report_acct_grouping_t;

/* The jobs of one cluster, by account or wckey. */
typedef struct {
	list_t *acct_list; /* slurmdb_report_acct_grouping_t */
	char *cluster;
	uint32_t count;
	list_t *tres_list;
} slurmdb_report_cluster_grouping_t;

/* Usage broken down as the name says. Each returns a list of slurmdb_report_cluster_rec_t. */
list_t *slurmdb_report_cluster_account_by_user(void *db_conn, slurmdb_assoc_cond_t *assoc_cond);
list_t *slurmdb_report_cluster_user_by_account(void *db_conn, slurmdb_assoc_cond_t *assoc_cond);
list_t *slurmdb_report_cluster_wckey_by_user(void *db_conn, slurmdb_wckey_cond_t *wckey_cond);
list_t *slurmdb_report_cluster_user_by_wckey(void *db_conn, slurmdb_wckey_cond_t *wckey_cond);

/* The heaviest users, in the same form. group_accounts gives a user one row for all accounts. */
list_t *slurmdb_report_user_top_usage(void *db_conn, slurmdb_user_cond_t *user_cond,
                                      bool group_accounts);

/*
 * Usage by size of job, as a list of slurmdb_report_cluster_grouping_t. grouping_list has the
 * boundaries between sizes, as strings. flat_view keeps each account apart from its parent;
 * acct_as_parent reports on the children of the accounts selected.
 */
list_t *slurmdb_report_job_sizes_grouped_by_account(void *db_conn, slurmdb_job_cond_t *job_cond,
                                                    list_t *grouping_list, bool flat_view,
                                                    bool acct_as_parent);
list_t *slurmdb_report_job_sizes_grouped_by_wckey(void *db_conn, slurmdb_job_cond_t *job_cond,
                                                  list_t *grouping_list);
list_t *slurmdb_report_job_sizes_grouped_by_account_then_wckey(void *db_conn,
                                                               slurmdb_job_cond_t *job_cond,
                                                               list_t *grouping_list,
                                                               bool flat_view, bool acct_as_parent);

/* Release the objects above. */
void slurmdb_destroy_report_assoc_rec(void *object);
void slurmdb_destroy_report_user_rec(void *object);
void slurmdb_destroy_report_cluster_rec(void *object);
void slurmdb_destroy_report_job_grouping(void *object);
void slurmdb_destroy_report_acct_grouping(void *object);
void slurmdb_destroy_report_cluster_grouping(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_REPORT_H */
