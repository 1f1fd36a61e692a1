/* The formats and sort orders that squeue and sinfo share. */
#include <stdio.h>

#include "base/hostlist.h"
#include "base/text.h"
#include "common/columns_order.h"
#include "property.h"

struct row {
	const char *name;
	uint64_t size;
	uint32_t minutes;
};

static const struct column columns[] = {
	{ 'j', "Name", "NAME", COLUMN_TEXT(struct row, name, "") },
	{ 'N', "Host", "HOST", COLUMN_TEXT(struct row, name, ""), .traits = COLUMN_HOSTS },
	{ 'm', "Size", "SIZE", COLUMN_NUMBER(struct row, size, "N/A") },
	{ 'l', "Limit", "LIMIT", COLUMN_DURATION(struct row, minutes, column_put_minutes) },
};
static const struct column_table table = { "row", columns, ARRAY_SIZE(columns), NULL };

/* Stands in for stdout or stderr, which glibc lets a program assign. */
struct capture {
	FILE **stream, *before;
	char *text;
	size_t size;
};

static void capture_begin(struct capture *capture, FILE **stream)
{
	capture->stream = stream;
	capture->before = EXCHANGE(*stream, MUST(open_memstream(&capture->text, &capture->size)));
}

/* The caller frees the result. */
static char *capture_end(struct capture *capture)
{
	fclose(EXCHANGE(*capture->stream, capture->before));
	return capture->text;
}

/* A format that has a "%" is for -o. The caller frees the complaint, which is "" on success. */
static char *parse(struct layout *layout, const char *format)
{
	__auto_type parse_format = strchr(format, '%') ? layout_parse_letters : layout_parse_names;
	struct capture errors;

	capture_begin(&errors, &stderr);

	int status = parse_format(layout, &table, format);
	char *complaint = capture_end(&errors);

	assert_int_equal(status < 0, *complaint != '\0');
	return complaint;
}

static void lines_up_values(void **state)
{
	static const struct {
		const char *format, *name, *line;
	} cases[] = {
		{ "%j %m", "train", "train 42\n" },
		{ "[%7j][%.7j][%3j][%.3j]", "train", "[train  ][  train][tra][tra]\n" },
		{ "[%-7j][%.-7j][%0j]", "train", "[train  ][train  ][train]\n" },
		{ "100%% %j", "%j", "100% %j\n" },
		{ "%.4l %4l", "", "1:30:00 1:30\n" },
		{ "%all", "a", "a|1:30:00|42|a\n" },
		{ "[%3j][%.6j]", "naïve", "[naï][ naïve]\n" },
		{ "%j", "a\033[2J\r\n\x9b\xc2\x9b", "a\\x1b[2J\\x0d\\x0a\\x9b\\xc2\\x9b\n" },
		{ "size", "", "42                  \n" },
		{ "NAME:|,Size:.4 MB,,", "train", "train|  42 MB\n" },
		{ "Name:3\x1f", "train", "tra\x1f\n" },
	};

	ARRAY_FOREACH (test, cases) {
		SCOPED(layout) layout = { 0 };
		AUTO_FREE char *complaint = parse(&layout, test->format);

		assert_string_equal(complaint, "");
		ASSERT_PUTS(test->line, layout_put_row, &layout,
			    &(struct row){ test->name, 42, 90 });
	}
}

static void says_what_is_wrong(void **state)
{
	static const struct {
		const char *format, *complaint;
	} cases[] = {
		{ "%j %.5x", "Invalid row format specification: %.5x" },
		{ "%j %", "Valid letters are: %all %j %l %m %N" },
		{ "%65536j", "the most is 65535" },
		{ "Name:99999999999999999999", "the most is 65535" },
		{ "Name,Sise", "Did you mean Size?" },
		{ ":5", "Valid fields are: All, Name, Host, Size, Limit" },
	};

	ARRAY_FOREACH (test, cases) {
		SCOPED(layout) layout = { 0 };
		AUTO_FREE char *complaint = parse(&layout, test->format);

		if (!strstr(complaint, test->complaint))
			fail_msg("\"%s\": %s", test->format, complaint);
	}
}

static void any_format_gives_one_harmless_line(void **state)
{
	static const char *const syntax[] = {
		"%", "%j", ".", "3", "12", "-", "j", "Name", ":", ","
	};
	static const char *const bytes[] = { "a", "é", "\033", "\n", "\xc2", "\x9b", "\x7f", "語" };

	ROUNDS_FOREACH (round, 5000) {
		SCOPED(buffer) format = { 0 }, name = { 0 }, line = { 0 };
		SCOPED(layout) layout = { 0 };

		PUT_RANDOM_PIECES(&format, syntax, 6);
		PUT_RANDOM_PIECES(&name, bytes, 8);

		AUTO_FREE char *complaint = parse(&layout, buffer_text(&format));

		if (*complaint)
			continue;
		layout_put_row(&line, &layout, &(struct row){ .name = buffer_text(&name) });
		assert_int_equal(line.data[line.size - 1], '\n');
		buffer_resize(&line, line.size - 1);
		ASSERT_PUTS(buffer_text(&line), text_put_escaped, buffer_text(&line));
	}
}

/* The caller frees the result. */
static char *list(const struct row *rows, size_t count, const char *sort)
{
	SCOPED(layout) layout = { 0 };
	SCOPED(order) order = { 0 };
	SCOPED(listing) listing = { .layout = &layout, .order = &order };
	struct capture output;

	assert_int_equal(layout_parse_letters(&layout, &table, "%j %m %l"), 0);
	assert_int_equal(order_parse(&order, &table, sort), 0);
	for (size_t i = 0; i < count; i++)
		listing_add(&listing, &rows[i]);
	capture_begin(&output, &stdout);
	listing_print(&listing, false);
	return capture_end(&output);
}

static int by_falling_name_then_size(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return strcmp(b->name, a->name)		 ?:
		       COMPARE(a->size, b->size) ?:
						   COMPARE(a->minutes, b->minutes);
}

static int by_falling_size_then_host(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return COMPARE(b->size, a->size)		  ?:
		       hostname_compare(a->name, b->name) ?:
							    COMPARE(a->minutes, b->minutes);
}

static void keys_sort_as_comparing_would(void **state)
{
	static const char *const names[] = { "", "n", "n1", "n9", "n10", "n10a", "na", "node2" };
	static const uint64_t sizes[] = { 0, 1, 255, 256, 65536, UINT32_MAX, UINT64_MAX };
	static const struct {
		const char *sort;
		int (*compare)(const void *a, const void *b);
	} orders[] = { { "-j,+m", by_falling_name_then_size },
		       { "-size,N", by_falling_size_then_host } };

	ROUNDS_FOREACH (round, 500) {
		__auto_type order = RANDOM_OF(orders);
		struct row rows[40];
		size_t count = random_below(ARRAY_SIZE(rows));

		/* The minutes count up, which shows that ties stay as they came. */
		for (size_t i = 0; i < count; i++)
			rows[i] = (struct row){ RANDOM_OF(names), RANDOM_OF(sizes), i };

		AUTO_FREE char *sorted = list(rows, count, order.sort);

		qsort(rows, count, sizeof(*rows), order.compare);

		AUTO_FREE char *expected = list(rows, count, "");

		assert_string_equal(sorted, expected);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lines_up_values),
		cmocka_unit_test(says_what_is_wrong),
		cmocka_unit_test(any_format_gives_one_harmless_line),
		cmocka_unit_test(keys_sort_as_comparing_would),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
