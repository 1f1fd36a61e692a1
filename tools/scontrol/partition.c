/* Showing, creating, changing and deleting partitions. */
#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/json_print.h"
#include "scontrol/form.h"
#include "scontrol/listing.h"

/* Showing */

static void print_json(const void *const *records, size_t count, time_t last_update)
{
	json_print_partitions((const partition_info_t *const *)records, count, last_update);
}

static const struct listing_kind partitions = {
	"Partition",
	"No partitions in the system",
	LISTING_OF(partition_info_t, partition_sheet),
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
