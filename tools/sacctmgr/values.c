/* How texts, numbers, times and named values are read and shown. */
#include <math.h>

#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

#define MEMBER(type) (*(type *)cell->member)

int word_refuse(const struct word *word, const char *expected)
{
	return cli_complain(" Invalid value for %s (%s): expected %s", word->key, word->value,
			    expected);
}

static bool clears(const struct word *word)
{
	return text_equal(word->value, "-1") || names_have("UNLIMITED INFINITE", word->value);
}

/* Text */

static void put_text(struct buffer *out, const struct cell *cell)
{
	buffer_puts(out, text_or(MEMBER(char *), ""));
}

static int read_text(const struct cell *cell, const struct word *word)
{
	if (strchr(word->value, '\n') || (strchr(word->value, '\'') && strchr(word->value, '"')))
		return word_refuse(word, "one line, with at most one kind of quote");
	must_replace(cell->member, word->value);
	return 0;
}

const struct form text_form = { put_text, read_text }, label_form = { put_text };

static void put_account(struct buffer *out, const struct cell *cell)
{
	const slurmdb_assoc_rec_t *assoc = cell->row->of[OF_ASSOC];

	if (cell->row->in_tree && assoc) {
		size_t slashes = 0;

		for (const char *next = assoc->lineage; *next; next++)
			slashes += *next == '/';
		buffer_repeat(out, ' ', slashes - 1 - (assoc->partition != NULL));
	}
	put_text(out, cell);
}

const struct form account_form = { put_account };

/* An empty value is the empty name, so it never widens a condition to everything. */
static int read_names(const struct cell *cell, const struct word *word)
{
	SCOPED(strings) names = { 0 };

	must_succeed(strings_split(&names, word->value, ","));
	VEC_FOREACH (name, &names)
		list_add_text(cell->member, *name);
	if (names.count == 0)
		list_add_text(cell->member, "");
	return 0;
}

const struct form names_form = { NULL, read_names };

static void put_coordinators(struct buffer *out, const struct cell *cell)
{
	size_t count = 0;

	EACH (slurmdb_coord_rec_t, coordinator, MEMBER(list_t *))
		if (coordinator->direct || !cell->is_dumped)
			buffer_printf(out, "%s%s", count++ ? "," : "", coordinator->name);
}

const struct form coordinators_form = { put_coordinators };

static void put_nothing(struct buffer *out, const struct cell *cell)
{
}

static int read_lacking(const struct cell *cell, const struct word *word)
{
	return *word->value ? cli_complain(" Spur lacks %s", word->key) : 0;
}

const struct form lacking_form = { put_nothing, read_lacking };

/* Numbers */

static void put_count(struct buffer *out, const struct cell *cell)
{
	if (MEMBER(uint32_t) < NO_VAL)
		buffer_printf(out, "%u", MEMBER(uint32_t));
}

static int read_count(const struct cell *cell, const struct word *word)
{
	uint64_t count = INFINITE;

	if (!clears(word) && !text_to_number(word->value, NO_VAL - 1, &count))
		return word_refuse(word, "a whole number, or -1 for none");
	MEMBER(uint32_t) = count;
	return 0;
}

const struct form count_form = { put_count, read_count }, id_form = { put_count };

static void put_short(struct buffer *out, const struct cell *cell)
{
	buffer_printf(out, "%u", MEMBER(uint16_t));
}

const struct form short_form = { put_short };

static void put_shares(struct buffer *out, const struct cell *cell)
{
	if (MEMBER(uint32_t) == SLURMDB_FS_USE_PARENT)
		buffer_puts(out, "parent");
	else
		put_count(out, cell);
}

static int read_shares(const struct cell *cell, const struct word *word)
{
	if (!names_have("parent", word->value))
		return read_count(cell, word);
	MEMBER(uint32_t) = SLURMDB_FS_USE_PARENT;
	return 0;
}

const struct form shares_form = { put_shares, read_shares };

static void put_factor(struct buffer *out, const struct cell *cell)
{
	if (MEMBER(double) < NO_VAL)
		buffer_printf(out, "%f", MEMBER(double));
}

static int parse_real(const struct word *word, double *number)
{
	char *end;

	*number = strtod(word->value, &end);
	if (end == word->value || *end || !isfinite(*number) || *number < 0)
		return word_refuse(word, "a number from 0 up");
	return 0;
}

static int read_factor(const struct cell *cell, const struct word *word)
{
	MEMBER(double) = INFINITE;
	return clears(word) ? 0 : parse_real(word, cell->member);
}

const struct form factor_form = { put_factor, read_factor };

static int read_usage(const struct cell *cell, const struct word *word)
{
	slurmdb_qos_rec_t *qos = cell->row->of[OF_QOS];
	slurmdb_assoc_rec_t *assoc = cell->row->of[OF_ASSOC];
	double usage;

	if (parse_real(word, &usage) < 0)
		return -1;
	if (qos) {
		slurmdb_destroy_qos_usage(EXCHANGE(qos->usage, MUST_NEW(slurmdb_qos_usage_t)));
		qos->usage->usage_raw = usage;
	} else {
		slurmdb_destroy_assoc_usage(
			EXCHANGE(assoc->usage, MUST_NEW(slurmdb_assoc_usage_t)));
		assoc->usage->usage_raw = usage;
	}
	return 0;
}

const struct form usage_form = { put_nothing, read_usage };

/* Times */

static void put_time(struct buffer *out, const struct cell *cell, int64_t unit_s)
{
	if (cell->is_dumped)
		put_count(out, cell);
	else if (MEMBER(uint32_t) < NO_VAL)
		duration_put(out, MEMBER(uint32_t) * unit_s);
}

static void put_minutes(struct buffer *out, const struct cell *cell)
{
	put_time(out, cell, MINUTE_S);
}

static int read_minutes(const struct cell *cell, const struct word *word)
{
	if (!duration_parse_minutes(word->value, cell->member))
		return word_refuse(word, "minutes, [DAYS-]HH:MM:SS, or -1 for none");
	return 0;
}

const struct form minutes_form = { put_minutes, read_minutes };

static void put_seconds(struct buffer *out, const struct cell *cell)
{
	put_time(out, cell, 1);
}

static void put_duration(struct buffer *out, const struct cell *cell)
{
	if (MEMBER(uint32_t) < NO_VAL)
		duration_put(out, MEMBER(uint32_t));
}

static int read_duration(const struct cell *cell, const struct word *word)
{
	int64_t seconds;

	if (!duration_parse(word->value, &seconds) || (seconds >= NO_VAL && !clears(word)))
		return word_refuse(word, "[DAYS-]HH:MM:SS, or -1 for none");
	MEMBER(uint32_t) = MIN(seconds, INFINITE);
	return 0;
}

static int read_seconds(const struct cell *cell, const struct word *word)
{
	return (strchr(word->value, ':') ? read_duration : read_count)(cell, word);
}

/* A bare number is seconds for the first, and minutes for the second. */
const struct form seconds_form = { put_seconds, read_seconds };
const struct form duration_form = { put_duration, read_duration };

static void put_date(struct buffer *out, const struct cell *cell)
{
	date_put(out, MEMBER(time_t));
}

static int read_date(const struct cell *cell, const struct word *word)
{
	struct error err;

	if (date_parse(word->value, time(NULL), true, cell->member, &err) < 0)
		return word_refuse(word, "a time such as 2099-03-04T05:06 or now-7days");
	return 0;
}

const struct form date_form = { put_date, read_date };

/* Named values */

#define PUT_NAME(out, index, ...)                                                                  \
	do {                                                                                       \
		static const char *const names[] = { __VA_ARGS__ };                                \
		buffer_puts(out, (size_t)(index) < ARRAY_SIZE(names) ? names[index] : "Unknown");  \
	} while (0)

static void put_level(struct buffer *out, const struct cell *cell)
{
	if (!cell->is_dumped || MEMBER(uint16_t) > SLURMDB_ADMIN_NONE)
		PUT_NAME(out, MEMBER(uint16_t), "Not Set", "None", "Operator", "Administrator");
}

static int read_level(const struct cell *cell, const struct word *word)
{
	static const char *const levels[] = { "None", "Operator", "Administrator SuperUser" };

	ARRAY_FOREACH (level, levels) {
		if (names_begin(*level, word->value, 1)) {
			MEMBER(uint16_t) = SLURMDB_ADMIN_NONE + (level - levels);
			return 0;
		}
	}
	return word_refuse(word, "None, Operator or Administrator");
}

const struct form level_form = { put_level, read_level };

static void put_problem(struct buffer *out, const struct cell *cell)
{
	PUT_NAME(out, MEMBER(uint32_t), "", "Account has no Associations", "Account has no users",
		 "User has no Associations", "User does not have a uid");
}

static void put_action(struct buffer *out, const struct cell *cell)
{
	PUT_NAME(out, MEMBER(uint16_t), "", "create", "update", "delete");
}

static void put_outcome(struct buffer *out, const struct cell *cell)
{
	PUT_NAME(out, MEMBER(spur_audit_outcome_t), "success", "denied", "error");
}

/* Every caller's identity is checked, and only callers make entries. */
static void put_verified(struct buffer *out, const struct cell *cell)
{
	buffer_puts(out, "yes");
}

static void put_origin(struct buffer *out, const struct cell *cell)
{
	buffer_puts(out, "api");
}

const struct form problem_form = { put_problem }, action_form = { put_action };
const struct form outcome_form = { put_outcome }, verified_form = { put_verified };
const struct form origin_form = { put_origin };
