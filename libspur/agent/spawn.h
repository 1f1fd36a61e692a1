/* Starting one process of a job: as its user, in its own session, with its files. */
#pragma once
#include <sys/resource.h>

#include "agent/spool.h"

/* What begins each line that the node writes to a job's error stream. */
#define JOB_LOG_PREFIX "slurmstepd: error: "

struct credentials {
	uid_t uid;
	gid_t gid;
	const struct numbers *groups; /* NULL stands for the agent itself */
};

/* What a job takes over from the process that submitted it. */
struct inheritance {
	mode_t umask;
	uint32_t limits_given; /* a bit for each resource */
	rlim_t soft_limits[RLIM_NLIMITS];
};

/* What SPANK plugins have to do with a process. For the last two, they stand in for its program. */
enum plugins_part { PLUGINS_ABSENT, PLUGINS_FOR_TASK, PLUGINS_AS_PROLOG, PLUGINS_AS_EPILOG };

/* It borrows everything. */
struct spawn_plan {
	/* The process records itself here before it does anything else, if there is an entry. */
	const struct spool *spool;
	uint32_t slot;
	struct spool_entry *entry;

	const struct cell *cell; /* that it enters, or NULL */
	uint32_t local_id;
	const struct capsule *capsule; /* that it enters after the prologs, or NULL */

	struct credentials credentials;
	struct inheritance inheritance;
	const char *folder;
	/* Each stream is its descriptor, unless that is 0; and then its file, unless that is NULL.
	 */
	int streams[3];
	const char *input, *output, *errors; /* absolute paths */
	bool terminal;			     /* its input becomes its controlling terminal */
	int kept[3];			     /* other descriptors that stay open, or 0 */
	bool append;

	enum plugins_part plugins;
	const struct plugins_subject *subject;

	const char *prologs[2]; /* TaskProlog and the user's own; either may be NULL */
	const char *program;
	bool search;		 /* for the program on the PATH of envp, and then in the folder */
	const char *interpreter; /* that a script names, for the message if it is missing */
	char **argv;
	/* The process fills in SLURM_TASK_PID, which has room, and replaces a TMPDIR that is bad.
	 */
	char **envp;
};

struct spawned {
	pid_t pid;  /* to be reaped even after a fault; 0 if there is none */
	int errors; /* the caller's own copy of the error stream, or -1 */
	enum run_fault fault;
	struct error why; /* of the fault */
};

/*
 * Returns once the process has reached its program or has died, which takes as long as opening
 * its files does. Meanwhile the entry is at STAGE_STARTING, so that another process can end it.
 * A program that cannot be run is no fault: the job is told, and exits with errno's value.
 * The caller has one thread and no signal handlers.
 */
void spawn(const struct spawn_plan *plan, struct spawned *result);

/*
 * The two halves of that, for a child that the caller has forked. The first tells the job of any
 * fault. The second runs the prologs and then the program.
 */
enum run_fault spawn_enter(const struct spawn_plan *plan, struct error *err);
_Noreturn void spawn_exec(const struct spawn_plan *plan);

/* Like fork. The child has every signal blocked, since the agent's handlers are not for it. */
pid_t fork_deaf(void);

/*
 * The fork of such a child, which has one thread. After a plain one, libuv would close two
 * descriptors that were its own in the agent, and whose numbers have been used again.
 */
static inline pid_t fork_again(void)
{
	return _Fork();
}

/* Returns 0, or -1 with errno set. An agent that is not root stays who it is. */
int credentials_assume(const struct credentials *who);

/* Writes a line to standard error, after JOB_LOG_PREFIX. It allocates nothing. */
void spawn_say(const char *format, ...) PRINTF_LIKE(1);

/* Writes a line to a job's error stream, as its user, and waits a second at most. Returns
 * whether it has left a child to be reaped. */
bool spawn_log_writer(const struct credentials *credentials, int errors, const char *text);
/* The same for text that is fit to be written as it is. */
bool spawn_writer(const struct credentials *credentials, int errors, struct span text);

/* Closes every descriptor above standard error but these, of which any may be -1. */
void descriptors_keep_only(const int *kept, size_t count);
