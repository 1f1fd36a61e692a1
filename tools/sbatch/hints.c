#include "sbatch/hints.h"

#include <ctype.h>
#include <unistd.h>

#include "base/text.h"
#include "common/cli.h"

enum { MOST_HINTS = 5 };

static bool is_misspelt_marker(const char *text)
{
	char word[sizeof("#SBATCH") + 1] = "";
	struct spelling spelling = { .word = word };
	size_t length = strcspn(text, " \t\n");

	if (*text != '#' || text[1] == '#' || length >= sizeof(word) ||
	    text[length + strspn(text + length, " \t")] != '-')
		return false;
	for (size_t i = 0; i < length; i++)
		word[i] = (char)toupper((unsigned char)text[i]);
	spelling_offer(&spelling, "#SBATCH");
	return spelling.best;
}

static const char *hint_for_line(const struct line *line, bool past_command)
{
	const char *trimmed = line->text + strspn(line->text, " \t");
	bool directive = directive_after_marker(&sbatch_directives, line);

	if (past_command)
		return directive ? "#SBATCH is ignored after the first command: move this line up" :
				   NULL;
	if (directive && line->text[line->length - 1] == '\\')
		return "a backslash does not continue a directive: begin each line with #SBATCH";
	if (directive)
		return NULL;
	if (text_after(trimmed, "!#SBATCH"))
		return "this line is a command, and ends the directives: disable one with ##SBATCH";
	if (text_after(trimmed, "#SBATCH"))
		return "this line is a comment: remove the blanks before #SBATCH";
	if (is_misspelt_marker(trimmed))
		return "this line is a comment: a directive begins with exactly #SBATCH";
	return NULL;
}

static bool has_curly_quote(const char *word)
{
	static const char *const quotes[] = { "\u2018", "\u2019", "\u201c", "\u201d" };

	ARRAY_FOREACH (quote, quotes)
		if (strstr(word, *quote))
			return true;
	return false;
}

static const char *hint_for_word(const char *word)
{
	bool is_short = word[0] == '-' && isalpha((unsigned char)word[1]);

	if (is_short && word[2] == '=')
		return "after a one-letter option, = is part of the value: use a blank";
	if (strchr(word, '$'))
		return "a directive expands no variables: use the command line, or %u and %j in file names";
	if (word[0] == '~' || strstr(word, "=~") || (is_short && word[2] == '~'))
		return "a directive does not expand ~: write the whole path";
	if (has_curly_quote(word))
		return "curly quotes are part of the value: use straight ones";
	return NULL;
}

void hints_print(const struct script *script, const struct directives *directives)
{
	struct line line = { .text = script->text.data };
	bool past_command = false;
	unsigned printed = 0;
	uint32_t word = 0;

	if (!isatty(STDERR_FILENO))
		return;
	while (printed < MOST_HINTS && line_advance(&line)) {
		const char *hint = hint_for_line(&line, past_command);

		for (;
		     word < directives->words.count && directives->lines.items[word] == line.number;
		     word++)
			hint = hint ?: hint_for_word(directives->words.items[word]);
		if (hint)
			cli_hint("%s:%u: %s", script->name, line.number, hint);
		/* Once is enough for a script that writes other scripts. */
		if (hint && past_command)
			return;
		printed += hint != NULL;
		past_command |= line_is_command(&line);
	}
}
