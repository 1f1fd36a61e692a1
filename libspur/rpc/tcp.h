/* TCP sockets. Each descriptor does not block and closes on exec. */
#pragma once
#include <netdb.h>
#include <stdint.h>

#include "base/cleanup.h"
#include "base/error.h"

/* The caller owns the result. It may wait on DNS, so a loop must not call it. */
struct addrinfo *tcp_resolve(const char *host, uint16_t port, struct error *err);
void tcp_addresses_free(struct addrinfo *addresses);
DEFINE_CLEANUP(addrinfo, tcp_addresses_free);

/* On the first address of `host` or, if that is NULL, on every address of this machine. */
int tcp_listen(const char *host, uint16_t port, struct error *err);

/*
 * Once the socket is writable, tcp_finish_connect tells how it went. Each fails with -1 and errno.
 */
int tcp_begin_connect(const struct addrinfo *address, uint32_t timeout_s);
int tcp_finish_connect(int fd);

/*
 * Has a quiet connection fail once its peer's host has been unreachable for about that long, unless
 * that is 0. With `even_if_sending` so does a busy one, but also one whose peer stops reading.
 */
int tcp_limit_silence(int fd, uint32_t seconds, bool even_if_sending);
/* Whether it has sent in vain for that long, unless that is 0. A peer that reads nothing answers.
 */
bool tcp_is_unanswered(int fd, uint32_t seconds);

/* An end of a connection. The text is such as "10.0.0.7 port 41022". */
struct endpoint {
	uint16_t port;
	char text[80];
};

struct endpoint tcp_far_end(int fd);
struct endpoint tcp_near_end(int fd);
