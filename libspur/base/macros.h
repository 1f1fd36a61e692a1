/* Small macros that every layer uses. */
#pragma once
#include <stddef.h>
#include <sys/param.h> /* MIN, MAX, howmany and roundup, which may evaluate an argument twice */

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define SIZEOF_MEMBER(type, member) sizeof(((type *)0)->member)

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Walks a C array by pointer. */
#define ARRAY_FOREACH(item, array)                                                                 \
	for (__typeof__(&(array)[0]) item = (array); item < (array) + ARRAY_SIZE(array); item++)

/* -1, 0 or 1, as qsort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
