/* Deletes history that is older than PurgeJobAfter: a little at a time, read off the loop. */
#pragma once
#include <uv.h>

#include "controller/history/keepsakes.h"
#include "rpc/crew.h"

struct server;

struct purger {
	uv_timer_t timer;
	struct chore search;
	bool is_stopped;

	/* Of the pass that is under way. */
	struct regime *regime;
	struct store *store;
	time_t before;
	struct batch deletions;
	struct digests stale;
	int status;
	struct error err;
};

void purger_start(struct server *server);
void purger_stop(struct server *server);
/* Has it look soon, since the configuration has changed. */
void purger_wake(struct server *server);
