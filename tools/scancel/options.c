/* scancel's command line. */
#include "base/cleanup.h"
#include "base/host_file.h"
#include "base/names.h"
#include "base/text.h"
#include "base/users.h"
#include "common/cli.h"
#include "common/job_ids.h"
#include "common/shared_options.h"
#include "scancel/scancel.h"

static int set_user(void *settings, const struct option_row *row, const char *value)
{
	struct cancel *cancel = settings;
	struct error err;

	cancel->user = value;
	if (user_parse(value, &cancel->user_id, &err) < 0)
		return cli_error("Invalid user name: %s", value);
	return 0;
}

static int set_me(void *settings, const struct option_row *row, const char *value)
{
	static char number[16];

	snprintf(number, sizeof(number), "%u", getuid());
	return set_user(settings, row, number);
}

static int set_state(void *settings, const struct option_row *row, const char *value)
{
	if (job_state_parse(value, &((struct cancel *)settings)->state))
		return 0;
	cli_complain("Invalid job state specified: %s", value);
	return cli_complain("Valid job states are PENDING, RUNNING, and SUSPENDED");
}

static int set_signal(void *settings, const struct option_row *row, const char *value)
{
	struct cancel *cancel = settings;

	/* Signal 0 must not pass for no signal, which cancels. */
	if (!signal_parse(value, &cancel->signal) || cancel->signal == 0)
		return cli_complain("Unknown job signal: %s", value);
	return 0;
}

static int set_nodes(void *settings, const struct option_row *row, const char *value)
{
	struct cancel *cancel = settings;
	SCOPED(buffer) text = { 0 };
	struct error err;
	AUTO(hostlist) hosts = strchr(value, '/') ? host_file_read(value, &err) :
						    hostlist_parse(value, &err);

	if (!hosts)
		return cli_error("%s", err.text);
	if (hostlist_count(hosts) == 0)
		return cli_error("--nodelist names no node");
	hostlist_put(&text, hosts);
	must_replace(&cancel->nodes, buffer_text(&text));
	return 0;
}

#define TEXT(member) .apply = option_set_text, .offset = offsetof(struct cancel, member)
#define FLAG(member) .apply = option_set_flag, .offset = offsetof(struct cancel, member)

static const struct option_row rows[] = {
	{ "account", 'A', "ACCOUNT", "only jobs of this account", TEXT(account),
	  .variable = "SCANCEL_ACCOUNT" },
	{ "name", 'n', "NAME", "only jobs of this name", TEXT(name), .variable = "SCANCEL_NAME" },
	{ "jobname", 0, "NAME", TEXT(name) },
	{ "nodelist", 'w', "NODES", "only jobs on these nodes; with a /, a file of names",
	  .apply = set_nodes },
	{ "partition", 'p', "PARTITION", "only jobs in this partition", TEXT(partition),
	  .variable = "SCANCEL_PARTITION" },
	{ "qos", 'q', "QOS", "only jobs with this QOS", TEXT(qos), .variable = "SCANCEL_QOS" },
	{ "reservation", 'R', "RESERVATION", "only jobs in this reservation", TEXT(reservation) },
	{ "state", 't', "STATE", "only jobs that are PENDING, RUNNING or SUSPENDED",
	  .apply = set_state, .variable = "SCANCEL_STATE" },
	{ "user", 'u', "USER", "only this user's jobs", .apply = set_user,
	  .variable = "SCANCEL_USER" },
	{ "me", .help = "only your own jobs", .apply = set_me },
	{ "wckey", 0, "KEY", "only jobs with this key", TEXT(wckey), .variable = "SCANCEL_WCKEY" },

	{ "signal", 's', "SIGNAL", "send this signal to the steps, and do not cancel",
	  .apply = set_signal },
	{ "batch", 'b', .help = "signal the batch shell alone", FLAG(batch) },
	{ "full", 'f', .help = "signal the steps, the shell and its children", FLAG(full) },
	{ "interactive", 'i', .help = "ask about each job first", FLAG(interactive) },
	{ "quiet", 'Q', .help = "do not report ended or unknown jobs", FLAG(quiet) },
	{ "verbose", 'v', .help = "report every job", FLAG(verbose) },
	{ "clusters", 'M', "NAME", "name this cluster, or all", .apply = option_check_clusters,
	  .variable = "SLURM_CLUSTERS" },

	/* Every request goes through the controller, and no job is staged out or run by cron. */
	{ "ctld", .apply = option_accept },
	{ "hurry", 'H', .apply = option_accept },
	{ "cron", 'c', .apply = option_accept },
	{ "sibling", 0, "CLUSTER", .apply = option_refuse_federation },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "[JOB...]",
	.summary = "Cancel or signal the jobs that match every filter.\n"
		   "A JOB is 12, 12_3 or 12_[3-5,9], and 12.0 is one of its steps.",
	.variable_prefix = "",
};

static int set_truth(void *settings, const struct option_row *row, const char *value)
{
	bool *truth = option_member(settings, row);

	*truth = strcasecmp(value, "true") == 0 || strcasecmp(value, "T") == 0;
	if (*truth || strcasecmp(value, "false") == 0 || strcasecmp(value, "F") == 0)
		return 0;
	return cli_error("%s is true or false, not \"%s\"", row->variable, value);
}

/* Unlike their options, these variables have a value. */
#define TRUTH(variable_, member)                                                                   \
	.variable = (variable_), .value = "BOOL", .apply = set_truth,                              \
	.offset = offsetof(struct cancel, member)

static const struct option_row truth_rows[] = {
	{ TRUTH("SCANCEL_BATCH", batch) },
	{ TRUTH("SCANCEL_FULL", full) },
	{ TRUTH("SCANCEL_INTERACTIVE", interactive) },
	{ TRUTH("SCANCEL_VERBOSE", verbose) },
};

static const struct option_table truths = {
	.rows = truth_rows,
	.count = ARRAY_SIZE(truth_rows),
	.variable_prefix = "",
};

static int add_jobs(struct cancel *cancel, const char *list)
{
	SCOPED(strings) ids = { 0 };

	bracketed_list_split(&ids, list);
	VEC_FOREACH (id, &ids) {
		uint32_t step;
		AUTO_FREE char *job = step_name_split(*id, &step);

		if (!job)
			return cli_error("Invalid job id %s", list);
		must_succeed(strings_add(step == NO_VAL ? &cancel->jobs : &cancel->steps, *id));
	}
	return 0;
}

static bool selects_something(const struct cancel *cancel)
{
	return cancel->jobs.count || cancel->steps.count || cancel->account || cancel->name ||
	       cancel->nodes || cancel->partition || cancel->qos || cancel->reservation ||
	       cancel->user || cancel->wckey ||
	       (cancel->state != JOB_END && !cancel->dialect->cancel_plain_status);
}

int cancel_read(struct cancel *cancel, int argc, char **argv)
{
	if (options_apply_environment(&options, cancel) < 0 ||
	    options_apply_environment(&truths, cancel) < 0)
		return -1;

	int first = options_parse(&options, argc, argv, cancel);

	if (first < 0)
		return -1;
	for (int i = first; i < argc; i++)
		if (add_jobs(cancel, argv[i]) < 0)
			return -1;
	if (cancel->quiet && cancel->verbose)
		return cli_error("don't specify both --verbose (-v) and --quiet (-Q)");
	return selects_something(cancel) ? 0 : cli_error("No job identification provided");
}

spur_job_filter_t cancel_filter(const struct cancel *cancel)
{
	return (spur_job_filter_t){
		.jobs = (const char *const *)cancel->jobs.items,
		.job_count = cancel->jobs.count,
		.user_ids = &cancel->user_id,
		.user_count = cancel->user != NULL,
		.states = &cancel->state,
		.state_count = cancel->state != JOB_END,
		.names = cancel->name,
		.partitions = cancel->partition,
		.accounts = cancel->account,
		.qos = cancel->qos,
		.reservations = cancel->reservation,
		.wckeys = cancel->wckey,
		.nodes = cancel->nodes,
		.show_flags = SHOW_ALL,
	};
}

void cancel_clear(struct cancel *cancel)
{
	strings_clear(&cancel->jobs);
	strings_clear(&cancel->steps);
	free(cancel->nodes);
}
