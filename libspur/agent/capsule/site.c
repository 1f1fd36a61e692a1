#include <dirent.h>
#include <stdio.h>
#include <sys/mount.h>

#include "agent/capsule/keeper.h"
#include "base/file.h"
#include "base/text.h"
#include "image/utility.h"

enum { LARGEST_SITE_FILE = 1 << 20 };

/* The paths, in order. A folder that is there but closed is an error, and not an empty one. */
static int list_files(const char *folder, const char *suffix, struct strings *paths,
		      struct error *err)
{
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, alphasort);

	if (count < 0)
		return errno == ENOENT ? 0 : error_errno(err, "cannot read %.300s", folder);
	for (int i = 0; i < count; free(entries[i++])) {
		const char *name = entries[i]->d_name;

		if (*name != '.' && text_equal(strrchr(name, '.'), suffix))
			must_succeed(strings_add(paths, PATH("%s/%s", folder, name)));
	}
	free(entries);
	return 0;
}

typedef int line_reader(const char *line, void *context, struct error *err);

static int read_lines(const char *path, line_reader *reader, void *context, struct error *err)
{
	SCOPED(buffer) text = { 0 };
	unsigned number = 1;

	if (file_read(path, LARGEST_SITE_FILE, &text) < 0)
		return error_errno(err, "cannot read %.300s", path);
	for (char *rest = text.data; rest; number++) {
		const char *line = strsep(&rest, "\n");

		line += strspn(line, " \t");
		if (*line && *line != '#' && reader(line, context, err) < 0)
			return error_wrap(err, "%.200s:%u", path, number);
	}
	return 0;
}

static int read_folder(const char *folder, const char *suffix, line_reader *reader, void *context,
		       struct error *err)
{
	SCOPED(strings) paths = { 0 };

	if (list_files(folder, suffix, &paths, err) < 0)
		return -1;
	VEC_FOREACH (path, &paths)
		if (read_lines(*path, reader, context, err) < 0)
			return -1;
	return 0;
}

/* Of the further fields that an fstab may have, only the option "ro" means anything to a bind. */
static int read_mount(const char *line, void *root, struct error *err)
{
	SCOPED(strings) fields = { 0 };
	unsigned attributes = 0;

	must_succeed(strings_split(&fields, line, " \t"));
	if (fields.count < 2 || *fields.items[0] != '/' || *fields.items[1] != '/')
		return error_set(err, EINVAL, "a mount is two absolute paths, SOURCE TARGET");
	for (uint32_t i = 2; i < fields.count; i++)
		attributes |= text_list_has(fields.items[i], "ro") ? MOUNT_ATTR_RDONLY : 0;
	if (access(fields.items[0], F_OK) < 0 && errno == ENOENT)
		return 0;
	return inside_bind(*(int *)root, fields.items[0], fields.items[1], attributes, err);
}

int site_mount(int root, const char *folder, struct error *err)
{
	return read_folder(PATH("%s/mounts.d", folder), ".fstab", read_mount, &root, err);
}

static int read_variable(const char *line, void *block, struct error *err)
{
	if (*line == '=' || line[strcspn(line, "= \t")] != '=')
		return error_set(err, EINVAL, "\"%.100s\" is not NAME=VALUE", line);
	buffer_append(block, line, strlen(line) + 1);
	return 0;
}

static int run_hooks(const char *folder, const char *stage, struct buffer *block, struct error *err)
{
	struct path variables = path_of("%s/environ", stage);
	SCOPED(strings) hooks = { 0 };

	if (list_files(folder, ".sh", &hooks, err) < 0)
		return -1;
	must_succeed(setenv("ENROOT_ROOTFS", PATH("%s/root", stage), true));
	must_succeed(setenv("ENROOT_PID", PATH("%d", getpid()), true));
	must_succeed(setenv("ENROOT_ENVIRON", variables.text, true));
	must_succeed(setenv("SPUR_HOOK_ENVIRON", variables.text, true));
	unsetenv("BASH_ENV");
	VEC_FOREACH (hook, &hooks)
		if (utility_run(&(struct utility){ WORDS_OF("bash", "--norc", *hook) }, err) < 0)
			return error_wrap(err, "hook %.150s", *hook);
	if (access(variables.text, F_OK) == 0 &&
	    read_lines(variables.text, read_variable, block, err) < 0)
		return error_wrap(err, "a hook wrote a bad variable");
	return 0;
}

int site_prepare(const char *folder, const char *stage, struct buffer *block, struct error *err)
{
	if (run_hooks(PATH("%s/hooks.d", folder), stage, block, err) < 0)
		return -1;
	return read_folder(PATH("%s/environ.d", folder), ".env", read_variable, block, err);
}
