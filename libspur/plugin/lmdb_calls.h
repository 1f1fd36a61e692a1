/* The table of store/lmdb, through which LMDB is loaded only by those who open a store. */
#pragma once
#include <lmdb.h>

#include "base/error.h"

/* clang-format off */
#define LMDB_CALLS(CALL) \
	CALL(cursor_close) CALL(cursor_get) CALL(cursor_open) CALL(dbi_open) CALL(del) \
	CALL(env_close) CALL(env_copyfd) CALL(env_create) CALL(env_get_fd) CALL(env_info) \
	CALL(env_open) CALL(env_set_mapsize) CALL(get) CALL(put) CALL(reader_check) CALL(stat) \
	CALL(strerror) CALL(txn_abort) CALL(txn_begin) CALL(txn_commit)
/* clang-format on */

struct lmdb_calls {
	size_t size;
#define LMDB_CALL_MEMBER(name) __typeof__(mdb_##name) *name;
	LMDB_CALLS(LMDB_CALL_MEMBER)
};

extern const struct lmdb_calls *lmdb;

/* Sets `lmdb`, for good. Any thread may call this, and one must before a store is opened. */
int lmdb_calls_load(const char *plugin_dir, struct error *err);
