#include "model/container.h"

#include <ctype.h>

#include "base/text.h"
#include "model/job_env.h"

#define RECORD struct container
static const struct field container_fields[] = {
	FIELD(1, image),      FIELD(2, name),	FIELD(3, workdir),  FIELD(4, entrypoint),
	FIELD(5, mount),      FIELD(6, env),	FIELD(7, readonly), FIELD(8, mount_home),
	FIELD(9, remap_root), FIELD(10, place),
};
#undef RECORD
DEFINE_RECORD(container);

/* Rules */

int container_check_name(const char *name, struct error *err)
{
	bool valid = isalnum((unsigned char)*name) && strlen(name) <= CONTAINER_LONGEST_NAME;

	for (const char *letter = name; valid && *letter; letter++)
		valid = isalnum((unsigned char)*letter) || strchr("._-", *letter);
	if (valid)
		return 0;
	return error_set(err, EINVAL,
			 "\"%.100s\" cannot name a container: use up to %d letters, digits, dots, "
			 "hyphens and underscores, and begin with a letter or a digit",
			 name, CONTAINER_LONGEST_NAME);
}

void container_mount_clear(struct container_mount *mount)
{
	free(TAKE(mount->source));
	free(TAKE(mount->target));
}

static const char *fault_of_mount(const struct container_mount *mount, const char *mode)
{
	if (*mount->source != '/' || *mount->target != '/')
		return "both paths must be absolute";
	if (!mount->target[strspn(mount->target, "/")])
		return "it would cover the container's root";
	if (*mode && !mount->readonly && !text_equal(mode, ":rw"))
		return "only :ro or :rw may follow SOURCE:TARGET";
	return NULL;
}

int container_mount_parse(struct container_mount *mount, const char *text, struct error *err)
{
	const char *colon = strchrnul(text, ':');
	const char *target = *colon ? colon + 1 : text;
	const char *mode = strchrnul(target, ':');

	mount->source = strndup(text, colon - text);
	mount->target = strndup(target, mode - target);
	mount->readonly = text_equal(mode, ":ro");
	if (!mount->source || !mount->target)
		return error_code(err, ENOMEM);

	const char *fault = fault_of_mount(mount, mode);

	return fault ? error_set(err, EINVAL, "bad mount \"%.300s\": %s", text, fault) : 0;
}

static int check_lists(const struct container *container, struct error *err)
{
	if (container->mount.count > CONTAINER_MOST_MOUNTS)
		return error_set(err, E2BIG, "a container may have at most %d mounts",
				 CONTAINER_MOST_MOUNTS);
	VEC_FOREACH (text, &container->mount) {
		SCOPED(container_mount) mount = { 0 };

		if (container_mount_parse(&mount, *text, err) < 0)
			return -1;
	}
	VEC_FOREACH (variable, &container->env)
		if (**variable == '=' || !strchr(*variable, '='))
			return error_set(err, EINVAL,
					 "a container's variable is NAME=VALUE, and not \"%.100s\"",
					 *variable);
	return 0;
}

int container_check(const struct container *container, struct error *err)
{
	bool shapes_root = container->mount.count || container->readonly || container->mount_home ||
			   container->remap_root;

	if (container->image && !*container->image)
		return error_set(err, EINVAL, "a container's image cannot be empty");
	if (container->name && container_check_name(container->name, err) < 0)
		return -1;
	if (container->workdir && *container->workdir != '/')
		return error_set(
			err, EINVAL,
			"a container's working directory must be absolute, and not \"%.200s\"",
			container->workdir);
	if (shapes_root && !container_has_root(container))
		return error_set(
			err, EINVAL,
			"mounts, a read-only root and a remapped user are for a new container: "
			"give --container-image or --container-name");
	return check_lists(container, err);
}

/* Text */

static void put_item(struct buffer *out, const char *key, const char *value)
{
	buffer_printf(out, "%s%s%s", out->size ? "," : "", key, value ? "=" : "");
	for (; value && *value; value++) {
		if (*value == ',' || *value == '\\')
			buffer_putc(out, '\\');
		buffer_putc(out, *value);
	}
}

void container_put(struct buffer *out, const struct container *container)
{
	FIELDS_FOREACH (field, &container_record) {
		void *member = field_member(field, container);

		if (field->type == FIELD_STRINGS) {
			VEC_FOREACH (value, (struct strings *)member)
				put_item(out, field->name, *value);
		} else if (field_is_set(field, container)) {
			put_item(out, field->name,
				 field->type == FIELD_STRING ? *(char **)member : NULL);
		}
	}
}

/* Returns what follows the item and its comma. */
static const char *scan_item(const char *text, struct buffer *item)
{
	for (; *text && *text != ','; text++) {
		text += *text == '\\' && text[1];
		buffer_putc(item, *text);
	}
	return text + (*text == ',');
}

static int set_text(const struct field *field, void *member, const char *value)
{
	if (field->type == FIELD_STRINGS)
		return strings_add(member, value);
	free(*(char **)member);
	return (*(char **)member = strdup(value)) ? 0 : -1;
}

static int set_item(struct container *container, const char *item, struct error *err)
{
	FIELDS_FOREACH (field, &container_record) {
		const char *rest = text_after(item, field->name);

		if (!rest || *rest != (field->type == FIELD_BOOL ? '\0' : '='))
			continue;
		if (field->type == FIELD_BOOL)
			field_set_number(field, container, true);
		else if (set_text(field, field_member(field, container), rest + 1) < 0)
			return error_code(err, ENOMEM);
		return 0;
	}
	return error_set(err, ESLURM_NOT_SUPPORTED,
			 "a container's \"%.100s\" is not supported: Spur runs images, as in "
			 "\"image=NAME\", and no OCI bundles",
			 item);
}

int container_parse(struct container *container, const char *text, struct error *err)
{
	while (*text) {
		SCOPED(buffer) item = { 0 };

		text = scan_item(text, &item);
		if (item.failed)
			return error_code(err, ENOMEM);
		if (set_item(container, buffer_text(&item), err) < 0)
			return -1;
	}
	return container_check(container, err);
}

/* The environment */

static bool is_search_path(const char *variable)
{
	return text_after(variable, "PATH=") || text_after(variable, "LD_LIBRARY_PATH=");
}

/* An empty entry would stand for the working directory, so joining makes none. */
static char *join_paths(const char *first, const char *second, size_t name_length)
{
	const char *more = second + name_length;

	return MUST(text_format("%s%s%s", first, first[name_length] && *more ? ":" : "", more));
}

static void set_variable(struct strings *variables, const char *variable, bool joins)
{
	size_t length = strcspn(variable, "=") + 1;

	if (!variable[length - 1])
		return;
	VEC_FOREACH (known, variables) {
		if (strncmp(*known, variable, length) != 0)
			continue;
		free(EXCHANGE(*known, joins && is_search_path(variable) ?
					      join_paths(*known, variable, length) :
					      must_strdup(variable)));
		return;
	}
	must_succeed(strings_add(variables, variable));
}

static void set_block(struct strings *variables, struct span block, bool joins)
{
	VARIABLES_FOREACH (variable, block)
		set_variable(variables, variable, joins);
}

static void set_list(struct strings *variables, const struct strings *list)
{
	for (uint32_t i = 0; list && i < list->count; i++)
		set_variable(variables, list->items[i], false);
}

void container_layer_environment(struct strings *variables, const struct container_layers *layers)
{
	set_block(variables, layers->image, false);
	set_list(variables, layers->from_inside ? layers->asked[0] : NULL);
	set_block(variables, layers->job, !layers->from_inside);
	set_list(variables, layers->from_inside ? NULL : layers->asked[0]);
	set_list(variables, layers->asked[1]);
	set_block(variables, layers->site, false);
}
