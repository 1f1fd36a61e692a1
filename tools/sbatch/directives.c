#include "sbatch/directives.h"

#include "base/cleanup.h"
#include "base/text.h"

#define BLANKS " \t\r\v\f"

enum { LONGEST_OPTION_NAME = 32 };

const struct directive_kind sbatch_directives = { { "#SBATCH", "#SLURM" }, 0 };
const struct directive_kind pbs_directives = { { "#PBS" }, 100 };
const struct directive_kind bsub_directives = { { "#BSUB" }, 100 };

bool line_advance(struct line *line)
{
	if (line->number++ > 0)
		line->text += line->length + (line->text[line->length] == '\n');
	line->length = strcspn(line->text, "\n");
	return *line->text;
}

bool line_is_command(const struct line *line)
{
	size_t indent = strspn(line->text, BLANKS);

	return indent < line->length && line->text[indent] != '#';
}

const char *directive_after_marker(const struct directive_kind *kind, const struct line *line)
{
	ARRAY_FOREACH (marker, kind->markers)
		if (*marker && text_after(line->text, *marker))
			return line->text + strlen(*marker);
	return NULL;
}

/* What word processors and web pages put in place of a blank or a hyphen. */
static const struct impostor {
	const char *bytes, *name;
	bool is_dash;
} impostors[] = {
	{ "\u00a0", "a no-break space (U+00A0)", false },
	{ "\u2009", "a thin space (U+2009)", false },
	{ "\u200b", "a zero-width space (U+200B)", false },
	{ "\u202f", "a narrow no-break space (U+202F)", false },
	{ "\u3000", "an ideographic space (U+3000)", false },
	{ "\ufeff", "a byte order mark (U+FEFF)", false },
	{ "\u2010", "a typographic hyphen (U+2010)", true },
	{ "\u2011", "a non-breaking hyphen (U+2011)", true },
	{ "\u2013", "an en dash (U+2013)", true },
	{ "\u2014", "an em dash (U+2014)", true },
	{ "\u2212", "a minus sign (U+2212)", true },
};

/* A dash is wrong only where an option's name stands: a value may hold one. */
static int check_bare_character(const char *at, const struct buffer *word, struct error *err)
{
	ARRAY_FOREACH (impostor, impostors) {
		if (*at != *impostor->bytes || !text_after(at, impostor->bytes))
			continue;
		if (!impostor->is_dash)
			return error_set(err, EILSEQ, "%s is not a blank: retype it, or quote it",
					 impostor->name);
		if (word->size <= LONGEST_OPTION_NAME &&
		    strspn(buffer_text(word), "-abcdefghijklmnopqrstuvwxyz") == word->size &&
		    (word->size == 0 || *word->data == '-'))
			return error_set(err, EILSEQ, "%s is not a hyphen: retype it as - or --",
					 impostor->name);
	}
	return 0;
}

/* Reads the word at *cursor, which ends at a bare blank or "#". */
static int scan_word(const char **cursor, const char *end, struct buffer *word, struct error *err)
{
	const char *at = *cursor;
	char quote = 0;

	for (; at < end && (quote || !strchr(BLANKS "#", *at)); at++) {
		if (*at == '\\') {
			if (at + 1 < end)
				buffer_putc(word, *++at);
		} else if (quote ? *at == quote : *at == '"' || *at == '\'') {
			quote = quote ? '\0' : *at;
		} else if (!quote && check_bare_character(at, word, err) < 0) {
			return -1;
		} else {
			buffer_putc(word, *at);
		}
	}
	if (quote)
		return error_set_as_slurm(err, EINVAL, "Unmatched `%c` in [%.*s]", quote,
					  (int)MIN(end - *cursor, 200), *cursor);
	*cursor = at;
	return 0;
}

static int add_words(struct directives *directives, const char *at, const struct line *line,
		     struct error *err)
{
	const char *end = line->text + line->length;

	/* A backslash at the end continues nothing, and is no word. */
	while ((at += strspn(at, BLANKS)) < end && *at != '#' && !(*at == '\\' && at + 1 == end)) {
		SCOPED(buffer) word = { 0 };

		if (directives->words.count == DIRECTIVES_MOST_WORDS)
			return error_set(err, E2BIG,
					 "the directives are over the limit of %d words",
					 DIRECTIVES_MOST_WORDS);
		if (scan_word(&at, end, &word, err) < 0)
			return -1;
		VEC_MUST_ADD(&directives->words, MUST(buffer_take_text(&word)));
		VEC_MUST_ADD(&directives->lines, line->number);
	}
	return 0;
}

int directives_collect(struct directives *directives, const struct directive_kind *kind,
		       const char *script, struct error *err)
{
	struct line line = { .text = script };
	unsigned commands = 0;

	while (commands <= kind->most_commands && line_advance(&line)) {
		const char *rest = directive_after_marker(kind, &line);

		commands += line_is_command(&line);
		if (rest && add_words(directives, rest, &line, err) < 0) {
			directives->fault_line = line.number;
			return -1;
		}
	}
	return 0;
}

void directives_clear(struct directives *directives)
{
	strings_clear(&directives->words);
	numbers_clear(&directives->lines);
}
