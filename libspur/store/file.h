/* The store's file: making it, checking it, and the checksum that ends each value in it. */
#pragma once
#include "base/buffer.h"
#include "base/error.h"
#include "plugin/lmdb_calls.h"

enum { CHECKSUM_SIZE = 4 };

/* The handles of LMDB's own table of free pages, and of the unnamed one that has our rows. */
enum { FREE_TABLE, MAIN_TABLE };

/* Each of these two returns LMDB's code. */
int store_file_map(MDB_env **env, const char *path, unsigned flags);
int store_file_put(MDB_txn *txn, struct span key, struct span value);

/* Makes an empty store, which appears whole or not at all. */
int store_file_create(const char *path, struct error *err);

/* Reads all of it, and changes nothing. */
int store_file_verify(const char *path, struct error *err);

/* Fills err from one of LMDB's codes. Returns -1, or 0 if the code is 0. */
int store_file_check(int code, const char *doing, struct error *err);
