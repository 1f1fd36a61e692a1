/*
 * accounting_storage/lean: history for a site that runs millions of tiny jobs. It keeps one row for
 * each run of a minute or more, and none for steps or indexes. PluginParameters=lean_seconds=N sets
 * another threshold. Start it on a new store, since it cannot read another plugin's rows.
 */
#include <endian.h>
#include <errno.h>
#include <slurm/spur_plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PURGE_ROWS = 5000 };

/* High bytes first, so that the store's order is the order of the runs. */
struct __attribute__((packed)) key {
	uint64_t arrival;
	uint32_t task;
	uint16_t restart_count;
};

/* A row is this, the run's own record and then its shared one. */
struct __attribute__((packed)) heading {
	uint32_t job_id, array_id, user_id, own_size;
	int64_t submit_time, end_time;
	uint8_t shared_id[16];
};

/* Where a search goes on from. A cursor lasts for one call, so the key is copied. */
struct search {
	uint8_t next[sizeof(struct key) + 1];
};

static int start(void **state)
{
	long *least_s = *state = malloc(sizeof(*least_s));

	if (!least_s)
		return ENOMEM;
	*least_s = 60;
	return 0;
}

static int configure(void *state, const char *key, const char *value, struct spur_fault *fault)
{
	const char *word = strcmp(key, "PluginParameters") ? NULL : strstr(value, "lean_seconds=");
	char *end = NULL;

	if (word)
		*(long *)state = strtol(word += strlen("lean_seconds="), &end, 10);
	if (!word || (end > word && strchr(",", *end)))
		return 0;
	snprintf(fault->text, sizeof(fault->text), "lean_seconds takes a number");
	return -1;
}

static void put_run(void *state, spur_batch_t *batch, const struct spur_stored_run *run,
		    const spur_job_t *job)
{
	time_t start_time = spur_job_start_time(job);
	struct key key = { htobe64(run->key.arrival), htobe32(run->key.task),
			   htobe16(run->key.restart_count) };
	struct heading heading = { run->job_id,	  run->array_id,    run->user_id,
				   run->own.size, run->submit_time, run->end_time };

	if (!start_time || run->end_time - start_time < *(long *)state)
		return;
	memcpy(heading.shared_id, run->shared_id, sizeof(heading.shared_id));
	spur_batch_put(
		batch, (struct spur_bytes){ &key, sizeof(key) },
		(struct spur_bytes[]){ { &heading, sizeof(heading) }, run->own, run->shared }, 3);
}

static bool unpack(const struct spur_row *row, struct spur_stored_run *run)
{
	const struct key *key = row->key.data;
	const struct heading *heading = row->value.data;
	size_t rest = row->value.size - sizeof(*heading);

	if (row->key.size != sizeof(*key) || row->value.size < sizeof(*heading) ||
	    heading->own_size > rest)
		return false;
	*run = (struct spur_stored_run){
		.key = { be64toh(key->arrival), be32toh(key->task), be16toh(key->restart_count) },
		.job_id = heading->job_id,
		.array_id = heading->array_id,
		.user_id = heading->user_id,
		.submit_time = heading->submit_time,
		.end_time = heading->end_time,
		.own = { heading + 1, heading->own_size },
		.shared = { (char *)(heading + 1) + heading->own_size, rest - heading->own_size },
	};
	memcpy(run->shared_id, heading->shared_id, sizeof(run->shared_id));
	return true;
}

/* It finds every run, and leaves it to the controller to drop those that are not wanted. */
static void *open_search(void *state, spur_cursor_t *cursor, const struct spur_run_search *wanted)
{
	return calloc(1, sizeof(struct search));
}

static int next_run(void *context, spur_cursor_t *cursor, struct spur_stored_run *run)
{
	struct search *search = context;
	struct spur_row row;

	if (!spur_cursor_seek(cursor, (struct spur_bytes){ search->next, sizeof(search->next) },
			      &row))
		return 0;
	if (!unpack(&row, run))
		return -1;
	memcpy(search->next, row.key.data, row.key.size);
	return 1;
}

static int purge(void *state, spur_cursor_t *cursor, time_t before, spur_batch_t *batch)
{
	struct spur_stored_run run;
	struct spur_row row;
	int deleted = 0;

	for (bool found = spur_cursor_seek(cursor, (struct spur_bytes){ "", 1 }, &row);
	     found && deleted < PURGE_ROWS && unpack(&row, &run) && run.submit_time < before;
	     found = spur_cursor_next(cursor, &row)) {
		if (run.end_time >= before)
			continue;
		spur_batch_delete(batch, row.key);
		deleted++;
	}
	return deleted == PURGE_ROWS;
}

static void put_step(void *state, spur_batch_t *batch, const struct spur_run_key *run,
		     uint32_t step_id, struct spur_bytes record)
{
}

static int find_step(void *state, spur_cursor_t *cursor, const struct spur_run_key *run,
		     uint32_t *step_id, struct spur_bytes *record)
{
	return 0;
}

static void reset(void *state)
{
}

static const struct spur_accounting_ops ops = {
	.size = sizeof(ops),
	.put_run = put_run,
	.put_step = put_step,
	.reset = reset,
	.open_search = open_search,
	.next_run = next_run,
	.close_search = free,
	.find_step = find_step,
	.purge = purge,
};

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "accounting_storage",
	.name = "lean",
	.ops = &ops,
	.start = start,
	.stop = free,
	.configure = configure,
};
