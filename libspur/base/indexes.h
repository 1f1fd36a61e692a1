/* A set of array task indexes, written as "1-9:4,20". A million in a row cost as much as one. */
#pragma once
#include "base/record.h"

/* The highest index, and so the highest MaxArraySize less one, that Slurm allows. */
enum { INDEX_MAX = 4000000 };

/* first, first + step, ... last. The step is at least 1. */
struct index_range {
	uint32_t first, last, step;
};
DECLARE_RECORD(index_range);

/* Each range lies wholly above the one before. All zero is the empty set. */
struct indexes {
	VEC_MEMBERS(struct index_range);
};

/* Fills an empty set from items in any order, with or without [ ] around them all. EINVAL if bad.
 */
int indexes_parse(struct indexes *set, const char *text, struct error *err);
void indexes_clear(struct indexes *set);

/* Whether a set that came from outside the process keeps the rules above. */
bool indexes_are_valid(const struct indexes *set);

uint32_t indexes_count(const struct indexes *set);
bool indexes_have(const struct indexes *set, uint32_t index);

/* For a set that is not empty. */
uint32_t indexes_first(const struct indexes *set);
uint32_t indexes_last(const struct indexes *set);
/* The distance between neighbours if it is always the same, or else 1. */
uint32_t indexes_step(const struct indexes *set);

#define INDEXES_FOREACH(index, set)                                                                \
	VEC_FOREACH (index##_range, set)                                                           \
		for (uint32_t index = index##_range->first; index <= index##_range->last;          \
		     index += index##_range->step)

/* These return 0, or -1 if out of memory. */

/* Adds an index that is above all the others. */
int indexes_append(struct indexes *set, uint32_t index);
/* Does nothing if the index is absent. Removing the first takes no pass over the indexes. */
int indexes_remove(struct indexes *set, uint32_t index);
/* Adds every index of `other`. */
int indexes_add(struct indexes *set, const struct indexes *other);
/* Moves the indexes that `wanted` has too from `set` to `taken`, which starts empty. */
int indexes_split(struct indexes *set, const struct indexes *wanted, struct indexes *taken);

/* Appends "1-3,5,7". With `stepped`, three or more evenly spaced indexes alone become "1-9:4". */
void indexes_put(struct buffer *out, const struct indexes *set, bool stepped);
