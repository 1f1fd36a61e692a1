#include "base/daemon.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/task.h"
#include "base/text.h"

enum { DYING_PAUSE_US = 10000, MOST_DYING_PAUSES = 1000 };

static int waiting_parent = -1;

int daemon_detach(struct error *err)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return error_errno(err, "cannot make a pipe");

	AUTO_CLOSE int reading = ends[0];
	AUTO_CLOSE int writing = ends[1];
	pid_t child = fork();
	char byte;

	if (child < 0)
		return error_errno(err, "cannot fork");
	if (child > 0) {
		close(writing);
		_exit(TEMP_FAILURE_RETRY(read(reading, &byte, 1)) == 1 ? 0 : 1);
	}
	setsid();
	waiting_parent = TAKE_FD(writing);
	return 0;
}

void daemon_ready(void)
{
	if (waiting_parent < 0)
		return;

	AUTO_CLOSE int parent = TAKE_FD(waiting_parent);
	AUTO_CLOSE int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	/* If either fails, the daemon serves all the same. */
	(void)!chdir("/");
	(void)!write(parent, "", 1);
}

/* A killed daemon looks dead, and yet keeps its locks until its last thread is out of a sync. */
static bool is_dying(pid_t process)
{
	char state = task_read_status(process, process).state;

	/* One that cannot be seen may only be another user's. */
	return state == 'Z' || (state == 'X' && kill(process, 0) < 0 && errno == ESRCH);
}

/* A record lock, since children must not inherit it. */
static int lock_pid_file(int fd, const char *path, struct error *err)
{
	for (unsigned pauses = 0;; pauses++) {
		struct flock lock = { .l_type = F_WRLCK };

		if (fcntl(fd, F_SETLK, &lock) == 0)
			return 0;
		if (fcntl(fd, F_GETLK, &lock) < 0)
			return error_errno(err, "cannot lock %s", path);
		if (pauses == MOST_DYING_PAUSES ||
		    (lock.l_type != F_UNLCK && !is_dying(lock.l_pid)))
			return error_set(err, EALREADY,
					 "process %d is already running, and holds %s", lock.l_pid,
					 path);
		usleep(DYING_PAUSE_US);
	}
}

int daemon_claim_pid_file(const char *path, struct error *err)
{
	AUTO_CLOSE int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0644);

	if (fd < 0)
		return error_errno(err, "cannot open the pid file %s", path);
	if (lock_pid_file(fd, path, err) < 0)
		return -1;
	if (ftruncate(fd, 0) < 0 || dprintf(fd, "%d\n", getpid()) < 0)
		return error_errno(err, "cannot write %s", path);
	return TAKE_FD(fd);
}

void daemon_prepare_for_sockets(void)
{
	struct rlimit files;

	if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

size_t daemon_file_limit(void)
{
	return sysconf(_SC_OPEN_MAX);
}

void daemon_fill_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDWR);
}

char *daemon_make_absolute(const char *path)
{
	AUTO_FREE char *folder = path && *path != '/' ? getcwd(NULL, 0) : NULL;

	return folder ? MUST(text_format("%s/%s", folder, path)) : must_strdup(path);
}
