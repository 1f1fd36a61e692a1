#include "common/columns_ruled.h"

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"

int ruled_set_parsable(void *settings, const struct option_row *row, const char *value)
{
	struct ruled *ruled = settings;

	ruled->delimiter = text_or(ruled->delimiter, "|");
	ruled->ends_with_delimiter = row->letter == 'p';
	return 0;
}

static const struct column *find_column(const struct column_table *table, const char *name)
{
	const struct column *column = columns_find_name(table, name);

	for (; table; table = table->base)
		for (size_t i = 0; !column && *name && i < table->count; i++)
			if (table->columns[i].name &&
			    text_after_nocase(table->columns[i].name, name))
				column = &table->columns[i];
	return column;
}

static int add_column(struct ruled *ruled, const struct column_table *table, char *item)
{
	const char *name = strsep(&item, "%");
	const struct column *column = find_column(table, name);
	uint64_t width = 0;

	if (!column) {
		cli_error("Invalid field requested: \"%s\"", name);
		/* A script sees only what Slurm prints. */
		return isatty(STDERR_FILENO) ? columns_offer_names(table, name) : -1;
	}
	if (item && !text_to_number(item + (*item == '-'), LAYOUT_MAX_WIDTH, &width))
		return cli_error("the width of %s must be a number up to %d", name,
				 LAYOUT_MAX_WIDTH);
	VEC_MUST_ADD(&ruled->layout.parts,
		     (struct layout_part){ column,
					   .width = width ? width : (size_t)abs(column->width),
					   .to_right = width ? *item != '-' : column->width > 0 });
	return 0;
}

int ruled_parse(struct ruled *ruled, const struct column_table *table, const char *format)
{
	SCOPED(strings) items = { 0 };

	must_succeed(strings_split(&items, format, ", "));
	VEC_FOREACH (item, &items)
		if (add_column(ruled, table, *item) < 0)
			return -1;
	return 0;
}

/* Finishes the value that begins at `start`. */
static void end_value(struct buffer *out, size_t start, const struct ruled *ruled,
		      const struct layout_part *part)
{
	bool is_last = part == &ruled->layout.parts.items[ruled->layout.parts.count - 1];
	size_t length = value_trim(out, start, SIZE_MAX);

	if (ruled->delimiter) {
		buffer_puts(out, !is_last || ruled->ends_with_delimiter ? ruled->delimiter : "");
		return;
	}
	if (length > part->width && part->width) {
		value_trim(out, start, part->width - 1);
		buffer_putc(out, '+');
	}
	value_place(out, start, part, false);
	buffer_putc(out, ' ');
}

void ruled_put_titles(struct buffer *out, const struct ruled *ruled)
{
	if (ruled->no_header)
		return;
	VEC_FOREACH (part, &ruled->layout.parts) {
		size_t start = out->size;

		buffer_puts(out, part->column->title);
		if (!ruled->delimiter && part->width)
			value_trim(out, start, part->width);
		end_value(out, start, ruled, part);
	}
	buffer_putc(out, '\n');
	if (ruled->delimiter)
		return;
	VEC_FOREACH (part, &ruled->layout.parts) {
		buffer_repeat(out, '-', part->width);
		buffer_putc(out, ' ');
	}
	buffer_putc(out, '\n');
}

void ruled_put_row(struct buffer *out, const struct ruled *ruled, const void *row)
{
	VEC_FOREACH (part, &ruled->layout.parts) {
		size_t start = out->size;

		part->column->put(out, row, part->column);
		end_value(out, start, ruled, part);
	}
	buffer_putc(out, '\n');
}

void ruled_clear(struct ruled *ruled)
{
	layout_clear(&ruled->layout);
}
