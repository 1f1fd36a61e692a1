/*
 * Allocation for code that owns its process: the daemons and the commands. Out of memory, they
 * stop, which the store makes safe. Code that runs inside a user's program reports ENOMEM instead.
 */
#pragma once
#include <stdlib.h>
#include <string.h>

_Noreturn void must_fail(void);

/* Yields the result of a call that fails only for want of memory. */
#define MUST(pointer)                                                                              \
	({                                                                                         \
		__auto_type must_result = (pointer);                                               \
		if (!must_result)                                                                  \
			must_fail();                                                               \
		must_result;                                                                       \
	})

/* The same for a call that returns 0 or -1. */
static inline void must_succeed(int status)
{
	if (status < 0)
		must_fail();
}

/* Zeroed. */
#define MUST_NEW(type) MUST_NEW_ARRAY(type, 1)
#define MUST_NEW_ARRAY(type, count) ((type *)must_calloc(count, sizeof(type)))

static inline void *must_calloc(size_t count, size_t size)
{
	return MUST(calloc(count ? count : 1, size));
}

/* NULL gives NULL. */
static inline char *must_strdup(const char *text)
{
	return text ? MUST(strdup(text)) : NULL;
}

/* Replaces *owned with a copy of text, which may be NULL or point into *owned. */
static inline void must_replace(char **owned, const char *text)
{
	char *copy = must_strdup(text);

	free(*owned);
	*owned = copy;
}
