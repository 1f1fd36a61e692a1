/*
 * Variables that release what they hold at the end of their scope.
 * Give each one its value where it is declared, and never jump past one.
 */
#pragma once
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* AUTO(thing) is a `struct thing *` that is passed to free_function, which accepts NULL. */
#define DEFINE_CLEANUP(type, free_function)                                                        \
	static inline void type##_cleanup(struct type **pointer)                                   \
	{                                                                                          \
		free_function(*pointer);                                                           \
	}                                                                                          \
	struct type
#define AUTO(type) __attribute__((cleanup(type##_cleanup))) struct type *

/* SCOPED(thing) is a `struct thing` whose members thing_clear() releases. */
#define SCOPED(type) __attribute__((cleanup(type##_clear))) struct type

/* Any pointer from malloc. */
#define AUTO_FREE __attribute__((cleanup(cleanup_memory)))

/* A descriptor, or -1. */
#define AUTO_CLOSE __attribute__((cleanup(cleanup_descriptor)))

/* Yields a variable's value and leaves it empty, so that the value outlives the scope. */
#define EXCHANGE(variable, ...)                                                                    \
	({                                                                                         \
		__typeof__(variable) *exchanged_place = &(variable);                               \
		__typeof__(variable) exchanged_value = *exchanged_place;                           \
		*exchanged_place = (__VA_ARGS__);                                                  \
		exchanged_value;                                                                   \
	})
#define TAKE(variable) EXCHANGE(variable, (__typeof__(variable)){ 0 })
#define TAKE_FD(fd) EXCHANGE(fd, -1)

static inline void cleanup_memory(void *pointer)
{
	free(*(void **)pointer);
}

static inline void cleanup_descriptor(const int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	errno = saved;
}
