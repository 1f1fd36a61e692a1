/* A node as `scontrol show` has it. */
#include <slurm/slurm.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/sheet.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"

static void put_load(struct buffer *out, const void *value)
{
	uint32_t hundredths = *(const uint32_t *)value;

	if (hundredths != NO_VAL)
		buffer_printf(out, "%u.%02u", hundredths / 100, hundredths % 100);
}

static void put_state(struct buffer *out, const void *value)
{
	node_state_put_complete(out, *(const uint32_t *)value);
}

static void put_memory_kept(struct buffer *out, const void *value)
{
	if (*(const uint64_t *)value)
		sheet_put_u64(out, value);
}

static void put_reason(struct buffer *out, const void *record)
{
	const node_info_t *node = record;

	if (text_is_empty(node->reason))
		return;
	buffer_puts(out, node->reason);
	if (!node->reason_time)
		return;

	AUTO_FREE char *user = node->reason_uid == NO_VAL ? NULL : user_name_of(node->reason_uid);

	buffer_printf(out, " [%s@", text_or(user, "Unknown"));
	date_put(out, node->reason_time);
	buffer_putc(out, ']');
}

#define SHEET_RECORD node_info_t
static const struct sheet_key node_keys[] = {
	SHEET_KEY("NodeName", name),
	SHEET_KEY("Arch", arch),
	SHEET_KEY("CoresPerSocket", cores),
	SHEET_LINE,
	SHEET_KEY("CPUAlloc", alloc_cpus),
	SHEET_KEY("CPUEfctv", cpus_efctv),
	SHEET_KEY("CPUTot", cpus),
	SHEET_AS("CPULoad", cpu_load, put_load, .unset = "N/A"),
	SHEET_LINE,
	SHEET_KEY("AvailableFeatures", features, .unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("ActiveFeatures", features_act, .unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("Gres", gres, .unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("GresDrain", gres_drain, .unset = "N/A", .when = SHOWN_IN_DETAIL),
	SHEET_LINE,
	SHEET_KEY("GresUsed", gres_used, .when = SHOWN_IN_DETAIL),
	SHEET_LINE,
	SHEET_KEY("NodeAddr", node_addr),
	SHEET_KEY("NodeHostName", node_hostname),
	SHEET_KEY("Version", version),
	SHEET_LINE,
	SHEET_KEY("OS", os),
	SHEET_LINE,
	SHEET_KEY("RealMemory", real_memory),
	SHEET_KEY("AllocMem", alloc_memory),
	SHEET_KEY("FreeMem", free_mem, .unset = "N/A"),
	SHEET_KEY("Sockets", sockets),
	SHEET_KEY("Boards", boards),
	SHEET_LINE,
	SHEET_AS("CoreSpecCount", core_spec_cnt, sheet_put_positive_u16),
	SHEET_AS("MemSpecLimit", mem_spec_limit, put_memory_kept),
	SHEET_LINE,
	SHEET_AS("State", node_state, put_state),
	SHEET_KEY("ThreadsPerCore", threads),
	SHEET_KEY("TmpDisk", tmp_disk),
	SHEET_KEY("Weight", weight, .unset = "4294967294"),
	SHEET_KEY("Owner", owner, .unset = "N/A"),
	SHEET_KEY("MCS_label", mcs_label, .unset = "N/A"),
	SHEET_LINE,
	SHEET_KEY("Partitions", partitions),
	SHEET_LINE,
	SHEET_KEY("BootTime", boot_time, .unset = "None"),
	SHEET_KEY("SlurmdStartTime", slurmd_start_time, .unset = "None"),
	SHEET_LINE,
	SHEET_KEY("LastBusyTime", last_busy, .unset = "Unknown"),
	SHEET_KEY("ResumeAfterTime", resume_after, .unset = "None"),
	SHEET_LINE,
	SHEET_KEY("CfgTRES", tres_fmt_str, .unset = ""),
	SHEET_LINE,
	SHEET_KEY("AllocTRES", alloc_tres_fmt_str, .unset = ""),
	SHEET_LINE,
	SHEET_FIXED("CurrentWatts", "0"),
	SHEET_FIXED("AveWatts", "0"),
	SHEET_LINE,
	SHEET_DERIVED("Reason", put_reason),
	SHEET_LINE,
	SHEET_KEY("Comment", comment),
	SHEET_LINE,
	SHEET_KEY("Extra", extra),
	SHEET_LINE,
	SHEET_KEY("ReservationName", resv_name),
};
#undef SHEET_RECORD

const struct sheet_layout node_sheet = { node_keys, ARRAY_SIZE(node_keys) };
