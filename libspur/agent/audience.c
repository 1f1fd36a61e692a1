#include "agent/audience.h"

#include "base/log.h"
#include "rpc/conduit.h"

enum { MOST_CLIENTS = 32, HISTORY_SIZE = 32 << 10 };

struct spectator {
	struct audience *audience;
	struct conduit conduit;
	bool awaits_thanks;
};

struct audience {
	const struct audience_events *events;
	void *owner;
	struct spectator seats[MOST_CLIENTS]; /* the launcher's is the first */
	bool launched;
	struct buffer older, newer; /* frames of output */
};

struct audience *audience_new(const struct audience_events *events, void *owner)
{
	struct audience *audience = MUST_NEW(struct audience);

	audience->events = events;
	audience->owner = owner;
	ARRAY_FOREACH (seat, audience->seats)
		*seat = (struct spectator){ audience, .conduit = CONDUIT_ON(-1) };
	return audience;
}

void audience_free(struct audience *audience)
{
	if (!audience)
		return;
	ARRAY_FOREACH (seat, audience->seats)
		conduit_clear(&seat->conduit);
	buffer_clear(&audience->older);
	buffer_clear(&audience->newer);
	free(audience);
}

void audience_admit(struct audience *audience, int fd, const struct task_news *greeting)
{
	for (size_t i = EXCHANGE(audience->launched, true); i < MOST_CLIENTS; i++) {
		struct spectator *seat = &audience->seats[i];

		if (conduit_is_open(&seat->conduit))
			continue;
		*seat = (struct spectator){ audience, .conduit = CONDUIT_ON(fd) };
		conduit_send(&seat->conduit, &msg_tasks_started, greeting);
		conduit_write(&seat->conduit, buffer_span(&audience->older));
		conduit_write(&seat->conduit, buffer_span(&audience->newer));
		return;
	}
	close(fd);
}

void audience_tell(struct audience *audience, const struct message *message, const void *body)
{
	ARRAY_FOREACH (seat, audience->seats)
		conduit_send(&seat->conduit, message, body);
}

void audience_tell_launcher(struct audience *audience, const struct message *message,
			    const void *body)
{
	conduit_send(&audience->seats[0].conduit, message, body);
}

void audience_show(struct audience *audience, uint32_t rank, int stream, struct span output)
{
	struct chunk chunk = { rank, stream, { (char *)output.data, .size = output.size } };
	struct buffer *newer = &audience->newer;

	if (newer->size > HISTORY_SIZE) {
		audience->older = EXCHANGE(*newer, audience->older);
		buffer_drop(newer, newer->size);
	}

	size_t start = newer->size;

	frame_put(newer, msg_task_output.id, 0, &chunk_record, &chunk);
	must_succeed(newer->failed ? -1 : 0);
	ARRAY_FOREACH (seat, audience->seats)
		conduit_write(&seat->conduit,
			      (struct span){ newer->data + start, newer->size - start });
}

void audience_thank(struct audience *audience)
{
	ARRAY_FOREACH (seat, audience->seats)
		if (TAKE(seat->awaits_thanks))
			conduit_send(&seat->conduit, &msg_input_taken, NULL);
}

size_t audience_backlog(const struct audience *audience)
{
	size_t most = 0;

	ARRAY_FOREACH (seat, audience->seats)
		most = MAX(most, conduit_backlog(&seat->conduit));
	return most;
}

static int hear_frames(struct spectator *seat, struct error *err)
{
	struct audience *audience = seat->audience;
	struct frame frame;
	int status;

	while ((status = conduit_next(&seat->conduit, &frame, err)) > 0) {
		if (frame.id == msg_task_input.id && EXCHANGE(seat->awaits_thanks, true))
			return error_set(err, EPROTO, "it sent input out of turn");
		if (audience->events->frame(audience->owner, &frame, seat == audience->seats, err) <
		    0)
			return -1;
	}
	return status;
}

static void serve(void *subject)
{
	struct spectator *seat = subject;
	struct audience *audience = seat->audience;
	struct error err;

	conduit_flush(&seat->conduit);
	if (conduit_fill(&seat->conduit) == 0) {
		if (hear_frames(seat, &err) == 0)
			return;
		log_error("dropped a client of a step: %s", err.text);
	}
	conduit_clear(&seat->conduit);
	if (seat == audience->seats)
		audience->events->launcher_gone(audience->owner);
}

void audience_gather(struct audience *audience, struct poller *poller)
{
	ARRAY_FOREACH (seat, audience->seats)
		poller_add(poller, seat->conduit.channel.fd, conduit_events(&seat->conduit), serve,
			   seat);
}
