#include "base/heap.h"

#include "base/cleanup.h"

/* Places count from 1, which leaves 0 for "outside" and puts the parent of n at n / 2. */
static uint32_t *place_of(const struct heap *heap, void *object)
{
	return (uint32_t *)((char *)object + heap->place_offset);
}

static void *object_at(const struct heap *heap, uint32_t place)
{
	return heap->items[place - 1];
}

static void set(struct heap *heap, uint32_t place, void *object)
{
	heap->items[place - 1] = object;
	*place_of(heap, object) = place;
}

static uint32_t rise(struct heap *heap, uint32_t hole, const void *object)
{
	for (; hole > 1 && heap->before(object, object_at(heap, hole / 2)); hole /= 2)
		set(heap, hole, object_at(heap, hole / 2));
	return hole;
}

static uint32_t sink(struct heap *heap, uint32_t hole, const void *object)
{
	for (uint32_t child; (child = 2 * hole) <= heap->count; hole = child) {
		if (child < heap->count &&
		    heap->before(object_at(heap, child + 1), object_at(heap, child)))
			child++;
		if (!heap->before(object_at(heap, child), object))
			break;
		set(heap, hole, object_at(heap, child));
	}
	return hole;
}

static void fill(struct heap *heap, uint32_t hole, void *object)
{
	if (heap->before)
		hole = sink(heap, rise(heap, hole, object), object);
	set(heap, hole, object);
}

void heap_put(struct heap *heap, void *object)
{
	uint32_t place = *place_of(heap, object);

	if (!place) {
		VEC_MUST_ADD(heap, object);
		place = heap->count;
	}
	fill(heap, place, object);
}

void heap_remove(struct heap *heap, void *object)
{
	uint32_t place = TAKE(*place_of(heap, object));

	if (!place)
		return;

	void *last = heap->items[--heap->count];

	if (last != object)
		fill(heap, place, last);
}

void *heap_first(const struct heap *heap)
{
	return heap->count ? heap->items[0] : NULL;
}

void heap_clear(struct heap *heap)
{
	vec_release(heap);
}
