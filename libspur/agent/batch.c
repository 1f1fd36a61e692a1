#include "agent/batch.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "agent/capsule.h"
#include "agent/contain.h"
#include "agent/environment.h"
#include "agent/owner.h"
#include "agent/plugins.h"
#include "base/log.h"
#include "base/text.h"
#include "model/hook.h"

/* Among the programs of Prolog or Epilog, which are all absolute paths, it stands for plugins. */
#define PLUGINS_PROGRAM "spank"

struct batch {
	const struct site *site;
	const struct spool_entry *entry;
	struct launch *launch;
	const struct owner *owner;
	struct plugins_subject subject; /* zero unless plugins are wanted */
	char *script_path;		/* NULL if no script runs here */
	int login_output;		/* where the login shell writes; -1 if none is wanted */

	enum batch_process kind; /* that is being planned */
	struct strings programs; /* of that kind, which have yet to run */

	/* What the latest plan borrows. */
	struct strings texts;
	struct buffer environment;
	struct variables variables;
	VEC(char *) argv;
};

static bool wants_login(const struct batch *batch)
{
	return batch->owner->user.home &&
	       job_env_get(buffer_span(&batch->launch->environment), "SLURM_GET_USER_ENV");
}

static int prepare_script(struct batch *batch, struct error *err)
{
	batch->script_path = spool_put_script(batch->site->spool, batch->entry->supervisor_id,
					      buffer_span(&batch->launch->script),
					      batch->owner->user.uid, err);
	if (!batch->script_path)
		return -1;
	if (wants_login(batch) && (batch->login_output = memfd_create("login", MFD_CLOEXEC)) < 0)
		return error_errno(err, "cannot make a file for the login environment");
	return 0;
}

struct batch *batch_prepare(const struct site *site, const struct spool_entry *entry,
			    struct launch *launch, enum run_fault *fault, struct error *err)
{
	AUTO(batch) batch = MUST_NEW(struct batch);

	*batch = (struct batch){ site, entry, launch, .login_output = -1,
				 .kind = BATCH_PROCESS_COUNT };
	*fault = FAULT_OF_JOB;
	if (!(batch->owner = owner_find(site, launch->needs, err)))
		return NULL;
	if (plugins_are_wanted(site, &launch->details->spank_env))
		batch->subject = (struct plugins_subject){ site, batch->owner, launch->job,
							   launch->needs,
							   &launch->details->spank_env };
	*fault = FAULT_OF_NODE;
	return launch_has_script(launch) && prepare_script(batch, err) < 0 ? NULL : TAKE(batch);
}

static void release_plan(struct batch *batch)
{
	strings_clear(&batch->texts);
	buffer_clear(&batch->environment);
	vec_release(&batch->variables);
	vec_release(&batch->argv);
}

void batch_shrink(struct batch *batch)
{
	release_plan(batch);
	buffer_clear(&batch->launch->script);
	if (!batch->site->config->hooks.task_epilog)
		buffer_clear(&batch->launch->environment);
	cleanup_descriptor(&(int){ TAKE_FD(batch->login_output) });
}

void batch_free(struct batch *batch)
{
	if (!batch)
		return;
	batch_shrink(batch);
	launch_free(batch->launch);
	strings_clear(&batch->programs);
	free(batch->script_path);
	free(batch);
}

const struct credentials *batch_credentials(const struct batch *batch)
{
	return &batch->owner->credentials;
}

bool batch_has_plugins(const struct batch *batch)
{
	return batch->subject.site;
}

/* Takes over a text that the plan borrows. */
static char *keep(struct batch *batch, char *text)
{
	VEC_MUST_ADD(&batch->texts, MUST(text));
	return text;
}

static void plan_login(struct batch *batch, struct spawn_plan *plan)
{
	/* The dash is how login(1) asks any shell to read its profile. */
	batch->argv.items[0] = keep(batch, text_format("-%s", basename(plan->program)));
	VEC_MUST_ADD(&batch->argv, "-c");
	VEC_MUST_ADD(&batch->argv, LOGIN_COMMAND);
	login_put_basics(&batch->environment, &batch->owner->user);
	mark_put(&batch->environment, batch->site->spool, batch->entry);
	plan->folder = batch->owner->user.home;
	plan->streams[STDOUT_FILENO] = batch->login_output;
}

static const char *expand_path(struct batch *batch, const char *pattern)
{
	const struct launch *launch = batch->launch;
	struct pattern_values values = owner_pattern_values(batch->owner, batch->site, launch->job);

	return keep(batch, file_pattern_expand(pattern, text_or(launch->details->work_dir, "/tmp"),
					       &values));
}

static void plan_files(struct batch *batch, struct spawn_plan *plan)
{
	const struct job_details *details = batch->launch->details;
	const char *usual_output = file_pattern_default(batch->launch->job->task.array_id);

	plan->input = expand_path(batch, text_or(details->std_in, "/dev/null"));
	plan->output = expand_path(batch, text_or(details->std_out, usual_output));
	plan->errors = text_is_empty(details->std_err) ? plan->output :
							 expand_path(batch, details->std_err);
	plan->append = GIVEN(details->open_mode) ? details->open_mode == OPEN_MODE_APPEND :
						   batch->site->config->job_file_append;
}

static struct job_env_source describe(const struct batch *batch)
{
	const struct launch *launch = batch->launch;
	struct job_env_source source = { .job = launch->job,
					 .needs = launch->needs,
					 .details = launch->details,
					 .share = launch->share,
					 .devices = launch->devices.items };

	owner_fill_source(batch->owner, batch->site, &source);
	return source;
}

static void plan_setting(struct batch *batch, struct spawn_plan *plan)
{
	struct span submitted = buffer_span(&batch->launch->environment);
	struct job_env_source source = describe(batch);
	SCOPED(buffer) with_login = { 0 };

	source.open_gpus = cell_gpus(plan->cell) ?: capsule_gpus(plan->capsule);
	plan->folder = text_or(batch->launch->details->work_dir, "/tmp");
	inheritance_read(&plan->inheritance, submitted);
	if (batch->login_output >= 0) {
		login_merge(&with_login, batch->login_output, &batch->owner->user, submitted);
		submitted = buffer_span(&with_login);
	}
	job_env_put(&batch->environment, &source, submitted);
	buffer_append(&batch->environment, TASK_PID_BLANK, sizeof(TASK_PID_BLANK));
	mark_put(&batch->environment, batch->site->spool, batch->entry);
}

static const char *find_interpreter(struct batch *batch)
{
	const char *line = text_after(buffer_text(&batch->launch->script), "#!");

	if (!line)
		return NULL;
	line += strspn(line, " \t");
	return keep(batch, strndup(line, strcspn(line, " \t\n")));
}

static void plan_script(struct batch *batch, struct spawn_plan *plan)
{
	const struct strings *arguments = &batch->launch->details->argv;

	for (uint32_t i = 1; i < arguments->count; i++)
		VEC_MUST_ADD(&batch->argv, arguments->items[i]);
	plan->interpreter = find_interpreter(batch);
	plan->prologs[0] = batch->site->config->hooks.task_prolog;
	plan->plugins = batch_has_plugins(batch) ? PLUGINS_FOR_TASK : PLUGINS_ABSENT;
	plan_files(batch, plan);
	plan_setting(batch, plan);
}

static void plan_task_epilog(struct batch *batch, struct spawn_plan *plan)
{
	plan_setting(batch, plan);
	job_env_put_text(&batch->environment, "SLURM_SCRIPT_CONTEXT", "epilog_task");
}

static void plan_hook(struct batch *batch, struct spawn_plan *plan)
{
	struct job_env_source source = describe(batch);
	bool before = batch->kind == BATCH_PROLOG;

	plan->credentials = (struct credentials){ 0 };
	plan->folder = "/";
	if (text_equal(plan->program, PLUGINS_PROGRAM)) {
		plan->plugins = before ? PLUGINS_AS_PROLOG : PLUGINS_AS_EPILOG;
		plan->kept[1] = log_descriptor();
	}
	hook_env_put(&batch->environment, &source, before ? "prolog_slurmd" : "epilog_slurmd",
		     before || !batch->script_path ? NO_VAL : batch->entry->status);
}

static int list_programs(const struct batch *batch, struct strings *programs)
{
	const struct hook_settings *hooks = &batch->site->config->hooks;
	const char *const only[BATCH_PROCESS_COUNT] = {
		[BATCH_LOGIN] = batch->login_output < 0 ?
					NULL :
					text_or(batch->owner->user.shell, "/bin/sh"),
		[BATCH_SCRIPT] = batch->script_path,
		[BATCH_TASK_EPILOG] = hooks->task_epilog,
	};

	if (batch->kind != BATCH_PROLOG && batch->kind != BATCH_EPILOG)
		return only[batch->kind] ? strings_add(programs, only[batch->kind]) : 0;
	if (batch_has_plugins(batch) && strings_add(programs, PLUGINS_PROGRAM) < 0)
		return -1;
	return hook_find_programs(batch->kind == BATCH_PROLOG ? &hooks->prolog : &hooks->epilog,
				  programs);
}

bool batch_plan_next(struct batch *batch, enum batch_process kind, struct spawn_plan *plan)
{
	static void (*const planners[BATCH_PROCESS_COUNT])(struct batch *, struct spawn_plan *) = {
		[BATCH_PROLOG] = plan_hook,   [BATCH_LOGIN] = plan_login,
		[BATCH_SCRIPT] = plan_script, [BATCH_TASK_EPILOG] = plan_task_epilog,
		[BATCH_EPILOG] = plan_hook,
	};

	release_plan(batch);
	if (EXCHANGE(batch->kind, kind) != kind) {
		strings_clear(&batch->programs);
		must_succeed(list_programs(batch, &batch->programs));
	}
	if (batch->programs.count == 0)
		return false;
	plan->program = keep(batch, batch->programs.items[0]);
	VEC_REMOVE(&batch->programs, 0);
	VEC_MUST_ADD(&batch->argv, (char *)plan->program);
	plan->credentials = batch->owner->credentials;
	plan->subject = &batch->subject;
	plan->inheritance = (struct inheritance){ .umask = S_IWGRP | S_IWOTH };
	planners[kind](batch, plan);

	VEC_MUST_ADD(&batch->argv, NULL);
	variables_index(&batch->variables, &batch->environment);
	plan->argv = batch->argv.items;
	plan->envp = batch->variables.items;
	return true;
}
