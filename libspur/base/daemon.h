/* What both daemons do to start: detach, claim a pid file, and say that they are ready. */
#pragma once
#include <sys/types.h>

#include "base/error.h"

/*
 * Goes into the background. Returns 0 in the new process. The old one waits: it exits with 0
 * at daemon_ready, or with 1 if the new one ends first, so "started" means "serving".
 * Call it before any thread is made.
 */
int daemon_detach(struct error *err);

/* Lets the waiting process go, and gives up its terminal. Does nothing in the foreground. */
void daemon_ready(void);

/*
 * Writes this process's id to a file that stays locked until the returned descriptor is closed.
 * Fails with EALREADY, naming the holder, if another process has it. It waits up to ten
 * seconds for one that is dying.
 */
int daemon_claim_pid_file(const char *path, struct error *err);

/* Raises the soft limit on descriptors to the hard one, and has a write fail and not kill. */
void daemon_prepare_for_sockets(void);

/* How many descriptors this process may have. */
size_t daemon_file_limit(void);

/* Opens those of descriptors 0 to 2 that are closed, lest a store or a socket get the number. */
void daemon_fill_standard_streams(void);

/* For a path from the command line, which must outlast a change of folder. NULL gives NULL. */
char *daemon_make_absolute(const char *path);
