#include "common/plugin_options.h"

#include <slurm/spank.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"

static struct plugin_options *current;

/* sbatch reads its command line twice, so the plugins hear nothing until it has finished. */
static int note_option(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;

	VEC_MUST_ADD(&options->for_plugins, (struct given_option){ row->name, value });
	return 0;
}

/* In a row, it is brackets around the value that make it optional. */
static const char *name_value(struct plugin_options *plugins, const struct spank_option *option)
{
	const char *name = text_or(option->arginfo, "VALUE");
	bool is_optional = option->has_arg == 2, is_plain = !strpbrk(name, "[]");

	if (!option->has_arg)
		return NULL;
	VEC_MUST_ADD(&plugins->texts,
		     MUST(is_optional ? text_format("[%s]", is_plain ? name : "VALUE") :
					text_format(*name == '[' ? "<%s>" : "%s", name)));
	return plugins->texts.items[plugins->texts.count - 1];
}

int plugin_options_open(struct plugin_options *plugins, bool launches_tasks)
{
	int count = spur_spank_open(launches_tasks);

	if (count < 0)
		return cli_error("%s", spur_last_error().text);
	plugins->is_open = count > 0;
	current = plugins;
	return 0;
}

void plugin_options_clear(struct plugin_options *plugins)
{
	spur_spank_close();
	vec_release(&plugins->rows);
	strings_clear(&plugins->texts);
	current = NULL;
}

static void make_rows(struct plugin_options *plugins, const struct option_table *table)
{
	const struct spank_option *option;

	for (size_t i = 0; (option = spur_spank_option(i)); i++) {
		struct option_row row = { option->name, 0, name_value(plugins, option),
					  text_or(option->usage, ""), note_option };

		if (options_have(table, option->name))
			cli_error("spank: --%s is an option of %s, so no plugin can have it",
				  option->name, cli_name);
		else
			VEC_MUST_ADD(&plugins->rows, row);
	}
	plugins->has_rows = true;
}

void plugin_options_offer(struct option_table *table)
{
	if (!current)
		return;
	if (!current->has_rows)
		make_rows(current, table);
	table->added_rows = current->rows.items;
	table->added_count = current->rows.count;
}

int plugin_options_finish(struct job_options *options)
{
	if (!current)
		return 0;
	VEC_FOREACH (given, &options->for_plugins)
		if (spur_spank_give(given->name, given->value) < 0)
			return cli_error("%s", spur_last_error().text);
	if (spur_spank_settle(options->verbosity) < 0)
		return job_options_fail(options, "%s", spur_last_error().text);
	options->desc.spank_job_env = spur_spank_job_env(&options->desc.spank_job_env_size);
	return 0;
}
