#include "common/json_fields.h"

#include <slurm/slurm.h>

#include "base/cleanup.h"
#include "base/integer.h"
#include "base/text.h"
#include "base/vec.h"
#include "common/id_cache.h"

void json_put(json_t *object, const char *path, json_t *value)
{
	for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
		json_t *inner = json_object_getn(object, path, dot - path);

		if (!inner) {
			inner = json_object();
			must_succeed(json_object_setn_new_nocheck(object, path, dot - path, inner));
		}
		object = inner;
	}
	must_succeed(json_object_set_new_nocheck(object, path, value));
}

void json_push(json_t *array, json_t *value)
{
	must_succeed(json_array_append_new(array, value));
}

json_t *json_from_fields(const struct json_field *fields, size_t count, const void *record)
{
	json_t *object = MUST(json_object());

	for (const struct json_field *field = fields; field < fields + count; field++)
		json_put(object, field->path,
			 field->make((const char *)record + field->offset, field));
	return object;
}

/* The size of the UTF-8 character at text, or 0 if it is malformed, overlong or a surrogate. */
static size_t character_size(const unsigned char *text)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };

	if (text[0] < 0x80)
		return 1;
	if (text[0] < 0xc0 || text[0] >= 0xf8)
		return 0;

	size_t size = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
	uint32_t code = text[0] & (0x7f >> size);

	for (size_t i = 1; i < size; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	return code >= least[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size :
											     0;
}

json_t *json_from_text(const char *text)
{
	SCOPED(buffer) mended = { 0 };
	json_t *string = json_string(text_or(text, ""));

	if (string)
		return string;
	while (!text_is_empty(text)) {
		size_t size = character_size((const unsigned char *)text);

		if (size)
			buffer_append(&mended, text, size);
		else
			buffer_puts(&mended, "\uFFFD");
		text += size ?: 1;
	}
	return MUST(mended.failed ? NULL : json_string(buffer_text(&mended)));
}

json_t *json_from_pieces(const char *text, const char *separators)
{
	SCOPED(strings) pieces = { 0 };
	json_t *array = MUST(json_array());

	must_succeed(strings_split(&pieces, text, separators));
	VEC_FOREACH (piece, &pieces)
		json_push(array, json_from_text(*piece));
	return array;
}

json_t *json_from_flags(uint64_t bits, const struct json_flag *flags)
{
	json_t *array = MUST(json_array());

	for (; flags->name; flags++)
		if ((bits & flags->mask) == flags->value)
			json_push(array, json_from_text(flags->name));
	return array;
}

json_t *json_from_integer(uint64_t number)
{
	return MUST(json_integer((json_int_t)number));
}

json_t *json_from_optional(uint64_t number)
{
	json_t *object = MUST(json_object());
	bool is_set = number < NO_VAL64;

	json_put(object, "set", json_boolean(is_set));
	json_put(object, "infinite", json_boolean(number == INFINITE64));
	json_put(object, "number", json_from_integer(is_set ? number : 0));
	return object;
}

json_t *json_make_text(const void *member, const struct json_field *field)
{
	return json_from_text(*(const char *const *)member);
}

json_t *json_make_list(const void *member, const struct json_field *field)
{
	return json_from_pieces(*(const char *const *)member, ",");
}

json_t *json_make_integer(const void *member, const struct json_field *field)
{
	return json_from_integer(integer_read(member, field->size));
}

json_t *json_make_optional(const void *member, const struct json_field *field)
{
	uint64_t number = integer_read(member, field->size);
	uint64_t infinite = integer_infinite(field->size);

	return json_from_optional(number == infinite	 ? INFINITE64 :
				  number == infinite - 1 ? NO_VAL64 :
							   number);
}

json_t *json_make_boolean(const void *member, const struct json_field *field)
{
	uint64_t number = integer_read(member, field->size);

	return json_boolean(number && number != integer_infinite(field->size) - 1);
}

json_t *json_make_flags(const void *member, const struct json_field *field)
{
	return json_from_flags(integer_read(member, field->size), field->flags);
}

json_t *json_make_user(const void *member, const struct json_field *field)
{
	uint32_t uid = *(const uint32_t *)member;

	return json_from_text(uid == NO_VAL ? "" : id_cache_user(uid));
}

json_t *json_make_memory_per_cpu(const void *member, const struct json_field *field)
{
	uint64_t size = *(const uint64_t *)member;

	return json_from_optional(size < NO_VAL64 && (size & MEM_PER_CPU) ? size & ~MEM_PER_CPU :
									    NO_VAL64);
}

json_t *json_make_memory_per_node(const void *member, const struct json_field *field)
{
	uint64_t size = *(const uint64_t *)member;

	return json_from_optional(size < NO_VAL64 && (size & MEM_PER_CPU) ? NO_VAL64 : size);
}

json_t *json_make_empty_object(const void *member, const struct json_field *field)
{
	return MUST(json_object());
}

json_t *json_make_empty_array(const void *member, const struct json_field *field)
{
	return MUST(json_array());
}

json_t *json_make_zero(const void *member, const struct json_field *field)
{
	return json_from_integer(0);
}
