/* What /proc says of a process, or of one of its threads. Task 0 is the whole process. */
#pragma once
#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"

struct task_status {
	char state; /* as in proc(5), and X for one that cannot be seen */
	pid_t parent, session;
	uint64_t birth_ticks, user_ticks, system_ticks, resident_pages;
};

/* A task can vanish at any moment, and then has empty files. */
void task_read_file(pid_t process, pid_t task, const char *name, struct buffer *out);
struct task_status task_read_status(pid_t process, pid_t task);
