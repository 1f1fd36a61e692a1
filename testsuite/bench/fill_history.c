/*
 * fill_history JOBS USERS DAYS: runs jobs through the simulator into the store of $SPUR_CONF, whose
 * controller must be stopped. They are spread over so many days up to now, and each takes one CPU
 * for ten minutes. Users, from 10000 up, take turns, as do the accounts a0 and a1.
 */
#include <stdio.h>

#include "base/text.h"
#include "base/times.h"
#include "controller/server/regime.h"
#include "controller/simulator.h"
#include "rpc/job_messages.h"

enum { FIRST_USER = 10000, JOB_S = 10 * MINUTE_S, JOBS_AT_ONCE = 500 };

static struct pretence on_launched(void *owner, const struct job *job)
{
	return (struct pretence){ JOB_S };
}

static int submit(struct simulator *simulator, uint64_t number, uint64_t users, struct error *err)
{
	static const char script[] = "#!/bin/sh\nwork\n";
	uint32_t user = FIRST_USER + number % users;
	SCOPED(submission) job = submission_unset();
	SCOPED(receipt) receipt = receipt_unset();

	job.name = MUST(text_format("run-%lu", (unsigned long)number));
	job.needs = MUST(record_new(&job_needs_record));
	job.needs->account = MUST(text_format("a%u", user % 2));
	job.needs->time_limit = 30;
	job.details = MUST(record_new(&job_details_record));
	job.details->work_dir = MUST(text_format("/home/%u/work", user));
	job.details->submit_line = must_strdup("sbatch job.sh");
	job.batch = true;
	buffer_puts(&job.script, script);
	return simulator_ask(simulator, user, &msg_submit, &job, &receipt, err);
}

static int fill(uint64_t jobs, uint64_t users, uint64_t days, struct error *err)
{
	static const struct simulator_events events = { on_launched };
	SCOPED(config_source) source = { 0 };
	AUTO(regime) regime = config_locate(&source, NULL, err) < 0 ? NULL :
								      regime_load(&source, err);
	AUTO(store) store = regime ? store_open(regime->config->state_folder, err) : NULL;
	time_t span = (time_t)days * DAY_S, start = time(NULL) - span - HOUR_S;

	if (!store)
		return -1;

	AUTO(simulator) simulator =
		simulator_new(regime->config, regime->plugins, store, start, &events, NULL);

	for (uint64_t number = 0; number < jobs; number++) {
		if (number % JOBS_AT_ONCE == 0)
			simulator_run_until(simulator, start + (time_t)(span * number / jobs));
		if (submit(simulator, number, users, err) < 0)
			return -1;
	}
	simulator_run_until(simulator, FOREVER);
	return 0;
}

int main(int argc, char **argv)
{
	uint64_t jobs, users, days;
	struct error err;

	if (argc != 4 || !text_to_number(argv[1], INT32_MAX, &jobs) ||
	    !text_to_number(argv[2], UINT16_MAX, &users) || users == 0 ||
	    !text_to_number(argv[3], UINT16_MAX, &days)) {
		fputs("usage: fill_history JOBS USERS DAYS\n", stderr);
		return 2;
	}
	if (fill(jobs, users, days, &err) == 0)
		return 0;
	fprintf(stderr, "fill_history: %s\n", err.text);
	return 1;
}
