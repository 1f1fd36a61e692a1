#include "base/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static bool read_host(struct address *address, const char *text, size_t length)
{
	bool is_v6 = length > 2 && text[0] == '[' && text[length - 1] == ']';

	if (length >= sizeof(address->host))
		return false;
	snprintf(address->host, sizeof(address->host), "%.*s", (int)length - 2 * is_v6,
		 text + is_v6);
	if (is_v6) {
		address->socket.v6.sin6_family = AF_INET6;
		address->socket.v6.sin6_port = htons(address->port);
		return inet_pton(AF_INET6, address->host, &address->socket.v6.sin6_addr) == 1;
	}
	if (text_equal(address->host, "localhost"))
		snprintf(address->host, sizeof(address->host), "127.0.0.1");
	address->socket.v4.sin_family = AF_INET;
	address->socket.v4.sin_port = htons(address->port);
	return inet_pton(AF_INET, address->host, &address->socket.v4.sin_addr) == 1;
}

int address_parse(struct address *address, const char *text, struct error *err)
{
	const char *colon = strrchr(text, ':');
	uint64_t port;

	if (!colon || !text_to_number(colon + 1, UINT16_MAX, &port) || port == 0)
		return error_set(err, EINVAL, "expected ADDRESS:PORT, with a port from 1 to 65535");
	*address = (struct address){ .port = port };
	if (!read_host(address, text, colon - text))
		return error_set(
			err, EINVAL,
			"expected an address in numbers, such as 127.0.0.1, 0.0.0.0 or [::]");
	return 0;
}

bool address_is_loopback(const struct address *address)
{
	if (address->socket.any.sa_family == AF_INET6)
		return IN6_IS_ADDR_LOOPBACK(&address->socket.v6.sin6_addr);
	return ntohl(address->socket.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}
