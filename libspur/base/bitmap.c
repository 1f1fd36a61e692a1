#include "base/bitmap.h"

#include "base/macros.h"
#include "base/must.h"

static size_t word_count(uint32_t size)
{
	return howmany((size_t)size, 64);
}

struct bitmap *bitmap_new(uint32_t size)
{
	struct bitmap *bitmap =
		must_calloc(1, sizeof(*bitmap) + word_count(size) * sizeof(uint64_t));

	bitmap->size = size;
	return bitmap;
}

struct bitmap *bitmap_copy(const struct bitmap *bitmap)
{
	struct bitmap *copy = bitmap_new(bitmap->size);

	bitmap_add(copy, bitmap);
	return copy;
}

void bitmap_set(struct bitmap *bitmap, uint32_t bit, bool value)
{
	uint64_t *word = &bitmap->words[bit / 64], mask = UINT64_C(1) << (bit % 64);

	*word = value ? *word | mask : *word & ~mask;
}

uint32_t bitmap_count(const struct bitmap *bitmap)
{
	uint32_t count = 0;

	for (size_t i = 0; i < word_count(bitmap->size); i++)
		count += __builtin_popcountll(bitmap->words[i]);
	return count;
}

uint32_t bitmap_next(const struct bitmap *bitmap, uint32_t from)
{
	for (; from < bitmap->size; from = (from / 64 + 1) * 64) {
		uint64_t rest = bitmap->words[from / 64] >> (from % 64);

		if (rest)
			return from + __builtin_ctzll(rest);
	}
	return bitmap->size;
}

void bitmap_add(struct bitmap *bitmap, const struct bitmap *other)
{
	for (size_t i = 0; i < word_count(bitmap->size); i++)
		bitmap->words[i] |= other->words[i];
}

void bitmap_keep(struct bitmap *bitmap, const struct bitmap *other)
{
	for (size_t i = 0; i < word_count(bitmap->size); i++)
		bitmap->words[i] &= other->words[i];
}

void bitmap_subtract(struct bitmap *bitmap, const struct bitmap *other)
{
	for (size_t i = 0; i < word_count(bitmap->size); i++)
		bitmap->words[i] &= ~other->words[i];
}

bool bitmap_overlaps(const struct bitmap *a, const struct bitmap *b)
{
	for (size_t i = 0; i < word_count(a->size); i++)
		if (a->words[i] & b->words[i])
			return true;
	return false;
}

bool bitmap_covers(const struct bitmap *whole, const struct bitmap *part)
{
	for (size_t i = 0; i < word_count(whole->size); i++)
		if (part->words[i] & ~whole->words[i])
			return false;
	return true;
}
