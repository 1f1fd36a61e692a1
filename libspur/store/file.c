#include "store/file.h"

#include <endian.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"
#include "store/store.h"

/* Modest, since a map counts against ulimit -v. It doubles whenever it fills. */
enum { FIRST_MAP_SIZE = 64 << 20 };

int store_file_check(int code, const char *doing, struct error *err)
{
	return code ? error_set(err, code > 0 ? code : EIO, "cannot %s: %s", doing,
				lmdb->strerror(code)) :
		      0;
}

/* Until this is done once, LMDB has no function with which to compare the table's keys. */
static int open_main_table(MDB_env *env)
{
	MDB_txn *txn;
	MDB_dbi table;
	int code = lmdb->txn_begin(env, NULL, MDB_RDONLY, &txn);

	if (code)
		return code;
	code = lmdb->dbi_open(txn, NULL, 0, &table);
	lmdb->txn_abort(txn);
	return code;
}

int store_file_map(MDB_env **env, const char *path, unsigned flags)
{
	int fd, code = lmdb->env_create(env);

	if (!code)
		code = lmdb->env_set_mapsize(*env, FIRST_MAP_SIZE);
	if (!code)
		code = lmdb->env_open(*env, path, flags | MDB_NOSUBDIR | MDB_NOTLS, 0600);
	if (!code)
		code = lmdb->env_get_fd(*env, &fd);
	if (!code && fcntl(fd, F_SETFD, FD_CLOEXEC) < 0)
		code = errno;
	return code ? code : open_main_table(*env);
}

static uint32_t checksum_of(struct span key, struct span value)
{
	return htole32(XXH64(value.data, value.size, XXH64(key.data, key.size, 0)));
}

int store_file_put(MDB_txn *txn, struct span key, struct span value)
{
	MDB_val name = { key.size, (void *)key.data }, room = { value.size + CHECKSUM_SIZE, NULL };
	uint32_t checksum = checksum_of(key, value);
	int code = lmdb->put(txn, MAIN_TABLE, &name, &room, MDB_RESERVE);

	if (!code)
		memcpy(mempcpy(room.mv_data, value.data, value.size), &checksum, CHECKSUM_SIZE);
	return code;
}

static int write_format(const char *path)
{
	struct store_key key = key_of_table(TABLE_FORMAT);
	char format[16];
	MDB_env *env = NULL;
	MDB_txn *txn;
	int code = store_file_map(&env, path, MDB_NOLOCK);

	snprintf(format, sizeof(format), "%d", STORE_FORMAT);
	if (!code && !(code = lmdb->txn_begin(env, NULL, 0, &txn))) {
		code = store_file_put(txn, (struct span){ key.bytes, key.size },
				      (struct span){ format, strlen(format) });
		code = code ? (lmdb->txn_abort(txn), code) : lmdb->txn_commit(txn);
	}
	lmdb->env_close(env);
	return code;
}

int store_file_create(const char *path, struct error *err)
{
	AUTO_FREE char *draft = MUST(text_format("%s.new", path));

	unlink(draft);
	if (store_file_check(write_format(draft), "make a store", err) < 0)
		return error_wrap(err, "%s", draft);
	if (rename(draft, path) < 0)
		return error_errno(err, "cannot make %s", path);

	AUTO_CLOSE int folder = open(dirname(draft), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	return folder < 0 || fsync(folder) < 0 ? error_errno(err, "cannot sync %s", path) : 0;
}

static int damaged(struct error *err, const char *how)
{
	return error_set(
		err, EIO,
		"it is damaged (%s). Restore a copy, or move it away to start with no jobs", how);
}

static int verify_format(MDB_txn *txn, struct error *err)
{
	struct store_key key = key_of_table(TABLE_FORMAT);
	MDB_val name = { key.size, key.bytes }, value;
	char text[16] = "";
	uint64_t format;

	if (lmdb->get(txn, MAIN_TABLE, &name, &value) == 0 &&
	    value.mv_size - CHECKSUM_SIZE < sizeof(text))
		memcpy(text, value.mv_data, value.mv_size - CHECKSUM_SIZE);
	if (!text_to_number(text, UINT32_MAX, &format))
		return damaged(err, "it has no format version");
	if (format > STORE_FORMAT)
		return error_set(
			err, SLURM_PROTOCOL_VERSION_ERROR,
			"it has format %s, from a newer release of Spur, and this one reads format %d. Run the newer release",
			text, STORE_FORMAT);
	return 0;
}

static bool row_is_intact(MDB_val key, MDB_val value)
{
	if (value.mv_size < CHECKSUM_SIZE)
		return false;

	struct span content = { value.mv_data, value.mv_size - CHECKSUM_SIZE };
	uint32_t checksum = checksum_of((struct span){ key.mv_data, key.mv_size }, content);

	return memcmp(content.data + content.size, &checksum, CHECKSUM_SIZE) == 0;
}

static int verify_table(MDB_txn *txn, MDB_dbi table, struct error *err)
{
	MDB_cursor *cursor;
	MDB_val key, value;
	MDB_stat expected;
	size_t rows = 0;
	int code = lmdb->stat(txn, table, &expected);

	if (!code)
		code = lmdb->cursor_open(txn, table, &cursor);
	while (!code && !(code = lmdb->cursor_get(cursor, &key, &value, MDB_NEXT)))
		if (++rows > expected.ms_entries ||
		    (table == MAIN_TABLE && !row_is_intact(key, value)))
			return damaged(err, "a row fails its checksum");
	if (code != MDB_NOTFOUND)
		return damaged(err, lmdb->strerror(code));
	return rows == expected.ms_entries ? 0 : damaged(err, "rows are missing");
}

/* The process ends straight after, so nothing is closed. */
static int verify_in_child(const char *path, struct error *err)
{
	MDB_env *env;
	MDB_txn *txn;
	int code = store_file_map(&env, path, MDB_RDONLY | MDB_NOLOCK);

	if (code > 0)
		return store_file_check(code, "read it", err);
	if (code || (code = lmdb->txn_begin(env, NULL, MDB_RDONLY, &txn)))
		return damaged(err, lmdb->strerror(code));
	if (verify_format(txn, err) < 0 || verify_table(txn, MAIN_TABLE, err) < 0)
		return -1;
	return verify_table(txn, FREE_TABLE, err);
}

static void crash_quietly(void)
{
	static const int crashes[] = { SIGSEGV, SIGBUS, SIGFPE, SIGABRT };

	ARRAY_FOREACH (crash, crashes)
		signal(*crash, SIG_DFL);
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	close(STDERR_FILENO);
}

/* LMDB trusts its file and crashes on a damaged one, so a child takes the risk. */
int store_file_verify(const char *path, struct error *err)
{
	struct stat file;

	if (stat(path, &file) == 0 && file.st_size == 0)
		return damaged(err, "it is empty");

	struct error *verdict = mmap(NULL, sizeof(*verdict), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (verdict == MAP_FAILED)
		return error_errno(err, "cannot check it");
	damaged(verdict, "its pages cannot be read");

	pid_t child = fork();

	if (child == 0) {
		crash_quietly();
		if (verify_in_child(path, verdict) == 0)
			verdict->code = 0;
		_exit(0);
	}
	if (child < 0)
		error_errno(verdict, "cannot check it");
	else
		TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
	*err = *verdict;
	munmap(verdict, sizeof(*verdict));
	return err->code ? -1 : 0;
}
