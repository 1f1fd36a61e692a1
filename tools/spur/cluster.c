/* spur cluster: shows the cluster that commands go to, and stops a personal one. */
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/options.h"

/* As init scripts and systemctl have them. */
enum { EXIT_USAGE = 2, EXIT_STOPPED = 3 };

static const struct option_table options = {
	.operands = "[status|stop]",
	.summary = "Show the cluster that commands go to, or stop a personal one.",
	.more_help = "status exits with 3 if the cluster is not running, and never starts it.\n"
		     "stop keeps the queue, and running jobs run on. The next command starts the\n"
		     "cluster again.\n",
};

static int report_failure(void)
{
	cli_error("%s", spur_last_error().text);
	return EXIT_FAILURE;
}

static void put_running(struct buffer *out, const spur_cluster_status_t *status)
{
	buffer_puts(out, "Since:    ");
	date_put(out, status->start_time);
	buffer_printf(out, "\nVersion:  %s\nProcess:  %u\nNodes:    %u\nCPUs:     %u\nMemory:   ",
		      status->version, status->pid, status->nodes, status->cpus);
	text_put_megabytes(out, status->memory_mb);
	buffer_printf(out, "\nJobs:     %u running, %u pending\n", status->jobs_running,
		      status->jobs_pending);
}

static int show_status(void)
{
	SCOPED(buffer) out = { 0 };
	spur_cluster_status_t status;

	if (spur_cluster_status(&status) < 0)
		return report_failure();
	buffer_puts(&out, status.personal ? "Cluster:  personal\nHome:     " :
					    "Cluster:  configured\nConfig:   ");
	text_put_escaped(&out, status.location);
	buffer_printf(&out, "\nState:    %s\n", status.running ? "running" : "stopped");
	if (status.running)
		put_running(&out, &status);
	cli_print(&out);
	return status.running ? EXIT_SUCCESS : EXIT_STOPPED;
}

static int run_cluster(int argc, char **argv, const struct dialect *dialect)
{
	int first = options_parse(&options, argc, argv, NULL);

	if (first < 0)
		return EXIT_USAGE;

	const char *action = first < argc ? argv[first] : "status";

	if (argc - first <= 1 && text_equal(action, "status"))
		return show_status();
	if (argc - first <= 1 && text_equal(action, "stop"))
		return spur_cluster_stop() == 0 ? EXIT_SUCCESS : report_failure();
	cli_error("expected status or stop, and nothing more");
	return EXIT_USAGE;
}
DEFINE_COMMAND(cluster, .summary = "show the cluster, or stop a personal one", .run = run_cluster);
