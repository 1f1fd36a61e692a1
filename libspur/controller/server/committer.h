/* The thread that commits batches, one at a time, while the loop gathers the next. */
#pragma once
#include <uv.h>

#include "store/store.h"

struct committer;

typedef int commit_function(void *owner, const struct batch *batch, struct error *err);

/* `done` is called on the loop after each commit, with NULL or the reason that it failed. */
struct committer *committer_open(uv_loop_t *loop, commit_function *commit,
				 void (*done)(void *owner, const struct error *failure),
				 void *owner);
/* It must be idle. The loop must run once more to free it. */
void committer_close(struct committer *committer);

bool committer_is_idle(const struct committer *committer);

/* The batch is borrowed until `done`. */
void committer_submit(struct committer *committer, const struct batch *batch);
