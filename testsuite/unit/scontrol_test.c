/* The small languages of scontrol and scancel: keywords, job lists, counts and mail types. */
#include "property.h"

#include "base/text.h"
#include "common/job_ids.h"
#include "common/mail_types.h"
#include "scontrol/form.h"

static void keywords_may_be_cut_short_while_clear(void **state)
{
	static const struct keyword table[] = {
		{ "Time", 0 }, { "TimeLimit", 5 }, { "TimeLeft", 0 }, { "Name", 0 }, { "Nice", 0 },
	};
	static const struct {
		const char *word, *name;
	} cases[] = {
		{ "time", "Time" },
		{ "TIMEL", "TimeLimit" },
		{ "timele=3", "TimeLeft" },
		{ "TimeL+=3", "TimeLimit" },
		{ "na", "Name" },
		{ "n", NULL },
		{ "tim", NULL },
		{ "Names", NULL },
		{ "Name-", NULL },
		{ "", NULL },
		{ "=", NULL },
		{ "+=", NULL },
	};

	ARRAY_FOREACH (row, cases) {
		const struct keyword *found = KEYWORD_FIND(table, row->word);

		if (!text_equal(found ? found->name : NULL, row->name))
			fail_msg("\"%s\": got %s", row->word, found ? found->name : "nothing");
	}
}

static void job_ids_are_told_from_other_text(void **state)
{
	static const char *const good[] = { "1", "12_3", "12_[3-5,9]", "12_*", "12_0-4:2" };
	static const char *const bad[] = { "",	  "0",	  "-1",	   " 1",	 "1x",	  "1_",
					   "1_[", "1_[]", "1_5-3", "4294967296", "1_[1]2" };

	ARRAY_FOREACH (text, good)
		if (!job_id_is_valid(*text))
			fail_msg("\"%s\" was refused", *text);
	ARRAY_FOREACH (text, bad)
		if (job_id_is_valid(*text))
			fail_msg("\"%s\" was accepted", *text);
}

static void step_names_are_read_as_they_are_written(void **state)
{
	static const char *const good[] = { "1.0", "12_3.7", "12_[1,3].batch", "5.extern" };
	static const char *const bad[] = { ".0", "1.", "1.x", "1.0.0", "1.4294967294", "x.0" };
	uint32_t number;

	ARRAY_FOREACH (text, good) {
		AUTO_FREE char *job = step_name_split(*text, &number);

		assert_non_null(job);
		ASSERT_PUTS(*text + strlen(job) + 1, step_number_put, number);
	}
	ARRAY_FOREACH (text, bad)
		if (step_name_split(*text, &number))
			fail_msg("\"%s\" was accepted", *text);
}

static void a_list_splits_into_the_items_that_made_it(void **state)
{
	static const char *const pieces[] = { "1", "_", "n", "[1,2]", "[,]", "-" };

	ROUNDS_FOREACH (round, 2000) {
		SCOPED(strings) items = { 0 };
		SCOPED(strings) split = { 0 };

		for (uint32_t left = 1 + random_below(4); left > 0; left--) {
			SCOPED(buffer) item = { 0 };

			PUT_RANDOM_PIECES(&item, pieces, 4);
			must_succeed(strings_add(&items, buffer_text(&item)));
		}

		AUTO_FREE char *list = strings_join(&items, ",");

		bracketed_list_split(&split, list);
		assert_int_equal(split.count, items.count);
		for (uint32_t i = 0; i < items.count; i++)
			assert_string_equal(split.items[i], items.items[i]);
	}
}

static void counts_take_a_suffix_and_never_wrap(void **state)
{
	static const struct {
		const char *text;
		bool valid;
		uint64_t count;
	} cases[] = {
		{ "0", true, 0 },	  { "2k", true, 2048 },	   { "1M", true, 1 << 20 },
		{ "2m", .valid = false }, { "k", .valid = false }, { "1kk", .valid = false },
		{ "-1", .valid = false }, { "", .valid = false },
	};

	ARRAY_FOREACH (row, cases) {
		uint64_t count;
		bool valid = form_parse_count(row->text, 1 << 20, &count);

		if (valid != row->valid || (valid && count != row->count))
			fail_msg("\"%s\"", row->text);
	}
}

static void mail_types_are_read_as_they_are_written(void **state)
{
	uint16_t types;

	for (uint64_t bits = 1; bits < MAIL_INVALID_DEPEND << 1; bits++) {
		SCOPED(buffer) text = { 0 };

		mail_types_put(&text, bits);
		assert_true(mail_types_parse(buffer_text(&text), &types));
		assert_int_equal(types, bits);
	}
	assert_false(mail_types_parse("END,SOON", &types));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(keywords_may_be_cut_short_while_clear),
		cmocka_unit_test(job_ids_are_told_from_other_text),
		cmocka_unit_test(step_names_are_read_as_they_are_written),
		cmocka_unit_test(a_list_splits_into_the_items_that_made_it),
		cmocka_unit_test(counts_take_a_suffix_and_never_wrap),
		cmocka_unit_test(mail_types_are_read_as_they_are_written),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
