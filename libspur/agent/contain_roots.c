/* Finding the cgroups that an agent runs in, and making them ready to have children. */
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "agent/contain_cgroups.h"
#include "base/file.h"
#include "base/text.h"

/* Under version 2, a cgroup whose children have limits can hold no process of its own. */
#define AGENT_LEAF "/spur-agent"

static const struct {
	const char *name;
	unsigned constraints; /* that call for it; with none, it is always needed */
	bool built_in;	      /* version 2 has it in every cgroup */
} controllers[CONTROLLER_COUNT] = {
	[CGROUP_FREEZER] = { "freezer", 0, true },
	[CGROUP_CPUSET] = { "cpuset", CONSTRAIN_CORES },
	[CGROUP_MEMORY] = { "memory", CONSTRAIN_MEMORY },
	[CGROUP_DEVICES] = { "devices", CONSTRAIN_DEVICES, true },
};

int cgroup_write(const char *folder, const char *file, const char *text, struct error *err)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, file);

	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0 || file_write_all(fd, (struct span){ text, strlen(text) }) < 0)
		return error_errno(err, "cannot write %.40s to %.300s", text, path);
	return 0;
}

int cgroup_delegate(const struct cgroup_roots *roots, const char *folder, struct error *err)
{
	SCOPED(buffer) words = { 0 };

	for (enum controller i = 0; roots->unified && i < CONTROLLER_COUNT; i++)
		if (roots->folders[i] && !controllers[i].built_in)
			buffer_printf(&words, "%s+%s", words.size ? " " : "", controllers[i].name);
	return words.size ? cgroup_write(folder, "cgroup.subtree_control", words.data, err) : 0;
}

/* A line is "4:cpu,cpuacct:/path", or for version 2 "0::/path". */
static const char *find_own_path(const struct strings *lines, const char *controller)
{
	VEC_FOREACH (line, lines) {
		const char *names = strchrnul(*line, ':');
		const char *path = *names ? strchr(++names, ':') : NULL;
		AUTO_FREE char *list = path ? MUST(strndup(names, path - names)) : NULL;

		if (list && (*controller ? text_list_has(list, controller) : !*list))
			return text_equal(++path, "/") ? "" : path;
	}
	return NULL;
}

static int check_mount(const char *mount, bool unified, struct error *err)
{
	struct statfs system;

	if (statfs(mount, &system) < 0 ||
	    system.f_type != (unified ? CGROUP2_SUPER_MAGIC : CGROUP_SUPER_MAGIC))
		return error_set(err, ENOENT, "cgroup v%d is not mounted at %.300s", 1 + unified,
				 mount);
	return 0;
}

static int find_folder(struct cgroup_roots *roots, enum controller controller,
		       const struct strings *lines, struct error *err)
{
	const char *name = roots->unified ? "" : controllers[controller].name;
	const char *own = find_own_path(lines, name);
	AUTO_FREE char *mount = MUST(text_format("%s%s%s", roots->site->config->contain.mountpoint,
						 *name ? "/" : "", name));

	if (check_mount(mount, roots->unified, err) < 0)
		return -1;
	if (!own)
		return error_set(err, ENOENT, "spurd is in no cgroup of %.300s", mount);

	char *folder = roots->folders[controller] = MUST(text_format("%s%s", mount, own));

	if (roots->unified && text_equal(strrchr(folder, '/'), AGENT_LEAF))
		*strrchr(folder, '/') = '\0';
	if (access(folder, W_OK) < 0)
		return error_errno(err, "cannot make cgroups in %.300s", folder);
	return 0;
}

static int delegate_own(const struct cgroup_roots *roots, struct error *err)
{
	const char *own = roots->folders[CGROUP_FREEZER];
	AUTO_FREE char *leaf = MUST(text_format("%s" AGENT_LEAF, own));

	if (cgroup_delegate(roots, own, err) == 0)
		return 0;
	if (err->code != EBUSY)
		return error_wrap(err, "spurd's cgroup lacks a controller");
	if (mkdir(leaf, 0755) < 0 && errno != EEXIST)
		return error_errno(err, "cannot make %.300s", leaf);
	if (cgroup_write(leaf, "cgroup.procs", "0", err) == 0 &&
	    cgroup_delegate(roots, own, err) == 0)
		return 0;
	cgroup_write(own, "cgroup.procs", "0", &(struct error){ 0 });
	rmdir(leaf);
	return error_wrap(err, "spurd needs a cgroup to itself, as Delegate=yes gives it");
}

/* Several clusters may have a node of one name on a machine, but not one spool. */
static char *name_of(const struct site *site)
{
	const char *spool = site->spool->path;
	struct digest id = digest_of((struct span){ spool, strlen(spool) });

	return MUST(text_format("spur-%.64s-%02x%02x%02x%02x", site->node->name, id.bytes[0],
				id.bytes[1], id.bytes[2], id.bytes[3]));
}

static int find_roots(struct cgroup_roots *roots, struct error *err)
{
	const struct contain_settings *settings = &roots->site->config->contain;
	SCOPED(buffer) text = { 0 };
	SCOPED(strings) lines = { 0 };

	if (file_read("/proc/self/cgroup", 1 << 16, &text) < 0)
		return error_errno(err, "cannot read /proc/self/cgroup");
	must_succeed(strings_split(&lines, text.data, "\n"));
	roots->unified = settings->version == CGROUPS_AS_MOUNTED ?
				 check_mount(settings->mountpoint, true, err) == 0 :
				 settings->version == CGROUPS_V2;
	for (enum controller i = 0; i < CONTROLLER_COUNT; i++) {
		unsigned callers = controllers[i].constraints;

		if ((!callers || callers & settings->constraints) &&
		    find_folder(roots, i, &lines, err) < 0)
			return -1;
	}
	return delegate_own(roots, err);
}

struct cgroup_roots *cgroup_roots_find(const struct site *site, struct error *err)
{
	AUTO(cgroup_roots) roots = MUST_NEW(struct cgroup_roots);

	*roots = (struct cgroup_roots){ site, .name = name_of(site) };
	return find_roots(roots, err) < 0 ? NULL : TAKE(roots);
}

void cgroup_roots_free(struct cgroup_roots *roots)
{
	if (!roots)
		return;
	ARRAY_FOREACH (folder, roots->folders)
		free(*folder);
	free(roots->name);
	free(roots);
}
