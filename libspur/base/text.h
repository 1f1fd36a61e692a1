/* Strings, comma-separated lists, numbers and sizes. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/buffer.h"

/* The caller frees the result. NULL if out of memory. */
char *text_format(const char *format, ...) PRINTF_LIKE(1);

static inline bool text_is_empty(const char *text)
{
	return !text || !*text;
}

static inline const char *text_or(const char *text, const char *otherwise)
{
	return text_is_empty(text) ? otherwise : text;
}

/* Copies as much as fits into a caller's array, which may be NULL. */
static inline void text_copy_out(char *buf, int size, const char *text)
{
	if (buf && size > 0)
		snprintf(buf, size, "%s", text);
}

/* NULL equals "". */
bool text_equal(const char *a, const char *b);

/* What follows the prefix, or NULL if text does not begin with it. The second ignores case. */
const char *text_after(const char *text, const char *prefix);
const char *text_after_nocase(const char *text, const char *prefix);

/* Whether a comma-separated list, which may be NULL, has the item. */
bool text_list_has(const char *list, const char *item);
/* Whether two comma-separated lists share an item. */
bool text_lists_meet(const char *a, const char *b);

/* Reads decimal digits at *cursor, and moves past them. False if there are none, or over max. */
bool text_scan_number(const char **cursor, uint64_t max, uint64_t *number);
/* The same, for a text that holds nothing else. */
bool text_to_number(const char *text, uint64_t max, uint64_t *number);

/* "300", "2G", "2gb", "1025k": MiB unless a unit is given, rounded up. */
bool text_to_megabytes(const char *text, uint64_t *megabytes);
/* "2G" or "16000M": the largest unit that is exact. */
void text_put_megabytes(struct buffer *out, uint64_t megabytes);

/* Appends text so that a terminal or a log shows it and does not obey it: ESC becomes "\x1b". */
void text_put_escaped(struct buffer *out, const char *text);

/* Finds what a mistyped word was meant to be. Set `word`, offer each candidate, read `best`. */
struct spelling {
	const char *word;
	const char *best; /* NULL while nothing is close */
	size_t distance;
};

void spelling_offer(struct spelling *spelling, const char *candidate);
