/* A partition as `scontrol show` has it. */
#include <slurm/slurm.h>

#include "base/names.h"
#include "base/sheet.h"
#include "base/text.h"

#define DEFINE_PUT_FLAG(name, flag)                                                                \
	static void name(struct buffer *out, const void *flags)                                    \
	{                                                                                          \
		buffer_puts(out, (*(const uint32_t *)flags & (flag)) ? "YES" : "NO");              \
	}
DEFINE_PUT_FLAG(put_default, PART_FLAG_DEFAULT)
DEFINE_PUT_FLAG(put_no_root, PART_FLAG_NO_ROOT)
DEFINE_PUT_FLAG(put_exclusive_user, PART_FLAG_EXCLUSIVE_USER)
DEFINE_PUT_FLAG(put_hidden, PART_FLAG_HIDDEN)
DEFINE_PUT_FLAG(put_least_loaded, PART_FLAG_LLN)
DEFINE_PUT_FLAG(put_root_only, PART_FLAG_ROOT_ONLY)
DEFINE_PUT_FLAG(put_needs_reservation, PART_FLAG_REQ_RESV)

/* A list of those denied is shown in place of "ALL". */
static void put_allowed(struct buffer *out, const char *allowed, const char *denied)
{
	buffer_puts(out, text_or(allowed, text_is_empty(denied) ? "ALL" : ""));
}

static void put_accounts(struct buffer *out, const void *record)
{
	const partition_info_t *partition = record;

	put_allowed(out, partition->allow_accounts, partition->deny_accounts);
}

static void put_qos(struct buffer *out, const void *record)
{
	const partition_info_t *partition = record;

	put_allowed(out, partition->allow_qos, partition->deny_qos);
}

static void put_preempt_mode(struct buffer *out, const void *value)
{
	preempt_mode_put(out, *(const uint16_t *)value);
}

static void put_oversubscribe(struct buffer *out, const void *value)
{
	oversubscribe_put(out, *(const uint16_t *)value);
}

static void put_overtime(struct buffer *out, const void *value)
{
	if (*(const uint16_t *)value == INFINITE16)
		buffer_puts(out, "UNLIMITED");
	sheet_put_u16(out, value);
}

static void put_state(struct buffer *out, const void *value)
{
	buffer_puts(out, partition_state_name(*(const uint16_t *)value));
}

static void put_memory(struct buffer *out, const uint64_t *memory, uint64_t kind)
{
	uint64_t megabytes = *memory & ~MEM_PER_CPU;

	if ((*memory & MEM_PER_CPU) != kind)
		return;
	if (megabytes)
		buffer_printf(out, "%" PRIu64, megabytes);
	else
		buffer_puts(out, "UNLIMITED");
}

static void put_cpu_memory(struct buffer *out, const void *value)
{
	put_memory(out, value, MEM_PER_CPU);
}

static void put_node_memory(struct buffer *out, const void *value)
{
	put_memory(out, value, 0);
}

#define SHEET_RECORD partition_info_t
static const struct sheet_key partition_keys[] = {
	SHEET_KEY("PartitionName", name),
	SHEET_LINE,
	SHEET_KEY("AllowGroups", allow_groups, .unset = "ALL"),
	SHEET_DERIVED("AllowAccounts", put_accounts),
	SHEET_KEY("DenyAccounts", deny_accounts),
	SHEET_DERIVED("AllowQos", put_qos),
	SHEET_KEY("DenyQos", deny_qos),
	SHEET_LINE,
	SHEET_KEY("AllocNodes", allow_alloc_nodes, .unset = "ALL"),
	SHEET_KEY("Alternate", alternate),
	SHEET_AS("Default", flags, put_default),
	SHEET_KEY("QoS", qos_char, .unset = "N/A"),
	SHEET_LINE,
	SHEET_AS("DefaultTime", default_time, sheet_put_minutes, .unset = "NONE"),
	SHEET_AS("DisableRootJobs", flags, put_no_root),
	SHEET_AS("ExclusiveUser", flags, put_exclusive_user),
	SHEET_FIXED("ExclusiveTopo", "NO"),
	SHEET_KEY("GraceTime", grace_time, .unset = "0"),
	SHEET_AS("Hidden", flags, put_hidden),
	SHEET_LINE,
	SHEET_KEY("MaxNodes", max_nodes, .unset = "UNLIMITED"),
	SHEET_AS("MaxTime", max_time, sheet_put_minutes, .unset = "UNLIMITED"),
	SHEET_KEY("MinNodes", min_nodes),
	SHEET_AS("LLN", flags, put_least_loaded),
	SHEET_KEY("MaxCPUsPerNode", max_cpus_per_node, .unset = "UNLIMITED"),
	SHEET_KEY("MaxCPUsPerSocket", max_cpus_per_socket, .unset = "UNLIMITED"),
	SHEET_LINE,
	SHEET_KEY("Nodes", nodes, .unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("PriorityJobFactor", priority_job_factor),
	SHEET_KEY("PriorityTier", priority_tier),
	SHEET_AS("RootOnly", flags, put_root_only),
	SHEET_AS("ReqResv", flags, put_needs_reservation),
	SHEET_AS("OverSubscribe", max_share, put_oversubscribe),
	SHEET_LINE,
	SHEET_AS("OverTimeLimit", over_time_limit, put_overtime, .unset = "NONE"),
	SHEET_AS("PreemptMode", preempt_mode, put_preempt_mode),
	SHEET_LINE,
	SHEET_AS("State", state_up, put_state),
	SHEET_KEY("TotalCPUs", total_cpus),
	SHEET_KEY("TotalNodes", total_nodes),
	SHEET_FIXED("SelectTypeParameters", "NONE"),
	SHEET_LINE,
	SHEET_KEY("JobDefaults", job_defaults_str, .unset = "(null)"),
	SHEET_LINE,
	SHEET_AS("DefMemPerCPU", def_mem_per_cpu, put_cpu_memory),
	SHEET_AS("DefMemPerNode", def_mem_per_cpu, put_node_memory),
	SHEET_AS("MaxMemPerCPU", max_mem_per_cpu, put_cpu_memory),
	SHEET_AS("MaxMemPerNode", max_mem_per_cpu, put_node_memory),
	SHEET_LINE,
	SHEET_KEY("TRES", tres_fmt_str, .unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("TRESBillingWeights", billing_weights_str),
};
#undef SHEET_RECORD

const struct sheet_layout partition_sheet = { partition_keys, ARRAY_SIZE(partition_keys) };
