#include "controller/replica/log.h"

#include <endian.h>
#include <sys/random.h>

#include "base/times.h"

#define RECORD struct ballot
static const struct field ballot_fields[] = { FIELD(1, id), FIELD(2, term), FIELD(3, vote) };
#undef RECORD
DEFINE_RECORD(ballot);

static struct store_key key_of_index(uint64_t index)
{
	return key_of_bytes(TABLE_LOG, &(uint64_t){ htobe64(index) }, sizeof(index));
}

/* Reading */

/* A row that is not there leaves the record unset. */
static int read_row(struct store *own, enum store_table table, const struct record_type *type,
		    void *record, struct error *err)
{
	AUTO(snapshot) snapshot = snapshot_open(own, err);

	if (!snapshot)
		return -1;
	if (snapshot_get_record(snapshot, key_of_table(table), type, record, err) < 0)
		return err->code == ENOENT ? 0 : -1;
	return 0;
}

int log_read_ballot(struct store *own, struct ballot *ballot, struct error *err)
{
	SCOPED(batch) batch = { 0 };

	if (read_row(own, TABLE_BALLOT, &ballot_record, ballot, err) < 0)
		return -1;
	if (ballot->id)
		return 0;
	if (getrandom(&ballot->id, sizeof(ballot->id), 0) < 0)
		return error_errno(err, "cannot name this controller's log");
	ballot->id |= 1;
	batch_put_record(&batch, key_of_table(TABLE_BALLOT), &ballot_record, ballot);
	return store_commit(own, &batch, err);
}

struct reading {
	struct log_entries entries;
	uint64_t first_index;
};

static void reading_clear(struct reading *reading)
{
	VEC_FOREACH (entry, &reading->entries)
		log_entry_clear(entry);
	vec_release(&reading->entries);
}

static int read_entry(void *context, struct span name, struct span value, struct error *err)
{
	struct reading *reading = context;
	uint64_t index = 0;

	memcpy(&index, name.data, MIN(name.size, sizeof(index)));
	if (reading->entries.count == 0)
		reading->first_index = be64toh(index);
	return record_decode(&log_entry_record, MUST(VEC_PUSH(&reading->entries)), value, err);
}

static int read_log(struct store *own, struct log_base *base, struct reading *reading,
		    struct error *err)
{
	if (read_row(own, TABLE_LOG_BASE, &log_base_record, base, err) < 0)
		return -1;

	AUTO(snapshot) snapshot = snapshot_open(own, err);

	reading->first_index = base->index + 1;
	return snapshot ?
		       snapshot_scan(snapshot, key_of_table(TABLE_LOG), read_entry, reading, err) :
		       -1;
}

int log_replay(struct store *own, struct store *store, struct error *err)
{
	SCOPED(log_base) base = log_base_unset();
	SCOPED(reading) reading = { 0 };
	SCOPED(batch) batch = { 0 };

	if (read_log(own, &base, &reading, err) < 0)
		return -1;
	for (uint32_t i = 0; i < reading.entries.count; i++)
		if (reading.first_index + i > base.index &&
		    reading.entries.items[i].type == RAFT_COMMAND)
			batch_append(&batch,
				     &(struct batch){ .changes = reading.entries.items[i].data });
	return store_commit(store, &batch, err);
}

/* libraft insists that a snapshot has one buffer. */
static struct raft_buffer *no_data(void)
{
	struct raft_buffer *buffer = MUST_NEW(struct raft_buffer);

	*buffer = (struct raft_buffer){ MUST_NEW(uint64_t), sizeof(uint64_t) };
	return buffer;
}

static struct raft_snapshot *export_snapshot(const struct log *log)
{
	struct raft_snapshot *snapshot = MUST_NEW(struct raft_snapshot);

	*snapshot = (struct raft_snapshot){ .index = log->base.index,
					    .term = log->base.term,
					    .configuration = seats_export(log->raft, &log->base),
					    .configuration_index = log->base.seats_index,
					    .bufs = no_data(),
					    .n_bufs = 1 };
	return snapshot;
}

static int on_load(struct raft_io *io, raft_term *term, raft_id *vote,
		   struct raft_snapshot **snapshot, raft_index *first_index,
		   struct raft_entry *entries[], size_t *count)
{
	struct log *log = io->impl;
	SCOPED(reading) reading = { 0 };

	if (read_log(log->own.store, &log->base, &reading, &log->own.failure) < 0)
		return RAFT_IOERR;
	log->own.failure.code = 0;
	*term = log->ballot.term;
	*vote = log->ballot.vote;
	*snapshot = log->base.index ? export_snapshot(log) : NULL;
	*first_index = log->first_index = reading.first_index;
	*entries = entries_export(&reading.entries);
	*count = reading.entries.count;
	log->next_index = log->first_index + *count;
	return 0;
}

static int on_snapshot_get(struct raft_io *io, struct raft_io_snapshot_get *request,
			   raft_io_snapshot_get_cb done)
{
	done(request, export_snapshot(io->impl), 0);
	return 0;
}

/* Writing */

/* libraft waits for this, and needs it seldom. */
static int save_ballot(struct log *log, struct batch *batch)
{
	batch_put_record(batch, key_of_table(TABLE_BALLOT), &ballot_record, &log->ballot);
	return store_commit(log->own.store, batch, &log->own.failure) < 0 ? RAFT_IOERR : 0;
}

static int on_set_vote(struct raft_io *io, raft_id vote)
{
	struct log *log = io->impl;
	SCOPED(batch) batch = { 0 };

	log->ballot.vote = vote;
	return save_ballot(log, &batch);
}

static int on_set_term(struct raft_io *io, raft_term term)
{
	((struct log *)io->impl)->ballot.term = term;
	return on_set_vote(io, 0);
}

int log_found(struct log *log, const struct log_base *base)
{
	SCOPED(batch) batch = { 0 };

	log->ballot.term = base->term;
	batch_put_record(&batch, key_of_table(TABLE_LOG_BASE), &log_base_record, base);
	return save_ballot(log, &batch) ? -1 : 0;
}

static int on_append(struct raft_io *io, struct raft_io_append *request,
		     const struct raft_entry entries[], unsigned count, raft_io_append_cb done)
{
	struct log *log = io->impl;

	for (const struct raft_entry *entry = entries; entry < entries + count; entry++)
		batch_put_record(
			&log->own.gathered, key_of_index(log->next_index++), &log_entry_record,
			&(struct log_entry){
				entry->term, entry->type, { entry->buf.base, entry->buf.len } });
	request->cb = done;
	VEC_MUST_ADD(&log->appends, (struct awaited_append){ request, scribe_hasten(&log->own) });
	return 0;
}

static int on_truncate(struct raft_io *io, raft_index from)
{
	struct log *log = io->impl;

	while (log->next_index > from)
		batch_delete(&log->own.gathered, key_of_index(--log->next_index));
	return 0;
}

static int on_snapshot_put(struct raft_io *io, unsigned trailing,
			   struct raft_io_snapshot_put *request,
			   const struct raft_snapshot *snapshot, raft_io_snapshot_put_cb done)
{
	struct log *log = io->impl;

	request->cb = done;
	log->snapshot = (struct awaited_snapshot){
		request,
		base_import(snapshot->index, snapshot->term, &snapshot->configuration,
			    snapshot->configuration_index),
		trailing,
		scribe_hasten(&log->applied),
	};
	return 0;
}

/* A snapshot with no trailing entries is one from the leader, and replaces the whole log. */
static void write_snapshot(struct log *log)
{
	struct awaited_snapshot *snapshot = &log->snapshot;
	uint64_t index = snapshot->base.index;

	while (log->first_index < log->next_index &&
	       (!snapshot->trailing || log->first_index + snapshot->trailing <= index))
		batch_delete(&log->own.gathered, key_of_index(log->first_index++));
	if (!snapshot->trailing)
		log->first_index = log->next_index = index + 1;
	log_base_clear(&log->base);
	log->base = TAKE(snapshot->base);
	batch_put_record(&log->own.gathered, key_of_table(TABLE_LOG_BASE), &log_base_record,
			 &log->base);
	snapshot->log_ticket = scribe_hasten(&log->own);
}

/* Telling libraft */

static void finish_append(struct log *log)
{
	struct raft_io_append *request = log->appends.items[0].request;

	VEC_REMOVE(&log->appends, 0);
	request->cb(request, 0);
}

static void finish_snapshot(struct log *log)
{
	struct awaited_snapshot snapshot = TAKE(log->snapshot);

	log_base_clear(&snapshot.base);
	snapshot.request->cb(snapshot.request, 0);
}

const struct error *log_failure(const struct log *log)
{
	if (log->own.failure.code)
		return &log->own.failure;
	return log->applied.failure.code ? &log->applied.failure : NULL;
}

void log_advance(struct log *log)
{
	struct awaited_snapshot *snapshot = &log->snapshot;

	if (log_failure(log))
		return;
	while (log->appends.count > 0 &&
	       scribe_has_written(&log->own, log->appends.items[0].ticket))
		finish_append(log);
	if (snapshot->log_ticket && scribe_has_written(&log->own, snapshot->log_ticket))
		finish_snapshot(log);
	if (snapshot->request && !snapshot->log_ticket &&
	    scribe_has_written(&log->applied, snapshot->store_ticket))
		write_snapshot(log);
	scribe_push(&log->own);
	scribe_push(&log->applied);
}

/* A libraft that is closing only frees what it is told of, and copes better with success. */
bool log_wind_up(struct log *log)
{
	scribe_hasten(&log->applied);
	log_advance(log);
	if (!committer_is_idle(log->own.committer) || !committer_is_idle(log->applied.committer))
		return false;
	while (log->appends.count > 0)
		finish_append(log);
	if (log->snapshot.request)
		finish_snapshot(log);
	return true;
}

/* The state machine, which is the controller's store */

static int on_apply(struct raft_fsm *fsm, const struct raft_buffer *entry, void **result)
{
	struct log *log = fsm->data;

	batch_append(&log->applied.gathered,
		     &(struct batch){ .changes = { entry->base, entry->len } });
	*result = NULL;
	return 0;
}

static int on_snapshot(struct raft_fsm *fsm, struct raft_buffer *buffers[], unsigned *count)
{
	if (clock_monotonic_us() < ((struct log *)fsm->data)->keep_until_us)
		return RAFT_BUSY;
	*buffers = no_data();
	*count = 1;
	return 0;
}

static int on_restore(struct raft_fsm *fsm, struct raft_buffer *data)
{
	free(data->base);
	return 0;
}

void log_serve(struct log *log, struct raft_io *io, struct raft_fsm *fsm)
{
	*fsm = (struct raft_fsm){ 1, log, on_apply, on_snapshot, on_restore };
	io->impl = log;
	io->load = on_load;
	io->set_term = on_set_term;
	io->set_vote = on_set_vote;
	io->append = on_append;
	io->truncate = on_truncate;
	io->snapshot_put = on_snapshot_put;
	io->snapshot_get = on_snapshot_get;
}

void log_clear(struct log *log)
{
	scribe_close(&log->own);
	scribe_close(&log->applied);
	log_base_clear(&log->base);
	vec_release(&log->appends);
}
