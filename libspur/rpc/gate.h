/*
 * A daemon's port. It lets in only callers who have proved who they are. Until then a caller has
 * MessageTimeout, a small buffer and none of the loop's time, and only so many may be there.
 */
#pragma once
#include "rpc/link.h"

struct gate;

/* With a NULL host it listens on every address. */
struct gate *gate_open(uv_loop_t *loop, const char *host, uint16_t port, listener_event *admitted,
		       void *owner, struct error *err);

/* Reads keys and certificates. Call it before the loop runs. A failure changes nothing. */
int gate_configure(struct gate *gate, const struct config *config, enum party self,
		   struct error *err);

/* Borrowed until the next gate_configure. */
const struct trust *gate_trust(const struct gate *gate);

/* The one that the kernel chose, if it was opened on port 0. */
uint16_t gate_port(const struct gate *gate);

/* Accepts NULL. Nobody is admitted after it. The loop must run on to free it. */
void gate_close(struct gate *gate);
