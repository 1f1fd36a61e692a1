#include "rpc/rendezvous.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/cleanup.h"
#include "rpc/socket.h"

enum { PAUSE_NS = 5 * 1000 * 1000 };

enum rendezvous_release rendezvous_release(const char *home)
{
	char path[PATH_MAX], release[64] = "";

	snprintf(path, sizeof(path), "%s/" RENDEZVOUS_RELEASE_LINK, home);
	if (readlink(path, release, sizeof(release) - 1) < 0)
		return RELEASE_NONE;
	return strcmp(release, PACKAGE_VERSION) == 0 ? RELEASE_OURS : RELEASE_OTHER;
}

int rendezvous_check_folder(const char *folder, struct error *err)
{
	struct stat status;

	if (lstat(folder, &status) < 0)
		return error_errno(err, "cannot use %s", folder);
	if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid())
		return error_set(err, EACCES, "%s is not a folder of user %u: have it removed",
				 folder, geteuid());
	if (status.st_mode & (S_IRWXG | S_IRWXO))
		return error_set(err, EACCES, "%s is open to other users: run chmod 700 on it",
				 folder);
	return 0;
}

int rendezvous_connect(const char *socket_path, struct error *err)
{
	char copy[PATH_MAX];

	snprintf(copy, sizeof(copy), "%s", socket_path);

	int fd = rendezvous_check_folder(dirname(copy), err) == 0 ?
			 socket_connect(socket_path, geteuid(), err) :
			 -1;

	if (fd < 0 && (err->code == ENOENT || err->code == ECONNREFUSED))
		return error_set(err, ECONNREFUSED, "the personal cluster is not running");
	return fd;
}

pid_t rendezvous_holder(const char *pid_file)
{
	AUTO_CLOSE int fd = open(pid_file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct flock lock = { .l_type = F_WRLCK };

	if (fd < 0 || fcntl(fd, F_GETLK, &lock) < 0 || lock.l_type == F_UNLCK)
		return 0;
	/* The kernel gives no id for a holder on another host or in another namespace. */
	return lock.l_pid > 0 ? lock.l_pid : -1;
}

void rendezvous_pause(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NS }, NULL);
}
