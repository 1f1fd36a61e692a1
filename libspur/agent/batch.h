/* A run's launch, turned into the processes that a supervisor starts for it. */
#pragma once
#include "agent/spawn.h"
#include "agent/supervisor.h"

struct batch;

/* Takes over the launch, even on failure, for which it also sets *fault. It borrows the entry. */
struct batch *batch_prepare(const struct site *site, const struct spool_entry *entry,
			    struct launch *launch, enum run_fault *fault, struct error *err);
void batch_free(struct batch *batch);
DEFINE_CLEANUP(batch, batch_free);

/* In order. A run may have any number of each. */
enum batch_process {
	BATCH_PROLOG,
	BATCH_LOGIN, /* the user's shell, to learn its environment */
	BATCH_SCRIPT,
	BATCH_TASK_EPILOG,
	BATCH_EPILOG,
	BATCH_PROCESS_COUNT,
};

/*
 * Fills all of a plan but its cell, its capsule and its place in the spool, if the run has another
 * process of that kind. The plan borrows from the batch until the next call.
 */
bool batch_plan_next(struct batch *batch, enum batch_process kind, struct spawn_plan *plan);

/* Call once the script has started. */
void batch_shrink(struct batch *batch);

const struct credentials *batch_credentials(const struct batch *batch);
bool batch_has_plugins(const struct batch *batch);
