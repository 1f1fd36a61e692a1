/* A set of small numbers, such as nodes by index. For code that may use base/must.h. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/cleanup.h"

struct bitmap {
	uint32_t size; /* in bits */
	uint64_t words[];
};

/* The caller owns the result. */
struct bitmap *bitmap_new(uint32_t size);
struct bitmap *bitmap_copy(const struct bitmap *bitmap);
DEFINE_CLEANUP(bitmap, free);

static inline bool bitmap_has(const struct bitmap *bitmap, uint32_t bit)
{
	return bitmap->words[bit / 64] >> (bit % 64) & 1;
}

void bitmap_set(struct bitmap *bitmap, uint32_t bit, bool value);
uint32_t bitmap_count(const struct bitmap *bitmap);

/* The first set bit at or after `from`, or the size if there is none. */
uint32_t bitmap_next(const struct bitmap *bitmap, uint32_t from);

#define BITMAP_FOREACH(bit, bitmap)                                                                \
	for (uint32_t bit = bitmap_next(bitmap, 0); bit < (bitmap)->size;                          \
	     bit = bitmap_next(bitmap, bit + 1))

/* Both operands have one size. */
void bitmap_add(struct bitmap *bitmap, const struct bitmap *other);
void bitmap_keep(struct bitmap *bitmap, const struct bitmap *other);
void bitmap_subtract(struct bitmap *bitmap, const struct bitmap *other);
bool bitmap_overlaps(const struct bitmap *a, const struct bitmap *b);
bool bitmap_covers(const struct bitmap *whole, const struct bitmap *part);
