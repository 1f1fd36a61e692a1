#include "spurrestd/json_input.h"

#include <inttypes.h>
#include <slurm/slurm.h>

#include "base/integer.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"

const struct json_inputs no_inputs = { "nothing" };

void *json_reader_keep(struct json_reader *reader, void *block)
{
	VEC_MUST_ADD(&reader->blocks, MUST(block));
	return block;
}

void json_reader_clear(struct json_reader *reader)
{
	VEC_FOREACH (block, &reader->blocks)
		free(*block);
	vec_release(&reader->blocks);
}

int json_slot_expect(struct error *err, const char *what)
{
	return error_set(err, ESLURM_REST_FAIL_PARSING, "expected %s", what);
}

/* Objects */

static int check_known(const char *name, const struct json_inputs *inputs, struct error *err)
{
	struct spelling spelling = { .word = name };

	for (size_t i = 0; i < inputs->count; i++) {
		if (text_equal(inputs->rows[i].name, name))
			return 0;
		spelling_offer(&spelling, inputs->rows[i].name);
	}
	return error_set(err, ESLURM_REST_FAIL_PARSING, "unknown field \"%.100s\"%s%s", name,
			 spelling.best ? ": try " : "", text_or(spelling.best, ""));
}

int json_read(struct json_reader *reader, const json_t *object, const struct json_inputs *inputs,
	      void *record, struct error *err)
{
	const char *name;
	json_t *value;

	if (!json_is_object(object))
		return json_slot_expect(err, "an object");
	json_object_foreach((json_t *)object, name,
			    value) if (check_known(name, inputs, err) < 0) return -1;
	for (size_t i = 0; i < inputs->count; i++) {
		const struct json_input *input = &inputs->rows[i];
		struct json_slot slot = { reader, input, json_object_get(object, input->name),
					  record, (char *)record + input->offset };

		if (slot.value && !json_is_null(slot.value) && input->type->read(&slot, err) < 0)
			return error_wrap(err, "%s", input->name);
	}
	return 0;
}

static int read_object(const struct json_slot *slot, struct error *err)
{
	return json_read(slot->reader, slot->value, slot->input->inputs, slot->member, err);
}
const struct input_type object_input = { read_object };

static int read_refused(const struct json_slot *slot, struct error *err)
{
	const json_t *value = slot->value;

	if (json_is_false(value) || json_is_false(json_object_get(value, "set")) ||
	    (json_is_string(value) && json_string_length(value) == 0) ||
	    (json_is_array(value) && json_array_size(value) == 0) ||
	    (json_is_object(value) && json_object_size(value) == 0))
		return 0;
	return error_set(err, ESLURM_NOT_SUPPORTED, "this field is not supported");
}
const struct input_type refused_input = { read_refused, "{\"description\":\"Not supported.\"}" };

/* Text */

static int read_text(const struct json_slot *slot, struct error *err)
{
	*(const char **)slot->member = json_string_value(slot->value);
	return json_is_string(slot->value) ? 0 : json_slot_expect(err, "a string");
}
const struct input_type text_input = { read_text, STRING_SCHEMA };

int json_slot_strings(const struct json_slot *slot, struct strings *strings, struct error *err)
{
	if (json_is_string(slot->value))
		must_succeed(strings_split(strings, json_string_value(slot->value), ","));
	else if (!json_is_array(slot->value))
		return json_slot_expect(err, "a list of strings");
	for (size_t i = 0; i < json_array_size(slot->value); i++) {
		const char *item = json_string_value(json_array_get(slot->value, i));

		if (!item)
			return json_slot_expect(err, "a list of strings");
		must_succeed(strings_add(strings, item));
	}
	return 0;
}

static int read_joined(const struct json_slot *slot, struct error *err)
{
	SCOPED(strings) items = { 0 };

	if (json_slot_strings(slot, &items, err) < 0)
		return -1;
	*(char **)slot->member = json_reader_keep(slot->reader, strings_join(&items, ","));
	return 0;
}
const struct input_type joined_input = { read_joined, LIST_SCHEMA };

static int read_strings(const struct json_slot *slot, struct error *err)
{
	SCOPED(strings) items = { 0 };

	/* A comma in an argument or a variable is no separator. */
	if (!json_is_array(slot->value))
		return json_slot_expect(err, "a list of strings");
	if (json_slot_strings(slot, &items, err) < 0)
		return -1;

	char **list = json_reader_keep(slot->reader, MUST_NEW_ARRAY(char *, items.count + 1));

	for (uint32_t i = 0; i < items.count; i++)
		list[i] = json_reader_keep(slot->reader, TAKE(items.items[i]));
	*(char ***)slot->member = list;
	*(uint32_t *)((char *)slot->record + slot->input->count_offset) = items.count;
	return 0;
}
const struct input_type strings_input = { read_strings, LIST_SCHEMA };

/* Numbers */

static int store(const struct json_slot *slot, uint64_t number)
{
	integer_write(slot->member, slot->input->size, number);
	return 0;
}

static int number_of(const json_t *value, uint64_t most, uint64_t *number, struct error *err)
{
	*number = json_integer_value(value);
	if (json_is_string(value) ? text_to_number(json_string_value(value), most, number) :
				    json_is_integer(value) && *number <= most)
		return 0;
	return error_set(err, ESLURM_REST_FAIL_PARSING,
			 "expected a whole number from 0 to %" PRIu64, most);
}

/* The two above it mean "not set" and "infinite". */
static uint64_t most_of(const struct json_slot *slot)
{
	return MIN(integer_infinite(slot->input->size) - 2, (uint64_t)INT64_MAX);
}

static int read_integer(const struct json_slot *slot, struct error *err)
{
	uint64_t number;

	return number_of(slot->value, most_of(slot), &number, err) < 0 ? -1 : store(slot, number);
}
const struct input_type integer_input = { read_integer, INTEGER_SCHEMA };

int json_slot_optional(const struct json_slot *slot, uint64_t most, uint64_t *number,
		       struct error *err)
{
	int is_set = -1, is_infinite = false;
	json_t *inner = NULL;

	if (!json_is_object(slot->value))
		return number_of(slot->value, most, number, err);
	if (json_unpack((json_t *)slot->value, "{s?bs?bs?o!}", "set", &is_set, "infinite",
			&is_infinite, "number", &inner) < 0)
		return json_slot_expect(err, "a number, or an object of set, infinite and number");
	*number = is_infinite ? INFINITE64 : NO_VAL64;
	if (is_infinite || !is_set || (is_set < 0 && !inner))
		return 0;
	return number_of(inner, most, number, err);
}

static int read_optional(const struct json_slot *slot, struct error *err)
{
	uint64_t number;

	if (json_slot_optional(slot, most_of(slot), &number, err) < 0)
		return -1;
	return number == NO_VAL64 ? 0 : store(slot, number);
}
const struct input_type optional_input = { read_optional, OPTIONAL_SCHEMA };

static int read_time(const struct json_slot *slot, struct error *err)
{
	const char *text = json_string_value(slot->value);
	uint64_t seconds;

	if (text && !text_to_number(text, INT64_MAX, &seconds))
		return date_parse(text, time(NULL), slot->input->bits, slot->member, err);
	if (json_slot_optional(slot, INT64_MAX, &seconds, err) < 0)
		return -1;
	if (seconds == INFINITE64)
		return json_slot_expect(err, "a time");
	return seconds == NO_VAL64 ? 0 : store(slot, seconds);
}
const struct input_type time_input = { read_time, "{\"oneOf\":[" INTEGER_SCHEMA "," STRING_SCHEMA
						  "," OPTIONAL_SCHEMA "]}" };

/* Truths and flags */

static int truth_of(const json_t *value, struct error *err)
{
	const char *text = text_or(json_string_value(value), "?");

	if (json_is_true(value) || strcasecmp(text, "true") == 0 || text_equal(text, "1"))
		return true;
	if (json_is_false(value) || strcasecmp(text, "false") == 0 || text_equal(text, "0"))
		return false;
	return json_slot_expect(err, "true or false");
}

static int read_boolean(const struct json_slot *slot, struct error *err)
{
	int truth = truth_of(slot->value, err);

	return truth < 0 ? -1 : store(slot, truth);
}
const struct input_type boolean_input = { read_boolean, BOOLEAN_SCHEMA };

static int read_bit(const struct json_slot *slot, struct error *err)
{
	int truth = truth_of(slot->value, err);

	return truth <= 0 ? truth :
			    store(slot, integer_read(slot->member, slot->input->size) |
						slot->input->bits);
}
const struct input_type bit_input = { read_bit, BOOLEAN_SCHEMA };

static int read_flags(const struct json_slot *slot, struct error *err)
{
	SCOPED(strings) names = { 0 };
	uint64_t bits = 0, settled = 0;

	if (json_slot_strings(slot, &names, err) < 0)
		return -1;
	VEC_FOREACH (name, &names) {
		const struct json_flag *flag = slot->input->flags;

		while (flag->name && strcasecmp(flag->name, *name) != 0)
			flag++;
		if (!flag->name)
			return error_set(err, ESLURM_DATA_FLAGS_INVALID,
					 "\"%.100s\" is unknown or not supported", *name);
		if ((bits ^ flag->value) & flag->mask & settled)
			return error_set(err, ESLURM_DATA_FLAGS_INVALID, "%s contradicts another",
					 *name);
		bits |= flag->value;
		settled |= flag->mask;
	}
	return names.count ? store(slot, bits) : 0;
}
const struct input_type flags_input = { read_flags, LIST_SCHEMA };

/* Names for numbers */

static int read_signal(const struct json_slot *slot, struct error *err)
{
	int signal;

	if (json_is_integer(slot->value))
		return read_integer(slot, err);
	if (!signal_parse(text_or(json_string_value(slot->value), "?"), &signal))
		return json_slot_expect(err, "a signal, such as SIGTERM");
	return store(slot, signal);
}
const struct input_type signal_input = { read_signal, STRING_SCHEMA };

static int read_user(const struct json_slot *slot, struct error *err)
{
	return json_is_string(slot->value) ?
		       user_parse(json_string_value(slot->value), slot->member, err) :
		       read_integer(slot, err);
}
const struct input_type user_input = { read_user, STRING_SCHEMA };

static int read_group(const struct json_slot *slot, struct error *err)
{
	return json_is_string(slot->value) ?
		       group_parse(json_string_value(slot->value), slot->member, err) :
		       read_integer(slot, err);
}
const struct input_type group_input = { read_group, STRING_SCHEMA };
