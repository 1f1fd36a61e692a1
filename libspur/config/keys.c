#include "config/keys.h"

#include <string.h>

#include "base/text.h"
#include "config/loader.h"
#include "config/values.h"

const struct key *key_find(const struct key *table, const char *name)
{
	KEYS_FOREACH (key, table) {
		/* Every command looks up every line, and few keys share a first letter. */
		if ((key->name[0] ^ name[0]) & ~('a' ^ 'A') || strcasecmp(key->name, name) != 0)
			continue;
		return key->class == KEY_ALIAS ? key_find(table, key->text) : key;
	}
	return NULL;
}

const char *key_nearest(const struct key *table, const char *name)
{
	struct spelling spelling = { .word = name };

	KEYS_FOREACH (key, table)
		if (key->class != KEY_OBSOLETE)
			spelling_offer(&spelling, key->name);
	return spelling.best;
}

const struct key *key_require(const struct key *table, const char *name, const char *what,
			      const struct place *place, struct error *err)
{
	const struct key *key = key_find(table, name);
	const char *nearest = key ? NULL : key_nearest(table, name);

	if (nearest)
		place_refuse(err, place, "%.60s is not %s: did you mean %s?", name, what, nearest);
	else if (!key)
		place_refuse(err, place,
			     "%.60s is not %s: remove it, or see the manual for its name", name,
			     what);
	return key;
}

static bool is_harmless(const struct key *key, const char *value)
{
	size_t length = value ? strlen(value) : 0;

	for (const char *item = key->fallback; item && length;) {
		const char *end = strchrnul(item, ',');

		if ((size_t)(end - item) == length && strncasecmp(item, value, length) == 0)
			return true;
		item = *end ? end + 1 : NULL;
	}
	return value && !*value;
}

static int refuse_unimplemented(const struct key *key, struct error *err)
{
	if (!key->fallback)
		return error_set(err, EINVAL, "Spur does not implement %s: remove it", key->text);
	return error_set(err, EINVAL, "Spur does not implement %s: remove it, or set it to %.*s",
			 key->text, (int)strcspn(key->fallback, ","), key->fallback);
}

static int assign(const struct assignment *assignment, struct error *err)
{
	const struct key *key = assignment->key;

	if (key->class == KEY_USED)
		return key->type->read(assignment, err);
	if (key->class == KEY_REFUSED)
		return is_harmless(key, assignment->value) ? 0 : refuse_unimplemented(key, err);
	place_note(&assignment->loader->config->notes, assignment->place, "%s is not used: %s",
		   key->name, key->text);
	return 0;
}

int key_assign(const struct assignment *assignment, struct error *err)
{
	const struct place *place = assignment->place;
	const char *value = assignment->value;

	if (assign(assignment, err) == 0)
		return 0;
	/* The word at fault in a list has named itself already. */
	if (err->code != EINVAL ||
	    (assignment->key->type && assignment->key->type->read == words_value.read))
		return -1;
	return place_refuse(err, place, "%s%s%.80s: %s", assignment->key->name, value ? "=" : "",
			    text_or(value, ""), err->text);
}

int keys_assign_line(struct loader *loader, const struct key *table, const char *what,
		     const struct line *line, void *target, struct error *err)
{
	VEC_FOREACH (pair, &line->pairs) {
		const struct key *key = key_require(table, pair->key, what, &line->place, err);
		struct assignment assignment = { loader, &line->place, key, pair->value, target };

		if (!key || key_assign(&assignment, err) < 0)
			return -1;
	}
	return 0;
}

uint64_t key_number(const struct key *key, const void *target)
{
	return field_number(&(struct field){ .offset = key->offset, .size = key->size }, target);
}

void key_set_number(const struct key *key, void *target, uint64_t number)
{
	field_set_number(&(struct field){ .offset = key->offset, .size = key->size }, target,
			 number);
}
