#include "agent/relay.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>

enum {
	MOST_BACKLOG = 4 * STREAM_CHUNK_SIZE,
	/* A pipe holds no more, so any beyond this is from a process that is still writing. */
	MOST_DRAINED = 1 << 20,
};

struct stream {
	struct relay *relay;
	uint32_t rank;
	int number, fd;
	struct buffer held; /* the start of a line of output, or input that has yet to be taken */
	bool ending;	    /* the input is over, once that has been */
};

struct relay {
	struct audience *audience;
	const struct task_spec *spec;
	bool whole_lines;
	uint32_t stream_count;
	struct stream streams[]; /* three for each task */
};

#define STREAMS_FOREACH(stream, relay)                                                             \
	for (struct stream *stream = (relay)->streams;                                             \
	     stream < (relay)->streams + (relay)->stream_count; stream++)

static struct stream *streams_of(struct relay *relay, size_t local_id)
{
	return &relay->streams[3 * local_id];
}

struct relay *relay_new(struct audience *audience, const struct task_spec *spec,
			const struct numbers *ranks, bool whole_lines)
{
	uint32_t count = 3 * ranks->count;
	struct relay *relay = must_calloc(1, sizeof(*relay) + count * sizeof(struct stream));

	*relay = (struct relay){ audience, spec, whole_lines, count };
	for (uint32_t i = 0; i < count; i++)
		relay->streams[i] =
			(struct stream){ relay, ranks->items[i / 3], (int)(i % 3), .fd = -1 };
	return relay;
}

static void stream_close(struct stream *stream)
{
	cleanup_descriptor(&(int){ TAKE_FD(stream->fd) });
	buffer_clear(&stream->held);
}

void relay_free(struct relay *relay)
{
	if (!relay)
		return;
	STREAMS_FOREACH (stream, relay)
		stream_close(stream);
	free(relay);
}

/* Connecting. Each of these returns the task's end, or -1. */

static int open_pipe(struct stream *stream)
{
	bool inward = stream->number == STDIN_FILENO;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return -1;
	stream->fd = ends[inward];
	fcntl(stream->fd, F_SETFL, O_NONBLOCK);
	return ends[!inward];
}

static int open_terminal(struct stream *stream)
{
	stream->fd = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
	if (stream->fd < 0 || unlockpt(stream->fd) < 0)
		return -1;
	return ioctl(stream->fd, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);
}

/* The C library writes each line to a terminal as it ends. This one changes none of them. */
static int open_raw_terminal(struct stream *stream)
{
	int end = open_terminal(stream);
	struct termios modes;

	if (end >= 0 && tcgetattr(end, &modes) == 0) {
		cfmakeraw(&modes);
		tcsetattr(end, TCSANOW, &modes);
	}
	return end;
}

static int connect_terminal(struct stream *streams, int ends[3])
{
	struct relay *relay = streams->relay;

	ends[0] = ends[1] = ends[2] = open_terminal(&streams[STDOUT_FILENO]);
	if (ends[0] < 0)
		return -1;
	relay_resize(relay, relay->spec->terminal);
	streams[STDIN_FILENO].fd = fcntl(streams[STDOUT_FILENO].fd, F_DUPFD_CLOEXEC, 0);
	return streams[STDIN_FILENO].fd;
}

/* Errors get a pipe even if they are for a file, to say so if that cannot be opened. */
static int connect_pipes(struct stream *streams, int ends[3])
{
	const struct task_spec *spec = streams->relay->spec;
	bool fed = !spec->input &&
		   (spec->input_task == EVERY_TASK || spec->input_task == streams->rank);

	if (fed && (ends[STDIN_FILENO] = open_pipe(&streams[STDIN_FILENO])) < 0)
		return -1;
	if (!spec->output)
		ends[STDOUT_FILENO] =
			(spec->unbuffered ? open_raw_terminal : open_pipe)(&streams[STDOUT_FILENO]);
	if (ends[STDOUT_FILENO] < 0)
		return -1;
	return ends[STDERR_FILENO] = open_pipe(&streams[STDERR_FILENO]);
}

int relay_connect(struct relay *relay, uint32_t local_id, uid_t owner, int ends[3],
		  struct error *err)
{
	struct stream *streams = streams_of(relay, local_id);

	if (relay->spec->terminal && streams->rank != 0)
		return 0;
	if ((relay->spec->terminal ? connect_terminal : connect_pipes)(streams, ends) < 0)
		return error_errno(err, "cannot make the streams of task %u", streams->rank);
	/* Otherwise the task could not open /dev/stdout. */
	for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
		if (ends[number] && fchown(ends[number], owner, -1) < 0)
			return error_errno(err, "cannot give task %u its streams", streams->rank);
	return 0;
}

void relay_let_go(int ends[3])
{
	for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
		if (ends[number] > 0 &&
		    (number == STDERR_FILENO || ends[number] != ends[STDERR_FILENO]))
			close(ends[number]);
}

void relay_resize(struct relay *relay, const struct window *window)
{
	if (relay->spec->terminal)
		ioctl(streams_of(relay, 0)[STDOUT_FILENO].fd, TIOCSWINSZ,
		      &(struct winsize){ .ws_row = window->rows, .ws_col = window->columns });
}

/* Output */

static void show(struct stream *stream, struct span output)
{
	if (output.size)
		audience_show(stream->relay->audience, stream->rank, stream->number, output);
}

static void show_held(struct stream *stream)
{
	show(stream, buffer_span(&stream->held));
	buffer_clear(&stream->held);
}

/* Returns how many bytes it read. */
static size_t carry_output(struct stream *stream)
{
	char bytes[STREAM_CHUNK_SIZE];
	size_t size = stream->held.size;
	ssize_t got = read(stream->fd, bytes + size, sizeof(bytes) - size);

	if (got < 0 && errno == EAGAIN)
		return 0;
	if (got <= 0) {
		show_held(stream);
		stream_close(stream);
		return 0;
	}
	memcpy(bytes, buffer_text(&stream->held), size);
	size += got;

	const char *last_end = stream->relay->whole_lines ? memrchr(bytes, '\n', size) :
							    bytes + size - 1;
	size_t ready = last_end ? (size_t)(last_end - bytes) + 1 : size == sizeof(bytes) ? size : 0;

	show(stream, (struct span){ bytes, ready });
	buffer_clear(&stream->held);
	if (ready < size)
		buffer_append(&stream->held, bytes + ready, size - ready);
	must_succeed(stream->held.failed ? -1 : 0);
	return got;
}

static void serve_output(void *subject)
{
	struct stream *stream = subject;

	if (stream->fd >= 0)
		carry_output(stream);
}

void relay_drain(struct relay *relay, uint32_t local_id)
{
	for (int number = STDOUT_FILENO; number <= STDERR_FILENO; number++) {
		struct stream *stream = &streams_of(relay, local_id)[number];

		for (size_t got = 1, total = 0; stream->fd >= 0 && got && total < MOST_DRAINED;
		     total += got)
			got = carry_output(stream);
		show_held(stream);
	}
}

void relay_close_output(struct relay *relay, int number)
{
	STREAMS_FOREACH (stream, relay)
		if (stream->number == number)
			stream_close(stream);
}

/* Input */

static void serve_input(void *subject)
{
	struct stream *stream = subject;
	ssize_t taken =
		stream->held.size ? write(stream->fd, stream->held.data, stream->held.size) : 0;

	if (taken > 0)
		buffer_drop(&stream->held, taken);
	if ((taken < 0 && errno != EAGAIN) || (stream->ending && stream->held.size == 0))
		stream_close(stream);
}

void relay_feed(struct relay *relay, const struct chunk *input)
{
	STREAMS_FOREACH (stream, relay) {
		if (stream->number != STDIN_FILENO || stream->fd < 0 || stream->ending ||
		    (input->rank != EVERY_TASK && input->rank != stream->rank))
			continue;
		stream->ending = input->bytes.size == 0;
		buffer_append(&stream->held, input->bytes.data, input->bytes.size);
		if (stream->ending && relay->spec->terminal)
			buffer_putc(&stream->held, CEOF);
		must_succeed(stream->held.failed ? -1 : 0);
		serve_input(stream);
	}
}

void relay_gather(struct relay *relay, struct poller *poller)
{
	bool has_room = audience_backlog(relay->audience) < MOST_BACKLOG, all_taken = true;

	STREAMS_FOREACH (stream, relay) {
		if (stream->number != STDIN_FILENO && has_room) {
			poller_add(poller, stream->fd, POLLIN, serve_output, stream);
		} else if (stream->number == STDIN_FILENO && stream->held.size) {
			poller_add(poller, stream->fd, POLLOUT, serve_input, stream);
			all_taken = false;
		}
	}
	if (all_taken)
		audience_thank(relay->audience);
}
