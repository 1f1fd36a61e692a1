/*
 * Raft's log, which is a small store of its own. A snapshot holds no data: it only notes that the
 * controller's store has every entry up to some index.
 *
 * An entry is a batch of blind puts and deletes. So whatever that store has beyond the snapshot,
 * even half of something, applying the later entries in order leaves it right.
 */
#pragma once
#include "controller/replica/scribe.h"
#include "plugin/raft_calls.h"
#include "rpc/peer_messages.h"

struct ballot {
	uint64_t id, term, vote;
};
DECLARE_RECORD(ballot);

struct awaited_append {
	struct raft_io_append *request;
	uint64_t ticket;
};

/* A snapshot waits for the store to have its entries, and then for the log to have it. */
struct awaited_snapshot {
	struct raft_io_snapshot_put *request; /* NULL if there is none */
	struct log_base base;
	unsigned trailing;
	uint64_t store_ticket, log_ticket;
};

struct log {
	const struct raft_calls *raft;
	struct scribe own, applied; /* to the log, and to the controller's store */
	struct ballot ballot;
	struct log_base base;
	uint64_t first_index, next_index;
	VEC(struct awaited_append) appends;
	struct awaited_snapshot snapshot;
	uint64_t keep_until_us; /* no entry is dropped before then */
};

/* Fills an unset ballot. A new log is given an id. */
int log_read_ballot(struct store *own, struct ballot *ballot, struct error *err);

/* Applies every entry past the snapshot to the controller's store, committed or not. */
int log_replay(struct store *own, struct store *store, struct error *err);

/* Fills in `fsm`, and the half of `io` that is about the disk. */
void log_serve(struct log *log, struct raft_io *io, struct raft_fsm *fsm);
void log_clear(struct log *log);

/* Begins the log of a new group, before libraft starts. */
int log_found(struct log *log, const struct log_base *base);

/* NULL unless a write has failed, after which nothing more is written. */
const struct error *log_failure(const struct log *log);

/* Tells libraft of what has been written, and starts more. */
void log_advance(struct log *log);
/* The same once libraft is closing. Returns whether it is owed nothing more. */
bool log_wind_up(struct log *log);

/* wire.c. libraft owns the results of the first two, and the caller clears the last. */
struct raft_entry *entries_export(const struct log_entries *entries);
struct raft_configuration seats_export(const struct raft_calls *raft, const struct log_base *base);
struct log_base base_import(uint64_t index, uint64_t term, const struct raft_configuration *seats,
			    uint64_t seats_index);
