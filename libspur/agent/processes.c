#include "agent/processes.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>

#include "base/cleanup.h"
#include "base/task.h"
#include "base/text.h"

struct numbers ancestors_list(pid_t process)
{
	struct numbers found = { 0 };

	while (process > 1 && (process = task_read_status(process, 0).parent) > 1 &&
	       !numbers_contain(&found, process))
		VEC_MUST_ADD(&found, process);
	return found;
}

static void list_numbered_files(const char *path, struct numbers *numbers)
{
	DIR *folder = opendir(path);
	uint64_t number;

	if (!folder)
		return;
	for (const struct dirent *file; (file = readdir(folder));)
		if (text_to_number(file->d_name, INT32_MAX, &number))
			must_succeed(numbers_add(numbers, number));
	closedir(folder);
}

static void add_children(pid_t process, pid_t task, struct numbers *found)
{
	SCOPED(buffer) text = { 0 };
	uint64_t child;

	task_read_file(process, task, "children", &text);
	for (const char *cursor = buffer_text(&text); text_scan_number(&cursor, INT32_MAX, &child);
	     cursor += *cursor == ' ')
		must_succeed(numbers_add(found, child));
}

/*
 * Extends a list of processes with their descendants, parents first. Each gets the signal, if it
 * is not 0, before its children are read. `moving`, if given, is set if any thread could fork.
 */
static void walk(struct numbers *found, int signal, bool *moving)
{
	for (uint32_t i = 0; i < found->count; i++) {
		pid_t process = (pid_t)found->items[i];
		SCOPED(numbers) tasks = { 0 };
		char path[32];

		if (signal)
			kill(process, signal);
		snprintf(path, sizeof(path), "/proc/%d/task", process);
		list_numbered_files(path, &tasks);
		VEC_FOREACH (task, &tasks) {
			if (moving && !*moving)
				*moving = !strchr("TtZ",
						  task_read_status(process, (pid_t)*task).state);
			add_children(process, (pid_t)*task, found);
		}
	}
}

static struct numbers find_descendants(int signal, bool *moving)
{
	struct numbers found = { 0 };
	pid_t self = getpid();

	add_children(self, self, &found);
	walk(&found, signal, moving);
	return found;
}

bool processes_can_be_found(void)
{
	return access("/proc/thread-self/children", R_OK) == 0;
}

struct numbers descendants_list(void)
{
	return find_descendants(0, NULL);
}

struct numbers children_list(void)
{
	struct numbers children = { 0 };

	add_children(getpid(), getpid(), &children);
	return children;
}

void descendants_signal(int signal)
{
	/* The list comes first, since a parent that dies takes its children out of the walk. */
	SCOPED(numbers) found = find_descendants(0, NULL);

	VEC_FOREACH (process, &found)
		kill((pid_t)*process, signal);
}

bool descendants_stop(void)
{
	bool moving = false;
	SCOPED(numbers) found = find_descendants(SIGSTOP, &moving);
	SCOPED(numbers) children = { 0 };
	pid_t self = getpid();

	if (moving)
		return false;

	/* One that exited during the walk may have left its children to us. */
	add_children(self, self, &children);
	VEC_FOREACH (child, &children)
		if (!strchr("TtZ", task_read_status((pid_t)*child, (pid_t)*child).state))
			return false;
	return true;
}

void descendants_continue(void)
{
	SCOPED(numbers) found = find_descendants(0, NULL);

	for (uint32_t i = found.count; i-- > 0;)
		kill((pid_t)found.items[i], SIGCONT);
}

/* Returns the length of the file, which reading it adds to the reader's own count. */
static size_t add_io(pid_t process, pid_t task, struct usage *usage)
{
	SCOPED(buffer) text = { 0 };

	task_read_file(process, task, "io", &text);

	const char *read = text_after(buffer_text(&text), "rchar: ");
	const char *written = strstr(buffer_text(&text), "wchar: ");

	if (read && written) {
		usage->read_bytes += strtoull(read, NULL, 10);
		usage->written_bytes += strtoull(written + strlen("wchar: "), NULL, 10);
	}
	return text.size;
}

struct usage family_measure(pid_t head)
{
	uint64_t tick_us = 1000000 / sysconf(_SC_CLK_TCK), page_kb = sysconf(_SC_PAGESIZE) / 1024;
	SCOPED(numbers) family = { 0 };
	struct usage usage = { 0 };

	must_succeed(numbers_add(&family, head));
	walk(&family, 0, NULL);
	VEC_FOREACH (process, &family) {
		struct task_status status = task_read_status((pid_t)*process, 0);

		usage.user_us += status.user_ticks * tick_us;
		usage.system_us += status.system_ticks * tick_us;
		usage.peak_kb += status.resident_pages * page_kb;
		add_io((pid_t)*process, 0, &usage);
	}
	return usage;
}

static uint64_t microseconds(struct timeval time)
{
	return time.tv_sec * UINT64_C(1000000) + time.tv_usec;
}

/* A process's count of I/O includes what it has reaped, and a thread's does not. */
struct usage reaped_measure(void)
{
	struct usage own = { 0 }, all = { 0 };
	struct rusage reaped;
	size_t looking = add_io(getpid(), getpid(), &own);

	add_io(getpid(), 0, &all);
	getrusage(RUSAGE_CHILDREN, &reaped);
	return (struct usage){ microseconds(reaped.ru_utime), microseconds(reaped.ru_stime),
			       all.read_bytes - MIN(all.read_bytes, own.read_bytes + looking),
			       .written_bytes = all.written_bytes -
						MIN(all.written_bytes, own.written_bytes) };
}

uint64_t processes_now_ticks(void)
{
	uint64_t ticks_per_s = sysconf(_SC_CLK_TCK);
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return now.tv_sec * ticks_per_s + now.tv_nsec * ticks_per_s / 1000000000;
}

static bool began_with_variable(pid_t process, const struct trail *trail)
{
	SCOPED(buffer) environment = { 0 };
	struct stat status;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d", process);
	if (stat(path, &status) < 0 || status.st_uid != trail->user_id)
		return false;
	task_read_file(process, process, "environ", &environment);
	return environment.size > 0 && memmem(environment.data, environment.size, trail->variable,
					      strlen(trail->variable) + 1);
}

static void find_sessions(const struct numbers *all, const struct trail *trail,
			  struct numbers *sessions)
{
	VEC_FOREACH (item, all) {
		pid_t process = (pid_t)*item;
		struct task_status status = task_read_status(process, process);
		/* An id alone proves nothing, since it may have been used again. */
		bool leads = process == trail->leader && status.session == process &&
			     status.birth_ticks <= trail->leader_birth_ticks;

		if (status.session > 0 && (leads || began_with_variable(process, trail)))
			must_succeed(numbers_add(sessions, status.session));
	}
	numbers_sort_unique(sessions);
}

size_t strays_kill(const struct trail *trail)
{
	SCOPED(numbers) all = { 0 };
	SCOPED(numbers) sessions = { 0 };
	SCOPED(numbers) strays = { 0 };

	list_numbered_files("/proc", &all);
	find_sessions(&all, trail, &sessions);
	VEC_FOREACH (process, &all) {
		struct task_status status = task_read_status((pid_t)*process, (pid_t)*process);

		if (status.state != 'Z' && numbers_contain(&sessions, status.session))
			must_succeed(numbers_add(&strays, *process));
	}

	/* Stopped, none can fork a child that the death of its parent would hide. */
	walk(&strays, SIGSTOP, NULL);
	VEC_FOREACH (process, &strays)
		kill((pid_t)*process, SIGKILL);
	return strays.count;
}
