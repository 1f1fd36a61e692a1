/* Connections and listeners on a daemon's libuv loop. */
#pragma once
#include <uv.h>

#include "rpc/handshake.h"
#include "rpc/message.h"
#include "rpc/ration.h"

struct link;

/* None is called from inside a link_* function. */
struct link_events {
	/* The frame is borrowed for the call. */
	void (*frame)(void *owner, const struct frame *frame);
	/* Optional: a backlog has cleared. */
	void (*drained)(void *owner);
	/* The last event, whoever closed the link. The link is freed after it. */
	void (*closed)(void *owner);
};

/*
 * Takes over a connected socket, even on failure. A peer that sends something that is no frame
 * gets a refusal and is cut off.
 */
struct link *link_open(uv_loop_t *loop, int fd, const struct link_events *events, void *owner,
		       struct error *err);

/* The same for a connection whose peer is known already. It leaves that closed. */
struct link *link_adopt(uv_loop_t *loop, struct connection *connection,
			const struct link_events *events, void *owner, struct error *err);

/* Cuts the peer off once its user is over its ration, unless that is root or the daemon's own. */
void link_ration(struct link *link, struct map *rations);

const struct identity *link_peer(const struct link *link);

/* Sends frames from frame_put, and empties the buffer. A failure closes the link. */
void link_write(struct link *link, struct buffer *frames);
void link_send(struct link *link, const struct message *message, const void *body);

/* The bytes that still wait for the peer to make room. */
size_t link_backlog(const struct link *link);

/* Drops what has not been sent. Closing twice is harmless. */
void link_close(struct link *link);

/*
 * Closes the link, and fills a closed connection with the rest of its stream. The peer must be
 * waiting for an answer. -1 with errno set on failure.
 */
int link_detach(struct link *link, struct connection *connection);

struct listener;

/* Is given each new connection, and may take it. */
typedef void listener_event(void *owner, struct connection *connection);

/* On a local socket, where the kernel names each caller. */
struct listener *listener_open(uv_loop_t *loop, const char *path, listener_event *accepted,
			       void *owner, struct error *err);
/* Takes over a socket that listens. Its callers are not named, so this is for gate.c alone. */
struct listener *listener_adopt(uv_loop_t *loop, int fd, listener_event *accepted, void *owner);
/* Accepts NULL. The loop must run once more to free it. */
void listener_close(struct listener *listener);
