/* The choice between a daemon's local socket and the network, which is made here alone. */
#pragma once
#include "rpc/handshake.h"

/* What a dial_* function returns, in place of a descriptor, to send its caller to the network. */
enum { DIAL_ELSEWHERE = -2 };

/*
 * A daemon that serves this host's socket is used through it, unless SPUR_TRANSPORT=tcp. For the
 * controller's own host that holds even while it is down, and a user with $SLURM_JWT always goes
 * to the network. Each fails as socket_connect does.
 */
int dial_controller_locally(const struct config *config, enum party self, struct error *err);
int dial_agent_locally(const struct config *config, const char *socket_path, struct error *err);

/* Refuses an $SPUR_TRANSPORT that this cluster cannot honour. 1 if it is tcp, and otherwise 0. */
int dial_is_forced(const struct config *config, struct error *err);

const char *dial_controller_address(const struct config *config);

/* NULL if out of memory. */
struct handshake *dial_controller(const struct config *config, struct trust *trust);

/* Puts where the controller was sought before a failure of its handshake. */
int dial_blame_controller(const struct config *config, struct error *err);

/* One of several handshakes. It fills either the connection or the error. */
struct dialling {
	struct handshake *handshake; /* NULL once it is over */
	struct connection connection;
	struct error err;
};

/* Waits for them all at once, until the deadline on clock_monotonic_us. */
void dial_all(struct dialling *diallings, size_t count, uint64_t deadline_us);
