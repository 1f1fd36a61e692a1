#include "config/plugstack.h"

#include <sys/mman.h>

#include "base/file.h"
#include "base/text.h"
#include "property.h"

static int read_text(struct plugstack *stack, struct span text, struct error *err)
{
	AUTO_CLOSE int fd = memfd_create("plugstack", MFD_CLOEXEC);
	AUTO_FREE char *path = text_format("/proc/self/fd/%d", fd);

	assert_int_equal(file_write_all(fd, text), 0);
	return plugstack_read(stack, path, err);
}

static void put_stack(struct buffer *out, const struct plugstack *stack)
{
	VEC_FOREACH (line, stack) {
		AUTO_FREE char *words = strings_join(&line->words, " ");

		buffer_printf(out, "%s %s\n", line->is_required ? "required" : "optional", words);
	}
}

static void reads_lines_or_names_the_bad_one(void **state)
{
	static const struct {
		const char *text, *read, *refusal;
	} cases[] = {
		{ "", "" },
		{ "# required a.so\n\n \t\n", "" },
		{ "Required\ta.so  x=1 y#z\r\noptional /b.so",
		  "required a.so x=1 y\noptional /b.so\n" },
		{ "include nothing/*.conf", "" },
		{ "\nrequired", .refusal = ":2: expected" },
		{ "a.so", .refusal = ":1: expected" },
		{ "include a b", .refusal = ":1: expected" },
	};

	ARRAY_FOREACH (row, cases) {
		SCOPED(plugstack) stack = { 0 };
		struct error err = { 0 };

		if (read_text(&stack, (struct span){ row->text, strlen(row->text) }, &err) == 0)
			ASSERT_PUTS(row->read ?: "a refusal", put_stack, &stack);
		else if (!row->refusal || !strstr(err.text, row->refusal))
			fail_msg("\"%s\": %s", row->text, err.text);
	}
}

static void what_is_read_reads_the_same_again(void **state)
{
	static const char *const pieces[] = { "\nrequired a", "\noptional /b",
					      "required",     " ",
					      "\t",	      "\r",
					      "\n",	      "#",
					      "x=1",	      "\"",
					      "\\",	      "\xff" };

	ROUNDS_FOREACH (round, 2000) {
		SCOPED(buffer) text = { 0 }, written = { 0 };
		SCOPED(plugstack) first = { 0 }, second = { 0 };
		struct error err;

		PUT_RANDOM_PIECES(&text, pieces, 10);
		if (read_text(&first, buffer_span(&text), &err) < 0) {
			assert_int_equal(err.code, EINVAL);
			continue;
		}
		put_stack(&written, &first);
		assert_int_equal(read_text(&second, buffer_span(&written), &err), 0);
		ASSERT_PUTS(buffer_text(&written), put_stack, &second);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_lines_or_names_the_bad_one),
		cmocka_unit_test(what_is_read_reads_the_same_again),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
