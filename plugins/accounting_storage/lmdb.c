/* accounting_storage/lmdb: history in the controller's own store. layout.h describes its rows. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "search.h"

enum { MEMORY_SLOTS = 4096, PURGE_ROWS = 5000 };

/* Keys that have been put lately. Putting one again would change nothing, but dirty a page. */
struct memory {
	struct packed keys[MEMORY_SLOTS];
};

static int start(void **state)
{
	return (*state = calloc(1, sizeof(struct memory))) ? 0 : ENOMEM;
}

static void reset(void *state)
{
	struct memory *memory = state;

	/* Only reading an unused slot leaves its page untouched. */
	for (size_t i = 0; i < MEMORY_SLOTS; i++)
		if (memory->keys[i].size)
			memory->keys[i].size = 0;
}

static void put_once(struct memory *memory, spur_batch_t *batch, struct packed key,
		     const struct spur_bytes *value)
{
	size_t hash = 0;

	for (size_t i = 0; i < key.size; i++)
		hash = (hash * 131 + key.bytes[i]) % (MEMORY_SLOTS - 3);

	struct packed *slot = &memory->keys[hash];

	if (slot->size == key.size && memcmp(slot->bytes, key.bytes, key.size) == 0)
		return;
	*slot = key;
	spur_batch_put(batch, packed_bytes(&key), value, value ? 1 : 0);
}

static struct packed key_on_shelf(const struct spur_stored_run *run, enum shelf shelf,
				  uint32_t value)
{
	return key_of_mark(&(struct mark){ day_of(run->end_time), shelf, value,
					   run->key.arrival / BLOCK_ARRIVALS,
					   day_of(run->submit_time) });
}

static void put_records(void *state, spur_batch_t *batch, const struct spur_stored_run *run)
{
	struct packed key = key_of_run(&run->key), heading = heading_of(run);

	spur_batch_put(batch, packed_bytes(&key),
		       (struct spur_bytes[]){ packed_bytes(&heading), run->own }, 2);
	put_once(state, batch, key_of_shared(run), &run->shared);
}

static void put_run(void *state, spur_batch_t *batch, const struct spur_stored_run *run,
		    const spur_job_t *job)
{
	put_records(state, batch, run);
	put_once(state, batch, key_on_shelf(run, SHELF_TIME, 0), NULL);
	put_once(state, batch, key_on_shelf(run, SHELF_USER, run->user_id), NULL);
	put_once(state, batch, key_on_shelf(run, SHELF_ACCOUNT, account_hash(run->account)), NULL);
	put_once(state, batch, key_of_id(run->job_id, run), NULL);
	if (run->array_id)
		put_once(state, batch, key_of_id(run->array_id, run), NULL);
}

static void put_step(void *state, spur_batch_t *batch, const struct spur_run_key *run,
		     uint32_t step_id, struct spur_bytes record)
{
	struct packed key = key_of_step(run, step_id);

	spur_batch_put(batch, packed_bytes(&key), &record, 1);
}

static int find_step(void *state, spur_cursor_t *cursor, const struct spur_run_key *run,
		     uint32_t *step_id, struct spur_bytes *record)
{
	struct packed of_run = key_of_run(run), key = key_of_step(run, *step_id);
	struct spur_row row;

	if (!spur_cursor_seek(cursor, packed_bytes(&key), &row) || !row_is_under(&row, &of_run))
		return 0;
	*step_id = step_id_in(&row);
	*record = row.value;
	return 1;
}

/* Purging */

struct sweep {
	spur_cursor_t *cursor;
	spur_batch_t *batch;
	long rows_left;
};

static void delete_id(struct sweep *sweep, uint32_t job_id, const struct spur_stored_run *run)
{
	struct packed key = key_of_id(job_id, run);

	spur_batch_delete(sweep->batch, packed_bytes(&key));
}

/* Deletes the runs that a mark of time stands for. False if it had to leave some. */
static bool sweep_block(struct sweep *sweep, const struct mark *mark)
{
	struct packed first = key_of_run(&(struct spur_run_key){ mark->block * BLOCK_ARRIVALS });
	struct packed doomed = { 0 };
	struct spur_stored_run run;
	struct spur_row row;
	uint32_t account;

	for (bool found = spur_cursor_seek(sweep->cursor, packed_bytes(&first), &row); found;
	     found = spur_cursor_next(sweep->cursor, &row)) {
		bool is_run = run_unpack(&row, &run, &account);

		if (is_run && run.key.arrival / BLOCK_ARRIVALS != mark->block)
			break;
		if (is_run && day_of(run.end_time) == mark->end_day &&
		    day_of(run.submit_time) == mark->submit_day) {
			if (sweep->rows_left <= 0)
				return false;
			doomed = key_of_run(&run.key);
			delete_id(sweep, run.job_id, &run);
			if (run.array_id)
				delete_id(sweep, run.array_id, &run);
		}
		if (doomed.size && row_is_under(&row, &doomed)) {
			spur_batch_delete(sweep->batch, row.key);
			sweep->rows_left--;
		}
	}
	return true;
}

/* Only whole days go. No run can still end in one, so this races with nothing. */
static int purge(void *state, spur_cursor_t *cursor, time_t before, spur_batch_t *batch)
{
	struct sweep sweep = { cursor, batch, PURGE_ROWS };
	struct packed first = key_of_day(0);
	struct spur_row row, same;
	struct mark mark;

	for (bool found = spur_cursor_seek(cursor, packed_bytes(&first), &row);
	     found && mark_unpack(&row, &mark) && mark.end_day < day_of(before);
	     found = spur_cursor_seek(cursor, row.key, &same) && spur_cursor_next(cursor, &row)) {
		if (sweep.rows_left-- <= 0 ||
		    (mark.shelf == SHELF_TIME && !sweep_block(&sweep, &mark)))
			return 1;
		spur_batch_delete(batch, row.key);
	}
	return 0;
}

static const struct spur_accounting_ops ops = {
	.size = sizeof(ops),
	.put_run = put_run,
	.put_step = put_step,
	.reset = reset,
	.open_search = search_open,
	.next_run = search_next,
	.close_search = search_close,
	.find_step = find_step,
	.purge = purge,
	.amend_run = put_records,
};

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "accounting_storage",
	.name = "lmdb",
	.ops = &ops,
	.start = start,
	.stop = free,
};
