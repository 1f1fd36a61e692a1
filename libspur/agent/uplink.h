/* The agent's connection to the controller, which it keeps up for ever. */
#pragma once
#include "agent/supervisor.h"
#include "rpc/link.h"

struct uplink;

struct uplink_events {
	/* Fills the unset hello with which a connection begins. */
	void (*introduce)(void *owner, struct hello *hello);
	/* The controller has accepted the hello. */
	void (*welcomed)(void *owner, const struct mandate *mandate);
	/* The frame is borrowed for the call. A failure closes the connection. */
	int (*notice)(void *owner, const struct frame *frame, struct error *err);
};

/* The site is borrowed. It first connects once the loop runs. */
struct uplink *uplink_open(uv_loop_t *loop, const struct site *site,
			   const struct uplink_events *events, void *owner);

/* The loop must run once more to free it. */
void uplink_close(struct uplink *uplink);

/* Does nothing unless a hello has been accepted. */
void uplink_send(struct uplink *uplink, const struct message *message, const void *body);

/* Begins again, with a new hello. */
void uplink_restart(struct uplink *uplink);
