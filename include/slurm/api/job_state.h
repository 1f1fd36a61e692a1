/* The states and flags of a job. */
#ifndef SLURM_API_JOB_STATE_H
#define SLURM_API_JOB_STATE_H

#include <slurm/api/common.h>

/* The base state. JOB_COMPLETE and those after it mean that the job has ended. */
enum job_states {
	JOB_PENDING,
	JOB_RUNNING,
	JOB_SUSPENDED,
	JOB_COMPLETE, /* Exited with status 0 */
	JOB_CANCELLED,
	JOB_FAILED,
	JOB_TIMEOUT,
	JOB_NODE_FAIL,
	JOB_PREEMPTED,
	JOB_BOOT_FAIL,
	JOB_DEADLINE,
	JOB_OOM, /* Ran out of memory */
	JOB_END, /* Not a state: the number of states */
};

/* A state word is one base state and any of the flags below. */
#define JOB_STATE_BASE  0xff
#define JOB_STATE_FLAGS 0xffffff00

#define JOB_LAUNCH_FAILED SLURM_BIT(8)
#define JOB_GETENV_FAILED SLURM_BIT(9)  /* The login environment could not be read */
#define JOB_REQUEUE       SLURM_BIT(10) /* Being requeued */
#define JOB_REQUEUE_HOLD  SLURM_BIT(11) /* Requeued and held */
#define JOB_SPECIAL_EXIT  SLURM_BIT(12) /* Requeued and held, marked as a special exit */
#define JOB_RESIZING      SLURM_BIT(13)
#define JOB_CONFIGURING   SLURM_BIT(14) /* Its nodes are not ready yet */
#define JOB_COMPLETING    SLURM_BIT(15) /* Its nodes are cleaning up */
#define JOB_STOPPED       SLURM_BIT(16) /* Stopped by a signal; keeps its CPUs */
#define JOB_RECONFIG_FAIL SLURM_BIT(17)
#define JOB_POWER_UP_NODE SLURM_BIT(18) /* Its nodes are powering up */
#define JOB_REVOKED       SLURM_BIT(19) /* Started on another cluster */
#define JOB_REQUEUE_FED   SLURM_BIT(20)
#define JOB_RESV_DEL_HOLD SLURM_BIT(21) /* Held because its reservation was deleted */
#define JOB_SIGNALING     SLURM_BIT(22)
#define JOB_STAGE_OUT     SLURM_BIT(23) /* Its burst buffer is being copied out */
#define JOB_EXPEDITING    SLURM_BIT(24)

/*
 * Job flags, in the bitflags of a request or a record. Some carry a user's options; the rest are
 * the scheduler's own notes, which clients should not set.
 */
#define KILL_INV_DEP                SLURM_BIT(0) /* --kill-on-invalid-dep=yes */
#define NO_KILL_INV_DEP             SLURM_BIT(1) /* --kill-on-invalid-dep=no */
#define HAS_STATE_DIR               SLURM_BIT(2)
#define BACKFILL_TEST               SLURM_BIT(3)
#define GRES_ENFORCE_BIND           SLURM_BIT(4) /* --gres-flags=enforce-binding */
#define TEST_NOW_ONLY               SLURM_BIT(5)
#define JOB_SEND_ENV                SLURM_BIT(6)
#define GRACE_PREEMPT               SLURM_BIT(7)
#define SPREAD_JOB                  SLURM_BIT(8) /* --spread-job */
#define USE_MIN_NODES               SLURM_BIT(9) /* --use-min-nodes */
#define JOB_KILL_HURRY              SLURM_BIT(10)
#define TRES_STR_CALC               SLURM_BIT(11)
#define SIB_JOB_FLUSH               SLURM_BIT(12)
#define HET_JOB_FLAG                SLURM_BIT(13)
#define JOB_NTASKS_SET              SLURM_BIT(14) /* The user gave a task count */
#define JOB_CPUS_SET                SLURM_BIT(15) /* The user gave CPUs per task */
#define BF_WHOLE_NODE_TEST          SLURM_BIT(16)
#define TOP_PRIO_TMP                SLURM_BIT(17)
#define JOB_ACCRUE_OVER             SLURM_BIT(18)
#define GRES_DISABLE_BIND           SLURM_BIT(19) /* --gres-flags=disable-binding */
#define JOB_WAS_RUNNING             SLURM_BIT(20)
#define RESET_ACCRUE_TIME           SLURM_BIT(21)
#define CRON_JOB                    SLURM_BIT(22) /* Submitted from a crontab */
#define JOB_MEM_SET                 SLURM_BIT(23) /* The user gave a memory size */
#define EXTERNAL_JOB                SLURM_BIT(24)
#define USE_DEFAULT_ACCT            SLURM_BIT(25) /* The user named no account */
#define USE_DEFAULT_PART            SLURM_BIT(26) /* The user named no partition */
#define USE_DEFAULT_QOS             SLURM_BIT(27) /* The user named no QOS */
#define USE_DEFAULT_WCKEY           SLURM_BIT(28) /* The user named no wckey */
#define JOB_DEPENDENT               SLURM_BIT(29)
#define JOB_MAGNETIC                SLURM_BIT(30)
#define JOB_PART_ASSIGNED           SLURM_BIT(31)
#define BACKFILL_SCHED              SLURM_BIT(32) /* Started by backfill */
#define BACKFILL_LAST               SLURM_BIT(33)
#define TASKS_CHANGED               SLURM_BIT(34)
#define JOB_SEND_SCRIPT             SLURM_BIT(35)
#define RESET_LIC_TASK              SLURM_BIT(36)
#define RESET_LIC_JOB               SLURM_BIT(37)
#define GRES_ONE_TASK_PER_SHARING   SLURM_BIT(38)
#define GRES_MULT_TASKS_PER_SHARING SLURM_BIT(39)
#define GRES_ALLOW_TASK_SHARING     SLURM_BIT(40)
#define STEPMGR_ENABLED             SLURM_BIT(41)
#define HETJOB_PURGE                SLURM_BIT(42)
#define SPREAD_SEGMENTS             SLURM_BIT(43)
#define CONSOLIDATE_SEGMENTS        SLURM_BIT(44)
#define EXPEDITED_REQUEUE           SLURM_BIT(45)
#define NEED_MORE_FEATURES          SLURM_BIT(46)

/* A flag of a job array: one of its tasks has been requeued. */
#define ARRAY_TASK_REQUEUED 0x1

/* The kinds of entry in a job's accounting history. */
enum job_acct_types {
	JOB_START,
	JOB_STEP,
	JOB_SUSPEND,
	JOB_TERMINATED,
};

#endif /* SLURM_API_JOB_STATE_H */
