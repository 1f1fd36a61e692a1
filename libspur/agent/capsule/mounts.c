/* Paths inside a root that nobody vouches for. Each is opened once, and used by its descriptor. */
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "agent/capsule/keeper.h"
#include "base/text.h"

int inside_open(int root, const char *path, int flags)
{
	struct open_how how = { .flags = flags | O_CLOEXEC,
				.mode = flags & O_CREAT ? 0644 : 0,
				.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS };
	long fd;

	/* Any rename or mount on the machine may make the kernel doubt a "..". */
	do
		fd = syscall(SYS_openat2, root, path, &how, sizeof(how));
	while (fd < 0 && errno == EAGAIN && !(flags & O_NONBLOCK));
	return (int)fd;
}

static int make(int root, const char *path, bool is_folder)
{
	int fd = inside_open(root, path, O_PATH | (is_folder ? O_DIRECTORY : 0));
	const char *slash = strrchr(path, '/');

	if (fd >= 0 || errno != ENOENT || !slash)
		return fd;

	AUTO_FREE char *above = MUST(strndup(path, MAX(slash - path, 1)));
	AUTO_CLOSE int parent = make(root, above, true);

	if (parent < 0)
		return -1;
	if (slash[1] &&
	    (is_folder ? mkdirat(parent, slash + 1, 0755) :
			 mknodat(parent, slash + 1, S_IFREG | 0644, 0)) < 0 &&
	    errno != EEXIST)
		return -1;
	return inside_open(root, path, O_PATH);
}

int inside_make(int root, const char *path, bool is_folder, struct error *err)
{
	int fd = make(root, path, is_folder);

	return fd < 0 ? error_errno(err, "cannot make %.200s in the image", path) : fd;
}

static bool is_same_file(int a, int b)
{
	struct stat first, second;

	return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

static int attach(int root, int mount, const char *target, struct error *err)
{
	struct stat status = { 0 };

	fstat(mount, &status);

	AUTO_CLOSE int point = inside_make(root, target, S_ISDIR(status.st_mode), err);

	if (point < 0)
		return -1;
	if (is_same_file(point, root))
		return error_set(err, EINVAL, "%.200s leads to the container's root", target);
	if (move_mount(mount, "", point, "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) ==
	    0)
		return 0;
	if (errno == EINVAL && !S_ISDIR(status.st_mode))
		errno = EISDIR;
	return error_errno(err, "cannot cover %.200s", target);
}

int inside_bind(int root, const char *source, const char *target, unsigned attributes,
		struct error *err)
{
	struct mount_attr changes = { .attr_set = attributes | MOUNT_ATTR_NOSUID };
	AUTO_CLOSE int mount =
		open_tree(AT_FDCWD, source, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);

	if (mount < 0 ||
	    mount_setattr(mount, "", AT_EMPTY_PATH | AT_RECURSIVE, &changes, sizeof(changes)) < 0)
		return error_errno(err, "cannot mount %.200s", source);
	if (attach(root, mount, target, err) < 0)
		return error_wrap(err, "cannot mount %.200s", source);
	return 0;
}

int inside_mount(int root, const char *type, const char *target, const char *const *options,
		 struct error *err)
{
	AUTO_CLOSE int context = fsopen(type, FSOPEN_CLOEXEC);
	int status = context;

	for (; status >= 0 && *options; options += 2)
		status = fsconfig(context, FSCONFIG_SET_STRING, options[0], options[1], 0);
	if (status >= 0)
		status = fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0);

	AUTO_CLOSE int mount = status < 0 ? -1 :
					    fsmount(context, FSMOUNT_CLOEXEC, MOUNT_ATTR_NOSUID);

	if (mount < 0)
		return error_errno(err, "cannot mount a %s on %s", type, target);
	return attach(root, mount, target, err);
}
