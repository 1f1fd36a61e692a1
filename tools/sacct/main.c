#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/json_document.h"
#include "common/shared_options.h"
#include "sacct/sacct.h"

enum { OWN_LIMIT = 100 };

#define OWN_FORMAT "JobID,JobName%20,User,Account,Partition,State%13,Elapsed,NNodes,ExitCode"
#define OWN_LONG_FORMAT                                                                            \
	OWN_FORMAT ",DerivedExitCode,Start,End,Timelimit,PreemptedBy,PreemptMode,PreemptQOS,Reason"
#define USUAL_FORMAT "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode"
#define LONG_FORMAT                                                                                \
	"JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,"        \
	"MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,"         \
	"MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AllocCPUS,Elapsed,State,ExitCode,"             \
	"AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,ConsumedEnergy,"              \
	"MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,"                    \
	"MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,"         \
	"TRESUsageInMax,TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,"                     \
	"TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutMax,"                    \
	"TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot"

static int add_brief(void *settings, const struct option_row *row, const char *value)
{
	return wanted_add(settings, row, "JobID,State,ExitCode");
}

static int add_long(void *settings, const struct option_row *row, const char *value)
{
	bool is_own = ((struct sacct *)settings)->sheet.plain_ends;

	return wanted_add(settings, row, is_own ? OWN_LONG_FORMAT : LONG_FORMAT);
}

static int add_users(void *settings, const struct option_row *row, const char *value)
{
	if (!text_equal(value, "-1"))
		return wanted_add(settings, row, value);
	((struct sacct *)settings)->all_users = true;
	return 0;
}

static int set_steps(void *settings, const struct option_row *row, const char *value)
{
	((struct sacct *)settings)->no_steps = false;
	return 0;
}

static int set_unit(void *settings, const struct option_row *row, const char *value)
{
	const char *unit = strlen(value) == 1 ? strcasestr("KMGTP", value) : NULL;

	if (!unit)
		return cli_error("Invalid unit type '%s'. Possible options are 'KMGTP'", value);
	((struct sacct *)settings)->sheet.unit = *unit;
	return 0;
}

static int set_limit(void *settings, const struct option_row *row, const char *value)
{
	uint64_t limit;

	if (!text_to_number(value, INT32_MAX, &limit))
		return cli_error("--limit=%s is not a number of jobs", value);
	((struct sacct *)settings)->limit = limit;
	return 0;
}

static int refuse(void *settings, const struct option_row *row, const char *value)
{
	return cli_error("--%s is not supported: %s", row->name, (const char *)row->data);
}

/* clang-format off */
#define AT(member)     .offset = offsetof(struct sacct, member)
#define FLAG(member)   option_set_flag, AT(member)
#define LISTED(member) wanted_add, AT(wanted.lists.member)
#define WANTED(member) option_set_text, AT(wanted.member)
#define REFUSED(why)   NULL, refuse, .data = why

static const struct option_row option_rows[] = {
	{ "jobs", 'j', "IDS", "only these jobs or steps: 12, 12_[3-5] or 12.0", LISTED(jobs) },
	{ "user", 'u', "USERS", "only these users' jobs", add_users, AT(wanted.lists.users) },
	{ "allusers", 'a', NULL, "every user's jobs, and not only your own", FLAG(all_users) },
	{ "starttime", 'S', "TIME", "leave out jobs that had ended by then", WANTED(start) },
	{ "endtime", 'E', "TIME", "leave out jobs that came later", WANTED(end) },
	{ "state", 's', "STATES", "only jobs in these states", LISTED(states) },
	{ "reason", 'R', "REASONS", "only runs that ended for these reasons", LISTED(reasons) },
	{ "name", 0, "NAMES", "only jobs with these names", LISTED(names) },
	{ "accounts", 'A', "NAMES", "only jobs of these accounts", LISTED(accounts) },
	{ "partition", 'r', "NAMES", "only jobs in these partitions", LISTED(partitions) },
	{ "qos", 'q', "NAMES", "only jobs with these QOS", LISTED(qos) },
	{ "group", 'g', "GROUPS", "only these groups' jobs", LISTED(groups) },
	{ "associations", 'x', "IDS", "only jobs of these associations", LISTED(associations) },
	{ "wckeys", 'W', "NAMES", "only jobs with these wckeys", LISTED(wckeys) },
	{ "constraints", 'C', "FEATURES", "only jobs that asked for all of these", LISTED(constraints) },
	{ "nodelist", 'N', "NODES", "only jobs that ran on any of these", LISTED(nodes) },
	{ "nnodes", 'i', "MIN[-MAX]", "only jobs with so many nodes", WANTED(node_count) },
	{ "ncpus", 'I', "MIN[-MAX]", "only jobs with so many CPUs", WANTED(cpus) },
	{ "timelimit-min", 'k', "TIME", "only jobs with this limit, or from it to -K",
	  WANTED(least_time) },
	{ "timelimit-max", 'K', "TIME", "only jobs with at most this limit", WANTED(most_time) },
	{ "duplicates", 'D', NULL, "list every run of a job that was requeued", FLAG(every_run) },
	{ "allocations", 'X', NULL, "leave out steps", FLAG(no_steps) },
	{ "steps", 0, NULL, "list steps too", .apply = set_steps },
	{ "array", 0, NULL, "give each waiting array task a line", FLAG(splits_arrays) },
	{ "limit", 0, "COUNT", "only the newest jobs; 0 for all", .apply = set_limit },
	{ "truncate", 'T', NULL, "cut starts and ends to the window", FLAG(truncates) },
	{ "format", 'o', "FIELDS", "choose columns: NAME[%[-]WIDTH],...", wanted_add, AT(format) },
	{ "batch-script", 'B', NULL, "print the scripts of the jobs that -j names", FLAG(shows_scripts) },
	{ "env-vars", 0, NULL, "print their environments", FLAG(shows_environments) },
	{ "helpformat", 'e', NULL, "list the fields", .apply = stint_columns_list },
	{ "brief", 'b', NULL, "show only the id, state and exit code", add_brief, AT(format) },
	{ "long", 'l', NULL, "show more columns", add_long, AT(format) },
	RULED_OPTIONS,
	{ "delimiter", 0, "TEXT", "use this in place of |", option_set_text, AT(delimiter) },
	{ "units", 0, "UNIT", "show sizes in K, M, G, T or P", .apply = set_unit },
	{ "noconvert", 0, NULL, "keep sizes in their smallest unit", FLAG(sheet.keeps_units) },
	{ "expand-patterns", 0, NULL, "fill in %j and the like in StdOut and its kin",
	  FLAG(sheet.expands_patterns) },
	{ "json", 0, "[" JSON_SCHEMA "]", "print JSON", option_set_json, AT(as_json) },
	{ "clusters", 'M', "NAME", "name this cluster, or all", .apply = option_check_clusters },
	{ "verbose", 'v', NULL, "show the window", FLAG(is_verbose) },

	{ "uid", 'u', "USERS", NULL, add_users, AT(wanted.lists.users) },
	{ "gid", 'g', "GROUPS", NULL, LISTED(groups) },
	{ "fields", 'o', "FIELDS", NULL, wanted_add, AT(format) },
	{ "cluster", 'M', "NAME", .apply = option_check_clusters },
	{ "allclusters", 'L', .apply = option_accept },
	{ "local", .apply = option_accept },
	{ "federation", .apply = option_accept },
	{ "use-local-uid", .apply = option_accept },
	{ "whole-hetjob", 0, "[yes|no]", .apply = option_accept },
	{ "yaml", 0, "[PARSER]", .apply = option_refuse_yaml },
	{ "flags", 'F', "FLAGS", REFUSED("history does not say which scheduler started a job") },
	{ "completion", 'c', NULL, REFUSED("there is no log of completions") },
	{ "file", 'f', "FILE", REFUSED("there is no log of completions") },
};
/* clang-format on */

static const struct option_table options = {
	option_rows,
	ARRAY_SIZE(option_rows),
	.summary = "List jobs and their steps, ended or not. Lists take commas.",
};

static int prepare_sheet(struct sacct *sacct, const struct dialect *dialect)
{
	const char *usual = dialect->history_own_columns ? OWN_FORMAT : USUAL_FORMAT;

	if (sacct->delimiter && sacct->sheet.ruled.delimiter)
		sacct->sheet.ruled.delimiter = sacct->delimiter;
	return stint_columns_parse(
		&sacct->sheet, text_or(sacct->format.data, text_or(getenv("SACCT_FORMAT"), usual)));
}

static int check_window(const struct sacct *sacct)
{
	const spur_history_filter_t *filter = &sacct->wanted.filter;
	SCOPED(buffer) start = { 0 }, end = { 0 };

	date_put(&start, filter->start_time);
	date_put(&end, filter->end_time ?: time(NULL));
	if (filter->end_time && filter->start_time > filter->end_time)
		return cli_error("Start time (%s) requested is after end time (%s).", start.data,
				 end.data);
	if (sacct->is_verbose)
		cli_note("Jobs in the time window from %s to %s",
			 filter->start_time ? start.data : "Epoch 0", end.data);
	return 0;
}

static int prepare_filter(struct sacct *sacct, const struct dialect *dialect)
{
	struct wanted *wanted = &sacct->wanted;
	spur_history_filter_t *filter = &wanted->filter;
	struct buffer *users = &wanted->lists.users;

	if (sacct->all_users)
		buffer_clear(users);
	else if (!users->size && !wanted->lists.jobs.size && getuid() != 0)
		buffer_printf(users, "%u", getuid());
	if (wanted_parse(wanted) < 0)
		return -1;
	VEC_FOREACH (job, &wanted->jobs)
		if (sacct->no_steps)
			*strchrnul(*job, '.') = '\0';
	filter->flags = (sacct->no_steps ? SPUR_HISTORY_NO_STEPS : 0) |
			(sacct->every_run ? SPUR_HISTORY_EVERY_RUN : 0) |
			(sacct->truncates ? SPUR_HISTORY_TRUNCATE : 0);
	if (!dialect->history_newest)
		history_take_slurm_window(filter);
	return check_window(sacct);
}

static void sacct_clear(struct sacct *sacct)
{
	ruled_clear(&sacct->sheet.ruled);
	wanted_clear(&sacct->wanted);
	buffer_clear(&sacct->format);
}

static int run(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(sacct) sacct = {
		.sheet = { .columns = &history_columns,
			   .plain_ends = dialect->history_own_columns },
		.no_steps = dialect->history_own_columns,
		.limit = dialect->history_newest ? OWN_LIMIT : 0,
	};
	int next = options_parse(&options, argc, argv, &sacct);

	if (next >= 0 && next < argc) {
		cli_error("Unknown arguments: %s", argv[next]);
		cli_hint("jobs are chosen with -j, as in `%s -j 12,13`", cli_name);
	}
	return next != argc || prepare_sheet(&sacct, dialect) < 0 ||
	       prepare_filter(&sacct, dialect) < 0 ||
	       (sacct.shows_scripts || sacct.shows_environments ? texts_print :
								  runs_print)(&sacct) < 0;
}
DEFINE_COMMAND(history, .slurm_name = "sacct", .summary = "list past and present jobs", .run = run);
