/*
 * Records: structs whose members are declared once, in a table that drives storing, sending,
 * copying and freeing them. docs/store.md describes the encoding.
 *
 *	#define RECORD struct point
 *	static const struct field point_fields[] = { FIELD(1, x), OPTIONAL(2, weight) };
 *	#undef RECORD
 *	DEFINE_RECORD(point);
 *
 * Tags are in stores and on the wire: never renumber or reuse one. A reader skips the tags that
 * it does not know, and a field that is absent is unset, so adding a field is one line.
 */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/cleanup.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/vec.h"

enum field_type {
	FIELD_BOOL,
	FIELD_NUMBER,	/* an integer of any width, an enum, a time_t or a double; unset is 0 */
	FIELD_OPTIONAL, /* unsigned, with Slurm's NO_VAL for unset; or a double, with a NaN */
	FIELD_DIGEST,
	FIELD_STRING, /* char *; unset is NULL, which differs from "" */
	FIELD_BYTES,  /* struct buffer */
	FIELD_NUMBERS,
	FIELD_STRINGS,
	FIELD_RECORD, /* an owned pointer to another record, or NULL */
	FIELD_LIST,   /* a VEC of records */
};

struct field {
	const char *name;
	uint16_t tag, offset, size;
	enum field_type type;
	const struct record_type *inner;
	bool is_real; /* the number is the bits of a double */
};

/* No type may contain itself, which bounds the depth of any input. */
struct record_type {
	const char *name;
	size_t size;
	const struct field *fields;
	size_t field_count;
};

/* The compiler supplies name, type and offset, so they cannot drift from the struct. */
#define FIELD_OF(tag_, member, type_, inner_)                                                      \
	{                                                                                          \
		.name = #member, .tag = (tag_), .offset = offsetof(RECORD, member),                \
		.size = SIZEOF_MEMBER(RECORD, member), .type = (type_), .inner = (inner_),         \
		.is_real = __builtin_types_compatible_p(__typeof__(((RECORD *)0)->member), double) \
	}
/* clang-format off */
#define FIELD(tag, member)                                                                         \
	FIELD_OF(tag, member, _Generic(((RECORD *)0)->member,                                      \
		bool: FIELD_BOOL, double: FIELD_NUMBER,                                            \
		uint8_t: FIELD_NUMBER, uint16_t: FIELD_NUMBER, uint32_t: FIELD_NUMBER,             \
		uint64_t: FIELD_NUMBER, int32_t: FIELD_NUMBER, int64_t: FIELD_NUMBER,              \
		struct digest: FIELD_DIGEST, char *: FIELD_STRING, struct buffer: FIELD_BYTES,     \
		struct numbers: FIELD_NUMBERS, struct strings: FIELD_STRINGS), NULL)
#define OPTIONAL(tag, member)                                                                      \
	FIELD_OF(tag, member, _Generic(((RECORD *)0)->member,                                      \
		uint8_t: FIELD_OPTIONAL, uint16_t: FIELD_OPTIONAL, uint32_t: FIELD_OPTIONAL,       \
		uint64_t: FIELD_OPTIONAL, double: FIELD_OPTIONAL), NULL)
#define NESTED(tag, member, inner)                                                                 \
	FIELD_OF(tag, member, _Generic(((RECORD *)0)->member, struct inner *: FIELD_RECORD),       \
		 &inner##_record)
#define LIST(tag, member, inner)                                                                   \
	FIELD_OF(tag, member, _Generic(((RECORD *)0)->member.items, struct inner *: FIELD_LIST),   \
		 &inner##_record)
/* clang-format on */

#define DEFINE_RECORD(type)                                                                        \
	const struct record_type type##_record = { #type, sizeof(struct type), type##_fields,      \
						   ARRAY_SIZE(type##_fields) }

/*
 * Declares type_record, and typed forms of the functions below: type_unset() is a record with
 * nothing set, type_clear() serves SCOPED(type), and type_free() serves AUTO(type).
 */
#define DECLARE_RECORD(type)                                                                       \
	extern const struct record_type type##_record;                                             \
	static inline struct type type##_unset(void)                                               \
	{                                                                                          \
		struct type record;                                                                \
		record_init(&type##_record, &record);                                              \
		return record;                                                                     \
	}                                                                                          \
	static inline void type##_clear(struct type *record)                                       \
	{                                                                                          \
		record_clear(&type##_record, record);                                              \
	}                                                                                          \
	static inline void type##_free(struct type *record)                                        \
	{                                                                                          \
		record_free(&type##_record, record);                                               \
	}                                                                                          \
	DEFINE_CLEANUP(type, type##_free)

/* Makes every field unset, and every other member zero. */
void record_init(const struct record_type *type, void *record);
/* Frees what the fields own, then initialises the record again. */
void record_clear(const struct record_type *type, void *record);

/* NULL if out of memory. Members that are not fields start at zero in a copy. */
void *record_new(const struct record_type *type);
void *record_copy(const struct record_type *type, const void *record);
void record_free(const struct record_type *type, void *record);

/* Replaces each field that is set in `changes` with a copy of it. -1 if out of memory. */
int record_merge(const struct record_type *type, void *record, const void *changes);

#define FIELDS_FOREACH(field, type)                                                                \
	for (const struct field *field = (type)->fields;                                           \
	     field < (type)->fields + (type)->field_count; field++)

static inline void *field_member(const struct field *field, const void *record)
{
	return (char *)record + field->offset;
}

bool field_is_set(const struct field *field, const void *record);
/* For FIELD_BOOL, FIELD_NUMBER and FIELD_OPTIONAL. */
uint64_t field_number(const struct field *field, const void *record);
void field_set_number(const struct field *field, void *record, uint64_t number);

/* The bytes of its strings, and of those in the single records that it points to. */
size_t record_text_size(const struct record_type *type, const void *record);

/* Appends the record. Equal records give equal bytes. */
void record_encode(const struct record_type *type, const void *record, struct buffer *out);

/* The digest of those bytes. For code that may use base/must.h. */
struct digest record_digest(const struct record_type *type, const void *record);

/*
 * Fills an initialised record from bytes that anyone may have written. On failure it may be
 * partly filled, so the caller clears it either way.
 */
int record_decode(const struct record_type *type, void *record, struct span bytes,
		  struct error *err);
