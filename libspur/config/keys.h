/*
 * Tables of keys, and what they do to a struct. One kind of table serves the global keys, the
 * fields of each kind of line, and the words of keys such as SchedulerParameters.
 */
#pragma once
#include "base/buffer.h"
#include "config/document.h"

enum key_class {
	KEY_USED,
	KEY_ALIAS,    /* another name for the key that `text` names */
	KEY_UNUSED,   /* accepted and noted; `text` says why it may be */
	KEY_OBSOLETE, /* the same, but not shown among the settings */
	KEY_REFUSED,  /* `text` names what Spur lacks */
};

struct key {
	const char *name;
	enum key_class class;
	uint16_t offset, size; /* of the member that it sets */
	const char *text;
	const struct value_type *type;
	/*
	 * The default, written as in a file. A refused key has a list of the values that are
	 * harmless, with the default first.
	 */
	const char *fallback;
	const char *unit; /* shown after a number */
	union {
		struct {
			uint64_t least, most; /* a `most` of 0 is as much as the member holds */
		};
		uint64_t bits;		      /* for a flag, or for an amount of memory */
		const struct choice *choices; /* up to one with no name */
		const struct key *words;      /* up to one with no name */
	};

	/* For global keys. */
	const char *personal; /* the default in a personal cluster, if it differs */
	bool client;	      /* CONFIG_CLIENT needs it */
	bool repeats;	      /* each line adds to the last */
	bool shared_only;     /* a personal cluster decides it for itself */
	bool hidden;	      /* not among the settings: an old name, or what may hold a password */
};

struct choice {
	const char *name;
	uint64_t value;
};

/* One Key=Value on its way into a struct. */
struct assignment {
	struct loader *loader;
	const struct place *place;
	const struct key *key;
	const char *value; /* NULL for a word with no "=" */
	void *target;
};

struct value_type {
	/* A failure's sentence says what is expected. The caller adds the place and the key. */
	int (*read)(const struct assignment *assignment, struct error *err);
	/* Without it, a setting is shown as it was written. */
	void (*show)(struct buffer *out, const struct key *key, const void *target);
};

/* The rows of a table. Define TARGET as the struct that its keys fill. */
/* clang-format off */
#define USED(name_, type_, member, ...)                                                            \
	{ .name = (name_), .type = &type_##_value, .offset = offsetof(TARGET, member),             \
	  .size = SIZEOF_MEMBER(TARGET, member), __VA_ARGS__ }
/* A key whose type sets no member of its own. */
#define READ(name_, type_, ...) { .name = (name_), .type = &type_##_value, __VA_ARGS__ }
#define WORDS(name_, words_, ...) READ(name_, words, .words = (words_), __VA_ARGS__)
#define ALIAS(name_, other) { .name = (name_), .class = KEY_ALIAS, .text = (other) }
#define UNUSED(name_, why, ...) { .name = (name_), .class = KEY_UNUSED, .text = (why), __VA_ARGS__ }
#define TUNING(name_, ...) UNUSED(name_, "it only tunes Slurm's internals", __VA_ARGS__)
#define OBSOLETE(name_) { .name = (name_), .class = KEY_OBSOLETE, .text = "it is obsolete" }
#define REFUSED(name_, lack, ...) { .name = (name_), .class = KEY_REFUSED, .text = (lack), __VA_ARGS__ }
#define END_OF_KEYS { .name = NULL }
/* clang-format on */

/* The harmless values of a refused key that takes yes or no. */
#define ONLY_NO .fallback = "no,0,false"

#define KEYS_FOREACH(row, table) for (const struct key *row = (table); row->name; row++)

/* In any case, and through an alias. NULL if there is none. */
const struct key *key_find(const struct key *table, const char *name);

/* The key that a name was most likely meant to be, or NULL. */
const char *key_nearest(const struct key *table, const char *name);

/* Like key_find, but refuses an unknown name as not being `what`, such as "a field of a node". */
const struct key *key_require(const struct key *table, const char *name, const char *what,
			      const struct place *place, struct error *err);

/* Reads, notes or refuses the value, as the key's class has it. */
int key_assign(const struct assignment *assignment, struct error *err);

/* Assigns each pair of a line to the target. */
int keys_assign_line(struct loader *loader, const struct key *table, const char *what,
		     const struct line *line, void *target, struct error *err);

static inline void *key_member(const struct key *key, const void *target)
{
	return (char *)target + key->offset;
}

/* For a member that is a bool or an integer of any width. */
uint64_t key_number(const struct key *key, const void *target);
void key_set_number(const struct key *key, void *target, uint64_t number);
