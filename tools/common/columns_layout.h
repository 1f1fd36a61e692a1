/* Which columns make a line, how wide each is, and what stands between them. */
#pragma once
#include "base/vec.h"
#include "common/columns.h"

enum { LAYOUT_MAX_WIDTH = 65535 };

/* A column in its place, or, without one, some text of the format's own. */
struct layout_part {
	const struct column *column;
	struct span text;
	size_t width; /* in characters; 0 is whatever the value needs */
	bool to_right;
};

/* All zero is empty. A layout borrows the format that it was parsed from. */
struct layout {
	VEC(struct layout_part) parts;
	bool never_truncates;
};

/* Each fills an empty layout, or prints its complaint and returns -1. */

/* The syntax of -o: "%[.][WIDTH]LETTER" among any other text, or "%all". */
int layout_parse_letters(struct layout *layout, const struct column_table *table,
			 const char *format);
/* The syntax of -O: "NAME[:[.][WIDTH][SUFFIX]],...", or "All". */
int layout_parse_names(struct layout *layout, const struct column_table *table, const char *format);

void layout_clear(struct layout *layout);

/* Whether any of its columns has any of the traits. */
bool layout_has(const struct layout *layout, unsigned traits);

/* Widens each column that has a width and any of the traits, so that this row's value fits. */
void layout_fit(struct layout *layout, unsigned traits, const void *row);

/* Each appends a line. Values are escaped for a terminal; the format's own text is not. */
void layout_put_titles(struct buffer *out, const struct layout *layout);
void layout_put_row(struct buffer *out, const struct layout *layout, const void *row);

/* For another layout. Each works on the value that `out` has from `start` on, and escapes it. */

/* Keeps at most so many characters, and returns how many there are. */
size_t value_trim(struct buffer *out, size_t start, size_t most);
void value_place(struct buffer *out, size_t start, const struct layout_part *part,
		 bool may_truncate);
