/* Triggers: programs that the controller runs when an event occurs. */
#ifndef SLURM_API_TRIGGER_H
#define SLURM_API_TRIGGER_H

#include <slurm/api/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The trigger stays set after it fires. */
#define TRIGGER_FLAG_PERM 0x1

/* What a trigger watches. */
#define TRIGGER_RES_TYPE_JOB       0x01
#define TRIGGER_RES_TYPE_NODE      0x02
#define TRIGGER_RES_TYPE_SLURMCTLD 0x03
#define TRIGGER_RES_TYPE_SLURMDBD  0x04
#define TRIGGER_RES_TYPE_DATABASE  0x05
#define TRIGGER_RES_TYPE_OTHER     0x07

/*
 * The events that fire it. PRI is the primary and BU the backup; RES_OP is resuming operation,
 * RES_CTRL resuming control and AS_CTRL assuming it.
 */
#define TRIGGER_TYPE_UP                 SLURM_BIT(0)
#define TRIGGER_TYPE_DOWN               SLURM_BIT(1)
#define TRIGGER_TYPE_FAIL               SLURM_BIT(2)
#define TRIGGER_TYPE_TIME               SLURM_BIT(3)
#define TRIGGER_TYPE_FINI               SLURM_BIT(4)
#define TRIGGER_TYPE_RECONFIG           SLURM_BIT(5)
#define TRIGGER_TYPE_IDLE               SLURM_BIT(7)
#define TRIGGER_TYPE_DRAINED            SLURM_BIT(8)
#define TRIGGER_TYPE_PRI_CTLD_FAIL      SLURM_BIT(9)
#define TRIGGER_TYPE_PRI_CTLD_RES_OP    SLURM_BIT(10)
#define TRIGGER_TYPE_PRI_CTLD_RES_CTRL  SLURM_BIT(11)
#define TRIGGER_TYPE_PRI_CTLD_ACCT_FULL SLURM_BIT(12)
#define TRIGGER_TYPE_BU_CTLD_FAIL       SLURM_BIT(13)
#define TRIGGER_TYPE_BU_CTLD_RES_OP     SLURM_BIT(14)
#define TRIGGER_TYPE_BU_CTLD_AS_CTRL    SLURM_BIT(15)
#define TRIGGER_TYPE_PRI_DBD_FAIL       SLURM_BIT(16)
#define TRIGGER_TYPE_PRI_DBD_RES_OP     SLURM_BIT(17)
#define TRIGGER_TYPE_PRI_DB_FAIL        SLURM_BIT(18)
#define TRIGGER_TYPE_PRI_DB_RES_OP      SLURM_BIT(19)
#define TRIGGER_TYPE_BURST_BUFFER       SLURM_BIT(20)
#define TRIGGER_TYPE_DRAINING           SLURM_BIT(21)
#define TRIGGER_TYPE_RESUME             SLURM_BIT(22)

/* A trigger. Start from slurm_init_trigger_msg. */
typedef struct trigger_info {
	uint16_t flags; /* TRIGGER_FLAG_PERM */
	uint32_t trig_id;
	uint16_t res_type;    /* TRIGGER_RES_TYPE_* */
	char *res_id;         /* A job id or a host list */
	uint32_t control_inx; /* Which controller */
	uint32_t trig_type;   /* TRIGGER_TYPE_* */
	uint16_t offset;      /* Seconds after the event, plus 0x8000 */
	uint32_t user_id;
	char *program;
} trigger_info_t;

/* A set of triggers. */
typedef struct trigger_info_msg {
	uint32_t record_count;
	trigger_info_t *trigger_array;
} trigger_info_msg_t;

/* Handlers for events in the accounting service. */
typedef struct {
	void (*acct_full)(void);
	void (*dbd_fail)(void);
	void (*dbd_resumed)(void);
	void (*db_fail)(void);
	void (*db_resumed)(void);
} slurm_trigger_callbacks_t;

/* Marks every member as not set. */
void slurm_init_trigger_msg(trigger_info_t *trigger);

/* Registers a trigger. */
int slurm_set_trigger(trigger_info_t *trigger);

/* Removes the triggers that have the trig_id, job or user_id given. */
int slurm_clear_trigger(trigger_info_t *trigger);

/* Reports that an event has occurred, which fires the triggers that wait for it. */
int slurm_pull_trigger(trigger_info_t *trigger);

/* Loads the triggers. On success, the caller releases *resp. */
int slurm_get_triggers(trigger_info_msg_t **resp);
void slurm_free_trigger_msg(trigger_info_msg_t *msg);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_TRIGGER_H */
