/* Where a server listens: "127.0.0.1:6822", "[::1]:6822" or "localhost:6822". It needs no DNS. */
#pragma once
#include <netinet/in.h>

#include "base/error.h"

/* All zero is none. */
struct address {
	char host[INET6_ADDRSTRLEN]; /* in numbers, without brackets */
	uint16_t port;
	union {
		struct sockaddr any;
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} socket;
};

/* Failure is EINVAL. */
int address_parse(struct address *address, const char *text, struct error *err);

/* Whether only this machine can reach it. */
bool address_is_loopback(const struct address *address);
