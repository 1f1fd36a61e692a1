/* --batch-script and --env-vars. */
#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "sacct/sacct.h"

enum { RULE_WIDTH = 80 };

/* A file or a pipe gets the text as it is, so that a script can be run again. */
static void put_text(struct buffer *out, const char *text)
{
	if (!isatty(STDOUT_FILENO)) {
		buffer_puts(out, text);
		return;
	}

	AUTO_FREE char *copy = must_strdup(text);

	for (char *line, *rest = copy; (line = strsep(&rest, "\n"));) {
		text_put_escaped(out, line);
		buffer_puts(out, rest ? "\n" : "");
	}
}

static int print_text(const spur_run_t *run, void *context)
{
	const struct sacct *sacct = context;
	SCOPED(buffer) out = { 0 };

	buffer_puts(&out, sacct->shows_scripts ? "Batch Script for " : "Environment used for ");
	if (run->array_tasks)
		buffer_printf(&out, "%u_[%s]", run->array_id, run->array_tasks);
	else if (run->array_id)
		buffer_printf(&out, "%u_%u", run->array_id, run->array_index);
	else
		buffer_printf(&out, "%u", run->job_id);
	buffer_puts(&out, sacct->shows_scripts ? "\n" : " (must be batch to display)\n");
	buffer_repeat(&out, '-', RULE_WIDTH);
	buffer_putc(&out, '\n');
	put_text(&out, text_or(sacct->shows_scripts ? run->script : run->environment, "NONE\n"));
	buffer_putc(&out, '\n');
	cli_print(&out);
	return 0;
}

int texts_print(const struct sacct *sacct)
{
	spur_history_filter_t filter = sacct->wanted.filter;

	if (sacct->shows_scripts && sacct->shows_environments)
		return cli_error("Options --batch-script and --env-vars are mutually exclusive");
	if (!filter.job_count)
		return cli_error("name the jobs whose %s you want with -j",
				 sacct->shows_scripts ? "scripts" : "environments");
	filter.flags |= SPUR_HISTORY_NO_STEPS |
			(sacct->shows_scripts ? SPUR_HISTORY_SCRIPT : SPUR_HISTORY_ENVIRONMENT);
	return spur_walk_history(&filter, print_text, (void *)sacct) < 0 ? history_failure() : 0;
}
