#include "rpc/link.h"

#include <fcntl.h>

#include "base/log.h"
#include "base/must.h"
#include "plugin/uv_calls.h"

enum { READ_SIZE = 64 << 10 };

struct link {
	uv_poll_t poll;
	int fd;
	struct tls *tls;
	struct identity peer;
	const struct link_events *events;
	void *owner;
	struct buffer input;  /* the start of a frame */
	struct buffer output; /* empty unless the socket was full */
	size_t sent;
	struct ration *ration; /* or NULL */
	size_t charged;
};

static bool is_closing(const struct link *link)
{
	return uv->is_closing((const uv_handle_t *)&link->poll);
}

static void on_closed(uv_handle_t *handle)
{
	struct link *link = handle->data;

	ration_return(TAKE(link->ration), link->charged);
	link->events->closed(link->owner);
	tls_free(link->tls);
	identity_clear(&link->peer);
	buffer_clear(&link->input);
	buffer_clear(&link->output);
	free(link);
}

void link_close(struct link *link)
{
	if (is_closing(link))
		return;
	uv->close((uv_handle_t *)&link->poll, on_closed);
	close(link->fd);
}

int link_detach(struct link *link, struct connection *connection)
{
	if ((connection->fd = fcntl(is_closing(link) ? -1 : link->fd, F_DUPFD_CLOEXEC, 0)) < 0)
		return -1;
	connection->tls = TAKE(link->tls);
	link_close(link);
	return 0;
}

/* Returns whether everything has gone. */
static bool flush(struct link *link)
{
	while (link->sent < link->output.size) {
		ssize_t sent = tls_send(link->tls, link->fd, link->output.data + link->sent,
					link_backlog(link));

		if (sent < 0) {
			if (errno != EAGAIN)
				link_close(link);
			return false;
		}
		link->sent += sent;
	}
	buffer_clear(&link->output);
	link->sent = 0;
	return true;
}

static void cut_off(struct link *link, const struct error *why)
{
	static struct log_quota quota;

	if (log_quota_take(&quota))
		log_error("dropped a connection of user %u: %s", link->peer.uid, why->text);
	frame_put_refusal(&link->output, 0, why);
	flush(link);
	link_close(link);
}

static void charge(struct link *link)
{
	struct error err;

	if (link->ration && !is_closing(link) &&
	    ration_charge(link->ration, &link->charged, link->input.size + link->output.size,
			  &err) < 0)
		cut_off(link, &err);
}

void link_ration(struct link *link, struct map *rations)
{
	struct error err;

	if (link->peer.uid != 0 && link->peer.uid != geteuid() &&
	    !(link->ration = ration_claim(rations, link->peer.uid, &err)))
		cut_off(link, &err);
}

/* Returns how many bytes were whole frames. */
static size_t deliver(struct link *link, struct span bytes)
{
	size_t used = 0;

	while (!is_closing(link)) {
		struct frame frame;
		struct error err;
		ssize_t size = frame_parse(
			&frame, (struct span){ bytes.data + used, bytes.size - used }, &err);

		if (size < 0)
			cut_off(link, &err);
		if (size <= 0)
			break;
		used += size;
		link->events->frame(link->owner, &frame);
	}
	return used;
}

/* Whole frames are served from the stack, so an idle connection holds no buffer. */
static void receive(struct link *link)
{
	char chunk[READ_SIZE];
	ssize_t got = tls_receive(link->tls, link->fd, chunk, sizeof(chunk));

	if (got <= 0) {
		if (got == 0 || errno != EAGAIN)
			link_close(link);
		return;
	}
	if (link->input.size == 0) {
		size_t used = deliver(link, (struct span){ chunk, got });

		buffer_append(&link->input, chunk + used, got - used);
	} else {
		buffer_append(&link->input, chunk, got);
		buffer_drop(&link->input, deliver(link, buffer_span(&link->input)));
	}
	if (link->input.failed)
		link_close(link);
	if (link->input.size == 0)
		buffer_clear(&link->input);
}

static void on_ready(uv_poll_t *poll, int status, int ready)
{
	struct link *link = poll->data;

	if ((ready & UV_WRITABLE) && flush(link)) {
		uv->poll_start(&link->poll, UV_READABLE, on_ready);
		if (link->events->drained)
			link->events->drained(link->owner);
	}
	if ((ready & UV_READABLE) && !is_closing(link))
		receive(link);
	if (status < 0)
		link_close(link);
	charge(link);
}

struct link *link_adopt(uv_loop_t *loop, struct connection *connection,
			const struct link_events *events, void *owner, struct error *err)
{
	SCOPED(connection) taken = EXCHANGE(*connection, CONNECTION_CLOSED);
	struct link *link = MUST_NEW(struct link);
	int status = uv->poll_init(loop, &link->poll, taken.fd);

	if (status < 0) {
		free(link);
		error_code(err, -status);
		return NULL;
	}
	link->poll.data = link;
	link->fd = TAKE_FD(taken.fd);
	link->tls = TAKE(taken.tls);
	link->peer = TAKE(taken.peer);
	link->events = events;
	link->owner = owner;
	uv->poll_start(&link->poll, UV_READABLE, on_ready);
	return link;
}

struct link *link_open(uv_loop_t *loop, int fd, const struct link_events *events, void *owner,
		       struct error *err)
{
	SCOPED(connection) local = { .fd = fd };

	if (socket_identify(fd, &local.peer, err) < 0)
		return NULL;
	return link_adopt(loop, &local, events, owner, err);
}

const struct identity *link_peer(const struct link *link)
{
	return &link->peer;
}

size_t link_backlog(const struct link *link)
{
	return link->output.size - link->sent;
}

void link_write(struct link *link, struct buffer *frames)
{
	SCOPED(buffer) bytes = TAKE(*frames);
	bool waiting = link->output.size > 0;

	if (is_closing(link))
		return;
	if (waiting)
		buffer_append(&link->output, bytes.data, bytes.size);
	else
		link->output = TAKE(bytes);

	if (bytes.failed || link->output.failed)
		link_close(link);
	else if (!waiting && !flush(link) && !is_closing(link))
		uv->poll_start(&link->poll, UV_READABLE | UV_WRITABLE, on_ready);
	charge(link);
}

void link_send(struct link *link, const struct message *message, const void *body)
{
	struct buffer frame = { 0 };

	frame_put(&frame, message->id, 0, message->body, body);
	link_write(link, &frame);
}
