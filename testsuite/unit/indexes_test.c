#include "base/indexes.h"

#include "property.h"

enum { UNIVERSE = 64 }; /* so that a word can model a set */

static struct indexes parse(const char *text)
{
	struct indexes set = { 0 };
	struct error err;

	if (indexes_parse(&set, text, &err) < 0)
		fail_msg("\"%.80s\": %s", text, err.text);
	return set;
}

static void reads_and_writes(void **state)
{
	static const struct {
		const char *text, *plain, *stepped;
		uint32_t count, step;
	} cases[] = {
		{ "4", "4", "4", 1, 1 },
		{ "[0-3]", "0-3", "0-3", 4, 1 },
		{ "3,1,2", "1-3", "1-3", 3, 1 },
		{ "1,5", "1,5", "1,5", 2, 4 },
		{ "1-10:4", "1,5,9", "1-9:4", 3, 4 },
		{ "9,1,5,5", "1,5,9", "1-9:4", 3, 4 },
		{ "1-9:4,10-11", "1,5,9-11", "1,5,9-11", 5, 1 },
		{ "0-8:2,1-9:2", "0-9", "0-9", 10, 1 },
		{ "0,1,4", "0-1,4", "0-1,4", 3, 1 },
		{ "0-4000000", "0-4000000", "0-4000000", 4000001, 1 },
	};

	ARRAY_FOREACH (row, cases) {
		SCOPED(indexes) set = parse(row->text);

		ASSERT_PUTS(row->plain, indexes_put, &set, false);
		ASSERT_PUTS(row->stepped, indexes_put, &set, true);
		if (indexes_count(&set) != row->count || indexes_step(&set) != row->step)
			fail_msg("\"%s\": %u indexes, step %u", row->text, indexes_count(&set),
				 indexes_step(&set));
	}
}

static void refuses_what_is_no_set(void **state)
{
	static const char *const cases[] = {
		"",	   "[]",	 "5-1",
		"1-x",	   "-3",	 "1-",
		"1,",	   "1,,2",	 "1-9:0",
		"5:2",	   "1-9:",	 "[1",
		"1]",	   "1 2",	 "1-8%3",
		"4000001", "4294967297", "0-4000000,0-4000000,0-4000000,0-4000000,0-4000000",
	};

	ARRAY_FOREACH (text, cases) {
		SCOPED(indexes) set = { 0 };
		struct error err = { 0 };

		if (indexes_parse(&set, *text, &err) == 0 || err.code != EINVAL || set.count)
			fail_msg("\"%s\": error %d", *text, err.code);
	}
}

static void ranges_from_outside_are_checked(void **state)
{
	static struct index_range cases[][2] = {
		{ { 1, 3, 0 }, { 9, 9, 1 } },	       { { 3, 1, 1 }, { 9, 9, 1 } },
		{ { 1, 4, 2 }, { 9, 9, 1 } },	       { { 1, 9, 1 }, { 9, 9, 1 } },
		{ { 1, 1, UINT32_MAX }, { 9, 9, 1 } }, { { 1, 1, 1 }, { 9, INDEX_MAX + 1, 1 } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		if (indexes_are_valid(&(struct indexes){ cases[i], 2, 2 }))
			fail_msg("row %zu passed", i);
}

static void large_sets_stay_small(void **state)
{
	SCOPED(indexes) set = parse("0-3999999");
	SCOPED(indexes) odd = parse("1-1000000:2");
	SCOPED(indexes) middle = parse("1000-2999999");
	SCOPED(indexes) taken = { 0 };

	assert_int_equal(odd.count, 1);
	assert_int_equal(indexes_count(&odd), 500000);
	assert_int_equal(indexes_split(&set, &middle, &taken), 0);
	assert_int_equal(set.count + taken.count, 3);
	assert_int_equal(indexes_add(&set, &taken), 0);
	assert_int_equal(set.count, 1);
	for (uint32_t index = 0; index < 1000000; index++)
		indexes_remove(&set, index);
	ASSERT_PUTS("1000000-3999999", indexes_put, &set, true);
}

/* A set of random items, and the same set as a word. */
static struct indexes random_set(uint64_t *model)
{
	SCOPED(buffer) text = { 0 };

	*model = 0;
	do {
		uint32_t first = random_below(UNIVERSE), step = 1 + random_below(4);
		uint32_t last = first + random_below(UNIVERSE - first) / (1 + random_below(4));

		buffer_printf(&text, "%s%u-%u:%u", text.size ? "," : "", first, last, step);
		for (uint32_t index = first; index <= last; index += step)
			*model |= UINT64_C(1) << index;
	} while (random_below(3));
	return parse(buffer_text(&text));
}

static uint64_t model_of(const struct indexes *set)
{
	uint64_t model = 0;

	INDEXES_FOREACH (index, set)
		model |= UINT64_C(1) << index;
	return model;
}

static void assert_models(const struct indexes *set, uint64_t model)
{
	assert_true(indexes_are_valid(set));
	assert_int_equal(model_of(set), model);
	assert_int_equal(indexes_count(set), __builtin_popcountll(model));
	for (uint32_t index = 0; index < UNIVERSE; index++)
		assert_int_equal(indexes_have(set, index), model >> index & 1);
	if (!model)
		return;
	assert_int_equal(indexes_first(set), __builtin_ctzll(model));
	assert_int_equal(indexes_last(set), 63 - __builtin_clzll(model));
}

static void operations_agree_with_bits(void **state)
{
	ROUNDS_FOREACH (round, 3000) {
		uint64_t a, b, c;
		SCOPED(indexes) set = random_set(&a), added = random_set(&b);
		SCOPED(indexes) wanted = random_set(&c), taken = { 0 };

		assert_models(&set, a);
		indexes_add(&set, &added);
		assert_models(&set, a |= b);
		for (int i = 0; i < 4; i++) {
			uint32_t index = random_below(UNIVERSE);

			indexes_remove(&set, index);
			assert_models(&set, a &= ~(UINT64_C(1) << index));
		}
		indexes_split(&set, &wanted, &taken);
		assert_models(&set, a & ~c);
		assert_models(&taken, a & c);
	}
}

static void a_set_has_one_text(void **state)
{
	ROUNDS_FOREACH (round, 3000) {
		uint64_t model;
		SCOPED(indexes) set = random_set(&model), appended = { 0 };
		SCOPED(buffer) text = { 0 };
		bool stepped = round % 2;

		indexes_put(&text, &set, stepped);
		INDEXES_FOREACH (index, &set)
			indexes_append(&appended, index);
		ASSERT_PUTS(buffer_text(&text), indexes_put, &appended, stepped);

		SCOPED(indexes) again = parse(buffer_text(&text));

		assert_models(&again, model);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_and_writes),
		cmocka_unit_test(refuses_what_is_no_set),
		cmocka_unit_test(ranges_from_outside_are_checked),
		cmocka_unit_test(large_sets_stay_small),
		cmocka_unit_test(operations_agree_with_bits),
		cmocka_unit_test(a_set_has_one_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
