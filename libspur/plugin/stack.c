#include "plugin/stack.h"

#include <dlfcn.h>

#include "base/text.h"
#include "plugin/loader.h"

struct stack the_stack;

static struct spank_handle running;

static const char *const hook_names[HOOK_COUNT] = {
	[HOOK_INIT] = "slurm_spank_init",
	[HOOK_INIT_POST_OPT] = "slurm_spank_init_post_opt",
	[HOOK_LOCAL_USER_INIT] = "slurm_spank_local_user_init",
	[HOOK_JOB_PROLOG] = "slurm_spank_job_prolog",
	[HOOK_USER_INIT] = "slurm_spank_user_init",
	[HOOK_TASK_POST_FORK] = "slurm_spank_task_post_fork",
	[HOOK_TASK_INIT_PRIVILEGED] = "slurm_spank_task_init_privileged",
	[HOOK_TASK_INIT] = "slurm_spank_task_init",
	[HOOK_TASK_EXIT] = "slurm_spank_task_exit",
	[HOOK_EXIT] = "slurm_spank_exit",
	[HOOK_JOB_EPILOG] = "slurm_spank_job_epilog",
	[HOOK_SLURMD_EXIT] = "slurm_spank_slurmd_exit",
};

/* Loading */

static char *find_file(const char *name, const char *plugin_dir, struct error *err)
{
	SCOPED(strings) folders = { 0 };

	must_succeed(*name == '/' ? strings_add(&folders, "") :
				    strings_split(&folders, plugin_dir, ":"));
	VEC_FOREACH (folder, &folders) {
		AUTO_FREE char *path = MUST(text_format("%s/%s", *folder, name));
		char *real = realpath(path, NULL);

		if (real)
			return real;
	}
	error_set(err, ESLURM_PLUGIN_NOTFOUND, "there is no SPANK plugin %s%s%s", name,
		  *name == '/' ? "" : " in ", *name == '/' ? "" : plugin_dir);
	return NULL;
}

static void *open_library(const char *path, struct error *err)
{
	void *library = plugin_open_file(path, err);

	if (!library)
		return NULL;
	if (text_equal(dlsym(library, "plugin_type"), "spank") && dlsym(library, "plugin_name"))
		return library;
	dlclose(library);
	error_set(err, ESLURM_PLUGIN_MISSING_NAME,
		  "%s is not a SPANK plugin: it lacks SPANK_PLUGIN", path);
	return NULL;
}

int stack_examine(const struct plugstack_line *line, const char *plugin_dir, char **path,
		  struct error *err)
{
	*path = find_file(line->words.items[0], plugin_dir, err);

	void *library = *path ? open_library(*path, err) : NULL;

	return library ? dlclose(library) : -1;
}

static int add_plugin(struct plugstack_line *line, const char *plugin_dir, struct error *err)
{
	AUTO_FREE char *path = find_file(line->words.items[0], plugin_dir, err);
	void *library = path ? open_library(path, err) : NULL;

	if (!library)
		return -1;

	struct stack_plugin *plugin = MUST(VEC_PUSH(&the_stack.plugins));
	const int *failure_mode = dlsym(library, "slurm_spank_init_failure_mode");
	const struct spank_option *option =
		the_stack.context == S_CTX_ALLOCATOR ? NULL : dlsym(library, "spank_options");

	*plugin = (struct stack_plugin){ dlsym(library, "plugin_name"), TAKE(*line), library,
					 .spares_node = failure_mode &&
							*failure_mode == ESPANK_JOB_FAILURE };
	for (enum stack_hook hook = 0; hook < HOOK_COUNT; hook++)
		plugin->hooks[hook] = dlsym(library, hook_names[hook]);
	for (; option && option->name; option++)
		stack_add_option(plugin, option);
	return 0;
}

int stack_load(struct plugstack *lines, const char *plugin_dir, spank_context_t context,
	       struct error *err)
{
	stack_unload();
	the_stack.context = context;
	VEC_FOREACH (line, lines) {
		if (add_plugin(line, plugin_dir, err) == 0)
			continue;
		if (line->is_required)
			return -1;
		/* A login host often lacks a plugin that only nodes need. */
		(context == S_CTX_SLURMD ? slurm_error : slurm_verbose)("%s", err->text);
	}
	return 0;
}

int stack_load_configured(const struct config *config, spank_context_t context, struct error *err)
{
	AUTO_FREE char *path = MUST(plugstack_path(config));
	SCOPED(plugstack) lines = { 0 };

	if (plugstack_read(&lines, path, err) < 0)
		return -1;
	return stack_load(&lines, config->plugin_dir, context, err);
}

void stack_unload(void)
{
	struct stack stack = TAKE(the_stack);
	struct strings *lists[] = { &stack.control, &stack.environment, &stack.changes,
				    &stack.prefix, &stack.job.argv };

	VEC_FOREACH (option, &stack.options)
		stack_option_clear(option);
	vec_release(&stack.options);
	VEC_FOREACH (plugin, &stack.plugins) {
		dlclose(plugin->library);
		strings_clear(&plugin->line.words);
	}
	vec_release(&stack.plugins);
	ARRAY_FOREACH (list, lists)
		strings_clear(*list);
	numbers_clear(&stack.job.ranks);
	numbers_clear(&stack.job.pids);
	numbers_clear(&stack.job.groups);
	free(stack.job.job_cores);
	free(stack.job.step_cores);
}

/* Calling */

static int call_plugin(struct stack_plugin *plugin, enum stack_hook hook, struct error *err)
{
	struct strings *words = &plugin->line.words;

	if (!plugin->hooks[hook])
		return 0;
	running = (struct spank_handle){ plugin, hook };

	int result =
		plugin->hooks[hook](&running, (int)words->count - 1, strings_as_array(words) + 1);

	running.plugin = NULL;
	if (result == 0)
		return 0;
	return error_set(err,
			 hook == HOOK_INIT && !plugin->spares_node ? ESPANK_NODE_FAILURE :
								     ESPANK_JOB_FAILURE,
			 "spank: %s plugin %s: %s() failed with rc=%d",
			 plugin->line.is_required ? "required" : "optional",
			 basename(words->items[0]), text_after(hook_names[hook], "slurm_spank_"),
			 result);
}

int stack_call(enum stack_hook hook, struct error *err)
{
	VEC_FOREACH (plugin, &the_stack.plugins) {
		if (call_plugin(plugin, hook, err) == 0)
			continue;
		if (plugin->line.is_required)
			return -1;
		slurm_error("%s", err->text);
	}
	return 0;
}

void stack_notify(enum stack_hook hook)
{
	struct error err;

	VEC_FOREACH (plugin, &the_stack.plugins)
		if (call_plugin(plugin, hook, &err) < 0)
			slurm_error("%s", err.text);
}

bool stack_handle_is_valid(spank_t handle)
{
	return handle == &running && running.plugin;
}

/* What plugins ask of the stack itself */

const char *spank_strerror(spank_err_t err)
{
	return err == ESPANK_SUCCESS ? "Success" : slurm_strerror(err);
}

int spank_symbol_supported(const char *symbol)
{
	ARRAY_FOREACH (name, hook_names)
		if (text_equal(*name, symbol))
			return 1;
	return 0;
}

spank_context_t spank_context(void)
{
	return the_stack.context;
}

int spank_remote(spank_t spank)
{
	return stack_handle_is_valid(spank) ? the_stack.context == S_CTX_REMOTE : -1;
}

spank_err_t spank_prepend_task_argv(spank_t spank, int argc, const char *argv[])
{
	struct strings prefix = { 0 };

	if (!stack_handle_is_valid(spank) || argc < 0 || !argv)
		return ESPANK_BAD_ARG;
	if (spank->hook != HOOK_TASK_INIT_PRIVILEGED && spank->hook != HOOK_TASK_INIT)
		return ESPANK_NOT_TASK;
	for (int i = 0; i < argc && argv[i]; i++)
		must_succeed(strings_add(&prefix, argv[i]));
	VEC_FOREACH (word, &the_stack.prefix)
		VEC_MUST_ADD(&prefix, *word);
	vec_release(&the_stack.prefix);
	the_stack.prefix = prefix;
	return ESPANK_SUCCESS;
}
