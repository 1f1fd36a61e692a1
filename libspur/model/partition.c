#include "model/partition.h"

#define RECORD struct partition
static const struct field partition_fields[] = {
	FIELD(1, name),
	FIELD(2, nodes),
	FIELD(3, alternate),
	FIELD(4, flags),
	OPTIONAL(5, state_up),
	OPTIONAL(6, max_time),
	OPTIONAL(7, default_time),
	OPTIONAL(8, over_time_limit),
	OPTIONAL(9, min_nodes),
	OPTIONAL(10, max_nodes),
	OPTIONAL(11, max_cpus_per_node),
	OPTIONAL(12, def_mem_per_cpu),
	OPTIONAL(13, max_mem_per_cpu),
	OPTIONAL(14, def_cpu_per_gpu),
	OPTIONAL(15, def_mem_per_gpu),
	OPTIONAL(16, max_share),
	OPTIONAL(17, priority_tier),
	OPTIONAL(18, priority_job_factor),
	FIELD(19, allow_groups),
	FIELD(20, allow_group_ids),
	FIELD(21, allow_accounts),
	FIELD(22, deny_accounts),
	FIELD(23, allow_qos),
	FIELD(24, deny_qos),
	FIELD(25, allow_alloc_nodes),
	FIELD(26, billing_weights_str),
	FIELD(27, total_nodes),
	FIELD(28, total_cpus),
	FIELD(29, tres_fmt_str),
	FIELD(30, node_inx),
	OPTIONAL(31, preempt_mode),
	OPTIONAL(32, grace_time),
	FIELD(40, qos_char),
};
#undef RECORD
DEFINE_RECORD(partition);

/* Each flag, and the bit with which an update clears it. */
static const struct {
	uint32_t set, clear;
} flag_pairs[] = {
	{ PART_FLAG_DEFAULT, PART_FLAG_DEFAULT_CLR },
	{ PART_FLAG_HIDDEN, PART_FLAG_HIDDEN_CLR },
	{ PART_FLAG_NO_ROOT, PART_FLAG_NO_ROOT_CLR },
	{ PART_FLAG_ROOT_ONLY, PART_FLAG_ROOT_ONLY_CLR },
	{ PART_FLAG_REQ_RESV, PART_FLAG_REQ_RESV_CLR },
	{ PART_FLAG_LLN, PART_FLAG_LLN_CLR },
	{ PART_FLAG_EXCLUSIVE_USER, PART_FLAG_EXC_USER_CLR },
};

struct partition partition_defaults(void)
{
	struct partition partition = partition_unset();

	partition.state_up = PARTITION_UP;
	partition.max_time = partition.max_nodes = partition.max_cpus_per_node = INFINITE;
	partition.min_nodes = 0;
	partition.def_mem_per_cpu = partition.max_mem_per_cpu = 0;
	partition.max_share = partition.priority_tier = partition.priority_job_factor = 1;
	return partition;
}

int partition_apply(struct partition *partition, const struct partition *changes)
{
	uint32_t flags = partition->flags;

	ARRAY_FOREACH (pair, flag_pairs) {
		flags |= changes->flags & pair->set;
		if (changes->flags & pair->clear)
			flags &= ~pair->set;
	}
	if (changes->allow_groups)
		numbers_clear(&partition->allow_group_ids);
	if (record_merge(&partition_record, partition, changes) < 0)
		return -1;
	partition->flags = flags;
	return 0;
}
