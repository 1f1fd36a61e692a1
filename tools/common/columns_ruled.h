/* The layout of the accounting commands: columns over a rule of dashes, or between delimiters. */
#pragma once
#include "common/columns_layout.h"
#include "common/options.h"

/* The first member of such a command's settings. */
struct ruled {
	const char *delimiter; /* NULL for fixed widths */
	bool ends_with_delimiter, no_header;
	struct layout layout;
};

/* clang-format off */
#define RULED_OPTIONS \
	{ "noheader", 'n', NULL, "leave out the titles", option_set_flag, \
	  offsetof(struct ruled, no_header) }, \
	{ "parsable", 'p', NULL, "end each value with |", .apply = ruled_set_parsable }, \
	{ "parsable2", 'P', NULL, "put | between values", .apply = ruled_set_parsable }
/* clang-format on */
int ruled_set_parsable(void *settings, const struct option_row *row, const char *value);

/*
 * Adds the columns of "NAME[%[-]WIDTH],...". A name may be cut short, and then means the table's
 * first that begins so. Prints its complaint and returns -1 if something is wrong.
 */
int ruled_parse(struct ruled *ruled, const struct column_table *table, const char *format);

/* A value that is too wide for its column ends in "+". */
void ruled_put_titles(struct buffer *out, const struct ruled *ruled);
void ruled_put_row(struct buffer *out, const struct ruled *ruled, const void *row);

void ruled_clear(struct ruled *ruled);
