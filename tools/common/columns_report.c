#include "common/columns_report.h"

#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"

_Noreturn void report_answer(struct buffer *text)
{
	buffer_putc(text, '\n');
	cli_print(text);
	_exit(cli_finish(0));
}

int report_list_letters(void *settings, const struct option_row *row, const char *value)
{
	struct buffer text = { 0 };

	columns_put_letters(&text, ((struct report *)settings)->columns);
	report_answer(&text);
}

int report_list_names(void *settings, const struct option_row *row, const char *value)
{
	struct buffer text = { 0 };

	columns_put_names(&text, ((struct report *)settings)->columns);
	report_answer(&text);
}

int report_set_interval(void *settings, const struct option_row *row, const char *value)
{
	struct report *report = settings;
	uint64_t seconds;

	if (!text_to_number(value, INT32_MAX, &seconds) || seconds == 0)
		return cli_error("--iterate=%s is not a positive number of seconds", value);
	report->interval_s = seconds;
	return 0;
}

static int find_cluster(struct report *report, const char *wanted)
{
	if (option_check_clusters(NULL, NULL, wanted) < 0)
		return -1;
	report->cluster = spur_local_setting("ClusterName");
	return report->cluster ? 0 : cli_error("%s", spur_last_error().text);
}

int report_prepare(struct report *report, const char *letters, const char *sort)
{
	const char *clusters = report->clusters ?: getenv("SLURM_CLUSTERS");
	const char *format = report->names ?: report->letters ?: letters;
	__auto_type parse = report->names ? layout_parse_names : layout_parse_letters;

	if (report->letters && report->names)
		return cli_error("-O (--Format) is incompatible with -o (--format)");
	sort = report->sort ?: sort;
	if (report->is_verbose)
		cli_note("format \"%s\", sorted by \"%s\"", format, sort);
	if (parse(&report->layout, report->columns, format) < 0 ||
	    order_parse(&report->order, report->columns, sort) < 0)
		return -1;
	return text_is_empty(clusters) ? 0 : find_cluster(report, clusters);
}

static void print_heading(const struct report *report)
{
	time_t now = time(NULL);
	char date[32];

	if (report->no_header || report->as_json)
		return;
	if (report->is_long || report->is_verbose || report->interval_s)
		fputs(ctime_r(&now, date), stdout);
	if (report->cluster)
		printf("CLUSTER: %s\n", report->cluster);
}

int report_run(struct report *report, int (*print)(void *settings))
{
	for (;; sleep(report->interval_s)) {
		print_heading(report);
		if (print(report) < 0)
			return 1;
		if (!report->interval_s)
			return 0;
		putchar('\n');

		int status = cli_finish(0);

		if (status != 0)
			_exit(status);
	}
}

int report_failure(const char *what)
{
	cli_complain("%s: %s", what, slurm_strerror(errno));
	return cli_explain();
}

void report_clear(struct report *report)
{
	layout_clear(&report->layout);
	order_clear(&report->order);
	free(TAKE(report->cluster));
}
