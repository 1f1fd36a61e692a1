/* What a client may send is tables of inputs, which drive both reading it and the OpenAPI schema.
 */
#pragma once
#include "base/cleanup.h"
#include "base/error.h"
#include "base/vec.h"
#include "common/json_fields.h"

/* Owns what reading makes. All zero is fresh. */
struct json_reader {
	VEC(void *) blocks;
};

struct json_input;

/* One value on its way into a record. */
struct json_slot {
	struct json_reader *reader;
	const struct json_input *input;
	const json_t *value;
	void *record, *member;
};

struct input_type {
	/* A failure's sentence says what is expected. The caller adds the name. */
	int (*read)(const struct json_slot *slot, struct error *err);
	const char *schema; /* as JSON */
};

#define STRING_SCHEMA "{\"type\":\"string\"}"
#define LIST_SCHEMA "{\"type\":\"array\",\"items\":" STRING_SCHEMA "}"
#define INTEGER_SCHEMA "{\"type\":\"integer\",\"format\":\"int64\"}"
#define BOOLEAN_SCHEMA "{\"type\":\"boolean\"}"
#define OPTIONAL_SCHEMA "{\"$ref\":\"#/components/schemas/optional_number\"}"

struct json_input {
	const char *name;
	const struct input_type *type;
	size_t offset, size;
	union {
		const struct json_flag *flags;
		const struct json_inputs *inputs;
		size_t count_offset; /* of the uint32_t that counts a list */
		uint64_t bits;
	};
};

struct json_inputs {
	const char *name; /* of the schema */
	const struct json_input *rows;
	size_t count;
};

/* The rows of a table. Define RECORD as the type that they fill. */
/* clang-format off */
#define INPUT(name, type, member, ...) \
	{ name, &type##_input, offsetof(RECORD, member), SIZEOF_MEMBER(RECORD, member), __VA_ARGS__ }
#define INPUT_LIST(name, type, member, count) INPUT(name, type, member, .count_offset = offsetof(RECORD, count))
#define INPUT_REFUSED(name) { name, &refused_input }
#define INPUTS(name, rows) { name, rows, ARRAY_SIZE(rows) }
/* clang-format on */

/* As in slurmrestd, a number or a boolean may come as a string, and a list as one with commas. */
extern const struct input_type text_input;     /* borrowed from the JSON */
extern const struct input_type joined_input;   /* a list, as one string with commas */
extern const struct input_type strings_input;  /* a list, as an array and its count */
extern const struct input_type integer_input;  /* unsigned, of any size */
extern const struct input_type optional_input; /* the same, or {"set", "infinite", "number"} */
extern const struct input_type boolean_input;
extern const struct input_type bit_input;   /* a boolean that sets `bits` */
extern const struct input_type flags_input; /* a list of the names of `flags` */
extern const struct input_type
	time_input; /* seconds since 1970, or a date: a past one with `bits` */
extern const struct input_type signal_input, user_input, group_input;
extern const struct input_type object_input;  /* of `inputs` */
extern const struct input_type refused_input; /* what Spur lacks: only nothing will do */

extern const struct json_inputs no_inputs;

/* Sets what the object names, in the order of the table. A null is as good as nothing. */
int json_read(struct json_reader *reader, const json_t *object, const struct json_inputs *inputs,
	      void *record, struct error *err);

/* Returns the block, which now lasts as long as the reader. */
void *json_reader_keep(struct json_reader *reader, void *block);
void json_reader_clear(struct json_reader *reader);

/* For other types' `read`. */
int json_slot_expect(struct error *err, const char *what);
int json_slot_strings(const struct json_slot *slot, struct strings *strings, struct error *err);
/* NO_VAL64 if it is not set, and INFINITE64. */
int json_slot_optional(const struct json_slot *slot, uint64_t most, uint64_t *number,
		       struct error *err);
