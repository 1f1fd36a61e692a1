/*
 * The rows of accounting_storage/lmdb, which docs/store.md lists.
 *
 * Runs lie in order of arrival, each followed by its steps. An index does not point to a run but
 * to a block of 64 arrivals, so alike jobs share index rows, and most ends write a single row.
 * Index rows and shared records are filed under the day on which the run ended, and go with it.
 */
#pragma once
#include <slurm/spur_plugin.h>

enum { BLOCK_ARRIVALS = 64, GROUP_IDS = 64 };

/* A key's first byte. */
enum { AREA_DAYS = 'd', AREA_IDS = 'i', AREA_RUNS = 'r' };

/* What follows the day. Purging meets them in this order, and finds the runs by the first. */
enum shelf { SHELF_TIME = 1, SHELF_USER, SHELF_ACCOUNT, SHELF_SHARED };

/* Numbers are written high byte first, so that keys sort as they do. */
struct packed {
	size_t size;
	uint8_t bytes[48];
};

static inline struct spur_bytes packed_bytes(const struct packed *packed)
{
	return (struct spur_bytes){ packed->bytes, packed->size };
}

bool row_is_under(const struct spur_row *row, const struct packed *prefix);

uint32_t day_of(time_t time);
uint32_t account_hash(const char *account);

/* Runs and steps */

struct packed key_of_run(const struct spur_run_key *run);
struct packed key_of_step(const struct spur_run_key *run, uint32_t step_id);

/* What a run's value opens with: all that a search tests. */
struct packed heading_of(const struct spur_stored_run *run);

/* False unless the row is a run. It fills all but `account` and `shared`. */
bool run_unpack(const struct spur_row *row, struct spur_stored_run *run, uint32_t *account);
/* For a row that lies under its run's key. */
uint32_t step_id_in(const struct spur_row *row);

/* Indexes */

/* Some runs of the block were submitted on one day, ended on another, and have that value. */
struct mark {
	uint32_t end_day;
	enum shelf shelf;
	uint32_t value;
	uint64_t block;
	uint32_t submit_day;
};

struct packed key_of_day(uint32_t day);
struct packed key_of_shelf(uint32_t day, enum shelf shelf, uint32_t value);
struct packed key_of_mark(const struct mark *mark);
/* False unless the row is filed under a day. Of a shared record it gives the day and the shelf. */
bool mark_unpack(const struct spur_row *row, struct mark *mark);

struct packed key_of_shared(const struct spur_stored_run *run);

struct packed key_of_id_group(uint32_t job_id);
struct packed key_of_id(uint32_t job_id, const struct spur_stored_run *run);
/* For a row that lies under an id's group. */
uint64_t id_block_in(const struct spur_row *row);
