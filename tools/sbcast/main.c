/* sbcast, and `spur copy`: put a file on each node of a job. */
#include <fcntl.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/job_environment.h"
#include "common/step_lookup.h"

struct settings {
	const char *job, *nodes;
	bool force, preserve;
	int verbosity;
};

static int refuse(void *settings, const struct option_row *row, const char *value)
{
	return cli_error("--%s is not supported: %s", row->name, (const char *)row->data);
}

#define SETS(apply_, member) .apply = (apply_), .offset = offsetof(struct settings, member)
static const struct option_row rows[] = {
	{ "force", 'f', NULL, "replace a file that exists", SETS(option_set_flag, force),
	  .variable = "FORCE" },
	{ "jobid", 'j', "JOB[.STEP]", "copy to the nodes of this job or step",
	  SETS(option_set_text, job) },
	{ "nodelist", 'w', "HOSTS", "copy only to these of its nodes",
	  SETS(option_set_text, nodes) },
	{ "preserve", 'p', NULL, "keep the file's mode and times", SETS(option_set_flag, preserve),
	  .variable = "PRESERVE" },
	{ "verbose", 'v', NULL, "say what was copied", SETS(option_count, verbosity) },

	/* These only tune Slurm's way of sending. */
	{ "compress", 'C', "[TYPE]", .apply = option_ignore },
	{ "fanout", 'F', "N", .apply = option_ignore },
	{ "size", 's', "SIZE", .apply = option_ignore },
	{ "timeout", 't', "SECONDS", .apply = option_ignore },
	{ "treewidth", 0, "N", .apply = option_ignore },

	{ "exclude", 0, "PATHS", .apply = refuse, .data = "Spur sends no libraries" },
	{ "no-allocation", 'Z', .apply = refuse, .data = "files go only to the nodes of a job" },
	{ "send-libs", 0, "[yes|no]", .apply = refuse, .data = "Spur sends no libraries" },
};

static const struct option_table table = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "SOURCE DESTINATION",
	.summary = "Copy a file to each node of a job.",
	.variable_prefix = "SBCAST_",
};

/* The caller frees the result. A destination that ends in a slash is a folder for the copy. */
static char *destination_of(const char *source, const char *destination)
{
	AUTO_FREE char *here = *destination == '/' ? NULL : getcwd(NULL, 0);
	bool is_folder = *destination && destination[strlen(destination) - 1] == '/';

	return MUST(text_format("%s%s%s%s", text_or(here, ""), here ? "/" : "", destination,
				is_folder ? basename(source) : ""));
}

static int copy(const struct settings *settings, const char *source, const char *destination)
{
	unsigned flags = (settings->force ? SPUR_BROADCAST_REPLACE : 0) |
			 (settings->preserve ? SPUR_BROADCAST_PRESERVE : 0);
	AUTO_FREE char *path = destination_of(source, destination);
	AUTO_CLOSE int fd = open(source, O_RDONLY | O_CLOEXEC);
	SCOPED(step_lookup) job = { 0 };
	int code;

	if (fd < 0)
		return cli_error("Can't open `%s`: %m", source);
	if ((code = step_look_up(&job, settings->job)) != 0)
		return cli_error("Slurm job %s lookup error: %s", settings->job,
				 slurm_strerror(code));
	allow_many_files();
	if (spur_broadcast_file(&job.id, settings->nodes, fd, path, flags) < 0)
		return cli_error("%s", spur_last_error().text);
	if (settings->verbosity)
		cli_note("copied %s to %s in job %s", source, path, settings->job);
	return 0;
}

static int run_copy(int argc, char **argv, const struct dialect *dialect)
{
	struct settings settings = { .job = getenv("SLURM_JOB_ID") };
	int first = options_apply_environment(&table, &settings) < 0 ?
			    -1 :
			    options_parse(&table, argc, argv, &settings);

	if (first < 0)
		return EXIT_FAILURE;
	if (argc - first != 2)
		return -cli_error("Need two file names, have %d names", argc - first);
	if (text_is_empty(settings.job))
		return -cli_error(
			"Need a job id to run this command.  Run from within a Slurm job or use the --jobid option.");
	return -copy(&settings, argv[first], argv[first + 1]);
}
DEFINE_COMMAND(copy, .slurm_name = "sbcast", .summary = "put a file on each node of a job",
	       .run = run_copy);
