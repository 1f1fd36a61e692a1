/* The history of reservations. */
#ifndef SLURM_DB_RESERVATION_H
#define SLURM_DB_RESERVATION_H

#include <slurm/db/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A reservation, over a period in which it did not change. */
typedef struct {
	char *assocs; /* The ids of the associations that may use it */
	char *cluster;
	char *comment;
	uint64_t flags; /* RESERVE_FLAG_* */
	uint32_t id;
	char *name;
	char *nodes;
	char *node_inx; /* Node indexes, as ranges */
	time_t time_end;
	time_t time_force;
	time_t time_start;
	time_t time_start_prev;
	char *tres_str;
	double unused_wall; /* Seconds */
	list_t *tres_list;  /* slurmdb_tres_rec_t */
} slurmdb_reservation_rec_t;

/* Selects reservations. */
typedef struct {
	list_t *cluster_list;
	uint64_t flags;
	list_t *format_list;
	list_t *id_list;
	list_t *name_list;
	char *nodes;
	time_t time_end;
	time_t time_start;
	uint16_t with_usage;
} slurmdb_reservation_cond_t;

/* Fetches slurmdb_reservation_rec_t. */
list_t *slurmdb_reservations_get(void *db_conn, slurmdb_reservation_cond_t *resv_cond);

/* Release the objects above. */
void slurmdb_destroy_reservation_rec(void *object);
void slurmdb_destroy_reservation_cond(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_RESERVATION_H */
