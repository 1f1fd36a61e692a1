/* A connection for code that calls poll(2) itself: no call waits. One thread at a time. */
#pragma once
#include "rpc/channel.h"

struct conduit {
	struct channel channel; /* its fd is -1 once it is closed */
	struct buffer output;
	size_t sent;
};

#define CONDUIT_ON(fd_) ((struct conduit){ .channel.fd = (fd_) })

static inline bool conduit_is_open(const struct conduit *conduit)
{
	return conduit->channel.fd >= 0;
}

/* The bytes that still wait for the peer to make room. */
static inline size_t conduit_backlog(const struct conduit *conduit)
{
	return conduit->output.size - conduit->sent;
}

/* What to poll for. */
short conduit_events(const struct conduit *conduit);

/* Each queues, then sends what it can. Output to a peer that has gone is dropped. */
void conduit_write(struct conduit *conduit, struct span frames);
void conduit_send(struct conduit *conduit, const struct message *message, const void *body);

void conduit_flush(struct conduit *conduit);

/* Reads what has come. -1 if the connection has ended, or memory has run out. */
int conduit_fill(struct conduit *conduit);

/* Returns 1 with a frame, which is borrowed until the next fill; 0 if there is none yet; or -1. */
int conduit_next(struct conduit *conduit, struct frame *frame, struct error *err);

/* Closes it. */
void conduit_clear(struct conduit *conduit);
