#include "image/userns.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/file.h"

static int refuse(struct error *err)
{
	return error_set(
		err, EPERM,
		"containers need user namespaces, which are disabled for this user (%m): "
		"see the sysctls user.max_user_namespaces, kernel.unprivileged_userns_clone "
		"and kernel.apparmor_restrict_unprivileged_userns");
}

static int write_setting(const char *path, const char *text)
{
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd < 0 ? -1 : file_write_all(fd, (struct span){ text, strlen(text) });
}

int userns_enter(uid_t uid, gid_t gid, int flags, struct error *err)
{
	char users[32], groups[32];

	snprintf(users, sizeof(users), "%u %u 1", uid, geteuid());
	snprintf(groups, sizeof(groups), "%u %u 1", gid, getegid());
	if (unshare(CLONE_NEWUSER | flags) < 0 ||
	    write_setting("/proc/self/setgroups", "deny") < 0 ||
	    write_setting("/proc/self/uid_map", users) < 0 ||
	    write_setting("/proc/self/gid_map", groups) < 0)
		return refuse(err);
	return 0;
}

int userns_check(struct error *err)
{
	pid_t child = _Fork();
	int status = 0;

	if (child == 0)
		_exit(unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0 ? errno : 0);
	if (child < 0)
		return error_errno(err, "cannot start a process");
	TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
	errno = WEXITSTATUS(status);
	return errno ? refuse(err) : 0;
}
