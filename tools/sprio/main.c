/* sprio, or spur priority: the terms that make up the priorities of waiting jobs. */
#include <slurm/spur.h>
#include <slurm/spur_plugin.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/users.h"
#include "common/cli.h"
#include "common/columns_report.h"
#include "common/command.h"

struct settings {
	struct report report;
	const char *jobs, *users, *partitions;
	bool normalised, only_weights;
	struct spur_priority_terms weights; /* that of the TRES is 1 if they have any */
	char *tres_weights;
	bool is_basic;
	struct listing listing;
};

struct row {
	struct spur_priority_terms terms;
	const struct settings *settings;
	const char *partition, *account, *qos, *cluster;
	uint32_t job_id, user_id, priority;
	int32_t nice;
};

/* Columns. A row with no job is that of the weights. */

static double term_of(const void *terms, const struct column *column)
{
	return *(const double *)column_member(terms, column);
}

static uint64_t rank_term(const void *row, const struct column *column)
{
	return (uint64_t)MAX(0, term_of(row, column) * 1000);
}

static void put_weighted(struct buffer *out, const void *row, const struct column *column)
{
	buffer_printf(out, "%.0f", term_of(row, column));
}

static void put_normalised(struct buffer *out, const void *record, const struct column *column)
{
	const struct row *row = record;
	double weight = term_of(&row->settings->weights, column);

	buffer_printf(out, "%.7f", weight > 0 ? term_of(row, column) / weight : 0);
}

static void put_tres(struct buffer *out, const void *record, const struct column *column)
{
	const struct row *row = record;

	if (!row->job_id)
		buffer_puts(out, text_or(row->settings->tres_weights, ""));
	else if (row->settings->tres_weights)
		put_weighted(out, row, column);
}

static void put_site(struct buffer *out, const void *record, const struct column *column)
{
	decimal_put(out, !((const struct row *)record)->job_id);
}

static void put_job(struct buffer *out, const void *record, const struct column *column)
{
	const struct row *row = record;

	if (!row->job_id)
		buffer_puts(out, column->letter == 'i' ? "Weights" : "");
	else if (column->letter == 'u')
		column_put_user(out, row, column);
	else if (column->letter == 'N')
		buffer_printf(out, "%d", row->nice);
	else if (column->letter == 'y')
		buffer_printf(out, "%.8f", row->priority / (double)UINT32_MAX);
	else
		column_put_number(out, row, column);
}

#define TERM(put, member) put, rank_term, COLUMN_MEMBER(struct row, terms.member)
#define NUMBER(member) put_job, column_number, COLUMN_MEMBER(struct row, member)
/* clang-format off */
static const struct column columns[] = {
	{ 'a', NULL, "AGE",       TERM(put_normalised, age) },
	{ 'A', NULL, "AGE",       TERM(put_weighted, age) },
	{ 'b', NULL, "ASSOC",     TERM(put_normalised, association) },
	{ 'B', NULL, "ASSOC",     TERM(put_weighted, association) },
	{ 'c', NULL, "CLUSTER",   COLUMN_TEXT(struct row, cluster, "") },
	{ 'f', NULL, "FAIRSHARE", TERM(put_normalised, fair_share) },
	{ 'F', NULL, "FAIRSHARE", TERM(put_weighted, fair_share) },
	{ 'i', NULL, "JOBID",     NUMBER(job_id) },
	{ 'j', NULL, "JOBSIZE",   TERM(put_normalised, size) },
	{ 'J', NULL, "JOBSIZE",   TERM(put_weighted, size) },
	{ 'n', NULL, "QOSNAME",   COLUMN_TEXT(struct row, qos, "") },
	{ 'N', NULL, "NICE",      NUMBER(nice) },
	{ 'o', NULL, "ACCOUNT",   COLUMN_TEXT(struct row, account, "") },
	{ 'p', NULL, "PARTITION", TERM(put_normalised, partition) },
	{ 'P', NULL, "PARTITION", TERM(put_weighted, partition) },
	{ 'q', NULL, "QOS",       TERM(put_normalised, qos) },
	{ 'Q', NULL, "QOS",       TERM(put_weighted, qos) },
	{ 'r', NULL, "PARTITION", COLUMN_TEXT(struct row, partition, "") },
	{ 'S', NULL, "SITE",      put_site },
	{ 't', NULL, "TRES",      TERM(put_tres, tres) },
	{ 'T', NULL, "TRES",      TERM(put_tres, tres) },
	{ 'u', NULL, "USER",      put_job, COLUMN_MEMBER(struct row, user_id) },
	{ 'y', NULL, "PRIORITY",  NUMBER(priority) },
	{ 'Y', NULL, "PRIORITY",  NUMBER(priority) },
};
/* clang-format on */
static const struct column_table table = { "job", columns, ARRAY_SIZE(columns) };

/* The weights, and the columns that they call for */

#define WEIGHT(key, member, letter)                                                                \
	{                                                                                          \
		"PriorityWeight" key, offsetof(struct spur_priority_terms, member), letter         \
	}
static const struct weight {
	const char *key;
	size_t offset;
	char letter;
} weights[] = {
	WEIGHT("Age", age, 'A'),
	WEIGHT("Assoc", association, 'B'),
	WEIGHT("Fairshare", fair_share, 'F'),
	WEIGHT("JobSize", size, 'J'),
	WEIGHT("Partition", partition, 'P'),
	WEIGHT("QOS", qos, 'Q'),
};

static double *weight_in(struct settings *settings, const struct weight *weight)
{
	return (double *)((char *)&settings->weights + weight->offset);
}

static void note_setting(const char *key, const char *value, void *context)
{
	struct settings *settings = context;

	ARRAY_FOREACH (weight, weights)
		if (strcasecmp(key, weight->key) == 0)
			*weight_in(settings, weight) = strtod(value, NULL);
	if (text_equal(key, "PriorityWeightTRES") && !text_equal(value, "(null)"))
		must_replace(&settings->tres_weights, value);
	if (text_equal(key, "PriorityType"))
		settings->is_basic = text_equal(value, "priority/basic");
}

static void put_usual_format(struct buffer *out, struct settings *settings)
{
	bool is_long = settings->report.is_long;
	char to_case = settings->normalised ? 'a' - 'A' : 0;

	buffer_printf(out, "%%.15i %%9r%s%s %%.10%c%s", is_long || settings->users ? " %.8u" : "",
		      is_long ? " %.8o" : "", 'Y' + to_case, settings->normalised ? "" : " %.10S");
	ARRAY_FOREACH (weight, weights)
		if (is_long || *weight_in(settings, weight) > 0)
			buffer_printf(out, "%s %%.10%c",
				      is_long && weight->letter == 'Q' ? " %.10n" : "",
				      weight->letter + to_case);
	buffer_puts(out, is_long ? " %.11N" : "");
	buffer_puts(out, is_long || settings->tres_weights ? " %.20T" : "");
}

/* The jobs */

static int add_job(const spur_job_info_t *job, void *context)
{
	struct settings *settings = context;
	const slurm_job_info_t *slurm = &job->slurm;
	struct row row = { { 0 },
			   settings,
			   slurm->partition,
			   slurm->account,
			   slurm->qos,
			   slurm->cluster,
			   slurm->job_id,
			   slurm->user_id,
			   slurm->priority,
			   (int32_t)(slurm->nice - NICE_OFFSET) };

	if (job->priority_terms && !job->has_own_priority)
		row.terms = *job->priority_terms;
	/* As in Slurm, one that is held or must wait for something has no priority to show. */
	if (slurm->priority && slurm->eligible_time && slurm->eligible_time <= time(NULL))
		listing_add(&settings->listing, &row);
	return 0;
}

static int add_jobs(struct settings *settings)
{
	SCOPED(strings) jobs = { 0 };
	SCOPED(strings) users = { 0 };
	SCOPED(numbers) user_ids = { 0 };
	struct error err;

	must_succeed(strings_split(&jobs, settings->jobs, ","));
	must_succeed(strings_split(&users, settings->users, ","));
	VEC_FOREACH (user, &users)
		if (user_parse(*user, MUST(VEC_PUSH(&user_ids)), &err) < 0)
			return cli_error("Invalid user: %s", *user);

	spur_job_filter_t filter = {
		(const char *const *)jobs.items,
		jobs.count,
		user_ids.items,
		user_ids.count,
		&(uint32_t){ JOB_PENDING },
		1,
		.partitions = settings->partitions,
		.show_flags = SPUR_SHOW_PRIORITY,
	};

	if (spur_walk_jobs(&filter, add_job, settings) < 0 && errno != ESLURM_INVALID_JOB_ID)
		return report_failure("Couldn't get priority factors from controller");
	if (settings->listing.entries.count == 0 && (jobs.count || users.count))
		return cli_complain("Unable to find jobs matching user/id(s) specified");
	return 0;
}

static int print_rows(void *context)
{
	struct settings *settings = context;
	int status = 0;

	settings->listing = (struct listing){ &settings->report.layout, &settings->report.order };
	if (settings->only_weights)
		listing_add(&settings->listing, &(struct row){ settings->weights, settings });
	else
		status = add_jobs(settings);
	if (status == 0)
		listing_print(&settings->listing, !settings->report.no_header);
	listing_clear(&settings->listing);
	return status;
}

#define SETS(function, member) option_set_##function, offsetof(struct settings, member)
static const struct option_row rows[] = {
	{ "jobs", 'j', "IDS", "show only these jobs", SETS(text, jobs) },
	{ "user", 'u', "USERS", "show only these users' jobs", SETS(text, users) },
	{ "partition", 'p', "NAMES", "show only these partitions' jobs", SETS(text, partitions) },
	{ "norm", 'n', NULL, "show each factor before it is weighted", SETS(flag, normalised) },
	{ "weights", 'w', NULL, "show the weights, and no jobs", SETS(flag, only_weights) },
	{ "format", 'o', "FORMAT", "choose columns by letter: %[.][WIDTH]LETTER",
	  SETS(text, report.letters), "FORMAT" },
	{ "sort", 'S', "KEYS", "sort by these letters; -KEY descends", SETS(text, report.sort) },
	{ "long", 'l', NULL, "show every column", SETS(flag, report.is_long) },
	{ "noheader", 'h', NULL, "leave out the titles", SETS(flag, report.no_header) },
	{ "clusters", 'M', "NAME", "name this cluster", option_check_clusters },
	{ "users", 0, "USERS", NULL, SETS(text, users) },
	{ "verbose", 'v', .apply = option_accept },
	{ "local", .apply = option_accept },
	{ "federation", .apply = option_accept },
	{ "sibling", .apply = option_accept },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.summary = "Show what makes up the priority of each waiting job.",
	.variable_prefix = "SPRIO_",
};

static int show(struct settings *settings)
{
	SCOPED(buffer) format = { 0 };

	if (spur_walk_settings(note_setting, settings) < 0)
		return report_failure("Couldn't get priority weights from controller");
	if (settings->is_basic)
		return cli_error("PriorityType is priority/basic, which has no factors to show");
	put_usual_format(&format, settings);
	return report_prepare(&settings->report, buffer_text(&format), "i") < 0 ?
		       -1 :
		       print_rows(settings);
}

static int run_priority(int argc, char **argv, const struct dialect *dialect)
{
	struct settings settings = { .report.columns = &table };
	int first = options_apply_environment(&options, &settings) < 0 ?
			    -1 :
			    options_parse(&options, argc, argv, &settings);
	int status = first < 0	  ? -1 :
		     first < argc ? cli_error("unexpected argument: %s", argv[first]) :
				    show(&settings);

	report_clear(&settings.report);
	free(settings.tres_weights);
	return status < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
DEFINE_COMMAND(priority, .slurm_name = "sprio", .summary = "show what makes up jobs' priorities",
	       .run = run_priority);
