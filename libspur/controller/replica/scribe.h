/* Writes changes to a store in order, on another thread, as many at once as have gathered. */
#pragma once
#include "controller/server/committer.h"

struct scribe {
	struct batch gathered; /* add to this */
	struct error failure;  /* after one, it writes nothing more */

	struct store *store;
	struct committer *committer;
	struct batch in_flight;
	uint64_t begun, written, wanted; /* each counts batches */
};

void scribe_open(struct scribe *scribe, uv_loop_t *loop, struct store *store);
/* It must be idle. */
void scribe_close(struct scribe *scribe);

/* Has all that is gathered written soon. Returns a ticket for that, which is never 0. */
uint64_t scribe_hasten(struct scribe *scribe);

static inline bool scribe_has_written(const struct scribe *scribe, uint64_t ticket)
{
	return scribe->written >= ticket;
}

/* Call before the loop sleeps. */
void scribe_push(struct scribe *scribe);
