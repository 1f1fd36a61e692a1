/* How the words of #SBATCH lines are found. */
#include "sbatch/directives.h"

#include "base/text.h"
#include "property.h"

/* "2:-J 2:name", or "!3" and the complaint for a fault on line 3. */
static void put_directives(struct buffer *out, const struct directive_kind *kind,
			   const char *script)
{
	SCOPED(directives) found = { 0 };
	struct error err;

	if (directives_collect(&found, kind, script, &err) < 0) {
		buffer_printf(out, "!%u %s", found.fault_line, err.text);
		return;
	}
	for (uint32_t i = 0; i < found.words.count; i++)
		buffer_printf(out, "%s%u:%s", i ? " " : "", found.lines.items[i],
			      found.words.items[i]);
}

static void lines_become_words(void **state)
{
	static const char *const cases[][2] = {
		{ "", "" },
		{ "#SBATCH", "" },
		{ "#!/bin/sh\n\n# note\n#SBATCH -t 5\t-N2", "4:-t 4:5 4:-N2" },
		{ "#SBATCH--time=5\n", "1:--time=5" },
		{ "#SBATCH -t 5#five -N2\n#SBATCH -n1 # one", "1:-t 1:5 2:-n1" },
		{ "#SBATCH \"a b\" 'a \"b\"' a\\ b", "1:a b 1:a \"b\" 1:a b" },
		{ "#SBATCH '#' \\# \"\" x", "1:# 1:# 1: 1:x" },
		{ "#SBATCH -J $USER ~", "1:-J 1:$USER 1:~" },
		{ "#SBATCH -t 5 \\\n-N2\n#SBATCH -n1", "1:-t 1:5" },
		{ "##SBATCH a\n# SBATCH b\n #SBATCH c\n#sbatch d\n#$ e\n#SBATCH f", "6:f" },
		{ "#SBATCH a\n \t\nset -e\n#SBATCH b", "1:a" },
		{ "#SLURM a", "1:a" },
		{ "# caf\xe9\n#SBATCH -J \u00e9t\u00e9 # \u2013 it's\u00a0late",
		  "2:-J 2:\u00e9t\u00e9" },
		{ "#SBATCH --comment=a\u2013b '\u2013\u00a0'",
		  "1:--comment=a\u2013b 1:\u2013\u00a0" },
		{ "\n#SBATCH -J \"a\nb\"", "!2 Unmatched `\"` in [\"a]" },
		{ "#SBATCH \u2013time=5",
		  "!1 an en dash (U+2013) is not a hyphen: retype it as - or --" },
		{ "#SBATCH --job\u2011name=x",
		  "!1 a non-breaking hyphen (U+2011) is not a hyphen: retype it as - or --" },
		{ "#SBATCH\u00a0-t 5",
		  "!1 a no-break space (U+00A0) is not a blank: retype it, or quote it" },
	};

	ARRAY_FOREACH (row, cases)
		ASSERT_PUTS((*row)[1], put_directives, &sbatch_directives, (*row)[0]);
}

static void pbs_lines_count_until_a_hundred_commands(void **state)
{
	SCOPED(buffer) script = { 0 };

	for (int i = 0; i < 100; i++)
		buffer_puts(&script, "true\n");
	buffer_puts(&script, "#PBS -h\ntrue\n#PBS -V\n");
	ASSERT_PUTS("101:-h", put_directives, &pbs_directives, script.data);
}

static void too_many_words_are_refused(void **state)
{
	SCOPED(buffer) script = { 0 };

	for (int i = 0; i <= DIRECTIVES_MOST_WORDS; i++)
		buffer_puts(&script, "#SBATCH -H\n");
	ASSERT_PUTS("!10001 the directives are over the limit of 10000 words", put_directives,
		    &sbatch_directives, script.data);
}

/* Writes each character in any of the ways that keep it: bare, escaped or quoted. */
static void put_spelling(struct buffer *out, const char *word)
{
	if (!*word)
		buffer_puts(out, random_below(2) ? "''" : "\"\"");
	for (; *word; word++) {
		const char *quote = RANDOM_OF(((const char *[]){ "", "", "'", "\"" }));
		bool special = *word == '\\' || strchr(*quote ? quote : " \t#'\"", *word);

		buffer_printf(out, "%s%s%c%s", quote, special || !random_below(4) ? "\\" : "",
			      *word, quote);
	}
}

static void put_random_directive(struct buffer *script, struct buffer *expected, unsigned line)
{
	static const char *const pieces[] = { "-", "--time", "=",  "a",	 "5", " ",	 "\t",
					      "#", "'",	     "\"", "\\", "$", "#SBATCH", "\u00e9" };
	static const char *const blanks[] = { " ", "\t", "   " };
	static const char *const endings[] = { "", " ", "#", " # it's -x", " \\" };

	buffer_puts(script, "#SBATCH");
	for (uint32_t left = random_below(4); left > 0; left--) {
		SCOPED(buffer) word = { 0 };

		PUT_RANDOM_PIECES(&word, pieces, 4);
		buffer_puts(script, RANDOM_OF(blanks));
		put_spelling(script, buffer_text(&word));
		buffer_printf(expected, "%s%u:%s", expected->size ? " " : "", line,
			      buffer_text(&word));
	}
	buffer_puts(script, RANDOM_OF(endings));
}

static void any_words_survive_any_spelling(void **state)
{
	static const char *const idle_lines[] = { "", " \t", "# a 'note", "##SBATCH -x",
						  " #SBATCH \"" };

	ROUNDS_FOREACH (round, 3000) {
		SCOPED(buffer) script = { 0 };
		SCOPED(buffer) expected = { 0 };
		SCOPED(buffer) found = { 0 };

		buffer_puts(&script, "#!/bin/sh");
		for (unsigned line = 2, last = 1 + random_below(8); line <= last; line++) {
			buffer_putc(&script, '\n');
			if (random_below(3))
				put_random_directive(&script, &expected, line);
			else
				buffer_puts(&script, RANDOM_OF(idle_lines));
		}
		buffer_puts(&script,
			    RANDOM_OF(((const char *[]){ "", "\n", "\nls\n#SBATCH 'x\n" })));
		put_directives(&found, &sbatch_directives, script.data);
		if (!text_equal(found.data, expected.data))
			fail_msg("round %u: %s\ngave %s", round, script.data, buffer_text(&found));
	}
}

static void noise_is_read_or_refused_within_its_lines(void **state)
{
	static const char *const pieces[] = {
		"#SBATCH", "\n#SBATCH", "\n", " ",    "\\",	"'",
		"\"",	   "#",		"x",  "\xe2", "\u2013", "\xc2"
	};

	ROUNDS_FOREACH (round, 5000) {
		SCOPED(buffer) noise = { 0 };
		SCOPED(directives) found = { 0 };
		struct error err = { 0 };
		unsigned lines = 1;

		PUT_RANDOM_PIECES(&noise, pieces, 16);

		/* An exact copy, so that a sanitizer sees any read past the end. */
		AUTO_FREE char *script = must_strdup(buffer_text(&noise));

		for (const char *at = script; *at; at++)
			lines += *at == '\n';
		if (directives_collect(&found, &sbatch_directives, script, &err) < 0)
			assert_in_range(found.fault_line, 1, lines);
		assert_int_equal(found.words.count, found.lines.count);
		VEC_FOREACH (word, &found.words)
			assert_null(strchr(*word, '\n'));
		VEC_FOREACH (line, &found.lines)
			assert_in_range(*line, 1, lines);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lines_become_words),
		cmocka_unit_test(pbs_lines_count_until_a_hundred_commands),
		cmocka_unit_test(too_many_words_are_refused),
		cmocka_unit_test(any_words_survive_any_spelling),
		cmocka_unit_test(noise_is_read_or_refused_within_its_lines),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
