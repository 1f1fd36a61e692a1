/*
 * What a command can say about a row is one table of columns. columns_layout.h chooses among
 * them and lines them up, and columns_order.h sorts by them.
 */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum column_trait {
	COLUMN_WHOLE = 1 << 0,	    /* at the right, overflows its width and is not cut */
	COLUMN_HOSTS = 1 << 1,	    /* sorts as host names do: n9 before n10 */
	COLUMN_FIRST_FREE = 1 << 8, /* this bit and those above it are the command's own */
};

struct column;

/* Appends the value as it is. The layout escapes it. */
typedef void column_putter_t(struct buffer *out, const void *row, const struct column *column);
/* The number to sort by. */
typedef uint64_t column_ranker_t(const void *row, const struct column *column);

struct column {
	char letter;	   /* for -o and --sort, or 0 */
	const char *name;  /* for -O and --sort, in any case, or NULL */
	const char *title; /* NULL if the column serves only to sort by */
	column_putter_t *put;
	column_ranker_t *rank; /* without this, rows sort by the value's text */
	size_t offset, size;   /* of the row's member, for functions that serve many columns */
	const char *absent;    /* what stands for a member that is not set */
	unsigned traits;
	int width; /* for columns_ruled.h; below 0, the value is at the left */
};

struct column_table {
	const char *subject; /* "job", as in "Invalid job format specification" */
	const struct column *columns;
	size_t count;
	const struct column_table *base; /* has whatever this table lacks, or is NULL */
};

/* Each fills a column from `put` on. A number is unsigned, and absent if NO_VAL or INFINITE. */
#define COLUMN_MEMBER(type, member)                                                                \
	.offset = offsetof(type, member), .size = SIZEOF_MEMBER(type, member)
#define COLUMN_TEXT(type, member, absent_)                                                         \
	column_put_text, COLUMN_MEMBER(type, member), .absent = (absent_)
#define COLUMN_NUMBER(type, member, absent_)                                                       \
	column_put_number, column_number, COLUMN_MEMBER(type, member), .absent = (absent_)
#define COLUMN_DATE(type, member, absent_)                                                         \
	column_put_date, column_date_rank, COLUMN_MEMBER(type, member), .absent = (absent_)
#define COLUMN_DURATION(type, member, put_)                                                        \
	put_, column_number, COLUMN_MEMBER(type, member), .traits = COLUMN_WHOLE

static inline const void *column_member(const void *row, const struct column *column)
{
	return (const char *)row + column->offset;
}

/* The member, an unsigned integer of any size. */
column_ranker_t column_number;
/* The member, a time_t. One that is not known comes after all that are. */
column_ranker_t column_date_rank;

column_putter_t column_put_text;
column_putter_t column_put_number;
column_putter_t column_put_date;
column_putter_t column_put_seconds;
/* A time limit: "1:30:00", "UNLIMITED" or "NOT_SET". */
column_putter_t column_put_minutes;
/* The name of the user whose id is the member. */
column_putter_t column_put_user;
/* Appends the column's rank, for a value that is computed. */
column_putter_t column_put_rank;

/* Much faster than printf, which matters a million rows in. */
void decimal_put(struct buffer *out, uint64_t number);

/* NULL if there is none. */
const struct column *columns_find_letter(const struct column_table *table, char letter);
const struct column *columns_find_name(const struct column_table *table, const char *name);

/* Append what -o takes, as "%a %b ...", and what -O takes, as "Account, AccrueTime, ...". */
void columns_put_letters(struct buffer *out, const struct column_table *table);
void columns_put_names(struct buffer *out, const struct column_table *table);

/* Every letter that a column may have, in the order of %all. */
extern const char column_letters[];

/* Each follows a complaint about a word by saying what would have been right. Returns -1. */
int columns_offer_letters(const struct column_table *table);
int columns_offer_names(const struct column_table *table, const char *word);
