#include "image/utility.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "image/userns.h"

enum { MOST_PRINTED = 16 << 20, LAST_WORDS = 330, PLAIN_ID = 1000, EXIT_CANNOT_RUN = 127 };

static const char *package_of(const char *program)
{
	static const char *const packages[][2] = {
		{ "chmod", "coreutils" },
		{ "mksquashfs", "squashfs-tools" },
		{ "rm", "coreutils" },
		{ "unsquashfs", "squashfs-tools" },
	};

	ARRAY_FOREACH (row, packages)
		if (text_equal((*row)[0], program))
			return (*row)[1];
	return program;
}

int utility_find(const char *name, struct path *found, struct error *err)
{
	for (const char *rest = text_or(getenv("PATH"), "/usr/bin:/bin"); *rest;) {
		int length = (int)strcspn(rest, ":");

		*found = path_of("%.*s/%s", length, rest, name);
		if (*rest == '/' && access(found->text, X_OK) == 0)
			return 0;
		rest += length + (rest[length] == ':');
	}
	return error_set(err, ENOPKG, "the program %s is missing: install the package %s", name,
			 package_of(name));
}

static _Noreturn void become(const struct utility *utility, const char *program,
			     const int streams[3])
{
	uid_t id = utility->guise == GUISE_ROOT ? 0 : PLAIN_ID;
	struct error err;
	sigset_t blocked;

	(utility->deaf ? sigfillset : sigemptyset)(&blocked);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		dup2(streams[stream], stream);
	if (utility->kept)
		fcntl(utility->kept, F_SETFD, 0);
	if (utility->guise == GUISE_NONE || userns_enter(id, id, 0, &err) == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		if (!utility->folder || chdir(utility->folder) == 0)
			execv(program, (char **)utility->argv);
		error_errno(&err, "cannot run it");
	}
	file_write_all(STDERR_FILENO, (struct span){ err.text, strlen(err.text) });
	_exit(EXIT_CANNOT_RUN);
}

static int await_exit(pid_t child, int *status, struct error *err)
{
	if (child < 0)
		return error_errno(err, "cannot start a process");
	if (waitpid(child, status, 0) > 0)
		return 0;
	if (errno != EINTR)
		return error_errno(err, "cannot wait for a process");
	kill(child, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(child, status, 0));
	return error_set(err, EINTR, "interrupted");
}

/* The last line. skopeo wraps it in the fields of a log. */
static char *last_words(int fd, char *tail, size_t size)
{
	off_t end = lseek(fd, 0, SEEK_END);
	ssize_t length = pread(fd, tail, size - 1, MAX(end - (off_t)size + 1, 0));

	while (length > 0 && strchr("\n ", tail[length - 1]))
		length--;
	tail[MAX(length, 0)] = '\0';

	char *line = strrchr(tail, '\n') ? strrchr(tail, '\n') + 1 : tail;
	char *message = strstr(line, " msg=");

	line = message ? message + strlen(" msg=") : line;
	return line + MAX((ssize_t)strlen(line) - LAST_WORDS, 0);
}

static int report_failure(const char *name, int status, int errors, struct error *err)
{
	char tail[4096];
	const char *words = last_words(errors, tail, sizeof(tail));

	if (WIFSIGNALED(status))
		return error_set(err, EINTR, "%s was ended by signal %d", name, WTERMSIG(status));
	if (!*words)
		return error_set(err, EIO, "%s failed with status %d", name, WEXITSTATUS(status));
	return error_set(err, EIO, "%s failed: %s", name, words);
}

int utility_run(const struct utility *utility, struct error *err)
{
	AUTO_CLOSE int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	AUTO_CLOSE int errors = memfd_create("errors", MFD_CLOEXEC);
	AUTO_CLOSE int output = memfd_create("output", MFD_CLOEXEC);
	int shown = utility->progress > 0 ? utility->progress : null, status = 0;
	struct path program;

	if (null < 0 || errors < 0 || output < 0)
		return error_errno(err, "cannot open the streams of %s", utility->argv[0]);
	if (utility_find(utility->argv[0], &program, err) < 0)
		return -1;

	pid_t child = _Fork();

	if (child == 0)
		become(utility, program.text,
		       (int[]){ utility->input ?: null, utility->printed ? output : shown,
				errors });
	if (await_exit(child, &status, err) < 0)
		return -1;
	if (status != 0)
		return report_failure(utility->argv[0], status, errors, err);
	if (utility->printed && (lseek(output, 0, SEEK_SET) < 0 ||
				 file_read_all(output, MOST_PRINTED, utility->printed) < 0))
		return error_errno(err, "cannot read what %s printed", utility->argv[0]);
	return 0;
}

int utility_remove_tree(const char *path, struct error *err)
{
	struct stat status;

	if (lstat(path, &status) < 0)
		return errno == ENOENT ? 0 : error_errno(err, "cannot remove %.300s", path);
	if (S_ISDIR(status.st_mode))
		utility_run(&(struct utility){ WORDS_OF("chmod", "-R", "u+rwX", "--", path) }, err);
	return utility_run(
		&(struct utility){ WORDS_OF("rm", "-rf", "--one-file-system", "--", path) }, err);
}
