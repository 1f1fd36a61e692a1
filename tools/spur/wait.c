/* spur wait: returns when some jobs have ended. */
#include <slurm/spur.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "common/allocation.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/job_ids.h"
#include "common/options.h"

/* As timeout(1) has them, since a job's own exit code is most often a low one. */
enum { EXIT_TIMED_OUT = 124, EXIT_CANNOT_WAIT = 125 };

struct settings {
	bool quiet;
	unsigned timeout_s;
};

static int set_timeout(void *settings, const struct option_row *row, const char *value)
{
	uint64_t seconds;

	if (!text_to_number(value, UINT32_MAX, &seconds))
		return cli_error("--timeout takes a number of seconds, not \"%s\"", value);
	((struct settings *)settings)->timeout_s = seconds;
	return 0;
}

static const struct option_row rows[] = {
	{ "quiet", 'q', NULL, "do not print how each job ended", option_set_flag,
	  offsetof(struct settings, quiet) },
	{ "timeout", 't', "SECONDS", "give up after this long; 0 is never", set_timeout },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "JOB...",
	.summary = "Wait until each job, or every task of each array, has ended.",
	.more_help =
		"The exit status is 0 if all completed, and otherwise the highest exit code or 1.\n"
		"It is 124 after the timeout, and 125 if the jobs could not be waited for.\n",
};

static void print_end(uint32_t job_id, uint32_t state, uint32_t status)
{
	printf("%u %s %d:%d\n", job_id, job_state_name(state), WEXITSTATUS(status),
	       WTERMSIG(status));
}

static int await_jobs(const struct numbers *ids, const struct settings *settings)
{
	AUTO_FREE uint32_t *states = MUST_NEW_ARRAY(uint32_t, ids->count);
	AUTO_FREE uint32_t *statuses = MUST_NEW_ARRAY(uint32_t, ids->count);
	int worst = EXIT_SUCCESS;

	if (spur_wait_jobs(ids->items, ids->count, settings->timeout_s, states, statuses) < 0) {
		spur_error_t error = spur_last_error();

		cli_error("%s",
			  error.code == ETIMEDOUT ? "not every job ended in time" : error.text);
		return error.code == ETIMEDOUT ? EXIT_TIMED_OUT : EXIT_CANNOT_WAIT;
	}
	for (uint32_t i = 0; i < ids->count; i++) {
		if (!settings->quiet)
			print_end(ids->items[i], states[i], statuses[i]);
		worst = MAX(worst, job_exit_status(states[i], statuses[i]));
	}
	return worst;
}

static int run_wait(int argc, char **argv, const struct dialect *dialect)
{
	struct settings settings = { 0 };
	SCOPED(numbers) ids = { 0 };
	int first = options_parse(&options, argc, argv, &settings);

	if (first < 0 || job_numbers_read(&ids, argv + first, argc - first) < 0)
		return EXIT_CANNOT_WAIT;
	if (ids.count == 0) {
		cli_error("name the jobs to wait for");
		return EXIT_CANNOT_WAIT;
	}
	return await_jobs(&ids, &settings);
}
DEFINE_COMMAND(wait, .summary = "wait for jobs to end", .run = run_wait);
