/*
 * The sole right to make or remove one entry of a folder. It comes with a private folder to work
 * in, out of which the result is renamed, so that nobody ever sees half of one.
 *
 *	.NAME.lock	locked by the holder, and by the programs that it runs
 *	.NAME.work/
 */
#pragma once
#include "base/error.h"
#include "image/path.h"

struct claim {
	int lock; /* 0 until it is held */
	struct path lock_path, work;
};

/* Waits for any other holder. The work folder is then empty. */
int claim_take(struct claim *claim, const char *folder, const char *name, struct error *err);

/* Removes the work folder and the lock. */
void claim_clear(struct claim *claim);

/* Removes what holders that were killed have left in a folder. */
void claims_sweep(const char *folder);

/* Locks a file that another may unlink while it holds the lock. -1 with errno set on failure. */
int lock_file(const char *path, int open_flags, int operation);
