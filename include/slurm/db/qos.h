/* Qualities of service (QOS): named sets of limits, priority and rights of preemption. */
#ifndef SLURM_DB_QOS_H
#define SLURM_DB_QOS_H

#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of a QOS. The last three say how a change applies the others. */
typedef enum {
	QOS_FLAG_NONE = 0x00000000,
	QOS_FLAG_PART_MIN_NODE = 0x00000001,   /* May override the partition's limit */
	QOS_FLAG_PART_MAX_NODE = 0x00000002,   /* Likewise */
	QOS_FLAG_PART_TIME_LIMIT = 0x00000004, /* Likewise */
	QOS_FLAG_ENFORCE_USAGE_THRES = 0x00000008,
	QOS_FLAG_NO_RESERVE = 0x00000010, /* Backfill keeps no nodes for its jobs */
	QOS_FLAG_REQ_RESV = 0x00000020,
	QOS_FLAG_DENY_LIMIT = 0x00000040,    /* Refuse a job over a limit */
	QOS_FLAG_OVER_PART_QOS = 0x00000080, /* Overrides the partition's QOS */
	QOS_FLAG_NO_DECAY = 0x00000100,
	QOS_FLAG_USAGE_FACTOR_SAFE = 0x00000200,
	QOS_FLAG_RELATIVE = 0x00000400, /* Limits are percentages */
	QOS_FLAG_RELATIVE_SET = 0x00000800,
	QOS_FLAG_PART_QOS = 0x00001000,
	QOS_FLAG_DELETED = 0x00002000,
	QOS_FLAG_BASE = 0x0fffffff,
	QOS_FLAG_NOTSET = 0x10000000,
	QOS_FLAG_ADD = 0x20000000,
	QOS_FLAG_REMOVE = 0x40000000,
} slurmdb_qos_flags_t;

/* What one account or one user is using under a QOS. */
typedef struct {
	uint32_t accrue_cnt;
	char *acct;
	uint32_t jobs;
	uint32_t submit_jobs;
	uint64_t *tres;
	uint64_t *tres_run_secs;
	bitstr_t *node_bitmap;
	uint16_t *node_job_cnt;
	uint32_t uid;
} slurmdb_used_limits_t;

/* What all the jobs of a QOS are using. */
typedef struct {
	uint32_t accrue_cnt;
	list_t *acct_limit_list; /* slurmdb_used_limits_t */
	list_t *job_list;        /* Not for clients */
	bitstr_t *grp_node_bitmap;
	uint16_t *grp_node_job_cnt;
	uint32_t grp_used_jobs;
	uint32_t grp_used_submit_jobs;
	uint64_t *grp_used_tres;
	uint64_t *grp_used_tres_run_secs;
	double grp_used_wall; /* Seconds */
	double norm_priority;
	uint32_t tres_cnt; /* Length of the TRES arrays */
	long double usage_raw;
	long double *usage_tres_raw;
	list_t *user_limit_list; /* slurmdb_used_limits_t */
} slurmdb_qos_usage_t;

/*
 * A QOS. A grp_ limit binds all its jobs together; pa is for each account, pj each job, pn each
 * node and pu each user. A _ctld member is the TRES string before it as an array, and only records
 * from the controller have those.
 */
typedef struct {
	time_t blocked_until;
	char *description;
	uint32_t id;
	slurmdb_qos_flags_t flags;
	uint32_t grace_time; /* Seconds */
	uint32_t grp_jobs_accrue;
	uint32_t grp_jobs;
	uint32_t grp_submit_jobs;
	char *grp_tres;
	uint64_t *grp_tres_ctld;
	char *grp_tres_mins;
	uint64_t *grp_tres_mins_ctld;
	char *grp_tres_run_mins;
	uint64_t *grp_tres_run_mins_ctld;
	uint32_t grp_wall;   /* Minutes */
	double limit_factor; /* Scales the association's TRES limits */
	uint32_t max_jobs_pa;
	uint32_t max_jobs_pu;
	uint32_t max_jobs_accrue_pa;
	uint32_t max_jobs_accrue_pu;
	uint32_t max_submit_jobs_pa;
	uint32_t max_submit_jobs_pu;
	char *max_tres_mins_pj;
	uint64_t *max_tres_mins_pj_ctld;
	char *max_tres_pa;
	uint64_t *max_tres_pa_ctld;
	char *max_tres_pj;
	uint64_t *max_tres_pj_ctld;
	char *max_tres_pn;
	uint64_t *max_tres_pn_ctld;
	char *max_tres_pu;
	uint64_t *max_tres_pu_ctld;
	char *max_tres_run_mins_pa;
	uint64_t *max_tres_run_mins_pa_ctld;
	char *max_tres_run_mins_pu;
	uint64_t *max_tres_run_mins_pu_ctld;
	uint32_t max_wall_pj; /* Minutes */
	uint32_t min_prio_thresh;
	char *min_tres_pj;
	uint64_t *min_tres_pj_ctld;
	char *name;
	bitstr_t *preempt_bitstr;     /* Those it may preempt, by id */
	list_t *preempt_list;         /* A change to that set, as strings */
	uint16_t preempt_mode;        /* PREEMPT_MODE_* */
	uint32_t preempt_exempt_time; /* Seconds */
	uint32_t priority;
	uint64_t *relative_tres_cnt;
	slurmdb_qos_usage_t *usage;
	double usage_factor; /* Scales what its jobs are charged */
	double usage_thres;
} slurmdb_qos_rec_t;

/* The flag of a slurmdb_qos_cond_t. */
#define QOS_COND_FLAG_WITH_DELETED SLURM_BIT(0)

/* Selects qualities of service. */
typedef struct {
	list_t *description_list;
	uint16_t flags;
	list_t *id_list;
	list_t *format_list;
	list_t *name_list;
	uint16_t preempt_mode; /* PREEMPT_MODE_* */
} slurmdb_qos_cond_t;

/* Add, fetch, change and remove slurmdb_qos_rec_t. */
int slurmdb_qos_add(void *db_conn, list_t *qos_list);
list_t *slurmdb_qos_get(void *db_conn, slurmdb_qos_cond_t *qos_cond);
list_t *slurmdb_qos_modify(void *db_conn, slurmdb_qos_cond_t *qos_cond, slurmdb_qos_rec_t *qos);
list_t *slurmdb_qos_remove(void *db_conn, slurmdb_qos_cond_t *qos_cond);

/* Prepares a record, with init_val (NO_VAL or INFINITE) in each numeric limit. */
void slurmdb_init_qos_rec(slurmdb_qos_rec_t *qos, bool free_it, uint32_t init_val);

/* Release the objects above. */
void slurmdb_destroy_qos_rec(void *object);
void slurmdb_free_qos_rec_members(slurmdb_qos_rec_t *qos);
void slurmdb_destroy_qos_usage(void *object);
void slurmdb_destroy_qos_cond(void *object);
void slurmdb_destroy_used_limits(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_QOS_H */
