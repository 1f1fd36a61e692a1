/* What a node reads from a job's environment, and the login environment that may lie under it. */
#pragma once
#include "agent/spawn.h"
#include "base/users.h"

/* Pointers into a block of variables, in which each "NAME=VALUE" ends in a NUL. */
struct variables {
	VEC_MEMBERS(char *);
};

/* With room for any process id, which the process fills in. */
#define TASK_PID_BLANK "SLURM_TASK_PID=0000000000"

/* Appends a variable that only the processes of the entry's script or step have. */
void mark_put(struct buffer *block, const struct spool *spool, const struct spool_entry *entry);

/* Ends the list with a NULL. */
void variables_index(struct variables *variables, const struct buffer *block);

/* Applies SLURM_UMASK and SLURM_RLIMIT_*, where they hold numbers. */
void inheritance_read(struct inheritance *inheritance, struct span block);

/* For a login shell. The marker sets its variables apart from whatever its profile prints. */
#define LOGIN_MARKER "spur-login-environment"
#define LOGIN_COMMAND "echo " LOGIN_MARKER "; exec /usr/bin/env -0"

/* Appends the variables with which a login begins. */
void login_put_basics(struct buffer *block, const struct user *user);

/*
 * Appends `submitted`, and those of the login's variables that it lacks. They come from the file
 * that LOGIN_COMMAND wrote or, if the shell never ran it, from login_put_basics.
 */
void login_merge(struct buffer *block, int login_output, const struct user *user,
		 struct span submitted);
