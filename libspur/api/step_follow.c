/* The thread that follows a step: what it does with each thing that a node says. */
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "api/call.h"
#include "api/step_context.h"
#include "base/text.h"
#include "base/times.h"

enum {
	FENCE_BATCH_SIZE = 1 << 20,
	/* An agent that is restarting reports late, and nobody need wait for that. */
	RECORD_WAIT_US = 3000000,
	RETRY_MS = 200,
	HANG_UP_US = 1000000,
};

/* Telling the nodes */

static void tell_node(struct outpost *outpost, const struct message *message, const void *body)
{
	if (outpost->started)
		conduit_send(&outpost->conduit, message, body);
	else
		frame_put(&outpost->deferred, message->id, 0, message->body, body);
}

void step_tell_nodes(slurm_step_ctx_t *ctx, const struct message *message, const void *body)
{
	bool waiting = false;

	OUTPOSTS_FOREACH (outpost, ctx) {
		tell_node(outpost, message, body);
		waiting |= conduit_backlog(&outpost->conduit) > 0;
	}
	if (waiting)
		eventfd_write(ctx->bell, 1);
}

void step_end_tasks(slurm_step_ctx_t *ctx, struct order order)
{
	order.cause = ctx->info.status || ctx->aborted ? JOB_FAILED : JOB_CANCELLED;
	if (!EXCHANGE(ctx->stopping, true))
		ctx->hang_up_us = clock_monotonic_us() + HANG_UP_US;
	step_tell_nodes(ctx, &msg_order, &order);
	eventfd_write(ctx->bell, 1);
}

/* A node that is slow to answer may be in Prolog for long yet, and hears only a hang-up. */
static void hang_up_on_silent_nodes(slurm_step_ctx_t *ctx)
{
	if (!ctx->hang_up_us || ctx->hang_up_us > clock_monotonic_us())
		return;
	ctx->hang_up_us = 0;
	OUTPOSTS_FOREACH (outpost, ctx)
		if (!outpost->started && conduit_is_open(&outpost->conduit))
			shutdown(outpost->conduit.channel.fd, SHUT_WR);
}

void step_note_failure(slurm_step_ctx_t *ctx, const struct error *why)
{
	if (!ctx->info.error_code)
		ctx->info.error_code = why->code;
	if (ctx->failed)
		UNLOCKED(ctx, ctx->failed(why->text));
}

static void note_status(slurm_step_ctx_t *ctx, uint32_t status)
{
	if (!ctx->aborted)
		ctx->info.status = status_worse(ctx->info.status, status);
}

/* Hearing them */

static void announce_start(slurm_step_ctx_t *ctx, const struct outpost *outpost,
			   const struct numbers *pids, int code)
{
	launch_tasks_response_msg_t start = {
		.return_code = code,
		.node_name = outpost->route->node,
		.srun_node_id = outpost - ctx->outposts,
		.count_of_pids = MIN(pids->count, outpost->part->ranks.count),
		.local_pids = pids->items,
		.step_id = ctx->info.step_id,
		.task_ids = outpost->part->ranks.items,
	};

	if (ctx->handlers.task_start)
		UNLOCKED(ctx, ctx->handlers.task_start(&start));
	pthread_cond_broadcast(&ctx->changed);
}

static void hear_start(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body)
{
	const struct task_news *news = body;

	outpost->started = true;
	ctx->info.kill_wait_s = news->kill_wait_s;
	ctx->info.has_terminal = news->has_terminal;
	conduit_write(&outpost->conduit, buffer_span(&outpost->deferred));
	buffer_clear(&outpost->deferred);
	announce_start(ctx, outpost, &news->pids, 0);
}

static void hear_exits(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body)
{
	const struct task_news *news = body;
	task_exit_msg_t exits = { news->ranks.count, news->ranks.items, news->status,
				  ctx->info.step_id };

	VEC_FOREACH (rank, &news->ranks)
		if (*rank >= ctx->info.layout->task_cnt)
			return;
	note_status(ctx, news->status);
	if (ctx->handlers.task_finish && exits.num_tasks)
		UNLOCKED(ctx, ctx->handlers.task_finish(&exits));
}

static void hear_abort(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body)
{
	const struct task_news *news = body;

	if (!EXCHANGE(ctx->aborted, true))
		ctx->info.status = news->status;
	step_end_tasks(ctx, (struct order){ .kind = ORDER_SIGNAL, .signal = SIGKILL });
}

static void hear_output(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body)
{
	step_write_output(ctx, body);
}

static void hear_stop(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body)
{
	if (!EXCHANGE(ctx->told_of_stop, true) && ctx->handlers.step_signal)
		UNLOCKED(ctx, ctx->handlers.step_signal(SIGKILL));
}

static void hear_fence(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body)
{
	const struct chunk *put = body;
	struct buffer *pairs = &ctx->fenced_pairs;
	bool all_here = ++ctx->fenced == ctx->outpost_count;

	buffer_append(pairs, put->bytes.data, put->bytes.size);
	if (pairs->size > (all_here ? 0 : FENCE_BATCH_SIZE)) {
		step_tell_nodes(ctx, &msg_fence, &(struct chunk){ .bytes = *pairs });
		buffer_clear(pairs);
	}
	if (all_here) {
		ctx->fenced = 0;
		step_tell_nodes(ctx, &msg_fence, &(struct chunk){ 0 });
	}
}

static void hear_mail(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body)
{
	const struct chunk *sent = body;
	struct chunk mail = { .rank = outpost - ctx->outposts, .bytes = sent->bytes };

	if (sent->rank == EVERY_TASK)
		step_tell_nodes(ctx, &msg_mpi_mail, &mail);
	else if (sent->rank < ctx->outpost_count)
		tell_node(&ctx->outposts[sent->rank], &msg_mpi_mail, &mail);
}

/* The other tasks would most likely wait for ever for those that are missing. */
static void give_up_node(slurm_step_ctx_t *ctx, const struct outpost *outpost, struct error *why)
{
	const spur_step_info_t *info = &ctx->info;

	error_wrap(why,
		   outpost->started ? "StepId=%u.%u failed on node %s" :
		   step_is_own(ctx) ? "Task launch for StepId=%u.%u failed on node %s" :
				      "cannot attach to StepId=%u.%u on node %s",
		   info->step_id.job_id, info->step_id.step_id, outpost->route->node);
	note_status(ctx, W_EXITCODE(EXIT_FAILURE, 0));
	if (!ctx->stopping || outpost->started)
		step_note_failure(ctx, why);
	if (step_is_own(ctx) &&
	    (!outpost->started || !(ctx->trip.permit.step->needs->flags & SSF_NO_KILL)))
		step_end_tasks(ctx, (struct order){ .kind = ORDER_STOP });
	if (!outpost->started)
		announce_start(ctx, outpost, &(struct numbers){ 0 }, why->code);
}

static void hear_end(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body)
{
	const struct run_end *end = body;
	struct error why;

	outpost->ended = true;
	note_status(ctx, end->status);
	if (end->fault != FAULT_NONE) {
		error_set(&why, ESLURMD_EXECVE_FAILED, "%s",
			  text_or(end->detail, "its tasks could not start"));
		give_up_node(ctx, outpost, &why);
	}
}

static int hear(slurm_step_ctx_t *ctx, struct outpost *outpost, const struct frame *frame,
		struct error *err)
{
	static const struct {
		const struct message *message;
		void (*hear)(slurm_step_ctx_t *ctx, struct outpost *outpost, const void *body);
	} hearers[] = {
		{ &msg_task_output, hear_output }, { &msg_tasks_started, hear_start },
		{ &msg_tasks_exited, hear_exits }, { &msg_tasks_aborted, hear_abort },
		{ &msg_order, hear_stop },	   { &msg_fence, hear_fence },
		{ &msg_step_ended, hear_end },	   { &msg_mpi_mail, hear_mail },
	};

	if (frame->flags & FRAME_REFUSAL)
		return frame_decode(frame, NULL, NULL, err);
	if (frame->id == msg_input_taken.id)
		outpost->has_input = false;
	ARRAY_FOREACH (row, hearers) {
		if (row->message->id != frame->id)
			continue;

		void *body = record_new(row->message->body);

		if (!body)
			return error_code(err, ENOMEM);

		int status = frame_decode(frame, row->message->body, body, err);

		if (status == 0)
			row->hear(ctx, outpost, body);
		record_free(row->message->body, body);
		return status;
	}
	return 0;
}

static void serve_outpost(slurm_step_ctx_t *ctx, struct outpost *outpost)
{
	struct frame frame;
	struct error err;

	conduit_flush(&outpost->conduit);

	int status = conduit_fill(&outpost->conduit);

	if (status < 0)
		error_set(&err, SLURM_COMMUNICATIONS_RECEIVE_ERROR, "the connection was lost");
	while (status == 0 && !outpost->ended &&
	       (status = conduit_next(&outpost->conduit, &frame, &err)) > 0)
		status = hear(ctx, outpost, &frame, &err);
	if (status < 0 || outpost->ended)
		conduit_clear(&outpost->conduit);
	if (status < 0)
		give_up_node(ctx, outpost, &err);
}

/* The loop */

/* Returns whether any node is left. There is a source for each, then the input's and the bell's. */
static bool serve_round(slurm_step_ctx_t *ctx, struct pollfd *sources)
{
	struct pollfd *input = &sources[ctx->outpost_count], *bell = input + 1;
	bool resting = ctx->input_retry_us > clock_monotonic_us(), any = false;
	eventfd_t rings;

	OUTPOSTS_FOREACH (outpost, ctx) {
		sources[outpost - ctx->outposts] =
			(struct pollfd){ outpost->conduit.channel.fd,
					 conduit_events(&outpost->conduit), 0 };
		any |= conduit_is_open(&outpost->conduit);
	}
	if (!any || ctx->abandoned)
		return false;
	*input = (struct pollfd){ !resting && step_wants_input(ctx) ? ctx->input : -1, POLLIN, 0 };
	*bell = (struct pollfd){ ctx->bell, POLLIN, 0 };
	UNLOCKED(ctx,
		 poll(sources, ctx->outpost_count + 2, resting || ctx->hang_up_us ? RETRY_MS : -1));
	hang_up_on_silent_nodes(ctx);
	if (bell->revents)
		eventfd_read(ctx->bell, &rings);
	OUTPOSTS_FOREACH (outpost, ctx)
		if (sources[outpost - ctx->outposts].revents)
			serve_outpost(ctx, outpost);
	if (input->revents)
		step_read_input(ctx);
	return true;
}

/* So that the next step finds its CPUs free, and the next query finds it ended. */
static void await_record(const slurm_step_ctx_t *ctx)
{
	const slurm_step_id_t *id = &ctx->info.step_id;
	bool all_ended = true;
	struct error ignored;

	OUTPOSTS_FOREACH (outpost, ctx)
		all_ended &= outpost->ended;
	if (!all_ended)
		step_cancel(ctx);
	call_make(&(struct call){ .message = &msg_await_step,
				  .body = &(struct step_question){ .job_id = id->job_id,
								   .step_id = id->step_id },
				  .patience = PATIENCE_NONE,
				  .deadline_us = clock_monotonic_us() + RECORD_WAIT_US,
				  .never_starts = true },
		  &ignored);
}

void *step_follow(void *context)
{
	slurm_step_ctx_t *ctx = context;
	AUTO_FREE struct pollfd *sources = calloc(ctx->outpost_count + 2, sizeof(*sources));
	slurm_step_id_t id = ctx->info.step_id;

	pthread_mutex_lock(&ctx->mutex);
	while (sources && serve_round(ctx, sources))
		continue;
	if (!sources)
		ctx->info.error_code = ENOMEM;
	OUTPOSTS_FOREACH (outpost, ctx)
		conduit_clear(&outpost->conduit);
	step_finish_output(ctx);
	if (step_is_own(ctx))
		UNLOCKED(ctx, await_record(ctx));
	if (ctx->handlers.step_complete)
		UNLOCKED(ctx, ctx->handlers.step_complete(&id));
	ctx->finished = true;
	pthread_cond_broadcast(&ctx->changed);
	pthread_mutex_unlock(&ctx->mutex);
	return NULL;
}
