/* The controller's durable state: one LMDB file. Any thread may read or commit. */
#pragma once
#include "store/batch.h"

/* Raised when an older release could no longer use the store safely. */
enum { STORE_FORMAT = 1 };

struct store;

/*
 * Opens the store in a folder, making both if need be, and locks it against other processes.
 * A store that is damaged or from a newer release is refused, and left as it is.
 * It forks, and waits for the child.
 */
struct store *store_open(const char *folder, struct error *err);
void store_close(struct store *store);
DEFINE_CLEANUP(store, store_close);

/* Each removes the files and their folder. The first closes the store too, and accepts NULL. */
void store_delete(struct store *store);
void store_delete_folder(const char *folder);

/* Gives a store the contents of another on its disk, which it deletes. Nobody may be committing. */
void store_replace(struct store *store, struct store *successor);

/* Applies the whole batch or none of it, and syncs. Every change to the store passes here. */
int store_commit(struct store *store, const struct batch *batch, struct error *err);

/*
 * A failed commit gives up some disk that was kept in reserve, so that jobs can still end and be
 * purged. This takes it back, and fails while it cannot: accept no new work until then.
 */
int store_check_room(struct store *store, struct error *err);

/* The store as of one commit. Keep it briefly: while it is open, the file can only grow. */
struct snapshot;

struct snapshot *snapshot_open(struct store *store, struct error *err);
void snapshot_close(struct snapshot *snapshot);
DEFINE_CLEANUP(snapshot, snapshot_close);

/* The value is borrowed until the snapshot closes. A missing key is ENOENT. */
int snapshot_get(struct snapshot *snapshot, struct store_key key, struct span *value,
		 struct error *err);
int snapshot_get_record(struct snapshot *snapshot, struct store_key key,
			const struct record_type *type, void *record, struct error *err);

/*
 * The snapshot's one cursor, for a caller that cannot be a visitor. Each yields a row of the key's
 * table, or false. A failure is false too, and snapshot_check reports it.
 */
bool snapshot_seek(struct snapshot *snapshot, struct store_key from, struct span *name,
		   struct span *value);
bool snapshot_next(struct snapshot *snapshot, struct span *name, struct span *value);
int snapshot_check(const struct snapshot *snapshot, struct error *err);

enum { SCAN_ON, SCAN_STOP };

/* `name` is the key without its table. Returns SCAN_ON, SCAN_STOP or -1. */
typedef int snapshot_visitor(void *context, struct span name, struct span value, struct error *err);

/* Visits the rows of a table in order, from a key on. Returns what the last visit did. */
int snapshot_scan(struct snapshot *snapshot, struct store_key from, snapshot_visitor *visit,
		  void *context, struct error *err);
