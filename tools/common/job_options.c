/* Reading job options from their sources, and remembering which source gave each. */
#include "common/job_options.h"

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/job_options_values.h"
#include "common/plugin_options.h"

enum { EXIT_BAD_OPTION = 255 };

static struct given_option *find_given(const struct job_options *options, const char *name)
{
	VEC_FOREACH (given, &options->given)
		if (text_equal(given->name, name))
			return given;
	return NULL;
}

static void note_given(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;
	const char *name = row->apply == job_option_alias ? row->data : row->name;
	struct given_option *given = find_given(options, name);

	if (!given)
		given = MUST(VEC_PUSH(&options->given));
	*given = (struct given_option){ name, value, options->source };
}

void job_options_init(struct job_options *options, const struct job_command *command)
{
	*options = (struct job_options){
		.exit_status = EXIT_BAD_OPTION,
		.table = command->table,
		.command = command,
	};
	options->table.shared_rows = job_option_rows;
	options->table.shared_count = job_option_row_count;
	options->table.applied = note_given;
	options->table.stop_at_operand = options->table.variables_are_switches = true;
	plugin_options_offer(&options->table);
	slurm_init_job_desc_msg(&options->desc);
	options->desc.mail_type = 0;
}

void job_options_clear(struct job_options *options)
{
	vec_release(&options->given);
	vec_release(&options->for_plugins);
	strings_clear(&options->kept);
	strings_clear(&options->container_mounts);
	strings_clear(&options->container_env);
}

/* For the slips that no near spelling would explain. */
static void offer_spelling(const char *word)
{
	static const char *const former_names[][2] = {
		{ "--queue", "partition" },
		{ "--share", "oversubscribe" },
		{ "--walltime", "time" },
		{ "--workdir", "chdir" },
	};
	AUTO_FREE char *name = MUST(strndup(word, strcspn(word, "=")));

	ARRAY_FOREACH (former, former_names)
		if (text_equal(name, (*former)[0]))
			cli_hint("did you mean --%s?", (*former)[1]);
	for (size_t i = 0; i < job_option_row_count; i++)
		if (*name == '-' && text_equal(name + 1, job_option_rows[i].name))
			cli_hint("did you mean -%s, with two hyphens?", name);
}

int job_options_read_words(struct job_options *options, enum option_source source, int argc,
			   char **argv)
{
	options->source = source;

	int first = options_parse(&options->table, argc, argv, options);

	if (first < 0)
		offer_spelling(argv[optind - 1]);
	return first;
}

int job_options_set(struct job_options *options, enum option_source source, const char *name,
		    const char *value)
{
	options->source = source;
	return options_apply(&options->table, name, value, options);
}

int job_options_read_environment(struct job_options *options)
{
	const struct job_command *command = options->command;

	options->source = FROM_ENVIRONMENT;
	for (size_t i = 0; i < command->variable_count; i++)
		if (options_apply_variable(&options->table, command->variables[i].option,
					   command->variables[i].name, options) < 0)
			return -1;
	return options_apply_environment(&options->table, options);
}

enum option_source job_options_source(const struct job_options *options, const char *name)
{
	const struct given_option *given = find_given(options, name);

	return given ? given->source : FROM_NOWHERE;
}

const char *job_options_value(const struct job_options *options, const char *name)
{
	const struct given_option *given = find_given(options, name);

	return given ? given->value : NULL;
}

char *job_options_keep(struct job_options *options, char *text)
{
	VEC_MUST_ADD(&options->kept, MUST(text));
	return text;
}

void job_options_note_command_line(struct job_options *options, int argc, char *const *argv)
{
	SCOPED(buffer) line = { 0 };

	buffer_puts(&line, cli_name);
	for (int i = 1; i < argc; i++)
		buffer_printf(&line, " %s", argv[i]);
	options->desc.submit_line = job_options_keep(options, buffer_take_text(&line));
}

int job_error_status(void)
{
	uint64_t status;

	if (text_to_number(text_or(getenv("SLURM_EXIT_ERROR"), ""), UINT8_MAX, &status) && status)
		return (int)status;
	return 1;
}

int job_options_fail(struct job_options *options, const char *format, ...)
{
	SCOPED(buffer) text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);
	options->exit_status = job_error_status();
	return cli_error("%s", buffer_text(&text));
}
