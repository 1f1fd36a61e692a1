/* Slurm's opaque bitmaps, in which it passes sets of array tasks. */
#pragma once
#include <slurm/slurm.h>

#include "base/indexes.h"

/* For a set that is not empty. The caller frees the result. NULL if out of memory. */
bitstr_t *bits_from_indexes(const struct indexes *set);

/* Fills an empty set. -1 if out of memory. */
int bits_to_indexes(const bitstr_t *bits, struct indexes *set);
