#include "controller/replica/scribe.h"

static int commit(void *owner, const struct batch *batch, struct error *err)
{
	return store_commit(((struct scribe *)owner)->store, batch, err);
}

static void on_committed(void *owner, const struct error *failure)
{
	struct scribe *scribe = owner;

	batch_clear(&scribe->in_flight);
	if (failure)
		scribe->failure = *failure;
	else
		scribe->written = scribe->begun;
}

void scribe_open(struct scribe *scribe, uv_loop_t *loop, struct store *store)
{
	*scribe = (struct scribe){ .store = store, .begun = 1, .written = 1 };
	scribe->committer = committer_open(loop, commit, on_committed, scribe);
}

void scribe_close(struct scribe *scribe)
{
	committer_close(scribe->committer);
	batch_clear(&scribe->gathered);
}

uint64_t scribe_hasten(struct scribe *scribe)
{
	return scribe->wanted = scribe->begun + !batch_is_empty(&scribe->gathered);
}

void scribe_push(struct scribe *scribe)
{
	if (scribe->wanted <= scribe->begun || scribe->written < scribe->begun)
		return;
	scribe->in_flight = TAKE(scribe->gathered);
	scribe->begun++;
	committer_submit(scribe->committer, &scribe->in_flight);
}
