/*
 * A supervisor: a process that runs one step at a time and outlives the agent that forked it.
 *
 * It is sent msg_assign, then any msg_order. It sends msg_progress when its entry has made some,
 * and msg_run_ended once the end is in the spool and no process is left. Clients' connections
 * reach it through its hatch, a launcher's before the assignment.
 *
 * When its connection closes, it exits if it is idle, and
 * otherwise takes the next agent's. It reads all that one agent sent before it hears the next.
 */
#pragma once
#include <sys/resource.h>

#include "agent/spool.h"
#include "config/config.h"
#include "rpc/step_messages.h"
#include "rpc/task_messages.h"

/* What a supervisor knows of its node, as it was at the fork. */
struct site {
	struct config *config;
	const struct node *node; /* in the configuration */
	struct spool *spool;
	struct containment *containment; /* or NULL */
	bool has_plugstack;
	struct rlimit file_limit; /* before the agent raised its own */
};

/* With nothing to run, the entry lost its supervisor, and only its leftover processes need ending.
 */
struct assignment {
	uint32_t slot;	       /* whose entry names this supervisor */
	struct launch *launch; /* for a run */
	struct permit *permit; /* for a step, with its tasks */
	struct task_spec *tasks;
};
DECLARE_RECORD(assignment);

extern const struct message msg_assign;	  /* assignment */
extern const struct message msg_progress; /* empty */

/* For a process that has just come from fork_deaf. */
_Noreturn void supervisor_main(const struct site *site, uint64_t id, int listener, int hatch);

/* Whether the launch is of a batch script that runs on this node. */
static inline bool launch_has_script(const struct launch *launch)
{
	return launch->share == 0 && job_details_are_batch(launch->details);
}
