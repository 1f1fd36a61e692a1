/* squeue, and `spur queue`. */
#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/id_cache.h"
#include "squeue/squeue.h"

enum { DEFAULT_TASK_LIST_SIZE = 64 };

static int set_me(void *settings, const struct option_row *row, const char *value)
{
	((struct squeue *)settings)->wanted.users = id_cache_user(geteuid());
	return 0;
}

static int set_hide(void *settings, const struct option_row *row, const char *value)
{
	((struct squeue *)settings)->shows_hidden = false;
	return 0;
}

/* The list is optional, so getopt takes the "1" of "-j 1" for an operand. */
static int set_list(void *settings, const struct option_row *row, const char *value)
{
	struct squeue *squeue = settings;
	const char **list = option_member(settings, row);

	*list = value;
	if (!value && squeue->awaiting != &squeue->wanted.jobs)
		squeue->awaiting = list;
	return 0;
}

static int set_steps(void *settings, const struct option_row *row, const char *value)
{
	struct squeue *squeue = settings;

	squeue->lists_steps = true;
	squeue->report.columns = &step_columns;
	return set_list(settings, row, value);
}

/* clang-format off */
#define AT(member)     .offset = offsetof(struct squeue, member)
#define FLAG(member)   option_set_flag, AT(member)
#define WANTED(member) option_set_text, AT(wanted.member)
#define FILTER(member) option_set_text, AT(selection.filter.member)

static const struct option_row option_rows[] = {
	{ "jobs", 'j', "[IDS]", "only these jobs: 12, 12_3 or 12_[3-5]", set_list, AT(wanted.jobs) },
	{ "user", 'u', "USERS", "only these users' jobs", WANTED(users), .variable = "USERS" },
	{ "me", 0, NULL, "only your own jobs", .apply = set_me },
	{ "states", 't', "STATES", "only jobs in these states, or all", WANTED(states),
	  .variable = "STATES" },
	{ "partition", 'p', "NAMES", "only jobs in these partitions", FILTER(partitions),
	  .variable = "PARTITION" },
	{ "name", 'n', "NAMES", "only jobs with these names", FILTER(names), .variable = "NAMES" },
	{ "account", 'A', "NAMES", "only jobs of these accounts", FILTER(accounts),
	  .variable = "ACCOUNT" },
	{ "qos", 'q', "NAMES", "only jobs with these QOS", FILTER(qos), .variable = "QOS" },
	{ "reservation", 'R', "NAMES", "only jobs in these reservations", FILTER(reservations) },
	{ "licenses", 'L', "NAMES", "only jobs that ask for these licenses", FILTER(licenses),
	  .variable = "LICENSES" },
	{ "nodelist", 'w', "NODES", "only jobs on these nodes", WANTED(nodes) },
	{ "all", 'a', NULL, "include hidden partitions", FLAG(shows_hidden), .variable = "ALL" },
	{ "hide", 0, NULL, "leave out hidden partitions", .apply = set_hide },
	{ "steps", 's', "[IDS]", "list steps: all, or such as 12.0", set_steps, AT(steps) },
	{ "start", 0, NULL, "show when and where pending jobs should start", FLAG(by_start) },
	{ "only-job-state", 0, NULL, "show only ids and states", FLAG(states_only) },
	{ "array", 'r', NULL, "give each array task a line", FLAG(splits_arrays),
	  .variable = "ARRAY" },
	{ "priority", 'P', NULL, "list a job once for each of its partitions",
	  FLAG(splits_partitions), .variable = "PRIORITY" },
	{ "noconvert", 0, NULL, "show sizes in megabytes", FLAG(wording.sizes_in_megabytes) },
	{ "expand-patterns", 0, NULL, "fill in %j and the like in STDOUT and its kin",
	  FLAG(wording.expands_patterns) },
	REPORT_OPTIONS,

	{ "users", 'u', "USERS", NULL, WANTED(users) },
	{ "partitions", 'p', "NAMES", NULL, FILTER(partitions) },
	{ "accounts", 'A', "NAMES", NULL, FILTER(accounts) },
	{ "nodes", 'w', "NODES", NULL, WANTED(nodes) },
	{ "array-unique", .apply = FLAG(splits_arrays), .variable = "ARRAY_UNIQUE" },
	{ "sibling", .apply = option_accept },
};
/* clang-format on */

static const struct option_table options = {
	option_rows,
	ARRAY_SIZE(option_rows),
	.summary = "List the jobs that are waiting or running. Lists take commas.",
	.variable_prefix = "SQUEUE_",
};

static int read_arguments(struct squeue *squeue, int argc, char **argv)
{
	if (options_apply_environment(&options, squeue) < 0)
		return -1;

	int next = options_parse(&options, argc, argv, squeue);

	if (next < 0)
		return -1;
	if (next < argc && squeue->awaiting)
		*squeue->awaiting = argv[next++];
	/* Some tools look for Slurm by running squeue with an empty argument. */
	while (next < argc && !*argv[next])
		next++;
	if (next == argc)
		return 0;
	cli_error("Unrecognized option: %s", argv[next]);
	cli_hint("jobs are chosen with -j, as in `%s -j 12,13`", cli_name);
	return -1;
}

/* The format that the options stand for, or NULL if they leave it to the environment. */
static const char *standard_format(const struct squeue *squeue)
{
	if (squeue->lists_steps)
		return "%.15i %.8j %.9P %.8u %.9M %N";
	if (squeue->by_start)
		return "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";
	if (squeue->states_only)
		return "%.18i %.2t";
	return squeue->report.is_long ? "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R" : NULL;
}

static int prepare_report(struct squeue *squeue, const struct dialect *dialect)
{
	struct report *report = &squeue->report;
	const char *format = standard_format(squeue);

	if (!format && !report->letters && !report->names) {
		report->letters = text_or(getenv("SQUEUE_FORMAT"), NULL);
		report->names = report->letters ? NULL : text_or(getenv("SQUEUE_FORMAT2"), NULL);
	}
	report->layout.never_truncates = report->names && dialect->queue_whole_values;
	return report_prepare(report, format ?: "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R",
			      squeue->lists_steps ? "P,i" :
			      squeue->by_start	  ? "S" :
						    "P,t,-p");
}

static int prepare_selection(struct squeue *squeue)
{
	if (squeue->lists_steps && squeue->report.as_json)
		return cli_error("--json does not list steps");
	if (steps_check(squeue->steps) < 0)
		return -1;
	if (squeue->lists_steps)
		squeue->wanted.states = "RUNNING,SUSPENDED,COMPLETING";
	else if (squeue->by_start && !squeue->wanted.states)
		squeue->wanted.states = "PENDING";
	if (squeue->shows_hidden || squeue->steps)
		squeue->selection.filter.show_flags |= SHOW_ALL;
	return selection_parse(&squeue->selection, &squeue->wanted);
}

static size_t task_list_size(void)
{
	const char *text = text_or(getenv("SLURM_BITSTR_LEN"), "");
	uint64_t size;

	return text_to_number(text, INT32_MAX, &size) ? size : DEFAULT_TASK_LIST_SIZE;
}

static void squeue_clear(struct squeue *squeue)
{
	report_clear(&squeue->report);
	selection_clear(&squeue->selection);
}

static int run(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(squeue) squeue = {
		.report.columns = dialect->queue_own_letters ? &job_columns_of_spur : &job_columns,
		.wording.task_list_size = task_list_size(),
	};

	if (read_arguments(&squeue, argc, argv) < 0 || prepare_report(&squeue, dialect) < 0 ||
	    prepare_selection(&squeue) < 0)
		return 1;
	return report_run(&squeue.report, squeue.lists_steps ? steps_print : jobs_print);
}
DEFINE_COMMAND(queue, .slurm_name = "squeue", .summary = "list jobs", .run = run);
