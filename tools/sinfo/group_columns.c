/* Everything that sinfo can say about a group of nodes. */
#include <ctype.h>

#include "base/hostlist.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "common/id_cache.h"
#include "sinfo/groups.h"

static const struct group *group_in(const void *row)
{
	return row;
}

static void lower_from(struct buffer *out, size_t start)
{
	for (size_t i = start; i < out->size; i++)
		out->data[i] = (char)tolower((unsigned char)out->data[i]);
}

static void put_lowered(struct buffer *out, const char *text)
{
	size_t start = out->size;

	buffer_puts(out, text);
	lower_from(out, start);
}

/* The partition */

static void put_marked_name(struct buffer *out, const void *row, const struct column *column)
{
	const partition_info_t *partition = &group_in(row)->partition;

	buffer_puts(out, partition->name);
	buffer_puts(out, partition->flags & PART_FLAG_DEFAULT ? "*" : "");
}

static void put_availability(struct buffer *out, const void *row, const struct column *column)
{
	uint16_t state = group_in(row)->partition.state_up;

	put_lowered(out, state == PARTITION_INACTIVE ? "inact" : partition_state_name(state));
}

static void put_limit(struct buffer *out, const void *row, const struct column *column)
{
	uint32_t minutes = column_number(row, column);

	if (minutes >= NO_VAL)
		buffer_puts(out, minutes == INFINITE ? "infinite" : "n/a");
	else
		duration_put_short(out, duration_from_minutes(minutes));
}

static void put_job_size(struct buffer *out, const void *row, const struct column *column)
{
	const partition_info_t *partition = &group_in(row)->partition;
	uint32_t least = MAX(partition->min_nodes, 1);

	decimal_put(out, least);
	if (partition->max_nodes == INFINITE)
		buffer_puts(out, "-infinite");
	else if (partition->max_nodes != least)
		buffer_printf(out, "-%u", partition->max_nodes);
}

static void put_root_only(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, group_in(row)->partition.flags & PART_FLAG_ROOT_ONLY ? "yes" : "no");
}

static void put_sharing(struct buffer *out, const void *row, const struct column *column)
{
	oversubscribe_put(out, group_in(row)->partition.max_share);
}

static void put_preempt_mode(struct buffer *out, const void *row, const struct column *column)
{
	uint16_t mode = group_in(row)->partition.preempt_mode;

	preempt_mode_put(out, mode == NO_VAL16 ? PREEMPT_MODE_OFF : mode);
}

/* The nodes */

static void put_names(struct buffer *out, const void *row, const struct column *column)
{
	hostlist_put_names(out, group_in(row)->names.items, group_in(row)->names.count);
}

static void put_state_code(struct buffer *out, const void *row, const struct column *column)
{
	const node_info_t *node = &group_in(row)->node;

	buffer_puts(out, node->name ? node_state_code(node->node_state) : "n/a");
}

static void put_state(struct buffer *out, const void *row, const struct column *column)
{
	const node_info_t *node = &group_in(row)->node;

	put_lowered(out, node->name ? node_state_name(node->node_state) : "n/a");
}

static void put_whole_state(struct buffer *out, const void *row, const struct column *column)
{
	const node_info_t *node = &group_in(row)->node;
	size_t start = out->size;

	if (node->name)
		node_state_put_complete(out, node->node_state);
	else
		buffer_puts(out, "n/a");
	lower_from(out, start);
}

static bool has_reason_user(const node_info_t *node)
{
	return !text_is_empty(node->reason) && node->reason_uid != NO_VAL;
}

static void put_reason_user(struct buffer *out, const void *row, const struct column *column)
{
	const node_info_t *node = &group_in(row)->node;
	bool is_known = has_reason_user(node) && id_cache_knows_user(node->reason_uid);

	buffer_puts(out, is_known ? id_cache_user(node->reason_uid) : "Unknown");
}

static void put_reason_user_and_id(struct buffer *out, const void *row, const struct column *column)
{
	put_reason_user(out, row, column);
	if (has_reason_user(&group_in(row)->node))
		buffer_printf(out, "(%u)", group_in(row)->node.reason_uid);
}

/* What is summed up */

static void put_tally(struct buffer *out, const void *row, const struct column *column)
{
	const struct tally *tally = column_member(row, column);

	buffer_printf(out, "%u/%u/%u/%u", tally->allocated, tally->idle, tally->other,
		      tally->total);
}

static void put_short_tally(struct buffer *out, const void *row, const struct column *column)
{
	buffer_printf(out, "%u/%u", group_in(row)->nodes.allocated, group_in(row)->nodes.idle);
}

static void range_put_least(struct buffer *out, const struct range *range)
{
	buffer_printf(out, "%" PRIu64 "%s", range->least, range->most > range->least ? "+" : "");
}

static void put_least(struct buffer *out, const void *row, const struct column *column)
{
	range_put_least(out, column_member(row, column));
}

static void put_geometry(struct buffer *out, const void *row, const struct column *column)
{
	range_put_least(out, &group_in(row)->sockets);
	buffer_putc(out, ':');
	range_put_least(out, &group_in(row)->cores);
	buffer_putc(out, ':');
	range_put_least(out, &group_in(row)->threads);
}

static uint64_t rank_geometry(const void *row, const struct column *column)
{
	const struct group *group = row;

	return group->sockets.least << 32 | group->cores.least << 16 | group->threads.least;
}

static void range_put_ends(struct buffer *out, const struct range *range,
			   void (*put)(struct buffer *out, uint64_t value))
{
	if (range->least == NO_VAL64) {
		buffer_puts(out, "N/A");
		return;
	}
	put(out, range->least);
	if (range->most > range->least) {
		buffer_putc(out, '-');
		put(out, range->most);
	}
}

static void hundredths_put(struct buffer *out, uint64_t value)
{
	buffer_printf(out, "%" PRIu64 ".%02" PRIu64, value / 100, value % 100);
}

static void put_load(struct buffer *out, const void *row, const struct column *column)
{
	range_put_ends(out, &group_in(row)->load, hundredths_put);
}

static void put_free_memory(struct buffer *out, const void *row, const struct column *column)
{
	range_put_ends(out, &group_in(row)->free_memory, decimal_put);
}

/* clang-format off */
#define MEMBER(member)       COLUMN_MEMBER(struct group, member)
#define TEXT(member, none)   COLUMN_TEXT(struct group, member, none), .traits = COLUMN_SPLITS
#define NUMBER(member, none) COLUMN_NUMBER(struct group, member, none), .traits = COLUMN_SPLITS
#define DATE(member, none)   COLUMN_DATE(struct group, member, none), .traits = COLUMN_SPLITS
#define RANKED(put, member)  put, column_number, MEMBER(member), .traits = COLUMN_SPLITS
#define WORDED(putter)       .put = putter, .traits = COLUMN_SPLITS
#define HOST(member)         COLUMN_TEXT(struct group, member, ""), \
                             .traits = COLUMN_SPLITS | COLUMN_HOSTS
#define RANGE(put, range)    put, column_number, MEMBER(range.least), .traits = COLUMN_SPLITS_EXACTLY
#define TALLY(put, tally)    put, column_number, MEMBER(tally.allocated)
#define PARTITION_NAME       (COLUMN_SPLITS | COLUMN_NAMES_PARTITION | COLUMN_GROWS)

static const struct column columns[] = {
	{ 0,   "AllocMem",          "ALLOCMEM",          NUMBER(node.alloc_memory, "N/A") },
	{ 'S', "AllocNodes",        "ALLOCNODES",        TEXT(partition.allow_alloc_nodes, "all") },
	{ 'a', "Available",         "AVAIL",
	  RANKED(put_availability, partition.state_up) },
	{ 'V', "Cluster",           "CLUSTER",           TEXT(cluster, "N/A") },
	{ 0,   "Comment",           "COMMENT",           TEXT(node.comment, "(null)") },
	{ 'Y', "Cores",             "CORES",             RANGE(put_least, cores) },
	{ 'c', "CPUs",              "CPUS",              RANGE(put_least, cpu_counts) },
	{ 'O', "CPUsLoad",          "CPU_LOAD",          RANGE(put_load, load) },
	{ 'C', "CPUsState",         "CPUS(A/I/O/T)",     TALLY(put_tally, cpus) },
	{ 'L', "DefaultTime",       "DEFAULTTIME",
	  RANKED(put_limit, partition.default_time) },
	{ 'd', "Disk",              "TMP_DISK",          RANGE(put_least, disk) },
	{ 0,   "Extra",             "EXTRA",             TEXT(node.extra, "(null)") },
	{ 'f', "Features",          "AVAIL_FEATURES",    TEXT(node.features, "(null)") },
	{ 'b', "features_act",      "ACTIVE_FEATURES",   TEXT(node.features_act, "(null)") },
	{ 'e', "FreeMem",           "FREE_MEM",          RANGE(put_free_memory, free_memory) },
	{ 'G', "Gres",              "GRES",              TEXT(node.gres, "(null)") },
	{ 0,   "GresUsed",          "GRES_USED",         TEXT(node.gres_used, "(null)") },
	{ 'g', "Groups",            "GROUPS",            TEXT(partition.allow_groups, "all") },
	{ 'B', "MaxCPUsPerNode",    "MAX_CPUS_PER_NODE",
	  NUMBER(partition.max_cpus_per_node, "UNLIMITED") },
	{ 'm', "Memory",            "MEMORY",            RANGE(put_least, memory) },
	{ 'o', "NodeAddr",          "NODE_ADDR",         HOST(node.node_addr) },
	{ 'A', "NodeAI",            "NODES(A/I)",        TALLY(put_short_tally, nodes) },
	{ 'F', "NodeAIOT",          "NODES(A/I/O/T)",    TALLY(put_tally, nodes) },
	{ 'n', "NodeHost",          "HOSTNAMES",         HOST(node.node_hostname) },
	{ 'N', "NodeList",          "NODELIST",
	  put_names, .traits = COLUMN_HOSTS | COLUMN_GROWS },
	{ 'D', "Nodes",             "NODES",
	  COLUMN_NUMBER(struct group, nodes.total, NULL) },
	{ 'h', "OverSubscribe",     "OVERSUBSCRIBE",     WORDED(put_sharing) },
	{ 'P', "Partition",         "PARTITION",
	  put_marked_name, .traits = PARTITION_NAME },
	{ 'R', "PartitionName",     "PARTITION",
	  COLUMN_TEXT(struct group, partition.name, ""), .traits = PARTITION_NAME },
	{ 0,   "Port",              "PORT",              NUMBER(node.port, "N/A") },
	{ 'M', "PreemptMode",       "PREEMPT_MODE",      WORDED(put_preempt_mode) },
	{ 0,   "Priority",          "PRIO_TIER",         NUMBER(partition.priority_tier, "N/A") },
	{ 'I', "PriorityJobFactor", "PRIO_JOB_FACTOR",
	  NUMBER(partition.priority_job_factor, "N/A") },
	{ 'p', "PriorityTier",      "PRIO_TIER",         NUMBER(partition.priority_tier, "N/A") },
	{ 'E', "Reason",            "REASON",            TEXT(node.reason, "none") },
	{ 'i', "Reservation",       "RESERVATION",       TEXT(node.resv_name, "") },
	{ 'r', "Root",              "ROOT",              WORDED(put_root_only) },
	{ 's', "Size",              "JOB_SIZE",
	  RANKED(put_job_size, partition.max_nodes) },
	{ 'z', "SocketCoreThread",  "S:C:T",
	  put_geometry, rank_geometry, .traits = COLUMN_SPLITS_EXACTLY },
	{ 'X', "Sockets",           "SOCKETS",           RANGE(put_least, sockets) },
	{ 't', "StateCompact",      "STATE",             RANKED(put_state_code, node.node_state) },
	{ 0,   "StateComplete",     "STATECOMPLETE",     RANKED(put_whole_state, node.node_state) },
	{ 'T', "StateLong",         "STATE",             RANKED(put_state, node.node_state) },
	{ 'Z', "Threads",           "THREADS",           RANGE(put_least, threads) },
	{ 'l', "Time",              "TIMELIMIT",         RANKED(put_limit, partition.max_time) },
	{ 'H', "TimeStamp",         "TIMESTAMP",         DATE(node.reason_time, "Unknown") },
	{ 'u', "User",              "USER",              WORDED(put_reason_user) },
	{ 'U', "UserLong",          "USER",              WORDED(put_reason_user_and_id) },
	{ 'v', "Version",           "VERSION",           TEXT(node.version, "N/A") },
	{ 'w', "Weight",            "WEIGHT",            RANGE(put_least, weight) },
	{ 0,   "#P",                NULL,                NUMBER(partition_index, NULL) },
};
/* clang-format on */

const struct column_table group_columns = { "node", columns, ARRAY_SIZE(columns), NULL };
