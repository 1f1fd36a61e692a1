#include "controller/server/hook_runner.h"

#include <signal.h>

#include "base/log.h"
#include "base/users.h"
#include "controller/hooks.h"
#include "controller/server/server.h"
#include "model/hook.h"
#include "plugin/uv_calls.h"

struct hook_run {
	struct server *server;
	struct regime *regime;
	struct hook_call call;
	struct hook_run *next; /* among the server's */

	struct chore preparation;
	struct strings programs;
	struct buffer environment;

	uint32_t begun;
	uv_process_t process;
	uv_timer_t patience;
	bool running, failed;
};

static struct run_id id_of(const struct hook_call *call)
{
	return (struct run_id){ call->launch->job->id, call->launch->job->restart_count };
}

/* Off the loop, since it looks up a user and reads folders. */
static void prepare(struct chore *chore)
{
	struct hook_run *run = CONTAINER_OF(chore, struct hook_run, preparation);
	const struct config *config = run->regime->config;
	const struct launch *launch = run->call.launch;
	AUTO_FREE char *user = MUST(user_name_of(launch->needs->user_id));
	struct job_env_source source = {
		.job = launch->job,
		.needs = launch->needs,
		.details = launch->details,
		.devices = launch->devices.items,
		.node = &(struct node){ 0 },
		.user_name = user,
		.cluster_name = config->cluster_name,
		.config_file = config->source.file,
		.personal_home = config->source.home,
	};
	bool before = run->call.before;

	hook_env_put(&run->environment, &source, before ? "prolog_slurmctld" : "epilog_slurmctld",
		     before ? NO_VAL : launch->job->run->status);
	must_succeed(hook_find_programs(before ? &config->hooks.controller_prolog :
						 &config->hooks.controller_epilog,
					&run->programs));
}

static void on_finished(uv_handle_t *timer)
{
	AUTO_FREE struct hook_run *run = timer->data;
	struct hook_run **place = &run->server->hook_runs;

	while (*place != run)
		place = &(*place)->next;
	*place = run->next;
	if (run->call.before && !run->server->wants_stop) {
		run->server->cluster->now = time(NULL);
		hooks_hear_prolog(run->server->cluster, id_of(&run->call), !run->failed);
	}
	launch_free(run->call.launch);
	strings_clear(&run->programs);
	buffer_clear(&run->environment);
	regime_release(run->regime);
}

static void start_next(struct hook_run *run);

static void on_process_closed(uv_handle_t *process)
{
	start_next(process->data);
}

static void end_process(struct hook_run *run, const char *failure)
{
	if (failure)
		log_error("job %u: %s failed: %s", run->call.launch->job->id,
			  run->programs.items[run->begun - 1], failure);
	run->failed = failure;
	run->running = false;
	uv->timer_stop(&run->patience);
	uv->close((uv_handle_t *)&run->process, on_process_closed);
}

static void on_exited(uv_process_t *process, int64_t status, int signal)
{
	char how[40];

	snprintf(how, sizeof(how), "status=%d:%d", (int)status, signal);
	end_process(process->data, status || signal ? how : NULL);
}

static void on_impatient(uv_timer_t *timer)
{
	kill(-((struct hook_run *)timer->data)->process.pid, SIGKILL);
}

static void start_next(struct hook_run *run)
{
	const struct hook_settings *hooks = &run->regime->config->hooks;
	uint64_t limit_s = (run->call.before ? hooks->prolog_timeout_s : hooks->epilog_timeout_s) ?:
				   hooks->timeout_s;
	SCOPED_VEC(char *) variables = { 0 };

	if (run->failed || run->begun == run->programs.count || run->server->wants_stop) {
		uv->close((uv_handle_t *)&run->patience, on_finished);
		return;
	}
	VARIABLES_FOREACH (variable, buffer_span(&run->environment))
		VEC_MUST_ADD(&variables, (char *)variable);
	VEC_MUST_ADD(&variables, NULL);

	char *program = run->programs.items[run->begun++];
	int status = uv->spawn(&run->server->loop, &run->process,
			       &(uv_process_options_t){ .exit_cb = on_exited,
							.file = program,
							.args = (char *[]){ program, NULL },
							.env = variables.items,
							.flags = UV_PROCESS_DETACHED });

	run->process.data = run;
	run->running = true;
	if (status < 0)
		end_process(run, uv->strerror(status));
	else if (limit_s)
		uv->timer_start(&run->patience, on_impatient, limit_s * 1000, 0);
}

static void on_prepared(struct chore *chore)
{
	start_next(CONTAINER_OF(chore, struct hook_run, preparation));
}

void hook_runner_call(struct server *server, struct hook_call *call)
{
	struct run_id id = id_of(call);

	for (const struct hook_run *other = server->hook_runs; other && call->before;
	     other = other->next)
		if (other->call.before && id_of(&other->call).job_id == id.job_id &&
		    id_of(&other->call).restart_count == id.restart_count)
			return;

	struct hook_run *run = MUST_NEW(struct hook_run);

	*run = (struct hook_run){ server, regime_retain(server->regime), TAKE(*call),
				  .next = server->hook_runs,
				  .preparation = { prepare, on_prepared } };
	server->hook_runs = run;
	uv->timer_init(&server->loop, &run->patience);
	run->patience.data = run;
	crew_submit(server->clerks, &run->preparation);
}

void hook_runner_stop(struct server *server)
{
	for (struct hook_run *run = server->hook_runs; run; run = run->next)
		if (run->running)
			end_process(run, NULL);
}
