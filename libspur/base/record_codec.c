/*
 * A record is a run of items. An item opens with a varint, TAG * 2 + SIZED, and goes on with a
 * varint if SIZED is 0, or with a varint length and that many bytes. A list repeats its tag.
 */
#include <string.h>

#include "base/record.h"

enum {
	LONGEST_VARINT = 10,
	/* An empty item of two bytes can cost a whole struct, so decoding has a budget. */
	MOST_GROWTH = 32,
	SMALL_BUDGET = 16 << 20,
};

static size_t format_varint(char bytes[LONGEST_VARINT], uint64_t number)
{
	size_t size = 0;

	for (; number >= 0x80; number >>= 7)
		bytes[size++] = (char)(number | 0x80);
	bytes[size++] = (char)number;
	return size;
}

static void put_head(struct buffer *out, const struct field *field, bool sized, uint64_t number)
{
	char *room = buffer_reserve(out, (size_t)2 * LONGEST_VARINT);

	if (!room)
		return;

	size_t size = format_varint(room, 2 * field->tag + sized);

	buffer_resize(out, out->size + size + format_varint(room + size, number));
}

static void put_bytes(struct buffer *out, const struct field *field, const void *data, size_t size)
{
	put_head(out, field, true, size);
	buffer_append(out, data, size);
}

/* The length comes first but is known last: guess one byte, and make room if it takes more. */
static void put_record(struct buffer *out, const struct field *field, const void *record)
{
	char length[LONGEST_VARINT];

	put_head(out, field, true, 0);

	size_t start = out->size;

	record_encode(field->inner, record, out);

	size_t size = out->size - start, extra = format_varint(length, size) - 1;

	if (!buffer_reserve(out, extra))
		return;
	if (extra)
		memmove(out->data + start + extra, out->data + start, size);
	memcpy(out->data + start - 1, length, extra + 1);
	buffer_resize(out, out->size + extra);
}

static void put_field(struct buffer *out, const struct field *field, const void *record)
{
	const void *member = field_member(field, record);
	const struct buffer *bytes = member;
	const struct vec *list = member;

	switch (field->type) {
	case FIELD_BOOL:
	case FIELD_NUMBER:
	case FIELD_OPTIONAL:
		put_head(out, field, false, field_number(field, record));
		break;
	case FIELD_DIGEST:
		put_bytes(out, field, member, field->size);
		break;
	case FIELD_STRING:
		put_bytes(out, field, *(char *const *)member, strlen(*(char *const *)member));
		break;
	case FIELD_BYTES:
		put_bytes(out, field, bytes->data, bytes->size);
		break;
	case FIELD_NUMBERS:
		VEC_FOREACH (number, (const struct numbers *)member)
			put_head(out, field, false, *number);
		break;
	case FIELD_STRINGS:
		VEC_FOREACH (text, (const struct strings *)member)
			put_bytes(out, field, *text, strlen(*text));
		break;
	case FIELD_RECORD:
		put_record(out, field, *(void *const *)member);
		break;
	case FIELD_LIST:
		for (size_t i = 0; i < list->count; i++)
			put_record(out, field, (const char *)list->items + i * field->inner->size);
	}
}

void record_encode(const struct record_type *type, const void *record, struct buffer *out)
{
	FIELDS_FOREACH (field, type)
		if (field_is_set(field, record))
			put_field(out, field, record);
}

struct item {
	uint64_t tag, number;
	bool sized;
	struct span bytes;
};

struct decoder {
	size_t budget; /* bytes that lists may still take */
	struct error *err;
};

static bool take_varint(struct span *rest, uint64_t *number)
{
	*number = 0;
	for (unsigned shift = 0; shift < 64 && rest->size > 0; shift += 7) {
		uint8_t byte = *rest->data++;

		rest->size--;
		*number |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return true;
	}
	return false;
}

static bool take_item(struct span *rest, struct item *item)
{
	uint64_t head;

	if (!take_varint(rest, &head) || !take_varint(rest, &item->number))
		return false;
	item->tag = head / 2;
	item->sized = head % 2;
	item->bytes = (struct span){ rest->data, item->sized ? item->number : 0 };
	if (item->bytes.size > rest->size)
		return false;
	rest->data += item->bytes.size;
	rest->size -= item->bytes.size;
	return true;
}

static const struct field *find_field(const struct record_type *type, uint64_t tag)
{
	if (tag - 1 < type->field_count && type->fields[tag - 1].tag == tag)
		return &type->fields[tag - 1];
	FIELDS_FOREACH (field, type)
		if (field->tag == tag)
			return field;
	return NULL;
}

static bool item_suits(const struct item *item, const struct field *field)
{
	switch (field->type) {
	case FIELD_BOOL:
		return !item->sized && item->number <= 1;
	case FIELD_NUMBER:
	case FIELD_OPTIONAL:
		return !item->sized && item->number <= UINT64_MAX >> (64 - 8 * field->size);
	case FIELD_NUMBERS:
		return !item->sized && item->number <= UINT32_MAX;
	case FIELD_DIGEST:
		return item->bytes.size == field->size;
	case FIELD_STRING:
	case FIELD_STRINGS:
		return item->sized && !memchr(item->bytes.data, '\0', item->bytes.size);
	default:
		return item->sized;
	}
}

static int decode(struct decoder *decoder, const struct record_type *type, void *record,
		  struct span bytes);

static int check_memory(struct decoder *decoder, bool enough)
{
	return enough ? 0 : error_code(decoder->err, ENOMEM);
}

static int decode_nested(struct decoder *decoder, const struct record_type *type, void **pointer,
			 struct span bytes)
{
	if (!*pointer && !(*pointer = record_new(type)))
		return error_code(decoder->err, ENOMEM);
	return decode(decoder, type, *pointer, bytes);
}

static int decode_listed(struct decoder *decoder, const struct record_type *type, struct vec *list,
			 struct span bytes)
{
	if (__builtin_sub_overflow(decoder->budget, type->size, &decoder->budget))
		return error_set(decoder->err, SLURM_PROTOCOL_INSANE_MSG_LENGTH,
				 "too many %s records", type->name);

	void *record = vec_grow(list, type->size);

	if (!record)
		return error_code(decoder->err, ENOMEM);
	record_init(type, record);
	return decode(decoder, type, record, bytes);
}

static int decode_field(struct decoder *decoder, const struct field *field, void *record,
			const struct item *item)
{
	void *member = field_member(field, record);
	struct span bytes = item->bytes;

	switch (field->type) {
	case FIELD_DIGEST:
		memcpy(member, bytes.data, bytes.size);
		return 0;
	case FIELD_STRING:
		free(EXCHANGE(*(char **)member, strndup(bytes.data, bytes.size)));
		return check_memory(decoder, *(char **)member);
	case FIELD_BYTES:
		buffer_append(member, bytes.data, bytes.size);
		return check_memory(decoder, !((struct buffer *)member)->failed);
	case FIELD_NUMBERS:
		return check_memory(decoder, numbers_add(member, item->number) == 0);
	case FIELD_STRINGS:
		return check_memory(decoder, strings_add_part(member, bytes.data, bytes.size) == 0);
	case FIELD_RECORD:
		return decode_nested(decoder, field->inner, member, bytes);
	case FIELD_LIST:
		return decode_listed(decoder, field->inner, member, bytes);
	default:
		field_set_number(field, record, item->number);
		return 0;
	}
}

static int decode(struct decoder *decoder, const struct record_type *type, void *record,
		  struct span bytes)
{
	for (struct item item; bytes.size > 0;) {
		if (!take_item(&bytes, &item))
			return error_set(decoder->err, ESLURM_PROTOCOL_INCOMPLETE_PACKET,
					 "a %s record is cut short", type->name);

		const struct field *field = find_field(type, item.tag);

		if (!field)
			continue;
		if (!item_suits(&item, field))
			return error_set(decoder->err, ESLURM_PROTOCOL_INCOMPLETE_PACKET,
					 "a %s record has a malformed %s", type->name, field->name);
		if (decode_field(decoder, field, record, &item) < 0)
			return -1;
	}
	return 0;
}

int record_decode(const struct record_type *type, void *record, struct span bytes,
		  struct error *err)
{
	struct decoder decoder = { .budget = SMALL_BUDGET + MOST_GROWTH * bytes.size, .err = err };

	return decode(&decoder, type, record, bytes);
}
