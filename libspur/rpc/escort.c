#include "rpc/escort.h"

#include <stdatomic.h>

#include "plugin/uv_calls.h"

struct escort {
	uv_timer_t deadline;
	uv_poll_t *poll; /* only while it waits: each address that is tried has its own socket */
	struct crew *crew;
	escort_done *done;
	void *owner;
	const char *_Atomic why_cancelled;

	/* These are the crew's while it has the chore. */
	struct chore chore;
	struct handshake *handshake;
	struct connection connection;
	int status;
	struct error err;
};

static void on_poll_closed(uv_handle_t *handle)
{
	free(handle);
}

static void stop_waiting(struct escort *escort)
{
	uv->close((uv_handle_t *)TAKE(escort->poll), on_poll_closed);
}

static void on_closed(uv_handle_t *handle)
{
	AUTO_FREE struct escort *escort = handle->data;

	if (escort->why_cancelled)
		escort->status = error_set(&escort->err, SLURM_COMMUNICATIONS_CONNECTION_ERROR,
					   "%s", escort->why_cancelled);
	if (escort->status < 0)
		escort->done(escort->owner, NULL, &escort->err);
	else
		escort->done(escort->owner, &escort->connection, NULL);
	connection_clear(&escort->connection);
}

static void finish(struct escort *escort)
{
	handshake_free(TAKE(escort->handshake));
	uv->close((uv_handle_t *)&escort->deadline, on_closed);
}

/* The handshake finds out for itself what, if anything, has gone wrong. */
static void on_ready(uv_poll_t *poll, int status, int ready)
{
	struct escort *escort = poll->data;

	stop_waiting(escort);
	crew_submit(escort->crew, &escort->chore);
}

static void go_on(struct escort *escort)
{
	struct pollfd wish = handshake_wish(escort->handshake);

	if (wish.fd < 0) {
		crew_submit(escort->crew, &escort->chore);
		return;
	}
	escort->poll = MUST_NEW(uv_poll_t);
	must_succeed(uv->poll_init(escort->deadline.loop, escort->poll, wish.fd));
	escort->poll->data = escort;
	uv->poll_start(escort->poll, wish.events == POLLIN ? UV_READABLE : UV_WRITABLE, on_ready);
}

static void advance(struct chore *chore)
{
	struct escort *escort = CONTAINER_OF(chore, struct escort, chore);

	if (!escort->why_cancelled)
		escort->status =
			handshake_advance(escort->handshake, &escort->connection, &escort->err);
}

static void on_advanced(struct chore *chore)
{
	struct escort *escort = CONTAINER_OF(chore, struct escort, chore);

	if (escort->status != 0 || escort->why_cancelled)
		finish(escort);
	else
		go_on(escort);
}

static void on_deadline(uv_timer_t *timer)
{
	escort_cancel(timer->data, "the handshake took longer than MessageTimeout");
}

struct escort *escort_start(struct crew *crew, struct handshake *handshake, uint32_t timeout_s,
			    escort_done *done, void *owner)
{
	struct escort *escort = MUST_NEW(struct escort);

	*escort = (struct escort){ .crew = crew,
				   .done = done,
				   .owner = owner,
				   .chore = { advance, on_advanced },
				   .handshake = handshake,
				   .connection = CONNECTION_CLOSED };
	uv->timer_init(crew_loop(crew), &escort->deadline);
	escort->deadline.data = escort;
	uv->timer_start(&escort->deadline, on_deadline, timeout_s * UINT64_C(1000), 0);
	go_on(escort);
	return escort;
}

bool escort_is_waiting(const struct escort *escort)
{
	return escort->poll;
}

void escort_cancel(struct escort *escort, const char *why)
{
	escort->why_cancelled = why;
	if (!escort->poll)
		return;
	stop_waiting(escort);
	finish(escort);
}
