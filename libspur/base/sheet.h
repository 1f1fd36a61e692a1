/* Records printed as lines of Key=Value. A record's layout is a table of keys. */
#pragma once
#include <time.h>

#include "base/buffer.h"

enum sheet_when { SHOWN_ALWAYS, SHOWN_IN_DETAIL, SHOWN_BY_SLURM, SHOWN_BY_SPUR };

/* Appends a value, or nothing if it is unset. The sheet does the escaping. */
typedef void sheet_put_fn(struct buffer *out, const void *value);

struct sheet_key {
	const char *name; /* NULL ends a line */
	sheet_put_fn *put;
	size_t offset;		/* of the member that `put` is given; 0 gives it the whole record */
	const char *unset;	/* stands for an unset value; NULL leaves the key out */
	const char *spur_unset; /* the same under a `spur` verb, if it differs */
	enum sheet_when when;
};

#define SHEET_LINE                                                                                 \
	{                                                                                          \
		.name = NULL                                                                       \
	}

/* These use SHEET_RECORD, the type of the record. What follows the member sets the rest of a row.
 */

/* A string, a time or a number, by the member's type. */
#define SHEET_KEY(name_, member, ...)                                                              \
	SHEET_AS(name_, member,                                                                    \
		 _Generic(((SHEET_RECORD *)0)->member, char *: sheet_put_text,                     \
			 const char *: sheet_put_text, time_t: sheet_put_date,                     \
			 uint16_t: sheet_put_u16, uint32_t: sheet_put_u32, uint64_t: sheet_put_u64), \
		 __VA_ARGS__)
#define SHEET_AS(name_, member, put_, ...)                                                         \
	{                                                                                          \
		.name = (name_), .put = (put_), .offset = offsetof(SHEET_RECORD, member),          \
		__VA_ARGS__                                                                        \
	}
/* A value that is worked out from the whole record. */
#define SHEET_DERIVED(name_, put_, ...)                                                            \
	{                                                                                          \
		.name = (name_), .put = (put_), __VA_ARGS__                                        \
	}
/* A key for something that Spur lacks, which scripts may look for all the same. */
#define SHEET_FIXED(name_, text)                                                                   \
	{                                                                                          \
		.name = (name_), .unset = (text)                                                   \
	}

/* A number is unset if it is NO_VAL or INFINITE, and a time if it is 0. */
sheet_put_fn sheet_put_text, sheet_put_date, sheet_put_u16, sheet_put_u32, sheet_put_u64;
/* For a uint16_t and a uint32_t that are unset at 0 too. */
sheet_put_fn sheet_put_positive_u16, sheet_put_positive_u32;
/* A uint32_t of minutes, which may be INFINITE, and is unset at NO_VAL. */
sheet_put_fn sheet_put_minutes;

struct sheet_layout {
	const struct sheet_key *keys;
	size_t count;
};

/* Of a node_info_t, a partition_info_t and a reserve_info_t, which the library prints too. */
extern const struct sheet_layout node_sheet, partition_sheet, reservation_sheet;

/* Set the first three and zero the rest. A want of memory shows in `out`. */
struct sheet {
	bool one_line, in_detail, by_spur;
	struct buffer out, value;
	bool has_records;
	const char *separator; /* what comes before the next key */
};

/* Adds keys to the record in hand. A line that gets no key is left out. */
void sheet_add(struct sheet *sheet, const struct sheet_key *keys, size_t count, const void *record);
#define SHEET_ADD(sheet, keys, record) sheet_add(sheet, keys, ARRAY_SIZE(keys), record)

/* Ends the record in hand, with a blank line unless it is on one line. Empty `out` before the next.
 */
void sheet_end(struct sheet *sheet);
void sheet_clear(struct sheet *sheet);
