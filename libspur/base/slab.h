/*
 * Memory for very many lasting objects of one size. malloc would put them among passing ones, and
 * lose up to a tenth in the gaps. For code that may use base/must.h.
 */
#pragma once
#include "base/vec.h"

struct slab {
	size_t object_size;
	size_t taken;
	void *first_free; /* each free object points to the next */
	VEC(char *) blocks;
};

/* An empty slab, for a type that is aligned at least as a pointer is. */
#define SLAB_OF(type) ((struct slab){ .object_size = sizeof(type) })

/* Zeroed. */
void *slab_take(struct slab *slab);

/* The room serves later objects. A slab that has them all back holds at most one block. */
void slab_give_back(struct slab *slab, void *object);

/* Frees every object at once. */
void slab_clear(struct slab *slab);
