#include "search.h"

#include <stdlib.h>
#include <string.h>

#include "layout.h"

/* Past this many users or accounts, seeking each on each day costs more than it saves. */
enum { MOST_SHELF_VALUES = 256 };

struct search {
	const struct spur_run_search *wanted;
	uint32_t *accounts; /* their hashes */
	uint8_t *blocks;    /* a bit for each, so a byte for 512 jobs */
	size_t block_bytes;
	struct packed next; /* the key at which to go on */
	uint64_t block;	    /* the one in which that lies */
	bool failed;
};

static void add_block(struct search *search, uint64_t block)
{
	if (block / 8 >= search->block_bytes) {
		size_t size = block / 4 + 1;
		uint8_t *blocks = realloc(search->blocks, size);

		if (!blocks) {
			search->failed = true;
			return;
		}
		memset(blocks + search->block_bytes, 0, size - search->block_bytes);
		search->blocks = blocks;
		search->block_bytes = size;
	}
	search->blocks[block / 8] |= 1 << block % 8;
}

/* Moves to the start of the first chosen block from that one on. False if there is none. */
static bool enter_block(struct search *search, uint64_t block)
{
	while (block / 8 < search->block_bytes && !(search->blocks[block / 8] & 1 << block % 8))
		block++;
	search->block = block;
	search->next = key_of_run(&(struct spur_run_key){ block * BLOCK_ARRIVALS });
	return block / 8 < search->block_bytes;
}

static void choose_by_id(struct search *search, spur_cursor_t *cursor, uint32_t job_id)
{
	struct packed group = key_of_id_group(job_id);
	struct spur_row row;

	for (bool found = spur_cursor_seek(cursor, packed_bytes(&group), &row);
	     found && row_is_under(&row, &group); found = spur_cursor_next(cursor, &row))
		add_block(search, id_block_in(&row));
}

static void choose_by_shelf(struct search *search, spur_cursor_t *cursor, struct packed shelf)
{
	uint32_t last_day = day_of(search->wanted->submitted_until);
	struct spur_row row;
	struct mark mark;

	for (bool found = spur_cursor_seek(cursor, packed_bytes(&shelf), &row);
	     found && row_is_under(&row, &shelf); found = spur_cursor_next(cursor, &row))
		if (mark_unpack(&row, &mark) && mark.submit_day <= last_day)
			add_block(search, mark.block);
}

static void choose_by_day(struct search *search, spur_cursor_t *cursor, uint32_t day)
{
	const struct spur_run_search *wanted = search->wanted;
	bool by_user = wanted->user_count > 0;
	size_t count = by_user ? wanted->user_count : wanted->account_count;
	const uint32_t *values = by_user ? wanted->user_ids : search->accounts;

	if (count == 0 || count > MOST_SHELF_VALUES) {
		choose_by_shelf(search, cursor, key_of_shelf(day, SHELF_TIME, 0));
		return;
	}
	for (size_t i = 0; i < count; i++)
		choose_by_shelf(search, cursor,
				key_of_shelf(day, by_user ? SHELF_USER : SHELF_ACCOUNT, values[i]));
}

static void choose_blocks(struct search *search, spur_cursor_t *cursor)
{
	const struct spur_run_search *wanted = search->wanted;
	struct packed day = key_of_day(day_of(wanted->ended_from));
	struct spur_row row;
	struct mark mark;

	for (size_t i = 0; i < wanted->job_id_count; i++)
		choose_by_id(search, cursor, wanted->job_ids[i]);
	while (wanted->job_id_count == 0 && spur_cursor_seek(cursor, packed_bytes(&day), &row) &&
	       mark_unpack(&row, &mark)) {
		choose_by_day(search, cursor, mark.end_day);
		day = key_of_day(mark.end_day + 1);
	}
}

void search_close(void *handle)
{
	struct search *search = handle;

	free(search->accounts);
	free(search->blocks);
	free(search);
}

void *search_open(void *state, spur_cursor_t *cursor, const struct spur_run_search *wanted)
{
	struct search *search = calloc(1, sizeof(*search));

	if (!search)
		return NULL;
	search->wanted = wanted;
	search->accounts = calloc(wanted->account_count + 1, sizeof(*search->accounts));
	if (search->accounts) {
		for (size_t i = 0; i < wanted->account_count; i++)
			search->accounts[i] = account_hash(wanted->accounts[i]);
		choose_blocks(search, cursor);
		enter_block(search, 0);
	}
	if (search->accounts && !search->failed)
		return search;
	search_close(search);
	return NULL;
}

static int compare_ids(const void *a, const void *b)
{
	uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;

	return (first > second) - (first < second);
}

static bool names_job(const struct spur_run_search *wanted, uint32_t id)
{
	return wanted->job_id_count == 0 ||
	       bsearch(&id, wanted->job_ids, wanted->job_id_count, sizeof(id), compare_ids);
}

static bool allows(const uint32_t *values, size_t count, uint32_t value)
{
	for (size_t i = 0; i < count; i++)
		if (values[i] == value)
			return true;
	return count == 0;
}

static bool matches(const struct search *search, const struct spur_stored_run *run,
		    uint32_t account)
{
	const struct spur_run_search *wanted = search->wanted;

	return run->end_time >= wanted->ended_from && run->submit_time <= wanted->submitted_until &&
	       (names_job(wanted, run->job_id) || names_job(wanted, run->array_id)) &&
	       allows(wanted->user_ids, wanted->user_count, run->user_id) &&
	       allows(search->accounts, wanted->account_count, account);
}

static bool next_in_block(struct search *search, spur_cursor_t *cursor, struct spur_stored_run *run)
{
	struct spur_row row;
	uint32_t account;

	for (bool found = spur_cursor_seek(cursor, packed_bytes(&search->next), &row); found;
	     found = spur_cursor_next(cursor, &row)) {
		if (!run_unpack(&row, run, &account))
			continue;
		if (run->key.arrival / BLOCK_ARRIVALS != search->block)
			return false;
		if (matches(search, run, account)) {
			search->next = key_of_step(&run->key, UINT32_MAX);
			return true;
		}
	}
	return false;
}

int search_next(void *handle, spur_cursor_t *cursor, struct spur_stored_run *run)
{
	struct search *search = handle;
	struct spur_row row;

	while (search->block / 8 >= search->block_bytes || !next_in_block(search, cursor, run))
		if (!enter_block(search, search->block + 1))
			return 0;

	struct packed key = key_of_shared(run);

	if (!spur_cursor_seek(cursor, packed_bytes(&key), &row) || !row_is_under(&row, &key))
		return -1;
	run->shared = row.value;
	return 1;
}
