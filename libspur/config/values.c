#include "config/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/hostlist.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "config/loader.h"

int value_store_text(const struct assignment *assignment, char *text, struct error *err)
{
	char **member = key_member(assignment->key, assignment->target);

	free(EXCHANGE(*member, text));
	return text ? 0 : error_code(err, ENOMEM);
}

int value_check_name(const char *name, const char *punctuation, struct error *err)
{
	if (!*name || strlen(name) > HOSTLIST_LONGEST_NAME)
		return error_set(err, EINVAL, "a name has 1 to %d characters",
				 HOSTLIST_LONGEST_NAME);
	for (; *name; name++)
		if (!isascii(*name) || (!isalnum(*name) && !strchr(punctuation, *name)))
			return error_set(err, EINVAL,
					 "a name has only letters, digits and any of %s",
					 punctuation);
	return 0;
}

static int read_text(const struct assignment *assignment, struct error *err)
{
	/* Each node has a copy of its texts. */
	enum { LONGEST_TEXT = 4096 };

	if (!assignment->value)
		return error_set(err, EINVAL, "it needs a value");
	if (strlen(assignment->value) > LONGEST_TEXT)
		return error_set(err, EINVAL, "shorten it to %d bytes", LONGEST_TEXT);
	return value_store_text(assignment, strdup(assignment->value), err);
}

static void show_text(struct buffer *out, const struct key *key, const void *target)
{
	buffer_puts(out, text_or(*(char **)key_member(key, target), "(null)"));
}

const struct value_type text_value = { read_text, show_text };

static int read_names(const struct assignment *assignment, struct error *err)
{
	SCOPED(strings) names = { 0 };

	if (strchr(assignment->value, '='))
		return error_set(err, EINVAL,
				 "expected names joined by commas, with none at the end");
	if (strings_split(&names, assignment->value, ", \t") < 0)
		return error_code(err, ENOMEM);
	return value_store_text(assignment, strings_join(&names, ","), err);
}

const struct value_type names_value = { read_names, show_text };

static int read_path(const struct assignment *assignment, struct error *err)
{
	const char *path = text_or(assignment->value, "");

	if (!*path || strchr("~$'", *path))
		return error_set(err, EINVAL, "write the path in full: no shell reads this file");
	if (*path == '/')
		return read_text(assignment, err);
	return value_store_text(assignment, text_format("%s/%s", assignment->loader->folder, path),
				err);
}

const struct value_type path_value = { read_path, show_text };

static uint64_t all_bits(const struct key *key)
{
	return UINT64_MAX >> (64 - 8 * key->size);
}

static bool is_unlimited(const char *text)
{
	return !strcasecmp(text, "UNLIMITED") || !strcasecmp(text, "INFINITE") ||
	       text_equal(text, "-1");
}

static int read_number(const struct assignment *assignment, struct error *err)
{
	const struct key *key = assignment->key;
	/* The two highest values of each width are Slurm's NO_VAL and INFINITE. */
	uint64_t most = key->most ? key->most : all_bits(key) - 2, number;

	if (!text_to_number(text_or(assignment->value, ""), most, &number) || number < key->least)
		return error_set(err, EINVAL, "expected a number from %" PRIu64 " to %" PRIu64 "%s",
				 key->least, most,
				 key->type == &limit_value ? ", or UNLIMITED" : "");
	key_set_number(key, assignment->target, number);
	return 0;
}

static void show_number(struct buffer *out, const struct key *key, const void *target)
{
	uint64_t number = key_number(key, target);

	if (key->type == &limit_value && number == all_bits(key))
		buffer_puts(out, "UNLIMITED");
	else
		buffer_printf(out, "%" PRIu64, number);
}

const struct value_type number_value = { read_number, show_number };

static int read_limit(const struct assignment *assignment, struct error *err)
{
	if (!is_unlimited(text_or(assignment->value, "")))
		return read_number(assignment, err);
	key_set_number(assignment->key, assignment->target, all_bits(assignment->key));
	return 0;
}

const struct value_type limit_value = { read_limit, show_number };

static int read_minutes(const struct assignment *assignment, struct error *err)
{
	uint32_t minutes;

	if (!duration_parse_minutes(assignment->value, &minutes))
		return error_set(err, EINVAL, "expected minutes, [DAYS-]HH:MM:SS or UNLIMITED");
	key_set_number(assignment->key, assignment->target, minutes);
	return 0;
}

static void show_minutes(struct buffer *out, const struct key *key, const void *target)
{
	duration_put(out, duration_from_minutes(key_number(key, target)));
}

const struct value_type minutes_value = { read_minutes, show_minutes };

static int read_megabytes(const struct assignment *assignment, struct error *err)
{
	const struct key *key = assignment->key;
	uint64_t megabytes = 0;

	if (!is_unlimited(assignment->value) &&
	    (!text_to_megabytes(assignment->value, &megabytes) || megabytes > all_bits(key) - 2))
		return error_set(err, EINVAL, "expected MiB, or a whole number with K, M, G or T");
	key_set_number(key, assignment->target, megabytes ? megabytes | key->bits : 0);
	return 0;
}

/* DefMemPerCPU and DefMemPerNode share a member, and only the one in force is shown. */
static void show_megabytes(struct buffer *out, const struct key *key, const void *target)
{
	uint64_t megabytes = key_number(key, target);

	if ((megabytes & MEM_PER_CPU) != key->bits)
		return;
	if (megabytes)
		buffer_printf(out, "%" PRIu64, (uint64_t)(megabytes & ~MEM_PER_CPU));
	else
		buffer_puts(out, "UNLIMITED");
}

const struct value_type megabytes_value = { read_megabytes, show_megabytes };

const char *choice_name(const struct choice *choices, uint64_t value)
{
	while (choices->name && choices->value != value)
		choices++;
	return choices->name;
}

const struct choice *choice_parse(const struct choice *choices, const char *text, struct error *err)
{
	SCOPED(buffer) names = { 0 };

	for (const struct choice *choice = choices; choice->name; choice++)
		if (strcasecmp(choice->name, text) == 0)
			return choice;
	for (const struct choice *choice = choices; choice->name; choice++)
		buffer_printf(&names, "%s%s", names.size ? ", " : "", choice->name);
	error_set(err, EINVAL, "expected one of %s", buffer_text(&names));
	return NULL;
}

static int read_choice(const struct assignment *assignment, struct error *err)
{
	const struct choice *choice =
		choice_parse(assignment->key->choices, text_or(assignment->value, ""), err);

	if (!choice)
		return -1;
	key_set_number(assignment->key, assignment->target, choice->value);
	return 0;
}

static void show_choice(struct buffer *out, const struct key *key, const void *target)
{
	buffer_puts(out, text_or(choice_name(key->choices, key_number(key, target)), "(null)"));
}

const struct value_type choice_value = { read_choice, show_choice };

static void set_flag(const struct assignment *assignment, bool on)
{
	const struct key *key = assignment->key;
	uint64_t bits = key->bits ? key->bits : 1, number = key_number(key, assignment->target);

	key_set_number(key, assignment->target, on ? number | bits : number & ~bits);
}

static int read_yes_no(const struct assignment *assignment, struct error *err)
{
	static const struct choice answers[] = {
		{ "yes", 1 }, { "no", 0 }, { "true", 1 }, { "false", 0 },
		{ "1", 1 },   { "0", 0 },  { NULL, 0 },
	};
	const struct choice *answer = choice_parse(answers, assignment->value, err);

	if (!answer)
		return -1;
	set_flag(assignment, answer->value);
	return 0;
}

/* In the manner of the key's default: "no" or "0". */
static void show_yes_no(struct buffer *out, const struct key *key, const void *target)
{
	if (key->fallback && isdigit((unsigned char)key->fallback[0]))
		show_number(out, key, target);
	else
		buffer_puts(out, key_number(key, target) & (key->bits ?: 1) ? "yes" : "no");
}

const struct value_type yes_no_value = { read_yes_no, show_yes_no };

static int read_flag(const struct assignment *assignment, struct error *err)
{
	if (assignment->value)
		return error_set(err, EINVAL, "it takes no value: write it alone, or remove it");
	set_flag(assignment, true);
	return 0;
}

const struct value_type flag_value = { read_flag, NULL };

static int read_duration(const struct assignment *assignment, struct error *err)
{
	int64_t seconds;

	if (!duration_parse(assignment->value, &seconds))
		return error_set(err, EINVAL, "expected a time such as 30, 1:30:00 or 2-0");
	key_set_number(assignment->key, assignment->target, seconds >= NO_VAL ? 0 : seconds);
	return 0;
}

static void show_duration(struct buffer *out, const struct key *key, const void *target)
{
	duration_put(out, (int64_t)key_number(key, target));
}

const struct value_type duration_value = { read_duration, show_duration };

static int read_preempt_mode(const struct assignment *assignment, struct error *err)
{
	uint16_t mode;

	if (!preempt_mode_parse(assignment->value, &mode))
		return error_set(
			err, EINVAL,
			"expected one of OFF, CANCEL, REQUEUE and SUSPEND, perhaps with GANG or WITHIN");
	if ((mode & PREEMPT_MODE_GANG) && !(mode & ~PREEMPT_MODE_GANG))
		return error_set(err, EINVAL,
				 "Spur lacks time slicing: GANG only goes with preemption");
	key_set_number(assignment->key, assignment->target, mode);
	return 0;
}

static void show_preempt_mode(struct buffer *out, const struct key *key, const void *target)
{
	preempt_mode_put(out, key_number(key, target));
}

const struct value_type preempt_mode_value = { read_preempt_mode, show_preempt_mode };

static int read_real(const struct assignment *assignment, struct error *err)
{
	const char *text = text_or(assignment->value, "");
	uint64_t most = assignment->key->most ? assignment->key->most : UINT32_MAX;
	char *end;
	double number = strtod(text, &end);

	if (end == text || *end || !(number >= 0 && number <= (double)most))
		return error_set(err, EINVAL, "expected a number from 0 to %" PRIu64, most);
	*(double *)key_member(assignment->key, assignment->target) = number;
	return 0;
}

static void show_real(struct buffer *out, const struct key *key, const void *target)
{
	buffer_printf(out, "%g", *(const double *)key_member(key, target));
}

const struct value_type real_value = { read_real, show_real };

static int assign_word(const struct assignment *list, char *value, struct error *err)
{
	const struct key *table = list->key->words;
	const char *name = strsep(&value, "=");
	struct assignment word = { list->loader, list->place, key_find(table, name), value,
				   list->target };

	if (word.key)
		return key_assign(&word, err);

	const char *nearest = key_nearest(table, name);
	AUTO_FREE char *complaint = text_format(
		"%.60s is not a word of %s: %s%s%s", name, list->key->name,
		nearest ? "did you mean " : "remove it", text_or(nearest, ""), nearest ? "?" : "");

	if (!complaint)
		return error_code(err, ENOMEM);
	if (list->key->type != &words_value)
		return place_refuse(err, list->place, "%s", complaint);
	place_note(&list->loader->config->notes, list->place, "%s", complaint);
	return 0;
}

static int read_words(const struct assignment *assignment, struct error *err)
{
	enum { MOST_WORDS = 256 };
	SCOPED(strings) words = { 0 };

	if (strings_split(&words, assignment->value, ", \t") < 0)
		return error_code(err, ENOMEM);
	if (words.count > MOST_WORDS)
		return place_refuse(err, assignment->place, "%s may have at most %d words",
				    assignment->key->name, MOST_WORDS);
	VEC_FOREACH (word, &words)
		if (assign_word(assignment, *word, err) < 0)
			return -1;
	return 0;
}

const struct value_type words_value = { read_words, NULL };

/* Names the flags that are set, by the first words that cover them. */
static void show_flags(struct buffer *out, const struct key *key, const void *target)
{
	uint64_t shown = 0;

	KEYS_FOREACH (word, key->words) {
		if (word->type != &flag_value || word->bits & shown ||
		    (key_number(word, target) & word->bits) != word->bits)
			continue;
		buffer_printf(out, "%s%s", shown ? "," : "", word->name);
		shown |= word->bits;
	}
	if (!shown)
		buffer_puts(out, "none");
}

const struct value_type known_words_value = { read_words, show_flags };
const struct value_type known_settings_value = { read_words, NULL };

static int read_nothing(const struct assignment *assignment, struct error *err)
{
	return 0;
}

const struct value_type later_value = { read_nothing, NULL };

static int read_borrowed(const struct assignment *assignment, struct error *err)
{
	*(const char **)key_member(assignment->key, assignment->target) = assignment->value;
	return 0;
}

const struct value_type borrowed_value = { read_borrowed, NULL };
