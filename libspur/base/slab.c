#include "base/slab.h"

#include "base/must.h"

/* So that a use of a free object is still caught. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

enum { OBJECTS_IN_BLOCK = 256 };

static void put_free(struct slab *slab, void *object)
{
	*(void **)object = slab->first_free;
	slab->first_free = object;
	ASAN_POISON_MEMORY_REGION(object, slab->object_size);
}

static void add_block(struct slab *slab)
{
	char *block = MUST(malloc(OBJECTS_IN_BLOCK * slab->object_size));

	VEC_MUST_ADD(&slab->blocks, block);
	for (size_t i = OBJECTS_IN_BLOCK; i > 0; i--)
		put_free(slab, block + (i - 1) * slab->object_size);
}

void *slab_take(struct slab *slab)
{
	if (!slab->first_free)
		add_block(slab);

	void *object = slab->first_free;

	ASAN_UNPOISON_MEMORY_REGION(object, slab->object_size);
	slab->first_free = *(void **)object;
	slab->taken++;
	return memset(object, 0, slab->object_size);
}

void slab_give_back(struct slab *slab, void *object)
{
	put_free(slab, object);
	if (--slab->taken == 0 && slab->blocks.count > 1)
		slab_clear(slab);
}

void slab_clear(struct slab *slab)
{
	VEC_FOREACH (block, &slab->blocks)
		free(*block);
	vec_release(&slab->blocks);
	*slab = (struct slab){ .object_size = slab->object_size };
}
