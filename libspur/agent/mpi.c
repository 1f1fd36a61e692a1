#include "agent/mpi.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "agent/mpi_server.h"
#include "rpc/conduit.h"

enum {
	START_LIMIT_MS = 60000,
	MOST_WAITING_BYTES = 8 * FRAME_MAX_SIZE,
};

struct mpi {
	struct audience *audience;
	struct conduit server;
	VEC(struct buffer) variables; /* of each task */
};

/*
 * The server is an orphan that the supervisor does not adopt. So it is spared when the tasks are
 * killed, and can remove the files and the shared memory that they leave.
 */
static int fork_server(const char *plugin_name, const struct task_setting *setting, int fd)
{
	int status = -1;

	prctl(PR_SET_CHILD_SUBREAPER, 0);

	pid_t parent = fork_again();

	if (parent == 0) {
		pid_t server = fork_again();

		if (server == 0)
			mpi_server_main(plugin_name, setting, fd);
		_exit(server < 0);
	}
	if (parent > 0)
		waitpid(parent, &status, 0);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	return status == 0 ? 0 : -1;
}

static int hear_variables(struct mpi *mpi, struct error *err)
{
	SCOPED(chunk) chunk = chunk_unset();
	struct frame frame;

	if (channel_receive(&mpi->server.channel, &frame, err) < 0)
		return error_wrap(err, "its MPI server did not start");
	if (frame_decode(&frame, &chunk_record, &chunk, err) < 0)
		return -1;
	VEC_MUST_ADD(&mpi->variables, TAKE(chunk.bytes));
	return 0;
}

struct mpi *mpi_start(const char *plugin_name, const struct task_setting *setting,
		      struct audience *audience, struct error *err)
{
	uint32_t tasks = setting->permit->step->parts.items[setting->part].ranks.count;
	AUTO(mpi) mpi = MUST_NEW(struct mpi);
	int ends[2] = { -1, -1 };
	int status = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends);

	*mpi = (struct mpi){ audience, CONDUIT_ON(ends[0]) };
	if (status < 0 || fork_server(plugin_name, setting, ends[1]) < 0)
		status = error_errno(err, "cannot start an MPI server");
	cleanup_descriptor(&ends[1]);
	mpi->server.channel.deadline_us = time_after_ms(START_LIMIT_MS);
	while (status == 0 && mpi->variables.count < tasks)
		status = hear_variables(mpi, err);
	return status == 0 ? TAKE(mpi) : NULL;
}

void mpi_free(struct mpi *mpi)
{
	if (!mpi)
		return;
	conduit_clear(&mpi->server);
	VEC_FOREACH (block, &mpi->variables)
		buffer_clear(block);
	vec_release(&mpi->variables);
	free(mpi);
}

void mpi_put_variables(const struct mpi *mpi, uint32_t local_id, struct buffer *environment)
{
	const struct buffer *block = &mpi->variables.items[local_id];

	buffer_append(environment, block->data, block->size);
}

int mpi_deliver(struct mpi *mpi, const struct chunk *mail, struct error *err)
{
	if (conduit_backlog(&mpi->server) > MOST_WAITING_BYTES)
		return error_set(err, ENOBUFS, "its MPI server does not read what it is sent");
	conduit_send(&mpi->server, &msg_mpi_mail, mail);
	return 0;
}

void mpi_note_exit(struct mpi *mpi, uint32_t rank, uint32_t status)
{
	conduit_send(&mpi->server, &msg_tasks_exited,
		     &(struct task_news){ .ranks = { &rank, 1 }, .status = status });
}

static int pass_on(struct mpi *mpi, const struct frame *frame, struct error *err)
{
	const struct message *message = frame->id == msg_mpi_mail.id ? &msg_mpi_mail :
								       &msg_tasks_aborted;
	void *body = MUST(record_new(message->body));
	int status = frame_decode(frame, message->body, body, err);

	if (status == 0)
		audience_tell_launcher(mpi->audience, message, body);
	record_free(message->body, body);
	return status;
}

static void serve(void *subject)
{
	struct mpi *mpi = subject;
	struct frame frame;
	struct error ignored;

	conduit_flush(&mpi->server);

	int status = conduit_fill(&mpi->server);

	while (status == 0 && (status = conduit_next(&mpi->server, &frame, &ignored)) > 0)
		status = pass_on(mpi, &frame, &ignored);
	if (status < 0)
		conduit_clear(&mpi->server);
}

void mpi_gather(struct mpi *mpi, struct poller *poller)
{
	if (audience_backlog(mpi->audience) < FRAME_MAX_SIZE)
		poller_add(poller, mpi->server.channel.fd, conduit_events(&mpi->server), serve,
			   mpi);
}

void mpi_stop(struct mpi *mpi)
{
	struct channel *channel = &mpi->server.channel;
	struct frame frame;
	struct error ignored;

	channel->deadline_us = time_after_ms(MPI_SERVER_GRACE_S * UINT64_C(1000));
	if (shutdown(channel->fd, SHUT_WR) == 0)
		while (time_after_ms(0) < channel->deadline_us &&
		       channel_receive(channel, &frame, &ignored) == 0)
			pass_on(mpi, &frame, &ignored);
	conduit_clear(&mpi->server);
}
