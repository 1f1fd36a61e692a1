/* A connection for code that has no event loop: each call blocks. One thread at a time. */
#pragma once
#include "rpc/message.h"

struct channel {
	int fd;		      /* owned; it does not block */
	uint64_t deadline_us; /* on clock_monotonic_us, or 0 for none */
	struct buffer input;
	size_t consumed;
	struct tls *tls; /* owned; NULL on a local socket */
};

/*
 * Both fail with SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT at the deadline. Where the peer has gone,
 * SLURM_COMMUNICATIONS_SEND_ERROR means that it never read all that was sent, so a request
 * cannot have taken effect. SLURM_COMMUNICATIONS_RECEIVE_ERROR means that it may have.
 */
int channel_send(struct channel *channel, const struct message *message, const void *body,
		 struct error *err);

/* The frame is borrowed until the next call. */
int channel_receive(struct channel *channel, struct frame *frame, struct error *err);

/* Adds to the input what has come, and does not wait. Fails as channel_receive does. */
int channel_fill(struct channel *channel, struct error *err);

/* Closes it. */
void channel_clear(struct channel *channel);
