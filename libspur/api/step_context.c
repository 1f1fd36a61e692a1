/* Making a step, or finding one, and letting go of it. */
#include "api/step_context.h"

#include <signal.h>
#include <sys/random.h>
#include <sys/utsname.h>

#include "api/call.h"
#include "api/members.h"
#include "api/result.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"

#define PUBLIC job_desc_msg_t
#define MODEL struct step_needs
static const struct member needs_rows[] = {
	COPIED(cpus_per_task), COPIED(exc_nodes),	COPIED(max_nodes),
	COPIED(min_nodes),     COPIED(ntasks_per_node), COPIED(num_tasks),
	COPIED(plane_size),    COPIED(pn_min_memory),	COPIED(req_nodes),
	COPIED(task_dist),     COPIED(time_limit),	COPIED(tres_per_job),
	COPIED(tres_per_node), COPIED(tres_per_task),	COPIED(threads_per_core),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(needs, job_desc_msg_t);

static slurm_step_ctx_t *context_new(void)
{
	slurm_step_ctx_t *ctx = malloc(sizeof(*ctx));

	if (ctx)
		*ctx = (slurm_step_ctx_t){ .trip = TRIP_NONE,
					   .mutex = PTHREAD_MUTEX_INITIALIZER,
					   .changed = PTHREAD_COND_INITIALIZER,
					   .bell = -1 };
	return ctx;
}

/* For a context whose trip has begun. */
static int describe(slurm_step_ctx_t *ctx, struct error *err)
{
	const struct config *config = ctx->trip.client.config;
	const struct step *step = ctx->trip.permit.step;

	if (!step)
		return error_code(err, ESLURMD_INVALID_JOB_CREDENTIAL);

	const char **names = calloc(step->parts.count, sizeof(*names));

	ctx->info = (spur_step_info_t){
		.step_id = { 0, step->job_id, NO_VAL, step->id },
		.layout = trip_layout(&ctx->trip),
		.nodes = names,
		.kill_on_bad_exit = config->kill_on_bad_exit,
		.wait_time_s = config->wait_time_s,
		.prolog = config->srun_prolog,
		.epilog = config->srun_epilog,
	};
	ctx->outposts = calloc(step->parts.count, sizeof(*ctx->outposts));
	if (!names || !ctx->info.layout || !ctx->outposts)
		return error_code(err, ENOMEM);
	for (uint32_t i = 0; i < step->parts.count; i++) {
		ctx->outposts[ctx->outpost_count++] =
			(struct outpost){ &ctx->trip.pass.routes.items[i], &step->parts.items[i],
					  .conduit = CONDUIT_ON(-1) };
		names[i] = text_or(ctx->trip.pass.routes.items[i].node, "");
	}
	return 0;
}

/* Yields the context, or frees it and publishes the error. */
static slurm_step_ctx_t *hand_out(slurm_step_ctx_t *ctx, int status, struct error *err)
{
	if (status == 0 && describe(ctx, err) == 0)
		return ctx;
	spur_step_free(ctx);
	error_publish(err);
	return NULL;
}

static int ask_to_create(const job_desc_msg_t *desc, const spur_step_options_t *options,
			 struct pass *pass, struct error *err)
{
	struct step_needs needs = { .flags = options->flags, .relative = options->relative };
	struct utsname machine = { 0 };
	struct step step = {
		.job_id = options->job_id,
		.name = desc->name,
		.submit_line = desc->submit_line,
		.work_dir = desc->work_dir,
		.launcher_host = machine.nodename,
		.launcher_pid = getpid(),
		.ends_job = options->ends_job,
		.needs = &needs,
	};
	bool waits = options->wait_s > 0, limited = waits && options->wait_s != INFINITE;
	struct call call = {
		.message = &msg_create_step,
		.body = &(struct step_request){ &step, waits },
		.reply = pass,
		.patience = waits ? PATIENCE_ENDLESS : PATIENCE_USUAL,
		.deadline_us =
			limited ? clock_monotonic_us() + options->wait_s * UINT64_C(1000000) : 0,
		.interruptible = waits,
	};

	members_import(&needs_members, desc, &needs);
	uname(&machine);
	if (getrandom(&step.token, sizeof(step.token), 0) < 0)
		return error_errno(err, "cannot make a token");
	if (call_make(&call, err) == 0)
		return 0;
	return limited && err->code == ETIMEDOUT ? error_code(err, ESLURM_NODES_BUSY) : -1;
}

slurm_step_ctx_t *spur_step_create(const job_desc_msg_t *desc, const spur_step_options_t *options)
{
	struct error err;

	if (!desc || !options) {
		FAIL_NULL();
		return NULL;
	}

	slurm_step_ctx_t *ctx = context_new();
	int status = ctx ? ask_to_create(desc, options, &ctx->trip.pass, &err) :
			   error_code(&err, ENOMEM);

	return hand_out(ctx, status < 0 ? -1 : trip_begin(&ctx->trip, &err), &err);
}

slurm_step_ctx_t *spur_step_find(const slurm_step_id_t *step_id)
{
	struct error err;

	if (!step_id) {
		FAIL_NULL();
		return NULL;
	}

	slurm_step_ctx_t *ctx = context_new();

	return hand_out(ctx,
			ctx ? trip_ask(&ctx->trip, step_id, PERMIT_ATTACH, &err) :
			      error_code(&err, ENOMEM),
			&err);
}

void step_cancel(const slurm_step_ctx_t *ctx)
{
	const struct step *step = ctx->trip.permit.step;
	struct error ignored;

	call_make(&(struct call){ .message = &msg_signal_step,
				  .body = &(struct step_question){ step->job_id, step->id,
								   .signal = SIGKILL },
				  .patience = PATIENCE_NONE,
				  .never_starts = true },
		  &ignored);
}

void spur_step_free(slurm_step_ctx_t *ctx)
{
	if (!ctx)
		return;
	if (ctx->launched) {
		slurm_step_launch_abort(ctx);
		pthread_join(ctx->thread, NULL);
	} else if (ctx->trip.permit.step && step_is_own(ctx)) {
		step_cancel(ctx);
	}
	OUTPOSTS_FOREACH (outpost, ctx) {
		conduit_clear(&outpost->conduit);
		buffer_clear(&outpost->deferred);
	}
	free(ctx->outposts);
	free((void *)ctx->info.nodes);
	slurm_job_step_layout_free((slurm_step_layout_t *)ctx->info.layout);
	buffer_clear(&ctx->fenced_pairs);
	cleanup_descriptor(&ctx->bell);
	trip_clear(&ctx->trip);
	free(ctx);
}

const spur_step_info_t *spur_step_info(const slurm_step_ctx_t *ctx)
{
	return &ctx->info;
}

void spur_step_on_failure(slurm_step_ctx_t *ctx, void (*failed)(const char *text))
{
	ctx->failed = failed;
}

char *spur_step_expand_path(const slurm_step_ctx_t *ctx, const char *pattern)
{
	const struct permit *permit = &ctx->trip.permit;
	AUTO_FREE char *user = user_name_of(permit->needs->user_id);
	struct pattern_values values = file_pattern_values_of(permit->job);

	values.step_id = permit->step->id;
	values.user_name = user;
	values.node_name = ctx->info.nodes[0];

	char *path = file_pattern_expand(pattern, text_or(permit->step->work_dir, "."), &values);

	if (!path)
		FAIL(ENOMEM);
	return path;
}
