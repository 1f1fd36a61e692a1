#include "controller/server/committer.h"

#include "plugin/uv_calls.h"
#include "rpc/bell.h"

struct committer {
	struct bell *finished;
	uv_thread_t thread;
	uv_sem_t work, result; /* each hands the members below to the other side */
	commit_function *commit;
	void (*done)(void *owner, const struct error *failure);
	void *owner;

	const struct batch *batch; /* NULL while it is idle, which as work means "exit" */
	int status;
	struct error err;
};

static void commit_batches(void *argument)
{
	struct committer *committer = argument;

	for (uv->sem_wait(&committer->work); committer->batch; uv->sem_wait(&committer->work)) {
		committer->status =
			committer->commit(committer->owner, committer->batch, &committer->err);
		uv->sem_post(&committer->result);
		bell_ring(committer->finished);
	}
}

static void on_finished(void *owner)
{
	struct committer *committer = owner;

	if (uv->sem_trywait(&committer->result) < 0)
		return;
	committer->batch = NULL;
	committer->done(committer->owner, committer->status < 0 ? &committer->err : NULL);
}

struct committer *committer_open(uv_loop_t *loop, commit_function *commit,
				 void (*done)(void *owner, const struct error *failure),
				 void *owner)
{
	struct committer *committer = MUST_NEW(struct committer);

	*committer = (struct committer){ .commit = commit, .done = done, .owner = owner };
	committer->finished = bell_new(loop, on_finished, committer);
	must_succeed(uv->sem_init(&committer->work, 0));
	must_succeed(uv->sem_init(&committer->result, 0));
	must_succeed(uv->thread_create(&committer->thread, commit_batches, committer));
	return committer;
}

void committer_close(struct committer *committer)
{
	uv->sem_post(&committer->work);
	uv->thread_join(&committer->thread);
	uv->sem_destroy(&committer->work);
	uv->sem_destroy(&committer->result);
	bell_close(committer->finished);
	free(committer);
}

bool committer_is_idle(const struct committer *committer)
{
	return !committer->batch;
}

void committer_submit(struct committer *committer, const struct batch *batch)
{
	committer->batch = batch;
	uv->sem_post(&committer->work);
}
