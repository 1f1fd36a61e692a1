/* Key=Value words read into a request. What a request may be told is a table of keys. */
#pragma once
#include "base/vec.h"
#include "scontrol/keyword.h"
#include "scontrol/scontrol.h"

struct form;
struct form_key;

/* One word, on its way into the request. */
struct form_entry {
	char *value;  /* lasts as long as the form */
	void *member; /* the one that the key names, or the whole request */
	const struct form_key *key;
	struct form *form;
};

/* False if the value is not valid. */
typedef bool form_read_fn(const struct form_entry *entry);

struct form_key {
	struct keyword keyword;
	form_read_fn *read; /* NULL for a key of Slurm's that Spur lacks */
	size_t offset;
	const char *bare; /* the value that the key has when it stands alone, if it may */
	bool relative;	  /* "Key+=a,b" is allowed, and is read as "Key=+a,+b"; likewise "-=" */
	uint64_t on, off; /* for its `read` */
};

/* These use FORM_REQUEST, the type of the request. What follows the member sets the rest of a row.
 */

/* A string, a time or a count, by the member's type. */
#define FORM_KEY(name, shortest, member, ...)                                                      \
	FORM_AS(name, shortest, member,                                                            \
		_Generic(((FORM_REQUEST *)0)->member, char *: form_read_text,                      \
			time_t: form_read_date, uint16_t: form_read_u16, uint32_t: form_read_u32), \
		__VA_ARGS__)
#define FORM_AS(name, shortest, member, read_, ...)                                                \
	{                                                                                          \
		{ name, shortest }, .read = (read_), .offset = offsetof(FORM_REQUEST, member),     \
				    __VA_ARGS__                                                    \
	}
/* A key whose `read` is given the whole request. */
#define FORM_WHOLE(name, shortest, read_, ...)                                                     \
	{                                                                                          \
		{ name, shortest }, .read = (read_), __VA_ARGS__                                   \
	}
#define FORM_LACKING(name)                                                                         \
	{                                                                                          \
		.keyword = { name, 0 }                                                             \
	}

/* Counts may end in k or m. */
form_read_fn form_read_text, form_read_date, form_read_u16, form_read_u32;
/* A uint32_t, or "UNLIMITED"; and the same for a uint16_t. */
form_read_fn form_read_limit, form_read_short_limit;
/* A uint32_t of minutes. */
form_read_fn form_read_minutes;
/* A uint64_t of megabytes, with the bits of `on` added. */
form_read_fn form_read_megabytes;
/* Yes or no: the first sets a uint16_t to 1 or 0, and the second adds `on` or `off` to a uint32_t.
 */
form_read_fn form_read_choice, form_read_flag;

/* The same kinds of value, for a key's own `read`. */
bool form_parse_count(const char *text, uint64_t max, uint64_t *count);
/* Moves past a leading + or -, and returns 1, -1 or, if there is neither, 0. */
int form_scan_sign(char **cursor);

struct form {
	const struct form_key *keys;
	size_t count;
	struct strings values;
};

#define FORM_OF(keys_)                                                                             \
	{                                                                                          \
		.keys = (keys_), .count = ARRAY_SIZE(keys_)                                        \
	}

/* Blank forms: copy one, and fill the copy. */
extern const struct form scontrol_job_form, scontrol_node_form, scontrol_partition_form,
	scontrol_reservation_form;

/* Reads each word into the request, which then borrows from the form. Complains if it fails. */
int form_fill(struct form *form, struct words words, void *request);

/* Takes a string from malloc, and returns it. It lasts as long as the form. */
char *form_keep(struct form *form, char *text);

void form_clear(struct form *form);
