#include "rpc/conduit.h"

#include <poll.h>
#include <sys/socket.h>

#include "rpc/tls.h"

short conduit_events(const struct conduit *conduit)
{
	return conduit_backlog(conduit) ? POLLIN | POLLOUT : POLLIN;
}

void conduit_flush(struct conduit *conduit)
{
	struct buffer *output = &conduit->output;

	/* With a frame missing, the peer must not take the rest for all of it. */
	if (output->failed)
		shutdown(conduit->channel.fd, SHUT_RDWR);
	while (conduit_backlog(conduit)) {
		ssize_t sent = tls_send(conduit->channel.tls, conduit->channel.fd,
					output->data + conduit->sent, conduit_backlog(conduit));

		if (sent < 0 && errno == EAGAIN)
			break;
		conduit->sent = sent < 0 ? output->size : conduit->sent + sent;
	}
	if (conduit->sent >= conduit_backlog(conduit))
		buffer_drop(output, TAKE(conduit->sent));
}

void conduit_write(struct conduit *conduit, struct span frames)
{
	if (!conduit_is_open(conduit))
		return;
	buffer_append(&conduit->output, frames.data, frames.size);
	conduit_flush(conduit);
}

void conduit_send(struct conduit *conduit, const struct message *message, const void *body)
{
	if (!conduit_is_open(conduit))
		return;
	frame_put(&conduit->output, message->id, 0, message->body, body);
	conduit_flush(conduit);
}

int conduit_fill(struct conduit *conduit)
{
	struct error ignored;

	return channel_fill(&conduit->channel, &ignored);
}

int conduit_next(struct conduit *conduit, struct frame *frame, struct error *err)
{
	struct channel *channel = &conduit->channel;
	struct span unread = { buffer_text(&channel->input) + channel->consumed,
			       channel->input.size - channel->consumed };
	ssize_t size = frame_parse(frame, unread, err);

	if (size <= 0)
		return (int)size;
	channel->consumed += size;
	return 1;
}

void conduit_clear(struct conduit *conduit)
{
	channel_clear(&conduit->channel);
	buffer_clear(&conduit->output);
	conduit->sent = 0;
}
