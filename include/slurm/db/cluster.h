/* The clusters that accounting knows. */
#ifndef SLURM_DB_CLUSTER_H
#define SLURM_DB_CLUSTER_H

#include <pthread.h>

#include <slurm/api/job_desc.h>
#include <slurm/db/common.h>
#include <slurm/db/tres.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a cluster is for: large jobs, many jobs, or both. */
typedef enum {
	SLURMDB_CLASS_NONE,
	SLURMDB_CLASS_CAPABILITY,
	SLURMDB_CLASS_CAPACITY,
	SLURMDB_CLASS_CAPAPACITY,
} slurmdb_classification_type_t;

/* A classification word is one of those values, and a flag for secret work. */
#define SLURMDB_CLASS_BASE      0x00ff
#define SLURMDB_CLASSIFIED_FLAG 0x0100

/* The flags of a cluster. */
typedef enum {
	CLUSTER_FLAG_NONE = 0x0000,
	CLUSTER_FLAG_REGISTER = 0x0001,
	CLUSTER_FLAG_DELETED = 0x0002,
	CLUSTER_FLAG_MULTSD = 0x0080, /* May run several node daemons on a host */
	CLUSTER_FLAG_FED = 0x0800,    /* In a federation */
	CLUSTER_FLAG_EXT = 0x1000,    /* Its main accounting is elsewhere */
} slurmdb_cluster_flags_t;

/* A cluster's base state in its federation. */
enum cluster_fed_states {
	CLUSTER_FED_STATE_NA,
	CLUSTER_FED_STATE_ACTIVE,
	CLUSTER_FED_STATE_INACTIVE,
};

/* A federation state word is one base state and any of the two flags. */
#define CLUSTER_FED_STATE_BASE   0x000f
#define CLUSTER_FED_STATE_FLAGS  0xfff0
#define CLUSTER_FED_STATE_DRAIN  0x0010
#define CLUSTER_FED_STATE_REMOVE 0x0020

/* A cluster's place in a federation. */
typedef struct {
	list_t *feature_list;
	uint32_t id;
	char *name;     /* Of the federation */
	void *recv;     /* Not for clients */
	void *send;     /* Not for clients */
	uint32_t state; /* CLUSTER_FED_STATE_* */
	bool sync_recvd;
	bool sync_sent;
} slurmdb_cluster_fed_t;

/* A cluster, known to the calls as slurmdb_cluster_rec_t. */
struct slurmdb_cluster_rec {
	list_t *accounting_list; /* slurmdb_cluster_accounting_rec_t */
	uint16_t classification;
	time_t comm_fail_time;
	slurm_addr_t control_addr;
	char *control_host;
	uint32_t control_port;
	uint16_t dimensions;
	int *dim_size;
	uint16_t id;
	slurmdb_cluster_fed_t fed;
	slurmdb_cluster_flags_t flags;
	pthread_mutex_t lock; /* Not for clients */
	char *name;
	char *nodes;
	slurmdb_assoc_rec_t *root_assoc;
	uint16_t rpc_version;
	list_t *send_rpc; /* Not for clients */
	char *tres_str;
};

/* Selects clusters. */
typedef struct {
	uint16_t classification;
	list_t *cluster_list;
	list_t *federation_list;
	slurmdb_cluster_flags_t flags;
	list_t *format_list;
	list_t *rpc_version_list;
	time_t usage_end;
	time_t usage_start;
	uint16_t with_deleted;
	uint16_t with_usage;
} slurmdb_cluster_cond_t;

/* How one resource of a cluster spent one period. Each figure is units times seconds. */
typedef struct {
	uint64_t alloc_secs;
	uint64_t down_secs;
	uint64_t idle_secs;
	uint64_t over_secs;  /* Committed beyond what there was */
	uint64_t pdown_secs; /* Down as planned */
	time_t period_start;
	uint64_t plan_secs; /* Idle while jobs were waiting */
	slurmdb_tres_rec_t tres_rec;
} slurmdb_cluster_accounting_rec_t;

/* The cluster that the calls of slurm.h address, or NULL for the local one. Borrowed. */
extern slurmdb_cluster_rec_t *working_cluster_rec;

/* Add, fetch, change and remove slurmdb_cluster_rec_t. */
int slurmdb_clusters_add(void *db_conn, list_t *cluster_list);
list_t *slurmdb_clusters_get(void *db_conn, slurmdb_cluster_cond_t *cluster_cond);
list_t *slurmdb_clusters_modify(void *db_conn, slurmdb_cluster_cond_t *cluster_cond,
                                slurmdb_cluster_rec_t *cluster);
list_t *slurmdb_clusters_remove(void *db_conn, slurmdb_cluster_cond_t *cluster_cond);

/* The clusters with these comma-separated names, or "all", ready to be working_cluster_rec. */
list_t *slurmdb_get_info_cluster(char *cluster_names);

/* Find which of the clusters named would start a job first. The caller releases *cluster_rec. */
int slurmdb_get_first_avail_cluster(job_desc_msg_t *req, char *cluster_names,
                                    slurmdb_cluster_rec_t **cluster_rec);
int slurmdb_get_first_het_job_cluster(list_t *descs, char *cluster_names,
                                      slurmdb_cluster_rec_t **cluster_rec);

/* Prepare and release the objects above. */
void slurmdb_init_cluster_rec(slurmdb_cluster_rec_t *cluster, bool free_it);
void slurmdb_init_cluster_cond(slurmdb_cluster_cond_t *cluster_cond, bool free_it);
void slurmdb_destroy_cluster_accounting_rec(void *object);
void slurmdb_destroy_cluster_rec(void *object);
void slurmdb_destroy_cluster_cond(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_CLUSTER_H */
