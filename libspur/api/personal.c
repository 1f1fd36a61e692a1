#include "api/personal.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/install.h"
#include "base/text.h"
#include "rpc/rendezvous.h"

/* A cluster that has started can be stopped, or go idle, before its caller reaches it. */
enum { MOST_LAUNCHES = 5 };

/* Returns 0 or an errno. The launcher resets all else that it inherits. */
static int spawn_launcher(pid_t *pid, char *program, char *home, int complaints)
{
	posix_spawn_file_actions_t files;
	int failure = posix_spawn_file_actions_init(&files);

	if (failure)
		return failure;
	/* In this order, since the pipe is 0 or 1 in a host that has closed those. */
	failure = posix_spawn_file_actions_adddup2(&files, complaints, STDERR_FILENO);
	for (int fd = STDIN_FILENO; !failure && fd <= STDOUT_FILENO; fd++)
		failure = posix_spawn_file_actions_addopen(&files, fd, "/dev/null", O_RDWR, 0);
	if (!failure)
		failure = posix_spawn(pid, program, &files, NULL,
				      (char *[]){ program, "--personal", home, NULL }, environ);
	posix_spawn_file_actions_destroy(&files);
	return failure;
}

/*
 * Runs the launcher, which ends once the cluster is up or has failed, and appends what it said.
 * That is its verdict: its status is lost to a host that ignores SIGCHLD or reaps every child.
 */
static int launch(char *home, struct buffer *complaint, struct error *err)
{
	AUTO_FREE char *program = install_daemon_path("spurctld");
	int ends[2];
	pid_t pid;

	if (!program)
		return error_set(err, ENOENT, "cannot tell where spurctld is installed");
	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
		return error_errno(err, "cannot make a pipe");

	AUTO_CLOSE int reading = ends[0];
	AUTO_CLOSE int writing = ends[1];
	int failure = spawn_launcher(&pid, program, home, writing);

	if (failure)
		return error_set(err, failure, "cannot run %s: %s", program, strerror(failure));

	/* Not the pipe's end, which a fork in another thread of the host could put off for ever. */
	TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
	file_read_all(reading, sizeof(err->text), complaint);
	return 0;
}

static int refuse_with(const struct buffer *complaint, struct error *err)
{
	static const char label[] = "spurctld: error: ";
	const char *labelled = strstr(buffer_text(complaint), label);
	const char *text = labelled ? labelled + strlen(label) : buffer_text(complaint);

	return error_set(err, SLURM_COMMUNICATIONS_CONNECTION_ERROR,
			 "cannot start the personal cluster: %.*s", (int)strcspn(text, "\n"), text);
}

/* A controller whose node is not up yet, or that is of another release, counts as absent. */
static int connect_if_ready(const struct config *config, struct error *err)
{
	AUTO_CLOSE int fd = rendezvous_connect(config->socket_path, err);

	if (fd >= 0 && rendezvous_release(config->source.home) != RELEASE_OURS)
		return error_set(err, ECONNREFUSED, "the personal cluster is not ready");
	return TAKE_FD(fd);
}

int personal_connect(const struct config *config, bool may_start, struct error *err)
{
	if (!may_start)
		return rendezvous_connect(config->socket_path, err);

	SCOPED(buffer) complaint = { 0 };

	for (int launches = 0;; launches++) {
		int fd = connect_if_ready(config, err);

		if (fd >= 0 || err->code != ECONNREFUSED)
			return fd;
		if (complaint.size > 0)
			return refuse_with(&complaint, err);
		if (launches == MOST_LAUNCHES)
			return error_set(err, SLURM_COMMUNICATIONS_CONNECTION_ERROR,
					 "the personal cluster ends as soon as it starts: see the "
					 "logs in %s",
					 config->source.home);
		if (launch(config->source.home, &complaint, err) < 0)
			return -1;
	}
}
