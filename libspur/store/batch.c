#include "store/batch.h"

#include <arpa/inet.h>

/* A change is this, then its key, then its value. */
struct change_header {
	uint32_t value_size;
	uint16_t key_size;
	uint16_t deletes;
};

struct store_key key_of_bytes(enum store_table table, const void *name, size_t size)
{
	struct store_key key;

	key.size = 1 + MIN(size, STORE_LONGEST_NAME);
	key.bytes[0] = (char)table;
	memcpy(key.bytes + 1, name, key.size - 1);
	return key;
}

struct store_key key_of_table(enum store_table table)
{
	return key_of_bytes(table, "", 0);
}

struct store_key key_of_id(enum store_table table, uint32_t id)
{
	return key_of_bytes(table, &(uint32_t){ htonl(id) }, sizeof(id));
}

struct store_key key_of_name(enum store_table table, const char *name)
{
	return key_of_bytes(table, name, strlen(name));
}

struct store_key key_of_digest(enum store_table table, const struct digest *digest)
{
	return key_of_bytes(table, digest, sizeof(*digest));
}

static size_t begin_change(struct batch *batch, const struct store_key *key)
{
	size_t start = batch->changes.size;

	buffer_repeat(&batch->changes, 0, sizeof(struct change_header));
	buffer_append(&batch->changes, key->bytes, key->size);
	return start;
}

static void end_change(struct batch *batch, size_t start, const struct store_key *key, bool deletes)
{
	struct change_header header = {
		.value_size = batch->changes.size - start - sizeof(header) - key->size,
		.key_size = key->size,
		.deletes = deletes,
	};

	if (batch->changes.failed)
		must_fail();
	memcpy(batch->changes.data + start, &header, sizeof(header));
}

void batch_put(struct batch *batch, struct store_key key, struct span value)
{
	size_t start = begin_change(batch, &key);

	buffer_append(&batch->changes, value.data, value.size);
	end_change(batch, start, &key, false);
}

void batch_put_record(struct batch *batch, struct store_key key, const struct record_type *type,
		      const void *record)
{
	size_t start = begin_change(batch, &key);

	record_encode(type, record, &batch->changes);
	end_change(batch, start, &key, false);
}

void batch_extend(struct batch *batch, size_t start, struct span more)
{
	struct change_header header;

	memcpy(&header, batch->changes.data + start, sizeof(header));
	buffer_append(&batch->changes, more.data, more.size);
	end_change(batch, start, &(struct store_key){ .size = header.key_size }, false);
}

void batch_delete(struct batch *batch, struct store_key key)
{
	end_change(batch, begin_change(batch, &key), &key, true);
}

void batch_append(struct batch *batch, const struct batch *more)
{
	buffer_append(&batch->changes, more->changes.data, more->changes.size);
	if (batch->changes.failed)
		must_fail();
}

void batch_clear(struct batch *batch)
{
	buffer_clear(&batch->changes);
}

bool batch_next(const struct batch *batch, size_t *cursor, struct change *change)
{
	struct change_header header;

	if (*cursor >= batch->changes.size)
		return false;

	const char *start = batch->changes.data + *cursor;

	memcpy(&header, start, sizeof(header));
	change->key = (struct span){ start + sizeof(header), header.key_size };
	change->value = (struct span){ change->key.data + header.key_size, header.value_size };
	change->deletes = header.deletes;
	*cursor += sizeof(header) + header.key_size + header.value_size;
	return true;
}
