/* Showing, creating, changing and deleting partitions. */
#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/json_print.h"
#include "scontrol/form.h"
#include "scontrol/listing.h"

/* Showing */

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

static void print_json(const void *const *records, size_t count, time_t last_update)
{
	json_print_partitions((const partition_info_t *const *)records, count, last_update);
}

static const struct listing_kind partitions = {
	"Partition",
	"No partitions in the system",
	LISTING_OF(partition_info_t, partition_keys),
	.print_json = print_json,
};

int scontrol_show_partitions(const struct session *session, const char *name)
{
	partition_info_msg_t *msg;

	if (slurm_load_partitions(0, &msg, scontrol_show_flags(session) | (name ? SHOW_ALL : 0)) <
	    0)
		return scontrol_fail_to_load(session, "slurm_load_partitions");

	struct listing listing = { &partitions, msg->partition_array, msg->record_count,
				   msg->last_update };
	int status = listing_show(session, listing, name);

	slurm_free_partition_info_msg(msg);
	return status;
}

/* Changing */

static bool read_alternate(const struct form_entry *entry)
{
	if (strcasecmp(entry->value, "NONE") == 0)
		*entry->value = '\0';
	return form_read_text(entry);
}

static bool read_preempt_mode(const struct form_entry *entry)
{
	return preempt_mode_parse(entry->value, entry->member);
}

static bool read_oversubscribe(const struct form_entry *entry)
{
	return oversubscribe_parse(entry->value, entry->member);
}

static bool read_priorities(const struct form_entry *entry)
{
	update_part_msg_t *changes = entry->member;
	uint64_t priority;

	if (!form_parse_count(entry->value, NO_VAL16 - 1, &priority))
		return false;
	changes->priority_job_factor = changes->priority_tier = priority;
	return true;
}

static bool read_state(const struct form_entry *entry)
{
	return partition_state_parse(entry->value, entry->member);
}

#define FLAG_KEY(name, shortest, on_, off_)                                                        \
	FORM_AS(name, shortest, flags, form_read_flag, .on = PART_FLAG_##on_,                      \
		.off = PART_FLAG_##off_)

#define FORM_REQUEST update_part_msg_t
static const struct form_key change_keys[] = {
	FORM_KEY("PartitionName", 3, name),
	FORM_KEY("AllocNodes", 0, allow_alloc_nodes),
	FORM_KEY("AllowAccounts", 0, allow_accounts),
	FORM_KEY("AllowGroups", 0, allow_groups),
	FORM_KEY("AllowQOS", 0, allow_qos),
	FORM_AS("Alternate", 0, alternate, read_alternate),
	FLAG_KEY("Default", 0, DEFAULT, DEFAULT_CLR),
	FORM_AS("DefaultTime", 0, default_time, form_read_minutes),
	FORM_AS("DefMemPerCPU", 0, def_mem_per_cpu, form_read_megabytes, .on = MEM_PER_CPU),
	FORM_AS("DefMemPerNode", 0, def_mem_per_cpu, form_read_megabytes),
	FORM_KEY("DenyAccounts", 0, deny_accounts),
	FORM_KEY("DenyQOS", 0, deny_qos),
	FLAG_KEY("DisableRootJobs", 0, NO_ROOT, NO_ROOT_CLR),
	FLAG_KEY("ExclusiveUser", 0, EXCLUSIVE_USER, EXC_USER_CLR),
	FLAG_KEY("Hidden", 0, HIDDEN, HIDDEN_CLR),
	FORM_KEY("JobDefaults", 0, job_defaults_str),
	FLAG_KEY("LLN", 0, LLN, LLN_CLR),
	FORM_AS("MaxCPUsPerNode", 0, max_cpus_per_node, form_read_limit),
	FORM_AS("MaxMemPerCPU", 0, max_mem_per_cpu, form_read_megabytes, .on = MEM_PER_CPU),
	FORM_AS("MaxMemPerNode", 0, max_mem_per_cpu, form_read_megabytes),
	FORM_AS("MaxNodes", 0, max_nodes, form_read_limit),
	FORM_AS("MaxTime", 0, max_time, form_read_minutes),
	FORM_KEY("MinNodes", 0, min_nodes),
	FORM_KEY("Nodes", 0, nodes, .relative = true),
	FORM_AS("OverSubscribe", 0, max_share, read_oversubscribe),
	FORM_AS("OverTimeLimit", 0, over_time_limit, form_read_short_limit),
	FORM_WHOLE("Priority", 0, read_priorities),
	FORM_KEY("PriorityJobFactor", 0, priority_job_factor),
	FORM_KEY("PriorityTier", 0, priority_tier),
	FLAG_KEY("ReqResv", 0, REQ_RESV, REQ_RESV_CLR),
	FLAG_KEY("RootOnly", 0, ROOT_ONLY, ROOT_ONLY_CLR),
	FORM_KEY("GraceTime", 0, grace_time),
	FORM_AS("PreemptMode", 0, preempt_mode, read_preempt_mode),
	FORM_AS("Shared", 0, max_share, read_oversubscribe),
	FORM_AS("State", 0, state_up, read_state),
	FORM_KEY("QOS", 0, qos_char),
	FORM_KEY("TRESBillingWeights", 0, billing_weights_str),

	FORM_LACKING("CpuBind"),
	FORM_LACKING("ExclusiveTopo"),
	FORM_LACKING("MaxCPUsPerSocket"),
	FORM_LACKING("PowerDownOnIdle"),
	FORM_LACKING("Topology"),
};
#undef FORM_REQUEST
const struct form scontrol_partition_form = FORM_OF(change_keys);

static int send_partition(struct words words, int (*send)(update_part_msg_t *), const char *failure)
{
	SCOPED(form) form = scontrol_partition_form;
	update_part_msg_t changes;

	slurm_init_part_desc_msg(&changes);
	if (form_fill(&form, words, &changes) < 0)
		return -1;
	return send(&changes) < 0 ? scontrol_fail("%s", failure) : 0;
}

int scontrol_create_partition(struct session *session, struct words words)
{
	return send_partition(words, slurm_create_partition, "Error creating the partition");
}

int scontrol_update_partition(struct session *session, struct words words)
{
	if (words.count == 1)
		return cli_error("No changes specified");
	return send_partition(words, slurm_update_partition, "slurm_update error");
}

int scontrol_delete_partition(char *name)
{
	if (slurm_delete_partition(&(delete_part_msg_t){ name }) < 0)
		return scontrol_fail("delete_partition PartitionName=%s", name);
	return 0;
}
