#include "api/bits.h"

#include <slurm/spur_compat.h>

#include "api/result.h"
#include "base/bitmap.h"

static struct bitmap *bitmap_of(const bitstr_t *bits)
{
	return (struct bitmap *)bits;
}

static bool is_within(const bitstr_t *bits, bitoff_t bit)
{
	return bits && bit >= 0 && bit < bitmap_of(bits)->size;
}

/* Not bitmap_new, which ends the process when memory runs out. */
bitstr_t *slurm_bit_alloc(bitoff_t size)
{
	if (size < 0 || size > UINT32_MAX - 64) {
		FAIL(EINVAL);
		return NULL;
	}

	struct bitmap *bitmap = calloc(1, sizeof(*bitmap) + howmany(size, 64) * sizeof(uint64_t));

	if (bitmap)
		bitmap->size = size;
	return (bitstr_t *)bitmap;
}

void slurm_bit_free(bitstr_t **bits)
{
	if (bits)
		free(TAKE(*bits));
}

void slurm_bit_set(bitstr_t *bits, bitoff_t bit)
{
	if (is_within(bits, bit))
		bitmap_set(bitmap_of(bits), bit, true);
}

int slurm_bit_test(bitstr_t *bits, bitoff_t bit)
{
	return is_within(bits, bit) && bitmap_has(bitmap_of(bits), bit);
}

char *slurm_bit_fmt(char *buf, int32_t size, bitstr_t *bits)
{
	SCOPED(indexes) set = { 0 };
	SCOPED(buffer) text = { 0 };

	if (bits && bits_to_indexes(bits, &set) == 0)
		indexes_put(&text, &set, false);
	if (buf && size > 0)
		snprintf(buf, size, "%s", buffer_text(&text));
	return buf;
}

bitstr_t *bits_from_indexes(const struct indexes *set)
{
	bitstr_t *bits = slurm_bit_alloc(indexes_last(set) + 1);

	INDEXES_FOREACH (index, set)
		slurm_bit_set(bits, index);
	return bits;
}

int bits_to_indexes(const bitstr_t *bits, struct indexes *set)
{
	BITMAP_FOREACH (bit, bitmap_of(bits))
		if (indexes_append(set, bit) < 0)
			return -1;
	return 0;
}
