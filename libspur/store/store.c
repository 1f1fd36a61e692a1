#include "store/store.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/vfs.h>

#include "base/file.h"
#include "base/text.h"
#include "store/file.h"

#define STORE_FILE "spur.mdb"
#define LOCK_FILE STORE_FILE "-lock"
#define RESERVE_FILE "spur.reserve"

enum { RESERVE_SIZE = 1 << 20 };

struct store {
	char *folder;
	MDB_env *env;
	pthread_mutex_t commit_lock;
	/* Readers share it. Growing the map under one would be a SIGBUS. */
	pthread_rwlock_t map_lock;
	int reserve_fd; /* the lock against other processes is on this file too */
	atomic_bool has_reserve;
};

struct snapshot {
	struct store *store;
	MDB_txn *txn;
	MDB_cursor *cursor; /* opened at first use */
	char table;	    /* that it is in */
	int failure;	    /* the cursor's first */
};

static int claim_folder(struct store *store, const char *folder, struct error *err)
{
	AUTO_FREE char *reserve = MUST(text_format("%s/" RESERVE_FILE, folder));
	struct flock lock = { .l_type = F_WRLCK };
	struct statfs disk;

	if (file_make_folders(folder, 0700) < 0 || statfs(folder, &disk) < 0)
		return error_errno(err, "cannot make the state folder %s", folder);
	if (disk.f_type == NFS_SUPER_MAGIC)
		return error_set(
			err, ENOTSUP,
			"%s is on NFS, where the store is not safe: put StateSaveLocation on a local disk",
			folder);
	store->reserve_fd = open(reserve, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (store->reserve_fd < 0)
		return error_errno(err, "cannot write in the state folder %s", folder);
	if (fcntl(store->reserve_fd, F_SETLK, &lock) < 0)
		return error_set(err, EALREADY, "another controller is using %s", folder);
	return 0;
}

static struct store *store_new(const char *folder)
{
	struct store *store = MUST_NEW(struct store);
	pthread_rwlockattr_t kind;

	/* Or a stream of readers would keep the map from ever growing. */
	pthread_rwlockattr_init(&kind);
	pthread_rwlockattr_setkind_np(&kind, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
	pthread_rwlock_init(&store->map_lock, &kind);
	pthread_rwlockattr_destroy(&kind);
	pthread_mutex_init(&store->commit_lock, NULL);
	store->folder = must_strdup(folder);
	store->reserve_fd = -1;
	return store;
}

struct store *store_open(const char *folder, struct error *err)
{
	AUTO(store) store = store_new(folder);
	AUTO_FREE char *path = MUST(text_format("%s/" STORE_FILE, folder));
	struct error full;

	if (claim_folder(store, folder, err) < 0)
		return NULL;
	if (access(path, F_OK) < 0 && errno == ENOENT && store_file_create(path, err) < 0)
		return NULL;
	if (store_file_verify(path, err) < 0 ||
	    store_file_check(store_file_map(&store->env, path, 0), "open it", err) < 0) {
		error_wrap(err, "cannot use the store %s", path);
		return NULL;
	}
	store_check_room(store, &full); /* A full disk can still be read. */
	return TAKE(store);
}

void store_close(struct store *store)
{
	if (!store)
		return;
	lmdb->env_close(store->env);
	cleanup_descriptor(&store->reserve_fd);
	pthread_rwlock_destroy(&store->map_lock);
	pthread_mutex_destroy(&store->commit_lock);
	free(store->folder);
	free(store);
}

void store_delete_folder(const char *folder)
{
	static const char *const files[] = { STORE_FILE, STORE_FILE ".new", LOCK_FILE,
					     RESERVE_FILE };
	AUTO_CLOSE int fd = open(folder, O_DIRECTORY | O_CLOEXEC);

	ARRAY_FOREACH (file, files)
		unlinkat(fd, *file, 0);
	rmdir(folder);
}

void store_delete(struct store *store)
{
	if (store)
		store_delete_folder(store->folder);
	store_close(store);
}

void store_replace(struct store *store, struct store *successor)
{
	AUTO_FREE char *from = MUST(text_format("%s/" STORE_FILE, successor->folder));
	AUTO_FREE char *to = MUST(text_format("%s/" STORE_FILE, store->folder));
	AUTO_CLOSE int folder = open(store->folder, O_DIRECTORY | O_CLOEXEC);

	pthread_rwlock_wrlock(&store->map_lock);
	lmdb->env_close(TAKE(store->env));
	/* A backup that is under way keeps the old file, and the old list of its readers. */
	unlinkat(folder, LOCK_FILE, 0);
	must_succeed(rename(from, to));
	must_succeed(fsync(folder));
	store_delete(successor);
	must_succeed(store_file_map(&store->env, to, 0) ? -1 : 0);
	pthread_rwlock_unlock(&store->map_lock);
}

static void give_up_reserve(struct store *store)
{
	store->has_reserve = false;
	(void)!ftruncate(store->reserve_fd, 0);
}

int store_check_room(struct store *store, struct error *err)
{
	if (store->has_reserve)
		return 0;

	/* Twice over, or it would only take back what it had just given up. */
	int code = posix_fallocate(store->reserve_fd, 0, 2 * RESERVE_SIZE);

	if (code || (ftruncate(store->reserve_fd, RESERVE_SIZE) < 0 && (code = errno))) {
		give_up_reserve(store);
		return error_set(err, ESLURM_WRITING_TO_FILE,
				 "the controller's state disk has no room: %s",
				 slurm_strerror(code));
	}
	store->has_reserve = true;
	return 0;
}

static int apply(MDB_txn *txn, const struct change *change)
{
	if (!change->deletes)
		return store_file_put(txn, change->key, change->value);

	MDB_val key = { change->key.size, (void *)change->key.data };
	int code = lmdb->del(txn, MAIN_TABLE, &key, NULL);

	return code == MDB_NOTFOUND ? 0 : code;
}

static int try_commit(struct store *store, const struct batch *batch)
{
	struct change change;
	MDB_txn *txn;
	int code = lmdb->txn_begin(store->env, NULL, 0, &txn);

	if (code)
		return code;
	for (size_t cursor = 0; !code && batch_next(batch, &cursor, &change);)
		code = apply(txn, &change);
	if (!code)
		return lmdb->txn_commit(txn);
	lmdb->txn_abort(txn);
	return code;
}

static void double_map(struct store *store)
{
	MDB_envinfo info;

	lmdb->env_info(store->env, &info);
	pthread_rwlock_wrlock(&store->map_lock);
	/* LMDB unmaps first, so a failure leaves nothing that could be read. */
	must_succeed(lmdb->env_set_mapsize(store->env, 2 * info.me_mapsize) ? -1 : 0);
	pthread_rwlock_unlock(&store->map_lock);
}

int store_commit(struct store *store, const struct batch *batch, struct error *err)
{
	int code;

	pthread_mutex_lock(&store->commit_lock);
	/* A backup that was killed would otherwise pin its snapshot for ever. */
	lmdb->reader_check(store->env, NULL);
	while ((code = try_commit(store, batch)) == MDB_MAP_FULL)
		double_map(store);
	pthread_mutex_unlock(&store->commit_lock);
	if (!code)
		return 0;
	give_up_reserve(store);
	store_file_check(code, "save the controller's state", err);
	return error_recode(err, ESLURM_WRITING_TO_FILE);
}

struct snapshot *snapshot_open(struct store *store, struct error *err)
{
	AUTO(snapshot) snapshot = MUST_NEW(struct snapshot);

	snapshot->store = store;
	pthread_rwlock_rdlock(&store->map_lock);
	if (store_file_check(lmdb->txn_begin(store->env, NULL, MDB_RDONLY, &snapshot->txn),
			     "read the store", err) < 0)
		return NULL;
	return TAKE(snapshot);
}

void snapshot_close(struct snapshot *snapshot)
{
	if (!snapshot)
		return;
	lmdb->cursor_close(snapshot->cursor);
	lmdb->txn_abort(snapshot->txn);
	pthread_rwlock_unlock(&snapshot->store->map_lock);
	free(snapshot);
}

static struct span content_of(MDB_val value)
{
	return (struct span){ value.mv_data, value.mv_size - CHECKSUM_SIZE };
}

int snapshot_get(struct snapshot *snapshot, struct store_key key, struct span *value,
		 struct error *err)
{
	MDB_val name = { key.size, key.bytes }, found;
	int code = lmdb->get(snapshot->txn, MAIN_TABLE, &name, &found);

	if (code)
		return store_file_check(code == MDB_NOTFOUND ? ENOENT : code, "read a row", err);
	*value = content_of(found);
	return 0;
}

int snapshot_get_record(struct snapshot *snapshot, struct store_key key,
			const struct record_type *type, void *record, struct error *err)
{
	struct span value;

	return snapshot_get(snapshot, key, &value, err) < 0 ?
		       -1 :
		       record_decode(type, record, value, err);
}

static bool move_cursor(struct snapshot *snapshot, MDB_val key, MDB_cursor_op step,
			struct span *name, struct span *value)
{
	MDB_val found;
	int code = snapshot->failure;

	if (!code && !snapshot->cursor)
		code = lmdb->cursor_open(snapshot->txn, MAIN_TABLE, &snapshot->cursor);
	if (!code)
		code = lmdb->cursor_get(snapshot->cursor, &key, &found, step);
	snapshot->failure = code == MDB_NOTFOUND ? 0 : code;
	if (code || *(char *)key.mv_data != snapshot->table)
		return false;
	*name = (struct span){ (char *)key.mv_data + 1, key.mv_size - 1 };
	*value = content_of(found);
	return true;
}

bool snapshot_seek(struct snapshot *snapshot, struct store_key from, struct span *name,
		   struct span *value)
{
	snapshot->table = from.bytes[0];
	return move_cursor(snapshot, (MDB_val){ from.size, from.bytes }, MDB_SET_RANGE, name,
			   value);
}

bool snapshot_next(struct snapshot *snapshot, struct span *name, struct span *value)
{
	return move_cursor(snapshot, (MDB_val){ 0 }, MDB_NEXT, name, value);
}

int snapshot_check(const struct snapshot *snapshot, struct error *err)
{
	return store_file_check(snapshot->failure, "read the store", err);
}

int snapshot_scan(struct snapshot *snapshot, struct store_key from, snapshot_visitor *visit,
		  void *context, struct error *err)
{
	MDB_val key = { from.size, from.bytes }, value;
	MDB_cursor *cursor;
	int verdict = SCAN_ON, code = lmdb->cursor_open(snapshot->txn, MAIN_TABLE, &cursor);

	if (code)
		return store_file_check(code, "read the store", err);
	for (MDB_cursor_op step = MDB_SET_RANGE; verdict == SCAN_ON; step = MDB_NEXT) {
		code = lmdb->cursor_get(cursor, &key, &value, step);
		if (code || *(char *)key.mv_data != from.bytes[0])
			break;
		verdict = visit(context, (struct span){ (char *)key.mv_data + 1, key.mv_size - 1 },
				content_of(value), err);
	}
	lmdb->cursor_close(cursor);
	return code && code != MDB_NOTFOUND ? store_file_check(code, "read the store", err) :
					      verdict;
}
