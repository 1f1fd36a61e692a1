#include "sbatch/script_options.h"

#include <strings.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "sbatch/directives.h"
#include "sbatch/foreign.h"
#include "sbatch/hints.h"

static int collect(struct job_options *options, const struct script *script,
		   const struct directive_kind *kind, struct directives *directives)
{
	struct error err;

	if (directives_collect(directives, kind, script->text.data, &err) == 0)
		return 0;
	if (!err.in_slurm)
		return cli_error("%s:%u: %s", script->name, directives->fault_line, err.text);
	cli_note("fatal: %s: line %u: %s", script->name, directives->fault_line, err.text);
	options->exit_status = 1;
	return -1;
}

static void complain_of_old_marker(const struct script *script)
{
	struct line line = { .text = script->text.data };

	while (line_advance(&line) && !line_is_command(&line)) {
		if (text_after(line.text, "#SLURM")) {
			cli_error("Change from #SLURM to #SBATCH in your script and verify the "
				  "options are valid in sbatch");
			return;
		}
	}
}

static int refuse_stray_word(struct job_options *options, const struct script *script,
			     const char *word, unsigned line)
{
	if (strcasecmp(word, "hetjob") == 0 || strcasecmp(word, "packjob") == 0)
		return job_options_fail(options, "%s:%u: heterogeneous jobs are not supported",
					script->name, line);
	cli_error("Invalid directive found in batch script: %s", word);
	cli_hint("%s:%u: put no blank beside =, and quote a value that holds one", script->name,
		 line);
	return -1;
}

static int apply_words(struct job_options *options, const struct script *script,
		       const struct directives *directives)
{
	int count = (int)directives->words.count;
	AUTO_FREE char **argv = MUST_NEW_ARRAY(char *, count + 2);

	for (int i = 0; i < count; i++)
		argv[i + 1] = job_options_keep(options, strdup(directives->words.items[i]));

	int stray = job_options_read_words(options, FROM_SCRIPT, count + 1, argv);

	if (stray > count)
		return 0;
	if (stray > 0)
		return refuse_stray_word(options, script, argv[stray],
					 directives->lines.items[stray - 1]);

	unsigned line = directives->lines.items[MAX(optind, 2) - 2];

	/* Scripts know getopt's two lines by heart, so nothing may follow those. */
	if (stray == OPTIONS_BAD_USAGE)
		cli_hint("%s:%u: the fault is in this directive", script->name, line);
	else
		cli_error("%s:%u: the fault is in this directive", script->name, line);
	return -1;
}

int script_options_read(struct job_options *options, const struct script *script)
{
	SCOPED(directives) directives = { 0 };

	if (collect(options, script, &sbatch_directives, &directives) < 0)
		return -1;
	complain_of_old_marker(script);
	if (!options->quiet)
		hints_print(script, &directives);
	return directives.words.count ? apply_words(options, script, &directives) : 0;
}

static int read_foreign(struct job_options *options, const struct script *script,
			const struct foreign_scheduler *scheduler)
{
	SCOPED(directives) directives = { 0 };

	if (collect(options, script, scheduler->kind, &directives) < 0)
		return -1;
	if (foreign_apply(scheduler, options, &directives) == 0)
		return 0;
	return cli_error("%s:%u: change this %s line, or skip them all with --ignore-pbs",
			 script->name, directives.fault_line, scheduler->kind->markers[0]);
}

int script_options_read_foreign(struct job_options *options, const struct script *script)
{
	if (read_foreign(options, script, &foreign_bsub) < 0)
		return -1;
	return read_foreign(options, script, &foreign_pbs);
}
