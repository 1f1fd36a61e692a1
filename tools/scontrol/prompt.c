/* The interactive mode: one sub-command on each line of standard input. */
#include <ctype.h>
#include <stdio.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/vec.h"
#include "common/cli.h"
#include "scontrol/scontrol.h"

/* Reads one word, in which either kind of quote keeps blanks. False if one is left open. */
static bool scan_word(const char **cursor, struct buffer *word)
{
	char quote = 0;

	for (; **cursor && (quote || !isspace((unsigned char)**cursor)); ++*cursor) {
		if (**cursor == quote)
			quote = 0;
		else if (!quote && strchr("'\"", **cursor))
			quote = **cursor;
		else
			buffer_putc(word, **cursor);
	}
	return !quote;
}

static int run_line(struct session *session, const char *line)
{
	SCOPED(strings) words = { 0 };

	while (*(line += strspn(line, " \t\n\v\f\r")) && *line != '#') {
		SCOPED(buffer) word = { 0 };

		if (!scan_word(&line, &word))
			return cli_error("a quote is not closed");
		must_succeed(word.failed ? -1 : strings_add(&words, buffer_text(&word)));
	}
	return words.count ? scontrol_execute(session, (struct words){ words.items, words.count }) :
			     0;
}

static bool ask_for_line(char **line, size_t *capacity)
{
	printf("%s: ", cli_name);
	fflush(stdout);
	if (getline(line, capacity, stdin) < 0) {
		putchar('\n');
		return false;
	}
	(*line)[strcspn(*line, "\n")] = '\0';
	/* Nothing has echoed what came from a file. */
	if (!isatty(STDIN_FILENO))
		cli_say("%s", *line);
	return true;
}

int scontrol_prompt(struct session *session)
{
	AUTO_FREE char *line = NULL;
	AUTO_FREE char *command = NULL;
	size_t capacity = 0;
	int status = 0;

	while (!session->ended && ask_for_line(&line, &capacity)) {
		if (!*line)
			continue;
		if (!text_equal(line, "!!"))
			must_replace(&command, line);
		if (command && run_line(session, command) < 0)
			status = -1;
	}
	return status;
}
