/* The languages of a step: --multi-prog files, PMI messages, labels, and a permit's seal. */
#include "agent/pmi_wire.h"
#include "base/text.h"
#include "model/label.h"
#include "model/program.h"
#include "property.h"

#define SPAN(literal) ((struct span){ literal, sizeof(literal) - 1 })

/* Each task's words, between bars; or the refusal. */
static void put_commands(struct buffer *out, const char *text, uint32_t tasks)
{
	SCOPED(programs) programs = programs_unset();
	struct error err;

	if (programs_parse(&programs, text, (char *[]){ NULL }, tasks, &err) < 0) {
		buffer_puts(out, err.text);
		return;
	}
	for (uint32_t rank = 0; rank < tasks; rank++) {
		SCOPED(strings) argv = { 0 };

		assert_int_equal(programs_command(&programs, rank, &argv), 0);

		AUTO_FREE char *words = strings_join(&argv, "|");

		buffer_printf(out, "[%s]", words);
	}
}

static void programs_are_read_or_refused(void **state)
{
	static const struct {
		const char *text;
		uint32_t tasks;
		const char *commands;
	} cases[] = {
		{ "# note\n\n0 a\n1 b c\r\n", 2, "[a][b|c]" },
		{ "0,2-3 a %t %o\n* b %o", 4, "[a|0|0][b|1][a|2|1][a|3|2]" },
		{ "* a 'b  %t' \\%t c\\ d '' 5%", 1, "[a|b  %t|%t|c d||5%]" },
		{ "0 a \\\n b", 1, "[a|b]" },
		{ "0 a\n1", 2, "line 2: ranks must be followed by a command" },
		{ "0 'a", 1, "line 1: a quote is not closed" },
		{ "x a", 1, "line 1: \"x\" is not a list of ranks" },
		{ "0 a", 2, "task 1 has no command" },
		{ "0-1 a\n1 b", 2, "task 1 has two commands" },
		{ "0-4000000 a", 2, "there is no task 2 among 2" },
		{ "* a\n0 b", 1, "the line for \"*\" must be the last" },
	};

	ARRAY_FOREACH (row, cases)
		ASSERT_PUTS(row->commands, put_commands, row->text, row->tasks);
}

static void accepted_programs_serve_every_task(void **state)
{
	static const char *const pieces[] = { "0 ", "1-2 ", "* ", "a", " ", "\n",
					      "\n", "'",    "\\", "%", "t", "#" };

	ROUNDS_FOREACH (round, 20000) {
		SCOPED(buffer) text = { 0 };
		SCOPED(buffer) out = { 0 };

		PUT_RANDOM_PIECES(&text, pieces, 12);
		put_commands(&out, buffer_text(&text), 3);
		assert_true(out.size > 0);
	}
}

static void pmi_messages_come_back_whole(void **state)
{
	static const char *const pieces[] = { "a", "=", ";", " ", "value=", "0" };

	ROUNDS_FOREACH (round, 5000) {
		int version = 1 + (int)random_below(2);
		SCOPED(buffer) fields = { 0 };
		SCOPED(buffer) wire = { 0 };
		SCOPED(buffer) read = { 0 };

		buffer_printf(&fields, "cmd=put%cvalue=x", '\0');
		PUT_RANDOM_PIECES(&fields, pieces, 8);
		buffer_putc(&fields, '\0');
		pmi_wire_write(version, buffer_span(&fields), &wire);
		assert_int_equal(pmi_wire_read(version,
					       (struct span){ wire.data, random_below(wire.size) },
					       &read),
				 0);
		assert_int_equal(pmi_wire_read(version, buffer_span(&wire), &read), wire.size);
		assert_int_equal(read.size, fields.size);
		assert_memory_equal(read.data, fields.data, fields.size);
	}
}

static void pmi_rubbish_is_refused(void **state)
{
	SCOPED(buffer) endless = { 0 };
	SCOPED(buffer) fields = { 0 };

	buffer_repeat(&endless, 'x', PMI_LONGEST_MESSAGE);
	assert_int_equal(pmi_wire_read(1, buffer_span(&endless), &fields), -1);
	assert_int_equal(pmi_wire_read(2, SPAN("999999cmd=x;"), &fields), -1);
	assert_int_equal(pmi_wire_read(2, SPAN("-1    cmd=x;"), &fields), -1);
}

/* `nodes` has the number of each rank's node. */
static void put_mapping(struct buffer *out, const char *nodes)
{
	SCOPED(step) step = step_unset();

	for (uint32_t rank = 0; nodes[rank]; rank++) {
		while (step.parts.count <= (uint32_t)(nodes[rank] - '0'))
			VEC_MUST_ADD(&step.parts, step_part_unset());
		numbers_add(&step.parts.items[nodes[rank] - '0'].ranks, rank);
	}
	pmi_put_mapping(out, &step);
}

static void mappings_are_short(void **state)
{
	ASSERT_PUTS("(vector,(0,1,1))", put_mapping, "0");
	ASSERT_PUTS("(vector,(0,2,2))", put_mapping, "0011");
	ASSERT_PUTS("(vector,(0,3,1))", put_mapping, "0120120");
	ASSERT_PUTS("(vector,(0,1,2),(1,2,1))", put_mapping, "0012");
	ASSERT_PUTS("(vector,(0,2,1),(0,1,2))", put_mapping, "0100");
}

static void labels_begin_each_line(void **state)
{
	struct labeller labeller = { .tasks = 11 };
	SCOPED(buffer) out = { 0 };

	label_put(&labeller, &out, 0, SPAN("a\nb"));
	label_put(&labeller, &out, 0, SPAN("c"));
	label_put(&labeller, &out, 10, SPAN("\nd"));
	label_finish(&labeller, &out);
	assert_string_equal(out.data, " 0: a\n 0: bc\n10: \n10: d\n");
}

/* The second test case of RFC 4231. */
static void signatures_are_hmac(void **state)
{
	struct digest signature = digest_sign(SPAN("Jefe"), SPAN("what do ya want for nothing?"));

	assert_memory_equal(signature.bytes,
			    "\x5b\xdc\xc1\x46\xbf\x60\x75\x4e\x6a\x04\x24\x26\x08\x95\x75\xc7",
			    sizeof(signature));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(programs_are_read_or_refused),
		cmocka_unit_test(accepted_programs_serve_every_task),
		cmocka_unit_test(pmi_messages_come_back_whole),
		cmocka_unit_test(pmi_rubbish_is_refused),
		cmocka_unit_test(mappings_are_short),
		cmocka_unit_test(labels_begin_each_line),
		cmocka_unit_test(signatures_are_hmac),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
