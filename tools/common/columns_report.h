/* What the commands that list rows under -o, -O and --sort have in common around the rows. */
#pragma once
#include "common/columns_order.h"
#include "common/json_document.h"
#include "common/shared_options.h"

/* The first member of such a command's settings. */
struct report {
	const struct column_table *columns;
	const char *letters, *names; /* -o and -O */
	const char *sort, *clusters;
	unsigned interval_s;
	bool no_header, is_long, is_verbose, as_json;

	/* report_prepare fills these. */
	struct layout layout;
	struct order order;
	char *cluster; /* NULL unless one was asked for */
};

/* -h, -i, -l, -M, -o, -O, -S, -v, --json, --helpformat and the like. */
/* clang-format off */
#define REPORT_TEXT(member) option_set_text, .offset = offsetof(struct report, member)
#define REPORT_FLAG(member) option_set_flag, .offset = offsetof(struct report, member)
#define REPORT_OPTIONS \
	{ "format", 'o', "FORMAT", "choose columns by letter: %[.][WIDTH]LETTER", \
	  REPORT_TEXT(letters) }, \
	{ "Format", 'O', "FIELDS", "choose columns by name: NAME[:[.][WIDTH][SUFFIX]],...", \
	  REPORT_TEXT(names) }, \
	{ "helpformat", 0, NULL, "list the letters of -o", .apply = report_list_letters }, \
	{ "helpFormat", 0, NULL, "list the names of -O", .apply = report_list_names }, \
	{ "sort", 'S', "KEYS", "sort by these letters or names; -KEY descends", \
	  REPORT_TEXT(sort), .variable = "SORT" }, \
	{ "long", 'l', NULL, "show more columns", REPORT_FLAG(is_long) }, \
	{ "noheader", 'h', NULL, "leave out the titles", REPORT_FLAG(no_header) }, \
	{ "json", 0, "[" JSON_SCHEMA "]", "print JSON", .apply = option_set_json, \
	  .offset = offsetof(struct report, as_json) }, \
	{ "iterate", 'i', "SECONDS", "report again and again", .apply = report_set_interval }, \
	{ "verbose", 'v', NULL, "show the date, the format and the order", \
	  REPORT_FLAG(is_verbose) }, \
	{ "clusters", 'M', "NAME", "name this cluster, or all", REPORT_TEXT(clusters) }, \
	{ "local", .apply = option_accept }, \
	{ "federation", .apply = option_accept }, \
	{ "yaml", 0, "[PARSER]", .apply = option_refuse_yaml }
/* clang-format on */

int report_list_letters(void *settings, const struct option_row *row, const char *value);
int report_list_names(void *settings, const struct option_row *row, const char *value);
int report_set_interval(void *settings, const struct option_row *row, const char *value);
/* For an option that changes nothing outside a federation. */

/* Prints the text and a newline, and ends the command, as --help does. */
_Noreturn void report_answer(struct buffer *text);

/*
 * Checks and parses what the options said. The arguments stand in for -o and --sort where those
 * were not given. Prints its complaint and returns -1 if something is wrong.
 */
int report_prepare(struct report *report, const char *letters, const char *sort);

/* Prints the heading and calls `print`, once or at each interval. Returns the exit status. */
int report_run(struct report *report, int (*print)(void *settings));

/* Follows a failed library call with Slurm's "WHAT: REASON". Returns -1. */
int report_failure(const char *what);

void report_clear(struct report *report);
