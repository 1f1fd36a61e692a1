/* Making, copying and freeing records. record_codec.c turns them into bytes and back. */
#include "base/record.h"

#include <string.h>

#include "base/integer.h"

uint64_t field_number(const struct field *field, const void *record)
{
	return integer_read(field_member(field, record), field->size);
}

void field_set_number(const struct field *field, void *record, uint64_t number)
{
	integer_write(field_member(field, record), field->size, number);
}

/* NO_VAL8, NO_VAL16, NO_VAL or NO_VAL64. */
static uint64_t no_value(const struct field *field)
{
	return integer_infinite(field->size) - 1;
}

bool field_is_set(const struct field *field, const void *record)
{
	const void *member = field_member(field, record);

	switch (field->type) {
	case FIELD_BOOL:
	case FIELD_NUMBER:
		return field_number(field, record) != 0;
	case FIELD_OPTIONAL:
		return field_number(field, record) != no_value(field);
	case FIELD_DIGEST:
		return digest_is_set(member);
	case FIELD_STRING:
	case FIELD_RECORD:
		return *(void *const *)member != NULL;
	case FIELD_BYTES:
		return ((const struct buffer *)member)->size > 0;
	default:
		return ((const struct vec *)member)->count > 0;
	}
}

void record_init(const struct record_type *type, void *record)
{
	memset(record, 0, type->size);
	FIELDS_FOREACH (field, type)
		if (field->type == FIELD_OPTIONAL)
			field_set_number(field, record, no_value(field));
}

static void release_list(const struct record_type *type, struct vec *list)
{
	for (size_t i = 0; i < list->count; i++)
		record_clear(type, (char *)list->items + i * type->size);
	vec_release(list);
}

/* Leaves the member safe to release again. */
static void release_member(const struct field *field, void *member)
{
	switch (field->type) {
	case FIELD_STRING:
		free(TAKE(*(char **)member));
		break;
	case FIELD_BYTES:
		buffer_clear(member);
		break;
	case FIELD_NUMBERS:
		numbers_clear(member);
		break;
	case FIELD_STRINGS:
		strings_clear(member);
		break;
	case FIELD_RECORD:
		record_free(field->inner, TAKE(*(void **)member));
		break;
	case FIELD_LIST:
		release_list(field->inner, member);
		break;
	default:
		break;
	}
}

void record_clear(const struct record_type *type, void *record)
{
	FIELDS_FOREACH (field, type)
		release_member(field, field_member(field, record));
	record_init(type, record);
}

void *record_new(const struct record_type *type)
{
	void *record = malloc(type->size);

	if (record)
		record_init(type, record);
	return record;
}

void record_free(const struct record_type *type, void *record)
{
	if (record)
		record_clear(type, record);
	free(record);
}

static int copy_bytes(struct buffer *to, const struct buffer *from)
{
	buffer_append(to, from->data, from->size);
	return to->failed ? -1 : 0;
}

static int copy_numbers(struct numbers *to, const struct numbers *from)
{
	VEC_FOREACH (number, from)
		if (numbers_add(to, *number) < 0)
			return -1;
	return 0;
}

static int copy_strings(struct strings *to, const struct strings *from)
{
	VEC_FOREACH (text, from)
		if (strings_add(to, *text) < 0)
			return -1;
	return 0;
}

static int copy_list(const struct record_type *type, struct vec *to, const struct vec *from)
{
	for (size_t i = 0; i < from->count; i++) {
		void *item = vec_grow(to, type->size);

		if (!item)
			return -1;
		record_init(type, item);
		if (record_merge(type, item, (const char *)from->items + i * type->size) < 0)
			return -1;
	}
	return 0;
}

static int copy_member(const struct field *field, void *to, const void *from)
{
	switch (field->type) {
	case FIELD_STRING:
		*(char **)to = strdup(*(char *const *)from);
		return *(char **)to ? 0 : -1;
	case FIELD_BYTES:
		return copy_bytes(to, from);
	case FIELD_NUMBERS:
		return copy_numbers(to, from);
	case FIELD_STRINGS:
		return copy_strings(to, from);
	case FIELD_RECORD:
		*(void **)to = record_copy(field->inner, *(void *const *)from);
		return *(void **)to ? 0 : -1;
	case FIELD_LIST:
		return copy_list(field->inner, to, from);
	default:
		memcpy(to, from, field->size);
		return 0;
	}
}

int record_merge(const struct record_type *type, void *record, const void *changes)
{
	FIELDS_FOREACH (field, type) {
		if (!field_is_set(field, changes))
			continue;
		release_member(field, field_member(field, record));
		if (copy_member(field, field_member(field, record), field_member(field, changes)) <
		    0)
			return -1;
	}
	return 0;
}

void *record_copy(const struct record_type *type, const void *record)
{
	void *copy = record_new(type);

	if (copy && record_merge(type, copy, record) < 0) {
		record_free(type, copy);
		return NULL;
	}
	return copy;
}

size_t record_text_size(const struct record_type *type, const void *record)
{
	size_t size = 0;

	FIELDS_FOREACH (field, type) {
		const void *member = field_member(field, record);

		if (field->type == FIELD_STRING && field_is_set(field, record))
			size += strlen(*(char *const *)member) + 1;
		if (field->type == FIELD_RECORD && field_is_set(field, record))
			size += record_text_size(field->inner, *(void *const *)member);
		if (field->type == FIELD_STRINGS)
			VEC_FOREACH (text, (const struct strings *)member)
				size += strlen(*text) + 1;
	}
	return size;
}
