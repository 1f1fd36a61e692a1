/* A hash table of objects that hold their own keys. It does not own them. */
#pragma once
#include <stddef.h>

#include "base/macros.h"

struct map {
	size_t key_offset, key_size;
	void **slots;
	size_t count, capacity;
};

/* An empty map of objects of that type, keyed by the bytes of a member, which has no padding. */
#define MAP_BY(type, member)                                                                       \
	((struct map){ .key_offset = offsetof(type, member),                                       \
		       .key_size = SIZEOF_MEMBER(type, member) })

/* NULL if no object has the key. */
void *map_get(const struct map *map, const void *key);

/* The key must be new, and must not change while the object is in. -1 if out of memory. */
int map_add(struct map *map, void *object);
void map_remove(struct map *map, const void *object);

/* Start with *cursor at 0. Objects come in no order, then NULL. Add and remove none meanwhile. */
void *map_next(const struct map *map, size_t *cursor);

#define MAP_FOREACH(type, object, map)                                                             \
	for (size_t object##_cursor = 0, object##_once = 1; object##_once--;)                      \
		for (type * object; (object = map_next(map, &object##_cursor));)

/* Empties the map, which can be used again. */
void map_clear(struct map *map);
/* The same, after passing each object to free(). */
void map_free_objects(struct map *map);
