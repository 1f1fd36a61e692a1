/* The options of SPANK plugins. Those that a user gives reach the nodes as control variables. */
#include <ctype.h>

#include "base/text.h"
#include "plugin/stack.h"

/* The value of an option that was given none. */
#define NO_ARGUMENT "(null)"

enum { REQUIRED_ARGUMENT = 1, OPTIONAL_ARGUMENT };

/* Sites' prologs read these names, so they are Slurm's. The caller frees the result. */
static char *variable_of(const struct stack_plugin *plugin, const struct spank_option *option)
{
	char *name =
		MUST(text_format("SPANK__SLURM_SPANK_OPTION_%s_%s", plugin->name, option->name));

	for (char *letter = name; *letter; letter++)
		if (!isalnum((unsigned char)*letter))
			*letter = '_';
	return name;
}

static char *argument_of(const struct spank_option *option, const char *value)
{
	bool has_one = option->has_arg == REQUIRED_ARGUMENT ||
		       (option->has_arg && !text_equal(value, NO_ARGUMENT));

	return has_one ? (char *)value : NULL;
}

static const char *find_fault(const struct spank_option *option)
{
	if (!*option->name || strlen(option->name) > SPANK_OPTION_MAXLEN ||
	    strchr(option->name, '='))
		return "is no name for an option";
	if (option->has_arg < 0 || option->has_arg > OPTIONAL_ARGUMENT)
		return "has a has_arg other than 0, 1 or 2";
	VEC_FOREACH (other, &the_stack.options)
		if (text_equal(other->option.name, option->name))
			return "is taken by a plugin already";
	return NULL;
}

spank_err_t stack_add_option(const struct stack_plugin *plugin, const struct spank_option *option)
{
	const char *fault = find_fault(option);

	if (fault) {
		slurm_error("spank: plugin %s: --%s %s", plugin->name, option->name, fault);
		return ESPANK_BAD_ARG;
	}
	VEC_MUST_ADD(
		&the_stack.options,
		(struct stack_option){ { must_strdup(option->name), must_strdup(option->arginfo),
					 must_strdup(option->usage), option->has_arg, option->val,
					 option->cb },
				       variable_of(plugin, option) });
	return ESPANK_SUCCESS;
}

void stack_option_clear(struct stack_option *option)
{
	free(option->option.name);
	free(option->option.arginfo);
	free(option->option.usage);
	free(option->variable);
}

static int call_back(const struct spank_option *option, const char *value, struct error *err)
{
	if (!option->cb || option->cb(option->val, value, the_stack.context == S_CTX_REMOTE) == 0)
		return 0;
	return error_set(err, ESPANK_JOB_FAILURE, "Invalid --%s argument: %.300s", option->name,
			 value ?: NO_ARGUMENT);
}

int stack_give_option(const struct stack_option *option, const char *value, struct error *err)
{
	stack_set_control(option->variable, value ?: NO_ARGUMENT);
	return call_back(&option->option, value, err);
}

int stack_replay_options(struct error *err)
{
	VEC_FOREACH (option, &the_stack.options) {
		const char *value = stack_get_control(option->variable);

		if (value &&
		    call_back(&option->option, argument_of(&option->option, value), err) < 0)
			return -1;
	}
	return 0;
}

spank_err_t spank_option_register(spank_t spank, struct spank_option *opt)
{
	if (!stack_handle_is_valid(spank) || spank->hook != HOOK_INIT || !opt || !opt->name)
		return ESPANK_BAD_ARG;
	return stack_add_option(spank->plugin, opt);
}

spank_err_t spank_option_getopt(spank_t spank, struct spank_option *opt, char **optarg)
{
	if (!stack_handle_is_valid(spank) || !opt || !opt->name)
		return ESPANK_BAD_ARG;
	if (spank->hook == HOOK_INIT || the_stack.context == S_CTX_SLURMD)
		return ESPANK_NOT_AVAIL;

	AUTO_FREE char *variable = variable_of(spank->plugin, opt);
	const char *value = stack_get_control(variable);

	if (optarg)
		*optarg = value ? argument_of(opt, value) : NULL;
	return value ? ESPANK_SUCCESS : ESPANK_ERROR;
}
