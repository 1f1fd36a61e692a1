#include "layout.h"

#include <string.h>

/* Sizes in bytes. */
enum { ID = 4, DAY = 4, TIME = 5, ARRIVAL = 6, BLOCK = 5, RESTARTS = 2, DIGEST = 16 };
enum { RUN_KEY = 1 + ARRIVAL + ID + RESTARTS, HEADING = 4 * ID + 2 * TIME + DIGEST };

static void pack(struct packed *packed, uint64_t number, size_t size)
{
	while (size-- > 0)
		packed->bytes[packed->size++] = number >> (8 * size);
}

static void pack_digest(struct packed *packed, const uint8_t *digest)
{
	memcpy(packed->bytes + packed->size, digest, DIGEST);
	packed->size += DIGEST;
}

/* Takes a number from the front, as far as there are bytes for it. */
static uint64_t unpack(struct spur_bytes *rest, size_t size)
{
	const uint8_t *next = rest->data;
	uint64_t number = 0;

	for (; size > 0 && rest->size > 0; size--, rest->size--)
		number = number << 8 | *next++;
	rest->data = next;
	return number;
}

bool row_is_under(const struct spur_row *row, const struct packed *prefix)
{
	return row->key.size >= prefix->size &&
	       memcmp(row->key.data, prefix->bytes, prefix->size) == 0;
}

uint32_t day_of(time_t time)
{
	time_t day = time / (24 * 60 * 60);

	return day < 0 ? 0 : day > INT32_MAX ? INT32_MAX : day;
}

/* FNV-1a, blind to the bit that makes a letter lower case. */
uint32_t account_hash(const char *account)
{
	uint32_t hash = 2166136261;

	while (account && *account)
		hash = (hash ^ (uint8_t)(*account++ | 0x20)) * 16777619;
	return hash;
}

struct packed key_of_run(const struct spur_run_key *run)
{
	struct packed key = { 1, { AREA_RUNS } };

	pack(&key, run->arrival, ARRIVAL);
	pack(&key, run->task, ID);
	pack(&key, run->restart_count, RESTARTS);
	return key;
}

struct packed key_of_step(const struct spur_run_key *run, uint32_t step_id)
{
	struct packed key = key_of_run(run);

	pack(&key, step_id, ID);
	return key;
}

struct packed heading_of(const struct spur_stored_run *run)
{
	struct packed heading = { 0 };

	pack(&heading, run->job_id, ID);
	pack(&heading, run->array_id, ID);
	pack(&heading, run->user_id, ID);
	pack(&heading, account_hash(run->account), ID);
	pack(&heading, run->submit_time, TIME);
	pack(&heading, run->end_time, TIME);
	pack_digest(&heading, run->shared_id);
	return heading;
}

bool run_unpack(const struct spur_row *row, struct spur_stored_run *run, uint32_t *account)
{
	struct spur_bytes key = row->key, value = row->value;

	if (key.size != RUN_KEY || unpack(&key, 1) != AREA_RUNS || value.size < HEADING)
		return false;
	run->key.arrival = unpack(&key, ARRIVAL);
	run->key.task = unpack(&key, ID);
	run->key.restart_count = unpack(&key, RESTARTS);
	run->job_id = unpack(&value, ID);
	run->array_id = unpack(&value, ID);
	run->user_id = unpack(&value, ID);
	*account = unpack(&value, ID);
	run->submit_time = (time_t)unpack(&value, TIME);
	run->end_time = (time_t)unpack(&value, TIME);
	memcpy(run->shared_id, value.data, DIGEST);
	run->own = (struct spur_bytes){ (const char *)value.data + DIGEST, value.size - DIGEST };
	return true;
}

static uint64_t number_at(struct spur_bytes bytes, size_t offset, size_t size)
{
	unpack(&bytes, offset);
	return unpack(&bytes, size);
}

uint32_t step_id_in(const struct spur_row *row)
{
	return number_at(row->key, RUN_KEY, ID);
}

struct packed key_of_day(uint32_t day)
{
	struct packed key = { 1, { AREA_DAYS } };

	pack(&key, day, DAY);
	return key;
}

struct packed key_of_shelf(uint32_t day, enum shelf shelf, uint32_t value)
{
	struct packed key = key_of_day(day);

	pack(&key, shelf, 1);
	pack(&key, value, ID);
	return key;
}

struct packed key_of_mark(const struct mark *mark)
{
	struct packed key = key_of_shelf(mark->end_day, mark->shelf, mark->value);

	pack(&key, mark->block, BLOCK);
	pack(&key, mark->submit_day, DAY);
	return key;
}

bool mark_unpack(const struct spur_row *row, struct mark *mark)
{
	struct spur_bytes key = row->key;

	if (unpack(&key, 1) != AREA_DAYS)
		return false;
	mark->end_day = unpack(&key, DAY);
	mark->shelf = unpack(&key, 1);
	mark->value = unpack(&key, ID);
	mark->block = unpack(&key, BLOCK);
	mark->submit_day = unpack(&key, DAY);
	return true;
}

/* With the block in the key, records that are all different still go to the same few pages. */
struct packed key_of_shared(const struct spur_stored_run *run)
{
	struct packed key = key_of_day(day_of(run->end_time));

	pack(&key, SHELF_SHARED, 1);
	pack(&key, run->key.arrival / BLOCK_ARRIVALS, BLOCK);
	pack_digest(&key, run->shared_id);
	return key;
}

struct packed key_of_id_group(uint32_t job_id)
{
	struct packed key = { 1, { AREA_IDS } };

	pack(&key, job_id / GROUP_IDS, ID);
	return key;
}

struct packed key_of_id(uint32_t job_id, const struct spur_stored_run *run)
{
	struct packed key = key_of_id_group(job_id);

	pack(&key, run->key.arrival / BLOCK_ARRIVALS, BLOCK);
	pack(&key, day_of(run->end_time), DAY);
	return key;
}

uint64_t id_block_in(const struct spur_row *row)
{
	return number_at(row->key, 1 + ID, BLOCK);
}
