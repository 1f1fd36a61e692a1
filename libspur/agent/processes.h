/* Finding a job's processes through /proc. */
#pragma once
#include <sys/types.h>

#include "model/usage.h"

/* Whether the kernel lists each thread's children, on which all else here relies. */
bool processes_can_be_found(void);

/* The caller clears the result, which is empty for a process that does not exist. */
struct numbers ancestors_list(pid_t process);

/* These act on every descendant of the caller which, as a subreaper, loses none. */

/* The caller clears the result. */
struct numbers descendants_list(void);
struct numbers children_list(void);

/* One pass, which a process that is being forked may escape. */
void descendants_signal(int signal);

/* One pass of SIGSTOP. True if all stood still already, so that none can have escaped. */
bool descendants_stop(void);

/* Children go first, so that no shell sees its child stopped. */
void descendants_continue(void);

/* What a process and its descendants have used so far. peak_kb is their resident memory now. */
struct usage family_measure(pid_t head);

/* The CPU time and the I/O of all that the caller, which has one thread, has ever reaped. */
struct usage reaped_measure(void);

/* How to know the processes of a supervisor that has died. */
struct trail {
	const char *variable; /* "NAME=VALUE", with which the job began */
	uid_t user_id;
	pid_t leader;
	uint64_t leader_birth_ticks;
};

/* The time since boot, in the unit of a process's start time. It allocates nothing. */
uint64_t processes_now_ticks(void);

/*
 * Kills the leader, the user's processes that have the variable, all that share a session with
 * those, and their descendants. Returns how many it found alive.
 */
size_t strays_kill(const struct trail *trail);
