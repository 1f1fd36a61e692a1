/* What the daemons log, and changing that while they run. */
#ifndef SLURM_API_DEBUG_H
#define SLURM_API_DEBUG_H

#include <slurm/api/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* DebugFlags: subjects to log in more detail. */
#define DEBUG_FLAG_SELECT_TYPE   SLURM_BIT(0)
#define DEBUG_FLAG_STEPS         SLURM_BIT(1)
#define DEBUG_FLAG_TRIGGERS      SLURM_BIT(2)
#define DEBUG_FLAG_CPU_BIND      SLURM_BIT(3)
#define DEBUG_FLAG_NET_RAW       SLURM_BIT(4)
#define DEBUG_FLAG_NO_CONF_HASH  SLURM_BIT(5)
#define DEBUG_FLAG_GRES          SLURM_BIT(6)
#define DEBUG_FLAG_MPI           SLURM_BIT(7)
#define DEBUG_FLAG_DATA          SLURM_BIT(8)
#define DEBUG_FLAG_CONMGR        SLURM_BIT(9)
#define DEBUG_FLAG_NET           SLURM_BIT(10)
#define DEBUG_FLAG_PRIO          SLURM_BIT(11)
#define DEBUG_FLAG_BACKFILL      SLURM_BIT(12)
#define DEBUG_FLAG_GANG          SLURM_BIT(13)
#define DEBUG_FLAG_RESERVATION   SLURM_BIT(14)
#define DEBUG_FLAG_AUDIT_TLS     SLURM_BIT(15)
#define DEBUG_FLAG_SACK          SLURM_BIT(16)
#define DEBUG_FLAG_SWITCH        SLURM_BIT(17)
#define DEBUG_FLAG_ENERGY        SLURM_BIT(18)
#define DEBUG_FLAG_TLS           SLURM_BIT(19)
#define DEBUG_FLAG_LICENSE       SLURM_BIT(20)
#define DEBUG_FLAG_PROFILE       SLURM_BIT(21)
#define DEBUG_FLAG_INTERCONNECT  SLURM_BIT(22)
#define DEBUG_FLAG_GLOB_SILENCE  SLURM_BIT(23)
#define DEBUG_FLAG_NAMESPACE     SLURM_BIT(24)
#define DEBUG_FLAG_AUDIT_RPCS    SLURM_BIT(25)
#define DEBUG_FLAG_PROTOCOL      SLURM_BIT(26)
#define DEBUG_FLAG_BACKFILL_MAP  SLURM_BIT(27)
#define DEBUG_FLAG_TRACE_JOBS    SLURM_BIT(28)
#define DEBUG_FLAG_ROUTE         SLURM_BIT(29)
#define DEBUG_FLAG_DB_ASSOC      SLURM_BIT(30)
#define DEBUG_FLAG_DB_EVENT      SLURM_BIT(31)
#define DEBUG_FLAG_DB_JOB        SLURM_BIT(32)
#define DEBUG_FLAG_DB_QOS        SLURM_BIT(33)
#define DEBUG_FLAG_DB_QUERY      SLURM_BIT(34)
#define DEBUG_FLAG_DB_RESV       SLURM_BIT(35)
#define DEBUG_FLAG_DB_RES        SLURM_BIT(36)
#define DEBUG_FLAG_DB_STEP       SLURM_BIT(37)
#define DEBUG_FLAG_DB_USAGE      SLURM_BIT(38)
#define DEBUG_FLAG_DB_WCKEY      SLURM_BIT(39)
#define DEBUG_FLAG_BURST_BUF     SLURM_BIT(40)
#define DEBUG_FLAG_CPU_FREQ      SLURM_BIT(41)
#define DEBUG_FLAG_POWER         SLURM_BIT(42)
#define DEBUG_FLAG_DB_ARCHIVE    SLURM_BIT(44)
#define DEBUG_FLAG_DB_TRES       SLURM_BIT(45)
#define DEBUG_FLAG_JOBCOMP       SLURM_BIT(46)
#define DEBUG_FLAG_NODE_FEATURES SLURM_BIT(47)
#define DEBUG_FLAG_FEDR          SLURM_BIT(48)
#define DEBUG_FLAG_HETJOB        SLURM_BIT(49)
#define DEBUG_FLAG_ACCRUE        SLURM_BIT(50)
#define DEBUG_FLAG_DBD_AGENT     SLURM_BIT(51)
#define DEBUG_FLAG_AGENT         SLURM_BIT(52)
#define DEBUG_FLAG_DEPENDENCY    SLURM_BIT(53)
#define DEBUG_FLAG_JAG           SLURM_BIT(54)
#define DEBUG_FLAG_CGROUP        SLURM_BIT(55)
#define DEBUG_FLAG_SCRIPT        SLURM_BIT(56)
#define DEBUG_FLAG_METRICS       SLURM_BIT(57)

/* LogTimeFormat. */
#define LOG_FMT_ISO8601_MS 0
#define LOG_FMT_ISO8601    1
#define LOG_FMT_RFC5424_MS 2
#define LOG_FMT_RFC5424    3
#define LOG_FMT_CLOCK      4
#define LOG_FMT_SHORT      5
#define LOG_FMT_THREAD_ID  6
#define LOG_FMT_RFC3339    7

/* Turn DEBUG_FLAG_* bits on and off, in the controller or on the nodes named. */
int slurm_set_debugflags(uint64_t debug_flags_plus, uint64_t debug_flags_minus);
int slurm_set_slurmd_debug_flags(char *node_list, uint64_t debug_flags_plus,
                                 uint64_t debug_flags_minus);

/* Set the log level of the controller, of the nodes named, or of the scheduler's own log. */
int slurm_set_debug_level(uint32_t debug_level);
int slurm_set_slurmd_debug_level(char *node_list, uint32_t debug_level);
int slurm_set_schedlog_level(uint32_t schedlog_level);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_DEBUG_H */
