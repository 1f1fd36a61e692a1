/* sdiag and `spur diag`: the controller's counters. Exporters read the labels and their indents. */
#include <slurm/spur_compat.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "base/vec.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/controllers.h"
#include "common/id_cache.h"
#include "common/json_print.h"
#include "common/shared_options.h"

typedef stats_info_response_msg_t counters_t;

/* The requests of one type, or of one user. */
struct tally {
	const char *name;
	uint32_t id, count;
	uint64_t time_us;
};

struct settings {
	bool reset, json;
	int (*compare)(const void *a, const void *b);
};

static uint64_t mean(uint64_t sum, uint64_t count)
{
	return count ? sum / count : 0;
}

static int by_id(const void *a, const void *b)
{
	return COMPARE(((const struct tally *)a)->id, ((const struct tally *)b)->id);
}

static int by_count(const void *a, const void *b)
{
	const struct tally *x = a, *y = b;

	return COMPARE(y->count, x->count) ?: by_id(a, b);
}

static int by_total_time(const void *a, const void *b)
{
	const struct tally *x = a, *y = b;

	return COMPARE(y->time_us, x->time_us) ?: by_id(a, b);
}

static int by_mean_time(const void *a, const void *b)
{
	const struct tally *x = a, *y = b;

	return COMPARE(mean(y->time_us, y->count), mean(x->time_us, x->count)) ?: by_id(a, b);
}

static int set_order(void *settings, const struct option_row *row, const char *value)
{
	((struct settings *)settings)->compare = row->letter == 'i' ? by_id :
						 row->letter == 't' ? by_total_time :
								      by_mean_time;
	return 0;
}

static int set_reset(void *settings, const struct option_row *row, const char *value)
{
	((struct settings *)settings)->reset = row->letter == 'r';
	return 0;
}

static const struct option_row rows[] = {
	{ "all", 'a', .help = "show every counter, which is the default", .apply = set_reset },
	{ "reset", 'r', .help = "set the counters to zero", .apply = set_reset },
	{ "sort-by-id", 'i', .help = "sort requests by type and by user id", .apply = set_order },
	{ "sort-by-time", 't', .help = "sort requests by total time", .apply = set_order },
	{ "sort-by-time2", 'T', .help = "sort requests by mean time", .apply = set_order },
	{ "json", 0, "[v0.0.44]", "print JSON", .apply = option_set_json,
	  .offset = offsetof(struct settings, json) },
	{ "cluster", 'M', "NAME", "name this cluster, or all", .apply = option_check_clusters,
	  .variable = "SLURM_CLUSTERS" },
	{ "clusters", 0, "NAME", .apply = option_check_clusters },
	{ "no-trunc", .apply = option_accept },
	{ "yaml", 0, "[PARSER]", .apply = option_refuse_yaml },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.summary = "Show what the controller has done, and how long it took.",
	.variable_prefix = "",
};

static void print_count(const char *label, uint64_t count)
{
	printf("%s%" PRIu64 "\n", label, count);
}

static void print_moment(const char *label, time_t when)
{
	char date[32];

	strftime(date, sizeof(date), "%a %b %d %T %Y", localtime(&when));
	printf("%s%s (%jd)\n", label, date, (intmax_t)when);
}

static void print_overview(const counters_t *counters)
{
	static const char rule[] = "*******************************************************";

	puts(rule);
	print_moment("sdiag output at ", counters->req_time);
	print_moment("Data since      ", counters->req_time_start);
	puts(rule);
	print_count("Server thread count:  ", counters->server_thread_count);
	print_count("RPC queue enabled:    ", counters->rpc_queue_enabled);
	print_count("Agent queue size:     ", counters->agent_queue_size);
	print_count("Agent count:          ", counters->agent_count);
	print_count("Agent thread count:   ", counters->agent_thread_count);
	print_count("DBD Agent queue size: ", counters->dbd_agent_queue_size);
	print_count("\nJobs submitted: ", counters->jobs_submitted);
	print_count("Jobs started:   ", counters->jobs_started);
	print_count("Jobs completed: ", counters->jobs_completed);
	print_count("Jobs canceled:  ", counters->jobs_canceled);
	print_count("Jobs failed:    ", counters->jobs_failed);
	print_moment("\nJob states ts:  ", counters->job_states_ts);
	print_count("Jobs pending:   ", counters->jobs_pending);
	print_count("Jobs running:   ", counters->jobs_running);
}

static void print_scheduler(const counters_t *counters)
{
	uint32_t cycles = counters->schedule_cycle_counter;
	time_t minutes = (counters->req_time - counters->req_time_start) / MINUTE_S;

	puts("\nMain schedule statistics (microseconds):");
	print_count("\tLast cycle:   ", counters->schedule_cycle_last);
	print_count("\tMax cycle:    ", counters->schedule_cycle_max);
	print_count("\tTotal cycles: ", cycles);
	if (cycles) {
		print_count("\tMean cycle:   ", mean(counters->schedule_cycle_sum, cycles));
		print_count("\tMean depth cycle:  ", mean(counters->schedule_cycle_depth, cycles));
	}
	if (minutes)
		print_count("\tCycles per minute: ", mean(cycles, minutes));
	print_count("\tLast queue length: ", counters->schedule_queue_len);
}

static void print_backfill_mean(const char *label, uint64_t sum, const counters_t *counters)
{
	if (counters->bf_cycle_counter)
		print_count(label, mean(sum, counters->bf_cycle_counter));
}

static void print_backfill(const counters_t *counters)
{
	puts("\nBackfilling stats");
	print_count("\tTotal backfilled jobs (since last slurm start): ",
		    counters->bf_backfilled_jobs);
	print_count("\tTotal backfilled jobs (since last stats cycle start): ",
		    counters->bf_last_backfilled_jobs);
	print_count("\tTotal backfilled heterogeneous job components: ",
		    counters->bf_backfilled_het_jobs);
	print_count("\tTotal cycles: ", counters->bf_cycle_counter);
	if (counters->bf_when_last_cycle)
		print_moment("\tLast cycle when: ", counters->bf_when_last_cycle);
	else
		puts("\tLast cycle when: N/A");
	print_count("\tLast cycle: ", counters->bf_cycle_last);
	print_count("\tMax cycle:  ", counters->bf_cycle_max);
	print_backfill_mean("\tMean cycle: ", counters->bf_cycle_sum, counters);
	print_count("\tLast depth cycle: ", counters->bf_last_depth);
	print_count("\tLast depth cycle (try sched): ", counters->bf_last_depth_try);
	print_backfill_mean("\tDepth Mean: ", counters->bf_depth_sum, counters);
	print_backfill_mean("\tDepth Mean (try depth): ", counters->bf_depth_try_sum, counters);
	print_count("\tLast queue length: ", counters->bf_queue_len);
	print_backfill_mean("\tQueue length mean: ", counters->bf_queue_len_sum, counters);
	print_count("\tLast table size: ", counters->bf_table_size);
	print_backfill_mean("\tMean table size: ", counters->bf_table_size_sum, counters);
}

static void print_tally(const struct tally *tally, int name_width, int id_width)
{
	SCOPED(buffer) name = { 0 };

	text_put_escaped(&name, tally->name);
	printf("\t%-*s(%*u) count:%-6u ave_time:%-6" PRIu64 " total_time:%" PRIu64 "\n", name_width,
	       buffer_text(&name), id_width, tally->id, tally->count,
	       mean(tally->time_us, tally->count), tally->time_us);
}

static void print_requests(const counters_t *counters, const struct settings *settings)
{
	SCOPED_VEC(struct tally) types = { 0 };
	SCOPED_VEC(struct tally) users = { 0 };

	for (uint32_t i = 0; i < counters->rpc_type_size; i++)
		VEC_MUST_ADD(&types,
			     (struct tally){ rpc_num2string(counters->rpc_type_id[i]),
					     counters->rpc_type_id[i], counters->rpc_type_cnt[i],
					     counters->rpc_type_time[i] });
	for (uint32_t i = 0; i < counters->rpc_user_size; i++)
		VEC_MUST_ADD(&users,
			     (struct tally){ id_cache_user(counters->rpc_user_id[i]),
					     counters->rpc_user_id[i], counters->rpc_user_cnt[i],
					     counters->rpc_user_time[i] });
	VEC_SORT(&types, settings->compare);
	VEC_SORT(&users, settings->compare);

	puts("\nRemote Procedure Call statistics by message type");
	VEC_FOREACH (tally, &types)
		print_tally(tally, 40, 5);
	puts("\nRemote Procedure Call statistics by user");
	VEC_FOREACH (tally, &users)
		print_tally(tally, 16, 8);
}

static void print_controller(const spur_controller_info_t *controller, void *context)
{
	SCOPED(buffer) line = { 0 };

	if (controller->count == 1)
		return;
	buffer_puts(&line, controller->index == 0 ? "\nControllers\n\t" : "\t");
	controller_put_ping(&line, controller);
	cli_print(&line);
}

static int show_counters(const struct settings *settings)
{
	counters_t *counters;

	if (slurm_get_statistics(&counters, &(stats_info_request_msg_t){ STAT_COMMAND_GET }) < 0)
		return -1;
	if (settings->json) {
		json_print_statistics(counters);
	} else {
		print_overview(counters);
		print_scheduler(counters);
		print_backfill(counters);
		print_requests(counters, settings);
		spur_walk_controllers(print_controller, NULL);
	}
	slurm_free_stats_response_msg(counters);
	return 0;
}

static int reset_counters(void)
{
	if (slurm_reset_statistics(&(stats_info_request_msg_t){ STAT_COMMAND_RESET }) < 0)
		return -1;
	puts("Reset scheduling statistics");
	return 0;
}

static int run_diag(int argc, char **argv, const struct dialect *dialect)
{
	struct settings settings = { .compare = by_count };

	if (options_apply_environment(&options, &settings) < 0)
		return EXIT_FAILURE;

	int first = options_parse(&options, argc, argv, &settings);

	if (first < 0 || (first < argc && cli_error("unexpected argument: %s", argv[first]) < 0))
		return EXIT_FAILURE;
	if ((settings.reset ? reset_counters() : show_counters(&settings)) == 0)
		return EXIT_SUCCESS;
	cli_complain("slurm_%s_statistics: %s", settings.reset ? "reset" : "get",
		     slurm_strerror(errno));
	cli_explain();
	return EXIT_FAILURE;
}
DEFINE_COMMAND(diag, .slurm_name = "sdiag", .summary = "show the controller's counters",
	       .run = run_diag);
