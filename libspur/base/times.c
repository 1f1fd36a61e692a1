#include "base/times.h"

#include <limits.h>
#include <slurm/slurm.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* The unit of each field, by whether days come first and by how many fields follow them. */
static const int field_units_s[2][3][3] = {
	{ { MINUTE_S }, { MINUTE_S, 1 }, { HOUR_S, MINUTE_S, 1 } },
	{ { HOUR_S }, { HOUR_S, MINUTE_S }, { HOUR_S, MINUTE_S, 1 } },
};

bool duration_parse(const char *text, int64_t *seconds)
{
	uint64_t days = 0, fields[3];
	size_t count = 0;

	if (!strcasecmp(text, "UNLIMITED") || !strcasecmp(text, "INFINITE") ||
	    !strcmp(text, "-1")) {
		*seconds = DURATION_UNLIMITED;
		return true;
	}

	bool has_days = strchr(text, '-');

	if (has_days && (!text_scan_number(&text, UINT32_MAX, &days) || *text++ != '-'))
		return false;
	do {
		if (count == ARRAY_SIZE(fields) ||
		    !text_scan_number(&text, UINT32_MAX, &fields[count++]))
			return false;
	} while (*text++ == ':');
	if (text[-1] != '\0')
		return false;
	*seconds = days * DAY_S;
	for (size_t i = 0; i < count; i++)
		*seconds += fields[i] * field_units_s[has_days][count - 1][i];
	return true;
}

bool duration_parse_minutes(const char *text, uint32_t *minutes)
{
	int64_t seconds;

	if (!duration_parse(text, &seconds))
		return false;
	if (seconds != DURATION_UNLIMITED && howmany(seconds, MINUTE_S) > INT32_MAX)
		return false;
	*minutes = seconds == DURATION_UNLIMITED ? INFINITE : howmany(seconds, MINUTE_S);
	return true;
}

int64_t duration_from_minutes(uint32_t minutes)
{
	return minutes == INFINITE ? DURATION_UNLIMITED : (int64_t)minutes * MINUTE_S;
}

/* Appends a number of at least `width` digits, then any mark. A long listing is too slow with
 * printf. */
static void put_field(struct buffer *out, uint64_t number, int width, char mark)
{
	char text[24], *end = text + sizeof(text), *start = end;

	if (mark)
		*--start = mark;
	for (; number > 0 || width > 0; number /= 10, width--)
		*--start = (char)('0' + number % 10);
	buffer_append(out, start, end - start);
}

static void put_duration(struct buffer *out, int64_t seconds, bool padded)
{
	if (seconds < 0 || seconds == DURATION_UNLIMITED) {
		buffer_puts(out, seconds < 0 ? "INVALID" : "UNLIMITED");
		return;
	}
	if (seconds >= DAY_S)
		put_field(out, seconds / DAY_S, 1, '-');
	if (padded || seconds >= HOUR_S)
		put_field(out, seconds % DAY_S / HOUR_S, padded || seconds >= DAY_S ? 2 : 1, ':');
	put_field(out, seconds % HOUR_S / MINUTE_S, padded || seconds >= HOUR_S ? 2 : 1, ':');
	put_field(out, seconds % MINUTE_S, 2, 0);
}

void duration_put(struct buffer *out, int64_t seconds)
{
	put_duration(out, seconds, true);
}

void duration_put_short(struct buffer *out, int64_t seconds)
{
	put_duration(out, seconds, false);
}

static void put_standard_date(struct buffer *out, const struct tm *date)
{
	put_field(out, date->tm_year + INT64_C(1900), 4, '-');
	put_field(out, date->tm_mon + 1, 2, '-');
	put_field(out, date->tm_mday, 2, 'T');
	put_field(out, date->tm_hour, 2, ':');
	put_field(out, date->tm_min, 2, ':');
	put_field(out, date->tm_sec, 2, 0);
}

static const char *relative_format(time_t when, const struct tm *date)
{
	time_t now = time(NULL);
	struct tm today;

	localtime_r(&now, &today);

	time_t days_ahead = (when + date->tm_gmtoff) / DAY_S - (now + today.tm_gmtoff) / DAY_S;

	if (days_ahead == 0)
		return "%H:%M:%S";
	if (days_ahead == -1)
		return "Ystday %H:%M";
	if (days_ahead == 1)
		return "Tomorr %H:%M";
	if (date->tm_year != today.tm_year)
		return "%-d %b %Y";
	return days_ahead > 0 && days_ahead < 7 ? "%a %H:%M" : "%-d %b %H:%M";
}

static void put_formatted_date(struct buffer *out, const char *format, const struct tm *date)
{
	char text[256];

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* No strftime format is unsafe. */
	buffer_append(out, text, strftime(text, sizeof(text), format, date));
#pragma GCC diagnostic pop
}

void date_put(struct buffer *out, time_t when)
{
	const char *format = getenv("SLURM_TIME_FORMAT");
	struct tm date;

	if (when <= 0 || when == INFINITE || !localtime_r(&when, &date))
		buffer_puts(out, "Unknown");
	else if (when == NO_VAL)
		buffer_puts(out, "None");
	else if (format && strcmp(format, "relative") == 0)
		put_formatted_date(out, relative_format(when, &date), &date);
	else if (format && strchr(format, '%'))
		put_formatted_date(out, format, &date);
	else
		put_standard_date(out, &date);
}

uint64_t clock_monotonic_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

int clock_timeout_ms(uint64_t deadline_us)
{
	uint64_t now_us = clock_monotonic_us();
	uint64_t left_us = deadline_us - MIN(deadline_us, now_us);

	return deadline_us ? (int)MIN(howmany(left_us, 1000), INT_MAX) : -1;
}
