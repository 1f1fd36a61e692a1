#include "sbatch/foreign.h"

#include "base/cleanup.h"
#include "base/text.h"

int foreign_set(struct job_options *options, const char *option, const char *format, ...)
{
	SCOPED(buffer) value = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&value, format, arguments);
	va_end(arguments);
	return job_options_set(options, FROM_SCRIPT, option,
			       job_options_keep(options, buffer_take_text(&value)));
}

int foreign_refuse(struct job_options *options, const struct foreign_row *row, const char *value)
{
	return job_options_fail(options, "%s: \"%s\" is not supported", row->name, value);
}

int foreign_size(struct job_options *options, const struct foreign_row *row, const char *value)
{
	if (text_to_number(value, UINT64_MAX, &(uint64_t){ 0 }))
		return job_options_fail(options, "%s: give %s a unit, such as mb or gb", row->name,
					value);
	return foreign_set(options, row->option, "%s", value);
}

static const struct foreign_row *row_named(const struct foreign_row *row, const char *name)
{
	for (; row->name; row++)
		if (text_equal(row->name, name))
			return row;
	return NULL;
}

int foreign_apply_named(struct job_options *options, const struct foreign_row *rows,
			const char *name, const char *value)
{
	const struct foreign_row *row = row_named(rows, name);

	if (!row)
		return job_options_fail(options, "%s is not supported", name);
	if (!row->is_flag && text_is_empty(value))
		return job_options_fail(options, "%s needs a value", name);
	if (row->translate)
		return row->translate(options, row, value);
	if (!row->option)
		return 0;
	return row->is_flag ? job_options_set(options, FROM_SCRIPT, row->option, NULL) :
			      foreign_set(options, row->option, "%s", value);
}

int foreign_apply(const struct foreign_scheduler *scheduler, struct job_options *options,
		  struct directives *directives)
{
	const uint32_t *lines = directives->lines.items;

	for (uint32_t i = 0; i < directives->words.count; i++) {
		const char *name = directives->words.items[i], *value = NULL;
		const struct foreign_row *row = row_named(scheduler->rows, name);
		char letter[3] = "";

		directives->fault_line = lines[i];
		strncat(letter, name, 2);
		if (row && !row->is_flag && i + 1 < directives->words.count &&
		    lines[i + 1] == lines[i]) {
			value = directives->words.items[++i];
		} else if (!row && (row = row_named(scheduler->rows, letter)) && !row->is_flag &&
			   scheduler->joins_values) {
			value = name + 2;
			name = letter;
		}
		if (foreign_apply_named(options, scheduler->rows, name, value) < 0)
			return -1;
	}
	return 0;
}
