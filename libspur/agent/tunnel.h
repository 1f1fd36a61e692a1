/*
 * A TLS session cannot be passed to a supervisor as a socket can. So a small process, which
 * outlives the agent as a supervisor does, carries it to and from a local socket.
 */
#pragma once
#include "rpc/link.h"

/*
 * Closes the link, and returns a plain socket with the rest of its stream, for another process to
 * take over. The peer must be waiting for an answer. -1 with errno set on failure.
 */
int tunnel_detach(struct link *link, const struct config *config);
