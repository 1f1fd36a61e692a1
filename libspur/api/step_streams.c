/* The client's end of a step's standard streams. */
#include <poll.h>

#include "api/step_context.h"
#include "base/times.h"

enum { BACKGROUND_PAUSE_US = 200000 };

/* The descriptor is the host's, and may be one that does not block. */
static int write_patiently(int fd, struct span bytes)
{
	for (size_t done = 0; done < bytes.size;) {
		ssize_t written = write(fd, bytes.data + done, bytes.size - done);

		if (written >= 0)
			done += written;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ fd, POLLOUT, 0 }, 1, -1);
		else
			return errno;
	}
	return 0;
}

/* Tasks whose output has no reader get SIGPIPE, as they would in a pipeline of their own. */
static void deliver(slurm_step_ctx_t *ctx, uint8_t stream, struct span bytes)
{
	struct sink *sink = &ctx->sinks[stream];
	struct error err;
	int code;

	UNLOCKED(ctx, code = write_patiently(sink->fd, bytes));
	if (code == 0)
		return;
	sink->fd = -1;
	if (step_is_own(ctx))
		step_tell_nodes(ctx, &msg_output_closed, &(struct chunk){ .stream = stream });
	else
		ctx->abandoned = true;
	errno = code;
	error_errno(&err, "cannot write the tasks' %s",
		    stream == STDOUT_FILENO ? "output" : "errors");
	if (code != EPIPE)
		step_note_failure(ctx, &err);
}

/* Two streams that go to one file share its line. */
static struct labeller *labeller_of(slurm_step_ctx_t *ctx, uint8_t stream)
{
	bool shared = ctx->sinks[stream].fd == ctx->sinks[STDOUT_FILENO].fd;

	return &ctx->sinks[shared ? STDOUT_FILENO : stream].labeller;
}

void step_write_output(slurm_step_ctx_t *ctx, const struct chunk *output)
{
	uint8_t stream = output->stream == STDOUT_FILENO ? STDOUT_FILENO : STDERR_FILENO;
	const struct sink *sink = &ctx->sinks[stream];
	SCOPED(buffer) labelled = { 0 };

	if (sink->fd < 0 || (sink->only_rank != EVERY_TASK && sink->only_rank != output->rank))
		return;
	if (ctx->label)
		label_put(labeller_of(ctx, stream), &labelled, output->rank,
			  buffer_span(&output->bytes));
	deliver(ctx, stream,
		buffer_span(ctx->label && !labelled.failed ? &labelled : &output->bytes));
}

void step_finish_output(slurm_step_ctx_t *ctx)
{
	for (uint8_t stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
		SCOPED(buffer) rest = { 0 };

		label_finish(&ctx->sinks[stream].labeller, &rest);
		if (ctx->sinks[stream].fd >= 0)
			deliver(ctx, stream, buffer_span(&rest));
	}
}

bool step_wants_input(const slurm_step_ctx_t *ctx)
{
	OUTPOSTS_FOREACH (outpost, ctx)
		if (conduit_is_open(&outpost->conduit) && (!outpost->started || outpost->has_input))
			return false;
	return ctx->input >= 0;
}

void step_read_input(slurm_step_ctx_t *ctx)
{
	char bytes[STREAM_CHUNK_SIZE];
	ssize_t got;
	int code;

	UNLOCKED(ctx, (got = read(ctx->input, bytes, sizeof(bytes)), code = errno));
	/* A process in the background may not read its terminal, until it is brought forward. */
	if (got < 0 && (code == EAGAIN || (code == EIO && isatty(ctx->input)))) {
		ctx->input_retry_us = clock_monotonic_us() + BACKGROUND_PAUSE_US;
		return;
	}
	if (got <= 0)
		ctx->input = -1;
	/* The input of one who only looks on may end without ending the tasks'. */
	if (got <= 0 && !step_is_own(ctx))
		return;

	struct chunk chunk = { ctx->input_task, .bytes = { bytes, .size = MAX(got, 0) } };

	OUTPOSTS_FOREACH (outpost, ctx) {
		outpost->has_input = chunk.rank == EVERY_TASK ||
				     numbers_contain(&outpost->part->ranks, chunk.rank);
		if (outpost->has_input)
			conduit_send(&outpost->conduit, &msg_task_input, &chunk);
	}
}
