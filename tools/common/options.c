#include "common/options.h"

#include <assert.h>
#include <getopt.h>
#include <slurm/spur.h>
#include <strings.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/vec.h"
#include "common/cli.h"

/* getopt_long's answer for a long option is this plus the option's place among the rows. */
enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 32 };

int option_set_flag(void *settings, const struct option_row *row, const char *value)
{
	*(bool *)option_member(settings, row) = true;
	return 0;
}

int option_ignore(void *settings, const struct option_row *row, const char *value)
{
	return 0;
}

int option_count(void *settings, const struct option_row *row, const char *value)
{
	++*(int *)option_member(settings, row);
	return 0;
}

int option_set_text(void *settings, const struct option_row *row, const char *value)
{
	*(const char **)option_member(settings, row) = value;
	return 0;
}

static const struct option_row common_rows[] = {
	{ "help", 'h', .help = "show this help" },
	{ "usage", .help = NULL },
	{ "version", 'V', .help = "show the version" },
};

struct rows {
	VEC_MEMBERS(struct option_row);
};

static void rows_clear(struct rows *rows)
{
	vec_release(rows);
}

static const struct option_row *row_for(const struct rows *rows, int code)
{
	if (code >= FIRST_LONG_CODE)
		return &rows->items[code - FIRST_LONG_CODE];
	VEC_FOREACH (row, rows)
		if (row->letter == code)
			return row;
	return NULL;
}

static bool offers(const struct option_table *table, const struct option_row *row)
{
	return !row->only || (row->only & table->command);
}

static const struct option_row *row_among(const struct option_table *table,
					  const struct option_row *rows, size_t count,
					  const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (offers(table, &rows[i]) && text_equal(rows[i].name, name))
			return &rows[i];
	return NULL;
}

static const struct option_row *row_named(const struct option_table *table, const char *name)
{
	const struct option_row *row =
		row_among(table, table->rows, table->count, name) ?:
			row_among(table, table->shared_rows, table->shared_count, name);

	assert(row);
	return row;
}

/* The command's own rows, the shared, and the common ones, which give up a letter that is taken. */
static struct rows rows_of(const struct option_table *table)
{
	struct rows rows = { 0 };

	for (size_t i = 0; i < table->count; i++)
		if (offers(table, &table->rows[i]))
			VEC_MUST_ADD(&rows, table->rows[i]);
	for (size_t i = 0; i < table->shared_count; i++)
		if (offers(table, &table->shared_rows[i]) &&
		    !row_among(table, table->rows, table->count, table->shared_rows[i].name))
			VEC_MUST_ADD(&rows, table->shared_rows[i]);
	for (size_t i = 0; i < table->added_count; i++)
		VEC_MUST_ADD(&rows, table->added_rows[i]);
	ARRAY_FOREACH (common, common_rows) {
		struct option_row row = *common;

		if (row_for(&rows, row.letter))
			row.letter = 0;
		VEC_MUST_ADD(&rows, row);
	}
	return rows;
}

bool options_have(const struct option_table *table, const char *name)
{
	SCOPED(rows) rows = rows_of(table);

	return row_among(table, rows.items, rows.count, name);
}

/* A value such as "[TYPE:]N" or "[B:]SIG[@S]" is required: only a part of it is optional. */
static int argument_kind(const struct option_row *row)
{
	if (!row->value)
		return no_argument;

	int depth = 0;
	const char *at = row->value;

	do
		depth += (*at == '[') - (*at == ']');
	while (*++at && depth > 0);
	return row->value[0] == '[' && !*at ? optional_argument : required_argument;
}

static void put_help_row(struct buffer *out, const struct option_row *row)
{
	size_t start = out->size;

	if (row->letter)
		buffer_printf(out, "  -%c%s", row->letter, row->name ? ", " : "");
	else
		buffer_puts(out, "      ");
	if (row->name)
		buffer_printf(out, "--%s", row->name);
	if (argument_kind(row) == optional_argument)
		buffer_printf(out, "[=%s", row->value + 1);
	else if (row->value)
		buffer_printf(out, "%c%s", row->name ? '=' : ' ', row->value);
	if (out->size - start >= HELP_COLUMN - 1) {
		buffer_putc(out, '\n');
		start = out->size;
	}
	buffer_repeat(out, ' ', HELP_COLUMN - (out->size - start));
	buffer_printf(out, "%s\n", row->help);
}

void options_print_help(const struct option_table *table)
{
	SCOPED(rows) rows = rows_of(table);
	SCOPED(buffer) out = { 0 };

	buffer_printf(&out, "Usage: %s [OPTION...]%s%s\n%s\n\n", cli_name,
		      table->operands ? " " : "", text_or(table->operands, ""), table->summary);
	VEC_FOREACH (row, &rows)
		if (row->help)
			put_help_row(&out, row);
	if (table->more_help)
		buffer_printf(&out, "\n%s", table->more_help);
	cli_print(&out);
}

/* Tools read the second word as Slurm's version, so Spur's own goes to a terminal alone. */
void options_print_version(void)
{
	printf("slurm %d.%02d.%d\n", SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER),
	       SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER),
	       SLURM_VERSION_MICRO(SLURM_VERSION_NUMBER));
	cli_hint("this is Spur %s", spur_version());
}

static _Noreturn void apply_common(const struct option_table *table, const struct option_row *row)
{
	if (text_equal(row->name, "version"))
		options_print_version();
	else
		options_print_help(table);
	_exit(cli_finish(0));
}

static int refuse_usage(const struct rows *rows, const char *word)
{
	AUTO_FREE char *name = MUST(strndup(word, strcspn(word, "=")));
	struct spelling spelling = { .word = name + strspn(name, "-") };

	VEC_FOREACH (row, rows)
		if (row->name && row->help && text_after(name, "--"))
			spelling_offer(&spelling, row->name);
	if (spelling.best && !text_equal(spelling.best, spelling.word))
		cli_hint("did you mean --%s?", spelling.best);
	cli_complain("Try \"%s --help\" for more information", cli_name);
	return OPTIONS_BAD_USAGE;
}

static int apply_row(const struct option_table *table, const struct option_row *row,
		     const char *value, void *settings)
{
	if (row->apply(settings, row, value) < 0)
		return OPTIONS_BAD_VALUE;
	if (table->applied)
		table->applied(settings, row, value);
	return 0;
}

int options_parse(const struct option_table *table, int argc, char **argv, void *settings)
{
	SCOPED(rows) rows = rows_of(table);
	SCOPED_VEC(struct option) longs = { 0 };
	SCOPED(buffer) letters = { 0 };

	buffer_puts(&letters, table->stop_at_operand ? "+" : "");
	VEC_FOREACH (row, &rows) {
		/* Rows with one letter are one option, so a prefix of both is not ambiguous. */
		const struct option_row *first = row->letter ? row_for(&rows, row->letter) : row;
		int code = FIRST_LONG_CODE + (int)(first - rows.items);

		if (row->name)
			VEC_MUST_ADD(&longs,
				     (struct option){ row->name, argument_kind(row), NULL, code });
		if (row->letter)
			buffer_printf(&letters, "%c%.*s", row->letter, argument_kind(row), "::");
	}
	MUST(VEC_PUSH(&longs));

	/* getopt_long words its own complaints, as it does for Slurm, under argv[0]. */
	argv[0] = (char *)cli_name;
	optind = 0;
	for (int code;
	     (code = getopt_long(argc, argv, buffer_text(&letters), longs.items, NULL)) != -1;) {
		const struct option_row *row = code == '?' ? NULL : row_for(&rows, code);

		if (!row)
			return refuse_usage(&rows, argv[optind - 1]);
		if (!row->apply)
			apply_common(table, row);
		if (apply_row(table, row, optarg, settings) < 0)
			return OPTIONS_BAD_VALUE;
	}
	return optind;
}

int options_apply(const struct option_table *table, const char *name, const char *value,
		  void *settings)
{
	return apply_row(table, row_named(table, name), value, settings);
}

static bool is_switched_on(const char *value)
{
	return !*value || strcasecmp(value, "yes") == 0 || strtol(value, NULL, 10) != 0;
}

static int apply_variable(const struct option_table *table, const struct option_row *row,
			  const char *variable, void *settings)
{
	const char *value = getenv(variable);

	if (!value || (!row->value && table->variables_are_switches && !is_switched_on(value)))
		return 0;
	if (apply_row(table, row, row->value ? value : NULL, settings) == 0)
		return 0;
	cli_hint("that value comes from $%s", variable);
	return OPTIONS_BAD_VALUE;
}

int options_apply_variable(const struct option_table *table, const char *name, const char *variable,
			   void *settings)
{
	return apply_variable(table, row_named(table, name), variable, settings);
}

int options_apply_environment(const struct option_table *table, void *settings)
{
	SCOPED(rows) rows = rows_of(table);

	VEC_FOREACH (row, &rows) {
		char name[64];

		if (!row->variable)
			continue;
		snprintf(name, sizeof(name), "%s%s", table->variable_prefix, row->variable);
		if (apply_variable(table, row, name, settings) < 0)
			return OPTIONS_BAD_VALUE;
	}
	return 0;
}
