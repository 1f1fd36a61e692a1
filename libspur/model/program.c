#include "model/program.h"

#include "base/text.h"

#define RECORD struct program
static const struct field program_fields[] = {
	LIST(1, ranks, index_range),
	FIELD(2, argv),
};
#undef RECORD
DEFINE_RECORD(program);

#define RECORD struct programs
static const struct field programs_fields[] = {
	LIST(1, all, program),
	FIELD(2, numbered),
};
#undef RECORD
DEFINE_RECORD(programs);

static const char *skip_blanks(const char *cursor)
{
	for (;;) {
		cursor += strspn(cursor, " \t\r");
		if (!text_after(cursor, "\\\n"))
			return cursor;
		cursor += 2;
	}
}

/* A percent sign that is quoted comes out doubled, so that it stays text. */
static int read_word(const char **cursor, struct buffer *word, struct error *err)
{
	const char *at = *cursor;
	bool quoted = false;

	for (; *at && *at != '\n' && (quoted || !strchr(" \t\r", *at)); at++) {
		bool escaped = !quoted && *at == '\\' && at[1];

		at += escaped;
		if (*at == '\'' && !escaped)
			quoted = !quoted;
		else if (*at == '%' && (quoted || escaped))
			buffer_puts(word, "%%");
		else if (*at != '\n')
			buffer_putc(word, *at);
	}
	*cursor = at;
	return quoted ? error_set(err, EINVAL, "a quote is not closed") : 0;
}

/* Leaves the cursor at the end of the line. */
static int read_words(const char **cursor, struct strings *words, struct error *err)
{
	*cursor = skip_blanks(*cursor);
	if (**cursor == '#')
		*cursor += strcspn(*cursor, "\n");
	for (; **cursor && **cursor != '\n'; *cursor = skip_blanks(*cursor)) {
		SCOPED(buffer) word = { 0 };

		if (read_word(cursor, &word, err) < 0)
			return -1;
		if (word.failed || strings_add(words, buffer_text(&word)) < 0)
			return error_code(err, ENOMEM);
	}
	return 0;
}

static int add_literal(struct strings *argv, const char *text)
{
	SCOPED(buffer) word = { 0 };

	for (; *text; text++)
		buffer_repeat(&word, *text, *text == '%' ? 2 : 1);
	return word.failed ? -1 : strings_add(argv, buffer_text(&word));
}

static int read_line(struct programs *programs, const char **cursor, char *const *extra,
		     struct error *err)
{
	SCOPED(strings) words = { 0 };

	if (read_words(cursor, &words, err) < 0)
		return -1;
	if (words.count == 0)
		return 0;
	if (words.count == 1)
		return error_set(err, EINVAL, "ranks must be followed by a command");

	AUTO_FREE char *ranks = words.items[0];
	struct program *program = VEC_PUSH(&programs->all);

	VEC_REMOVE(&words, 0);
	if (!program)
		return error_code(err, ENOMEM);
	program->argv = TAKE(words);
	for (; *extra; extra++)
		if (add_literal(&program->argv, *extra) < 0)
			return error_code(err, ENOMEM);
	if (!text_equal(ranks, "*") &&
	    (indexes_parse(&program->ranks, ranks, err) < 0 || program->ranks.count == 0))
		return error_set(err, EINVAL, "\"%.100s\" is not a list of ranks", ranks);
	return 0;
}

static int check_ranks(const struct programs *programs, uint32_t tasks, struct error *err)
{
	AUTO_FREE bool *served = calloc(tasks + 1, sizeof(*served));
	bool rest_served = false;

	if (!served)
		return error_code(err, ENOMEM);
	VEC_FOREACH (program, &programs->all) {
		if (rest_served)
			return error_set(err, EINVAL, "the line for \"*\" must be the last");
		rest_served = program->ranks.count == 0;
		INDEXES_FOREACH (rank, &program->ranks) {
			if (rank >= tasks)
				return error_set(err, EINVAL, "there is no task %u among %u", rank,
						 tasks);
			if (EXCHANGE(served[rank], true))
				return error_set(err, EINVAL, "task %u has two commands", rank);
		}
	}
	for (uint32_t rank = 0; rank < tasks && !rest_served; rank++)
		if (!served[rank])
			return error_set(err, EINVAL, "task %u has no command", rank);
	return 0;
}

static unsigned line_number(const char *text, const char *place)
{
	unsigned line = 1;

	for (; text < place; text++)
		line += *text == '\n';
	return line;
}

int programs_parse(struct programs *programs, const char *text, char *const *extra, uint32_t tasks,
		   struct error *err)
{
	programs->numbered = true;
	for (const char *cursor = text; *cursor; cursor += *cursor == '\n')
		if (read_line(programs, &cursor, extra, err) < 0)
			return error_wrap(err, "line %u", line_number(text, cursor));
	return check_ranks(programs, tasks, err);
}

static uint32_t place_among(const struct indexes *ranks, uint32_t rank)
{
	uint32_t place = 0;

	VEC_FOREACH (range, ranks)
		if (range->first < rank)
			place += (MIN(range->last, rank - 1) - range->first) / range->step + 1;
	return ranks->count ? place : rank;
}

static int add_numbered(struct strings *argv, const char *pattern, uint32_t rank, uint32_t place)
{
	SCOPED(buffer) word = { 0 };

	for (const char *at = pattern; *at; at++) {
		if (*at != '%' || !at[1] || !strchr("to%", at[1]))
			buffer_putc(&word, *at);
		else if (*++at == '%')
			buffer_putc(&word, '%');
		else
			buffer_printf(&word, "%u", *at == 't' ? rank : place);
	}
	return word.failed ? -1 : strings_add(argv, buffer_text(&word));
}

int programs_command(const struct programs *programs, uint32_t rank, struct strings *argv)
{
	VEC_FOREACH (program, &programs->all) {
		if (!indexes_are_valid(&program->ranks) ||
		    (program->ranks.count && !indexes_have(&program->ranks, rank)))
			continue;

		uint32_t place = place_among(&program->ranks, rank);

		VEC_FOREACH (word, &program->argv)
			if ((programs->numbered ? add_numbered(argv, *word, rank, place) :
						  strings_add(argv, *word)) < 0)
				return -1;
		return argv->count ? 0 : -1;
	}
	return -1;
}
