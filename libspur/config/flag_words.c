#include "config/flag_words.h"

#include <strings.h>

#include "config/globals.h"

void words_put(struct buffer *out, const struct key *words, uint64_t bits)
{
	size_t start = out->size;

	KEYS_FOREACH (word, words) {
		if (!word->bits || (bits & word->bits) != word->bits)
			continue;
		buffer_printf(out, "%s%s", out->size > start ? "," : "", word->name);
		bits &= ~word->bits;
	}
}

bool words_parse(const struct key *words, const char *text, uint64_t *bits)
{
	bool knows_all = true;

	for (size_t length; text && *(text += strspn(text, ", \t")); text += length) {
		const struct key *word = words;

		length = strcspn(text, ", \t");
		while (word->name && (strncasecmp(word->name, text, length) || word->name[length]))
			word++;
		*bits |= word->bits;
		knows_all &= word->name != NULL;
	}
	return knows_all;
}

#define TARGET struct config
#define LOGGED(name, flag) READ(name, later, .bits = DEBUG_FLAG_##flag)
#define UNLOGGED(name, flag)                                                                       \
	UNUSED(name, "only AuditRPCs and TraceJobs add to the log", .bits = DEBUG_FLAG_##flag)
/* clang-format off */
#define WORD(name_, bits_) { .name = (name_), .bits = (bits_) }
/* clang-format on */

const struct key debug_flag_words[] = {
	UNLOGGED("Accrue", ACCRUE),
	UNLOGGED("JobAccountGather", JAG),
	UNLOGGED("Agent", AGENT),
	LOGGED("AuditRPCs", AUDIT_RPCS),
	UNLOGGED("AuditTLS", AUDIT_TLS),
	UNLOGGED("Backfill", BACKFILL),
	UNLOGGED("BackfillMap", BACKFILL_MAP),
	UNLOGGED("BurstBuffer", BURST_BUF),
	UNLOGGED("Cgroup", CGROUP),
	UNLOGGED("ConMgr", CONMGR),
	UNLOGGED("CpuFrequency", CPU_FREQ),
	UNLOGGED("CPU_Bind", CPU_BIND),
	UNLOGGED("Data", DATA),
	UNLOGGED("DBD_Agent", DBD_AGENT),
	UNLOGGED("DB_Archive", DB_ARCHIVE),
	UNLOGGED("DB_Assoc", DB_ASSOC),
	UNLOGGED("DB_TRES", DB_TRES),
	UNLOGGED("DB_Event", DB_EVENT),
	UNLOGGED("DB_Job", DB_JOB),
	UNLOGGED("DB_QOS", DB_QOS),
	UNLOGGED("DB_Query", DB_QUERY),
	UNLOGGED("DB_Reservation", DB_RESV),
	UNLOGGED("DB_Resource", DB_RES),
	UNLOGGED("DB_Step", DB_STEP),
	UNLOGGED("DB_Usage", DB_USAGE),
	UNLOGGED("DB_WCKey", DB_WCKEY),
	UNLOGGED("Dependency", DEPENDENCY),
	UNLOGGED("Energy", ENERGY),
	UNLOGGED("Federation", FEDR),
	UNLOGGED("Gang", GANG),
	UNLOGGED("GLOB_SILENCE", GLOB_SILENCE),
	UNLOGGED("Gres", GRES),
	UNLOGGED("Hetjob", HETJOB),
	UNLOGGED("Interconnect", INTERCONNECT),
	UNLOGGED("JobComp", JOBCOMP),
	UNLOGGED("Namespace", NAMESPACE),
	UNLOGGED("NodeFeatures", NODE_FEATURES),
	UNLOGGED("License", LICENSE),
	UNLOGGED("Metrics", METRICS),
	UNLOGGED("MPI", MPI),
	UNLOGGED("Network", NET),
	UNLOGGED("NetworkRaw", NET_RAW),
	UNLOGGED("NO_CONF_HASH", NO_CONF_HASH),
	UNLOGGED("Power", POWER),
	UNLOGGED("Priority", PRIO),
	UNLOGGED("Profile", PROFILE),
	UNLOGGED("Protocol", PROTOCOL),
	UNLOGGED("Reservation", RESERVATION),
	UNLOGGED("Route", ROUTE),
	UNLOGGED("Sack", SACK),
	UNLOGGED("Script", SCRIPT),
	UNLOGGED("SelectType", SELECT_TYPE),
	UNLOGGED("Steps", STEPS),
	UNLOGGED("Switch", SWITCH),
	UNLOGGED("TLS", TLS),
	LOGGED("TraceJobs", TRACE_JOBS),
	UNLOGGED("Triggers", TRIGGERS),
	END_OF_KEYS,
};

const struct key store_flag_words[] = {
	READ("job_comment", later, .bits = CONF_FLAG_SJC),
	USED("job_env", flag, accounting.kept, .bits = CONF_FLAG_SJE),
	READ("job_extra", later, .bits = CONF_FLAG_SJX),
	USED("job_script", flag, accounting.kept, .bits = CONF_FLAG_SJS),
	UNUSED("no_stdio", "history always keeps file names", .bits = CONF_FLAG_NO_STDIO),
	END_OF_KEYS,
};

const struct key public_enforce_words[] = {
	WORD("associations", 0x01), WORD("limits", 0x02), WORD("nojobs", 0x20),
	WORD("nosteps", 0x40),	    WORD("qos", 0x08),	  WORD("safe", 0x10),
	WORD("wckeys", 0x04),	    END_OF_KEYS,
};

const struct key public_binding_words[] = {
	WORD("verbose", CPU_BIND_VERBOSE),
	WORD("threads", CPU_BIND_TO_THREADS),
	WORD("cores", CPU_BIND_TO_CORES),
	WORD("sockets", CPU_BIND_TO_SOCKETS),
	WORD("ldoms", CPU_BIND_TO_LDOMS),
	WORD("none", CPU_BIND_NONE),
	WORD("map_cpu", CPU_BIND_MAP),
	WORD("mask_cpu", CPU_BIND_MASK),
	WORD("rank_ldom", CPU_BIND_LDRANK),
	WORD("map_ldom", CPU_BIND_LDMAP),
	WORD("mask_ldom", CPU_BIND_LDMASK),
	WORD("one_thread", CPU_BIND_ONE_THREAD_PER_CORE),
	WORD("autobind=threads", CPU_AUTO_BIND_TO_THREADS),
	WORD("autobind=cores", CPU_AUTO_BIND_TO_CORES),
	WORD("autobind=sockets", CPU_AUTO_BIND_TO_SOCKETS),
	WORD("off", CPU_BIND_OFF),
	END_OF_KEYS,
};

const struct key reconfig_words[] = {
	WORD("KeepPartInfo", RECONFIG_KEEP_PART_INFO),
	WORD("KeepPartState", RECONFIG_KEEP_PART_STAT),
	WORD("KeepPowerSaveSettings", RECONFIG_KEEP_POWER_SAVE_SETTINGS),
	END_OF_KEYS,
};
