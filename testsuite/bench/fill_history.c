/*
 * fill_history JOBS USERS DAYS: runs jobs through the simulator into the store of $SPUR_CONF, whose
 * controller must be stopped. They are spread over so many days up to now, and each takes one CPU
 * for ten minutes. Users, from 10000 up, take turns, as do the accounts a0 and a1.
 *
 * PurgeJobAfter is obeyed. After each tenth it prints the jobs so far, and the kB of its memory and
 * of the store.
 */
#include <malloc.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/text.h"
#include "base/times.h"
#include "controller/history/archive.h"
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

static int purge(const struct simulator *simulator, struct error *err)
{
	const struct cluster *cluster = simulator->cluster;
	time_t age_s = (time_t)cluster->config->accounting.purge_hours * HOUR_S;
	int more = age_s > 0;

	while (more > 0) {
		SCOPED(batch) deletions = { 0 };

		more = archive_purge(cluster->plugins.accounting, simulator->store,
				     cluster->now - age_s, &deletions, err);
		if (more >= 0 && store_commit(simulator->store, &deletions, err) < 0)
			return -1;
	}
	return more;
}

static void print_sizes(const struct config *config, uint64_t jobs)
{
	AUTO_FREE char *path = MUST(text_format("%s/spur.mdb", config->state_folder));
	struct mallinfo2 memory = mallinfo2();
	struct stat file;

	must_succeed(stat(path, &file));
	printf("%" PRIu64 " %zu %ld\n", jobs, (memory.arena + memory.hblkhd) >> 10,
	       (long)file.st_size >> 10);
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
		if (number % JOBS_AT_ONCE == 0) {
			simulator_run_until(simulator, start + (time_t)(span * number / jobs));
			if (purge(simulator, err) < 0)
				return -1;
		}
		if (submit(simulator, number, users, err) < 0)
			return -1;
		if ((number + 1) % howmany(jobs, 10) == 0)
			print_sizes(regime->config, number + 1);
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
