/*
 * A step as its client follows it. One thread of the library's own reads the nodes, carries the
 * streams and calls the handlers. It holds the mutex except while it waits, writes output or is in
 * a handler, so the host can signal the tasks even when nobody reads their output.
 */
#pragma once
#include <pthread.h>
#include <slurm/spur.h>

#include "api/trip.h"
#include "model/label.h"
#include "rpc/conduit.h"

/* A node of the step. */
struct outpost {
	const struct node_route *route;
	const struct step_part *part;
	struct conduit conduit; /* closed once the node is done with */
	struct buffer deferred; /* frames that must wait until it has started */
	bool started, ended;
	bool has_input; /* it has yet to take the last chunk */
};

/* Where one of the tasks' streams goes. */
struct sink {
	int fd; /* -1 if nowhere */
	uint32_t only_rank;
	struct labeller labeller;
};

struct slurm_step_ctx_struct {
	struct trip trip;
	spur_step_info_t info;
	struct outpost *outposts;
	uint32_t outpost_count;
	void (*failed)(const char *text);

	slurm_step_launch_callbacks_t handlers;
	pthread_t thread;
	pthread_mutex_t mutex;
	pthread_cond_t changed;
	int bell; /* wakes the thread */
	bool launched, finished, abandoned;
	bool stopping, told_of_stop;
	uint64_t hang_up_us; /* or 0 */
	bool aborted;	     /* by a task, whose status stands */

	struct sink sinks[3]; /* by stream */
	bool label;
	int input;	     /* -1 once it has ended */
	int terminal;	     /* whose size the step's follows */
	uint32_t input_task; /* or EVERY_TASK */
	uint64_t input_retry_us;

	uint32_t fenced;	    /* how many nodes are at the PMI barrier */
	struct buffer fenced_pairs; /* that they have put, and the rest have yet to hear */
};

#define OUTPOSTS_FOREACH(outpost, ctx)                                                             \
	for (struct outpost *outpost = (ctx)->outposts;                                            \
	     outpost < (ctx)->outposts + (ctx)->outpost_count; outpost++)

static inline bool step_is_own(const slurm_step_ctx_t *ctx)
{
	return ctx->trip.permit.purpose == PERMIT_LAUNCH;
}

/* step_context.c */

/* Asks the controller to kill what is left of the step, and says nothing if that fails. */
void step_cancel(const slurm_step_ctx_t *ctx);

/* step_follow.c. All but the first need the mutex. */

void *step_follow(void *context);

void step_tell_nodes(slurm_step_ctx_t *ctx, const struct message *message, const void *body);
/* Ends the tasks with ORDER_STOP, or with an ORDER_SIGNAL of SIGKILL. */
void step_end_tasks(slurm_step_ctx_t *ctx, struct order order);
void step_note_failure(slurm_step_ctx_t *ctx, const struct error *why);

/* step_streams.c. All need the mutex. */

void step_write_output(slurm_step_ctx_t *ctx, const struct chunk *output);
void step_finish_output(slurm_step_ctx_t *ctx);
bool step_wants_input(const slurm_step_ctx_t *ctx);
void step_read_input(slurm_step_ctx_t *ctx);

/* Runs a statement without the mutex. */
#define UNLOCKED(ctx, statement)                                                                   \
	do {                                                                                       \
		pthread_mutex_unlock(&(ctx)->mutex);                                               \
		statement;                                                                         \
		pthread_mutex_lock(&(ctx)->mutex);                                                 \
	} while (0)
