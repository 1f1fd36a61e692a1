/*
 * What a supervisor's tasks use. CPU time and I/O are the kernel's exact counts. A task's peak is
 * the more of its largest process's own, and of the samples of all its processes together.
 */
#pragma once
#include <sys/types.h>

#include "model/usage.h"

struct metered_task {
	pid_t pid; /* 0 once it has exited */
	uint32_t rank;
	uint64_t peak_kb;
};

struct meter {
	struct usage before; /* of the supervisor's earlier children */
	uint32_t share;
	VEC(struct metered_task) tasks;
};

/* Call before the first task begins. */
void meter_start(struct meter *meter, uint32_t share);
void meter_clear(struct meter *meter);

void meter_add_task(struct meter *meter, pid_t pid, uint32_t rank);
/* For any child. An orphan counts as part of the first task. */
void meter_note_exit(struct meter *meter, pid_t pid, uint64_t peak_kb);

/* The usage of the processes that have been reaped, and the peaks so far. */
struct usage meter_read(const struct meter *meter);
/* Looks at the living too. */
struct usage meter_sample(struct meter *meter);
