/* A reservation as `scontrol show` has it. */
#include <slurm/slurm.h>

#include "base/sheet.h"
#include "base/times.h"

static void put_duration(struct buffer *out, const void *record)
{
	const reserve_info_t *reservation = record;

	duration_put(out, MAX(reservation->end_time - reservation->start_time, 0));
}

static void put_flags(struct buffer *out, const void *record)
{
	static const struct {
		const char *name;
		uint64_t flag;
	} words[] = {
		{ "MAINT", RESERVE_FLAG_MAINT },
		{ "FLEX", RESERVE_FLAG_FLEX },
		{ "OVERLAP", RESERVE_FLAG_OVERLAP },
		{ "IGNORE_JOBS", RESERVE_FLAG_IGN_JOBS },
		{ "HOURLY", RESERVE_FLAG_HOURLY },
		{ "DAILY", RESERVE_FLAG_DAILY },
		{ "WEEKDAY", RESERVE_FLAG_WEEKDAY },
		{ "WEEKEND", RESERVE_FLAG_WEEKEND },
		{ "WEEKLY", RESERVE_FLAG_WEEKLY },
		{ "SPEC_NODES", RESERVE_FLAG_SPEC_NODES },
		{ "ALL_NODES", RESERVE_FLAG_ALL_NODES },
		{ "ANY_NODES", RESERVE_FLAG_ANY_NODES },
		{ "STATIC", RESERVE_FLAG_STATIC },
		{ "PART_NODES", RESERVE_FLAG_PART_NODES },
		{ "TIME_FLOAT", RESERVE_FLAG_TIME_FLOAT },
		{ "REPLACE", RESERVE_FLAG_REPLACE },
		{ "REPLACE_DOWN", RESERVE_FLAG_REPLACE_DOWN },
		{ "PURGE_COMP", RESERVE_FLAG_PURGE_COMP },
		{ "NO_HOLD_JOBS_AFTER_END", RESERVE_FLAG_NO_HOLD_JOBS },
		{ "MAGNETIC", RESERVE_FLAG_MAGNETIC },
		{ "USER_DELETE", RESERVE_FLAG_USER_DEL },
	};
	const reserve_info_t *reservation = record;

	ARRAY_FOREACH (word, words) {
		if (!(reservation->flags & word->flag))
			continue;
		buffer_printf(out, "%s%s", out->size ? "," : "", word->name);
		if (word->flag == RESERVE_FLAG_PURGE_COMP) {
			buffer_putc(out, '=');
			duration_put(out, reservation->purge_comp_time);
		}
	}
}

static void put_state(struct buffer *out, const void *record)
{
	const reserve_info_t *reservation = record;
	time_t now = time(NULL);
	bool active = reservation->start_time <= now && now < reservation->end_time;

	buffer_puts(out, active ? "ACTIVE" : "INACTIVE");
}

#define SHEET_RECORD reserve_info_t
static const struct sheet_key reservation_keys[] = {
	SHEET_KEY("ReservationName", name),
	SHEET_KEY("StartTime", start_time),
	SHEET_KEY("EndTime", end_time),
	SHEET_DERIVED("Duration", put_duration),
	SHEET_LINE,
	SHEET_KEY("Nodes", node_list, .unset = "(null)"),
	SHEET_KEY("NodeCnt", node_cnt, .unset = "0"),
	SHEET_KEY("CoreCnt", core_cnt, .unset = "0"),
	SHEET_KEY("Features", features, .unset = "(null)"),
	SHEET_KEY("PartitionName", partition, .unset = "(null)"),
	SHEET_DERIVED("Flags", put_flags, .unset = ""),
	SHEET_LINE,
	SHEET_KEY("TRES", tres_str, .unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("Users", users, .unset = "(null)"),
	SHEET_KEY("Groups", groups, .unset = "(null)"),
	SHEET_KEY("Accounts", accounts, .unset = "(null)"),
	SHEET_KEY("Licenses", licenses, .unset = "(null)"),
	SHEET_DERIVED("State", put_state),
	SHEET_KEY("BurstBuffer", burst_buffer, .unset = "(null)"),
	SHEET_LINE,
	SHEET_FIXED("MaxStartDelay", "(null)"),
	SHEET_LINE,
	SHEET_KEY("Comment", comment),
};
#undef SHEET_RECORD

const struct sheet_layout reservation_sheet = { reservation_keys, ARRAY_SIZE(reservation_keys) };
