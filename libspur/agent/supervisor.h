/*
 * A supervisor: a process that runs one step at a time and outlives the agent that forked it.
 *
 * It is sent msg_assign, then any msg_order, and answers with msg_run_ended once the end is in
 * the spool and no process is left. When its connection closes, it exits if it is idle, and
 * otherwise takes the next agent's. It reads all that one agent sent before it hears the next.
 */
#pragma once
#include <sys/resource.h>

#include "agent/spool.h"
#include "config/config.h"

/* What a supervisor knows of its node, as it was at the fork. */
struct site {
	struct config *config;
	const struct node *node; /* in the configuration */
	struct spool *spool;
	struct rlimit file_limit; /* before the agent raised its own */
};

struct assignment {
	uint32_t slot; /* whose entry names this supervisor */
	/* NULL if the step lost its supervisor, and only its leftover processes need ending. */
	struct launch *launch;
};
DECLARE_RECORD(assignment);

extern const struct message msg_assign; /* assignment */

/* For a process that has just been forked, with every signal blocked. */
_Noreturn void supervisor_main(const struct site *site, uint64_t id, int listener);
