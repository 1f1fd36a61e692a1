/* spur simulate: replays a workload against a slurm.conf, and reports use and waits by account. */
#include <inttypes.h>

#include "base/cleanup.h"
#include "base/map.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/columns_ruled.h"
#include "common/command.h"
#include "simulate/workload.h"

enum { PROGRESS_PERIOD_US = 100000, BAR_WIDTH = 30 };

/* The runs of one account, or of all. */
struct tally {
	const char *account;
	struct numbers waits_s; /* of each job, until its first start */
	uint32_t timeouts, preemptions;
	double cpu_s, all_cpu_s;
};

struct simulation {
	struct ruled ruled;
	spur_workload_t request;
	struct workload workload;

	struct map accounts; /* by the address of the name, which the jobs share */
	struct tally total;
	time_t end_time;
	size_t refused;
	bool shows_progress;
	uint64_t next_progress_us;
};

/* Listening */

static void show_progress(struct simulation *simulation)
{
	static const char bar[BAR_WIDTH + 1] = "##############################";
	size_t all = simulation->workload.jobs.count,
	       done = simulation->total.waits_s.count + simulation->refused;

	if (!simulation->shows_progress || clock_monotonic_us() < simulation->next_progress_us)
		return;
	simulation->next_progress_us = clock_monotonic_us() + PROGRESS_PERIOD_US;
	fprintf(stderr, "[%-*.*s] %zu of %zu jobs\033[K\r", BAR_WIDTH,
		(int)(BAR_WIDTH * done / all), bar, done, all);
}

static void count_run(struct tally *tally, const spur_workload_run_t *run)
{
	if (run->restart_count == 0)
		VEC_MUST_ADD(&tally->waits_s,
			     (uint32_t)MIN(run->start_time - run->job->submit_time, INT32_MAX));
	tally->timeouts += run->state == JOB_TIMEOUT;
	tally->preemptions += run->state == JOB_PREEMPTED;
	tally->cpu_s += (double)run->cpus * (double)run->used_s;
}

static void on_ran(const spur_workload_run_t *run, void *context)
{
	struct simulation *simulation = context;
	struct tally *tally = map_get(&simulation->accounts, &run->job->account);

	if (!tally) {
		tally = MUST_NEW(struct tally);
		tally->account = run->job->account;
		must_succeed(map_add(&simulation->accounts, tally));
	}
	count_run(tally, run);
	count_run(&simulation->total, run);
	simulation->end_time = run->end_time;
	show_progress(simulation);
}

static void on_refused(const spur_workload_job_t *job, const char *why, void *context)
{
	struct simulation *simulation = context;

	if (simulation->refused++ == 0)
		cli_note("the first job to be refused is number %zu of the trace: %s", job->tag + 1,
			 why);
}

/* Reporting */

static void put_jobs(struct buffer *out, const void *row, const struct column *column)
{
	decimal_put(out, ((const struct tally *)row)->waits_s.count);
}

static void put_cpu_hours(struct buffer *out, const void *row, const struct column *column)
{
	buffer_printf(out, "%.1f", ((const struct tally *)row)->cpu_s / HOUR_S);
}

static void put_share(struct buffer *out, const void *row, const struct column *column)
{
	const struct tally *tally = row;

	buffer_printf(out, "%.1f%%", tally->cpu_s > 0 ? 100 * tally->cpu_s / tally->all_cpu_s : 0);
}

static void put_mean_wait(struct buffer *out, const void *row, const struct column *column)
{
	const struct numbers *waits = &((const struct tally *)row)->waits_s;
	int64_t sum = 0;

	VEC_FOREACH (wait, waits)
		sum += *wait;
	duration_put(out, sum / MAX(1, waits->count));
}

/* The column's size is the percentile. */
static void put_wait(struct buffer *out, const void *row, const struct column *column)
{
	const struct numbers *waits = &((const struct tally *)row)->waits_s;

	duration_put(out, waits->count ?
				  waits->items[howmany(waits->count * column->size, 100) - 1] :
				  0);
}

/* clang-format off */
static const struct column columns[] = {
	{ 0, "Account",    "Account",    COLUMN_TEXT(struct tally, account, "(none)"),  .width = -14 },
	{ 0, "Jobs",       "Jobs",       put_jobs,                                      .width = 8 },
	{ 0, "CPUHours",   "CPUHours",   put_cpu_hours,                                 .width = 13 },
	{ 0, "Share",      "Share",      put_share,                                     .width = 6 },
	{ 0, "MeanWait",   "MeanWait",   put_mean_wait,                                 .width = 12 },
	{ 0, "MedianWait", "MedianWait", put_wait, .size = 50,                          .width = 12 },
	{ 0, "Wait95",     "Wait95",     put_wait, .size = 95,                          .width = 12 },
	{ 0, "MaxWait",    "MaxWait",    put_wait, .size = 100,                         .width = 12 },
	{ 0, "Timeouts",   "Timeouts",   COLUMN_NUMBER(struct tally, timeouts, ""),     .width = 8 },
	{ 0, "Preempted",  "Preempted",  COLUMN_NUMBER(struct tally, preemptions, ""),  .width = 9 },
};
/* clang-format on */
static const struct column_table table = { "account", columns, ARRAY_SIZE(columns) };

static int compare_waits(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static int compare_tallies(const void *a, const void *b)
{
	return strverscmp(text_or((*(struct tally *const *)a)->account, ""),
			  text_or((*(struct tally *const *)b)->account, ""));
}

static void put_summary(struct buffer *out, const struct simulation *simulation, uint64_t cpus)
{
	const struct workload *workload = &simulation->workload;
	size_t ran = simulation->total.waits_s.count;
	time_t span_s = ran ? simulation->end_time - workload->jobs.items[0].submit_time : 0;

	buffer_printf(out, "Jobs:        %zu ran, %zu were refused, %zu never started", ran,
		      simulation->refused, workload->jobs.count - ran - simulation->refused);
	if (workload->skipped)
		buffer_printf(out, "; %zu of the trace had not run", workload->skipped);
	buffer_puts(out, "\nSpan:        ");
	duration_put(out, span_s);
	buffer_printf(out, "\nUtilisation: %.1f%% of %" PRIu64 " CPUs\n\n",
		      span_s ? 100 * simulation->total.cpu_s / (double)span_s / (double)cpus : 0,
		      cpus);
}

static void report(struct simulation *simulation, uint64_t cpus)
{
	SCOPED_VEC(struct tally *) tallies = { 0 };
	SCOPED(buffer) out = { 0 };

	MAP_FOREACH (struct tally, tally, &simulation->accounts)
		VEC_MUST_ADD(&tallies, tally);
	VEC_SORT(&tallies, compare_tallies);
	VEC_MUST_ADD(&tallies, &simulation->total);
	if (!simulation->ruled.no_header)
		put_summary(&out, simulation, cpus);
	ruled_put_titles(&out, &simulation->ruled);
	VEC_FOREACH (tally, &tallies) {
		(*tally)->all_cpu_s = simulation->total.cpu_s;
		VEC_SORT(&(*tally)->waits_s, compare_waits);
		ruled_put_row(&out, &simulation->ruled, *tally);
	}
	cli_print(&out);
}

/* The command */

#define SETS(member) option_set_text, offsetof(struct simulation, request.member)
static const struct option_row rows[] = {
	{ "config", 'f', "FILE", "try this slurm.conf, and not the one in use", SETS(config_path) },
	{ "accounts", 0, "FOLDER", "take accounts, QOS and limits from this copy of a store",
	  SETS(state_folder) },
	RULED_OPTIONS,
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "TRACE",
	.summary =
		"Replay a trace, in the Standard Workload Format or from sacct -P, on a simulated clock.",
};

static void simulation_clear(struct simulation *simulation)
{
	MAP_FOREACH (struct tally, tally, &simulation->accounts)
		numbers_clear(&tally->waits_s);
	map_free_objects(&simulation->accounts);
	numbers_clear(&simulation->total.waits_s);
	workload_clear(&simulation->workload);
	ruled_clear(&simulation->ruled);
}

static int simulate(struct simulation *simulation, const char *trace)
{
	uint64_t cpus;

	if (workload_read(&simulation->workload, trace) < 0)
		return -1;
	ARRAY_FOREACH (column, columns)
		ruled_parse(&simulation->ruled, &table, column->name);
	simulation->request.jobs = simulation->workload.jobs.items;
	simulation->request.job_count = simulation->workload.jobs.count;

	int status = spur_simulate(&simulation->request, &cpus);

	if (simulation->shows_progress)
		fputs("\033[K", stderr);
	if (status < 0)
		return cli_error("%s", spur_last_error().text);
	report(simulation, cpus);
	return 0;
}

static int run_simulate(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(simulation) simulation = {
		.request = { .ran = on_ran, .refused = on_refused, .context = &simulation },
		.accounts = MAP_BY(struct tally, account),
		.total.account = "(all)",
		.shows_progress = isatty(STDERR_FILENO),
	};
	int first = options_parse(&options, argc, argv, &simulation);

	if (first < 0 ||
	    (first != argc - 1 && cli_error("name one trace, or - for standard input") < 0))
		return EXIT_FAILURE;
	return simulate(&simulation, argv[first]) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
DEFINE_COMMAND(simulate, .summary = "try a policy on a recorded workload", .run = run_simulate);
