/* What SPANK plugins read and set: the job's environment, and that of its prologs and epilogs. */
#include <stdio.h>

#include "base/text.h"
#include "plugin/stack.h"

char **strings_as_array(struct strings *strings)
{
	VEC_MUST_ADD(strings, NULL);
	strings->count--;
	return strings->items;
}

/* `name` may go on with "=VALUE". */
static char **find(const struct strings *variables, const char *name)
{
	size_t length = strcspn(name, "=");

	VEC_FOREACH (variable, variables)
		if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
			return variable;
	return NULL;
}

static const char *value_in(const struct strings *variables, const char *name)
{
	char **variable = find(variables, name);

	return variable ? strchr(*variable, '=') + 1 : NULL;
}

/* The change is NAME=VALUE, or NAME to remove it. */
static void apply(struct strings *variables, const char *change)
{
	for (char **old; (old = find(variables, change));) {
		free(*old);
		VEC_REMOVE(variables, old - variables->items);
	}
	if (strchr(change, '='))
		must_succeed(strings_add(variables, change));
	strings_as_array(variables);
}

static void set(struct strings *variables, const char *name, const char *value)
{
	AUTO_FREE char *change = MUST(value ? text_format("%s=%s", name, value) : strdup(name));

	apply(variables, change);
	if (variables == &the_stack.environment)
		VEC_MUST_ADD(&the_stack.changes, TAKE(change));
}

const char *stack_get_control(const char *name)
{
	return value_in(&the_stack.control, name);
}

void stack_set_control(const char *name, const char *value)
{
	set(&the_stack.control, name, value);
}

void stack_add_control(const char *variable)
{
	if (text_after(variable, "SPANK_"))
		apply(&the_stack.control, variable);
}

void stack_set_environment(char *const *variables)
{
	strings_clear(&the_stack.environment);
	for (; *variables; variables++)
		must_succeed(strings_add(&the_stack.environment, *variables));
	VEC_FOREACH (change, &the_stack.changes)
		apply(&the_stack.environment, *change);
}

/* The calls of spank.h */

/* One variable of one of the two lists. */
struct place {
	struct strings *variables;
	char *name;
	spank_err_t refusal;
};

static void place_clear(struct place *place)
{
	free(place->name);
}

static struct place place_of(spank_t spank, const char *name, bool is_control)
{
	spank_context_t context = the_stack.context;

	if (!stack_handle_is_valid(spank) || text_is_empty(name) || strchr(name, '='))
		return (struct place){ .refusal = ESPANK_BAD_ARG };
	if (!is_control && context != S_CTX_REMOTE)
		return (struct place){ .refusal = ESPANK_NOT_REMOTE };
	if (!is_control)
		return (struct place){ &the_stack.environment, must_strdup(name) };
	if (context != S_CTX_LOCAL && context != S_CTX_ALLOCATOR)
		return (struct place){ .refusal = context == S_CTX_REMOTE ? ESPANK_NOT_LOCAL :
									    ESPANK_NOT_AVAIL };
	return (struct place){ &the_stack.control, MUST(text_format("SPANK_%s", name)) };
}

static spank_err_t get_in(struct place given, char *room, int size)
{
	SCOPED(place) place = given;

	if (place.refusal || !room || size <= 0)
		return place.refusal ?: ESPANK_BAD_ARG;

	const char *value = value_in(place.variables, place.name);

	if (!value)
		return ESPANK_ENV_NOEXIST;
	return snprintf(room, size, "%s", value) < size ? ESPANK_SUCCESS : ESPANK_NOSPACE;
}

static spank_err_t set_in(struct place given, const char *value, bool overwrite)
{
	SCOPED(place) place = given;

	if (place.refusal)
		return place.refusal;
	if (!overwrite && find(place.variables, place.name))
		return ESPANK_ENV_EXISTS;
	set(place.variables, place.name, value);
	return ESPANK_SUCCESS;
}

spank_err_t spank_getenv(spank_t spank, const char *var, char *buf, int len)
{
	return get_in(place_of(spank, var, false), buf, len);
}

spank_err_t spank_setenv(spank_t spank, const char *var, const char *val, int overwrite)
{
	return val ? set_in(place_of(spank, var, false), val, overwrite) : ESPANK_BAD_ARG;
}

spank_err_t spank_unsetenv(spank_t spank, const char *var)
{
	return set_in(place_of(spank, var, false), NULL, true);
}

spank_err_t spank_job_control_getenv(spank_t spank, const char *name, char *buf, int len)
{
	return get_in(place_of(spank, name, true), buf, len);
}

spank_err_t spank_job_control_setenv(spank_t spank, const char *name, const char *value,
				     int overwrite)
{
	return value ? set_in(place_of(spank, name, true), value, overwrite) : ESPANK_BAD_ARG;
}

spank_err_t spank_job_control_unsetenv(spank_t spank, const char *name)
{
	return set_in(place_of(spank, name, true), NULL, true);
}
