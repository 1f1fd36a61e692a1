#include "scontrol/keyword.h"

#include "base/cleanup.h"
#include "base/must.h"
#include "base/text.h"
#include "common/cli.h"

static const struct keyword *keyword_at(const void *rows, size_t row_size, size_t index)
{
	return (const void *)((const char *)rows + index * row_size);
}

size_t keyword_length(const char *word)
{
	size_t length = strcspn(word, "=");

	return length > 0 && word[length] && strchr("+-", word[length - 1]) ? length - 1 : length;
}

bool keyword_fits(struct keyword keyword, const char *word)
{
	size_t length = keyword_length(word);

	return length >= MAX(keyword.shortest, 1) && strncasecmp(keyword.name, word, length) == 0;
}

const void *keyword_find(const void *rows, size_t count, size_t row_size, const char *word)
{
	const struct keyword *preferred = NULL, *last = NULL;
	size_t fitting = 0;

	for (size_t i = 0; i < count; i++) {
		const struct keyword *keyword = keyword_at(rows, row_size, i);

		if (!keyword_fits(*keyword, word))
			continue;
		if (strlen(keyword->name) == keyword_length(word))
			return keyword;
		if (keyword->shortest && !preferred)
			preferred = keyword;
		last = keyword;
		fitting++;
	}
	return fitting == 1 ? last : preferred;
}

int keyword_suggest(const void *rows, size_t count, size_t row_size, const char *word)
{
	AUTO_FREE char *name = MUST(strndup(word, keyword_length(word)));
	struct spelling spelling = { .word = name };

	for (size_t i = 0; i < count; i++)
		spelling_offer(&spelling, keyword_at(rows, row_size, i)->name);
	if (spelling.best)
		cli_hint("did you mean %s?", spelling.best);
	return -1;
}
