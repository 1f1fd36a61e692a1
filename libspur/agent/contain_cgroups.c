/* The life of a script's or a step's cgroup. */
#include "agent/contain_cgroups.h"

#include <fcntl.h>
#include <fts.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"

enum level { LEVEL_NODE, LEVEL_JOB, LEVEL_STEP, LEVEL_COUNT };

/* The pauses between tries to remove a cgroup, which come to about four seconds. */
enum { FIRST_PAUSE_US = 250, LONGEST_PAUSE_US = 2 << 20 };

enum { LARGEST_FILE = 64 << 20 };

struct cgroup {
	const struct cgroup_roots *roots;
	char *folders[CONTROLLER_COUNT][LEVEL_COUNT];
};

#define CONTROLLERS_FOREACH(controller, cgroup)                                                    \
	for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)          \
		if ((cgroup)->roots->folders[controller])

/* Version 2 has one hierarchy for them all. */
#define HIERARCHIES_FOREACH(controller, cgroup)                                                    \
	CONTROLLERS_FOREACH (controller, cgroup)                                                   \
		if (controller == 0 || !(cgroup)->roots->unified)

struct cgroup *cgroup_of(const struct cgroup_roots *roots, const struct spool_entry *entry)
{
	struct cgroup *cgroup = MUST_NEW(struct cgroup);

	cgroup->roots = roots;
	CONTROLLERS_FOREACH (controller, cgroup) {
		char **folders = cgroup->folders[controller];

		folders[LEVEL_NODE] =
			MUST(text_format("%s/%s", roots->folders[controller], roots->name));
		folders[LEVEL_JOB] = MUST(text_format("%s/job_%u.%u", folders[LEVEL_NODE],
						      entry->run.job_id, entry->run.restart_count));
		folders[LEVEL_STEP] =
			MUST(entry->step_id == SLURM_BATCH_SCRIPT ?
				     text_format("%s/step_batch", folders[LEVEL_JOB]) :
				     text_format("%s/step_%u", folders[LEVEL_JOB], entry->step_id));
	}
	return cgroup;
}

/* Until the result is closed, no other supervisor makes or removes the levels that they share. */
static int lock_levels(const struct cgroup *cgroup)
{
	AUTO_CLOSE int fd = openat(cgroup->roots->site->spool->folder, "cgroups.lock",
				   O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	return fd < 0 || flock(fd, LOCK_EX) < 0 ? -1 : TAKE_FD(fd);
}

/* Making */

/* With no limits, it has its parent's. One that is there already keeps those that it has. */
static int make_level(const struct cgroup *cgroup, enum level level,
		      const struct cgroup_limits *limits, struct error *err)
{
	const struct cgroup_roots *roots = cgroup->roots;
	bool is_new[CONTROLLER_COUNT] = { false };

	CONTROLLERS_FOREACH (controller, cgroup)
		is_new[controller] = level == LEVEL_STEP ||
				     access(cgroup->folders[controller][level], F_OK) < 0;
	HIERARCHIES_FOREACH (controller, cgroup) {
		const char *folder = cgroup->folders[controller][level];

		if (mkdir(folder, 0755) < 0 && errno != EEXIST)
			return error_errno(err, "cannot make the cgroup %.300s", folder);
		if (level != LEVEL_STEP && cgroup_delegate(roots, folder, err) < 0)
			return -1;
	}
	CONTROLLERS_FOREACH (controller, cgroup)
		if (is_new[controller] &&
		    cgroup_limit(roots, controller, cgroup->folders[controller][level], limits,
				 err) < 0)
			return -1;
	return 0;
}

int cgroup_create(const struct cgroup *cgroup, const struct cgroup_limits *of_job,
		  const struct cgroup_limits *own, const struct strings *denied, struct error *err)
{
	const char *for_devices = cgroup->folders[CGROUP_DEVICES][LEVEL_STEP];
	AUTO_CLOSE int lock = lock_levels(cgroup);

	if (lock < 0)
		return error_errno(err, "cannot lock %s/cgroups.lock",
				   cgroup->roots->site->spool->path);
	if (make_level(cgroup, LEVEL_NODE, NULL, err) < 0 ||
	    make_level(cgroup, LEVEL_JOB, of_job, err) < 0 ||
	    make_level(cgroup, LEVEL_STEP, own, err) < 0)
		return -1;
	return for_devices ? cgroup_deny_devices(cgroup->roots, for_devices, denied, err) : 0;
}

/* Using */

/* Version 1 moves a lone thread without the lock on all forks, which takes milliseconds. */
int cgroup_join(const struct cgroup *cgroup, struct error *err)
{
	HIERARCHIES_FOREACH (controller, cgroup)
		if (cgroup_write(cgroup->folders[controller][LEVEL_STEP],
				 cgroup->roots->unified ? "cgroup.procs" : "tasks", "0", err) < 0)
			return -1;
	return 0;
}

static int set_frozen(const char *folder, bool unified, bool frozen)
{
	struct error ignored;

	return unified ? cgroup_write(folder, "cgroup.freeze", frozen ? "1" : "0", &ignored) :
			 cgroup_write(folder, "freezer.state", frozen ? "FROZEN" : "THAWED",
				      &ignored);
}

int cgroup_set_frozen(const struct cgroup *cgroup, bool frozen)
{
	return set_frozen(cgroup->folders[CGROUP_FREEZER][LEVEL_STEP], cgroup->roots->unified,
			  frozen);
}

/* A file that is missing is empty. */
static void read_file(const char *folder, const char *file, struct buffer *text)
{
	AUTO_FREE char *path = MUST(text_format("%s/%s", folder, file));

	file_read(path, LARGEST_FILE, text);
}

uint64_t cgroup_oom_kills(const struct cgroup *cgroup)
{
	static const char label[] = "\noom_kill ";
	SCOPED(buffer) text = { 0 };

	read_file(cgroup->folders[CGROUP_MEMORY][LEVEL_STEP],
		  cgroup->roots->unified ? "memory.events" : "memory.oom_control", &text);

	const char *line = strstr(buffer_text(&text), label);

	return line ? strtoull(line + strlen(label), NULL, 10) : 0;
}

/* Removing */

/* Frozen, none can fork or give up its id meanwhile. Under version 1 none dies until the thaw. */
static void kill_members(const char *folder, bool unified)
{
	SCOPED(buffer) text = { 0 };
	uint64_t member;

	set_frozen(folder, unified, true);
	read_file(folder, "cgroup.procs", &text);
	for (const char *cursor = buffer_text(&text); text_scan_number(&cursor, INT32_MAX, &member);
	     cursor += *cursor == '\n')
		if (member > 0) /* 0 is a process of another PID namespace */
			kill((pid_t)member, SIGKILL);
	set_frozen(folder, unified, false);
}

static bool remove_empty(const char *folder)
{
	return rmdir(folder) == 0 || errno == ENOENT;
}

/* A job of root's may have made cgroups of its own. Returns whether all is gone. */
static bool try_to_remove(char *folder, bool unified)
{
	if (remove_empty(folder))
		return true;

	FTS *walk =
		fts_open((char *[]){ folder, NULL }, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);

	for (const FTSENT *found; walk && (found = fts_read(walk));)
		if (found->fts_info == FTS_DP && !remove_empty(found->fts_path))
			kill_members(found->fts_path, unified);
	if (walk)
		fts_close(walk);
	return remove_empty(folder);
}

static void remove_step(char *folder, bool unified)
{
	for (useconds_t pause_us = FIRST_PAUSE_US; !try_to_remove(folder, unified); pause_us *= 2) {
		if (pause_us > LONGEST_PAUSE_US) {
			log_error("cannot remove the cgroup %s: %m", folder);
			return;
		}
		usleep(pause_us);
	}
}

void cgroup_destroy(struct cgroup *cgroup)
{
	if (!cgroup)
		return;
	HIERARCHIES_FOREACH (controller, cgroup)
		remove_step(cgroup->folders[controller][LEVEL_STEP], cgroup->roots->unified);

	AUTO_CLOSE int lock = lock_levels(cgroup);

	HIERARCHIES_FOREACH (controller, cgroup)
		if (remove_empty(cgroup->folders[controller][LEVEL_JOB]))
			remove_empty(cgroup->folders[controller][LEVEL_NODE]);
	ARRAY_FOREACH (folders, cgroup->folders)
		ARRAY_FOREACH (folder, *folders)
			free(*folder);
	free(cgroup);
}
