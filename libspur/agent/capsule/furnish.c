/* What every container gets, whatever its image. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "agent/capsule/inside.h"
#include "agent/capsule/keeper.h"
#include "base/file.h"
#include "base/install.h"
#include "base/text.h"
#include "image/utility.h"

enum { LARGEST_ACCOUNTS_FILE = 16 << 20 };

/* The user's account */

static bool lists_id(const char *lines, unsigned id)
{
	unsigned found;

	for (const char *line = lines; *line; line += *line == '\n') {
		const char *second = strchrnul(line, ':');
		const char *third = strchrnul(second + !!*second, ':');

		if (sscanf(third, ":%u", &found) == 1 && found == id) /* NOLINT(cert-err34-c) */
			return true;
		line = strchrnul(line, '\n');
	}
	return false;
}

static void add_entry(int root, const char *path, unsigned id, const char *entry)
{
	AUTO_CLOSE int fd = inside_open(root, path, O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK);
	SCOPED(buffer) lines = { 0 };

	if (fd >= 0 && file_read_all(fd, LARGEST_ACCOUNTS_FILE, &lines) == 0 &&
	    !lists_id(buffer_text(&lines), id))
		dprintf(fd, "%s%s\n", lines.size && lines.data[lines.size - 1] != '\n' ? "\n" : "",
			entry);
}

/* Many programs fail for a user who has no name. An image that cannot take one still runs. */
void furnish_account(int root, const struct user *user)
{
	struct error ignored;
	AUTO_CLOSE int folder = user->name ? inside_make(root, "/etc", true, &ignored) : -1;

	if (folder < 0)
		return;
	add_entry(root, "/etc/passwd", user->uid,
		  PATH("%s:x:%u:%u::%s:/bin/sh", user->name, user->uid, user->gid, user->home));
	add_entry(root, "/etc/group", user->gid, PATH("%s:x:%u:", user->name, user->gid));
}

/* Devices */

static int bind_those_present(int root, const char *const *paths, struct error *err)
{
	for (; *paths; paths++)
		if (access(*paths, F_OK) == 0 && inside_bind(root, *paths, *paths, 0, err) < 0)
			return -1;
	return 0;
}

static int link_devices(int root, struct error *err)
{
	static const char *const links[][2] = {
		{ "fd", "/proc/self/fd" },	 { "stdin", "/proc/self/fd/0" },
		{ "stdout", "/proc/self/fd/1" }, { "stderr", "/proc/self/fd/2" },
		{ "ptmx", "pts/ptmx" },
	};
	AUTO_CLOSE int folder = inside_open(root, "/dev", O_PATH);
	AUTO_CLOSE int console = inside_make(root, "/dev/console", false, err);

	ARRAY_FOREACH (link, links)
		if (symlinkat((*link)[1], folder, (*link)[0]) < 0)
			return error_errno(err, "cannot make /dev/%s", (*link)[0]);
	return console < 0 ? -1 : 0;
}

/* /dev starts empty, so a GPU that the job lacks is not there to be seen. */
static int furnish_devices(int root, const struct strings *granted, struct error *err)
{
	static const char *const basics[] = { "/dev/null",   "/dev/zero",    "/dev/full",
					      "/dev/random", "/dev/urandom", "/dev/tty",
					      NULL };
	/* A GPU's driver needs these too. */
	static const char *const controls[] = {
		"/dev/nvidiactl",      "/dev/nvidia-uvm", "/dev/nvidia-uvm-tools",
		"/dev/nvidia-modeset", "/dev/kfd",	  NULL
	};

	if (inside_mount(root, "tmpfs", "/dev", WORDS_OF("mode", "755"), err) < 0 ||
	    inside_mount(root, "tmpfs", "/dev/shm", WORDS_OF("mode", "1777"), err) < 0 ||
	    inside_mount(root, "devpts", "/dev/pts", WORDS_OF("ptmxmode", "666"), err) < 0 ||
	    link_devices(root, err) < 0 || bind_those_present(root, basics, err) < 0)
		return -1;
	VEC_FOREACH (device, granted)
		if (bind_those_present(root, WORDS_OF(*device), err) < 0)
			return -1;
	return granted->count ? bind_those_present(root, controls, err) : 0;
}

/* The rest of a system */

/* An image's own may be a link to a resolver that does not run here. */
static int furnish_network(int root, struct error *err)
{
	static const char *const paths[] = { "/etc/hosts", "/etc/resolv.conf" };
	AUTO_CLOSE int folder = inside_open(root, "/etc", O_PATH | O_DIRECTORY);

	ARRAY_FOREACH (path, paths) {
		if (access(*path, R_OK) < 0)
			continue;
		if (readlinkat(folder, basename(*path), &(char){ 0 }, 1) >= 0)
			unlinkat(folder, basename(*path), 0);
		if (inside_bind(root, *path, *path, MOUNT_ATTR_RDONLY, err) < 0)
			return -1;
	}
	return 0;
}

static int furnish_scratch(int root, bool readonly, struct error *err)
{
	if (readonly)
		return inside_mount(root, "tmpfs", "/tmp", WORDS_OF("mode", "1777"), err);

	AUTO_CLOSE int folder = inside_make(root, "/tmp", true, err);

	return folder < 0 ? -1 : 0;
}

/* Spur's own */

static int put_script(int root, struct span script)
{
	AUTO_CLOSE int fd = inside_open(root, INSIDE_SCRIPT, O_WRONLY | O_CREAT | O_EXCL);

	return fd < 0 || file_write_all(fd, script) < 0 ? -1 : fchmod(fd, 0500);
}

static int furnish_own(int root, struct span script, int calls, struct error *err)
{
	struct sockaddr_un address = { AF_UNIX };

	if (inside_mount(root, "tmpfs", INSIDE_FOLDER, WORDS_OF("mode", "700"), err) < 0)
		return -1;

	AUTO_CLOSE int folder = inside_open(root, INSIDE_FOLDER, O_PATH);

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/%s", folder,
		 basename(INSIDE_SOCKET));
	if (bind(calls, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    listen(calls, SOMAXCONN) < 0 || (script.size && put_script(root, script) < 0))
		return error_errno(err, "cannot write to " INSIDE_FOLDER);
	return 0;
}

/* They go where they are outside, which the job's PATH names. What the image has there stays. */
static void link_commands(int root)
{
	AUTO_FREE char *program = MUST(install_command_path("spur"));
	struct error ignored;
	AUTO_CLOSE int file = inside_make(root, program, false, &ignored);

	*strrchr(program, '/') = '\0';

	AUTO_CLOSE int folder = inside_open(root, program, O_PATH);

	for (const char *const *name = porter_commands; *name; name++)
		(void)!symlinkat("spur", folder, *name);
}

int furnish_commands(int root, struct error *err)
{
	AUTO_FREE char *program = MUST(install_command_path("spur"));
	AUTO_FREE char *plugins = MUST(install_plugin_folder());
	AUTO_CLOSE int place = inside_open(root, program, O_PATH);

	if (place < 0)
		return 0;
	return inside_bind(root, PATH("%s/container-caller", plugins), program, MOUNT_ATTR_RDONLY,
			   err);
}

/* The host's folders come last, so that no link of the image's leads the rest into them. */
int furnish_system(int root, const struct charter *charter, int calls, struct error *err)
{
	if (furnish_scratch(root, charter->container->readonly, err) < 0)
		return -1;
	link_commands(root);
	if (furnish_network(root, err) < 0 ||
	    furnish_own(root, buffer_span(&charter->script), calls, err) < 0 ||
	    furnish_devices(root, &charter->devices, err) < 0)
		return -1;
	return bind_those_present(root, WORDS_OF("/proc", "/sys"), err);
}
