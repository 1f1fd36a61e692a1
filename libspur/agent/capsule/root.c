/*
 * Building takes two user namespaces. In the first the builder is root, and mounts things. In the
 * second, which the job enters, the kernel has locked those mounts: nobody there can uncover what
 * they hide, or write to one that is read-only.
 *
 *	STAGE/lower	the image, if squashfuse serves it
 *	STAGE/upper	what the job changes, in memory
 *	STAGE/root
 */
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "agent/capsule/keeper.h"
#include "base/users.h"
#include "image/places.h"
#include "image/userns.h"
#include "image/utility.h"

enum { SAFELY = MS_NOSUID | MS_NODEV };

/* The stage becomes the working directory. */
static int set_stage(const char *stage, struct error *err)
{
	static const char *const folders[] = { "lower", "upper", "work", "root" };

	if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0 ||
	    mount("tmpfs", stage, "tmpfs", SAFELY, "mode=700") < 0 || chdir(stage) < 0)
		return error_errno(err, "cannot mount a tmpfs on %.300s", stage);
	ARRAY_FOREACH (folder, folders)
		if (mkdir(*folder, 0755) < 0)
			return error_errno(err, "cannot make a folder in %.300s", stage);
	return 0;
}

/* squashfuse is left in a namespace that lacks its mount, so it ends when the container does. */
static int mount_image(int image, struct error *err)
{
	struct utility server = { WORDS_OF("squashfuse", "-o", "uid=0,gid=0,ro,nosuid,nodev",
					   "/proc/self/fd/0", "lower"),
				  .input = image, .deaf = true };

	if (utility_run(&server, err) < 0)
		return -1;

	AUTO_CLOSE int copy = open_tree(AT_FDCWD, "lower", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC);

	if (copy < 0 || umount2("lower", MNT_DETACH) < 0 || unshare(CLONE_NEWNS) < 0 ||
	    move_mount(copy, "", AT_FDCWD, "lower", MOVE_MOUNT_F_EMPTY_PATH) < 0)
		return error_errno(err, "cannot mount the image");
	return 0;
}

/* Returns the root. The stage ends up unbindable, lest a mount of the home bring it in. */
static int mount_root(const struct charter *charter, const struct footing *footing,
		      struct error *err)
{
	bool is_named = charter->container->name;

	if (footing->image && mount_image(footing->image, err) < 0)
		return -1;
	if (!footing->image &&
	    mount(footing->tree.root.text, is_named ? "root" : "lower", NULL, MS_BIND, NULL) < 0)
		return error_errno(err, "cannot mount %.300s", footing->tree.root.text);
	if (!is_named && mount("overlay", "root", "overlay", SAFELY,
			       "lowerdir=lower,upperdir=upper,workdir=work,userxattr") < 0)
		return error_errno(err, "cannot mount an overlay on the image");

	int root = mount(NULL, ".", NULL, MS_UNBINDABLE, NULL) < 0 ?
			   -1 :
			   open("root", O_PATH | O_DIRECTORY | O_CLOEXEC);

	return root < 0 ? error_errno(err, "cannot open the container's root") : root;
}

static int bind_readable(int root, const struct container_mount *mount, struct error *err)
{
	if (access(mount->source, R_OK) < 0)
		return error_errno(err, "cannot mount %.300s", mount->source);
	return inside_bind(root, mount->source, mount->target,
			   mount->readonly ? MOUNT_ATTR_RDONLY : 0, err);
}

static int mount_as_asked(int root, const struct container *container, struct path *home,
			  struct error *err)
{
	if (container->mount_home && *home->text != '/')
		return error_set(err, ENOENT, "its user has no home to mount");
	if (container->mount_home &&
	    bind_readable(root, &(struct container_mount){ home->text, home->text }, err) < 0)
		return -1;
	VEC_FOREACH (text, &container->mount) {
		SCOPED(container_mount) mount = { 0 };

		if (container_mount_parse(&mount, *text, err) < 0 ||
		    bind_readable(root, &mount, err) < 0)
			return -1;
	}

	AUTO_CLOSE int workdir = inside_make(root, container->workdir ?: "/", true, err);

	return workdir < 0 ? -1 : 0;
}

static int seal_and_enter(int root, bool readonly, struct error *err)
{
	struct mount_attr changes = { .attr_set = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV |
						  (readonly ? MOUNT_ATTR_RDONLY : 0) };

	if (mount_setattr(root, "", AT_EMPTY_PATH, &changes, sizeof(changes)) < 0 ||
	    fchdir(root) < 0 || syscall(SYS_pivot_root, ".", ".") < 0 ||
	    umount2(".", MNT_DETACH) < 0 || chdir("/") < 0)
		return error_errno(err, "cannot make the image the root");
	return 0;
}

int root_build(const struct charter *charter, const struct footing *footing, int calls,
	       struct welcome *welcome, struct error *err)
{
	const struct container *container = charter->container;
	SCOPED(user) user = { 0 };
	struct path home;

	/* These must be learnt while the builder is still itself. */
	place_of_home(&home);
	if (!container->remap_root) {
		user_by_id(&user, geteuid(), err);
		user.uid = geteuid();
		user.gid = getegid();
	}
	if (userns_enter(0, 0, CLONE_NEWNS, err) < 0 || set_stage(charter->stage, err) < 0)
		return -1;

	AUTO_CLOSE int root = mount_root(charter, footing, err);

	if (root < 0 || image_label_read(welcome->label, root, err) < 0)
		return -1;
	furnish_account(root, &user);
	if (furnish_system(root, charter, calls, err) < 0 ||
	    site_mount(root, charter->site_folder, err) < 0 ||
	    mount_as_asked(root, container, &home, err) < 0 || furnish_commands(root, err) < 0 ||
	    site_prepare(charter->site_folder, charter->stage, &welcome->site_environment, err) <
		    0 ||
	    seal_and_enter(root, container->readonly, err) < 0 ||
	    userns_enter(user.uid, user.gid, CLONE_NEWNS, err) < 0)
		return -1;

	int mounts = open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC);

	return mounts < 0 ? error_errno(err, "cannot open its mount namespace") : mounts;
}
