/* PartitionName lines. */
#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "base/users.h"
#include "config/globals.h"
#include "model/amounts.h"

static int read_nodes(const struct assignment *assignment, struct error *err)
{
	const struct config *config = assignment->loader->config;
	SCOPED(numbers) indexes = { 0 };
	SCOPED(buffer) text = { 0 };

	if (nodes_select(assignment->loader, assignment->value, &indexes, err) < 0)
		return -1;

	AUTO_FREE const char **names = calloc(indexes.count + 1, sizeof(*names));

	if (!names)
		return error_code(err, ENOMEM);
	for (uint32_t i = 0; i < indexes.count; i++)
		names[i] = config->nodes.items[indexes.items[i]].name;
	hostlist_put_names(&text, names, indexes.count);
	return value_store_text(assignment, buffer_take_text(&text), err);
}

static int read_host_list(const struct assignment *assignment, struct error *err)
{
	AUTO(hostlist) hosts = loader_expand(assignment->loader, assignment->value, err);

	return hosts ? value_store_text(assignment, strdup(assignment->value), err) : -1;
}

/* A list that may be the keyword ALL, which the model knows only in capitals. */
static int read_allowed(const struct assignment *assignment, struct error *err)
{
	if (strcasecmp(assignment->value, "ALL") == 0)
		return value_store_text(assignment, strdup("ALL"), err);
	return names_value.read(assignment, err);
}

static int read_groups(const struct assignment *assignment, struct error *err)
{
	struct partition *partition = assignment->target;
	SCOPED(strings) names = { 0 };

	numbers_clear(&partition->allow_group_ids);
	if (read_allowed(assignment, err) < 0)
		return -1;
	if (!text_equal(partition->allow_groups, "ALL") &&
	    strings_split(&names, partition->allow_groups, ",") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (name, &names) {
		struct error unknown;
		gid_t gid;

		/* A directory that is down must not stop the cluster. */
		if (group_parse(*name, &gid, &unknown) < 0)
			place_note(&assignment->loader->config->notes, assignment->place,
				   "AllowGroups: there is no group %.60s here, so it admits nobody",
				   *name);
		else if (numbers_add(&partition->allow_group_ids, gid) < 0)
			return error_code(err, ENOMEM);
	}
	return 0;
}

static int read_state(const struct assignment *assignment, struct error *err)
{
	if (!partition_state_parse(assignment->value,
				   key_member(assignment->key, assignment->target)))
		return error_set(err, EINVAL, "expected UP, DOWN, DRAIN or INACTIVE");
	return 0;
}

static int read_sharing(const struct assignment *assignment, struct error *err)
{
	if (!oversubscribe_parse(assignment->value,
				 key_member(assignment->key, assignment->target)))
		return error_set(err, EINVAL,
				 "expected NO, EXCLUSIVE, YES[:COUNT] or FORCE[:COUNT]");
	return 0;
}

/* The old Priority field is both of the new ones. */
static int read_priority(const struct assignment *assignment, struct error *err)
{
	struct partition *partition = assignment->target;

	if (number_value.read(assignment, err) < 0)
		return -1;
	partition->priority_job_factor = partition->priority_tier;
	return 0;
}

static int read_default_time(const struct assignment *assignment, struct error *err)
{
	if (strcasecmp(assignment->value, "NONE") != 0)
		return minutes_value.read(assignment, err);
	key_set_number(assignment->key, assignment->target, NO_VAL);
	return 0;
}

static int read_billing(const struct assignment *assignment, struct error *err)
{
	if (billing_check_weights(assignment->value, err) < 0)
		return -1;
	return text_value.read(assignment, err);
}

static const struct value_type nodes_value = { read_nodes, NULL };
static const struct value_type host_list_value = { read_host_list, NULL };
static const struct value_type allowed_value = { read_allowed, NULL };
static const struct value_type groups_value = { read_groups, NULL };
static const struct value_type state_value = { read_state, NULL };
static const struct value_type sharing_value = { read_sharing, NULL };
static const struct value_type priority_value = { read_priority, NULL };
static const struct value_type default_time_value = { read_default_time, NULL };
static const struct value_type billing_value = { read_billing, NULL };

#define TARGET struct partition
const struct key partition_keys[] = {
	USED("AllocNodes", host_list, allow_alloc_nodes),
	USED("AllowAccounts", allowed, allow_accounts),
	USED("AllowGroups", groups, allow_groups),
	USED("AllowQos", allowed, allow_qos),
	USED("Alternate", text, alternate),
	REFUSED("CpuBind", LACK_BINDING, .fallback = "none"),
	USED("Default", yes_no, flags, .bits = PART_FLAG_DEFAULT),
	USED("DefaultTime", default_time, default_time),
	USED("DefCpuPerGPU", number, def_cpu_per_gpu, .most = NO_VAL16 - 1),
	USED("DefMemPerCPU", megabytes, def_mem_per_cpu, .bits = MEM_PER_CPU),
	USED("DefMemPerGPU", megabytes, def_mem_per_gpu),
	USED("DefMemPerNode", megabytes, def_mem_per_cpu),
	USED("DenyAccounts", names, deny_accounts),
	USED("DenyQos", names, deny_qos),
	USED("DisableRootJobs", yes_no, flags, .bits = PART_FLAG_NO_ROOT),
	REFUSED("ExclusiveTopo", LACK_TOPOLOGY, ONLY_NO),
	USED("ExclusiveUser", yes_no, flags, .bits = PART_FLAG_EXCLUSIVE_USER),
	USED("GraceTime", number, grace_time),
	USED("Hidden", yes_no, flags, .bits = PART_FLAG_HIDDEN),
	USED("LLN", yes_no, flags, .bits = PART_FLAG_LLN),
	USED("MaxCPUsPerNode", limit, max_cpus_per_node),
	REFUSED("MaxCPUsPerSocket", "limits on a socket's CPUs", .fallback = "UNLIMITED,INFINITE"),
	USED("MaxMemPerCPU", megabytes, max_mem_per_cpu, .bits = MEM_PER_CPU),
	USED("MaxMemPerNode", megabytes, max_mem_per_cpu),
	USED("MaxNodes", limit, max_nodes),
	USED("MaxTime", minutes, max_time),
	USED("MinNodes", number, min_nodes),
	USED("Nodes", nodes, nodes),
	USED("OverSubscribe", sharing, max_share),
	USED("OverTimeLimit", limit, over_time_limit),
	READ("PartitionName", later),
	REFUSED("PowerDownOnIdle", LACK_POWER_SAVING, ONLY_NO),
	USED("PreemptMode", preempt_mode, preempt_mode),
	USED("Priority", priority, priority_tier),
	USED("PriorityJobFactor", number, priority_job_factor),
	USED("PriorityTier", number, priority_tier),
	USED("QOS", text, qos_char),
	USED("ReqResv", yes_no, flags, .bits = PART_FLAG_REQ_RESV),
	UNUSED("ResumeTimeout", WHY_NO_POWER_SAVING),
	USED("RootOnly", yes_no, flags, .bits = PART_FLAG_ROOT_ONLY),
	REFUSED("SelectTypeParameters", "a partition's own unit of allocation"),
	ALIAS("Shared", "OverSubscribe"),
	USED("State", state, state_up),
	REFUSED("SuspendTime", LACK_POWER_SAVING, .fallback = "INFINITE,UNLIMITED,NONE,-1"),
	UNUSED("SuspendTimeout", WHY_NO_POWER_SAVING),
	REFUSED("Topology", LACK_TOPOLOGY),
	USED("TRESBillingWeights", billing, billing_weights_str),
	END_OF_KEYS,
};
#undef TARGET

static const char what[] = "a field of a partition";

struct reading {
	struct loader *loader;
	struct partition defaults;
	VEC(const struct line *) lines; /* the latest about each partition */
	uint32_t chosen;		/* the latest to be made the default, or NO_VAL */
};

static void reading_clear(struct reading *reading)
{
	partition_clear(&reading->defaults);
	vec_release(&reading->lines);
}

static struct partition *find_partition(const struct config *config, const char *name)
{
	VEC_FOREACH (partition, &config->partitions)
		if (text_equal(partition->name, name))
			return partition;
	return NULL;
}

static int add_partition(struct reading *reading, const char *name, struct error *err)
{
	struct config *config = reading->loader->config;

	if (config->partitions.count == CONFIG_MOST_PARTITIONS)
		return error_set(err, EINVAL, "there may be at most %d partitions",
				 CONFIG_MOST_PARTITIONS);
	if (value_check_name(name, "-_.+@:", err) < 0)
		return -1;

	struct partition *partition = VEC_PUSH(&config->partitions);

	if (!partition)
		return error_code(err, ENOMEM);
	*partition = partition_defaults();
	partition->name = strdup(name);
	if (!partition->name || !VEC_PUSH(&reading->lines) ||
	    record_merge(&partition_record, partition, &reading->defaults) < 0)
		return error_code(err, ENOMEM);
	return 0;
}

/* The index of the generated partition that a line amends, or else of a new one. */
static ssize_t find_or_add(struct reading *reading, const char *name, struct error *err)
{
	const struct config *config = reading->loader->config;
	const struct partition *partition = find_partition(config, name);

	if (!partition)
		return add_partition(reading, name, err) < 0 ?
			       -1 :
			       (ssize_t)config->partitions.count - 1;

	const struct line *earlier = reading->lines.items[partition - config->partitions.items];

	if (!earlier->generated)
		return error_set(err, EINVAL, "it is defined at %s:%u too: join the two lines",
				 earlier->place.file, earlier->place.line);
	return partition - config->partitions.items;
}

static void make_default(struct reading *reading, uint32_t index)
{
	struct config *config = reading->loader->config;
	uint32_t former = EXCHANGE(reading->chosen, index);

	if (former == NO_VAL || former == index)
		return;
	config->partitions.items[former].flags &= ~PART_FLAG_DEFAULT;
	if (!reading->lines.items[former]->generated)
		place_note(&config->notes, &reading->lines.items[index]->place,
			   "%s replaces %s as the default partition",
			   config->partitions.items[index].name,
			   config->partitions.items[former].name);
}

static int read_partition_line(struct reading *reading, const struct line *line, struct error *err)
{
	struct loader *loader = reading->loader;
	const char *name = line->pairs.items[0].value;

	if (strcasecmp(name, "DEFAULT") == 0)
		return keys_assign_line(loader, partition_keys, what, line, &reading->defaults,
					err);

	ssize_t index = find_or_add(reading, name, err);

	if (index < 0)
		return line_blame(line, err);

	struct partition *partition = &loader->config->partitions.items[index];

	reading->lines.items[index] = line;
	if (keys_assign_line(loader, partition_keys, what, line, partition, err) < 0)
		return -1;
	if (partition->flags & PART_FLAG_DEFAULT)
		make_default(reading, (uint32_t)index);
	return 0;
}

static int check_partition(struct config *config, struct partition *partition,
			   const struct line *line, struct error *err)
{
	if (partition->alternate && !find_partition(config, partition->alternate))
		return error_set(err, EINVAL, "there is no partition %.60s: correct Alternate",
				 partition->alternate);
	if (partition->min_nodes > partition->max_nodes)
		return error_set(err, EINVAL, "MinNodes is above MaxNodes: lower it");
	if (partition->default_time != NO_VAL && partition->default_time > partition->max_time) {
		place_note(&config->notes, &line->place,
			   "DefaultTime of %s is above its MaxTime, which is used",
			   partition->name);
		partition->default_time = NO_VAL;
	}
	return 0;
}

int partitions_load(struct loader *loader, struct error *err)
{
	struct config *config = loader->config;
	SCOPED(reading) reading = { loader, partition_defaults(), .chosen = NO_VAL };

	if (config->disable_root_jobs)
		reading.defaults.flags |= PART_FLAG_NO_ROOT;
	VEC_FOREACH (line, &loader->document.lines)
		if (line_opens_with(line, "PartitionName") &&
		    read_partition_line(&reading, line, err) < 0)
			return -1;
	for (uint32_t i = 0; i < reading.lines.count; i++)
		if (check_partition(config, &config->partitions.items[i], reading.lines.items[i],
				    err) < 0)
			return line_blame(reading.lines.items[i], err);
	return 0;
}
