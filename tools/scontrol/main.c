/* scontrol, `spur control` and `spur show`: the options, which may stand anywhere on the line. */
#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/shared_options.h"
#include "scontrol/scontrol.h"

static int clear_flag(void *settings, const struct option_row *row, const char *value)
{
	*(bool *)option_member(settings, row) = false;
	return 0;
}

static int refuse(void *settings, const struct option_row *row, const char *value)
{
	return cli_error("--%s is not supported", row->name);
}

#define FLAG(apply_, member) .apply = (apply_), .offset = offsetof(struct session, member)

static const struct option_row rows[] = {
	{ "all", 'a', .help = "include hidden partitions, their nodes and their jobs",
	  FLAG(option_set_flag, all), .variable = "SCONTROL_ALL" },
	{ "clusters", 'M', "NAME", "this cluster's name, or all", .apply = option_check_clusters,
	  .variable = "SLURM_CLUSTERS" },
	{ "details", 'd', .help = "show what jobs hold on each node, and the GRES in use",
	  FLAG(option_set_flag, details) },
	{ "future", 'F', .help = "include nodes in the FUTURE state", FLAG(option_set_flag, future),
	  .variable = "SCONTROL_FUTURE" },
	{ "hide", .help = "undo --all", FLAG(clear_flag, all) },
	{ "json", 0, "[v0.0.44]", "print JSON, for show and ping", FLAG(option_set_json, json) },
	{ "oneliner", 'o', .help = "print each record on one line",
	  FLAG(option_set_flag, oneliner) },
	{ "quiet", 'Q', .help = "print no remarks", FLAG(option_set_flag, quiet) },
	{ "verbose", 'v', .help = "undo --quiet", FLAG(clear_flag, quiet) },

	{ "federation", .apply = option_accept },
	{ "local", .apply = option_accept },
	{ "sibling", .apply = option_accept },
	{ "uid", 'u', "USER", .apply = refuse },
	{ "yaml", 0, "[PARSER]", .apply = option_refuse_yaml },
};

/* The table borrows its last paragraphs from `more_help`. */
static struct option_table control_options(struct buffer *more_help)
{
	scontrol_list_commands(more_help);
	buffer_putc(more_help, '\n');
	scontrol_list_entities(more_help);
	return (struct option_table){
		.rows = rows,
		.count = ARRAY_SIZE(rows),
		.operands = "[COMMAND [ARG...]]",
		.summary = "Show or change jobs, nodes, partitions and reservations.\n"
			   "Without a command, read commands from standard input.",
		.more_help = buffer_text(more_help),
		.variable_prefix = "",
	};
}

static struct option_table show_options(struct buffer *more_help)
{
	scontrol_list_entities(more_help);
	return (struct option_table){
		.rows = rows,
		.count = ARRAY_SIZE(rows),
		.operands = "ENTITY [NAME]",
		.summary = "Show the whole record of a job, a node or anything else.",
		.more_help = buffer_text(more_help),
		.variable_prefix = "",
	};
}

int scontrol_help(struct session *session, struct words arguments)
{
	SCOPED(buffer) more_help = { 0 };
	struct option_table table = control_options(&more_help);

	if (arguments.count)
		return scontrol_list_keys(arguments.items[0]);
	options_print_help(&table);
	return 0;
}

/* Applies the options, and leaves the operands in `line`. */
static int read_options(struct option_table table, struct words *line, struct session *session)
{
	if (options_apply_environment(&table, session) < 0)
		return -1;

	int first = options_parse(&table, line->count, line->items, session);

	if (first < 0)
		return -1;
	*line = words_after(*line, first);
	return 0;
}

static int run_control(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(buffer) more_help = { 0 };
	struct session session = { .dialect = dialect };
	struct words line = { argv, argc };

	if (read_options(control_options(&more_help), &line, &session) < 0)
		return EXIT_FAILURE;

	int status = line.count ? scontrol_execute(&session, line) : scontrol_prompt(&session);

	return status < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
DEFINE_COMMAND(control, .slurm_name = "scontrol",
	       .summary = "change jobs, nodes, partitions and reservations", .run = run_control);

static int run_show(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(buffer) more_help = { 0 };
	struct session session = { .dialect = dialect };
	struct words line = { argv, argc };

	if (read_options(show_options(&more_help), &line, &session) < 0)
		return EXIT_FAILURE;
	return scontrol_show(&session, line) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
DEFINE_COMMAND(show, .summary = "show a whole record, as `scontrol show` does", .run = run_show);
