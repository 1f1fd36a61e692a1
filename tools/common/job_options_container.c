/* The --container-* options. */
#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/job_options_values.h"

int job_option_container_mounts(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;

	if (!value[strspn(value, ",")])
		return job_option_invalid(row);
	must_succeed(strings_split(&options->container_mounts, value, ","));
	return 0;
}

int job_option_container_env(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;

	must_succeed(strings_add(&options->container_env, value));
	return 0;
}

static bool asks_for_container(const struct job_options *options)
{
	VEC_FOREACH (given, &options->given)
		if (text_after(given->name, "container-"))
			return true;
	return false;
}

static void warn_unless_found(const char *image)
{
	AUTO_FREE char *path = spur_image_find(image);

	if (!path)
		cli_note(
			"warning: the image \"%s\" is not on this host, so the job fails unless its "
			"nodes have it",
			image);
}

int job_options_finish_container(struct job_options *options)
{
	spur_container_t *container = &options->container;

	if (!asks_for_container(options))
		return 0;
	if (!container->image && !container->name && !options->is_step)
		return job_options_fail(options, "the other --container options need "
						 "--container-image or --container-name");
	container->mounts = (const char *const *)options->container_mounts.items;
	container->mount_count = options->container_mounts.count;
	container->env = (const char *const *)options->container_env.items;
	container->env_count = options->container_env.count;

	char *text = spur_container_describe(container);

	if (!text)
		return job_options_fail(options, "%s", spur_last_error().text);
	options->desc.container = job_options_keep(options, text);
	if (container->image && !container->name && !options->quiet)
		warn_unless_found(container->image);
	return 0;
}
