#include "base/times.h"

#include <slurm/slurm.h>

#include "base/text.h"
#include "property.h"

/* Noon on Saturday 9 March 2030, the day before the clocks of this zone go forward. */
#define ZONE "EST5EDT,M3.2.0,M11.1.0"
static const time_t noon = 1899306000;

static void use_zone(void)
{
	setenv("TZ", ZONE, true);
	unsetenv("SLURM_TIME_FORMAT");
	tzset();
}

static void reads_durations(void **state)
{
	static const struct {
		const char *text;
		int64_t seconds;
		uint32_t minutes;
	} cases[] = {
		{ "0", 0, 0 },
		{ "7", 420, 7 },
		{ "0:20", 20, 1 },
		{ "45:01", 2701, 46 },
		{ "100:00:00", 360000, 6000 },
		{ "3-4", 273600, 4560 },
		{ "3-4:05", 273900, 4565 },
		{ "3-4:05:06", 273906, 4566 },
		{ "unlimited", DURATION_UNLIMITED, INFINITE },
		{ "INFINITE", DURATION_UNLIMITED, INFINITE },
		{ "-1", DURATION_UNLIMITED, INFINITE },
	};

	ARRAY_FOREACH (row, cases) {
		int64_t seconds;
		uint32_t minutes;

		if (!duration_parse(row->text, &seconds) || seconds != row->seconds ||
		    !duration_parse_minutes(row->text, &minutes) || minutes != row->minutes)
			fail_msg("\"%s\"", row->text);
	}
	assert_int_equal(duration_from_minutes(INFINITE), DURATION_UNLIMITED);
}

static void refuses_bad_durations(void **state)
{
	static const char *const cases[] = {
		"",	 "soon",  "1:2:3:4", "1:", ":1",  "1-",		"-2",
		"1-2-3", "1:2-3", "1h",	     " 1", "1.5", "4294967295", "99999999999999999999",
	};

	ARRAY_FOREACH (text, cases)
		if (duration_parse_minutes(*text, &(uint32_t){ 0 }))
			fail_msg("\"%s\" passed", *text);
}

static void writes_durations(void **state)
{
	static const struct {
		int64_t seconds;
		const char *whole, *brief;
	} cases[] = {
		{ 0, "00:00:00", "0:00" },	 { 3599, "00:59:59", "59:59" },
		{ 3600, "01:00:00", "1:00:00" }, { 86405, "1-00:00:05", "1-00:00:05" },
		{ -1, "INVALID", "INVALID" },	 { DURATION_UNLIMITED, "UNLIMITED", "UNLIMITED" },
	};

	ARRAY_FOREACH (row, cases) {
		ASSERT_PUTS(row->whole, duration_put, row->seconds);
		ASSERT_PUTS(row->brief, duration_put_short, row->seconds);
	}
}

static void durations_survive_writing(void **state)
{
	ROUNDS_FOREACH (round, 5000) {
		int64_t seconds = random() >> random_below(31), again = -1;
		SCOPED(buffer) text = { 0 };

		(round % 2 ? duration_put : duration_put_short)(&text, seconds);
		assert_true(duration_parse(buffer_text(&text), &again));
		assert_int_equal(again, seconds);
	}
}

static void reads_dates(void **state)
{
	static const struct {
		const char *text, *date;
		bool past;
	} cases[] = {
		{ "now", .date = "2030-03-09T12:00:00" },
		{ "now+90", .date = "2030-03-09T12:01:30" },
		{ "NOW + 1 Hour", .date = "2030-03-09T13:00:00" },
		{ "now-7days", .date = "2030-03-02T12:00:00" },
		{ "now+1week", .date = "2030-03-16T13:00:00" },
		{ "2099-03-04", .date = "2099-03-04T00:00:00" },
		{ "2099-03-04T05:06:07", .date = "2099-03-04T05:06:07" },
		{ "2099-07-04 05:06", .date = "2099-07-04T05:06:00" },
		{ "03/04/99", .date = "2099-03-04T00:00:00" },
		{ "03.04.99-10:00", .date = "2099-03-04T10:00:00" },
		{ "030499", .date = "2099-03-04T00:00:00" },
		{ "12/25", .date = "2030-12-25T00:00:00" },
		{ "12/25", "2029-12-25T00:00:00", .past = true },
		{ "0101", .date = "2031-01-01T00:00:00" },
		{ "16:00", .date = "2030-03-09T16:00:00" },
		{ "16:00", "2030-03-08T16:00:00", .past = true },
		{ "9:30", .date = "2030-03-10T09:30:00" },
		{ "9:30", "2030-03-09T09:30:00", .past = true },
		{ "4 PM", .date = "2030-03-09T16:00:00" },
		{ "12:15am", .date = "2030-03-10T00:15:00" },
		{ "midnight", .date = "2030-03-10T00:00:00" },
		{ "today", .date = "2030-03-09T00:00:00" },
		{ "tomorrow", .date = "2030-03-10T00:00:00" },
		{ "Teatime Tomorrow", .date = "2030-03-10T16:00:00" },
		{ "tomorrowT08:00", .date = "2030-03-10T08:00:00" },
		{ "uts1899306001", .date = "2030-03-09T12:00:01" },
	};

	use_zone();
	ARRAY_FOREACH (row, cases) {
		SCOPED(buffer) date = { 0 };
		struct error err;
		time_t when = 0;

		date_parse(row->text, noon, row->past, &when, &err);
		date_put(&date, when);
		if (!text_equal(date.data, row->date))
			fail_msg("\"%s\": got %s", row->text, date.data);
	}
}

static void refuses_bad_dates(void **state)
{
	static const char *const cases[] = {
		"",
		"7",
		"24:00",
		"12:60",
		"13pm",
		"now+",
		"now+x",
		"now+1h",
		"2099-13-01",
		"2099-02-30",
		"2099-03-04T05",
		"noon noon",
		"nowhere",
		"today tomorrow",
		"now+99999999999weeks",
		"whenever",
	};
	struct error err;

	ARRAY_FOREACH (text, cases)
		if (date_parse(*text, noon, false, &(time_t){ 0 }, &err) == 0 ||
		    err.code != ESLURM_INVALID_TIME_VALUE)
			fail_msg("\"%s\" passed", *text);
	assert_string_equal(err.text, "Invalid time specification (pos=0): whenever");
}

static void dates_survive_writing(void **state)
{
	use_zone();
	ROUNDS_FOREACH (round, 2000) {
		SCOPED(buffer) text = { 0 };
		struct error err;
		time_t again;

		/* The text is compared, since it stands for two times when the clocks go back. */
		date_put(&text, DAY_S + random());
		assert_int_equal(date_parse(text.data, noon, false, &again, &err), 0);
		ASSERT_PUTS(text.data, date_put, again);
	}
}

static void any_text_is_read_or_refused(void **state)
{
	static const char *const pieces[] = { "1", "03", "2099", ":",	 "-",  "/",	"T",
					      " ", "+",	 "now",	 "noon", "pm", "today", "days" };

	ROUNDS_FOREACH (round, 20000) {
		SCOPED(buffer) text = { 0 };
		struct error err = { 0 };
		time_t when = -1;

		PUT_RANDOM_PIECES(&text, pieces, 7);
		if (date_parse(buffer_text(&text), noon, round % 2, &when, &err) < 0 ?
			    when != -1 || err.code != ESLURM_INVALID_TIME_VALUE :
			    when == -1)
			fail_msg("\"%s\"", buffer_text(&text));
	}
}

static void writes_dates_as_asked(void **state)
{
	use_zone();
	ASSERT_PUTS("Unknown", date_put, 0);
	setenv("SLURM_TIME_FORMAT", "%s %a", true);
	ASSERT_PUTS("1899306000 Sat", date_put, noon);
	setenv("SLURM_TIME_FORMAT", "standard", true);
	ASSERT_PUTS("2030-03-09T12:00:00", date_put, noon);
	setenv("SLURM_TIME_FORMAT", "relative", true);
	ASSERT_PUTS("8 Sep 2001", date_put, 1000000000);
}

static void a_deadline_becomes_a_timeout_for_poll(void **state)
{
	assert_int_equal(clock_timeout_ms(0), -1);
	assert_int_equal(clock_timeout_ms(clock_monotonic_us()), 0);
	assert_in_range(clock_timeout_ms(clock_deadline_us(HOUR_S)), 1, HOUR_S * 1000);
	assert_int_equal(clock_timeout_ms(UINT64_MAX), INT_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_durations),
		cmocka_unit_test(refuses_bad_durations),
		cmocka_unit_test(writes_durations),
		cmocka_unit_test(durations_survive_writing),
		cmocka_unit_test(reads_dates),
		cmocka_unit_test(refuses_bad_dates),
		cmocka_unit_test(dates_survive_writing),
		cmocka_unit_test(any_text_is_read_or_refused),
		cmocka_unit_test(writes_dates_as_asked),
		cmocka_unit_test(a_deadline_becomes_a_timeout_for_poll),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
