/* SPANK's local and allocator contexts, for a program that submits jobs. */
#include <slurm/spur.h>

#include "api/client.h"
#include "api/result.h"
#include "base/text.h"
#include "plugin/stack.h"

/* It tells a node that started without a plugstack.conf to look for one. */
#define STACK_MARK "SPANK__SPUR_STACK"

static int load(spank_context_t context, struct error *err)
{
	SCOPED(client) client = CLIENT_CLOSED;
	SCOPED(plugstack) lines = { 0 };

	/* The next call that needs the configuration says what is wrong with it. */
	if (client_open_config(&client, err) < 0)
		return 0;

	AUTO_FREE char *path = MUST(plugstack_path(client.config));

	if (plugstack_read(&lines, path, err) < 0)
		return -1;
	if (lines.count == 0)
		return 0;

	AUTO_FREE char *folders = config_recall_setting(client.config, "PluginDir", err);

	return folders ? stack_load(&lines, folders, context, err) : -1;
}

/* A command within a job inherits what was given to the command that made the job. */
static int begin(struct error *err)
{
	the_stack.job = (struct stack_job){ REACH_USER, getuid(), getgid() };
	for (char **variable = environ; *variable; variable++)
		stack_add_control(text_after(*variable, "SLURM_") ?: "");
	stack_set_control(STACK_MARK, "1");
	return stack_call(HOOK_INIT, err) < 0 ? -1 : stack_replay_options(err);
}

int spur_spank_open(bool launches_tasks)
{
	struct error err;

	if (load(launches_tasks ? S_CTX_LOCAL : S_CTX_ALLOCATOR, &err) == 0 &&
	    (!the_stack.context || begin(&err) == 0))
		return (int)the_stack.plugins.count;
	stack_unload();
	return error_publish(&err);
}

const struct spank_option *spur_spank_option(size_t index)
{
	return index < the_stack.options.count ? &the_stack.options.items[index].option : NULL;
}

int spur_spank_give(const char *name, const char *value)
{
	struct error err;

	VEC_FOREACH (option, &the_stack.options)
		if (text_equal(option->option.name, name))
			return result_of(stack_give_option(option, value, &err), &err);
	return FAIL_SAYING(EINVAL, "no SPANK plugin has the option --%s", text_or(name, ""));
}

static void export_control(const char *variable)
{
	const char *value = strchr(variable, '=');
	AUTO_FREE char *name = MUST(text_format("SLURM_%.*s", (int)(value - variable), variable));

	setenv(name, value + 1, true);
}

int spur_spank_settle(int verbosity)
{
	struct error err;

	stack_set_voice(NULL, LOG_LEVEL_INFO + verbosity);
	if (stack_call(HOOK_INIT_POST_OPT, &err) < 0)
		return error_publish(&err);
	VEC_FOREACH (variable, &the_stack.control)
		if (the_stack.context == S_CTX_ALLOCATOR && !text_after(*variable, STACK_MARK))
			export_control(*variable);
	return 0;
}

char **spur_spank_job_env(uint32_t *count)
{
	*count = the_stack.control.count;
	return the_stack.control.items;
}

int spur_spank_launch(const slurm_step_ctx_t *step, char *const *argv)
{
	const spur_step_info_t *info = step ? spur_step_info(step) : NULL;
	struct stack_job *job = &the_stack.job;
	struct error err;

	if (!info || !argv)
		return FAIL_NULL();
	job->reach = REACH_STEP;
	job->job_id = info->step_id.job_id;
	job->step_id = info->step_id.step_id;
	job->node_count = info->layout->node_cnt;
	job->task_count = info->layout->task_cnt;
	strings_clear(&job->argv);
	for (; *argv; argv++)
		must_succeed(strings_add(&job->argv, *argv));
	return result_of(stack_call(HOOK_LOCAL_USER_INIT, &err), &err);
}

void spur_spank_close(void)
{
	stack_notify(HOOK_EXIT);
	stack_unload();
}
