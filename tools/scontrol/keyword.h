/* Sub-commands, entities and keys are written in any case, and may be cut short. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

struct keyword {
	const char *name;
	/*
	 * This many letters are needed, and are enough even if they begin other names too.
	 * With 0, any number will do that begins no other.
	 */
	size_t shortest;
};

/* The name in a word ends at its "=", "+=" or "-=", if it has one. */
size_t keyword_length(const char *word);

/* Whether the word is this keyword, leaving aside what else it could be. */
bool keyword_fits(struct keyword keyword, const char *word);

/* The row that a word names, in a table whose rows begin with a keyword. NULL if there is none. */
const void *keyword_find(const void *rows, size_t count, size_t row_size, const char *word);
#define KEYWORD_FIND(table, word)                                                                  \
	((__typeof__(&(table)[0]))keyword_find(table, ARRAY_SIZE(table), sizeof((table)[0]), word))

/* Tells someone at a terminal which name is closest to a word that was not found. Returns -1. */
int keyword_suggest(const void *rows, size_t count, size_t row_size, const char *word);
#define KEYWORD_SUGGEST(table, word)                                                               \
	keyword_suggest(table, ARRAY_SIZE(table), sizeof((table)[0]), word)
