/* The store as an accounting plugin sees it: a batch and a snapshot, confined to one table. */
#include <slurm/spur_plugin.h>

#include "store/store.h"

_Static_assert(SPUR_LONGEST_KEY == STORE_LONGEST_NAME, "a plugin's key is a row's name");

static struct store_key key_of(struct spur_bytes key)
{
	return key_of_bytes(TABLE_HISTORY, key.data, key.size);
}

void spur_batch_put(spur_batch_t *handle, struct spur_bytes key, const struct spur_bytes *pieces,
		    size_t piece_count)
{
	struct batch *batch = (struct batch *)handle;
	size_t start = batch->changes.size;

	batch_put(batch, key_of(key), (struct span){ "", 0 });
	for (size_t i = 0; i < piece_count; i++)
		batch_extend(batch, start, (struct span){ pieces[i].data, pieces[i].size });
}

void spur_batch_delete(spur_batch_t *batch, struct spur_bytes key)
{
	batch_delete((struct batch *)batch, key_of(key));
}

static bool yield(struct spur_row *row, struct span name, struct span value)
{
	*row = (struct spur_row){ { name.data, name.size }, { value.data, value.size } };
	return true;
}

bool spur_cursor_seek(spur_cursor_t *cursor, struct spur_bytes key, struct spur_row *row)
{
	struct span name, value;

	return snapshot_seek((struct snapshot *)cursor, key_of(key), &name, &value) &&
	       yield(row, name, value);
}

bool spur_cursor_next(spur_cursor_t *cursor, struct spur_row *row)
{
	struct span name, value;

	return snapshot_next((struct snapshot *)cursor, &name, &value) && yield(row, name, value);
}
