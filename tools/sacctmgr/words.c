/* The words of a command or of a line in a file, and the lists that they are put in. */
#include "base/text.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

static bool is_quote(char letter)
{
	return letter == '\'' || letter == '"';
}

/* The caller frees the result. */
static char *unquote(const char *text)
{
	size_t length = strlen(text);
	bool is_quoted = length >= 2 && is_quote(*text) && text[length - 1] == *text;

	return is_quoted ? MUST(strndup(text + 1, length - 2)) : must_strdup(text);
}

void sentence_add(struct sentence *sentence, const char *text)
{
	const char *equals = strchr(text, '=');
	bool has_sign = equals && equals > text && strchr("+-", equals[-1]);
	struct word word = { 0 };

	if (equals)
		word = (struct word){ MUST(strndup(text, equals - text - has_sign)),
				      has_sign ? equals[-1] : 0, unquote(equals + 1) };
	else
		word.key = unquote(text);
	VEC_MUST_ADD(sentence, word);
}

int sentence_split(struct sentence *sentence, const char *line, const char *separators)
{
	while (*(line += strspn(line, separators))) {
		const char *end = line;

		for (; *end && !strchr(separators, *end); end++)
			if (is_quote(*end) && !(end = strchr(end + 1, *end)))
				return cli_complain(" A quote is not closed in: %s", line);

		AUTO_FREE char *piece = MUST(strndup(line, end - line));

		sentence_add(sentence, piece);
		line = end;
	}
	return 0;
}

void sentence_clear(struct sentence *sentence)
{
	VEC_FOREACH (word, sentence) {
		free(word->key);
		free(word->value);
	}
	vec_release(sentence);
}

bool names_begin(const char *names, const char *key, size_t least)
{
	size_t length = strlen(key);

	for (size_t size; (size = strcspn(names, " ")); names += size + (names[size] == ' '))
		if (length <= size && length >= MIN(least, size) &&
		    strncasecmp(names, key, length) == 0)
			return true;
	return false;
}

bool names_have(const char *names, const char *key)
{
	return names_begin(names, key, SIZE_MAX);
}

bool word_is(const struct word *word, const char *names, size_t least)
{
	return !word->value && names_begin(names, word->key, least);
}
