/* Building environments and lists of names. */
#include <ctype.h>

#include "api/db.h"
#include "api/pyslurm/exports.h"
#include "api/result.h"
#include "base/text.h"

char **slurm_env_array_create(void)
{
	return calloc(1, sizeof(char *));
}

void slurm_env_array_free(char **environment)
{
	for (char **variable = environment; variable && *variable; variable++)
		free(*variable);
	free(environment);
}

/* Takes over "NAME=VALUE", which is NULL if memory ran out. */
static int put_variable(char ***environment, char *variable)
{
	AUTO_FREE char *owned = variable;
	size_t index = 0;

	if (!owned || (!*environment && !(*environment = slurm_env_array_create())))
		return FAIL(ENOMEM);
	while ((*environment)[index] &&
	       strncmp((*environment)[index], owned, strcspn(owned, "=") + 1) != 0)
		index++;
	if (!(*environment)[index]) {
		char **longer = reallocarray(*environment, index + 2, sizeof(*longer));

		if (!longer)
			return FAIL(ENOMEM);
		longer[index + 1] = NULL;
		*environment = longer;
	}
	owned = EXCHANGE((*environment)[index], owned);
	return 0;
}

void slurm_env_array_merge(char ***environment, const char **more)
{
	for (; environment && more && *more; more++)
		if (strchr(*more, '=') && put_variable(environment, strdup(*more)) < 0)
			return;
}

int slurm_env_array_overwrite(char ***environment, const char *name, const char *value)
{
	if (!environment || !name)
		return FAIL_NULL() == 0;
	return put_variable(environment, text_format("%s=%s", name, text_or(value, ""))) == 0;
}

static bool list_has(list_t *list, const char *name)
{
	LIST_EACH (char, item, list)
		if (text_equal(item, name))
			return true;
	return false;
}

int slurm_addto_char_list_with_case(list_t *list, char *names, bool lower)
{
	SCOPED(strings) items = { 0 };
	int count = slurm_list_count(list);

	if (!list || strings_split(&items, names, ",\"'") < 0)
		return 0;
	VEC_FOREACH (item, &items) {
		for (char *next = *item; lower && *next; next++)
			*next = (char)tolower((unsigned char)*next);
		if (!list_has(list, *item))
			slurm_list_append(list, TAKE(*item));
	}
	return slurm_list_count(list) - count;
}
