/* The history of nodes: when they were out of service, and which cloud instances they ran on. */
#ifndef SLURM_DB_EVENT_H
#define SLURM_DB_EVENT_H

#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Whether an event is a change in a cluster's size or in a node's state. */
typedef enum {
	SLURMDB_EVENT_ALL,
	SLURMDB_EVENT_CLUSTER,
	SLURMDB_EVENT_NODE,
} slurmdb_event_type_t;

/* In cond_flags: only the events that have not ended. */
#define SLURMDB_EVENT_COND_OPEN SLURM_BIT(0)

/* An event. */
typedef struct {
	char *cluster;
	char *cluster_nodes;
	uint16_t event_type; /* slurmdb_event_type_t */
	char *node_name;
	time_t period_end; /* 0 while it lasts */
	time_t period_start;
	char *reason;
	uint32_t reason_uid;
	uint32_t state; /* enum node_states and flags */
	char *tres_str;
} slurmdb_event_rec_t;

/* Selects events. */
typedef struct {
	list_t *cluster_list;
	uint32_t cond_flags;
	uint32_t cpus_max;
	uint32_t cpus_min;
	uint16_t event_type; /* slurmdb_event_type_t */
	list_t *format_list;
	char *node_list;
	time_t period_end;
	time_t period_start;
	list_t *reason_list;
	list_t *reason_uid_list;
	list_t *state_list;
} slurmdb_event_cond_t;

/* A period in which a node ran on one cloud instance. */
typedef struct {
	char *cluster;
	char *extra;
	char *instance_id;
	char *instance_type;
	char *node_name;
	time_t time_end;
	time_t time_start;
} slurmdb_instance_rec_t;

/* Selects instances. */
typedef struct {
	list_t *cluster_list;
	list_t *extra_list;
	list_t *format_list;
	list_t *instance_id_list;
	list_t *instance_type_list;
	char *node_list;
	time_t time_end;
	time_t time_start;
} slurmdb_instance_cond_t;

/* Fetch slurmdb_event_rec_t and slurmdb_instance_rec_t. */
list_t *slurmdb_events_get(void *db_conn, slurmdb_event_cond_t *event_cond);
list_t *slurmdb_instances_get(void *db_conn, slurmdb_instance_cond_t *instance_cond);

/* Prepare and release the objects above. */
void slurmdb_init_instance_rec(slurmdb_instance_rec_t *instance);
void slurmdb_destroy_event_rec(void *object);
void slurmdb_destroy_event_cond(void *object);
void slurmdb_destroy_instance_rec(void *object);
void slurmdb_destroy_instance_cond(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_EVENT_H */
