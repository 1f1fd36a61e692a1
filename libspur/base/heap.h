/*
 * A priority queue of objects that record their own place in it, so that any of them can leave
 * or move in logarithmic time. Without an order it is a set, and everything takes constant time.
 * It does not own the objects. For code that may use base/must.h.
 */
#pragma once
#include <stdbool.h>

#include "base/vec.h"

struct heap {
	VEC_MEMBERS(void *);
	size_t place_offset;
	bool (*before)(const void *a, const void *b);
};

/* An empty heap. `place` is a uint32_t member, which is 0 while its object is outside. */
#define HEAP_OF(type, place, before_)                                                              \
	((struct heap){ .place_offset = offsetof(type, place), .before = (before_) })
#define SET_OF(type, place) HEAP_OF(type, place, NULL)

/* Adds the object or, if it is in, moves it to where it now belongs. */
void heap_put(struct heap *heap, void *object);
/* Does nothing if the object is outside. */
void heap_remove(struct heap *heap, void *object);
/* NULL if the heap is empty. */
void *heap_first(const struct heap *heap);
void heap_clear(struct heap *heap);

/* In no useful order. In a set, the loop may remove its current object. */
#define HEAP_FOREACH(type, object, heap)                                                           \
	for (uint32_t object##_left = (heap)->count, object##_once = 1; object##_once--;)          \
		for (type * object; object##_left > 0 && (object = (heap)->items[--object##_left]);)
