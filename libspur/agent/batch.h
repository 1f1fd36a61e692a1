/* A batch job's launch, turned into the processes that a supervisor starts for it. */
#pragma once
#include "agent/spawn.h"
#include "agent/supervisor.h"

struct batch;

/* Takes over the launch, even on failure, for which it also sets *fault. */
struct batch *batch_prepare(const struct site *site, uint64_t supervisor_id, struct launch *launch,
			    enum run_fault *fault, struct error *err);
void batch_free(struct batch *batch);
DEFINE_CLEANUP(batch, batch_free);

enum batch_process {
	BATCH_LOGIN, /* the user's shell, to learn its environment; the script comes next */
	BATCH_SCRIPT,
};

/* Fills all of a plan but its place in the spool. It borrows from the batch until the next call. */
enum batch_process batch_plan_next(struct batch *batch, struct spawn_plan *plan);

/* Frees what only starting the script needs. */
void batch_release_launch(struct batch *batch);

const struct credentials *batch_credentials(const struct batch *batch);

/* "NAME=VALUE", a variable that only this run's processes have. The caller frees it. */
char *batch_mark(const struct site *site, struct run_id run);
