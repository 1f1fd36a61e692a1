#include <inttypes.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/shared_options.h"
#include "sreport/sreport.h"

enum { USUAL_TOP_COUNT = 10, RULE_WIDTH = 80 };

/* The first is the default. */
static const struct time_format time_formats[] = {
	{ "Minutes", "Minutes", MINUTE_S },
	{ "Seconds", "Seconds", 1 },
	{ "Hours", "Hours", HOUR_S },
	{ "Percent", "Percentage of Total", 0, true },
	{ "SecPer", "Seconds/Percentage of Total", 1, true },
	{ "MinPer", "Minutes/Percentage of Total", MINUTE_S, true },
	{ "HourPer", "Hours/Percentage of Total", HOUR_S, true },
};

/* The format is `names`, then TresName if -T was given, and then `figures`. */
static const struct report {
	const char *kind, *name, *title, *names, *figures;
	unsigned grouping;
	report_writer *write;
} reports[] = {
	{ "cluster", "AccountUtilizationByUser", "Cluster/Account/User Utilization",
	  "Cluster,Account,Login,Proper", "Used", BY_ACCOUNT | BY_USER, write_accounts },
	{ "cluster", "Utilization", "Cluster Utilization", "Cluster",
	  "Allocated,Down,PlannedDown,Idle,Planned,Reported", 0, write_utilization },
	{ "cluster", "UserUtilizationByAccount", "Cluster/User/Account Utilization",
	  "Cluster,Login,Proper,Account", "Used", BY_ACCOUNT | BY_USER, write_users },
	{ "cluster", "UserUtilizationByWCKey", "Cluster/User/WCKey Utilization",
	  "Cluster,Login,Proper,WCKey", "Used", BY_WCKEY | BY_USER, write_users },
	{ "cluster", "WCKeyUtilizationByUser", "Cluster/WCKey/User Utilization",
	  "Cluster,WCKey,Login,Proper", "Used", BY_WCKEY | BY_USER, write_wckeys },
	{ "job", "SizesByAccount", "Job Sizes", "Cluster,Account", NULL, BY_SIZE | BY_ACCOUNT,
	  write_sizes },
	{ "job", "SizesByAccountAndWCKey", "Job Sizes", "Cluster,Account%20", NULL,
	  BY_SIZE | BY_ACCOUNT | BY_WCKEY, write_sizes },
	{ "job", "SizesByWCKey", "Job Sizes by Wckey", "Cluster,WCKey", NULL, BY_SIZE | BY_WCKEY,
	  write_sizes },
	{ "user", "TopUsage", NULL, "Cluster,Login,Proper,Account", "Used", BY_ACCOUNT | BY_USER,
	  write_top_users },
};

static int set_time_format(void *settings, const struct option_row *row, const char *value)
{
	ARRAY_FOREACH (format, time_formats) {
		if (*value && text_after_nocase(format->name, value)) {
			((struct sreport *)settings)->time_format = format;
			return 0;
		}
	}
	return cli_error("unknown time format %s: see --help", value);
}

static int set_top_count(void *settings, const struct option_row *row, const char *value)
{
	if (!text_to_number(value, UINT32_MAX, option_member(settings, row)))
		return cli_error("TopCount=%s is not a number", value);
	return 0;
}

/* clang-format off */
#define AT(member)     .offset = offsetof(struct sreport, member)
#define FLAG(member)   .apply = option_set_flag, AT(member)
#define LISTED(member) .value = "LIST", .apply = wanted_add, AT(member)

static const struct option_row option_rows[] = {
	{ "time", 't', "FORMAT", "Seconds, Minutes, Hours, Percent, SecPer, MinPer or HourPer",
	  .apply = set_time_format },
	{ "tres", 'T', "NAMES", "report these resources, or ALL, in place of CPUs", option_set_text,
	  AT(tres_list), .variable = "TRES" },
	RULED_OPTIONS,
	{ "cluster", 'M', "NAME", "name this cluster, or all", .apply = option_check_clusters },
	{ "all_clusters", 'a', .apply = option_accept },
	{ "federation", .apply = option_accept },
	{ "local", .apply = option_accept },
	{ "quiet", 'Q', .apply = option_accept },
	{ "verbose", 'v', .apply = option_accept },
};

/* What may follow a report's name. Each may be cut short, and then means the first that fits. */
static const struct option_row word_rows[] = {
	{ "Accounts", LISTED(accounts) },
	{ "AcctAsParent", FLAG(accounts_are_parents) },
	{ "All_Clusters", .apply = option_accept },
	{ "Clusters", .value = "NAME", .apply = option_check_clusters },
	{ "End", .value = "TIME", .apply = option_set_text, AT(wanted.end) },
	{ "Format", LISTED(format) },
	{ "FlatView", FLAG(is_flat) },
	{ "GID", LISTED(wanted.lists.groups) },
	{ "Group", FLAG(joins_accounts) },
	{ "Grouping", LISTED(sizes) },
	{ "Jobs", LISTED(wanted.lists.jobs) },
	{ "Nodes", LISTED(wanted.lists.nodes) },
	{ "Partitions", LISTED(wanted.lists.partitions) },
	{ "PrintJobCount", FLAG(counts_jobs) },
	{ "Start", .value = "TIME", .apply = option_set_text, AT(wanted.start) },
	{ "TopCount", .value = "COUNT", .apply = set_top_count, AT(top_count) },
	{ "Tree", FLAG(as_tree) },
	{ "Users", LISTED(wanted.lists.users) },
	{ "WCKeys", LISTED(wanted.lists.wckeys) },
};
/* clang-format on */

static const struct option_table options = {
	option_rows,
	ARRAY_SIZE(option_rows),
	.operands = "KIND REPORT [Start=TIME] [End=TIME] [KEY=VALUE...]",
	.summary = "Add up what jobs have used in a period, by default yesterday.",
	.more_help = "Reports:\n"
		     "  cluster  Utilization, AccountUtilizationByUser, UserUtilizationByAccount,\n"
		     "           UserUtilizationByWCKey, WCKeyUtilizationByUser\n"
		     "  job      SizesByAccount, SizesByAccountAndWCKey, SizesByWCKey\n"
		     "  user     TopUsage\n",
	.variable_prefix = "SREPORT_",
};

static const struct report *find_report(int count, char **words)
{
	ARRAY_FOREACH (report, reports)
		if (count >= 2 && *words[0] && *words[1] &&
		    text_after_nocase(report->kind, words[0]) &&
		    text_after_nocase(report->name, words[1]))
			return report;
	if (count && *words[0] && text_after_nocase("reservation", words[0]))
		cli_error("reservation reports are not supported: history keeps no reservations");
	else
		cli_error("expected a report, such as `cluster Utilization`: see --help");
	return NULL;
}

static int apply_word(struct sreport *sreport, char *word)
{
	const char *key = strsep(&word, "=");

	ARRAY_FOREACH (row, word_rows)
		if (*key && text_after_nocase(row->name, key) && !row->value == !word)
			return row->apply(sreport, row, word);
	return cli_error("Unknown condition: %s%s", key, word ? "=" : "");
}

/* Yesterday, unless it starts today. Time that has not come yet was not idle. */
static int choose_period(spur_history_filter_t *filter)
{
	time_t now = time(NULL), today = midnight_of(now, 0);

	filter->start_time = filter->start_time ?: midnight_of(now, 1);
	filter->end_time = MIN(now, filter->end_time ?: filter->start_time < today ? today : now);
	filter->flags = SPUR_HISTORY_EVERY_RUN | SPUR_HISTORY_NO_STEPS | SPUR_HISTORY_TRUNCATE |
			SPUR_HISTORY_USAGE;
	return filter->start_time <= filter->end_time ?
		       0 :
		       cli_error("the period ends before it starts");
}

static int choose_columns(struct sreport *sreport, const struct report *report)
{
	AUTO_FREE char *usual = MUST(text_format(
		"%s,%s,%s", report->names, report->figures && sreport->tres_list ? "TresName" : "",
		text_or(report->figures, "")));

	return ruled_parse(&sreport->ruled, report->figures ? &usage_columns : &size_columns,
			   text_or(sreport->format.data, usual));
}

static void put_rule(struct buffer *out)
{
	buffer_repeat(out, '-', RULE_WIDTH);
	buffer_putc(out, '\n');
}

static void put_heading(struct buffer *out, const struct sreport *sreport,
			const struct report *report)
{
	const spur_history_filter_t *filter = &sreport->wanted.filter;

	put_rule(out);
	if (report->title)
		buffer_printf(out, "%s ", report->title);
	else
		buffer_printf(out, "Top %" PRIu64 " Users ", sreport->top_count);
	date_put(out, filter->start_time);
	buffer_puts(out, " - ");
	date_put(out, filter->end_time - 1);
	if (report->grouping)
		buffer_printf(out, " (%ld secs)", (long)(filter->end_time - filter->start_time));
	if (report->figures)
		buffer_printf(out, "\nUsage reported in %s %s\n",
			      sreport->tres_list ? "TRES" : "CPU", sreport->time_format->title);
	else if (sreport->counts_jobs)
		buffer_puts(out, "\nUnits are in number of jobs ran\n");
	else
		buffer_printf(out, "\nTime reported in %s\n", sreport->time_format->title);
	put_rule(out);
}

static int print_report(struct sreport *sreport, const struct report *report)
{
	SCOPED(tallies) tallies = { 0 };
	SCOPED(buffer) out = { 0 };

	sreport->grouping = report->grouping;
	if (sreport->joins_accounts && report->write == write_top_users)
		sreport->grouping &= ~BY_ACCOUNT;
	if (wanted_parse(&sreport->wanted) < 0 || choose_period(&sreport->wanted.filter) < 0 ||
	    choose_columns(sreport, report) < 0 || sreport_survey(sreport) < 0)
		return -1;
	if (!report->figures && sreport->tres.count > 1)
		return cli_error("a job report takes one TRES");
	if (!sreport->ruled.no_header)
		put_heading(&out, sreport, report);
	if (tallies_gather(&tallies, sreport) < 0 || report->write(&out, sreport, &tallies) < 0)
		return -1;
	cli_print(&out);
	return 0;
}

static void sreport_clear(struct sreport *sreport)
{
	ruled_clear(&sreport->ruled);
	wanted_clear(&sreport->wanted);
	buffer_clear(&sreport->format);
	buffer_clear(&sreport->accounts);
	buffer_clear(&sreport->sizes);
	free(sreport->cluster);
	strings_clear(&sreport->tres);
	strings_clear(&sreport->parents);
	strings_clear(&sreport->roots);
}

static int run(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(sreport) sreport = { .time_format = time_formats, .top_count = USUAL_TOP_COUNT };
	int next = options_apply_environment(&options, &sreport) < 0 ?
			   -1 :
			   options_parse(&options, argc, argv, &sreport);
	const struct report *report = next < 0 ? NULL : find_report(argc - next, argv + next);

	if (!report)
		return 1;
	for (next += 2; next < argc; next++)
		if (apply_word(&sreport, argv[next]) < 0)
			return 1;
	return print_report(&sreport, report) < 0;
}
DEFINE_COMMAND(report, .slurm_name = "sreport", .summary = "add up what jobs have used",
	       .run = run);
