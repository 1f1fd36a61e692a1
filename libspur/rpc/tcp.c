#include "rpc/tcp.h"

#include <netinet/tcp.h>
#include <stdio.h>

#include "base/text.h"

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

int tcp_limit_silence(int fd, uint32_t seconds, bool even_if_sending)
{
	enum { PROBES = 5 };
	const struct {
		int level, name;
		uint32_t value;
	} options[] = {
		{ SOL_SOCKET, SO_KEEPALIVE, seconds > 0 },
		{ IPPROTO_TCP, TCP_KEEPIDLE, MAX(1, seconds / 2) },
		{ IPPROTO_TCP, TCP_KEEPINTVL, MAX(1, seconds / 2 / PROBES) },
		{ IPPROTO_TCP, TCP_KEEPCNT, PROBES },
		{ IPPROTO_TCP, TCP_USER_TIMEOUT, even_if_sending ? seconds * 1000 : 0 },
	};

	ARRAY_FOREACH (option, options)
		if (set_option(fd, option->level, option->name, (int)option->value) < 0)
			return -1;
	return 0;
}

bool tcp_is_unanswered(int fd, uint32_t seconds)
{
	struct tcp_info info;
	socklen_t size = sizeof(info);

	return seconds > 0 && getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
	       info.tcpi_retransmits > 0 && info.tcpi_last_ack_recv / 1000 >= seconds;
}

/* An accepted socket inherits its listener's options. */
static int open_socket(int family)
{
	enum { USUAL_SILENCE_S = 300 };
	AUTO_CLOSE int fd = socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd < 0 || set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1) < 0 ||
	    tcp_limit_silence(fd, USUAL_SILENCE_S, false) < 0)
		return -1;
	return TAKE_FD(fd);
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

int tcp_begin_connect(const struct addrinfo *address, uint32_t timeout_s)
{
	AUTO_CLOSE int fd = open_socket(address->ai_family);

	if (fd < 0 || set_option(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, (int)timeout_s * 1000) < 0 ||
	    (connect(fd, address->ai_addr, address->ai_addrlen) < 0 && errno != EINPROGRESS))
		return -1;
	return TAKE_FD(fd);
}

int tcp_finish_connect(int fd)
{
	int failure;
	socklen_t size = sizeof(failure);

	if (getsockopt(fd, SOL_SOCKET, SO_ERROR, &failure, &size) < 0)
		return -1;
	errno = failure;
	/* Left on, the timeout would also end a connection whose reader is merely slow. */
	return failure ? -1 : set_option(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, 0);
}

static struct endpoint describe(int fd, bool far)
{
	struct sockaddr_storage storage;
	struct sockaddr *address = (struct sockaddr *)&storage;
	socklen_t size = sizeof(storage);
	struct endpoint end = { .text = "an unknown address" };
	char host[64], service[sizeof("65535")];
	uint64_t port;

	if ((far ? getpeername(fd, address, &size) : getsockname(fd, address, &size)) == 0 &&
	    getnameinfo(address, size, host, sizeof(host), service, sizeof(service),
			NI_NUMERICHOST | NI_NUMERICSERV) == 0 &&
	    text_to_number(service, UINT16_MAX, &port)) {
		end.port = port;
		snprintf(end.text, sizeof(end.text), "%s port %s",
			 text_or(text_after(host, "::ffff:"), host), service);
	}
	return end;
}

struct endpoint tcp_far_end(int fd)
{
	return describe(fd, true);
}

struct endpoint tcp_near_end(int fd)
{
	return describe(fd, false);
}
