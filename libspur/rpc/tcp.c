#include "rpc/tcp.h"

#include <netinet/tcp.h>
#include <stdio.h>

struct addrinfo *tcp_resolve(const char *host, uint16_t port, struct error *err)
{
	struct addrinfo hints = { .ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM };
	struct addrinfo *addresses = NULL;
	char service[sizeof("65535")];

	snprintf(service, sizeof(service), "%u", port);

	int status = getaddrinfo(host, service, &hints, &addresses);

	if (status != 0)
		error_set(err, EHOSTUNREACH, "cannot find the address of %s: %s", host,
			  gai_strerror(status));
	return addresses;
}

void tcp_addresses_free(struct addrinfo *addresses)
{
	if (addresses)
		freeaddrinfo(addresses);
}

static int set_option(int fd, int level, int name, int value)
{
	return setsockopt(fd, level, name, &value, sizeof(value));
}

/* An accepted socket inherits its listener's options. */
static int open_socket(int family)
{
	AUTO_CLOSE int fd = socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	return fd < 0 || set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1) < 0 ? -1 : TAKE_FD(fd);
}

static int listen_at(const struct sockaddr *address, socklen_t size)
{
	AUTO_CLOSE int fd = open_socket(address->sa_family);

	if (fd < 0 || set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1) < 0 ||
	    (address->sa_family == AF_INET6 && set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0) < 0) ||
	    bind(fd, address, size) < 0 || listen(fd, SOMAXCONN) < 0)
		return -1;
	return TAKE_FD(fd);
}

/* An IPv6 socket serves IPv4 too, but a kernel may have no IPv6. */
static int listen_everywhere(uint16_t port)
{
	struct sockaddr_in6 any6 = { .sin6_family = AF_INET6, .sin6_port = htons(port) };
	struct sockaddr_in any4 = { .sin_family = AF_INET, .sin_port = htons(port) };
	int fd = listen_at((struct sockaddr *)&any6, sizeof(any6));

	return fd < 0 && errno == EAFNOSUPPORT ? listen_at((struct sockaddr *)&any4, sizeof(any4)) :
						 fd;
}

int tcp_listen(const char *host, uint16_t port, struct error *err)
{
	AUTO(addrinfo) addresses = host ? tcp_resolve(host, port, err) : NULL;

	if (host && !addresses)
		return -1;

	int fd = host ? listen_at(addresses->ai_addr, addresses->ai_addrlen) :
			listen_everywhere(port);

	return fd < 0 ? error_errno(err, "cannot listen on port %u", port) : fd;
}
