/* The store: what it keeps, and how it refuses a file that it cannot trust. */
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "plugin/lmdb_calls.h"
#include "property.h"
#include "store/store.h"

static char folder[32], path[64];

static int load_lmdb(void **state)
{
	AUTO_FREE char *plugin_dir = text_format("%s/spur", getenv("SPUR_TEST_LIB"));
	struct error err;

	return lmdb_calls_load(plugin_dir, &err);
}

static int make_folder(void **state)
{
	strcpy(folder, "/tmp/spur-store.XXXXXX");
	return mkdtemp(folder) && sprintf(path, "%s/spur.mdb", folder) ? 0 : -1;
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place)
{
	return remove(name);
}

static int remove_folder(void **state)
{
	return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static struct store *open_store(void)
{
	struct error err;
	struct store *store = store_open(folder, &err);

	if (!store)
		fail_msg("%s", err.text);
	return store;
}

static void commit(struct store *store, struct batch *batch)
{
	struct error err;

	assert_int_equal(store_commit(store, batch, &err), 0);
	batch_clear(batch);
}

static struct span span_of(const char *text)
{
	return (struct span){ text, strlen(text) };
}

static int put_value(void *out, struct span name, struct span value, struct error *err)
{
	buffer_append(out, value.data, value.size);
	return SCAN_ON;
}

static void put_jobs(struct buffer *out, struct snapshot *snapshot)
{
	struct error err;

	assert_int_equal(snapshot_scan(snapshot, key_of_table(TABLE_JOBS), put_value, out, &err),
			 SCAN_ON);
}

static void rows_come_in_order_and_a_snapshot_stays_as_it_was(void **state)
{
	AUTO(store) store = open_store();
	struct batch batch = { 0 };
	struct error err;

	batch_put(&batch, key_of_id(TABLE_JOBS, 256), span_of("c"));
	batch_put(&batch, key_of_id(TABLE_JOBS, 1), span_of("a"));
	batch_put(&batch, key_of_id(TABLE_JOBS, 2), span_of("b"));
	batch_put(&batch, key_of_table(TABLE_COUNTERS), span_of("another table"));
	commit(store, &batch);

	AUTO(snapshot) before = snapshot_open(store, &err);

	batch_put(&batch, key_of_id(TABLE_JOBS, 3), span_of("short-lived"));
	batch_delete(&batch, key_of_id(TABLE_JOBS, 3));
	batch_delete(&batch, key_of_id(TABLE_JOBS, 2));
	batch_delete(&batch, key_of_id(TABLE_JOBS, 99));
	commit(store, &batch);

	AUTO(snapshot) after = snapshot_open(store, &err);

	ASSERT_PUTS("abc", put_jobs, before);
	ASSERT_PUTS("ac", put_jobs, after);
}

static void it_grows_past_its_first_map(void **state)
{
	enum { BLOB_SIZE = 10 << 20, BLOBS = 8 };
	AUTO_FREE char *blob = must_calloc(1, BLOB_SIZE);
	struct store *store = open_store();
	struct batch batch = { 0 };
	struct span value;
	struct error err;

	for (uint32_t i = 0; i < BLOBS; i++)
		batch_put(&batch, key_of_id(TABLE_BLOBS, i), (struct span){ blob, BLOB_SIZE });
	commit(store, &batch);
	store_close(store);

	AUTO(store) again = open_store();
	AUTO(snapshot) snapshot = snapshot_open(again, &err);

	assert_int_equal(snapshot_get(snapshot, key_of_id(TABLE_BLOBS, BLOBS - 1), &value, &err),
			 0);
	assert_int_equal(value.size, BLOB_SIZE);
}

static void write_file(struct span content)
{
	AUTO_CLOSE int fd = creat(path, 0600);

	assert_int_equal(file_write_all(fd, content), 0);
}

static void assert_file_is(struct span content)
{
	SCOPED(buffer) found = { 0 };

	assert_int_equal(file_read(path, SIZE_MAX / 2, &found), 0);
	assert_int_equal(found.size, content.size);
	assert_memory_equal(buffer_text(&found), content.data, content.size);
}

static void a_newer_format_is_refused_and_left_alone(void **state)
{
	struct store *store = open_store();
	struct batch batch = { 0 };
	SCOPED(buffer) saved = { 0 };
	struct error err;

	batch_put(&batch, key_of_table(TABLE_FORMAT), span_of("9999"));
	commit(store, &batch);
	store_close(store);
	file_read(path, SIZE_MAX / 2, &saved);
	assert_null(store_open(folder, &err));
	assert_non_null(strstr(err.text, "format 9999, from a newer release"));
	assert_file_is(buffer_span(&saved));
}

static void fill_store(struct buffer *values)
{
	AUTO(store) store = open_store();
	struct batch batch = { 0 };

	for (uint32_t id = 1; id <= 400; id++) {
		AUTO_FREE char *value = MUST(text_format("job %*u;", id % 90, id));

		batch_put(&batch, key_of_id(TABLE_JOBS, id), span_of(value));
		buffer_puts(values, value);
	}
	commit(store, &batch);
}

/* Damage that misses every row, as in a free page, does no harm and may go unseen. */
static void a_damaged_file_is_refused_or_whole(void **state)
{
	enum { META_SIZE = 2 * 4096 };
	SCOPED(buffer) values = { 0 };
	SCOPED(buffer) intact = { 0 };
	unsigned refused = 0;

	fill_store(&values);
	file_read(path, SIZE_MAX / 2, &intact);
	ROUNDS_FOREACH (round, 60) {
		SCOPED(buffer) damaged = { 0 };
		struct error err;

		buffer_append(&damaged, intact.data,
			      round % 6 ? intact.size : random_below(intact.size));
		for (uint32_t left = round % 6; left > 0; left--)
			damaged.data[META_SIZE + random_below(damaged.size - META_SIZE)] ^=
				1 + random_below(255);
		write_file(buffer_span(&damaged));

		AUTO(store) store = store_open(folder, &err);
		AUTO(snapshot) snapshot = store ? snapshot_open(store, &err) : NULL;

		refused += !store;
		if (store)
			ASSERT_PUTS(values.data, put_jobs, snapshot);
		else if (!strstr(err.text, "it is damaged"))
			fail_msg("round %u: %s", round, err.text);
		assert_file_is(buffer_span(&damaged));
	}
	assert_true(refused > 30);
}

int main(void)
{
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)
	const struct CMUnitTest tests[] = {
		IN_FOLDER(rows_come_in_order_and_a_snapshot_stays_as_it_was),
		IN_FOLDER(it_grows_past_its_first_map),
		IN_FOLDER(a_newer_format_is_refused_and_left_alone),
		IN_FOLDER(a_damaged_file_is_refused_or_whole),
	};

	return cmocka_run_group_tests(tests, load_lmdb, NULL);
}
