/* The values of job options: words, numbers, sizes, times and people. */
#include "common/job_options_values.h"

#include <slurm/spur.h>
#include <strings.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"
#include "common/cli.h"

enum { USUAL_NICE = 100, USUAL_WARNING_S = 60 };

/* Slurm's bound, which keeps a value with NICE_OFFSET clear of NO_VAL. */
#define MOST_NICE (NICE_OFFSET - 3)

int job_option_invalid(const struct option_row *row)
{
	return cli_error("Invalid --%s specification", row->name);
}

int job_option_refuse(void *settings, const struct option_row *row, const char *value)
{
	return job_options_fail(settings, "--%s is not supported: %s", row->name,
				(const char *)row->data);
}

int job_option_profile(void *settings, const struct option_row *row, const char *value)
{
	return strcasecmp(value, "none") == 0 ? 0 : job_option_refuse(settings, row, value);
}

int job_option_alias(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;

	return job_options_set(options, options->source, row->data, value);
}

static void apply_choice(void *member, size_t size, const struct choice *choice)
{
#define UPDATE(type) *(type *)member = (*(type *)member & ~choice->clear) | choice->set
	if (size == sizeof(uint8_t))
		UPDATE(uint8_t);
	else if (size == sizeof(uint16_t))
		UPDATE(uint16_t);
	else
		UPDATE(uint64_t);
#undef UPDATE
}

static int choose_word(void *member, const struct option_row *row, const char *word)
{
	const struct choices *choices = row->data;
	SCOPED(buffer) known = { 0 };

	for (size_t i = 0; i < choices->count; i++) {
		const struct choice *choice = &choices->items[i];

		if (strcasecmp(text_or(choice->word, ""), text_or(word, "")) == 0) {
			apply_choice(member, choices->member_size, choice);
			return 0;
		}
		if (choice->word)
			buffer_printf(&known, "%s%s", known.size ? ", " : "", choice->word);
	}
	job_option_invalid(row);
	cli_hint("--%s takes %s", row->name, buffer_text(&known));
	return -1;
}

int job_option_choose(void *settings, const struct option_row *row, const char *value)
{
	const struct choices *choices = row->data;
	void *member = option_member(settings, row);
	SCOPED(strings) words = { 0 };

	if (choices->list)
		must_succeed(strings_split(&words, value, ","));
	if (!words.count)
		return choose_word(member, row, value);
	VEC_FOREACH (word, &words)
		if (choose_word(member, row, *word) < 0)
			return -1;
	return 0;
}

/* Digits, and perhaps K or M for a power of 1024. */
static bool parse_count(const char *text, uint64_t max, uint64_t *count)
{
	text += strspn(text, " \t+");
	if (!text_scan_number(&text, max, count))
		return false;
	if (*text && strchr("kKmM", *text))
		*count <<= strchr("kK", *text++) ? 10 : 20;
	return !*text && *count > 0 && *count <= max;
}

int job_option_read_count(struct job_options *options, const struct option_row *row,
			  const char *value, uint64_t max, uint64_t *count)
{
	if (parse_count(value, max, count))
		return 0;
	job_options_fail(options, "Invalid numeric value \"%s\" for --%s.", value, row->name);
	cli_hint("--%s takes a number from 1 to %ju", row->name, (uintmax_t)max);
	return -1;
}

int job_option_count16(void *settings, const struct option_row *row, const char *value)
{
	uint64_t count;

	if (job_option_read_count(settings, row, value, NO_VAL16 - 1, &count) < 0)
		return -1;
	*(uint16_t *)option_member(settings, row) = count;
	return 0;
}

int job_option_count32(void *settings, const struct option_row *row, const char *value)
{
	uint64_t count;

	if (job_option_read_count(settings, row, value, INT32_MAX, &count) < 0)
		return -1;
	*(uint32_t *)option_member(settings, row) = count;
	return 0;
}

int job_option_immediate(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;
	uint64_t seconds;

	if (!text_to_number(text_or(value, "1"), INT32_MAX, &seconds))
		return job_options_fail(options, "Invalid numeric value \"%s\" for immediate.",
					value);
	options->immediate_s = seconds;
	return 0;
}

static int read_megabytes(const struct option_row *row, const char *value, uint64_t max,
			  uint64_t *megabytes)
{
	if (text_to_megabytes(value, megabytes) && *megabytes <= max)
		return 0;
	job_option_invalid(row);
	cli_hint("a size is a whole number of megabytes, or ends in K, M, G or T: 1536M, 2G");
	return -1;
}

int job_option_megabytes(void *settings, const struct option_row *row, const char *value)
{
	return read_megabytes(row, value, MEM_PER_CPU - 1, option_member(settings, row));
}

int job_option_tmp(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;
	uint64_t megabytes;

	if (read_megabytes(row, value, NO_VAL - 1, &megabytes) < 0)
		return -1;
	options->desc.pn_min_tmp_disk = megabytes;
	return 0;
}

static int read_minutes(const struct option_row *row, const char *value, uint32_t *minutes)
{
	if (duration_parse_minutes(value, minutes))
		return 0;
	job_option_invalid(row);
	cli_hint("a time is M, M:S, H:M:S, D-H, D-H:M or D-H:M:S: two hours are 2:00:00");
	return -1;
}

int job_option_minutes(void *settings, const struct option_row *row, const char *value)
{
	uint32_t *minutes = option_member(settings, row);

	if (read_minutes(row, value, minutes) < 0)
		return -1;
	if (*minutes == 0)
		*minutes = INFINITE;
	return 0;
}

int job_option_delay_boot(void *settings, const struct option_row *row, const char *value)
{
	return read_minutes(row, value, &(uint32_t){ 0 });
}

int job_option_switches(void *settings, const struct option_row *row, const char *value)
{
	AUTO_FREE char *count = MUST(strndup(value, strcspn(value, "@")));
	const char *wait = strchr(value, '@');

	if (job_option_read_count(settings, row, count, INT32_MAX, &(uint64_t){ 0 }) < 0)
		return -1;
	return wait ? read_minutes(row, wait + 1, &(uint32_t){ 0 }) : 0;
}

int job_option_date(void *settings, const struct option_row *row, const char *value)
{
	struct error err;

	if (date_parse(value, time(NULL), false, option_member(settings, row), &err) == 0)
		return 0;
	cli_complain("%s", err.text);
	return job_option_invalid(row);
}

int job_option_nice(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;
	uint64_t amount = USUAL_NICE;
	bool negative = value && *value == '-';

	if (value && *value &&
	    !text_to_number(value + (negative || *value == '+'), MOST_NICE, &amount))
		return cli_error("Invalid --nice value, out of range (+/- %u)", MOST_NICE);
	options->desc.nice = negative ? NICE_OFFSET - amount : NICE_OFFSET + amount;
	return 0;
}

int job_option_priority(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;
	uint64_t priority = NO_VAL - 1;

	if (strcasecmp(value, "TOP") != 0 && !text_to_number(value, NO_VAL - 1, &priority))
		return *value == '-' ? cli_error("Priority must be >= 0") : job_option_invalid(row);
	options->desc.priority = priority;
	return 0;
}

/* Moves past "B:", "R:" or both letters, of those that are allowed. */
static uint16_t scan_warning_flags(const char **cursor, const char *allowed)
{
	size_t length = strspn(*cursor, allowed);
	uint16_t flags = 0;

	if (!length || (*cursor)[length] != ':')
		return 0;
	for (; **cursor != ':'; ++*cursor)
		flags |= strchr("bB", **cursor) ? KILL_JOB_BATCH : KILL_JOB_RESV;
	++*cursor;
	return flags;
}

int job_option_signal(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;
	uint16_t flags =
		scan_warning_flags(&value, options->table.command == FOR_SBATCH ? "bBrR" : "rR");
	AUTO_FREE char *name = MUST(strndup(value, strcspn(value, "@")));
	const char *lead = strchr(value, '@');
	uint64_t lead_s = USUAL_WARNING_S;
	int signal;

	if (!signal_parse(name, &signal) || signal == 0 ||
	    (lead && !text_to_number(lead + 1, UINT16_MAX, &lead_s)))
		return job_option_invalid(row);
	options->desc.warn_flags = flags;
	options->desc.warn_signal = signal;
	options->desc.warn_time = MIN(lead_s, NO_VAL16 - 1);
	return 0;
}

int job_option_uid(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;
	struct error err;

	return user_parse(value, &options->desc.user_id, &err) < 0 ? job_option_invalid(row) : 0;
}

int job_option_gid(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;
	struct error err;

	return group_parse(value, &options->desc.group_id, &err) < 0 ? job_option_invalid(row) : 0;
}

int job_option_propagate(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;

	options->propagate = text_or(value, "ALL");
	return 0;
}

static _Noreturn void list_gres_and_exit(void)
{
	AUTO_FREE char *types = spur_local_setting("GresTypes");
	SCOPED(strings) names = { 0 };

	if (!types) {
		cli_error("%s", spur_last_error().text);
		_exit(1);
	}
	must_succeed(strings_split(&names, text_equal(types, "(null)") ? NULL : types, ","));
	puts("Valid gres options are:");
	VEC_FOREACH (name, &names)
		printf("%s[[:type]:count]\n", *name);
	_exit(cli_finish(0));
}

int job_option_gres(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;

	if (text_equal(value, "help") || text_equal(value, "list"))
		list_gres_and_exit();
	options->gres = strcasecmp(value, "none") == 0 ? NULL : value;
	return 0;
}
