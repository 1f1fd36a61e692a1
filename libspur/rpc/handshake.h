/*
 * From an address or an accepted socket to a connection whose peer is known: TCP, TLS, and a
 * greeting each way. It never waits for the peer, so many can go on at once. It may wait on DNS,
 * munged and the name service, so a loop leaves it to an escort. One thread at a time.
 */
#pragma once
#include <poll.h>

#include "rpc/trust.h"

struct connection {
	int fd;
	struct tls *tls; /* NULL on a local socket */
	struct identity peer;
};

#define CONNECTION_CLOSED ((struct connection){ .fd = -1 })

void connection_clear(struct connection *connection);

struct handshake;

/* Each is NULL if out of memory. The second takes over the socket, even then. */
struct handshake *handshake_call(struct trust *trust, const char *host, uint16_t port,
				 uint32_t connect_timeout_s);
struct handshake *handshake_answer(struct trust *trust, int fd);
void handshake_free(struct handshake *handshake);
DEFINE_CLEANUP(handshake, handshake_free);

/* What must happen before it can advance. With a descriptor of -1, it can at once. */
struct pollfd handshake_wish(const struct handshake *handshake);

/*
 * Returns 1 once it has filled the closed connection, 0 to be called again, or -1. A peer that is
 * absent or hangs up is SLURM_COMMUNICATIONS_CONNECTION_ERROR, and may be worth another try.
 */
int handshake_advance(struct handshake *handshake, struct connection *connection,
		      struct error *err);
