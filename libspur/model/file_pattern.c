#include "model/file_pattern.h"

#include <ctype.h>
#include <slurm/slurm.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/text.h"

enum { WIDEST_PADDING = 10 };

static bool put_number(struct buffer *out, int width, uint32_t number)
{
	buffer_printf(out, "%0*u", width, number);
	return true;
}

static bool put_until(struct buffer *out, const char *text, const char *stops)
{
	if (text)
		buffer_append(out, text, strcspn(text, stops));
	return text != NULL;
}

/* False, with nothing appended, if the symbol has no value. */
static bool put_symbol(struct buffer *out, char symbol, int width,
		       const struct pattern_values *values)
{
	bool in_script = values->step_id == SLURM_BATCH_SCRIPT;

	switch (symbol) {
	case '%':
		return put_until(out, "%", "");
	case 'A':
		return put_number(out, width, values->array_id ? values->array_id : values->job_id);
	case 'a':
		return put_number(out, width, values->array_index);
	case 'b':
		return put_number(out, width, values->array_index % 10);
	case 'J':
		put_number(out, width, values->job_id);
		if (!in_script)
			buffer_printf(out, ".%u", values->step_id);
		return true;
	case 'j':
		return put_number(out, width, values->job_id);
	case 'N':
		return put_until(out, values->node_name, ".");
	case 'n':
		return put_number(out, width, values->node_index);
	case 'r':
		return put_number(out, width, values->restart_count);
	case 's':
		return in_script ? put_until(out, "batch", "") :
				   put_number(out, width, values->step_id);
	case 't':
		return put_number(out, width, values->task_index);
	case 'u':
		return put_until(out, values->user_name, "");
	case 'x':
		return put_until(out, values->job_name, "");
	default:
		return false;
	}
}

static void put_expanded(struct buffer *out, const char *text, const struct pattern_values *values)
{
	while (*text) {
		const char *symbol = text + 1;
		int width = 0;

		for (; *text == '%' && isdigit((unsigned char)*symbol); symbol++)
			width = MIN(width * 10 + *symbol - '0', WIDEST_PADDING);
		if (*text == '%' && put_symbol(out, *symbol, width, values))
			text = symbol + 1;
		else
			buffer_putc(out, *text++);
	}
}

static void put_unquoted(struct buffer *out, const char *text)
{
	for (; *text; text++) {
		if (*text == '\\' && !*++text)
			break;
		buffer_putc(out, *text);
	}
}

char *file_pattern_expand(const char *pattern, const char *work_dir,
			  const struct pattern_values *values)
{
	SCOPED(buffer) out = { 0 };

	if (pattern[0] != '/') {
		buffer_puts(&out, text_or(work_dir, "/"));
		if (out.size && out.data[out.size - 1] != '/')
			buffer_putc(&out, '/');
	}
	if (strchr(pattern, '\\'))
		put_unquoted(&out, pattern);
	else
		put_expanded(&out, pattern, values);
	return buffer_take_text(&out);
}
