/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 8 };

static const void *key_of(const struct map *map, const void *object)
{
	return (const char *)object + map->key_offset;
}

static size_t home_of(const struct map *map, const void *key)
{
	uint64_t hash = 0;

	for (size_t done = 0; done < map->key_size; done += sizeof(hash)) {
		uint64_t word = 0;

		memcpy(&word, (const char *)key + done, MIN(sizeof(word), map->key_size - done));
		hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	}
	/* Fibonacci hashing: the top bits are the well mixed ones. */
	return hash >> (64 - __builtin_ctzl(map->capacity));
}

/* The slot that has the key, or the empty one where it belongs. */
static size_t slot_of(const struct map *map, const void *key)
{
	size_t slot = home_of(map, key);

	while (map->slots[slot] && memcmp(key_of(map, map->slots[slot]), key, map->key_size) != 0)
		slot = (slot + 1) & (map->capacity - 1);
	return slot;
}

void *map_get(const struct map *map, const void *key)
{
	return map->count ? map->slots[slot_of(map, key)] : NULL;
}

static int resize(struct map *map, size_t capacity)
{
	struct map resized = *map;

	resized.capacity = capacity;
	resized.slots = calloc(capacity, sizeof(*resized.slots));
	if (!resized.slots)
		return -1;
	MAP_FOREACH (void, object, map)
		resized.slots[slot_of(&resized, key_of(map, object))] = object;
	free(map->slots);
	*map = resized;
	return 0;
}

int map_add(struct map *map, void *object)
{
	if (2 * (map->count + 1) > map->capacity &&
	    resize(map, MAX(2 * map->capacity, FIRST_CAPACITY)) < 0)
		return -1;
	map->slots[slot_of(map, key_of(map, object))] = object;
	map->count++;
	return 0;
}

void map_remove(struct map *map, const void *object)
{
	size_t mask = map->capacity - 1, hole = slot_of(map, key_of(map, object));

	/* Move back each follower that the hole would cut off from its home. */
	for (size_t slot = (hole + 1) & mask; map->slots[slot]; slot = (slot + 1) & mask) {
		size_t home = home_of(map, key_of(map, map->slots[slot]));

		if (((slot - home) & mask) >= ((slot - hole) & mask)) {
			map->slots[hole] = map->slots[slot];
			hole = slot;
		}
	}
	map->slots[hole] = NULL;
	map->count--;
}

void *map_next(const struct map *map, size_t *cursor)
{
	while (*cursor < map->capacity)
		if (map->slots[(*cursor)++])
			return map->slots[*cursor - 1];
	return NULL;
}

void map_clear(struct map *map)
{
	free(map->slots);
	*map = (struct map){ .key_offset = map->key_offset, .key_size = map->key_size };
}

void map_free_objects(struct map *map)
{
	MAP_FOREACH (void, object, map)
		free(object);
	map_clear(map);
}
