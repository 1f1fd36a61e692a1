/* sinfo, and `spur nodes`. */
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "sinfo/sinfo.h"

static int set_hide(void *settings, const struct option_row *row, const char *value)
{
	((struct sinfo *)settings)->shows_hidden = false;
	return 0;
}

/* clang-format off */
#define FLAG(member) option_set_flag, .offset = offsetof(struct sinfo, member)
#define TEXT(member) option_set_text, .offset = offsetof(struct sinfo, member)

static const struct option_row option_rows[] = {
	{ "partition", 'p', "NAMES", "only these partitions", TEXT(partitions),
	  .variable = "PARTITION" },
	{ "nodes", 'n', "NODES", "only these nodes", TEXT(nodes) },
	{ "states", 't', "STATES", "only nodes in any (A,B) or all (A&B) of these states",
	  TEXT(states) },
	{ "dead", 'd', NULL, "only nodes that are not responding", FLAG(only_dead) },
	{ "responding", 'r', NULL, "only nodes that are responding", FLAG(only_responding) },
	{ "all", 'a', NULL, "include hidden partitions", FLAG(shows_hidden), .variable = "ALL" },
	{ "hide", 0, NULL, "leave out hidden partitions", .apply = set_hide },
	{ "future", 'F', NULL, "include nodes that are not yet in service", FLAG(shows_future),
	  .variable = "FUTURE" },
	{ "Node", 'N', NULL, "give each node a line in each of its partitions", FLAG(by_node) },
	{ "summarize", 's', NULL, "give each partition one line", FLAG(is_summary) },
	{ "list-reasons", 'R', NULL, "show why nodes are down or drained", FLAG(by_reason) },
	{ "reservation", 'T', NULL, "list reservations", FLAG(lists_reservations) },
	{ "exact", 'e', NULL, "group only nodes of one size", FLAG(is_exact) },
	REPORT_OPTIONS,

	{ "node-oriented", 0, NULL, "the same as --Node", FLAG(by_node) },
	{ "node", 'n', "NODES", NULL, TEXT(nodes) },
	{ "noconvert", .apply = option_accept },
};
/* clang-format on */

static const struct option_table options = {
	option_rows,
	ARRAY_SIZE(option_rows),
	.summary = "Show the state of partitions and nodes. Lists take commas.",
	.variable_prefix = "SINFO_",
};

enum view { BY_PARTITION, SUMMARY, BY_NODE, BY_REASON, VIEW_COUNT };

/* Each view's format, without and with --long. */
static const char *const formats[VIEW_COUNT][2] = {
	[BY_PARTITION] = { "%9P %.5a %.10l %.6D %.6t %N",
			   "%9P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %.11i %N" },
	[SUMMARY] = { "%9P %.5a %.10l %.16F %N", "%9P %.5a %.10l %.16F %N" },
	[BY_NODE] = { "%9N %.6D %.9P %6t",
		      "%9N %.6D %.9P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" },
	[BY_REASON] = { "%20E %9u %19H %N", "%20E %12U %19H %6t %N" },
};

/* Where `spur nodes` has another. */
static const char *const formats_of_spur[VIEW_COUNT][2] = {
	[BY_PARTITION] = { NULL, "%9P %.5a %.10l %.6D %.6t %.5c %.8m %N" },
	[BY_NODE] = { "%9N %.6D %9P %.6t %.5c %.8m %G", "%9N %.6D %9P %.11T %.5c %.8m %G" },
};

static int prepare_report(struct sinfo *sinfo, const struct dialect *dialect)
{
	struct report *report = &sinfo->report;
	enum view view = sinfo->is_summary ? SUMMARY :
			 sinfo->by_node	   ? BY_NODE :
			 sinfo->by_reason  ? BY_REASON :
					     BY_PARTITION;
	const char *own = dialect->nodes_own_columns ? formats_of_spur[view][report->is_long] :
						       NULL;

	if (report->as_json) {
		report->letters = NULL;
		report->names = group_json_columns;
	} else if (view == BY_PARTITION && !report->letters && !report->names) {
		report->letters = text_or(getenv("SINFO_FORMAT"), NULL);
	}
	return report_prepare(report, own ?: formats[view][report->is_long],
			      sinfo->by_node ? "N" : "#P,-t");
}

static int prepare_filters(struct sinfo *sinfo)
{
	const char *unavailable = sinfo->by_reason ? "down,drain,fail,error" : NULL;
	struct error err;

	if (sinfo->nodes) {
		sinfo->hosts = hostlist_parse(sinfo->nodes, &err);
		if (!sinfo->hosts)
			return cli_error("Invalid node list: %s", err.text);
		hostlist_sort(sinfo->hosts);
	}
	return state_filter_parse(&sinfo->state_filter, text_or(sinfo->states, unavailable));
}

static int read_arguments(struct sinfo *sinfo, int argc, char **argv)
{
	if (options_apply_environment(&options, sinfo) < 0)
		return -1;

	int next = options_parse(&options, argc, argv, sinfo);

	/* Slurm ignores operands, so scripts may pass some. */
	if (next >= 0 && next < argc)
		cli_hint("\"%s\" is ignored: choose partitions with -p, and nodes with -n",
			 argv[next]);
	return next < 0 ? -1 : 0;
}

static void sinfo_clear(struct sinfo *sinfo)
{
	report_clear(&sinfo->report);
	hostlist_free(sinfo->hosts);
	state_filter_clear(&sinfo->state_filter);
}

static int run(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(sinfo) sinfo = { .report.columns = &group_columns };

	if (read_arguments(&sinfo, argc, argv) < 0 || prepare_report(&sinfo, dialect) < 0 ||
	    prepare_filters(&sinfo) < 0)
		return 1;
	return report_run(&sinfo.report,
			  sinfo.lists_reservations ? reservations_print : nodes_print);
}
DEFINE_COMMAND(nodes, .slurm_name = "sinfo", .summary = "list partitions and nodes", .run = run);
