/* Slurm's calls that launch a step and follow it. */
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/random.h>

#include "api/job_desc.h"
#include "api/members.h"
#include "api/result.h"
#include "api/step_context.h"
#include "base/file.h"
#include "base/names.h"
#include "base/text.h"

enum { LARGEST_PROGRAMS_FILE = 4 << 20 };

typedef slurm_step_launch_params_t params_t;

#define PUBLIC params_t
#define MODEL struct task_spec
static const struct member params_rows[] = {
	COPIED(cpu_bind),
	COPIED(cpu_bind_type),
	COPIED_AS(cwd, folder),
	COPIED_AS(labelio, label),
	COPIED(mem_bind),
	COPIED(mem_bind_type),
	COPIED(open_mode),
	COPIED(preserve_env),
	COPIED_AS(remote_error_filename, errors),
	COPIED_AS(remote_input_filename, input),
	COPIED_AS(remote_output_filename, output),
	COPIED_AS(task_epilog, epilog),
	COPIED_AS(task_prolog, prolog),
	REFUSED(accel_bind_type),
	REFUSED(acctg_freq),
	REFUSED_NO_VAL(cpu_freq_gov),
	REFUSED_NO_VAL(cpu_freq_max),
	REFUSED_NO_VAL(cpu_freq_min),
	REFUSED_NO_VAL(het_job_id),
	REFUSED_NO_VAL(het_job_offset),
	REFUSED(no_alloc),
	REFUSED(oom_kill_step),
	REFUSED(parallel_debug),
	REFUSED(profile, .harmless = ACCT_GATHER_PROFILE_NONE),
	REFUSED(tres_bind),
	REFUSED(tres_freq),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(params, params_t);

void slurm_step_launch_params_t_init(params_t *params)
{
	members_init(&params_members, params, &(struct task_spec){ 0 });
	params->buffered_stdio = true;
	params->local_fds = (slurm_step_io_fds_t)SLURM_STEP_IO_FDS_INITIALIZER;
}

/* What the tasks run */

/* What a task_spec borrows. */
struct spec_parts {
	struct programs programs;
	struct buffer environment;
	struct window window;
	struct container container;
	char *folder;
};

static void spec_parts_clear(struct spec_parts *parts)
{
	programs_clear(&parts->programs);
	buffer_clear(&parts->environment);
	container_clear(&parts->container);
	free(parts->folder);
}

static int read_programs_file(struct programs *programs, const struct strings *argv, uint32_t tasks,
			      struct error *err)
{
	SCOPED(buffer) text = { 0 };

	if (file_read(argv->items[0], LARGEST_PROGRAMS_FILE, &text) < 0)
		return error_errno(err, "cannot read %.300s", argv->items[0]);
	if (programs_parse(programs, buffer_text(&text), argv->items + 1, tasks, err) < 0)
		return error_wrap(err, "%.200s", argv->items[0]);
	return 0;
}

static int read_programs(struct programs *programs, const params_t *params, uint32_t tasks,
			 struct error *err)
{
	SCOPED(strings) argv = { 0 };

	if (params->argc == 0 || !params->argv)
		return error_set(err, EINVAL, "the step has no command");
	for (uint32_t i = 0; i < params->argc; i++)
		if (strings_add(&argv, params->argv[i] ?: "") < 0)
			return error_code(err, ENOMEM);
	if (params->multi_prog)
		return VEC_PUSH(&argv) ? read_programs_file(programs, &argv, tasks, err) :
					 error_code(err, ENOMEM);
	if (!VEC_PUSH(&programs->all))
		return error_code(err, ENOMEM);
	programs->all.items[0].argv = TAKE(argv);
	return 0;
}

static int read_environment(struct buffer *block, const params_t *params, struct error *err)
{
	char *const *variables = params->env ?: environ;

	for (uint32_t i = 0; variables && (!params->env || i < params->envc) && variables[i]; i++)
		buffer_append(block, variables[i], strlen(variables[i]) + 1);
	if (block->size > SPUR_MAX_ENVIRONMENT_SIZE)
		return error_set(err, E2BIG, "the environment is over the limit of %d MiB",
				 SPUR_MAX_ENVIRONMENT_SIZE >> 20);
	return block->failed ? error_code(err, ENOMEM) : 0;
}

static int read_mpi(struct task_spec *spec, const char *type, struct error *err)
{
	if (type && !(spec->mpi = (char *)mpi_name_of(type)))
		return error_set(err, SLURM_MPI_PLUGIN_NAME_INVALID, "\"%.40s\" is no type of MPI",
				 type);
	if (getrandom(&spec->mpi_secret, sizeof(spec->mpi_secret), 0) < 0)
		return error_errno(err, "cannot get random bytes");
	return 0;
}

static struct window window_of(int terminal)
{
	struct winsize size = { .ws_row = 24, .ws_col = 80 };

	ioctl(terminal, TIOCGWINSZ, &size);
	return (struct window){ size.ws_row, size.ws_col };
}

static int read_spec(struct task_spec *spec, struct spec_parts *parts, const slurm_step_ctx_t *ctx,
		     const params_t *params, struct error *err)
{
	if (members_check(&params_members, params, "a step's launch", err) < 0 ||
	    read_mpi(spec, params->mpi_plugin_name, err) < 0 ||
	    spank_env_borrow(&spec->spank_env, params->spank_job_env, params->spank_job_env_size,
			     err) < 0 ||
	    read_programs(&parts->programs, params, ctx->info.layout->task_cnt, err) < 0 ||
	    read_environment(&parts->environment, params, err) < 0 ||
	    container_parse(&parts->container, text_or(params->container, ""), err) < 0)
		return -1;
	members_import(&params_members, params, spec);
	if (!spec->folder && !(spec->folder = parts->folder = getcwd(NULL, 0)))
		return error_errno(err, "cannot find the working directory");
	if (params->pty)
		parts->window = window_of(ctx->terminal);
	spec->programs = &parts->programs;
	spec->environment = parts->environment;
	spec->terminal = params->pty ? &parts->window : NULL;
	spec->container = text_is_empty(params->container) ? NULL : &parts->container;
	spec->input_task = ctx->input < 0 ? NO_TASK : ctx->input_task;
	spec->unbuffered = !params->buffered_stdio;
	return 0;
}

/* Launching */

static void take_streams(slurm_step_ctx_t *ctx, const params_t *params)
{
	const slurm_step_io_fds_t *fds = &params->local_fds;
	struct labeller labeller = { .tasks = ctx->info.layout->task_cnt };

	ctx->sinks[STDOUT_FILENO] = (struct sink){ fds->out.fd, fds->out.taskid, labeller };
	ctx->sinks[STDERR_FILENO] = (struct sink){ fds->err.fd, fds->err.taskid, labeller };
	ctx->label = params->labelio;
	ctx->terminal = fds->input.fd;
	ctx->input = params->remote_input_filename ? -1 : fds->input.fd;
	ctx->input_task = params->pty ? 0 : fds->input.taskid;
}

static int connect_outposts(slurm_step_ctx_t *ctx, struct error *err)
{
	AUTO_FREE struct channel *channels = calloc(ctx->outpost_count, sizeof(*channels));
	const struct node_route *culprit;

	if (!channels)
		return error_code(err, ENOMEM);
	for (uint32_t i = 0; i < ctx->outpost_count; i++)
		channels[i].fd = -1;

	int status = trip_connect(&ctx->trip, ctx->trip.pass.routes.items, ctx->outpost_count,
				  channels, &culprit, err);

	for (uint32_t i = 0; i < ctx->outpost_count; i++)
		ctx->outposts[i].conduit.channel = channels[i];
	return status < 0 ? error_wrap(err, "cannot reach node %s", culprit->node) : 0;
}

static int call_nodes(slurm_step_ctx_t *ctx, struct task_spec *spec, struct error *err)
{
	if (connect_outposts(ctx, err) < 0)
		return -1;
	OUTPOSTS_FOREACH (outpost, ctx) {
		struct visit visit = trip_visit(&ctx->trip, outpost->route);

		visit.tasks = spec;
		conduit_send(&outpost->conduit, &msg_visit, &visit);
	}
	return 0;
}

/* The host's signals are for its own threads. */
static int start_thread(slurm_step_ctx_t *ctx, struct error *err)
{
	sigset_t all, before;

	if ((ctx->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) < 0)
		return error_errno(err, "cannot make an event descriptor");
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	ctx->launched = true;

	int code = pthread_create(&ctx->thread, NULL, step_follow, ctx);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (code == 0)
		return 0;
	ctx->launched = false;
	return error_code(err, code);
}

int slurm_step_launch(slurm_step_ctx_t *ctx, const params_t *params,
		      const slurm_step_launch_callbacks_t *callbacks)
{
	SCOPED(spec_parts) parts = { 0 };
	struct task_spec spec = { 0 };
	struct error err;

	if (!ctx || !params)
		return FAIL_NULL();
	if (ctx->launched)
		return FAIL_SAYING(EALREADY, "the step has been launched already");
	if (callbacks)
		ctx->handlers = *callbacks;
	take_streams(ctx, params);
	if ((!step_is_own(ctx) || read_spec(&spec, &parts, ctx, params, &err) == 0) &&
	    call_nodes(ctx, step_is_own(ctx) ? &spec : NULL, &err) == 0 &&
	    start_thread(ctx, &err) == 0)
		return 0;
	OUTPOSTS_FOREACH (outpost, ctx)
		conduit_clear(&outpost->conduit);
	return error_publish(&err);
}

int slurm_step_launch_add(slurm_step_ctx_t *ctx, slurm_step_ctx_t *first_ctx,
			  const params_t *params, char *node_list)
{
	return FAIL_SAYING(ESLURM_NOT_SUPPORTED, "adding tasks to a step is not supported");
}

/* Following */

static bool is_starting(const slurm_step_ctx_t *ctx)
{
	OUTPOSTS_FOREACH (outpost, ctx)
		if (!outpost->started && conduit_is_open(&outpost->conduit))
			return true;
	return false;
}

int slurm_step_launch_wait_start(slurm_step_ctx_t *ctx)
{
	bool all_started = true;

	pthread_mutex_lock(&ctx->mutex);
	while (is_starting(ctx) && !ctx->abandoned)
		pthread_cond_wait(&ctx->changed, &ctx->mutex);
	OUTPOSTS_FOREACH (outpost, ctx)
		all_started &= outpost->started;

	int code = (int)ctx->info.error_code ?: ECANCELED;

	pthread_mutex_unlock(&ctx->mutex);
	return all_started ? 0 : FAIL(code);
}

void slurm_step_launch_wait_finish(slurm_step_ctx_t *ctx)
{
	pthread_mutex_lock(&ctx->mutex);
	while (ctx->launched && !ctx->finished && !ctx->abandoned)
		pthread_cond_wait(&ctx->changed, &ctx->mutex);
	pthread_mutex_unlock(&ctx->mutex);
}

static void order_tasks(slurm_step_ctx_t *ctx, struct order order)
{
	pthread_mutex_lock(&ctx->mutex);
	if (order.kind == ORDER_STOP || order.signal == SIGKILL)
		step_end_tasks(ctx, order);
	else
		step_tell_nodes(ctx, &msg_order, &order);
	pthread_mutex_unlock(&ctx->mutex);
}

void slurm_step_launch_fwd_signal(slurm_step_ctx_t *ctx, int signo)
{
	order_tasks(ctx, (struct order){ .kind = ORDER_SIGNAL, .signal = signo });
}

void slurm_step_launch_fwd_wake(slurm_step_ctx_t *ctx)
{
	slurm_step_launch_fwd_signal(ctx, SIGCONT);
}

void spur_step_stop(slurm_step_ctx_t *ctx)
{
	order_tasks(ctx, (struct order){ .kind = ORDER_STOP });
}

void slurm_step_launch_abort(slurm_step_ctx_t *ctx)
{
	if (step_is_own(ctx))
		slurm_step_launch_fwd_signal(ctx, SIGKILL);
	pthread_mutex_lock(&ctx->mutex);
	ctx->abandoned = true;
	pthread_cond_broadcast(&ctx->changed);
	eventfd_write(ctx->bell, 1);
	pthread_mutex_unlock(&ctx->mutex);
}

void spur_step_resize(slurm_step_ctx_t *ctx)
{
	struct window window = window_of(ctx->terminal);

	pthread_mutex_lock(&ctx->mutex);
	step_tell_nodes(ctx, &msg_resize, &window);
	pthread_mutex_unlock(&ctx->mutex);
}
