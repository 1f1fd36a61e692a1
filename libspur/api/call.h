/* The one place where a request goes to the controller and its replies come back. */
#pragma once
#include "rpc/message.h"

enum call_patience {
	/* MessageTimeout for the controller to appear, and as long for each reply. */
	PATIENCE_USUAL,
	/* An absent controller is a failure at once. */
	PATIENCE_NONE,
	/* Once the request has been sent, the reply and any restart may take as long as they do. */
	PATIENCE_ENDLESS,
};

struct call {
	const struct message *message;
	const void *body;
	void *reply; /* an initialised record, which the caller clears; NULL discards it */

	enum call_patience patience;
	uint64_t deadline_us; /* on clock_monotonic_us; past it the call fails with ETIMEDOUT */
	bool interruptible;   /* a signal that the host catches fails the call with EINTR */
	bool never_starts;    /* a personal cluster */

	/* Set to true before the request is sent again, if it may have arrived the last time. */
	bool *repeat;

	/* Is given each reply of a series, which is cleared before the next is read. */
	int (*take_reply)(void *reply, void *context, struct error *err);
	void *context;
};

int call_make(const struct call *call, struct error *err);

/* The same through an open client, which is left with the connection and whatever else has come. */
struct client;
int call_through(struct client *client, const struct call *call, struct error *err);

/* A call with every default. */
int call_simply(const struct message *message, const void *body, void *reply, struct error *err);

/* The same for a request that has no reply, as the whole of a public call. */
int call_and_publish(const struct message *message, const void *body);
