#include "rpc/bell.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "base/must.h"
#include "plugin/uv_calls.h"

struct bell {
	uv_poll_t poll;
	int fd;
	void (*hear)(void *owner);
	void *owner;
};

static void on_ready(uv_poll_t *poll, int status, int ready)
{
	struct bell *bell = poll->data;
	eventfd_t rings;

	if (eventfd_read(bell->fd, &rings) == 0 && bell->hear)
		bell->hear(bell->owner);
}

struct bell *bell_new(uv_loop_t *loop, void (*hear)(void *owner), void *owner)
{
	struct bell *bell = MUST_NEW(struct bell);

	*bell = (struct bell){
		{ .data = bell }, eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), hear, owner
	};
	must_succeed(bell->fd);
	must_succeed(uv->poll_init(loop, &bell->poll, bell->fd));
	must_succeed(uv->poll_start(&bell->poll, UV_READABLE, on_ready));
	return bell;
}

void bell_ring(struct bell *bell)
{
	must_succeed(eventfd_write(bell->fd, 1));
}

static void on_closed(uv_handle_t *handle)
{
	struct bell *bell = handle->data;

	close(bell->fd);
	free(bell);
}

void bell_close(struct bell *bell)
{
	uv->close((uv_handle_t *)&bell->poll, on_closed);
}
