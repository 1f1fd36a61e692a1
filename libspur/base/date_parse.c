/* A date is a day and a time of day, in either order, and either may be left out. */
#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "base/times.h"

enum { UNSAID = -1 };

struct word {
	const char *text;
	int value;
};

static const struct word named_hours[] = {
	{ "midnight", 0 }, { "elevenses", 11 }, { "noon", 12 },
	{ "fika", 15 },	   { "teatime", 16 },	{ NULL },
};
static const struct word named_days[] = { { "today", 0 }, { "tomorrow", 1 }, { NULL } };
static const struct word half_days[] = { { "am", 0 }, { "pm", 12 }, { NULL } };
static const struct word units_s[] = {
	{ "second", 1 },  { "minute", MINUTE_S }, { "hour", HOUR_S },
	{ "day", DAY_S }, { "week", 7 * DAY_S },  { NULL },
};

struct date {
	int year, month, day; /* each may be UNSAID */
	int second_of_day;    /* or UNSAID */
};

/* Each scanner moves *cursor past what it reads, and leaves it alone when it fails. */

static bool skip(const char **cursor, const char *word)
{
	const char *rest = text_after_nocase(*cursor, word);

	if (rest)
		*cursor = rest;
	return rest;
}

static bool scan_word(const char **cursor, const struct word *words, int *value)
{
	const char *at = *cursor + strspn(*cursor, " ");

	for (; words->text; words++) {
		if (skip(&at, words->text)) {
			*value = words->value;
			*cursor = at;
			return true;
		}
	}
	return false;
}

static bool scan_digits(const char **cursor, int fewest, int most, int *value)
{
	int count = 0, number = 0;

	for (; count < most && (*cursor)[count] >= '0' && (*cursor)[count] <= '9'; count++)
		number = number * 10 + (*cursor)[count] - '0';
	if (count < fewest)
		return false;
	*cursor += count;
	*value = number;
	return true;
}

/* "16:00", "4:00:30 PM", "4pm" or "teatime". */
static bool scan_time_of_day(const char **cursor, int *second_of_day)
{
	const char *at = *cursor;
	int hour, minute = 0, second = 0, half_day;

	if (!scan_word(&at, named_hours, &hour)) {
		if (!scan_digits(&at, 1, 2, &hour))
			return false;

		bool has_minutes = skip(&at, ":");

		if (has_minutes && (!scan_digits(&at, 2, 2, &minute) ||
				    (skip(&at, ":") && !scan_digits(&at, 2, 2, &second))))
			return false;
		if (hour <= 12 && scan_word(&at, half_days, &half_day))
			hour = hour % 12 + half_day;
		else if (!has_minutes)
			return false;
	}
	if (hour > 23 || minute > 59 || second > 59)
		return false;
	*second_of_day = hour * HOUR_S + minute * MINUTE_S + second;
	*cursor = at;
	return true;
}

static bool scan_iso_day(const char **cursor, struct date *date)
{
	const char *at = *cursor;
	int year, month, day;

	if (!scan_digits(&at, 4, 4, &year) || !skip(&at, "-") || !scan_digits(&at, 1, 2, &month) ||
	    !skip(&at, "-") || !scan_digits(&at, 1, 2, &day))
		return false;
	*date = (struct date){ year, month, day, date->second_of_day };
	*cursor = at;
	return true;
}

/* MM/DD[/YY], with the given mark, which may be empty, in place of the slash. */
static bool scan_american_day(const char **cursor, const char *mark, struct date *date)
{
	const char *at = *cursor;
	int fewest = *mark ? 1 : 2, year = UNSAID, month, day;

	if (!scan_digits(&at, fewest, 2, &month) || !skip(&at, mark) ||
	    !scan_digits(&at, fewest, 2, &day))
		return false;
	*cursor = at;
	if (skip(&at, mark) && scan_digits(&at, 2, 2, &year)) {
		year += 2000;
		*cursor = at;
	}
	*date = (struct date){ year, month, day, date->second_of_day };
	return true;
}

static bool scan_named_day(const char **cursor, struct tm today, struct date *date)
{
	int days_ahead;

	if (!scan_word(cursor, named_days, &days_ahead))
		return false;
	today.tm_mday += days_ahead;
	timegm(&today);
	*date = (struct date){ today.tm_year + 1900, today.tm_mon + 1, today.tm_mday,
			       date->second_of_day };
	return true;
}

static bool day_exists(const struct date *date)
{
	enum { ANY_LEAP_YEAR = 2000 };
	struct tm day = { .tm_year = (date->year == UNSAID ? ANY_LEAP_YEAR : date->year) - 1900,
			  .tm_mon = date->month - 1,
			  .tm_mday = date->day };

	return timegm(&day) >= 0 && day.tm_mon == date->month - 1 && day.tm_mday == date->day;
}

static bool scan_day(const char **cursor, const struct tm *today, struct date *date)
{
	const char *at = *cursor;

	if (!scan_named_day(&at, *today, date) && !scan_iso_day(&at, date) &&
	    !scan_american_day(&at, "/", date) && !scan_american_day(&at, ".", date) &&
	    !scan_american_day(&at, "", date))
		return false;
	if (!day_exists(date))
		return false;
	*cursor = at;
	return true;
}

static time_t local_time(struct date date)
{
	int second_of_day = MAX(date.second_of_day, 0);

	return mktime(&(struct tm){ .tm_year = date.year - 1900,
				    .tm_mon = date.month - 1,
				    .tm_mday = date.day,
				    .tm_hour = second_of_day / HOUR_S,
				    .tm_min = second_of_day % HOUR_S / MINUTE_S,
				    .tm_sec = second_of_day % MINUTE_S,
				    .tm_isdst = -1 });
}

/* Chooses the day or the year that was left out: the nearest on the wanted side of now. */
static time_t resolve(struct date date, const struct tm *today, time_t now, bool past)
{
	if (date.year != UNSAID)
		return local_time(date);

	int *open_part = date.day == UNSAID ? &date.day : &date.year;

	date.year = today->tm_year + 1900;
	if (date.day == UNSAID) {
		date.month = today->tm_mon + 1;
		date.day = today->tm_mday;
	}
	if (past ? local_time(date) > now : local_time(date) < now)
		*open_part += past ? -1 : 1;
	return local_time(date);
}

static void skip_separator(const char **cursor)
{
	/* Before a letter, a T begins "teatime" or "today". */
	if (**cursor == 'T' && isdigit((unsigned char)(*cursor)[1]))
		++*cursor;
	*cursor += strspn(*cursor, "- ");
}

static bool scan_absolute(const char **cursor, time_t now, bool past, time_t *when)
{
	struct date date = { UNSAID, UNSAID, UNSAID, UNSAID };
	struct tm today;

	tzset();
	localtime_r(&now, &today);
	do {
		if (!(date.second_of_day == UNSAID &&
		      scan_time_of_day(cursor, &date.second_of_day)) &&
		    !(date.day == UNSAID && scan_day(cursor, &today, &date)))
			return false;
		skip_separator(cursor);
	} while (**cursor);
	*when = resolve(date, &today, now, past);
	return true;
}

/* What follows "now": nothing, "+90" or "-7days". */
static bool scan_offset(const char **cursor, time_t *when)
{
	uint64_t count;
	int unit_s = 1;

	*cursor += strspn(*cursor, " ");
	if (!**cursor)
		return true;

	int sign = skip(cursor, "+") ? 1 : skip(cursor, "-") ? -1 : 0;

	*cursor += strspn(*cursor, " ");
	if (!sign || !text_scan_number(cursor, INT32_MAX, &count))
		return false;
	if (scan_word(cursor, units_s, &unit_s))
		skip(cursor, "s");
	*when += sign * (time_t)count * unit_s;
	return !**cursor;
}

int date_parse(const char *text, time_t now, bool past, time_t *when, struct error *err)
{
	const char *cursor = text + strspn(text, " ");
	time_t found = now;
	uint64_t since_epoch_s = 0;
	bool valid;

	if (skip(&cursor, "now")) {
		valid = scan_offset(&cursor, &found);
	} else if (skip(&cursor, "uts")) {
		valid = text_to_number(cursor, UINT32_MAX, &since_epoch_s);
		found = (time_t)since_epoch_s;
	} else {
		valid = scan_absolute(&cursor, now, past, &found);
	}
	if (!valid)
		return error_set_as_slurm(err, ESLURM_INVALID_TIME_VALUE,
					  "Invalid time specification (pos=%td): %.200s",
					  cursor - text, text);
	*when = found;
	return 0;
}
