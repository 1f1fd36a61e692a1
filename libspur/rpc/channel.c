#include "rpc/channel.h"

#include <poll.h>

#include "base/times.h"
#include "rpc/tls.h"

enum { READ_SIZE = 4000 };

static int await(const struct channel *channel, short events, struct error *err)
{
	struct pollfd watch = { .fd = channel->fd, .events = events };
	int ready = TEMP_FAILURE_RETRY(poll(&watch, 1, clock_timeout_ms(channel->deadline_us)));

	if (ready < 0)
		return error_errno(err, "cannot wait on a socket");
	return ready ? 0 : error_code(err, SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT);
}

int channel_send(struct channel *channel, const struct message *message, const void *body,
		 struct error *err)
{
	SCOPED(buffer) out = { 0 };

	frame_put(&out, message->id, 0, message->body, body);
	if (out.failed)
		return error_code(err, ENOMEM);
	if (out.size > FRAME_HEADER_SIZE + FRAME_MAX_SIZE)
		return error_set(err, SLURM_PROTOCOL_INSANE_MSG_LENGTH,
				 "the request is over the limit of %d MiB", FRAME_MAX_SIZE >> 20);

	for (size_t done = 0; done < out.size;) {
		ssize_t sent =
			tls_send(channel->tls, channel->fd, out.data + done, out.size - done);

		if (sent >= 0) {
			done += sent;
		} else if (errno != EAGAIN) {
			error_errno(err, "cannot send a request");
			return error_recode(err, SLURM_COMMUNICATIONS_SEND_ERROR);
		} else if (await(channel, POLLOUT, err) < 0) {
			return -1;
		}
	}
	return 0;
}

int channel_fill(struct channel *channel, struct error *err)
{
	struct buffer *input = &channel->input;

	buffer_drop(input, TAKE(channel->consumed));

	char *room = buffer_reserve(input, MAX(READ_SIZE, tls_least_room(channel->tls)));

	if (!room)
		return error_code(err, ENOMEM);

	ssize_t got =
		tls_receive(channel->tls, channel->fd, room, input->capacity - input->size - 1);

	if (got > 0)
		buffer_resize(input, input->size + got);
	if (got > 0 || (got < 0 && errno == EAGAIN))
		return 0;

	/* Only a local socket is reset for one reason alone: it was closed with our bytes unread.
	 */
	bool unread = got < 0 && errno == ECONNRESET && !channel->tls;

	return error_set(
		err, unread ? SLURM_COMMUNICATIONS_SEND_ERROR : SLURM_COMMUNICATIONS_RECEIVE_ERROR,
		"the connection closed before an answer came");
}

int channel_receive(struct channel *channel, struct frame *frame, struct error *err)
{
	for (;;) {
		struct span unread = { buffer_text(&channel->input) + channel->consumed,
				       channel->input.size - channel->consumed };
		ssize_t size = frame_parse(frame, unread, err);

		if (size > 0) {
			channel->consumed += size;
			return 0;
		}
		if (size < 0 || await(channel, POLLIN, err) < 0 || channel_fill(channel, err) < 0)
			return -1;
	}
}

void channel_clear(struct channel *channel)
{
	if (channel->fd >= 0)
		close(channel->fd);
	tls_free(channel->tls);
	buffer_clear(&channel->input);
	*channel = (struct channel){ .fd = -1 };
}
