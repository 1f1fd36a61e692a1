#include "base/text.h"

#include <locale.h>
#include <sys/mman.h>
#include <wchar.h>

#include "base/digest.h"
#include "base/error.h"
#include "base/file.h"
#include "property.h"

static void lists_match_whole_items(void **state)
{
	assert_true(text_list_has("ab,c", "c"));
	assert_false(text_list_has("ab,c", "a"));
	assert_false(text_list_has(NULL, "a"));
	assert_false(text_list_has("a", NULL));
	assert_true(text_lists_meet("a,b", "c,b"));
	assert_false(text_lists_meet("a,b", "ab"));
	assert_true(text_equal(NULL, ""));
	assert_string_equal(text_after_nocase("SigTerm", "SIG"), "Term");
	assert_null(text_after("SigTerm", "SIG"));
}

static void numbers_stop_at_their_limit(void **state)
{
	static const struct {
		const char *text;
		uint64_t max;
		bool valid;
	} cases[] = {
		{ "007", 7, true },
		{ "8", 7, false },
		{ "", 7, false },
		{ "+1", 7, false },
		{ "1 ", 7, false },
		{ "18446744073709551615", UINT64_MAX, true },
		{ "18446744073709551616", UINT64_MAX, false },
	};

	ARRAY_FOREACH (row, cases) {
		uint64_t number = 0;

		if (text_to_number(row->text, row->max, &number) != row->valid ||
		    number != (row->valid ? row->max : 0))
			fail_msg("\"%s\"", row->text);
	}
}

static void reads_sizes(void **state)
{
	static const char *const cases[][2] = {
		{ "0", "0" },	   { "300", "300M" }, { "2gb", "2G" }, { "2048M", "2G" },
		{ "1025k", "2M" }, { "1024T", "1P" }, { "" },	       { "G" },
		{ "1.5G" },	   { "2X" },	      { "2GiB" },      { "99999999999T" },
	};

	ARRAY_FOREACH (row, cases) {
		uint64_t megabytes;

		if (text_to_megabytes((*row)[0], &megabytes) != ((*row)[1] != NULL))
			fail_msg("\"%s\"", (*row)[0]);
		if ((*row)[1])
			ASSERT_PUTS((*row)[1], text_put_megabytes, megabytes);
	}
}

static void sizes_survive_writing(void **state)
{
	ROUNDS_FOREACH (round, 2000) {
		uint64_t megabytes = (uint64_t)random_below(2000) << random_below(39), again = 1;
		SCOPED(buffer) text = { 0 };

		text_put_megabytes(&text, megabytes);
		assert_true(text_to_megabytes(text.data, &again));
		assert_int_equal(again, megabytes);
	}
}

static void escapes_controls_and_keeps_letters(void **state)
{
	ASSERT_PUTS("caf\xc3\xa9 \xf0\x9f\x99\x82", text_put_escaped,
		    "caf\xc3\xa9 \xf0\x9f\x99\x82");
	ASSERT_PUTS("\\x1b[2J\\x0a\\x7f", text_put_escaped, "\x1b[2J\n\x7f");
	ASSERT_PUTS("\\xc2\\x9b\\x9b\\xe2\\x82", text_put_escaped, "\xc2\x9b\x9b\xe2\x82");
}

static void escaped_text_is_utf8_without_controls(void **state)
{
	static const char *const pieces[] = { "a",    "\n",   "\x1b", "\x7f", "\x80",
					      "\x9b", "\xa0", "\xc0", "\xc2", "\xe0",
					      "\xe2", "\xf0", "\xff" };

	assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
	ROUNDS_FOREACH (round, 20000) {
		SCOPED(buffer) text = { 0 }, escaped = { 0 };
		wchar_t characters[64];

		PUT_RANDOM_PIECES(&text, pieces, 8);
		text_put_escaped(&escaped, buffer_text(&text));
		if (mbstowcs(characters, buffer_text(&escaped), 64) == (size_t)-1)
			fail_msg("round %u is not UTF-8", round);
		for (const wchar_t *character = characters; *character; character++)
			if (*character < ' ' || (*character >= 0x7f && *character < 0xa0))
				fail_msg("round %u has the control %x", round, *character);
	}
}

static void suggests_only_what_is_close(void **state)
{
	static const char *const candidates[] = { "nodes", "nodelist", "partition" };
	static const char *const cases[][2] = {
		{ "partiton", "partition" }, { "NODE", "nodes" }, { "nodlist", "nodelist" },
		{ "memory", NULL },	     { "", NULL },
	};

	ARRAY_FOREACH (row, cases) {
		struct spelling spelling = { .word = (*row)[0] };

		ARRAY_FOREACH (candidate, candidates)
			spelling_offer(&spelling, *candidate);
		if (!text_equal(spelling.best, (*row)[1]))
			fail_msg("\"%s\": got %s", spelling.word,
				 text_or(spelling.best, "nothing"));
	}
}

static void errors_gather_context(void **state)
{
	struct error err;

	errno = ENOENT;
	assert_int_equal(error_errno(&err, "cannot open %s", "a"), -1);
	assert_int_equal(error_wrap(&err, "job %d", 7), -1);
	assert_string_equal(err.text, "job 7: cannot open a: No such file or directory");
	assert_int_equal(err.code, ENOENT);
	error_set(&err, EINVAL, "%s%*s", err.text, 1000, "");
	assert_non_null(text_after(err.text, "job 7: "));
	assert_int_equal(strlen(err.text), sizeof(err.text) - 1);
}

static void a_digest_is_half_of_sha256(void **state)
{
	struct digest digest = digest_of((struct span){ "abc", 3 });

	assert_memory_equal(digest.bytes,
			    "\xba\x78\x16\xbf\x8f\x01\xcf\xea\x41\x41\x40\xde\x5d\xae\x22\x23", 16);
	assert_true(digest_is_set(&digest));
	assert_false(digest_is_set(&(struct digest){ 0 }));
}

static void reading_a_file_has_a_limit(void **state)
{
	AUTO_CLOSE int fd = memfd_create("file", MFD_CLOEXEC);
	SCOPED(buffer) written = { 0 }, read = { 0 };

	buffer_repeat(&written, 'x', 10000);
	assert_int_equal(file_write_all(fd, buffer_span(&written)), 0);
	lseek(fd, 0, SEEK_SET);
	assert_int_equal(file_read_all(fd, written.size - 1, &read), -1);
	assert_int_equal(errno, EFBIG);
	assert_int_equal(file_read_all(fd, written.size, &read), 0);
	assert_string_equal(read.data, written.data);
	assert_int_equal(file_read("/dev/zero", written.size, &read), -1);
	assert_int_equal(errno, EFBIG);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_match_whole_items),
		cmocka_unit_test(numbers_stop_at_their_limit),
		cmocka_unit_test(reads_sizes),
		cmocka_unit_test(sizes_survive_writing),
		cmocka_unit_test(escapes_controls_and_keeps_letters),
		cmocka_unit_test(escaped_text_is_utf8_without_controls),
		cmocka_unit_test(suggests_only_what_is_close),
		cmocka_unit_test(errors_gather_context),
		cmocka_unit_test(a_digest_is_half_of_sha256),
		cmocka_unit_test(reading_a_file_has_a_limit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
