/* Reading, creating and changing reservations. */
#ifndef SLURM_API_RESERVATION_H
#define SLURM_API_RESERVATION_H

#include <slurm/api/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of a reservation. In an update, a NO_ flag turns its namesake off. */
#define RESERVE_FLAG_MAINT         SLURM_BIT(0)
#define RESERVE_FLAG_NO_MAINT      SLURM_BIT(1)
#define RESERVE_FLAG_DAILY         SLURM_BIT(2)
#define RESERVE_FLAG_NO_DAILY      SLURM_BIT(3)
#define RESERVE_FLAG_WEEKLY        SLURM_BIT(4)
#define RESERVE_FLAG_NO_WEEKLY     SLURM_BIT(5)
#define RESERVE_FLAG_IGN_JOBS      SLURM_BIT(6) /* Take nodes even if jobs are on them */
#define RESERVE_FLAG_NO_IGN_JOB    SLURM_BIT(7)
#define RESERVE_FLAG_ANY_NODES     SLURM_BIT(8)
#define RESERVE_FLAG_NO_ANY_NODES  SLURM_BIT(9)
#define RESERVE_FLAG_STATIC        SLURM_BIT(10) /* Never swap a node for another */
#define RESERVE_FLAG_NO_STATIC     SLURM_BIT(11)
#define RESERVE_FLAG_PART_NODES    SLURM_BIT(12) /* All the partition's nodes */
#define RESERVE_FLAG_NO_PART_NODES SLURM_BIT(13)
#define RESERVE_FLAG_OVERLAP       SLURM_BIT(14)
#define RESERVE_FLAG_SPEC_NODES    SLURM_BIT(15) /* The nodes were given by name */
#define RESERVE_FLAG_TIME_FLOAT    SLURM_BIT(17) /* The start stays a fixed time ahead */
#define RESERVE_FLAG_REPLACE       SLURM_BIT(18) /* Replace nodes as jobs take them */
#define RESERVE_FLAG_ALL_NODES     SLURM_BIT(19)
#define RESERVE_FLAG_PURGE_COMP    SLURM_BIT(20) /* End once it has no jobs */
#define RESERVE_FLAG_WEEKDAY       SLURM_BIT(21)
#define RESERVE_FLAG_NO_WEEKDAY    SLURM_BIT(22)
#define RESERVE_FLAG_WEEKEND       SLURM_BIT(23)
#define RESERVE_FLAG_NO_WEEKEND    SLURM_BIT(24)
#define RESERVE_FLAG_FLEX          SLURM_BIT(25) /* Its jobs may run outside it */
#define RESERVE_FLAG_NO_FLEX       SLURM_BIT(26)
#define RESERVE_FLAG_DUR_PLUS      SLURM_BIT(27) /* Add duration to the present one */
#define RESERVE_FLAG_DUR_MINUS     SLURM_BIT(28) /* Subtract it */
#define RESERVE_FLAG_NO_HOLD_JOBS  SLURM_BIT(29) /* Do not hold its jobs when it ends */
#define RESERVE_FLAG_REPLACE_DOWN  SLURM_BIT(30)
#define RESERVE_FLAG_NO_PURGE_COMP SLURM_BIT(31)
#define RESERVE_FLAG_MAGNETIC      SLURM_BIT(32) /* Draws in jobs that did not name it */
#define RESERVE_FLAG_NO_MAGNETIC   SLURM_BIT(33)
#define RESERVE_FLAG_SKIP          SLURM_BIT(34) /* Skip the next occurrence */
#define RESERVE_FLAG_HOURLY        SLURM_BIT(35)
#define RESERVE_FLAG_NO_HOURLY     SLURM_BIT(36)
#define RESERVE_FLAG_GRES_REQ      SLURM_BIT(37)
#define RESERVE_TRES_PER_NODE      SLURM_BIT(38)
#define RESERVE_FLAG_USER_DEL      SLURM_BIT(39) /* Its users may delete it */
#define RESERVE_FLAG_NO_USER_DEL   SLURM_BIT(40)
#define RESERVE_FLAG_SCHED_FAILED  SLURM_BIT(41)
#define RESERVE_FLAG_FORCE_START   SLURM_BIT(42)

/* Any of the flags that make a reservation repeat. */
#define RESERVE_REOCCURRING                                                                        \
	(RESERVE_FLAG_HOURLY | RESERVE_FLAG_DAILY | RESERVE_FLAG_WEEKLY | RESERVE_FLAG_WEEKDAY |   \
	 RESERVE_FLAG_WEEKEND)

/* The cores reserved on one node. */
typedef struct resv_core_spec {
	char *node_name;
	char *core_id; /* As ranges, such as "0-3,8" */
} resv_core_spec_t;

/* A reservation. */
typedef struct reserve_info {
	char *accounts;
	char *allowed_parts;
	char *burst_buffer;
	char *comment;
	uint32_t core_cnt;
	uint32_t core_spec_cnt;
	resv_core_spec_t *core_spec;
	time_t end_time;
	char *features;
	uint64_t flags; /* RESERVE_FLAG_* */
	char *groups;
	char *licenses;
	uint32_t max_start_delay; /* Seconds */
	char *name;
	uint32_t node_cnt;
	int32_t *node_inx; /* Pairs of first and last node index, then -1 */
	char *node_list;
	char *partition;
	uint32_t purge_comp_time; /* Seconds */
	char *qos;
	time_t start_time;
	char *tres_str;
	char *users;
} reserve_info_t;

/* A set of reservations. */
typedef struct reserve_info_msg {
	time_t last_update;
	uint32_t record_count;
	reserve_info_t *reservation_array;
} reserve_info_msg_t;

/* A new reservation, or a change to one. Start from slurm_init_resv_desc_msg. */
typedef struct resv_desc_msg {
	char *accounts;
	char *allowed_parts;
	char *burst_buffer;
	char *comment;
	uint32_t core_cnt;
	uint32_t duration; /* Minutes; an alternative to end_time */
	time_t end_time;
	char *features;
	uint64_t flags; /* RESERVE_FLAG_* */
	char *groups;
	void *job_ptr; /* Not for clients */
	char *licenses;
	uint32_t max_start_delay; /* Seconds */
	char *name;               /* NULL to have a new one named */
	uint32_t node_cnt;
	char *node_list;
	char *partition;
	uint32_t purge_comp_time; /* Seconds */
	char *qos;
	time_t start_time;
	time_t time_force;
	char *tres_str;
	char *users;
} resv_desc_msg_t;

/* The name that a new reservation was given. */
typedef struct reserve_response_msg {
	char *name;
} reserve_response_msg_t;

/* The reservation to delete. */
typedef struct reservation_name_msg {
	char *name;
} reservation_name_msg_t;

/* Loads every reservation. On success, the caller releases *resp. */
int slurm_load_reservations(time_t update_time, reserve_info_msg_t **resp);
void slurm_free_reservation_info_msg(reserve_info_msg_t *reservations);

/* Format reservations as "scontrol show reservation" does. The caller frees the string. */
void slurm_print_reservation_info_msg(FILE *out, reserve_info_msg_t *reservations, int one_liner);
void slurm_print_reservation_info(FILE *out, reserve_info_t *reservation, int one_liner);
char *slurm_sprint_reservation_info(reserve_info_t *reservation, int one_liner);

/* Marks every member as not set. */
void slurm_init_resv_desc_msg(resv_desc_msg_t *resv_msg);

/* Creates a reservation and returns its name, for the caller to free. */
char *slurm_create_reservation(resv_desc_msg_t *resv_msg);

/* Change or remove the reservation named. */
int slurm_update_reservation(resv_desc_msg_t *resv_msg);
int slurm_delete_reservation(reservation_name_msg_t *resv_msg);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_RESERVATION_H */
