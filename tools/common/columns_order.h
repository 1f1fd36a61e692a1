/* Sorting by columns. A row is kept as its finished line and a short key, and never as itself. */
#pragma once
#include "common/columns_layout.h"

struct order_step {
	const struct column *column;
	bool descends;
};

/* All zero keeps rows as they come. */
struct order {
	VEC_MEMBERS(struct order_step);
};

/*
 * Fills an empty order from the syntax of --sort: letters or names, with commas between them
 * and "+" or "-" before. Prints its complaint and returns -1 if that is wrong.
 */
int order_parse(struct order *order, const struct column_table *table, const char *text);
void order_clear(struct order *order);

struct listing_entry {
	size_t offset; /* of the key, which the line follows */
	uint32_t key_size, line_size;
};

/* Lines that wait to be sorted. Set the first two members, and zero the rest. */
struct listing {
	const struct layout *layout;
	const struct order *order;
	struct buffer bytes;
	VEC(struct listing_entry) entries;
};

void listing_add(struct listing *listing, const void *row);

/* Prints the lines in order. Rows that tie stay as they were added. */
void listing_print(struct listing *listing, bool with_titles);
void listing_clear(struct listing *listing);
