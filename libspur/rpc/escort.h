/* Sees a handshake through for a daemon: the loop waits for the peer, and a crew does the rest. */
#pragma once
#include "rpc/crew.h"
#include "rpc/handshake.h"

struct escort;

/*
 * Called once, and never from inside an escort_* function; the escort is freed after it. It gets
 * either a connection, which it may take, or a failure.
 */
typedef void escort_done(void *owner, struct connection *connection, const struct error *failure);

/* Takes over the handshake. */
struct escort *escort_start(struct crew *crew, struct handshake *handshake, uint32_t timeout_s,
			    escort_done *done, void *owner);

/* Whether the next move is the peer's. */
bool escort_is_waiting(const struct escort *escort);

/* Has it end in SLURM_COMMUNICATIONS_CONNECTION_ERROR, and hand the crew nothing more. */
void escort_cancel(struct escort *escort, const char *why);
