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
