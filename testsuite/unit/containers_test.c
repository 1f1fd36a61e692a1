/* Each container is driven at random, beside a plain array that does the same job slowly. */
#include "base/bitmap.h"
#include "base/heap.h"
#include "base/map.h"
#include "base/slab.h"
#include "base/vec.h"
#include "property.h"

enum { OBJECTS = 100, STEPS = 500 };

struct object {
	uint8_t key[11]; /* longer than a word, and no multiple of one */
	uint32_t weight, place;
	bool inside;
};

static void a_map_finds_what_it_holds(void **state)
{
	ROUNDS_FOREACH (round, 50) {
		SCOPED(map) map = MAP_BY(struct object, key);
		struct object objects[OBJECTS] = { 0 };
		size_t inside = 0;

		for (int i = 0; i < OBJECTS; i++)
			objects[i].key[random_below(sizeof(objects[i].key))] = i;
		for (int step = 0; step < STEPS; step++) {
			struct object *chosen = &RANDOM_OF(objects);

			if ((chosen->inside = !chosen->inside))
				assert_int_equal(map_add(&map, chosen), 0);
			else
				map_remove(&map, chosen);
			inside += chosen->inside ? 1 : -1;
			ARRAY_FOREACH (object, objects)
				assert_ptr_equal(map_get(&map, object->key),
						 object->inside ? object : NULL);
		}
		assert_int_equal(map.count, inside);
		MAP_FOREACH (struct object, object, &map)
			inside -= TAKE(object->inside);
		assert_int_equal(inside, 0);
	}
}

static bool is_lighter(const void *a, const void *b)
{
	return ((const struct object *)a)->weight < ((const struct object *)b)->weight;
}

static void assert_first_is_lightest(const struct heap *heap, const struct object *objects)
{
	const struct object *first = heap_first(heap);

	for (const struct object *object = objects; object < objects + OBJECTS; object++) {
		assert_int_equal(object->place != 0, object->inside);
		assert_true(!object->inside || (first && first->weight <= object->weight));
	}
	assert_true(!first || first->inside);
}

static void a_heap_yields_the_lightest(void **state)
{
	ROUNDS_FOREACH (round, 50) {
		SCOPED(heap) heap = HEAP_OF(struct object, place, is_lighter);
		struct object objects[OBJECTS] = { 0 };

		for (int step = 0; step < STEPS; step++) {
			struct object *chosen = &RANDOM_OF(objects);

			chosen->weight = random_below(50);
			chosen->inside = random_below(3);
			(chosen->inside ? heap_put : heap_remove)(&heap, chosen);
			assert_first_is_lightest(&heap, objects);
		}
		for (struct object *first; (first = heap_first(&heap)); first->inside = false) {
			assert_first_is_lightest(&heap, objects);
			heap_remove(&heap, first);
		}
		assert_first_is_lightest(&heap, objects);
	}
}

static void a_walk_of_a_set_may_remove(void **state)
{
	SCOPED(heap) set = SET_OF(struct object, place);
	struct object objects[OBJECTS] = { 0 };

	ARRAY_FOREACH (object, objects)
		heap_put(&set, object);
	HEAP_FOREACH (struct object, object, &set) {
		object->weight++;
		if ((object - objects) % 2)
			heap_remove(&set, object);
	}
	assert_int_equal(set.count, OBJECTS / 2);
	ARRAY_FOREACH (object, objects)
		assert_int_equal(object->weight, 1);
}

static struct bitmap *random_bitmap(uint32_t size)
{
	struct bitmap *bitmap = bitmap_new(size);

	for (uint32_t left = random_below(2 * size + 1) >> random_below(8); left > 0; left--)
		bitmap_set(bitmap, random_below(size), random_below(4));
	return bitmap;
}

static void bitmaps_agree_bit_by_bit(void **state)
{
	ROUNDS_FOREACH (round, 1000) {
		uint32_t size = round % 200, count = 0, shared = 0, next = size;
		AUTO(bitmap) a = random_bitmap(size);
		AUTO(bitmap) b = random_bitmap(size);
		AUTO(bitmap) either = bitmap_copy(a);
		AUTO(bitmap) both = bitmap_copy(a);
		AUTO(bitmap) only = bitmap_copy(a);

		bitmap_add(either, b);
		bitmap_keep(both, b);
		bitmap_subtract(only, b);
		for (uint32_t bit = size; bit-- > 0;) {
			bool in_a = bitmap_has(a, bit), in_b = bitmap_has(b, bit);

			count += in_a;
			shared += in_a && in_b;
			next = in_a ? bit : next;
			assert_int_equal(bitmap_next(a, bit), next);
			assert_int_equal(bitmap_has(either, bit), in_a || in_b);
			assert_int_equal(bitmap_has(both, bit), in_a && in_b);
			assert_int_equal(bitmap_has(only, bit), in_a && !in_b);
		}
		assert_int_equal(bitmap_count(a), count);
		assert_int_equal(bitmap_overlaps(a, b), shared > 0);
		assert_int_equal(bitmap_covers(b, a), shared == count);
	}
}

static void numbers_sort_and_lose_repeats(void **state)
{
	ROUNDS_FOREACH (round, 200) {
		SCOPED(numbers) numbers = { 0 };
		uint32_t seen = 0;

		for (uint32_t left = random_below(40); left > 0; left--) {
			numbers_add(&numbers, random_below(32));
			seen |= 1u << numbers.items[numbers.count - 1];
		}
		numbers_sort_unique(&numbers);
		for (; seen; seen &= seen - 1) {
			assert_int_equal(numbers.items[0], __builtin_ctz(seen));
			VEC_REMOVE(&numbers, 0);
			assert_false(numbers_contain(&numbers, __builtin_ctz(seen)));
		}
		assert_int_equal(numbers.count, 0);
	}
}

static void strings_split_and_join(void **state)
{
	SCOPED(strings) words = { 0 };

	strings_split(&words, NULL, ",");
	strings_split(&words, ",a,,b c,", ", ");
	strings_add_part(&words, "dog", 2);

	AUTO_FREE char *joined = strings_join(&words, "+");

	assert_string_equal(joined, "a+b+c+do");
	assert_true(strings_contain(&words, "do"));
	assert_false(strings_contain(&words, ""));
}

static void a_buffer_holds_what_was_put(void **state)
{
	ROUNDS_FOREACH (round, 200) {
		SCOPED(buffer) buffer = { 0 };
		char model[20 * 200 + 1] = "";

		for (int step = 0; step < 20; step++) {
			size_t size = strlen(model), count = 1 + random_below(200);

			memset(model + size, 'a' + step, count);
			model[size + count] = '\0';
			if (random_below(2))
				buffer_printf(&buffer, "%s", model + size);
			else
				buffer_repeat(&buffer, (char)('a' + step), count);
			count = random_below(buffer.size) / 4;
			memmove(model, model + count, strlen(model) - count + 1);
			buffer_drop(&buffer, count);
			assert_string_equal(buffer_text(&buffer), model);
			assert_int_equal(buffer.size, strlen(model));
		}
	}
}

static void a_failed_buffer_stays_failed(void **state)
{
	struct buffer buffer = { 0 };
	AUTO_FREE char *empty = buffer_take_text(&buffer);

	assert_string_equal(empty, "");
	buffer_puts(&buffer, "kept");
	assert_null(buffer_reserve(&buffer, SIZE_MAX));
	buffer_printf(&buffer, "%s", "lost");
	assert_string_equal(buffer_text(&buffer), "kept");
	assert_null(buffer_take_text(&buffer));
}

static void a_slab_keeps_objects_apart_and_reuses_their_room(void **state)
{
	enum { MOST = 1000 };

	ROUNDS_FOREACH (round, 20) {
		struct slab slab = SLAB_OF(uint64_t[3]);
		uint64_t *held[MOST] = { 0 };

		for (unsigned step = 0; step < 20 * MOST; step++) {
			uint64_t i = random_below(MOST), marks[3] = { i, ~i, i };

			if (held[i]) {
				assert_memory_equal(held[i], marks, sizeof(marks));
				slab_give_back(&slab, TAKE(held[i]));
				continue;
			}
			held[i] = slab_take(&slab);
			assert_int_equal(held[i][0] | held[i][1] | held[i][2], 0);
			memcpy(held[i], marks, sizeof(marks));
		}
		assert_in_range(slab.blocks.count, 2, 4);
		ARRAY_FOREACH (object, held)
			if (*object)
				slab_give_back(&slab, *object);
		assert_int_equal(slab.blocks.count, 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_map_finds_what_it_holds),
		cmocka_unit_test(a_heap_yields_the_lightest),
		cmocka_unit_test(a_walk_of_a_set_may_remove),
		cmocka_unit_test(a_slab_keeps_objects_apart_and_reuses_their_room),
		cmocka_unit_test(bitmaps_agree_bit_by_bit),
		cmocka_unit_test(numbers_sort_and_lose_repeats),
		cmocka_unit_test(strings_split_and_join),
		cmocka_unit_test(a_buffer_holds_what_was_put),
		cmocka_unit_test(a_failed_buffer_stays_failed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
