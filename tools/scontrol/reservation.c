/* Showing, creating, changing and deleting reservations. */
#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/json_print.h"
#include "scontrol/form.h"
#include "scontrol/listing.h"

static const struct flag_word {
	struct keyword keyword;
	uint64_t on, off; /* `off` is 0 if the flag cannot be taken back */
} flag_words[] = {
	{ { "MAINT", 0 }, RESERVE_FLAG_MAINT, .off = RESERVE_FLAG_NO_MAINT },
	{ { "FLEX", 0 }, RESERVE_FLAG_FLEX, .off = RESERVE_FLAG_NO_FLEX },
	{ { "OVERLAP", 0 }, .on = RESERVE_FLAG_OVERLAP },
	{ { "IGNORE_JOBS", 0 }, RESERVE_FLAG_IGN_JOBS, .off = RESERVE_FLAG_NO_IGN_JOB },
	{ { "HOURLY", 0 }, RESERVE_FLAG_HOURLY, .off = RESERVE_FLAG_NO_HOURLY },
	{ { "DAILY", 0 }, RESERVE_FLAG_DAILY, .off = RESERVE_FLAG_NO_DAILY },
	{ { "WEEKDAY", 0 }, RESERVE_FLAG_WEEKDAY, .off = RESERVE_FLAG_NO_WEEKDAY },
	{ { "WEEKEND", 0 }, RESERVE_FLAG_WEEKEND, .off = RESERVE_FLAG_NO_WEEKEND },
	{ { "WEEKLY", 0 }, RESERVE_FLAG_WEEKLY, .off = RESERVE_FLAG_NO_WEEKLY },
	{ { "ANY_NODES", 0 }, RESERVE_FLAG_ANY_NODES, .off = RESERVE_FLAG_NO_ANY_NODES },
	{ { "STATIC", 0 }, RESERVE_FLAG_STATIC, .off = RESERVE_FLAG_NO_STATIC },
	{ { "PART_NODES", 0 }, RESERVE_FLAG_PART_NODES, .off = RESERVE_FLAG_NO_PART_NODES },
	{ { "TIME_FLOAT", 0 }, .on = RESERVE_FLAG_TIME_FLOAT },
	{ { "REPLACE", 0 }, .on = RESERVE_FLAG_REPLACE },
	{ { "REPLACE_DOWN", 0 }, .on = RESERVE_FLAG_REPLACE_DOWN },
	{ { "PURGE_COMP", 0 }, RESERVE_FLAG_PURGE_COMP, .off = RESERVE_FLAG_NO_PURGE_COMP },
	{ { "NO_HOLD_JOBS_AFTER_END", 0 }, .on = RESERVE_FLAG_NO_HOLD_JOBS },
	{ { "MAGNETIC", 0 }, RESERVE_FLAG_MAGNETIC, .off = RESERVE_FLAG_NO_MAGNETIC },
	{ { "USER_DELETE", 0 }, RESERVE_FLAG_USER_DEL, .off = RESERVE_FLAG_NO_USER_DEL },

	{ { "MAINTENANCE", 6 }, RESERVE_FLAG_MAINT, RESERVE_FLAG_NO_MAINT },
	{ { "LICENSE_ONLY", 0 }, RESERVE_FLAG_ANY_NODES, RESERVE_FLAG_NO_ANY_NODES },
	{ { "STATIC_ALLOC", 7 }, RESERVE_FLAG_STATIC, RESERVE_FLAG_NO_STATIC },
};

/* Showing */

static void print_json(const void *const *records, size_t count, time_t last_update)
{
	json_print_reservations((const reserve_info_t *const *)records, count, last_update);
}

static const struct listing_kind reservations = {
	"Reservation",
	"No reservations in the system",
	LISTING_OF(reserve_info_t, reservation_sheet),
	.print_json = print_json,
};

int scontrol_show_reservations(const struct session *session, const char *name)
{
	reserve_info_msg_t *msg;

	if (slurm_load_reservations(0, &msg) < 0)
		return scontrol_fail_to_load(session, "slurm_load_reservations");

	struct listing listing = { &reservations, msg->reservation_array, msg->record_count,
				   msg->last_update };
	int status = listing_show(session, listing, name);

	slurm_free_reservation_info_msg(msg);
	return status;
}

/* Changing */

static void add_flags(resv_desc_msg_t *desc, uint64_t flags)
{
	desc->flags = (desc->flags == NO_VAL64 ? 0 : desc->flags) | flags;
}

/* In `create reservation`, the key stands alone and names nothing. */
static bool read_name(const struct form_entry *entry)
{
	return !*entry->value || form_read_text(entry);
}

static bool read_duration(const struct form_entry *entry)
{
	resv_desc_msg_t *desc = entry->member;
	char *text = entry->value;
	int sign = text_equal(text, "-1") ? 0 : form_scan_sign(&text);

	if (sign)
		add_flags(desc, sign > 0 ? RESERVE_FLAG_DUR_PLUS : RESERVE_FLAG_DUR_MINUS);
	return duration_parse_minutes(text, &desc->duration) &&
	       !(sign && desc->duration == INFINITE);
}

static bool read_flag(resv_desc_msg_t *desc, char *item)
{
	bool removed = form_scan_sign(&item) < 0;
	const struct flag_word *word = KEYWORD_FIND(flag_words, item);
	const char *equals = strchr(item, '=');
	uint32_t minutes;

	if (!word || (removed && !word->off))
		return false;
	add_flags(desc, removed ? word->off : word->on);
	if (!equals)
		return true;
	if (word->on != RESERVE_FLAG_PURGE_COMP || !duration_parse_minutes(equals + 1, &minutes) ||
	    minutes >= NO_VAL / MINUTE_S)
		return false;
	desc->purge_comp_time = minutes * MINUTE_S;
	return true;
}

static bool read_flags(const struct form_entry *entry)
{
	SCOPED(strings) items = { 0 };

	must_succeed(strings_split(&items, entry->value, ","));
	VEC_FOREACH (item, &items)
		if (!read_flag(entry->member, *item))
			return false;
	return true;
}

static bool read_skip(const struct form_entry *entry)
{
	add_flags(entry->member, RESERVE_FLAG_SKIP);
	return !*entry->value;
}

/* "cpu=8", "node=2" or "license/name=3": another way to write CoreCnt, NodeCnt and Licenses. */
static bool read_resource(resv_desc_msg_t *desc, struct buffer *licenses, char *item)
{
	const char *name = strsep(&item, "="), *license = text_after_nocase(name, "license/");
	uint64_t count;

	if (!item || !form_parse_count(item, NO_VAL - 1, &count))
		return false;
	if (license)
		buffer_printf(licenses, "%s%s:%" PRIu64, licenses->size ? "," : "", license, count);
	else if (strcasecmp(name, "cpu") == 0)
		desc->core_cnt = count;
	else if (strcasecmp(name, "node") == 0)
		desc->node_cnt = count;
	else
		return false;
	return true;
}

static bool read_resources(const struct form_entry *entry)
{
	resv_desc_msg_t *desc = entry->member;
	SCOPED(strings) items = { 0 };
	SCOPED(buffer) licenses = { 0 };

	must_succeed(strings_split(&items, entry->value, ","));
	VEC_FOREACH (item, &items)
		if (!read_resource(desc, &licenses, *item))
			return false;
	if (licenses.size)
		desc->licenses = form_keep(entry->form, buffer_take_text(&licenses));
	return true;
}

#define FORM_REQUEST resv_desc_msg_t
static const struct form_key change_keys[] = {
	FORM_AS("ReservationName", 3, name, read_name, .bare = ""),
	FORM_KEY("Accounts", 1, accounts, .relative = true),
	FORM_KEY("Comment", 0, comment),
	FORM_KEY("CoreCnt", 0, core_cnt),
	FORM_WHOLE("Duration", 0, read_duration, .relative = true),
	FORM_KEY("EndTime", 0, end_time),
	FORM_KEY("Features", 0, features),
	FORM_WHOLE("Flags", 0, read_flags, .relative = true),
	FORM_KEY("Groups", 0, groups, .relative = true),
	FORM_KEY("Licenses", 0, licenses),
	FORM_KEY("NodeCnt", 5, node_cnt),
	FORM_KEY("NodeCount", 0, node_cnt),
	FORM_KEY("Nodes", 4, node_list, .relative = true),
	FORM_KEY("PartitionName", 0, partition),
	FORM_WHOLE("Skip", 0, read_skip, .bare = ""),
	FORM_KEY("StartTime", 0, start_time),
	FORM_WHOLE("TRES", 0, read_resources),
	FORM_KEY("Users", 0, users, .relative = true),

	FORM_LACKING("AllowedPartitions"),
	FORM_LACKING("BurstBuffer"),
	FORM_LACKING("MaxStartDelay"),
	FORM_LACKING("QOS"),
	FORM_LACKING("TRESPerNode"),
};
#undef FORM_REQUEST
const struct form scontrol_reservation_form = FORM_OF(change_keys);

static bool names_resources(const resv_desc_msg_t *desc)
{
	return desc->node_cnt != NO_VAL || desc->core_cnt != NO_VAL ||
	       !text_is_empty(desc->node_list) || !text_is_empty(desc->licenses);
}

/* NULL if nothing is. */
static const char *what_is_lacking(const resv_desc_msg_t *desc)
{
	if (desc->start_time == NO_VAL)
		return "A start time must be given";
	if (desc->end_time == NO_VAL && desc->duration == NO_VAL)
		return "An end time or duration must be given";
	if (!names_resources(desc))
		return "CoreCnt, Nodes, NodeCnt, Licenses or PartitionName must be specified";
	if (text_is_empty(desc->users) && text_is_empty(desc->groups) &&
	    text_is_empty(desc->accounts))
		return "Either Users/Groups and/or Accounts must be specified";
	return NULL;
}

int scontrol_create_reservation(struct session *session, struct words words)
{
	SCOPED(form) form = scontrol_reservation_form;
	resv_desc_msg_t desc;

	slurm_init_resv_desc_msg(&desc);
	if (form_fill(&form, words, &desc) < 0)
		return -1;
	if (desc.partition && !names_resources(&desc)) {
		desc.node_list = "ALL";
		add_flags(&desc, RESERVE_FLAG_PART_NODES);
	}
	if (what_is_lacking(&desc))
		return cli_error("%s.  No reservation created.", what_is_lacking(&desc));

	AUTO_FREE char *name = slurm_create_reservation(&desc);

	if (!name)
		return scontrol_fail("Error creating the reservation");
	cli_say("Reservation created: %s", name);
	return 0;
}

int scontrol_update_reservation(struct session *session, struct words words)
{
	SCOPED(form) form = scontrol_reservation_form;
	resv_desc_msg_t changes;

	slurm_init_resv_desc_msg(&changes);
	if (form_fill(&form, words, &changes) < 0)
		return -1;
	if (!changes.name)
		return cli_error("ReservationName must be given.  No reservation update.");
	if (words.count == 1)
		return cli_error("No changes specified");
	if (slurm_update_reservation(&changes) < 0)
		return scontrol_fail("Error updating the reservation");
	return scontrol_inform(session, "Reservation updated.");
}

int scontrol_delete_reservation(char *name)
{
	if (slurm_delete_reservation(&(reservation_name_msg_t){ name }) < 0)
		return scontrol_fail("delete_reservation ReservationName=%s", name);
	return 0;
}
