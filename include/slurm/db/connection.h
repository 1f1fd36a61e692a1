/* Connecting to the accounting service and administering it. */
#ifndef SLURM_DB_CONNECTION_H
#define SLURM_DB_CONNECTION_H

#include <slurm/api/controller.h>
#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The state of a connection. */
#define DB_CONN_FLAG_CLUSTER_DEL SLURM_BIT(0)
#define DB_CONN_FLAG_ROLLBACK    SLURM_BIT(1)
#define DB_CONN_FLAG_FEDUPDATE   SLURM_BIT(2)

/* The kinds of change that accounting announces to controllers. */
typedef enum {
	SLURMDB_UPDATE_NOTSET,
	SLURMDB_ADD_USER,
	SLURMDB_ADD_ASSOC,
	SLURMDB_ADD_COORD,
	SLURMDB_MODIFY_USER,
	SLURMDB_MODIFY_ASSOC,
	SLURMDB_REMOVE_USER,
	SLURMDB_REMOVE_ASSOC,
	SLURMDB_REMOVE_COORD,
	SLURMDB_ADD_QOS,
	SLURMDB_REMOVE_QOS,
	SLURMDB_MODIFY_QOS,
	SLURMDB_ADD_WCKEY,
	SLURMDB_REMOVE_WCKEY,
	SLURMDB_MODIFY_WCKEY,
	SLURMDB_ADD_CLUSTER,
	SLURMDB_REMOVE_CLUSTER,
	SLURMDB_REMOVE_ASSOC_USAGE,
	SLURMDB_ADD_RES,
	SLURMDB_REMOVE_RES,
	SLURMDB_MODIFY_RES,
	SLURMDB_UPDATE_QOS_USAGE,
	SLURMDB_ADD_TRES,
	SLURMDB_UPDATE_FEDS,
} slurmdb_update_type_t;

/* One such announcement. */
typedef struct {
	list_t *objects; /* Records of the kind that type implies */
	uint16_t type;   /* slurmdb_update_type_t */
} slurmdb_update_object_t;

/* The periods over which usage is summed. */
enum {
	DBD_ROLLUP_HOUR,
	DBD_ROLLUP_DAY,
	DBD_ROLLUP_MONTH,
	DBD_ROLLUP_COUNT, /* The number of periods */
};

/* The cost of summing a cluster's usage, by DBD_ROLLUP_* period. Durations are in microseconds. */
typedef struct {
	char *cluster_name;
	uint16_t count[3];
	time_t timestamp[3];
	uint64_t time_last[3];
	uint64_t time_max[3];
	uint64_t time_total[3];
} slurmdb_rollup_stats_t;

/* The requests of one type, or from one user. Durations are in microseconds. */
typedef struct {
	uint32_t cnt;
	uint32_t id; /* The type, or the user's id */
	uint64_t time;
	uint64_t time_ave;
} slurmdb_rpc_obj_t;

/* The service's counters since time_start. */
typedef struct {
	slurmdb_rollup_stats_t *dbd_rollup_stats;
	list_t *rollup_stats; /* slurmdb_rollup_stats_t */
	list_t *rpc_list;     /* slurmdb_rpc_obj_t */
	time_t time_start;
	list_t *user_list; /* slurmdb_rpc_obj_t */
} slurmdb_stats_rec_t;

/* Opens a connection. persist_conn_flags, unless NULL, receives the service's flags. */
void *slurmdb_connection_get(uint16_t *persist_conn_flags);

/* Makes the connection's changes permanent, or if commit is false discards them. */
int slurmdb_connection_commit(void *db_conn, bool commit);

/* Closes the connection, discarding what was not committed, and sets *db_conn to NULL. */
int slurmdb_connection_close(void **db_conn);

/* Succeeds if the service on host answers. */
int slurmdb_ping(char *host);

/* Pings the primary and the backup. The caller frees the array, which ends with a NULL hostname. */
slurmdbd_ping_t *slurmdb_ping_all(void);

/* Have the service read its configuration again, or stop. */
int slurmdb_reconfig(void *db_conn);
int slurmdb_shutdown(void *db_conn);

/* The service's settings, as a list of name and value pairs. */
list_t *slurmdb_config_get(void *db_conn);

/* Read the counters, for the caller to release, or set them to zero. */
int slurmdb_get_stats(void *db_conn, slurmdb_stats_rec_t **stats);
int slurmdb_clear_stats(void *db_conn);

/* Fills the accounting_list of an association, cluster or wckey; type says which record is. */
int slurmdb_usage_get(void *db_conn, void *record, int type, time_t start, time_t end);

/* Sums the usage between two times again, and with archive_data archives and purges as well. */
int slurmdb_usage_roll(void *db_conn, time_t start, time_t end, uint16_t archive_data,
                       list_t **rollup_stats);

/* Release the objects above. */
void slurmdb_destroy_update_object(void *object);
void slurmdb_destroy_rollup_stats(void *object);
void slurmdb_destroy_rpc_obj(void *object);
void slurmdb_destroy_stats_rec(void *object);
void slurmdb_free_stats_rec_members(void *object);

/* Releases a message that carries the controller's copy of the accounting records. */
void slurmdb_free_assoc_mgr_state_msg(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_CONNECTION_H */
