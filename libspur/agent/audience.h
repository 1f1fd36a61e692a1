/* The clients of a step on one node: the one that launched it, and any that have attached. */
#pragma once
#include "agent/poller.h"
#include "rpc/task_messages.h"

struct audience;

struct audience_events {
	/* The frame is borrowed for the call. A failure cuts the client off. */
	int (*frame)(void *owner, const struct frame *frame, bool from_launcher, struct error *err);
	void (*launcher_gone)(void *owner);
};

struct audience *audience_new(const struct audience_events *events, void *owner);
void audience_free(struct audience *audience);

/* Takes over a connection, the launcher's first. It hears the greeting, then the latest output. */
void audience_admit(struct audience *audience, int fd, const struct task_news *greeting);

void audience_tell(struct audience *audience, const struct message *message, const void *body);
void audience_tell_launcher(struct audience *audience, const struct message *message,
			    const void *body);
void audience_show(struct audience *audience, uint32_t rank, int stream, struct span output);

/* Lets each client that has sent input send more. */
void audience_thank(struct audience *audience);

/* The most bytes that wait for any one client. */
size_t audience_backlog(const struct audience *audience);

void audience_gather(struct audience *audience, struct poller *poller);
