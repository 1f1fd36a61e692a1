#include <fcntl.h>

#include "base/log.h"
#include "base/must.h"
#include "plugin/uv_calls.h"
#include "rpc/link.h"

/* Enough to amortise a wake-up, and few enough that a flood starves nobody. */
enum { ACCEPTS_AT_ONCE = 64 };

struct listener {
	uv_poll_t poll;
	int fd;
	int spare_fd; /* given up to turn a caller away when descriptors run out */
	bool is_local;
	listener_event *accepted;
	void *owner;
	struct log_quota complaints;
};

static int open_spare(void)
{
	return open("/dev/null", O_RDONLY | O_CLOEXEC);
}

/* Left in the backlog, the caller would wake the loop for ever. */
static void turn_away(struct listener *listener)
{
	if (log_quota_take(&listener->complaints))
		log_error("turned a caller away: no descriptor is free");
	close(listener->spare_fd);

	int fd = accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC);

	if (fd >= 0)
		close(fd);
	listener->spare_fd = open_spare();
}

static void announce(const struct listener *listener, int fd)
{
	SCOPED(connection) connection = { .fd = fd, .peer.uid = NO_VAL };
	struct error err;

	if (listener->is_local && socket_identify(fd, &connection.peer, &err) < 0)
		log_error("cannot take a connection: %s", err.text);
	else
		listener->accepted(listener->owner, &connection);
}

static void on_caller(uv_poll_t *poll, int status, int ready)
{
	struct listener *listener = poll->data;

	for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
		int fd = accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

		if (fd < 0) {
			if (errno == EMFILE || errno == ENFILE)
				turn_away(listener);
			return;
		}
		announce(listener, fd);
	}
}

struct listener *listener_adopt(uv_loop_t *loop, int fd, listener_event *accepted, void *owner)
{
	struct listener *listener = MUST_NEW(struct listener);

	*listener = (struct listener){
		.fd = fd,
		.spare_fd = open_spare(),
		.accepted = accepted,
		.owner = owner,
	};
	must_succeed(uv->poll_init(loop, &listener->poll, fd));
	listener->poll.data = listener;
	uv->poll_start(&listener->poll, UV_READABLE, on_caller);
	return listener;
}

struct listener *listener_open(uv_loop_t *loop, const char *path, listener_event *accepted,
			       void *owner, struct error *err)
{
	int fd = socket_listen(path, err);
	struct listener *listener = fd < 0 ? NULL : listener_adopt(loop, fd, accepted, owner);

	if (listener)
		listener->is_local = true;
	return listener;
}

static void on_closed(uv_handle_t *handle)
{
	free(handle->data);
}

void listener_close(struct listener *listener)
{
	if (!listener)
		return;
	uv->close((uv_handle_t *)&listener->poll, on_closed);
	close(listener->fd);
	close(listener->spare_fd);
}
