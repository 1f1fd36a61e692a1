/* spur image: imports, lists, exports and removes the images that jobs run in. */
#include <signal.h>
#include <slurm/spur.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/options.h"

enum { EXIT_USAGE = 2 };

struct settings {
	const char *name, *output;
	bool containers, quiet;
};

#define SETS(apply_, member) .apply = (apply_), .offset = offsetof(struct settings, member)
static const struct option_row rows[] = {
	{ "name", 'n', "NAME", "import: store the image under this name",
	  SETS(option_set_text, name) },
	{ "output", 'o', "FILE", "export: write this file, and not a stored image",
	  SETS(option_set_text, output) },
	{ "containers", 'c', NULL, "list, remove: named containers, and not images",
	  SETS(option_set_flag, containers) },
	{ "quiet", 'Q', NULL, "show no progress", SETS(option_set_flag, quiet) },
};

static const struct option_table table = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "import SOURCE | list | export CONTAINER | remove NAME...",
	.summary = "Keep the images that --container-image names.",
	.more_help =
		"A SOURCE is an image in a registry, such as ubuntu:22.04; or dockerd://NAME,\n"
		"podman://NAME, oci:FOLDER, or an archive from `docker save` or `podman save`.\n",
};

static volatile sig_atomic_t caught;

static void note_signal(int number)
{
	caught = number;
}

/* A signal that is caught makes the library stop and clear up. */
static int prepare_to_pack(const struct settings *settings)
{
	static const int numbers[] = { SIGHUP, SIGINT, SIGTERM };
	struct sigaction before;

	ARRAY_FOREACH (number, numbers)
		if (sigaction(*number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(*number, &(struct sigaction){ .sa_handler = note_signal }, NULL);
	return settings->quiet ? -1 : STDERR_FILENO;
}

static int report_packed(const char *path)
{
	if (!path)
		cli_error("%s", spur_last_error().text);
	if (caught) {
		signal(caught, SIG_DFL);
		raise(caught);
	}
	if (path)
		cli_say("%s", path);
	return path ? 0 : -1;
}

static int import(const struct settings *settings, char **words)
{
	AUTO_FREE char *path = spur_image_import(*words, settings->name, prepare_to_pack(settings));
	AUTO_FREE char *found = path ? spur_image_find(basename(path)) : NULL;

	if (found && !text_equal(found, path))
		cli_note("warning: jobs that name this image get %s, which is found first", found);
	return report_packed(path);
}

static int export(const struct settings *settings, char **words)
{
	AUTO_FREE char *path =
		spur_container_export(*words, settings->output, prepare_to_pack(settings));

	return report_packed(path);
}

static int put_row(const spur_image_info_t *image, void *context)
{
	const struct settings *settings = context;
	SCOPED(buffer) out = { 0 };

	buffer_printf(&out, "%-40s ", image->name);
	if (!settings->containers)
		buffer_printf(&out, "%9.1fM ", (double)image->size / (1 << 20));
	date_put(&out, image->time);
	buffer_putc(&out, ' ');
	text_put_escaped(&out, image->path);
	buffer_putc(&out, '\n');
	cli_print(&out);
	return 0;
}

static int list(const struct settings *settings, char **words)
{
	if (settings->containers) {
		cli_say("%-40s %-19s %s", "NAME", "LAST_USED", "PATH");
		return spur_walk_containers(put_row, (void *)settings);
	}
	cli_say("%-40s %10s %-19s %s", "NAME", "SIZE", "MODIFIED", "PATH");
	return spur_walk_images(put_row, (void *)settings);
}

static int remove_each(const struct settings *settings, char **words)
{
	int status = 0;

	for (; *words; words++)
		if ((settings->containers ? spur_container_remove : spur_image_remove)(*words) < 0)
			status = cli_error("%s", spur_last_error().text);
	return status;
}

static const struct action {
	const char *word;
	int (*run)(const struct settings *settings, char **words);
	int least, most; /* operands */
	const char *usage;
} actions[] = {
	{ "import", import, 1, 1, "[--name=NAME] SOURCE" },
	{ "list", list, 0, 0, "[--containers]" },
	{ "export", export, 1, 1, "[--output=FILE] CONTAINER" },
	{ "remove", remove_each, 1, INT32_MAX, "[--containers] NAME..." },
};

static bool fits(const struct action *action, const struct settings *settings, int operands)
{
	return operands >= action->least && operands <= action->most &&
	       (!settings->name || strstr(action->usage, "--name")) &&
	       (!settings->output || strstr(action->usage, "--output")) &&
	       (!settings->containers || strstr(action->usage, "--containers"));
}

static int run_image(int argc, char **argv, const struct dialect *dialect)
{
	struct settings settings = { 0 };
	int first = options_parse(&table, argc, argv, &settings);

	if (first < 0)
		return EXIT_USAGE;
	ARRAY_FOREACH (action, actions) {
		if (!text_equal(argv[first], action->word))
			continue;
		if (fits(action, &settings, argc - first - 1))
			return -action->run(&settings, argv + first + 1);
		cli_error("expected %s %s", action->word, action->usage);
		return EXIT_USAGE;
	}
	cli_error("expected import, list, export or remove");
	return EXIT_USAGE;
}
DEFINE_COMMAND(image, .summary = "import, list, export and remove container images",
	       .run = run_image);
