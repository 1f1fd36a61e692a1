/* A record's JSON form is one table of fields. Running out of memory here ends the program. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"

/* A table of these ends with a NULL name. */
struct json_flag {
	const char *name;
	uint64_t value;
	uint64_t mask; /* the bits that must equal the value */
};

/* clang-format off */
#define JSON_BIT(name, bit) { name, bit, bit }
/* clang-format on */

struct json_field;
typedef json_t *json_maker_t(const void *member, const struct json_field *field);

struct json_field {
	const char *path; /* "a.b" is the member b of the object a */
	json_maker_t *make;
	size_t offset, size;
	const struct json_flag *flags;
};

/* The rows of a table. Define RECORD as the type that has the members. */
/* clang-format off */
#define KEY_FIELD(path, member, make, flags) \
	{ path, make, offsetof(RECORD, member), SIZEOF_MEMBER(RECORD, member), flags }
#define KEY_TEXT(path, member)         KEY_FIELD(path, member, json_make_text, NULL)
#define KEY_LIST(path, member)         KEY_FIELD(path, member, json_make_list, NULL)
#define KEY_INTEGER(path, member)      KEY_FIELD(path, member, json_make_integer, NULL)
#define KEY_OPTIONAL(path, member)     KEY_FIELD(path, member, json_make_optional, NULL)
#define KEY_BOOLEAN(path, member)      KEY_FIELD(path, member, json_make_boolean, NULL)
#define KEY_FLAGS(path, member, flags) KEY_FIELD(path, member, json_make_flags, flags)
#define KEY_MADE(path, member, make)   KEY_FIELD(path, member, make, NULL)
/* Here `make` is given the whole record. */
#define KEY_WHOLE(path, make)          { path, make, 0, 0, NULL }
/* clang-format on */

/* Every function that returns a json_t gives the caller a reference, and never NULL. */

json_t *json_from_fields(const struct json_field *fields, size_t count, const void *record);
#define JSON_FROM_FIELDS(fields, record) json_from_fields(fields, ARRAY_SIZE(fields), record)

/* These take over the reference to the value. */
void json_put(json_t *object, const char *path, json_t *value);
void json_push(json_t *array, json_t *value);

/* NULL is "". Each byte that is not part of a UTF-8 character becomes U+FFFD. */
json_t *json_from_text(const char *text);
/* An array of the pieces of text between the separators. */
json_t *json_from_pieces(const char *text, const char *separators);
json_t *json_from_flags(uint64_t bits, const struct json_flag *flags);
json_t *json_from_integer(uint64_t number);
/* {"set", "infinite", "number"}, as Slurm writes what may be NO_VAL64 or INFINITE64. */
json_t *json_from_optional(uint64_t number);

/* For `make`. */
json_maker_t json_make_text;
json_maker_t json_make_list;	 /* from a string with commas */
json_maker_t json_make_integer;	 /* from an unsigned integer of any size, or a time_t */
json_maker_t json_make_optional; /* from the same, which may be NO_VAL or INFINITE */
json_maker_t json_make_boolean;
json_maker_t json_make_flags;
json_maker_t json_make_user; /* from a uid, or "" from NO_VAL */
/* From a size that may have MEM_PER_CPU: the optional number, if it is of that kind. */
json_maker_t json_make_memory_per_cpu;
json_maker_t json_make_memory_per_node;
/* For what the schema keeps and Slurm no longer fills. */
json_maker_t json_make_empty_object;
json_maker_t json_make_empty_array;
json_maker_t json_make_zero;
