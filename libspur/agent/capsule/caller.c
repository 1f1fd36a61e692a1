/*
 * What `srun` and the other commands are inside a container. It has the keeper run the real one
 * outside, and is linked statically, so it works whatever C library the image has or lacks.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "agent/capsule/inside.h"
#include "agent/hatch.h"
#include "base/cleanup.h"

static int keeper;

static _Noreturn void fail(const char *what)
{
	fprintf(stderr, "%s: error: %s: %m\n", program_invocation_short_name, what);
	exit(EXIT_FAILURE);
}

static void forward(int number)
{
	int saved = errno; /* NOLINT(bugprone-signal-handler) */

	send(keeper, &(char){ (char)number }, 1, MSG_NOSIGNAL);
	errno = saved;
}

/* One that the caller was told to ignore stays ignored. */
static void forward_signals(void)
{
	static const int numbers[] = { SIGHUP,	SIGINT,	 SIGQUIT, SIGTERM,
				       SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH };

	ARRAY_FOREACH (number, numbers)
		if (signal(*number, forward) == SIG_IGN)
			signal(*number, SIG_IGN);
}

static int write_words(int argc, char **argv)
{
	AUTO_FREE char *folder = getcwd(NULL, 0);
	int fd = memfd_create("call", 0);
	FILE *words = fd < 0 ? NULL : fdopen(dup(fd), "w");

	if (!folder || !words)
		fail("cannot describe the command");
	fprintf(words, "%u%c%s%c%d%c", umask(0), '\0', folder, '\0', argc, '\0');
	for (char **word = argv; *word; word++)
		fprintf(words, "%s%c", *word, '\0');
	for (char **word = environ; *word; word++)
		fprintf(words, "%s%c", *word, '\0');
	if (fclose(words) != 0)
		fail("cannot describe the command");
	return fd;
}

static void call(int argc, char **argv)
{
	static const struct sockaddr_un address = { AF_UNIX, INSIDE_SOCKET };

	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		if (fcntl(stream, F_GETFD) < 0)
			open("/dev/null", O_RDWR);

	const int passed[CALL_DESCRIPTOR_COUNT] = { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO,
						    open(".", O_PATH), write_words(argc, argv) };

	keeper = socket(AF_UNIX, SOCK_STREAM, 0);
	if (keeper < 0 || connect(keeper, (const struct sockaddr *)&address, sizeof(address)) < 0)
		fail("cannot reach the container's keeper");
	ARRAY_FOREACH (fd, passed)
		if (hatch_pass(keeper, NULL, *fd, (struct span){ "", 1 }) < 0)
			fail("cannot call the container's keeper");
}

int main(int argc, char **argv)
{
	int status;

	call(argc, argv);
	forward_signals();
	errno = ECONNRESET;
	if (TEMP_FAILURE_RETRY(read(keeper, &status, sizeof(status))) != sizeof(status))
		fail("the container's keeper has gone");
	if (WIFSIGNALED(status)) {
		signal(WTERMSIG(status), SIG_DFL);
		raise(WTERMSIG(status));
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
