#include "base/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/file.h"

enum { LARGEST_PROC_FILE = 64 << 20 };

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum {
	STAT_STATE = 3,
	STAT_PARENT,
	STAT_SESSION = 6,
	STAT_USER_TIME = 14,
	STAT_SYSTEM_TIME,
	STAT_REAPED_USER_TIME,
	STAT_REAPED_SYSTEM_TIME,
	STAT_START_TIME = 22,
	STAT_RESIDENT_PAGES = 24,
};

void task_read_file(pid_t process, pid_t task, const char *name, struct buffer *out)
{
	char path[80];

	if (task)
		snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", process, task, name);
	else
		snprintf(path, sizeof(path), "/proc/%d/%s", process, name);
	file_read(path, LARGEST_PROC_FILE, out);
}

struct task_status task_read_status(pid_t process, pid_t task)
{
	SCOPED(buffer) text = { 0 };
	struct task_status status = { .state = 'X' };

	task_read_file(process, task, "stat", &text);

	/* The command's name, which may hold anything, ends at the last bracket. */
	const char *cursor = strrchr(buffer_text(&text), ')');

	for (int field = STAT_STATE; cursor && (cursor = strchr(cursor, ' ')); field++) {
		cursor++;
		if (field == STAT_STATE)
			status.state = *cursor;
		else if (field == STAT_PARENT)
			status.parent = (pid_t)strtol(cursor, NULL, 10);
		else if (field == STAT_SESSION)
			status.session = (pid_t)strtol(cursor, NULL, 10);
		else if (field == STAT_START_TIME)
			status.birth_ticks = strtoull(cursor, NULL, 10);
		else if (field == STAT_USER_TIME || field == STAT_REAPED_USER_TIME)
			status.user_ticks += strtoull(cursor, NULL, 10);
		else if (field == STAT_SYSTEM_TIME || field == STAT_REAPED_SYSTEM_TIME)
			status.system_ticks += strtoull(cursor, NULL, 10);
		else if (field == STAT_RESIDENT_PAGES)
			status.resident_pages = strtoull(cursor, NULL, 10);
	}
	return status;
}
