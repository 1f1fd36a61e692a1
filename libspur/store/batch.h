/* Changes to the store that are committed together, in order. For code that may use must.h. */
#pragma once
#include "base/record.h"

/* A key's first byte. Stored: never change one. docs/store.md lists what each holds. */
enum store_table {
	TABLE_FORMAT = '#',
	TABLE_ASSOCS = 'A',
	TABLE_BLOBS = 'B',
	TABLE_ACCOUNTS = 'C',
	TABLE_DETAILS = 'D',
	TABLE_NODE_ANNALS = 'E',
	TABLE_RESERVATION_ANNALS = 'F',
	TABLE_ADDED_NODES = 'G',
	TABLE_HOSTS = 'H',
	TABLE_NEEDS = 'N',
	TABLE_PARTITIONS = 'P',
	TABLE_QOS = 'Q',
	TABLE_RESERVATIONS = 'R',
	TABLE_REGISTRY = 'T',
	TABLE_PEOPLE = 'U',
	TABLE_KEEPSAKES = 'V',
	TABLE_KEEPSAKE_ENDS = 'W',
	TABLE_AUDIT = 'X',
	TABLE_USAGE = 'u',
	TABLE_HISTORY = 'm', /* the accounting plugin's */
	/* Every submission writes these two, so they are neighbours and share a page. */
	TABLE_JOBS = 'j',
	TABLE_COUNTERS = 'k',
	TABLE_STEPS = 'l', /* and these come and go with them */
	/* In a replica's log, which is a store of its own. */
	TABLE_LOG = 'e',
	TABLE_LOG_BASE = 's',
	TABLE_BALLOT = 'v',
};

enum { STORE_LONGEST_NAME = 255 };

struct store_key {
	size_t size;
	char bytes[1 + STORE_LONGEST_NAME];
};

/* A table's first possible key, and the only one of a table with one row. */
struct store_key key_of_table(enum store_table table);
/* Ids sort as numbers. */
struct store_key key_of_id(enum store_table table, uint32_t id);
struct store_key key_of_name(enum store_table table, const char *name);
struct store_key key_of_bytes(enum store_table table, const void *name, size_t size);
struct store_key key_of_digest(enum store_table table, const struct digest *digest);

/* All zero is empty. */
struct batch {
	uint64_t sequence;
	struct buffer changes;
};

void batch_put(struct batch *batch, struct store_key key, struct span value);
void batch_put_record(struct batch *batch, struct store_key key, const struct record_type *type,
		      const void *record);
/* Adds to the value of the latest put, which began when the batch had that size. */
void batch_extend(struct batch *batch, size_t start, struct span more);
void batch_delete(struct batch *batch, struct store_key key);

/* Adds a copy of another's changes. */
void batch_append(struct batch *batch, const struct batch *more);

static inline bool batch_is_empty(const struct batch *batch)
{
	return batch->changes.size == 0;
}

void batch_clear(struct batch *batch);

struct change {
	struct span key, value;
	bool deletes;
};

/* Start with *cursor at 0. False past the last change. */
bool batch_next(const struct batch *batch, size_t *cursor, struct change *change);
