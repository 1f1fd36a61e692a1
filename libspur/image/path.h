/* A path as a value, for code that builds many and may not run out of memory. */
#pragma once
#include <limits.h>

#include "base/macros.h"

/* One that has been cut short is still too long for the kernel, so it names no other file. */
struct path {
	char text[PATH_MAX + 1];
};

struct path path_of(const char *format, ...) PRINTF_LIKE(1);

/* The text lasts until the end of the statement. */
#define PATH(...) (path_of(__VA_ARGS__).text)
