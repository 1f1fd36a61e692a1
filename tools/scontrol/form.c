#include "scontrol/form.h"

#include <slurm/slurm.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/job_ids.h"

/* Values */

bool form_parse_count(const char *text, uint64_t max, uint64_t *count)
{
	if (!text_scan_number(&text, max, count))
		return false;
	if (!*text)
		return true;

	unsigned shift = strcasecmp(text, "k") == 0 ? 10 : strcasecmp(text, "m") == 0 ? 20 : 0;

	if (!shift || *count > max >> shift)
		return false;
	*count <<= shift;
	return true;
}

int form_scan_sign(char **cursor)
{
	int sign = (**cursor == '+') - (**cursor == '-');

	*cursor += sign != 0;
	return sign;
}

bool form_read_text(const struct form_entry *entry)
{
	*(char **)entry->member = entry->value;
	return true;
}

bool form_read_date(const struct form_entry *entry)
{
	struct error err;

	return date_parse(entry->value, time(NULL), false, entry->member, &err) == 0;
}

bool form_read_u16(const struct form_entry *entry)
{
	uint64_t count;

	if (!form_parse_count(entry->value, NO_VAL16 - 1, &count))
		return false;
	*(uint16_t *)entry->member = count;
	return true;
}

bool form_read_u32(const struct form_entry *entry)
{
	uint64_t count;

	if (!form_parse_count(entry->value, NO_VAL - 1, &count))
		return false;
	*(uint32_t *)entry->member = count;
	return true;
}

static bool is_unlimited(const char *text)
{
	return strcasecmp(text, "UNLIMITED") == 0 || strcasecmp(text, "INFINITE") == 0;
}

bool form_read_limit(const struct form_entry *entry)
{
	*(uint32_t *)entry->member = INFINITE;
	return is_unlimited(entry->value) || form_read_u32(entry);
}

bool form_read_short_limit(const struct form_entry *entry)
{
	*(uint16_t *)entry->member = INFINITE16;
	return is_unlimited(entry->value) || form_read_u16(entry);
}

bool form_read_minutes(const struct form_entry *entry)
{
	return duration_parse_minutes(entry->value, entry->member);
}

bool form_read_megabytes(const struct form_entry *entry)
{
	uint64_t megabytes = 0;

	if (!is_unlimited(entry->value) && !text_to_megabytes(entry->value, &megabytes))
		return false;
	*(uint64_t *)entry->member = megabytes | entry->key->on;
	return megabytes < MEM_PER_CPU;
}

static const struct choice {
	struct keyword keyword;
	bool yes;
} choices[] = {
	{ { "YES", 0 }, true }, { { "TRUE", 0 }, true },   { { "1", 0 }, true },
	{ { "NO", 0 }, false }, { { "FALSE", 0 }, false }, { { "0", 0 }, false },
};

bool form_read_choice(const struct form_entry *entry)
{
	const struct choice *choice = KEYWORD_FIND(choices, entry->value);

	if (choice)
		*(uint16_t *)entry->member = choice->yes;
	return choice;
}

bool form_read_flag(const struct form_entry *entry)
{
	const struct choice *choice = KEYWORD_FIND(choices, entry->value);
	const struct form_key *key = entry->key;
	uint32_t *flags = entry->member;

	if (choice)
		*flags = (*flags & ~(key->on | key->off)) | (choice->yes ? key->on : key->off);
	return choice;
}

/* Words */

char *form_keep(struct form *form, char *text)
{
	VEC_MUST_ADD(&form->values, MUST(text));
	return text;
}

void form_clear(struct form *form)
{
	strings_clear(&form->values);
}

static char *sign_each_item(const char *list, char sign)
{
	SCOPED(strings) items = { 0 };
	SCOPED(buffer) out = { 0 };

	bracketed_list_split(&items, list);
	VEC_FOREACH (item, &items)
		buffer_printf(&out, "%s%c%s", out.size ? "," : "", sign, *item);
	return buffer_take_text(&out);
}

/* `rest` is what follows the key's name. NULL if the key cannot be used in that way. */
static char *value_of(struct form *form, const struct form_key *key, const char *rest)
{
	if (!*rest)
		return key->bare ? form_keep(form, strdup(key->bare)) : NULL;
	if (*rest == '=')
		return form_keep(form, strdup(rest + 1));
	return key->relative && rest[2] ? form_keep(form, sign_each_item(rest + 2, *rest)) : NULL;
}

static int abort_request(const char *why, const char *word)
{
	cli_complain("%s: %s", why, word);
	return cli_complain("Request aborted");
}

static int read_word(struct form *form, const char *word, void *request)
{
	const struct form_key *key = keyword_find(form->keys, form->count, sizeof(*key), word);

	if (!key && !strchr(word, '='))
		return abort_request("Invalid input", word);
	if (!key || !key->read) {
		abort_request("Update of this parameter is not supported", word);
		return key ? -1 : keyword_suggest(form->keys, form->count, sizeof(*key), word);
	}

	struct form_entry entry = {
		.value = value_of(form, key, word + keyword_length(word)),
		.member = (char *)request + key->offset,
		.key = key,
		.form = form,
	};

	if (!entry.value)
		return abort_request("Invalid input", word);
	if (!key->read(&entry))
		return cli_error("Invalid %s value: %s", key->keyword.name, entry.value);
	return 0;
}

int form_fill(struct form *form, struct words words, void *request)
{
	for (size_t i = 0; i < words.count; i++)
		if (read_word(form, words.items[i], request) < 0)
			return -1;
	return 0;
}
