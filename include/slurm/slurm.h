/* The client interface to the controller. */
#ifndef SLURM_SLURM_H
#define SLURM_SLURM_H

#include <inttypes.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SLURM_BIT(n) (UINT64_C(1) << (n))
#define SLURM_ID_HASH(job, step) (((uint64_t)(step) << 32) + (uint32_t)(job))
#define SLURM_ID_HASH_JOB_ID(hash) ((uint32_t)(hash))
#define SLURM_ID_HASH_STEP_ID(hash) ((uint32_t)((uint64_t)(hash) >> 32))
#define SLURM_ID_HASH_LEGACY(hash) (SLURM_ID_HASH_STEP_ID(hash) * UINT64_C(10000000000) + SLURM_ID_HASH_JOB_ID(hash))
#define SLURM_STEP_ID_INITIALIZER ((slurm_step_id_t){ 0, NO_VAL, NO_VAL, NO_VAL })
#define SLURM_SELECTED_STEP_INITIALIZER { NULL, NO_VAL, NO_VAL, { 0, NO_VAL, NO_VAL, NO_VAL } }
#define SLURM_STEP_IO_FDS_INITIALIZER { { 0, INFINITE, INFINITE }, { 1, INFINITE, INFINITE }, { 2, INFINITE, INFINITE } }
#define KILL_JOB_MSG_INITIALIZER { .signal = 9, .state = JOB_END, .user_id = 99 }
#ifndef HOST_NAME_MAX
#define HOST_NAME_MAX 64
#endif
#define INFINITE8                         0xff
#define INFINITE16                        0xffff
#define INFINITE                          0xffffffff
#define INFINITE64                        0xffffffffffffffff
#define NO_VAL8                           0xfe
#define NO_VAL16                          0xfffe
#define NO_VAL                            0xfffffffe
#define NO_VAL64                          0xfffffffffffffffe
#define NO_CONSUME_VAL64                  0xfffffffffffffffd
#define MAX_VAL8                          0xf0
#define MAX_VAL16                         0xfff0
#define MAX_VAL                           0xfffffff0
#define MAX_VAL64                         0xfffffffffffffff0
#define MAX_TASKS_PER_NODE                512
#define MAX_JOB_ID                        0x3ffffff
#define MAX_FED_JOB_ID                    0xfffffffd
#define MAX_HET_JOB_COMPONENTS            128
#define MAX_FED_CLUSTERS                  63
#define MAX_JOB_SIZE_BITMAP               16384
#define MAX_SLURM_NODES                   65536
#define SLURM_MAX_NORMAL_STEP_ID          0xfffffff0
#define SLURM_PENDING_STEP                0xfffffffd
#define SLURM_EXTERN_CONT                 0xfffffffc
#define SLURM_BATCH_SCRIPT                0xfffffffb
#define SLURM_INTERACTIVE_STEP            0xfffffffa
#define DEFAULT_EIO_SHUTDOWN_WAIT         60
#define JOB_STATE_BASE                    0xff
#define JOB_STATE_FLAGS                   0xffffff00
#define JOB_LAUNCH_FAILED                 SLURM_BIT(8)
#define JOB_GETENV_FAILED                 SLURM_BIT(9)
#define JOB_REQUEUE                       SLURM_BIT(10)
#define JOB_REQUEUE_HOLD                  SLURM_BIT(11)
#define JOB_SPECIAL_EXIT                  SLURM_BIT(12)
#define JOB_RESIZING                      SLURM_BIT(13)
#define JOB_CONFIGURING                   SLURM_BIT(14)
#define JOB_COMPLETING                    SLURM_BIT(15)
#define JOB_STOPPED                       SLURM_BIT(16)
#define JOB_RECONFIG_FAIL                 SLURM_BIT(17)
#define JOB_POWER_UP_NODE                 SLURM_BIT(18)
#define JOB_REVOKED                       SLURM_BIT(19)
#define JOB_REQUEUE_FED                   SLURM_BIT(20)
#define JOB_RESV_DEL_HOLD                 SLURM_BIT(21)
#define JOB_SIGNALING                     SLURM_BIT(22)
#define JOB_STAGE_OUT                     SLURM_BIT(23)
#define JOB_EXPEDITING                    SLURM_BIT(24)
#define READY_JOB_FATAL                   (-2)
#define READY_JOB_ERROR                   (-1)
#define READY_NODE_STATE                  SLURM_BIT(0)
#define READY_JOB_STATE                   SLURM_BIT(1)
#define READY_PROLOG_STATE                SLURM_BIT(2)
#define MAIL_JOB_BEGIN                    SLURM_BIT(0)
#define MAIL_JOB_END                      SLURM_BIT(1)
#define MAIL_JOB_FAIL                     SLURM_BIT(2)
#define MAIL_JOB_REQUEUE                  SLURM_BIT(3)
#define MAIL_JOB_TIME100                  SLURM_BIT(4)
#define MAIL_JOB_TIME90                   SLURM_BIT(5)
#define MAIL_JOB_TIME80                   SLURM_BIT(6)
#define MAIL_JOB_TIME50                   SLURM_BIT(7)
#define MAIL_JOB_STAGE_OUT                SLURM_BIT(8)
#define MAIL_ARRAY_TASKS                  SLURM_BIT(9)
#define MAIL_INVALID_DEPEND               SLURM_BIT(10)
#define PARSE_FLAGS_IGNORE_NEW            SLURM_BIT(0)
#define PARSE_FLAGS_CHECK_PERMISSIONS     SLURM_BIT(1)
#define PARSE_FLAGS_INCLUDE_ONLY          SLURM_BIT(2)
#define ARRAY_TASK_REQUEUED               0x1
#define NICE_OFFSET                       0x80000000
#define PARTITION_SUBMIT                  0x1
#define PARTITION_SCHED                   0x2
#define PARTITION_DOWN                    0x1
#define PARTITION_UP                      0x3
#define PARTITION_DRAIN                   0x2
#define PARTITION_INACTIVE                0x0
#define PARTITION_ENFORCE_NONE            0
#define PARTITION_ENFORCE_ALL             1
#define PARTITION_ENFORCE_ANY             2
#define ACCT_GATHER_PROFILE_NOT_SET       0x0
#define ACCT_GATHER_PROFILE_NONE          SLURM_BIT(0)
#define ACCT_GATHER_PROFILE_ENERGY        SLURM_BIT(1)
#define ACCT_GATHER_PROFILE_TASK          SLURM_BIT(2)
#define ACCT_GATHER_PROFILE_LUSTRE        SLURM_BIT(3)
#define ACCT_GATHER_PROFILE_NETWORK       SLURM_BIT(4)
#define ACCT_GATHER_PROFILE_ALL           0xffffffff
#define SLURM_DIST_STATE_BASE             0xffff
#define SLURM_DIST_STATE_FLAGS            0xff0000
#define SLURM_DIST_PACK_NODES             0x800000
#define SLURM_DIST_NO_PACK_NODES          0x400000
#define SLURM_DIST_NODEMASK               0xf00f
#define SLURM_DIST_SOCKMASK               0xf0f0
#define SLURM_DIST_COREMASK               0xff00
#define SLURM_DIST_NODESOCKMASK           0xf0ff
#define OPEN_MODE_APPEND                  1
#define OPEN_MODE_TRUNCATE                2
#define CPU_BIND_T_TO_MASK                0x1e
#define CPU_BIND_T_AUTO_TO_MASK           0x34000
#define CPU_BIND_T_MASK                   0xfe0
#define CPU_BIND_T_TASK_PARAMS_MASK       0xc0000
#define CPU_FREQ_RANGE_FLAG               0x80000000
#define CPU_FREQ_LOW                      0x80000001
#define CPU_FREQ_MEDIUM                   0x80000002
#define CPU_FREQ_HIGH                     0x80000003
#define CPU_FREQ_HIGHM1                   0x80000004
#define CPU_FREQ_CONSERVATIVE             0x88000000
#define CPU_FREQ_ONDEMAND                 0x84000000
#define CPU_FREQ_PERFORMANCE              0x82000000
#define CPU_FREQ_POWERSAVE                0x81000000
#define CPU_FREQ_USERSPACE                0x80800000
#define CPU_FREQ_SCHEDUTIL                0x80400000
#define CPU_FREQ_GOV_MASK                 0x8ff00000
#define MEM_BIND_TYPE_MASK                0x3e
#define MEM_BIND_TYPE_FLAGS_MASK          0xc0
#define NODE_STATE_BASE                   0xf
#define NODE_STATE_FLAGS                  0xfffffff0
#define NODE_STATE_EXTERNAL               SLURM_BIT(4)
#define NODE_STATE_RES                    SLURM_BIT(5)
#define NODE_STATE_UNDRAIN                SLURM_BIT(6)
#define NODE_STATE_CLOUD                  SLURM_BIT(7)
#define NODE_RESUME                       SLURM_BIT(8)
#define NODE_STATE_DRAIN                  SLURM_BIT(9)
#define NODE_STATE_COMPLETING             SLURM_BIT(10)
#define NODE_STATE_NO_RESPOND             SLURM_BIT(11)
#define NODE_STATE_POWERED_DOWN           SLURM_BIT(12)
#define NODE_STATE_FAIL                   SLURM_BIT(13)
#define NODE_STATE_POWERING_UP            SLURM_BIT(14)
#define NODE_STATE_MAINT                  SLURM_BIT(15)
#define NODE_STATE_REBOOT_REQUESTED       SLURM_BIT(16)
#define NODE_STATE_REBOOT_CANCEL          SLURM_BIT(17)
#define NODE_STATE_POWERING_DOWN          SLURM_BIT(18)
#define NODE_STATE_DYNAMIC_FUTURE         SLURM_BIT(19)
#define NODE_STATE_REBOOT_ISSUED          SLURM_BIT(20)
#define NODE_STATE_PLANNED                SLURM_BIT(21)
#define NODE_STATE_INVALID_REG            SLURM_BIT(22)
#define NODE_STATE_POWER_DOWN             SLURM_BIT(23)
#define NODE_STATE_POWER_UP               SLURM_BIT(24)
#define NODE_STATE_POWER_DRAIN            SLURM_BIT(25)
#define NODE_STATE_DYNAMIC_NORM           SLURM_BIT(26)
#define NODE_STATE_BLOCKED                SLURM_BIT(27)
#define NODE_CERT_TOKEN_SET               SLURM_BIT(0)
#define SHOW_ALL                          SLURM_BIT(0)
#define SHOW_DETAIL                       SLURM_BIT(1)
#define SHOW_MIXED                        SLURM_BIT(3)
#define SHOW_LOCAL                        SLURM_BIT(4)
#define SHOW_SIBLING                      SLURM_BIT(5)
#define SHOW_FEDERATION                   SLURM_BIT(6)
#define SHOW_FUTURE                       SLURM_BIT(7)
#define MEM_PER_CPU                       SLURM_BIT(63)
#define SHARED_FORCE                      0x8000
#define PRIVATE_DATA_JOBS                 SLURM_BIT(0)
#define PRIVATE_DATA_NODES                SLURM_BIT(1)
#define PRIVATE_DATA_PARTITIONS           SLURM_BIT(2)
#define PRIVATE_DATA_USAGE                SLURM_BIT(3)
#define PRIVATE_DATA_USERS                SLURM_BIT(4)
#define PRIVATE_DATA_ACCOUNTS             SLURM_BIT(5)
#define PRIVATE_DATA_RESERVATIONS         SLURM_BIT(6)
#define PRIVATE_DATA_EVENTS               SLURM_BIT(8)
#define PRIORITY_RESET_NONE               0x0
#define PRIORITY_RESET_NOW                0x1
#define PRIORITY_RESET_DAILY              0x2
#define PRIORITY_RESET_WEEKLY             0x3
#define PRIORITY_RESET_MONTHLY            0x4
#define PRIORITY_RESET_QUARTERLY          0x5
#define PRIORITY_RESET_YEARLY             0x6
#define PROP_PRIO_OFF                     0x0
#define PROP_PRIO_ON                      0x1
#define PROP_PRIO_NICER                   0x2
#define PRIORITY_FLAGS_ACCRUE_ALWAYS      SLURM_BIT(0)
#define PRIORITY_FLAGS_MAX_TRES           SLURM_BIT(1)
#define PRIORITY_FLAGS_SIZE_RELATIVE      SLURM_BIT(2)
#define PRIORITY_FLAGS_DEPTH_OBLIVIOUS    SLURM_BIT(3)
#define PRIORITY_FLAGS_CALCULATE_RUNNING  SLURM_BIT(4)
#define PRIORITY_FLAGS_FAIR_TREE          SLURM_BIT(5)
#define PRIORITY_FLAGS_INCR_ONLY          SLURM_BIT(6)
#define PRIORITY_FLAGS_NO_NORMAL_ASSOC    SLURM_BIT(7)
#define PRIORITY_FLAGS_NO_NORMAL_PART     SLURM_BIT(8)
#define PRIORITY_FLAGS_NO_NORMAL_QOS      SLURM_BIT(9)
#define PRIORITY_FLAGS_NO_NORMAL_TRES     SLURM_BIT(10)
#define PRIORITY_FLAGS_MAX_TRES_GRES      SLURM_BIT(11)
#define KILL_INV_DEP                      SLURM_BIT(0)
#define NO_KILL_INV_DEP                   SLURM_BIT(1)
#define HAS_STATE_DIR                     SLURM_BIT(2)
#define BACKFILL_TEST                     SLURM_BIT(3)
#define GRES_ENFORCE_BIND                 SLURM_BIT(4)
#define TEST_NOW_ONLY                     SLURM_BIT(5)
#define JOB_SEND_ENV                      SLURM_BIT(6)
#define GRACE_PREEMPT                     SLURM_BIT(7)
#define SPREAD_JOB                        SLURM_BIT(8)
#define USE_MIN_NODES                     SLURM_BIT(9)
#define JOB_KILL_HURRY                    SLURM_BIT(10)
#define TRES_STR_CALC                     SLURM_BIT(11)
#define SIB_JOB_FLUSH                     SLURM_BIT(12)
#define HET_JOB_FLAG                      SLURM_BIT(13)
#define JOB_NTASKS_SET                    SLURM_BIT(14)
#define JOB_CPUS_SET                      SLURM_BIT(15)
#define BF_WHOLE_NODE_TEST                SLURM_BIT(16)
#define TOP_PRIO_TMP                      SLURM_BIT(17)
#define JOB_ACCRUE_OVER                   SLURM_BIT(18)
#define GRES_DISABLE_BIND                 SLURM_BIT(19)
#define JOB_WAS_RUNNING                   SLURM_BIT(20)
#define RESET_ACCRUE_TIME                 SLURM_BIT(21)
#define CRON_JOB                          SLURM_BIT(22)
#define JOB_MEM_SET                       SLURM_BIT(23)
#define EXTERNAL_JOB                      SLURM_BIT(24)
#define USE_DEFAULT_ACCT                  SLURM_BIT(25)
#define USE_DEFAULT_PART                  SLURM_BIT(26)
#define USE_DEFAULT_QOS                   SLURM_BIT(27)
#define USE_DEFAULT_WCKEY                 SLURM_BIT(28)
#define JOB_DEPENDENT                     SLURM_BIT(29)
#define JOB_MAGNETIC                      SLURM_BIT(30)
#define JOB_PART_ASSIGNED                 SLURM_BIT(31)
#define BACKFILL_SCHED                    SLURM_BIT(32)
#define BACKFILL_LAST                     SLURM_BIT(33)
#define TASKS_CHANGED                     SLURM_BIT(34)
#define JOB_SEND_SCRIPT                   SLURM_BIT(35)
#define RESET_LIC_TASK                    SLURM_BIT(36)
#define RESET_LIC_JOB                     SLURM_BIT(37)
#define GRES_ONE_TASK_PER_SHARING         SLURM_BIT(38)
#define GRES_MULT_TASKS_PER_SHARING       SLURM_BIT(39)
#define GRES_ALLOW_TASK_SHARING           SLURM_BIT(40)
#define STEPMGR_ENABLED                   SLURM_BIT(41)
#define HETJOB_PURGE                      SLURM_BIT(42)
#define SPREAD_SEGMENTS                   SLURM_BIT(43)
#define CONSOLIDATE_SEGMENTS              SLURM_BIT(44)
#define EXPEDITED_REQUEUE                 SLURM_BIT(45)
#define NEED_MORE_FEATURES                SLURM_BIT(46)
#define X11_FORWARD_ALL                   0x1
#define X11_FORWARD_BATCH                 0x2
#define X11_FORWARD_FIRST                 0x4
#define X11_FORWARD_LAST                  0x8
#define ALLOC_SID_ADMIN_HOLD              0x1
#define ALLOC_SID_USER_HOLD               0x2
#define JOB_SHARED_NONE                   0x0
#define JOB_SHARED_OK                     0x1
#define JOB_SHARED_USER                   0x2
#define JOB_SHARED_MCS                    0x3
#define JOB_SHARED_TOPO                   0x4
#define CORE_SPEC_THREAD                  0x8000
#define JOB_DEF_CPU_PER_GPU               0x1
#define JOB_DEF_MEM_PER_GPU               0x2
#define PART_FLAG_DEFAULT                 SLURM_BIT(0)
#define PART_FLAG_HIDDEN                  SLURM_BIT(1)
#define PART_FLAG_NO_ROOT                 SLURM_BIT(2)
#define PART_FLAG_ROOT_ONLY               SLURM_BIT(3)
#define PART_FLAG_REQ_RESV                SLURM_BIT(4)
#define PART_FLAG_LLN                     SLURM_BIT(5)
#define PART_FLAG_EXCLUSIVE_USER          SLURM_BIT(6)
#define PART_FLAG_PDOI                    SLURM_BIT(7)
#define PART_FLAG_DEFAULT_CLR             SLURM_BIT(8)
#define PART_FLAG_HIDDEN_CLR              SLURM_BIT(9)
#define PART_FLAG_NO_ROOT_CLR             SLURM_BIT(10)
#define PART_FLAG_ROOT_ONLY_CLR           SLURM_BIT(11)
#define PART_FLAG_REQ_RESV_CLR            SLURM_BIT(12)
#define PART_FLAG_LLN_CLR                 SLURM_BIT(13)
#define PART_FLAG_EXC_USER_CLR            SLURM_BIT(14)
#define PART_FLAG_PDOI_CLR                SLURM_BIT(15)
#define PART_FLAG_EXCLUSIVE_TOPO          SLURM_BIT(16)
#define PART_FLAG_EXC_TOPO_CLR            SLURM_BIT(17)
#define PART_FLAG_SCHED_FAILED            SLURM_BIT(18)
#define PART_FLAG_SCHED_CLEARED           SLURM_BIT(19)
#define RESERVE_FLAG_MAINT                SLURM_BIT(0)
#define RESERVE_FLAG_NO_MAINT             SLURM_BIT(1)
#define RESERVE_FLAG_DAILY                SLURM_BIT(2)
#define RESERVE_FLAG_NO_DAILY             SLURM_BIT(3)
#define RESERVE_FLAG_WEEKLY               SLURM_BIT(4)
#define RESERVE_FLAG_NO_WEEKLY            SLURM_BIT(5)
#define RESERVE_FLAG_IGN_JOBS             SLURM_BIT(6)
#define RESERVE_FLAG_NO_IGN_JOB           SLURM_BIT(7)
#define RESERVE_FLAG_ANY_NODES            SLURM_BIT(8)
#define RESERVE_FLAG_NO_ANY_NODES         SLURM_BIT(9)
#define RESERVE_FLAG_STATIC               SLURM_BIT(10)
#define RESERVE_FLAG_NO_STATIC            SLURM_BIT(11)
#define RESERVE_FLAG_PART_NODES           SLURM_BIT(12)
#define RESERVE_FLAG_NO_PART_NODES        SLURM_BIT(13)
#define RESERVE_FLAG_OVERLAP              SLURM_BIT(14)
#define RESERVE_FLAG_SPEC_NODES           SLURM_BIT(15)
#define RESERVE_FLAG_TIME_FLOAT           SLURM_BIT(17)
#define RESERVE_FLAG_REPLACE              SLURM_BIT(18)
#define RESERVE_FLAG_ALL_NODES            SLURM_BIT(19)
#define RESERVE_FLAG_PURGE_COMP           SLURM_BIT(20)
#define RESERVE_FLAG_WEEKDAY              SLURM_BIT(21)
#define RESERVE_FLAG_NO_WEEKDAY           SLURM_BIT(22)
#define RESERVE_FLAG_WEEKEND              SLURM_BIT(23)
#define RESERVE_FLAG_NO_WEEKEND           SLURM_BIT(24)
#define RESERVE_FLAG_FLEX                 SLURM_BIT(25)
#define RESERVE_FLAG_NO_FLEX              SLURM_BIT(26)
#define RESERVE_FLAG_DUR_PLUS             SLURM_BIT(27)
#define RESERVE_FLAG_DUR_MINUS            SLURM_BIT(28)
#define RESERVE_FLAG_NO_HOLD_JOBS         SLURM_BIT(29)
#define RESERVE_FLAG_REPLACE_DOWN         SLURM_BIT(30)
#define RESERVE_FLAG_NO_PURGE_COMP        SLURM_BIT(31)
#define RESERVE_FLAG_MAGNETIC             SLURM_BIT(32)
#define RESERVE_FLAG_NO_MAGNETIC          SLURM_BIT(33)
#define RESERVE_FLAG_SKIP                 SLURM_BIT(34)
#define RESERVE_FLAG_HOURLY               SLURM_BIT(35)
#define RESERVE_FLAG_NO_HOURLY            SLURM_BIT(36)
#define RESERVE_FLAG_GRES_REQ             SLURM_BIT(37)
#define RESERVE_TRES_PER_NODE             SLURM_BIT(38)
#define RESERVE_FLAG_USER_DEL             SLURM_BIT(39)
#define RESERVE_FLAG_NO_USER_DEL          SLURM_BIT(40)
#define RESERVE_FLAG_SCHED_FAILED         SLURM_BIT(41)
#define RESERVE_FLAG_FORCE_START          SLURM_BIT(42)
#define RESERVE_REOCCURRING               UINT64_C(0x800a00014)
#define DEBUG_FLAG_SELECT_TYPE            SLURM_BIT(0)
#define DEBUG_FLAG_STEPS                  SLURM_BIT(1)
#define DEBUG_FLAG_TRIGGERS               SLURM_BIT(2)
#define DEBUG_FLAG_CPU_BIND               SLURM_BIT(3)
#define DEBUG_FLAG_NET_RAW                SLURM_BIT(4)
#define DEBUG_FLAG_NO_CONF_HASH           SLURM_BIT(5)
#define DEBUG_FLAG_GRES                   SLURM_BIT(6)
#define DEBUG_FLAG_MPI                    SLURM_BIT(7)
#define DEBUG_FLAG_DATA                   SLURM_BIT(8)
#define DEBUG_FLAG_CONMGR                 SLURM_BIT(9)
#define DEBUG_FLAG_NET                    SLURM_BIT(10)
#define DEBUG_FLAG_PRIO                   SLURM_BIT(11)
#define DEBUG_FLAG_BACKFILL               SLURM_BIT(12)
#define DEBUG_FLAG_GANG                   SLURM_BIT(13)
#define DEBUG_FLAG_RESERVATION            SLURM_BIT(14)
#define DEBUG_FLAG_AUDIT_TLS              SLURM_BIT(15)
#define DEBUG_FLAG_SACK                   SLURM_BIT(16)
#define DEBUG_FLAG_SWITCH                 SLURM_BIT(17)
#define DEBUG_FLAG_ENERGY                 SLURM_BIT(18)
#define DEBUG_FLAG_TLS                    SLURM_BIT(19)
#define DEBUG_FLAG_LICENSE                SLURM_BIT(20)
#define DEBUG_FLAG_PROFILE                SLURM_BIT(21)
#define DEBUG_FLAG_INTERCONNECT           SLURM_BIT(22)
#define DEBUG_FLAG_GLOB_SILENCE           SLURM_BIT(23)
#define DEBUG_FLAG_NAMESPACE              SLURM_BIT(24)
#define DEBUG_FLAG_AUDIT_RPCS             SLURM_BIT(25)
#define DEBUG_FLAG_PROTOCOL               SLURM_BIT(26)
#define DEBUG_FLAG_BACKFILL_MAP           SLURM_BIT(27)
#define DEBUG_FLAG_TRACE_JOBS             SLURM_BIT(28)
#define DEBUG_FLAG_ROUTE                  SLURM_BIT(29)
#define DEBUG_FLAG_DB_ASSOC               SLURM_BIT(30)
#define DEBUG_FLAG_DB_EVENT               SLURM_BIT(31)
#define DEBUG_FLAG_DB_JOB                 SLURM_BIT(32)
#define DEBUG_FLAG_DB_QOS                 SLURM_BIT(33)
#define DEBUG_FLAG_DB_QUERY               SLURM_BIT(34)
#define DEBUG_FLAG_DB_RESV                SLURM_BIT(35)
#define DEBUG_FLAG_DB_RES                 SLURM_BIT(36)
#define DEBUG_FLAG_DB_STEP                SLURM_BIT(37)
#define DEBUG_FLAG_DB_USAGE               SLURM_BIT(38)
#define DEBUG_FLAG_DB_WCKEY               SLURM_BIT(39)
#define DEBUG_FLAG_BURST_BUF              SLURM_BIT(40)
#define DEBUG_FLAG_CPU_FREQ               SLURM_BIT(41)
#define DEBUG_FLAG_POWER                  SLURM_BIT(42)
#define DEBUG_FLAG_DB_ARCHIVE             SLURM_BIT(44)
#define DEBUG_FLAG_DB_TRES                SLURM_BIT(45)
#define DEBUG_FLAG_JOBCOMP                SLURM_BIT(46)
#define DEBUG_FLAG_NODE_FEATURES          SLURM_BIT(47)
#define DEBUG_FLAG_FEDR                   SLURM_BIT(48)
#define DEBUG_FLAG_HETJOB                 SLURM_BIT(49)
#define DEBUG_FLAG_ACCRUE                 SLURM_BIT(50)
#define DEBUG_FLAG_DBD_AGENT              SLURM_BIT(51)
#define DEBUG_FLAG_AGENT                  SLURM_BIT(52)
#define DEBUG_FLAG_DEPENDENCY             SLURM_BIT(53)
#define DEBUG_FLAG_JAG                    SLURM_BIT(54)
#define DEBUG_FLAG_CGROUP                 SLURM_BIT(55)
#define DEBUG_FLAG_SCRIPT                 SLURM_BIT(56)
#define DEBUG_FLAG_METRICS                SLURM_BIT(57)
#define PREEMPT_MODE_OFF                  0x0
#define PREEMPT_MODE_SUSPEND              0x1
#define PREEMPT_MODE_REQUEUE              0x2
#define PREEMPT_MODE_CANCEL               0x8
#define PREEMPT_MODE_COND_OFF             0x10
#define PREEMPT_MODE_PRIORITY             0x2000
#define PREEMPT_MODE_WITHIN               0x4000
#define PREEMPT_MODE_GANG                 0x8000
#define RECONFIG_KEEP_PART_INFO           SLURM_BIT(0)
#define RECONFIG_KEEP_PART_STAT           SLURM_BIT(1)
#define RECONFIG_KEEP_POWER_SAVE_SETTINGS SLURM_BIT(2)
#define HEALTH_CHECK_NODE_IDLE            SLURM_BIT(0)
#define HEALTH_CHECK_NODE_ALLOC           SLURM_BIT(1)
#define HEALTH_CHECK_NODE_MIXED           SLURM_BIT(2)
#define HEALTH_CHECK_NODE_NONDRAINED_IDLE SLURM_BIT(3)
#define HEALTH_CHECK_NODE_ANY             0xff
#define HEALTH_CHECK_CYCLE                SLURM_BIT(8)
#define HEALTH_CHECK_START_ONLY           SLURM_BIT(9)
#define PROLOG_FLAG_ALLOC                 0x1
#define PROLOG_FLAG_NOHOLD                0x2
#define PROLOG_FLAG_CONTAIN               0x4
#define PROLOG_FLAG_SERIAL                0x8
#define PROLOG_FLAG_X11                   0x10
#define PROLOG_FLAG_DEFER_BATCH           0x20
#define PROLOG_FLAG_FORCE_REQUEUE_ON_FAIL 0x40
#define PROLOG_FLAG_RUN_IN_JOB            0x80
#define CONF_FLAG_OR                      SLURM_BIT(0)
#define CONF_FLAG_SJC                     SLURM_BIT(1)
#define CONF_FLAG_DRJ                     SLURM_BIT(2)
#define CONF_FLAG_ASRU                    SLURM_BIT(3)
#define CONF_FLAG_PAM                     SLURM_BIT(4)
#define CONF_FLAG_WCKEY                   SLURM_BIT(5)
#define CONF_FLAG_IPV4_ENABLED            SLURM_BIT(6)
#define CONF_FLAG_IPV6_ENABLED            SLURM_BIT(7)
#define CONF_FLAG_SJX                     SLURM_BIT(8)
#define CONF_FLAG_SJS                     SLURM_BIT(9)
#define CONF_FLAG_SJE                     SLURM_BIT(10)
#define CONF_FLAG_L3CSOCK                 SLURM_BIT(11)
#define CONF_FLAG_NNSOCK                  SLURM_BIT(12)
#define CONF_FLAG_ECORE                   SLURM_BIT(13)
#define CONF_FLAG_SHR                     SLURM_BIT(14)
#define CONF_FLAG_CONTAIN_SPANK           SLURM_BIT(15)
#define CONF_FLAG_NO_STDIO                SLURM_BIT(16)
#define CONF_FLAG_DISABLE_HTTP            SLURM_BIT(17)
#define LOG_FMT_ISO8601_MS                0
#define LOG_FMT_ISO8601                   1
#define LOG_FMT_RFC5424_MS                2
#define LOG_FMT_RFC5424                   3
#define LOG_FMT_CLOCK                     4
#define LOG_FMT_SHORT                     5
#define LOG_FMT_THREAD_ID                 6
#define LOG_FMT_RFC3339                   7
#define STAT_COMMAND_RESET                0x0
#define STAT_COMMAND_GET                  0x1
#define TRIGGER_FLAG_PERM                 0x1
#define TRIGGER_RES_TYPE_JOB              0x1
#define TRIGGER_RES_TYPE_NODE             0x2
#define TRIGGER_RES_TYPE_SLURMCTLD        0x3
#define TRIGGER_RES_TYPE_SLURMDBD         0x4
#define TRIGGER_RES_TYPE_DATABASE         0x5
#define TRIGGER_RES_TYPE_OTHER            0x7
#define TRIGGER_TYPE_UP                   SLURM_BIT(0)
#define TRIGGER_TYPE_DOWN                 SLURM_BIT(1)
#define TRIGGER_TYPE_FAIL                 SLURM_BIT(2)
#define TRIGGER_TYPE_TIME                 SLURM_BIT(3)
#define TRIGGER_TYPE_FINI                 SLURM_BIT(4)
#define TRIGGER_TYPE_RECONFIG             SLURM_BIT(5)
#define TRIGGER_TYPE_IDLE                 SLURM_BIT(7)
#define TRIGGER_TYPE_DRAINED              SLURM_BIT(8)
#define TRIGGER_TYPE_PRI_CTLD_FAIL        SLURM_BIT(9)
#define TRIGGER_TYPE_PRI_CTLD_RES_OP      SLURM_BIT(10)
#define TRIGGER_TYPE_PRI_CTLD_RES_CTRL    SLURM_BIT(11)
#define TRIGGER_TYPE_PRI_CTLD_ACCT_FULL   SLURM_BIT(12)
#define TRIGGER_TYPE_BU_CTLD_FAIL         SLURM_BIT(13)
#define TRIGGER_TYPE_BU_CTLD_RES_OP       SLURM_BIT(14)
#define TRIGGER_TYPE_BU_CTLD_AS_CTRL      SLURM_BIT(15)
#define TRIGGER_TYPE_PRI_DBD_FAIL         SLURM_BIT(16)
#define TRIGGER_TYPE_PRI_DBD_RES_OP       SLURM_BIT(17)
#define TRIGGER_TYPE_PRI_DB_FAIL          SLURM_BIT(18)
#define TRIGGER_TYPE_PRI_DB_RES_OP        SLURM_BIT(19)
#define TRIGGER_TYPE_BURST_BUFFER         SLURM_BIT(20)
#define TRIGGER_TYPE_DRAINING             SLURM_BIT(21)
#define TRIGGER_TYPE_RESUME               SLURM_BIT(22)
#define ASSOC_MGR_INFO_FLAG_ASSOC         SLURM_BIT(0)
#define ASSOC_MGR_INFO_FLAG_USERS         SLURM_BIT(1)
#define ASSOC_MGR_INFO_FLAG_QOS           SLURM_BIT(2)
#define KILL_JOB_BATCH                    SLURM_BIT(0)
#define KILL_ARRAY_TASK                   SLURM_BIT(1)
#define KILL_STEPS_ONLY                   SLURM_BIT(2)
#define KILL_FULL_JOB                     SLURM_BIT(3)
#define KILL_FED_REQUEUE                  SLURM_BIT(4)
#define KILL_HURRY                        SLURM_BIT(5)
#define KILL_OOM                          SLURM_BIT(6)
#define KILL_NO_SIBS                      SLURM_BIT(7)
#define KILL_JOB_RESV                     SLURM_BIT(8)
#define KILL_NO_SIG_FAIL                  SLURM_BIT(10)
#define KILL_JOBS_VERBOSE                 SLURM_BIT(11)
#define KILL_CRON                         SLURM_BIT(12)
#define KILL_FAIL_JOB                     SLURM_BIT(13)
#define WARN_SENT                         SLURM_BIT(15)
#define BB_FLAG_DISABLE_PERSISTENT        0x1
#define BB_FLAG_ENABLE_PERSISTENT         0x2
#define BB_FLAG_EMULATE_CRAY              0x4
#define BB_FLAG_PRIVATE_DATA              0x8
#define BB_FLAG_TEARDOWN_FAILURE          0x10
#define BB_SIZE_IN_NODES                  SLURM_BIT(63)
#define BB_STATE_PENDING                  0x0
#define BB_STATE_ALLOCATING               0x1
#define BB_STATE_ALLOCATED                0x2
#define BB_STATE_DELETING                 0x5
#define BB_STATE_DELETED                  0x6
#define BB_STATE_STAGING_IN               0x11
#define BB_STATE_STAGED_IN                0x12
#define BB_STATE_PRE_RUN                  0x18
#define BB_STATE_ALLOC_REVOKE             0x1a
#define BB_STATE_RUNNING                  0x21
#define BB_STATE_SUSPEND                  0x22
#define BB_STATE_POST_RUN                 0x29
#define BB_STATE_STAGING_OUT              0x31
#define BB_STATE_STAGED_OUT               0x32
#define BB_STATE_TEARDOWN                 0x41
#define BB_STATE_TEARDOWN_FAIL            0x43
#define BB_STATE_COMPLETE                 0x45

typedef uint64_t sluid_t;

typedef struct sockaddr_storage slurm_addr_t;

typedef struct slurmdb_cluster_rec slurmdb_cluster_rec_t;

typedef struct job_resources job_resources_t;

typedef struct jobacctinfo jobacctinfo_t;

typedef struct allocation_msg_thread allocation_msg_thread_t;

typedef struct sbcast_cred sbcast_cred_t;

typedef struct {
	unsigned char type;
	unsigned char hash[32];
} slurm_hash_t;

typedef struct {
	sluid_t sluid;
	uint32_t job_id;
	uint32_t step_het_comp;
	uint32_t step_id;
} slurm_step_id_t;

typedef enum {
	UPDATE_SET,
	UPDATE_ADD,
	UPDATE_REMOVE,
} update_mode_t;

typedef enum task_dist_states {
	SLURM_DIST_CYCLIC = 1,
	SLURM_DIST_BLOCK,
	SLURM_DIST_ARBITRARY,
	SLURM_DIST_PLANE,
	SLURM_DIST_CYCLIC_CYCLIC = 17,
	SLURM_DIST_CYCLIC_BLOCK = 33,
	SLURM_DIST_CYCLIC_CFULL = 49,
	SLURM_DIST_BLOCK_CYCLIC = 18,
	SLURM_DIST_BLOCK_BLOCK = 34,
	SLURM_DIST_BLOCK_CFULL = 50,
	SLURM_DIST_CYCLIC_CYCLIC_CYCLIC = 273,
	SLURM_DIST_CYCLIC_CYCLIC_BLOCK = 529,
	SLURM_DIST_CYCLIC_CYCLIC_CFULL = 785,
	SLURM_DIST_CYCLIC_BLOCK_CYCLIC = 289,
	SLURM_DIST_CYCLIC_BLOCK_BLOCK = 545,
	SLURM_DIST_CYCLIC_BLOCK_CFULL = 801,
	SLURM_DIST_CYCLIC_CFULL_CYCLIC = 305,
	SLURM_DIST_CYCLIC_CFULL_BLOCK = 561,
	SLURM_DIST_CYCLIC_CFULL_CFULL = 817,
	SLURM_DIST_BLOCK_CYCLIC_CYCLIC = 274,
	SLURM_DIST_BLOCK_CYCLIC_BLOCK = 530,
	SLURM_DIST_BLOCK_CYCLIC_CFULL = 786,
	SLURM_DIST_BLOCK_BLOCK_CYCLIC = 290,
	SLURM_DIST_BLOCK_BLOCK_BLOCK = 546,
	SLURM_DIST_BLOCK_BLOCK_CFULL = 802,
	SLURM_DIST_BLOCK_CFULL_CYCLIC = 306,
	SLURM_DIST_BLOCK_CFULL_BLOCK = 562,
	SLURM_DIST_BLOCK_CFULL_CFULL = 818,
	SLURM_DIST_NODECYCLIC = 1,
	SLURM_DIST_NODEBLOCK,
	SLURM_DIST_SOCKCYCLIC = 16,
	SLURM_DIST_SOCKBLOCK = 32,
	SLURM_DIST_SOCKCFULL = 48,
	SLURM_DIST_CORECYCLIC = 256,
	SLURM_DIST_COREBLOCK = 512,
	SLURM_DIST_CORECFULL = 768,
	SLURM_DIST_UNKNOWN = 8192,
} task_dist_states_t;

typedef enum cpu_bind_type {
	CPU_BIND_VERBOSE = 1,
	CPU_BIND_TO_THREADS,
	CPU_BIND_TO_CORES = 4,
	CPU_BIND_TO_SOCKETS = 8,
	CPU_BIND_TO_LDOMS = 16,
	CPU_BIND_NONE = 32,
	CPU_BIND_MAP = 128,
	CPU_BIND_MASK = 256,
	CPU_BIND_LDRANK = 512,
	CPU_BIND_LDMAP = 1024,
	CPU_BIND_LDMASK = 2048,
	CPU_BIND_ONE_THREAD_PER_CORE = 8192,
	CPU_AUTO_BIND_TO_THREADS = 16384,
	CPU_AUTO_BIND_TO_CORES = 65536,
	CPU_AUTO_BIND_TO_SOCKETS = 131072,
	SLURMD_OFF_SPEC = 262144,
	CPU_BIND_OFF = 524288,
	OOM_KILL_STEP = 1048576,
	SLURMD_SPEC_OVERRIDE = 2097152,
} cpu_bind_type_t;

typedef enum mem_bind_type {
	MEM_BIND_VERBOSE = 1,
	MEM_BIND_NONE,
	MEM_BIND_RANK = 4,
	MEM_BIND_MAP = 8,
	MEM_BIND_MASK = 16,
	MEM_BIND_LOCAL = 32,
	MEM_BIND_SORT = 64,
	MEM_BIND_PREFER = 128,
} mem_bind_type_t;

typedef enum accel_bind_type {
	ACCEL_BIND_VERBOSE = 1,
	ACCEL_BIND_CLOSEST_GPU,
	ACCEL_BIND_CLOSEST_NIC = 8,
} accel_bind_type_t;

typedef enum {
	SELECT_CPU = 1,
	SELECT_SOCKET,
	SELECT_CORE = 4,
	SELECT_BOARD = 8,
	SELECT_MEMORY = 16,
	SELECT_LINEAR = 32,
	SELECT_ENFORCE_BINDING_GRES = 64,
	SELECT_ONE_TASK_PER_SHARING_GRES = 128,
	SELECT_ONE_TASK_PER_CORE = 256,
	SELECT_PACK_NODES = 512,
	SELECT_LL_SHARED_GRES = 1024,
	SELECT_CORE_DEFAULT_DIST_BLOCK = 4096,
	SELECT_LLN = 16384,
	SELECT_MULTIPLE_SHARING_GRES_PJ = 32768,
} select_type_flags_t;

typedef enum {
	SSF_NONE,
	SSF_EXCLUSIVE,
	SSF_NO_KILL,
	SSF_OVERCOMMIT = 4,
	SSF_WHOLE = 8,
	SSF_INTERACTIVE = 16,
	SSF_MEM_ZERO = 32,
	SSF_OVERLAP_FORCE = 64,
	SSF_NO_SIG_FAIL = 128,
	SSF_EXT_LAUNCHER = 256,
	SSF_GRES_ALLOW_TASK_SHARING = 512,
	SSF_WAIT_FOR_CHILDREN = 1024,
	SSF_KILL_ON_BAD_EXIT = 2048,
} step_spec_flags_t;
#ifndef __hostlist_t_defined
#define __hostlist_t_defined

typedef struct hostlist hostlist_t;
#endif
#ifndef __list_datatypes_defined
#define __list_datatypes_defined

typedef struct xlist list_t;

typedef struct listIterator list_itr_t;

typedef void (*ListDelF)(void *);

typedef int (*ListCmpF)(void *, void *);

typedef int (*ListFindF)(void *, void *);

typedef int (*ListForF)(void *, void *);
#endif

typedef int64_t bitstr_t;

typedef bitstr_t bitoff_t;

typedef struct acct_gather_energy {
	uint32_t ave_watts;
	uint64_t base_consumed_energy;
	uint64_t consumed_energy;
	uint32_t current_watts;
	uint64_t last_adjustment;
	uint64_t previous_consumed_energy;
	time_t poll_time;
	time_t slurmd_start_time;
} acct_gather_energy_t;

typedef struct {
	time_t expiration;
	char *net_cred;
	slurm_addr_t *node_addrs;
	uint32_t node_cnt;
	char *node_list;
} slurm_node_alias_addrs_t;

typedef struct job_descriptor {
	char *account;
	char *acctg_freq;
	char *admin_comment;
	char *alloc_node;
	uint16_t alloc_resp_port;
	char *alloc_tls_cert;
	uint32_t alloc_sid;
	uint32_t argc;
	char **argv;
	char *array_inx;
	bitstr_t *array_bitmap;
	char *batch_features;
	time_t begin_time;
	uint64_t bitflags;        /* Job flags, from KILL_INV_DEP on */
	char *burst_buffer;
	char *clusters;
	char *cluster_features;
	char *comment;
	uint16_t contiguous;
	char *container;
	char *container_id;
	uint16_t core_spec;
	char *cpu_bind;
	uint16_t cpu_bind_type;
	uint32_t cpu_freq_min;    /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	char *cpus_per_tres;
	void *crontab_entry;
	time_t deadline;
	uint32_t delay_boot;      /* Seconds */
	char *dependency;
	time_t end_time;
	char **environment;
	slurm_hash_t env_hash;
	uint32_t env_size;
	char *exc_nodes;
	char *extra;
	char *features;
	uint64_t fed_siblings_active;
	uint64_t fed_siblings_viable;
	uint32_t group_id;
	uint32_t het_job_offset;
	void *id;
	uint16_t immediate;
	char *job_id_str;
	char *job_size_str;
	uint16_t kill_on_node_fail;
	char *licenses;
	char *licenses_tot;
	uint16_t mail_type;       /* MAIL_* */
	char *mail_user;
	char *mcs_label;
	char *mem_bind;
	uint16_t mem_bind_type;
	char *mem_per_tres;
	char *name;
	char *network;
	uint32_t nice;            /* Plus NICE_OFFSET */
	uint32_t num_tasks;
	uint16_t oom_kill_step;
	uint8_t open_mode;        /* OPEN_MODE_* */
	char *origin_cluster;
	uint16_t other_port;
	uint8_t overcommit;
	char *partition;
	uint16_t plane_size;
	char *prefer;
	uint32_t priority;
	uint32_t profile;         /* ACCT_GATHER_PROFILE_* */
	char *qos;
	uint16_t reboot;
	char *resp_host;
	uint16_t restart_cnt;
	char *req_nodes;
	uint16_t requeue;
	char *reservation;
	uint16_t resv_port_cnt;
	char *script;
	void *script_buf;
	slurm_hash_t script_hash;
	uint16_t shared;          /* JOB_SHARED_* */
	uint32_t site_factor;
	char **spank_job_env;
	uint32_t spank_job_env_size;
	slurm_step_id_t step_id;
	char *submit_line;
	uint32_t task_dist;       /* task_dist_states_t */
	uint32_t time_limit;      /* Minutes */
	uint32_t time_min;        /* Minutes */
	char *tres_bind;
	char *tres_freq;
	char *tres_per_job;
	char *tres_per_node;
	char *tres_per_socket;
	char *tres_per_task;
	uint32_t user_id;
	uint16_t wait_all_nodes;
	uint16_t warn_flags;
	uint16_t warn_signal;
	uint16_t warn_time;
	char *work_dir;
	uint16_t cpus_per_task;
	uint32_t min_cpus;
	uint32_t max_cpus;
	uint32_t min_nodes;
	uint32_t max_nodes;
	uint16_t boards_per_node;
	uint16_t sockets_per_board;
	uint16_t sockets_per_node;
	uint16_t cores_per_socket;
	uint16_t threads_per_core;
	uint16_t ntasks_per_node;
	uint16_t ntasks_per_socket;
	uint16_t ntasks_per_core;
	uint16_t ntasks_per_board;
	uint16_t ntasks_per_tres;
	uint16_t pn_min_cpus;
	uint64_t pn_min_memory;   /* MiB for each node, or for each CPU with MEM_PER_CPU */
	uint32_t pn_min_tmp_disk; /* MiB */
	char *req_context;
	uint32_t req_switch;
	uint16_t segment_size;
	char *selinux_context;
	char *std_err;
	char *std_in;
	char *std_out;
	uint64_t *tres_req_cnt;
	uint32_t wait4switch;     /* Seconds */
	char *wckey;
	uint16_t x11;
	char *x11_magic_cookie;
	char *x11_target;
	uint16_t x11_target_port;
} job_desc_msg_t;

typedef struct job_info {
	char *account;
	time_t accrue_time;
	char *admin_comment;
	char *alloc_node;
	uint32_t alloc_sid;
	bitstr_t *array_bitmap;
	uint32_t array_job_id;
	uint32_t array_task_id;
	uint32_t array_max_tasks;
	char *array_task_str;
	uint32_t assoc_id;
	char *batch_features;
	uint16_t batch_flag;
	char *batch_host;
	uint64_t bitflags;        /* Job flags, from KILL_INV_DEP on */
	uint16_t boards_per_node;
	char *burst_buffer;
	char *burst_buffer_state;
	char *cluster;
	char *cluster_features;
	char *command;
	char *comment;
	char *container;
	char *container_id;
	uint16_t contiguous;
	uint16_t core_spec;
	uint16_t cores_per_socket;
	double billable_tres;
	uint16_t cpus_per_task;
	uint32_t cpu_freq_min;    /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	char *cpus_per_tres;
	char *cronspec;
	time_t deadline;
	uint32_t delay_boot;      /* Seconds */
	char *dependency;
	uint32_t derived_ec;      /* Highest wait status of any step */
	time_t eligible_time;
	time_t end_time;
	char *exc_nodes;
	int32_t *exc_node_inx;
	uint32_t exit_code;       /* Wait status */
	char *extra;
	char *failed_node;
	char *features;
	char *fed_origin_str;
	uint64_t fed_siblings_active;
	char *fed_siblings_active_str;
	uint64_t fed_siblings_viable;
	char *fed_siblings_viable_str;
	uint32_t gres_detail_cnt;
	char **gres_detail_str;
	char *gres_total;
	uint32_t group_id;
	uint32_t het_job_id;
	char *het_job_id_set;
	uint32_t het_job_offset;
	job_resources_t *job_resrcs;
	char *job_size_str;
	uint32_t job_state;
	time_t last_sched_eval;
	char *licenses;
	char *licenses_allocated;
	uint16_t mail_type;       /* MAIL_* */
	char *mail_user;
	uint32_t max_cpus;
	uint32_t max_nodes;
	char *mcs_label;
	char *mem_per_tres;
	char *name;
	char *network;
	char *nodes;
	uint32_t nice;            /* Plus NICE_OFFSET */
	int32_t *node_inx;        /* Pairs of first and last node index, then -1 */
	uint16_t ntasks_per_core;
	uint16_t ntasks_per_tres;
	uint16_t ntasks_per_node;
	uint16_t ntasks_per_socket;
	uint16_t ntasks_per_board;
	uint32_t num_cpus;
	uint32_t num_nodes;
	uint32_t num_tasks;
	uint16_t oom_kill_step;
	char *partition;
	char *prefer;
	uint64_t pn_min_memory;   /* MiB for each node, or for each CPU with MEM_PER_CPU */
	uint16_t pn_min_cpus;
	uint32_t pn_min_tmp_disk; /* MiB */
	time_t preempt_time;
	time_t preemptable_time;
	time_t pre_sus_time;
	uint32_t priority;
	uint32_t *priority_array;
	char *priority_array_names;
	uint32_t profile;         /* ACCT_GATHER_PROFILE_* */
	char *qos;
	uint8_t reboot;
	char *req_nodes;
	int32_t *req_node_inx;
	uint32_t req_switch;
	uint16_t requeue;
	time_t resize_time;
	uint16_t restart_cnt;
	char *resv_name;
	char *resv_ports;
	char *sched_nodes;
	char *selinux_context;
	uint16_t shared;          /* JOB_SHARED_* */
	uint32_t site_factor;
	slurm_step_id_t step_id;
	uint16_t sockets_per_board;
	uint16_t sockets_per_node;
	time_t start_time;
	uint16_t start_protocol_ver;
	char *state_desc;
	uint32_t state_reason;
	char *std_err;
	char *std_in;
	char *std_out;
	uint16_t segment_size;
	char *submit_line;
	time_t submit_time;
	time_t suspend_time;
	char *system_comment;
	uint32_t time_limit;      /* Minutes */
	uint32_t time_min;        /* Minutes */
	uint16_t threads_per_core;
	char *tres_bind;
	char *tres_freq;
	char *tres_per_job;
	char *tres_per_node;
	char *tres_per_socket;
	char *tres_per_task;
	char *tres_req_str;
	char *tres_alloc_str;
	uint32_t user_id;
	char *user_name;
	uint32_t wait4switch;     /* Seconds */
	char *wckey;
	char *work_dir;
	uint32_t job_id;
} slurm_job_info_t;

typedef slurm_job_info_t job_info_t;

typedef struct {
	uint32_t nice; /* Plus NICE_OFFSET */
	double priority_age;
	double priority_assoc;
	double priority_fs;
	double priority_js;
	double priority_part;
	double priority_qos;
	uint32_t priority_site;
	double *priority_tres;
	uint32_t tres_cnt;
	char **tres_names;
	double *tres_weights;
} priority_factors_t;

typedef struct priority_factors_object {
	char *account;
	char *cluster_name;
	double direct_prio;
	uint32_t job_id;
	char *partition;
	priority_factors_t *prio_factors;
	char *qos;
	uint32_t user_id;
} priority_factors_object_t;

typedef struct priority_factors_response_msg {
	list_t *priority_factors_list;
} priority_factors_response_msg_t;

typedef struct job_info_msg {
	time_t last_backfill;
	time_t last_update;
	uint32_t record_count;
	slurm_job_info_t *job_array;
} job_info_msg_t;

typedef struct listjobs_info {
	uint32_t job_id;
} listjobs_info_t;

typedef struct listpids_info {
	uint32_t global_task_id;
	uint32_t job_id;
	uint32_t local_task_id;
	pid_t pid;
	char *step_id;
} listpids_info_t;

typedef struct liststeps_info {
	uint32_t job_id;
	char *step_id;
} liststeps_info_t;

typedef struct {
	uint32_t job_id;
	uint32_t array_job_id;
	uint32_t array_task_id;
	bitstr_t *array_task_id_bitmap;
	uint32_t het_job_id;
	uint32_t state;
} job_state_response_job_t;

typedef struct {
	uint32_t jobs_count;
	job_state_response_job_t *jobs;
} job_state_response_msg_t;

typedef struct step_update_request_msg {
	slurm_step_id_t step_id;
	uint32_t time_limit; /* Minutes */
} step_update_request_msg_t;

typedef struct suspend_exc_update_msg {
	char *update_str;
	update_mode_t mode;
} suspend_exc_update_msg_t;

typedef struct {
	char *node_list;
	uint16_t *cpus_per_node;
	uint32_t *cpu_count_reps; /* Nodes in a row that share each cpus_per_node entry */
	uint32_t num_hosts;
	uint32_t num_tasks;
	uint16_t *cpus_per_task;
	uint32_t *cpus_task_reps;
	uint32_t task_dist;       /* task_dist_states_t */
	uint16_t plane_size;
} slurm_step_layout_req_t;

typedef struct slurm_step_layout {
	uint16_t *cpt_compact_array;
	uint32_t cpt_compact_cnt;
	uint32_t *cpt_compact_reps; /* Nodes in a row that share each entry */
	slurm_node_alias_addrs_t *alias_addrs;
	uint32_t node_cnt;
	char *node_list;
	uint16_t plane_size;
	uint16_t start_protocol_ver;
	uint16_t *tasks;
	uint32_t task_cnt;
	uint32_t task_dist;         /* task_dist_states_t */
	uint32_t **tids;
} slurm_step_layout_t;

typedef struct slurm_step_io_fds {
	struct {
		int fd;
		uint32_t taskid;
		uint32_t nodeid;
	} input, out, err;
} slurm_step_io_fds_t;

typedef struct launch_tasks_response_msg {
	uint32_t return_code;
	char *node_name;
	uint32_t srun_node_id;
	uint32_t count_of_pids;
	uint32_t *local_pids;
	slurm_step_id_t step_id;
	uint32_t *task_ids;
} launch_tasks_response_msg_t;

typedef struct task_ext_msg {
	uint32_t num_tasks;
	uint32_t *task_id_list;
	uint32_t return_code;
	slurm_step_id_t step_id;
} task_exit_msg_t;

typedef struct {
	slurm_step_id_t step_id;
	uint32_t flags;
	uint16_t port;
	char *target;
} net_forward_msg_t;

typedef slurm_step_id_t srun_ping_msg_t;

typedef slurm_step_id_t srun_job_complete_msg_t;

typedef struct srun_timeout_msg {
	slurm_step_id_t step_id;
	time_t timeout;
} srun_timeout_msg_t;

typedef struct srun_user_msg {
	slurm_step_id_t step_id;
	char *msg;
} srun_user_msg_t;

typedef struct srun_node_fail_msg {
	char *nodelist;
	slurm_step_id_t step_id;
} srun_node_fail_msg_t;

typedef struct srun_step_missing_msg {
	char *nodelist;
	slurm_step_id_t step_id;
} srun_step_missing_msg_t;

typedef struct suspend_msg {
	uint16_t op;
	char *job_id_str;
	slurm_step_id_t step_id;
} suspend_msg_t;

typedef struct top_job_msg {
	uint16_t op;
	char *job_id_str;
} top_job_msg_t;

typedef struct {
	uint32_t argc;
	char **argv;
	uint32_t envc;
	char **env;
	char *container;
	char *cwd;
	uint32_t msg_timeout;
	uint16_t ntasks_per_board;
	uint16_t ntasks_per_core;
	uint16_t ntasks_per_tres;
	uint16_t ntasks_per_socket;
	bool buffered_stdio;
	bool labelio;
	char *remote_output_filename;
	char *remote_error_filename;
	char *remote_input_filename;
	slurm_step_io_fds_t local_fds;
	bool multi_prog;
	bool no_alloc;
	uint32_t slurmd_debug;
	uint32_t het_job_node_offset;
	uint32_t het_job_id;
	uint32_t het_job_nnodes;
	uint32_t het_job_ntasks;
	uint32_t het_job_step_cnt;
	uint32_t *het_job_step_task_cnts;
	uint16_t *het_job_task_cnts;
	uint32_t **het_job_tids;
	uint32_t *het_job_tid_offsets;
	uint32_t het_job_offset;
	uint32_t het_job_task_offset;
	char *het_job_node_list;
	bool parallel_debug;
	uint32_t profile;           /* ACCT_GATHER_PROFILE_* */
	char *task_prolog;
	char *task_epilog;
	uint16_t cpu_bind_type;
	char *cpu_bind;
	uint32_t cpu_freq_min;      /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	uint16_t mem_bind_type;
	char *mem_bind;
	uint16_t accel_bind_type;
	uint16_t max_sockets;
	uint16_t max_cores;
	uint16_t max_threads;
	uint16_t cpus_per_task;
	uint16_t *cpt_compact_array;
	uint32_t cpt_compact_cnt;
	uint32_t *cpt_compact_reps; /* Nodes in a row that share each entry */
	uint16_t threads_per_core;
	uint32_t task_dist;         /* task_dist_states_t */
	uint16_t tree_width;
	bool preserve_env;
	char *mpi_plugin_name;
	uint8_t open_mode;          /* OPEN_MODE_* */
	char *acctg_freq;
	bool pty;
	char **spank_job_env;
	uint32_t spank_job_env_size;
	char *tres_bind;
	char *tres_freq;
	uint16_t oom_kill_step;
} slurm_step_launch_params_t;

typedef struct {
	void (*step_complete)(srun_job_complete_msg_t *);
	void (*step_signal)(int);
	void (*step_timeout)(srun_timeout_msg_t *);
	void (*task_start)(launch_tasks_response_msg_t *);
	void (*task_finish)(task_exit_msg_t *);
} slurm_step_launch_callbacks_t;

typedef struct {
	void (*job_complete)(srun_job_complete_msg_t *);
	void (*timeout)(srun_timeout_msg_t *);
	void (*user_msg)(srun_user_msg_t *);
	void (*node_fail)(srun_node_fail_msg_t *);
	void (*job_suspend)(suspend_msg_t *);
} slurm_allocation_callbacks_t;

typedef struct {
	void (*acct_full)(void);
	void (*dbd_fail)(void);
	void (*dbd_resumed)(void);
	void (*db_fail)(void);
	void (*db_resumed)(void);
} slurm_trigger_callbacks_t;

typedef struct {
	uint32_t array_job_id;
	uint32_t array_task_id;
	char *cluster;
	char *container;
	char *container_id;
	uint32_t cpu_freq_min; /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	char *cpus_per_tres;
	char *cwd;
	char *mem_per_tres;
	char *name;
	char *job_name;
	char *network;
	char *nodes;
	int32_t *node_inx;     /* Pairs of first and last node index, then -1 */
	uint32_t num_cpus;
	uint32_t num_tasks;
	char *partition;
	char *resv_ports;
	time_t run_time;
	char *srun_host;
	uint32_t srun_pid;
	time_t start_time;
	uint16_t start_protocol_ver;
	uint32_t state;
	slurm_step_id_t step_id;
	char *std_err;
	char *std_in;
	char *std_out;
	char *submit_line;
	uint32_t task_dist;    /* task_dist_states_t */
	uint32_t time_limit;   /* Minutes */
	char *tres_bind;
	char *tres_fmt_alloc_str;
	char *tres_freq;
	char *tres_per_step;
	char *tres_per_node;
	char *tres_per_socket;
	char *tres_per_task;
	uint32_t user_id;
} job_step_info_t;

typedef struct {
	slurm_step_id_t step_id;
	char *stepmgr;
} stepmgr_job_info_t;

typedef struct job_step_info_response_msg {
	time_t last_update;
	uint32_t job_step_count;
	job_step_info_t *job_steps;
	list_t *stepmgr_jobs;
} job_step_info_response_msg_t;

typedef struct {
	char *node_name;
	uint32_t *pid;
	uint32_t pid_cnt;
} job_step_pids_t;

typedef struct {
	list_t *pid_list;
	slurm_step_id_t step_id;
} job_step_pids_response_msg_t;

typedef struct {
	jobacctinfo_t *jobacct;
	uint32_t num_tasks;
	uint32_t return_code;
	job_step_pids_t *step_pids;
} job_step_stat_t;

typedef struct {
	list_t *stats_list;
	slurm_step_id_t step_id;
} job_step_stat_response_msg_t;

typedef struct node_info {
	uint16_t alloc_cpus;
	uint64_t alloc_memory; /* MiB */
	char *alloc_tres_fmt_str;
	char *arch;
	char *bcast_address;
	uint16_t boards;
	time_t boot_time;
	uint16_t cert_flags;
	time_t cert_last_renewal;
	char *cluster_name;
	uint16_t cores;
	uint16_t core_spec_cnt;
	uint32_t cpu_bind;
	uint32_t cpu_load;
	uint64_t free_mem;     /* MiB */
	uint16_t cpus;
	uint16_t cpus_efctv;
	char *cpu_spec_list;
	acct_gather_energy_t *energy;
	char *extra;
	char *features;
	char *features_act;
	char *gres;
	char *gres_drain;
	char *gres_used;
	char *instance_id;
	char *instance_type;
	time_t last_busy;
	char *mcs_label;
	uint64_t mem_spec_limit;
	char *name;
	uint32_t next_state;
	char *node_addr;
	char *node_hostname;
	uint32_t node_state;
	char *os;
	uint32_t owner;
	char *parameters;
	char *partitions;
	uint16_t port;
	uint64_t real_memory;  /* MiB */
	uint16_t res_cores_per_gpu;
	char *gpu_spec;
	char *comment;
	char *reason;
	time_t reason_time;
	uint32_t reason_uid;
	time_t resume_after;
	char *resv_name;
	time_t slurmd_start_time;
	uint16_t sockets;
	uint16_t threads;
	uint32_t tmp_disk;     /* MiB */
	char *topology_str;
	uint32_t weight;
	char *tres_fmt_str;
	char *version;
} node_info_t;

typedef struct node_info_msg {
	time_t last_update;
	uint32_t record_count;
	node_info_t *node_array;
} node_info_msg_t;

typedef struct topo_info {
	uint16_t level;
	uint32_t link_speed;
	char *name;
	char *nodes;
	char *switches;
} topo_info_t;

typedef struct topo_info_request_msg {
	char *name;
} topo_info_request_msg_t;

typedef struct topo_info_response_msg {
	void *topo_info;
} topo_info_response_msg_t;

typedef struct topo_config_response_msg {
	char *config;
} topo_config_response_msg_t;

typedef struct job_alloc_info_msg {
	slurm_step_id_t step_id;
	char *req_cluster;
} job_alloc_info_msg_t;

typedef struct {
	bitstr_t *array_bitmap;
	uint32_t array_task_id;
	uint32_t het_job_offset;
	slurm_step_id_t step_id;
} slurm_selected_step_t;

typedef slurm_selected_step_t step_alloc_info_msg_t;

typedef struct acct_gather_node_resp_msg {
	acct_gather_energy_t *energy;
	char *node_name;
	uint16_t sensor_cnt;
} acct_gather_node_resp_msg_t;

typedef struct acct_gather_energy_req_msg {
	uint16_t context_id;
	uint16_t delta;
} acct_gather_energy_req_msg_t;

typedef struct job_defaults {
	uint16_t type;
	uint64_t value;
} job_defaults_t;

typedef struct partition_info {
	char *allow_alloc_nodes;
	char *allow_accounts;
	char *allow_groups;
	char *allow_qos;
	char *alternate;
	char *billing_weights_str;
	char *cluster_name;
	uint16_t cr_type;
	uint32_t cpu_bind;
	uint64_t def_mem_per_cpu; /* MiB for each node, or for each CPU with MEM_PER_CPU */
	uint32_t default_time;
	char *deny_accounts;
	char *deny_qos;
	uint32_t flags;
	uint32_t grace_time;      /* Seconds */
	list_t *job_defaults_list;
	char *job_defaults_str;
	uint32_t max_cpus_per_node;
	uint32_t max_cpus_per_socket;
	uint64_t max_mem_per_cpu; /* Encoded as def_mem_per_cpu is */
	uint32_t max_nodes;
	uint16_t max_share;
	uint32_t max_time;
	uint32_t min_nodes;
	char *name;
	int32_t *node_inx;        /* Pairs of first and last node index, then -1 */
	char *nodes;
	char *nodesets;
	uint16_t over_time_limit; /* Minutes */
	uint16_t preempt_mode;    /* PREEMPT_MODE_* */
	uint16_t priority_job_factor;
	uint16_t priority_tier;
	char *qos_char;
	uint16_t resume_timeout;
	uint16_t state_up;
	uint32_t suspend_time;
	uint16_t suspend_timeout;
	char *topology_name;
	uint32_t total_cpus;
	uint32_t total_nodes;
	char *tres_fmt_str;
} partition_info_t;

typedef struct delete_partition_msg {
	char *name;
} delete_part_msg_t;

typedef struct resource_allocation_response_msg {
	char *account;
	char *batch_host;
	uint32_t cpu_freq_min;    /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	uint16_t *cpus_per_node;
	uint32_t *cpu_count_reps; /* Nodes in a row that share each cpus_per_node entry */
	uint32_t env_size;
	char **environment;
	uint32_t error_code;
	gid_t gid;
	char *group_name;
	char *job_submit_user_msg;
	uint32_t node_cnt;
	char *node_list;
	uint16_t ntasks_per_board;
	uint16_t ntasks_per_core;
	uint16_t ntasks_per_tres;
	uint16_t ntasks_per_socket;
	uint32_t num_cpu_groups;
	char *partition;
	uint64_t pn_min_memory;   /* MiB for each node, or for each CPU with MEM_PER_CPU */
	char *qos;
	char *resv_name;
	uint16_t segment_size;
	uint16_t start_protocol_ver;
	slurm_step_id_t step_id;
	char *tres_per_node;
	char *tres_per_task;
	uid_t uid;
	char *user_name;
	void *working_cluster_rec;
} resource_allocation_response_msg_t;

typedef struct partition_info_msg {
	time_t last_update;
	uint32_t record_count;
	partition_info_t *partition_array;
} partition_info_msg_t;

typedef struct will_run_response_msg {
	char *cluster_name;
	char *job_submit_user_msg;
	char *node_list;
	char *part_name;
	list_t *preemptee_job_id;
	uint32_t proc_cnt;
	slurm_step_id_t step_id;
	time_t start_time;
} will_run_response_msg_t;

typedef struct {
	int type;
	int fd;
} ns_fd_map_t;

typedef struct resv_core_spec {
	char *node_name;
	char *core_id;
} resv_core_spec_t;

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
	uint64_t flags;
	char *groups;
	char *licenses;
	uint32_t max_start_delay; /* Seconds */
	char *name;
	uint32_t node_cnt;
	int32_t *node_inx;        /* Pairs of first and last node index, then -1 */
	char *node_list;
	char *partition;
	uint32_t purge_comp_time; /* Seconds */
	char *qos;
	time_t start_time;
	char *tres_str;
	char *users;
} reserve_info_t;

typedef struct reserve_info_msg {
	time_t last_update;
	uint32_t record_count;
	reserve_info_t *reservation_array;
} reserve_info_msg_t;

typedef struct resv_desc_msg {
	char *accounts;
	char *allowed_parts;
	char *burst_buffer;
	char *comment;
	uint32_t core_cnt;
	uint32_t duration;
	time_t end_time;
	char *features;
	uint64_t flags;
	char *groups;
	void *job_ptr;
	char *licenses;
	uint32_t max_start_delay; /* Seconds */
	char *name;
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

typedef struct reserve_response_msg {
	char *name;
} reserve_response_msg_t;

typedef struct reservation_name_msg {
	char *name;
} reservation_name_msg_t;

typedef struct {
	time_t last_update;
	char *accounting_storage_tres;
	uint16_t accounting_storage_enforce;
	char *accounting_storage_backup_host;
	char *accounting_storage_ext_host;
	char *accounting_storage_host;
	char *accounting_storage_params;
	char *accounting_storage_pass;
	uint16_t accounting_storage_port;
	char *accounting_storage_type;
	void *acct_gather_conf;
	char *acct_gather_energy_type;
	char *acct_gather_profile_type;
	char *acct_gather_interconnect_type;
	char *acct_gather_filesystem_type;
	uint16_t acct_gather_node_freq;
	char *authalttypes;
	char *authinfo;
	char *authalt_params;
	char *authtype;
	uint16_t batch_start_timeout;
	char *bb_type;
	char *bcast_exclude;
	char *bcast_parameters;
	time_t boot_time;
	char *certgen_params;
	char *certgen_type;
	char *certmgr_params;
	char *certmgr_type;
	void *cgroup_conf;
	char *cli_filter_params;
	char *cli_filter_plugins;
	uint16_t cluster_id;
	char *cluster_name;
	char *comm_params;
	uint16_t complete_wait;
	uint32_t conf_flags;
	char **control_addr;
	uint32_t control_cnt;
	char **control_machine;
	uint32_t cpu_freq_def;
	uint32_t cpu_freq_govs;
	char *cred_type;
	char *data_parser_parameters;
	uint64_t debug_flags;
	uint64_t def_mem_per_cpu;     /* MiB for each node, or for each CPU with MEM_PER_CPU */
	char *dependency_params;
	uint16_t eio_timeout;
	uint16_t enforce_part_limits;
	char **epilog;
	uint32_t epilog_cnt;
	uint32_t epilog_msg_time;
	char **epilog_slurmctld;
	uint32_t epilog_slurmctld_cnt;
	uint16_t epilog_timeout;
	char *fed_params;
	uint32_t first_job_id;
	uint16_t fs_dampening_factor;
	uint16_t getnameinfo_cache_timeout;
	char *gres_plugins;
	uint16_t group_time;
	uint16_t group_force;
	char *gpu_freq_def;
	char *hash_plugin;
	uint32_t hash_val;
	uint16_t health_check_interval;
	uint16_t health_check_node_state;
	char *health_check_program;
	char *http_parser_type;
	uint32_t host_unreach_retry_count;
	uint16_t inactive_limit;
	char *interactive_step_opts;
	char *job_acct_gather_freq;
	char *job_acct_gather_type;
	char *job_acct_gather_params;
	uint16_t job_acct_oom_kill;
	char *job_comp_host;
	char *job_comp_loc;
	char *job_comp_params;
	char *job_comp_pass;
	char *job_comp_pass_script;
	uint32_t job_comp_port;
	char *job_comp_type;
	char *job_comp_user;
	char *namespace_plugin;
	list_t *job_defaults_list;
	uint16_t job_file_append;
	uint16_t job_requeue;
	char *job_submit_plugins;
	uint32_t keepalive_interval;
	uint32_t keepalive_probes;
	uint32_t keepalive_time;
	uint16_t kill_on_bad_exit;
	uint16_t kill_wait;
	char *launch_params;
	char *licenses;
	uint16_t log_fmt;
	char *mail_domain;
	char *mail_prog;
	uint32_t max_array_sz;
	uint32_t max_batch_requeue;
	uint32_t max_dbd_msgs;
	uint32_t max_job_cnt;
	uint32_t max_job_id;
	uint64_t max_mem_per_cpu;     /* Encoded as def_mem_per_cpu is */
	uint32_t max_node_cnt;
	uint32_t max_step_cnt;
	uint16_t max_tasks_per_node;
	char *mcs_plugin;
	char *mcs_plugin_params;
	char *metrics_type;
	uint32_t min_job_age;
	void *mpi_conf;
	char *mpi_default;
	char *mpi_params;
	uint16_t msg_timeout;
	uint32_t next_job_id;
	void *node_features_conf;
	char *node_features_plugins;
	uint16_t over_time_limit;     /* Minutes */
	char *plugindir;
	char *plugstack;
	uint32_t preempt_exempt_time; /* Seconds */
	uint16_t preempt_mode;        /* PREEMPT_MODE_* */
	char *preempt_params;
	char *preempt_type;
	char *prep_params;
	char *prep_plugins;
	uint32_t priority_decay_hl;
	uint32_t priority_calc_period;
	uint16_t priority_favor_small;
	uint16_t priority_flags;
	uint32_t priority_max_age;
	char *priority_params;
	uint16_t priority_reset_period;
	char *priority_type;
	uint32_t priority_weight_age;
	uint32_t priority_weight_assoc;
	uint32_t priority_weight_fs;
	uint32_t priority_weight_js;
	uint32_t priority_weight_part;
	uint32_t priority_weight_qos;
	char *priority_weight_tres;
	uint16_t private_data;
	char *proctrack_type;
	char **prolog;
	uint32_t prolog_cnt;
	char **prolog_slurmctld;
	uint32_t prolog_slurmctld_cnt;
	uint16_t prolog_timeout;
	uint16_t propagate_prio_process;
	uint16_t prolog_flags;
	char *propagate_rlimits;
	char *propagate_rlimits_except;
	char *reboot_program;
	uint16_t reconfig_flags;
	char *requeue_exit;
	char *requeue_exit_hold;
	char *resume_fail_program;
	char *resume_program;
	uint16_t resume_rate;
	uint16_t resume_timeout;
	char *resv_epilog;
	uint16_t resv_over_run;
	char *resv_prolog;
	uint16_t ret2service;
	char *sched_logfile;
	uint16_t sched_log_level;
	char *sched_params;
	uint16_t sched_time_slice;
	char *schedtype;
	char *scron_params;
	char *select_type;
	void *select_conf_key_pairs;
	uint16_t select_type_param;
	char *site_factor_plugin;
	char *site_factor_params;
	char *slurm_conf;
	uint32_t slurm_user_id;
	char *slurm_user_name;
	uint32_t slurmd_user_id;
	char *slurmd_user_name;
	char *slurmctld_addr;
	uint16_t slurmctld_debug;
	char *slurmctld_logfile;
	char *slurmctld_pidfile;
	uint32_t slurmctld_port;
	uint16_t slurmctld_port_count;
	char *slurmctld_primary_off_prog;
	char *slurmctld_primary_on_prog;
	uint16_t slurmctld_syslog_debug;
	uint16_t slurmctld_timeout;
	char *slurmctld_params;
	uint16_t slurmd_debug;
	char *slurmd_logfile;
	char *slurmd_params;
	char *slurmd_pidfile;
	uint32_t slurmd_port;
	char *slurmd_spooldir;
	uint16_t slurmd_syslog_debug;
	uint16_t slurmd_timeout;
	char *srun_epilog;
	uint16_t *srun_port_range;
	char *srun_prolog;
	char *state_save_location;
	char *suspend_exc_nodes;
	char *suspend_exc_parts;
	char *suspend_exc_states;
	char *suspend_program;
	uint16_t suspend_rate;
	uint32_t suspend_time;
	uint16_t suspend_timeout;
	char *switch_type;
	char *switch_param;
	char *task_epilog;
	char *task_plugin;
	uint32_t task_plugin_param;
	char *task_prolog;
	char *tls_params;
	char *tls_type;
	uint16_t tcp_timeout;
	char *tmp_fs;
	char *topology_param;
	char *topology_plugin;
	uint16_t tree_width;
	char *unkillable_program;
	uint16_t unkillable_timeout;
	char *url_parser_type;
	char *version;
	uint16_t vsize_factor;
	uint16_t wait_time;
	char *x11_params;
} slurm_conf_t;

typedef struct slurmd_status_msg {
	time_t booted;
	time_t last_slurmctld_msg;
	uint16_t slurmd_debug;
	uint16_t actual_cpus;
	uint16_t actual_boards;
	uint16_t actual_sockets;
	uint16_t actual_cores;
	uint16_t actual_threads;
	uint64_t actual_real_mem;
	uint32_t actual_tmp_disk;
	uint32_t pid;
	char *hostname;
	char *slurmd_logfile;
	char *step_list;
	char *version;
} slurmd_status_t;

typedef struct submit_response_msg {
	slurm_step_id_t step_id;
	uint32_t error_code;
	char *job_submit_user_msg;
} submit_response_msg_t;

typedef struct slurm_update_node_msg {
	char *comment;
	uint32_t cpu_bind;
	char *cert_token;
	char *extra;
	char *features;
	char *features_act;
	char *gres;
	char *instance_id;
	char *instance_type;
	char *node_addr;
	char *node_hostname;
	char *node_names;
	uint32_t node_state;
	char *reason;
	uint32_t reason_uid;
	uint32_t resume_after;
	char *topology_str;
	uint32_t weight;
} update_node_msg_t;

typedef struct partition_info update_part_msg_t;

typedef struct job_sbcast_cred_msg {
	char *node_list;
	void *sbcast_cred;
} job_sbcast_cred_msg_t;

typedef struct sbcast_cred_req_msg {
	char *node_list;
} sbcast_cred_req_msg_t;

typedef struct {
	uint32_t lifespan;
	char *username;
} token_request_msg_t;

typedef struct {
	char *token;
} token_response_msg_t;

typedef struct slurm_step_ctx_struct slurm_step_ctx_t;

typedef struct stats_info_request_msg {
	uint16_t command_id;
} stats_info_request_msg_t;

typedef struct stats_info_response_msg {
	time_t req_time;
	time_t req_time_start;
	uint32_t server_thread_count;
	uint32_t agent_queue_size;
	uint32_t agent_count;
	uint32_t agent_thread_count;
	uint32_t dbd_agent_queue_size;
	uint32_t gettimeofday_latency;
	uint32_t schedule_cycle_max;
	uint32_t schedule_cycle_last;
	uint64_t schedule_cycle_sum;
	uint32_t schedule_cycle_counter;
	uint32_t schedule_cycle_depth;
	uint32_t *schedule_exit;
	uint32_t schedule_exit_cnt;
	uint32_t schedule_queue_len;
	uint32_t jobs_submitted;
	uint32_t jobs_started;
	uint32_t jobs_completed;
	uint32_t jobs_canceled;
	uint32_t jobs_failed;
	uint32_t jobs_pending;
	uint32_t jobs_running;
	time_t job_states_ts;
	uint32_t bf_backfilled_jobs;
	uint32_t bf_last_backfilled_jobs;
	uint32_t bf_backfilled_het_jobs;
	uint32_t bf_cycle_counter;
	uint64_t bf_cycle_sum;
	uint32_t bf_cycle_last;
	uint32_t bf_cycle_max;
	uint32_t *bf_exit;
	uint32_t bf_exit_cnt;
	uint32_t bf_last_depth;
	uint32_t bf_last_depth_try;
	uint32_t bf_depth_sum;
	uint32_t bf_depth_try_sum;
	uint32_t bf_queue_len;
	uint32_t bf_queue_len_sum;
	uint32_t bf_table_size;
	uint32_t bf_table_size_sum;
	time_t bf_when_last_cycle;
	uint32_t bf_active;
	uint32_t rpc_type_size;
	uint16_t *rpc_type_id;
	uint32_t *rpc_type_cnt;
	uint64_t *rpc_type_time;
	uint8_t rpc_queue_enabled;
	uint16_t *rpc_type_queued;
	uint64_t *rpc_type_dropped;
	uint16_t *rpc_type_cycle_last;
	uint16_t *rpc_type_cycle_max;
	uint32_t rpc_user_size;
	uint32_t *rpc_user_id;
	uint32_t *rpc_user_cnt;
	uint64_t *rpc_user_time;
	uint32_t rpc_queue_type_count;
	uint32_t *rpc_queue_type_id;
	uint32_t *rpc_queue_count;
	uint32_t rpc_dump_count;
	uint32_t *rpc_dump_types;
	char **rpc_dump_hostlist;
} stats_info_response_msg_t;

typedef struct trigger_info {
	uint16_t flags;
	uint32_t trig_id;
	uint16_t res_type;
	char *res_id;
	uint32_t control_inx;
	uint32_t trig_type;
	uint16_t offset;
	uint32_t user_id;
	char *program;
} trigger_info_t;

typedef struct trigger_info_msg {
	uint32_t record_count;
	trigger_info_t *trigger_array;
} trigger_info_msg_t;

typedef struct slurm_license_info {
	char *name;
	uint32_t total;
	uint32_t in_use;
	uint32_t available;
	uint8_t remote;
	uint32_t reserved;
	uint32_t last_consumed;
	uint32_t last_deficit;
	time_t last_update;
	uint8_t mode;
	char *nodes;
} slurm_license_info_t;

typedef struct license_info_msg {
	time_t last_update;
	uint32_t num_lic;
	slurm_license_info_t *lic_array;
} license_info_msg_t;

typedef struct {
	uint32_t job_array_count;
	char **job_array_id;
	uint32_t *error_code;
	char **err_msg;
} job_array_resp_msg_t;

typedef struct {
	list_t *assoc_list;
	list_t *qos_list;
	uint32_t tres_cnt;
	char **tres_names;
	list_t *user_list;
} assoc_mgr_info_msg_t;

typedef struct {
	list_t *acct_list;
	uint32_t flags;
	list_t *qos_list;
	list_t *user_list;
} assoc_mgr_info_request_msg_t;

typedef struct network_callerid_msg {
	unsigned char ip_src[16];
	unsigned char ip_dst[16];
	uint32_t port_src;
	uint32_t port_dst;
	int32_t af;
} network_callerid_msg_t;

typedef struct job_step_kill_msg {
	char *sjob_id;
	uint16_t signal;
	uint16_t flags;
	char *sibling;
	slurm_step_id_t step_id;
} job_step_kill_msg_t;

typedef struct {
	char *account;
	char *admin_comment;
	uint16_t flags;
	char *job_name;
	char **jobs_array;
	uint32_t jobs_cnt;
	char *partition;
	char *qos;
	char *reservation;
	uint16_t signal;
	uint32_t state;
	uint32_t user_id;
	char *user_name;
	char *wckey;
	char *nodelist;
} kill_jobs_msg_t;

typedef struct {
	uint32_t error_code;
	char *error_msg;
	slurm_selected_step_t *id;
	uint32_t real_job_id;
	char *sibling_name;
} kill_jobs_resp_job_t;

typedef struct {
	kill_jobs_resp_job_t *job_responses;
	uint32_t jobs_cnt;
} kill_jobs_resp_msg_t;

typedef struct {
	char *hostname;
	bool pinged;
	long latency; /* Microseconds */
	int offset;
} controller_ping_t;

typedef struct {
	char *hostname;
	bool pinged;
	long latency; /* Microseconds */
	int offset;
} slurmdbd_ping_t;

typedef struct {
	uint64_t granularity;
	char *name;
	uint64_t total_space;
	uint64_t used_space;
	uint64_t unfree_space;
} burst_buffer_pool_t;

typedef struct {
	char *account;
	uint32_t array_job_id;
	uint32_t array_task_id;
	time_t create_time;
	uint32_t job_id;
	char *name;
	char *partition;
	char *pool;
	char *qos;
	uint64_t size;
	uint16_t state;
	uint32_t user_id;
} burst_buffer_resv_t;

typedef struct {
	uint32_t user_id;
	uint64_t used;
} burst_buffer_use_t;

typedef struct {
	char *allow_users;
	char *default_pool;
	char *create_buffer;
	char *deny_users;
	char *destroy_buffer;
	uint32_t flags;
	char *get_sys_state;
	char *get_sys_status;
	uint64_t granularity;
	uint32_t pool_cnt;
	burst_buffer_pool_t *pool_ptr;
	char *name;
	uint32_t poll_interval;
	uint32_t other_timeout;
	uint32_t stage_in_timeout;
	uint32_t stage_out_timeout;
	char *start_stage_in;
	char *start_stage_out;
	char *stop_stage_in;
	char *stop_stage_out;
	uint64_t total_space;
	uint64_t unfree_space;
	uint64_t used_space;
	uint32_t validate_timeout;
	uint32_t buffer_count;
	burst_buffer_resv_t *burst_buffer_resv_ptr;
	uint32_t use_count;
	burst_buffer_use_t *burst_buffer_use_ptr;
} burst_buffer_info_t;

typedef struct {
	burst_buffer_info_t *burst_buffer_array;
	uint32_t record_count;
} burst_buffer_info_msg_t;

typedef struct {
	char *err_msg;
	char *failed_lines;
	uint32_t *jobids;
	uint32_t jobids_count;
	char *job_submit_user_msg;
	uint32_t return_code;
} crontab_update_response_msg_t;
enum job_states {
	JOB_PENDING,
	JOB_RUNNING,
	JOB_SUSPENDED,
	JOB_COMPLETE,
	JOB_CANCELLED,
	JOB_FAILED,
	JOB_TIMEOUT,
	JOB_NODE_FAIL,
	JOB_PREEMPTED,
	JOB_BOOT_FAIL,
	JOB_DEADLINE,
	JOB_OOM,
	JOB_END,
};
enum job_state_reason {
	WAIT_NO_REASON,
	WAIT_PRIORITY,
	WAIT_DEPENDENCY,
	WAIT_RESOURCES,
	WAIT_PART_NODE_LIMIT,
	WAIT_PART_TIME_LIMIT,
	WAIT_PART_DOWN,
	WAIT_PART_INACTIVE,
	WAIT_HELD,
	WAIT_TIME,
	WAIT_LICENSES,
	WAIT_ASSOC_JOB_LIMIT,
	WAIT_ASSOC_RESOURCE_LIMIT,
	WAIT_ASSOC_TIME_LIMIT,
	WAIT_RESERVATION,
	WAIT_NODE_NOT_AVAIL,
	WAIT_HELD_USER,
	WAIT_NVIDIA_IMEX_CHANNELS,
	FAIL_DEFER,
	FAIL_DOWN_PARTITION,
	FAIL_DOWN_NODE,
	FAIL_BAD_CONSTRAINTS,
	FAIL_SYSTEM,
	FAIL_LAUNCH,
	FAIL_EXIT_CODE,
	FAIL_TIMEOUT,
	FAIL_INACTIVE_LIMIT,
	FAIL_ACCOUNT,
	FAIL_QOS,
	WAIT_QOS_THRES,
	WAIT_QOS_JOB_LIMIT,
	WAIT_QOS_RESOURCE_LIMIT,
	WAIT_QOS_TIME_LIMIT,
	FAIL_SIGNAL,
	DEFUNCT_WAIT_34,
	WAIT_CLEANING,
	WAIT_PROLOG,
	WAIT_QOS,
	WAIT_ACCOUNT,
	WAIT_DEP_INVALID,
	WAIT_QOS_GRP_CPU,
	WAIT_QOS_GRP_CPU_MIN,
	WAIT_QOS_GRP_CPU_RUN_MIN,
	WAIT_QOS_GRP_JOB,
	WAIT_QOS_GRP_MEM,
	WAIT_QOS_GRP_NODE,
	WAIT_QOS_GRP_SUB_JOB,
	WAIT_QOS_GRP_WALL,
	WAIT_QOS_MAX_CPU_PER_JOB,
	WAIT_QOS_MAX_CPU_MINS_PER_JOB,
	WAIT_QOS_MAX_NODE_PER_JOB,
	WAIT_QOS_MAX_WALL_PER_JOB,
	WAIT_QOS_MAX_CPU_PER_USER,
	WAIT_QOS_MAX_JOB_PER_USER,
	WAIT_QOS_MAX_NODE_PER_USER,
	WAIT_QOS_MAX_SUB_JOB,
	WAIT_QOS_MIN_CPU,
	WAIT_ASSOC_GRP_CPU,
	WAIT_ASSOC_GRP_CPU_MIN,
	WAIT_ASSOC_GRP_CPU_RUN_MIN,
	WAIT_ASSOC_GRP_JOB,
	WAIT_ASSOC_GRP_MEM,
	WAIT_ASSOC_GRP_NODE,
	WAIT_ASSOC_GRP_SUB_JOB,
	WAIT_ASSOC_GRP_WALL,
	WAIT_ASSOC_MAX_JOBS,
	WAIT_ASSOC_MAX_CPU_PER_JOB,
	WAIT_ASSOC_MAX_CPU_MINS_PER_JOB,
	WAIT_ASSOC_MAX_NODE_PER_JOB,
	WAIT_ASSOC_MAX_WALL_PER_JOB,
	WAIT_ASSOC_MAX_SUB_JOB,
	WAIT_MAX_REQUEUE,
	WAIT_ARRAY_TASK_LIMIT,
	WAIT_BURST_BUFFER_RESOURCE,
	WAIT_BURST_BUFFER_STAGING,
	FAIL_BURST_BUFFER_OP,
	DEFUNCT_WAIT_76,
	DEFUNCT_WAIT_77,
	WAIT_ASSOC_GRP_UNK,
	WAIT_ASSOC_GRP_UNK_MIN,
	WAIT_ASSOC_GRP_UNK_RUN_MIN,
	WAIT_ASSOC_MAX_UNK_PER_JOB,
	WAIT_ASSOC_MAX_UNK_PER_NODE,
	WAIT_ASSOC_MAX_UNK_MINS_PER_JOB,
	WAIT_ASSOC_MAX_CPU_PER_NODE,
	WAIT_ASSOC_GRP_MEM_MIN,
	WAIT_ASSOC_GRP_MEM_RUN_MIN,
	WAIT_ASSOC_MAX_MEM_PER_JOB,
	WAIT_ASSOC_MAX_MEM_PER_NODE,
	WAIT_ASSOC_MAX_MEM_MINS_PER_JOB,
	WAIT_ASSOC_GRP_NODE_MIN,
	WAIT_ASSOC_GRP_NODE_RUN_MIN,
	WAIT_ASSOC_MAX_NODE_MINS_PER_JOB,
	WAIT_ASSOC_GRP_ENERGY,
	WAIT_ASSOC_GRP_ENERGY_MIN,
	WAIT_ASSOC_GRP_ENERGY_RUN_MIN,
	WAIT_ASSOC_MAX_ENERGY_PER_JOB,
	WAIT_ASSOC_MAX_ENERGY_PER_NODE,
	WAIT_ASSOC_MAX_ENERGY_MINS_PER_JOB,
	WAIT_ASSOC_GRP_GRES,
	WAIT_ASSOC_GRP_GRES_MIN,
	WAIT_ASSOC_GRP_GRES_RUN_MIN,
	WAIT_ASSOC_MAX_GRES_PER_JOB,
	WAIT_ASSOC_MAX_GRES_PER_NODE,
	WAIT_ASSOC_MAX_GRES_MINS_PER_JOB,
	WAIT_ASSOC_GRP_LIC,
	WAIT_ASSOC_GRP_LIC_MIN,
	WAIT_ASSOC_GRP_LIC_RUN_MIN,
	WAIT_ASSOC_MAX_LIC_PER_JOB,
	WAIT_ASSOC_MAX_LIC_MINS_PER_JOB,
	WAIT_ASSOC_GRP_BB,
	WAIT_ASSOC_GRP_BB_MIN,
	WAIT_ASSOC_GRP_BB_RUN_MIN,
	WAIT_ASSOC_MAX_BB_PER_JOB,
	WAIT_ASSOC_MAX_BB_PER_NODE,
	WAIT_ASSOC_MAX_BB_MINS_PER_JOB,
	WAIT_QOS_GRP_UNK,
	WAIT_QOS_GRP_UNK_MIN,
	WAIT_QOS_GRP_UNK_RUN_MIN,
	WAIT_QOS_MAX_UNK_PER_JOB,
	WAIT_QOS_MAX_UNK_PER_NODE,
	WAIT_QOS_MAX_UNK_PER_USER,
	WAIT_QOS_MAX_UNK_MINS_PER_JOB,
	WAIT_QOS_MIN_UNK,
	WAIT_QOS_MAX_CPU_PER_NODE,
	WAIT_QOS_GRP_MEM_MIN,
	WAIT_QOS_GRP_MEM_RUN_MIN,
	WAIT_QOS_MAX_MEM_MINS_PER_JOB,
	WAIT_QOS_MAX_MEM_PER_JOB,
	WAIT_QOS_MAX_MEM_PER_NODE,
	WAIT_QOS_MAX_MEM_PER_USER,
	WAIT_QOS_MIN_MEM,
	WAIT_QOS_GRP_ENERGY,
	WAIT_QOS_GRP_ENERGY_MIN,
	WAIT_QOS_GRP_ENERGY_RUN_MIN,
	WAIT_QOS_MAX_ENERGY_PER_JOB,
	WAIT_QOS_MAX_ENERGY_PER_NODE,
	WAIT_QOS_MAX_ENERGY_PER_USER,
	WAIT_QOS_MAX_ENERGY_MINS_PER_JOB,
	WAIT_QOS_MIN_ENERGY,
	WAIT_QOS_GRP_NODE_MIN,
	WAIT_QOS_GRP_NODE_RUN_MIN,
	WAIT_QOS_MAX_NODE_MINS_PER_JOB,
	WAIT_QOS_MIN_NODE,
	WAIT_QOS_GRP_GRES,
	WAIT_QOS_GRP_GRES_MIN,
	WAIT_QOS_GRP_GRES_RUN_MIN,
	WAIT_QOS_MAX_GRES_PER_JOB,
	WAIT_QOS_MAX_GRES_PER_NODE,
	WAIT_QOS_MAX_GRES_PER_USER,
	WAIT_QOS_MAX_GRES_MINS_PER_JOB,
	WAIT_QOS_MIN_GRES,
	WAIT_QOS_GRP_LIC,
	WAIT_QOS_GRP_LIC_MIN,
	WAIT_QOS_GRP_LIC_RUN_MIN,
	WAIT_QOS_MAX_LIC_PER_JOB,
	WAIT_QOS_MAX_LIC_PER_USER,
	WAIT_QOS_MAX_LIC_MINS_PER_JOB,
	WAIT_QOS_MIN_LIC,
	WAIT_QOS_GRP_BB,
	WAIT_QOS_GRP_BB_MIN,
	WAIT_QOS_GRP_BB_RUN_MIN,
	WAIT_QOS_MAX_BB_PER_JOB,
	WAIT_QOS_MAX_BB_PER_NODE,
	WAIT_QOS_MAX_BB_PER_USER,
	WAIT_QOS_MAX_BB_MINS_PER_JOB,
	WAIT_QOS_MIN_BB,
	FAIL_DEADLINE,
	WAIT_QOS_MAX_BB_PER_ACCT,
	WAIT_QOS_MAX_CPU_PER_ACCT,
	WAIT_QOS_MAX_ENERGY_PER_ACCT,
	WAIT_QOS_MAX_GRES_PER_ACCT,
	WAIT_QOS_MAX_NODE_PER_ACCT,
	WAIT_QOS_MAX_LIC_PER_ACCT,
	WAIT_QOS_MAX_MEM_PER_ACCT,
	WAIT_QOS_MAX_UNK_PER_ACCT,
	WAIT_QOS_MAX_JOB_PER_ACCT,
	WAIT_QOS_MAX_SUB_JOB_PER_ACCT,
	WAIT_PART_CONFIG,
	WAIT_ACCOUNT_POLICY,
	WAIT_FED_JOB_LOCK,
	FAIL_OOM,
	WAIT_PN_MEM_LIMIT,
	WAIT_ASSOC_GRP_BILLING,
	WAIT_ASSOC_GRP_BILLING_MIN,
	WAIT_ASSOC_GRP_BILLING_RUN_MIN,
	WAIT_ASSOC_MAX_BILLING_PER_JOB,
	WAIT_ASSOC_MAX_BILLING_PER_NODE,
	WAIT_ASSOC_MAX_BILLING_MINS_PER_JOB,
	WAIT_QOS_GRP_BILLING,
	WAIT_QOS_GRP_BILLING_MIN,
	WAIT_QOS_GRP_BILLING_RUN_MIN,
	WAIT_QOS_MAX_BILLING_PER_JOB,
	WAIT_QOS_MAX_BILLING_PER_NODE,
	WAIT_QOS_MAX_BILLING_PER_USER,
	WAIT_QOS_MAX_BILLING_MINS_PER_JOB,
	WAIT_QOS_MAX_BILLING_PER_ACCT,
	WAIT_QOS_MIN_BILLING,
	WAIT_RESV_DELETED,
	WAIT_RESV_INVALID,
	FAIL_CONSTRAINTS,
	WAIT_QOS_MAX_BB_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_BILLING_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_CPU_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_ENERGY_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_GRES_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_NODE_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_LIC_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_MEM_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_UNK_RUN_MINS_PER_ACCT,
	WAIT_QOS_MAX_BB_RUN_MINS_PER_USER,
	WAIT_QOS_MAX_BILLING_RUN_MINS_PER_USER,
	WAIT_QOS_MAX_CPU_RUN_MINS_PER_USER,
	WAIT_QOS_MAX_ENERGY_RUN_MINS_PER_USER,
	WAIT_QOS_MAX_GRES_RUN_MINS_PER_USER,
	WAIT_QOS_MAX_NODE_RUN_MINS_PER_USER,
	WAIT_QOS_MAX_LIC_RUN_MINS_PER_USER,
	WAIT_QOS_MAX_MEM_RUN_MINS_PER_USER,
	WAIT_QOS_MAX_UNK_RUN_MINS_PER_USER,
	WAIT_MAX_POWERED_NODES,
	WAIT_MPI_PORTS_BUSY,
	REASON_END,
};
enum job_acct_types {
	JOB_START,
	JOB_STEP,
	JOB_SUSPEND,
	JOB_TERMINATED,
};
enum auth_plugin_type {
	AUTH_PLUGIN_NONE = 100,
	AUTH_PLUGIN_MUNGE,
	AUTH_PLUGIN_JWT,
	AUTH_PLUGIN_SLURM,
};
enum hash_plugin_type {
	HASH_PLUGIN_DEFAULT,
	HASH_PLUGIN_NONE,
	HASH_PLUGIN_K12,
	HASH_PLUGIN_SHA256,
	HASH_PLUGIN_SHA3,
	HASH_PLUGIN_CNT,
};
enum tls_plugin_type {
	TLS_PLUGIN_NONE = 100,
	TLS_PLUGIN_S2N,
};
enum select_plugin_type {
	SELECT_PLUGIN_LINEAR = 102,
	SELECT_PLUGIN_CONS_TRES = 109,
};
enum switch_plugin_type {
	SWITCH_PLUGIN_NONE = 100,
	SWITCH_PLUGIN_GENERIC,
	SWITCH_PLUGIN_CRAY,
	SWITCH_PLUGIN_SLINGSHOT = 104,
	SWITCH_PLUGIN_NVIDIA_IMEX,
};
enum select_print_mode {
	SELECT_PRINT_HEAD,
	SELECT_PRINT_DATA,
	SELECT_PRINT_MIXED,
	SELECT_PRINT_MIXED_SHORT,
	SELECT_PRINT_BG_ID,
	SELECT_PRINT_NODES,
	SELECT_PRINT_CONNECTION,
	SELECT_PRINT_ROTATE,
	SELECT_PRINT_GEOMETRY,
	SELECT_PRINT_START,
	SELECT_PRINT_BLRTS_IMAGE,
	SELECT_PRINT_LINUX_IMAGE,
	SELECT_PRINT_MLOADER_IMAGE,
	SELECT_PRINT_RAMDISK_IMAGE,
	SELECT_PRINT_REBOOT,
	SELECT_PRINT_RESV_ID,
	SELECT_PRINT_START_LOC,
};
enum select_node_cnt {
	SELECT_GET_NODE_SCALING,
	SELECT_GET_NODE_CPU_CNT,
	SELECT_GET_MP_CPU_CNT,
	SELECT_APPLY_NODE_MIN_OFFSET,
	SELECT_APPLY_NODE_MAX_OFFSET,
	SELECT_SET_NODE_CNT,
	SELECT_SET_MP_CNT,
};
enum acct_gather_profile_info {
	ACCT_GATHER_PROFILE_DIR,
	ACCT_GATHER_PROFILE_DEFAULT,
	ACCT_GATHER_PROFILE_RUNNING,
};
enum jobacct_data_type {
	JOBACCT_DATA_TOTAL,
	JOBACCT_DATA_PIPE,
	JOBACCT_DATA_RUSAGE,
	JOBACCT_DATA_TOT_VSIZE = 5,
	JOBACCT_DATA_TOT_RSS = 8,
};
enum acct_energy_type {
	ENERGY_DATA_JOULES_TASK,
	ENERGY_DATA_STRUCT,
	ENERGY_DATA_RECONFIG,
	ENERGY_DATA_PROFILE,
	ENERGY_DATA_LAST_POLL,
	ENERGY_DATA_SENSOR_CNT,
	ENERGY_DATA_NODE_ENERGY,
	ENERGY_DATA_NODE_ENERGY_UP,
	ENERGY_DATA_STEP_PTR,
};
enum node_states {
	NODE_STATE_UNKNOWN,
	NODE_STATE_DOWN,
	NODE_STATE_IDLE,
	NODE_STATE_ALLOCATED,
	NODE_STATE_ERROR,
	NODE_STATE_MIXED,
	NODE_STATE_FUTURE,
	NODE_STATE_END,
};
enum topology_plugin_type {
	TOPOLOGY_PLUGIN_FLAT = 100,
	TOPOLOGY_PLUGIN_3DTORUS,
	TOPOLOGY_PLUGIN_TREE,
	TOPOLOGY_PLUGIN_BLOCK,
};
enum suspend_opts {
	SUSPEND_JOB,
	RESUME_JOB,
};

void slurm_init(const char *conf_path);
void slurm_fini(void);
hostlist_t *slurm_hostlist_create(const char *text);
int slurm_hostlist_count(hostlist_t *hosts);
void slurm_hostlist_destroy(hostlist_t *hosts);
int slurm_hostlist_find(hostlist_t *hosts, const char *hostname);
int slurm_hostlist_push(hostlist_t *hosts, const char *text);
int slurm_hostlist_push_host(hostlist_t *hosts, const char *host);
ssize_t slurm_hostlist_ranged_string(hostlist_t *hosts, size_t size, char *buf);
char *slurm_hostlist_ranged_string_xmalloc(hostlist_t *hosts);
char *slurm_hostlist_shift(hostlist_t *hosts);
void slurm_hostlist_uniq(hostlist_t *hosts);
void slurm_list_append(list_t *list, void *item);
int slurm_list_count(list_t *list);
list_t *slurm_list_create(ListDelF free_item);
void slurm_list_destroy(list_t *list);
void *slurm_list_find(list_itr_t *iter, ListFindF match, void *key);
int slurm_list_is_empty(list_t *list);
list_itr_t *slurm_list_iterator_create(list_t *list);
void slurm_list_iterator_reset(list_itr_t *iter);
void slurm_list_iterator_destroy(list_itr_t *iter);
void *slurm_list_next(list_itr_t *iter);
void slurm_list_sort(list_t *list, ListCmpF compare);
void *slurm_list_pop(list_t *list);
int slurm_get_cluster_info(list_t **cluster_records, char *cluster_names, uint16_t show_flags);
void slurm_init_job_desc_msg(job_desc_msg_t *desc);
int slurm_allocate_resources(job_desc_msg_t *desc, resource_allocation_response_msg_t **resp);
resource_allocation_response_msg_t *slurm_allocate_resources_blocking(
	const job_desc_msg_t *desc, time_t timeout, void (*pending_callback)(slurm_step_id_t *));
void slurm_free_resource_allocation_response_msg(resource_allocation_response_msg_t *msg);
list_t *slurm_allocate_het_job_blocking(list_t *descs, time_t timeout,
					void (*pending_callback)(slurm_step_id_t *));
int slurm_allocation_lookup(uint32_t job_id, resource_allocation_response_msg_t **resp);
int slurm_het_job_lookup(uint32_t job_id, list_t **resp);
char *slurm_read_hostfile(const char *filename, int count);
allocation_msg_thread_t *slurm_allocation_msg_thr_create(
	uint16_t *port, const slurm_allocation_callbacks_t *callbacks);
void slurm_allocation_msg_thr_destroy(allocation_msg_thread_t *thread);
int slurm_submit_batch_job(job_desc_msg_t *desc, submit_response_msg_t **resp);
int slurm_submit_batch_het_job(list_t *descs, submit_response_msg_t **resp);
void slurm_free_submit_response_response_msg(submit_response_msg_t *msg);
int slurm_job_batch_script(FILE *out, uint32_t job_id);
int slurm_job_will_run(job_desc_msg_t *desc);
int slurm_het_job_will_run(list_t *descs);
int slurm_job_will_run2(job_desc_msg_t *req, will_run_response_msg_t **resp);
int slurm_sort_will_run_resp(void *a, void *b);
int slurm_sbcast_lookup(slurm_selected_step_t *selected_step, job_sbcast_cred_msg_t **info);
void slurm_free_sbcast_cred_msg(job_sbcast_cred_msg_t *msg);
int slurm_load_licenses(time_t update_time, license_info_msg_t **resp, uint16_t show_flags);
void slurm_free_license_info_msg(license_info_msg_t *msg);
int slurm_load_assoc_mgr_info(assoc_mgr_info_request_msg_t *req, assoc_mgr_info_msg_t **resp);
void slurm_free_assoc_mgr_info_msg(assoc_mgr_info_msg_t *msg);
void slurm_free_assoc_mgr_info_request_members(assoc_mgr_info_request_msg_t *msg);
void slurm_free_assoc_mgr_info_request_msg(assoc_mgr_info_request_msg_t *msg);
int slurm_kill_job(uint32_t job_id, uint16_t signal, uint16_t flags);
int slurm_kill_job_step(slurm_step_id_t *step_id, uint16_t signal, uint16_t flags);
int slurm_kill_job2(const char *job_id, uint16_t signal, uint16_t flags, const char *sibling);
int slurm_kill_jobs(kill_jobs_msg_t *kill_msg, kill_jobs_resp_msg_t **resp);
int slurm_signal_job(uint32_t job_id, uint16_t signal);
int slurm_signal_job_step(slurm_step_id_t *step_id, uint32_t signal);
int slurm_complete_job(slurm_step_id_t *step_id, uint32_t job_return_code);
int slurm_terminate_job_step(slurm_step_id_t *step_id);
void slurm_step_launch_params_t_init(slurm_step_launch_params_t *params);
int slurm_step_launch(slurm_step_ctx_t *ctx, const slurm_step_launch_params_t *params,
		      const slurm_step_launch_callbacks_t *callbacks);
int slurm_step_launch_add(slurm_step_ctx_t *ctx, slurm_step_ctx_t *first_ctx,
			  const slurm_step_launch_params_t *params, char *node_list);
int slurm_step_launch_wait_start(slurm_step_ctx_t *ctx);
void slurm_step_launch_wait_finish(slurm_step_ctx_t *ctx);
void slurm_step_launch_abort(slurm_step_ctx_t *ctx);
void slurm_step_launch_fwd_signal(slurm_step_ctx_t *ctx, int signo);
void slurm_step_launch_fwd_wake(slurm_step_ctx_t *ctx);
long slurm_api_version(void);
int slurm_load_ctl_conf(time_t update_time, slurm_conf_t **conf);
void slurm_free_ctl_conf(slurm_conf_t *conf);
void slurm_print_ctl_conf(FILE *out, slurm_conf_t *conf);
void slurm_write_ctl_conf(slurm_conf_t *conf, node_info_msg_t *nodes,
			  partition_info_msg_t *partitions);
void *slurm_ctl_conf_2_key_pairs(slurm_conf_t *conf);
void slurm_print_key_pairs(FILE *out, void *key_pairs, char *title);
int slurm_load_slurmd_status(slurmd_status_t **status);
void slurm_free_slurmd_status(slurmd_status_t *status);
void slurm_print_slurmd_status(FILE *out, slurmd_status_t *status);
void slurm_init_update_step_msg(step_update_request_msg_t *step_msg);
int slurm_get_statistics(stats_info_response_msg_t **resp, stats_info_request_msg_t *req);
int slurm_reset_statistics(stats_info_request_msg_t *req);
int slurm_get_resource_layout(slurm_step_id_t *step_id, void **resp);
void slurm_free_job_info_msg(job_info_msg_t *msg);
void slurm_free_job_state_response_msg(job_state_response_msg_t *msg);
void slurm_free_priority_factors_response_msg(priority_factors_response_msg_t *msg);
int slurm_get_end_time(uint32_t job_id, time_t *end_time);
void slurm_get_job_stderr(char *buf, int buf_size, job_info_t *job);
void slurm_get_job_stdin(char *buf, int buf_size, job_info_t *job);
void slurm_get_job_stdout(char *buf, int buf_size, job_info_t *job);
char *slurm_expand_step_stdio_fields(char *path, job_step_info_t *step);
char *slurm_expand_job_stdio_fields(char *path, job_info_t *job);
long slurm_get_rem_time(uint32_t job_id);
int slurm_job_node_ready(uint32_t job_id);
int slurm_load_job(job_info_msg_t **resp, uint32_t job_id, uint16_t show_flags);
int slurm_load_job_sluid(job_info_msg_t **resp, sluid_t sluid, uint16_t show_flags);
int slurm_load_job_prio(priority_factors_response_msg_t **resp, uint16_t show_flags);
int slurm_load_job_user(job_info_msg_t **resp, uint32_t user_id, uint16_t show_flags);
int slurm_load_jobs(time_t update_time, job_info_msg_t **resp, uint16_t show_flags);
int slurm_load_job_state(int job_id_count, slurm_selected_step_t *job_ids,
			 job_state_response_msg_t **resp);
int slurm_notify_job(uint32_t job_id, char *message);
int slurm_pid2jobid(pid_t pid, uint32_t *job_id);
int slurm_update_job(job_desc_msg_t *desc);
int slurm_update_job2(job_desc_msg_t *desc, job_array_resp_msg_t **resp);
int slurm_get_job_steps(slurm_step_id_t *step_id, job_step_info_response_msg_t **resp,
			uint16_t show_flags);
int slurm_find_step_ids_by_container_id(uint16_t show_flags, uid_t uid, const char *container_id,
					list_t *steps);
void slurm_free_job_step_info_response_msg(job_step_info_response_msg_t *msg);
slurm_step_layout_t *slurm_job_step_layout_get(slurm_step_id_t *step_id);
int slurm_job_step_stat(slurm_step_id_t *step_id, char *node_list, uint16_t use_protocol_ver,
			job_step_stat_response_msg_t **resp);
int slurm_job_step_get_pids(slurm_step_id_t *step_id, char *node_list,
			    job_step_pids_response_msg_t **resp);
void slurm_job_step_layout_free(slurm_step_layout_t *layout);
void slurm_job_step_pids_free(job_step_pids_t *object);
void slurm_job_step_pids_response_msg_free(void *object);
void slurm_job_step_stat_free(job_step_stat_t *object);
void slurm_job_step_stat_response_msg_free(void *object);
int slurm_update_step(step_update_request_msg_t *step_msg);
void slurm_destroy_selected_step(void *object);
int slurm_load_node(time_t update_time, node_info_msg_t **resp, uint16_t show_flags);
int slurm_load_node2(time_t update_time, node_info_msg_t **resp, uint16_t show_flags,
		     slurmdb_cluster_rec_t *cluster);
int slurm_load_node_single(node_info_msg_t **resp, char *node_name, uint16_t show_flags);
int slurm_load_node_single2(node_info_msg_t **resp, char *node_name, uint16_t show_flags,
			    slurmdb_cluster_rec_t *cluster);
void slurm_populate_node_partitions(node_info_msg_t *nodes, partition_info_msg_t *partitions);
int slurm_get_node_energy(char *host, uint16_t context_id, uint16_t delta, uint16_t *sensors_cnt,
			  acct_gather_energy_t **energy);
int slurm_get_node_alias_addrs(char *node_list, slurm_node_alias_addrs_t **alias_addrs);
int slurm_controller_hostlist_expansion(const char *hostlist, char **expanded);
void slurm_free_node_info_msg(node_info_msg_t *nodes);
void slurm_print_node_info_msg(FILE *out, node_info_msg_t *nodes, int one_liner);
void slurm_print_node_table(FILE *out, node_info_t *node, int one_liner);
char *slurm_sprint_node_table(node_info_t *node, int one_liner);
void slurm_init_update_node_msg(update_node_msg_t *node_msg);
int slurm_create_node(update_node_msg_t *node_msg);
int slurm_update_node(update_node_msg_t *node_msg);
int slurm_delete_node(update_node_msg_t *node_msg);
int slurm_load_topo(topo_info_response_msg_t **resp, char *name);
int slurm_load_topo_config(topo_config_response_msg_t **resp);
void slurm_free_topo_info_msg(topo_info_response_msg_t *msg);
void slurm_free_topo_config_msg(topo_config_response_msg_t *msg);
void slurm_free_topo_request_msg(topo_info_request_msg_t *msg);
void slurm_print_topo_info_msg(FILE *out, topo_info_response_msg_t *msg, char *node_list,
			       char *unit, int one_liner);
void slurm_init_part_desc_msg(update_part_msg_t *part_msg);
int slurm_load_partitions(time_t update_time, partition_info_msg_t **resp, uint16_t show_flags);
int slurm_load_partitions2(time_t update_time, partition_info_msg_t **resp, uint16_t show_flags,
			   slurmdb_cluster_rec_t *cluster);
void slurm_free_partition_info_msg(partition_info_msg_t *partitions);
void slurm_print_partition_info(FILE *out, partition_info_t *partition, int one_liner);
char *slurm_sprint_partition_info(partition_info_t *partition, int one_liner);
int slurm_create_partition(update_part_msg_t *part_msg);
int slurm_update_partition(update_part_msg_t *part_msg);
int slurm_delete_partition(delete_part_msg_t *part_msg);
void slurm_init_resv_desc_msg(resv_desc_msg_t *resv_msg);
char *slurm_create_reservation(resv_desc_msg_t *resv_msg);
int slurm_update_reservation(resv_desc_msg_t *resv_msg);
int slurm_delete_reservation(reservation_name_msg_t *resv_msg);
int slurm_load_reservations(time_t update_time, reserve_info_msg_t **resp);
void slurm_print_reservation_info_msg(FILE *out, reserve_info_msg_t *reservations, int one_liner);
void slurm_print_reservation_info(FILE *out, reserve_info_t *reservation, int one_liner);
char *slurm_sprint_reservation_info(reserve_info_t *reservation, int one_liner);
void slurm_free_reservation_info_msg(reserve_info_msg_t *reservations);
int slurm_ping(int index);
controller_ping_t *ping_all_controllers(void);
int slurm_reconfigure(void);
int slurm_shutdown(uint16_t options);
int slurm_takeover(int backup_inx);
int slurm_set_debugflags(uint64_t debug_flags_plus, uint64_t debug_flags_minus);
int slurm_set_slurmd_debug_flags(char *node_list, uint64_t debug_flags_plus,
				 uint64_t debug_flags_minus);
int slurm_set_slurmd_debug_level(char *node_list, uint32_t debug_level);
int slurm_set_debug_level(uint32_t debug_level);
int slurm_set_schedlog_level(uint32_t schedlog_level);
int slurm_set_fs_dampeningfactor(uint16_t factor);
int slurm_update_suspend_exc_nodes(char *nodes, update_mode_t mode);
int slurm_update_suspend_exc_parts(char *parts, update_mode_t mode);
int slurm_update_suspend_exc_states(char *states, update_mode_t mode);
int slurm_suspend(uint32_t job_id);
int slurm_suspend2(char *job_id, job_array_resp_msg_t **resp);
int slurm_resume(uint32_t job_id);
int slurm_resume2(char *job_id, job_array_resp_msg_t **resp);
void slurm_free_job_array_resp(job_array_resp_msg_t *resp);
int slurm_requeue(uint32_t job_id, uint32_t flags);
int slurm_requeue2(char *job_id, uint32_t flags, job_array_resp_msg_t **resp);
int slurm_set_trigger(trigger_info_t *trigger);
int slurm_clear_trigger(trigger_info_t *trigger);
int slurm_get_triggers(trigger_info_msg_t **resp);
int slurm_pull_trigger(trigger_info_t *trigger);
void slurm_free_trigger_msg(trigger_info_msg_t *msg);
void slurm_init_trigger_msg(trigger_info_t *trigger);
char *slurm_burst_buffer_state_string(uint16_t state);
int slurm_load_burst_buffer_stat(int argc, char **argv, char **status_resp);
int slurm_load_burst_buffer_info(burst_buffer_info_msg_t **resp);
void slurm_free_burst_buffer_info_msg(burst_buffer_info_msg_t *msg);
void slurm_print_burst_buffer_info_msg(FILE *out, burst_buffer_info_msg_t *msg, int one_liner,
				       int verbosity);
void slurm_print_burst_buffer_record(FILE *out, burst_buffer_info_t *buffer, int one_liner,
				     int verbose);
int slurm_network_callerid(network_callerid_msg_t req, uint32_t *job_id, char *node_name,
			   int node_name_size);
int slurm_top_job(char *job_id_str);
char *slurm_fetch_token(char *username, int lifespan);
int slurm_load_federation(void **fed);
void slurm_print_federation(void *fed);
void slurm_destroy_federation_rec(void *fed);
int slurm_request_crontab(uid_t uid, char **crontab, char **disabled_lines);
crontab_update_response_msg_t *slurm_update_crontab(uid_t uid, gid_t gid, char *crontab,
						    list_t *jobs);
int slurm_remove_crontab(uid_t uid, gid_t gid);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_SLURM_H */
