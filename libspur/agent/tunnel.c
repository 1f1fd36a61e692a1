#include "agent/tunnel.h"

#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include "agent/spawn.h"
#include "rpc/tcp.h"

enum { FLOW_SIZE = 4 * SPUR_TLS_RECORD_SIZE, LINGER_TICK_MS = 50, SENDING_TICK_MS = 1000 };

/* One direction. It reads only while it is empty, which passes back-pressure on. */
struct flow {
	const struct connection *from, *to;
	bool has_ended;
	size_t start, end;
	char bytes[FLOW_SIZE];
};

static bool is_holding(const struct flow *flow)
{
	return flow->start < flow->end;
}

static void fill(struct flow *flow)
{
	ssize_t got = tls_receive(flow->from->tls, flow->from->fd, flow->bytes, FLOW_SIZE);

	flow->start = 0;
	flow->end = MAX(got, 0);
	if (got > 0 || (got < 0 && errno == EAGAIN))
		return;
	flow->has_ended = true;
	shutdown(flow->to->fd, SHUT_WR);
}

/* Bytes for a reader that has gone are dropped, since what it said last may still be unread. */
static void pump(struct flow *flow)
{
	if (!flow->has_ended && !is_holding(flow))
		fill(flow);
	while (is_holding(flow)) {
		ssize_t sent = tls_send(flow->to->tls, flow->to->fd, flow->bytes + flow->start,
					flow->end - flow->start);

		if (sent < 0 && errno == EAGAIN)
			return;
		flow->start = sent < 0 ? flow->end : flow->start + sent;
	}
}

static struct pollfd wish_of(const struct flow *flow)
{
	if (is_holding(flow))
		return (struct pollfd){ flow->to->fd, POLLOUT };
	return (struct pollfd){ flow->has_ended ? -1 : flow->from->fd, POLLIN };
}

static bool is_sending(const struct connection *remote)
{
	int unacknowledged;

	return ioctl(remote->fd, SIOCOUTQ, &unacknowledged) == 0 && unacknowledged > 0;
}

static _Noreturn void tunnel(const struct connection *remote, const struct connection *local,
			     uint32_t patience_s)
{
	struct flow inward = { remote, local }, outward = { local, remote };

	/* Closing a socket with input unread resets it, which would lose what is still on its way.
	 */
	while (!outward.has_ended || (!inward.has_ended && is_sending(remote))) {
		int tick_ms = outward.has_ended	 ? LINGER_TICK_MS :
			      is_sending(remote) ? SENDING_TICK_MS :
						   -1;
		/* The last hears of a broken connection even while neither flow is using it. */
		struct pollfd wishes[] = { wish_of(&inward), wish_of(&outward), { remote->fd } };

		if (poll(wishes, ARRAY_SIZE(wishes), tick_ms) == 0 &&
		    tcp_is_unanswered(remote->fd, patience_s))
			break;
		if (wishes[0].revents)
			pump(&inward);
		if (wishes[1].revents)
			pump(&outward);
		if (wishes[2].revents && !wishes[0].revents)
			break;
	}
	_exit(EXIT_SUCCESS);
}

static int start_tunnel(const struct connection *remote, uint32_t patience_s)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) < 0)
		return -1;

	AUTO_CLOSE int near = ends[0];
	AUTO_CLOSE int far = ends[1];
	pid_t child = fork_deaf();

	if (child != 0)
		return child < 0 ? -1 : TAKE_FD(far);
	setsid();
	prctl(PR_SET_NAME, "spur-tunnel");
	descriptors_keep_only((int[]){ remote->fd, near }, 2);
	close_range(STDIN_FILENO, STDERR_FILENO, 0);
	sigprocmask(SIG_SETMASK, &(sigset_t){ 0 }, NULL);
	tunnel(remote, &(struct connection){ .fd = near }, patience_s);
}

int tunnel_detach(struct link *link, const struct config *config)
{
	SCOPED(connection) remote = CONNECTION_CLOSED;

	if (link_detach(link, &remote) < 0)
		return -1;
	if (!remote.tls)
		return TAKE_FD(remote.fd);
	return tcp_limit_silence(remote.fd, config->slurmd_timeout_s, false) < 0 ?
		       -1 :
		       start_tunnel(&remote, config->slurmd_timeout_s);
}
