/* spur_watch_open and its family. */
#include <poll.h>
#include <signal.h>
#include <sys/time.h>

#include "harness.h"

enum { PATIENCE_MS = 30000, BULKY_JOBS = 200 };

static const spur_event_t *next(spur_watch_t *watch)
{
	const spur_event_t *event;

	CHECK(spur_watch_next(watch, PATIENCE_MS, &event) == 1);
	return event;
}

static spur_watch_t *watch_from(uint64_t from)
{
	spur_watch_t *watch =
		spur_watch_open(&(spur_watch_options_t){ SPUR_EVENT_JOB, .from = from });

	CHECK(watch);
	return watch;
}

static bool is_readable(const spur_watch_t *watch, int timeout_ms)
{
	return poll(&(struct pollfd){ spur_watch_fd(watch), POLLIN }, 1, timeout_ms) == 1;
}

/* They cannot start, and their events are of a kilobyte each. Returns their ids, with commas. */
static char *submit_bulky_jobs(void)
{
	static char name[1000], ids[BULKY_JOBS * 11];
	job_desc_msg_t job = job_running(SLEEPER);

	job.name = memset(name, 'x', sizeof(name) - 1);
	job.begin_time = time(NULL) + 3600;
	for (int i = 0, length = 0; i < BULKY_JOBS; i++)
		length += sprintf(ids + length, "%s%u", i ? "," : "", job_submit(job));
	return ids;
}

static void set_held(char *ids, bool held)
{
	job_desc_msg_t change;

	slurm_init_job_desc_msg(&change);
	change.job_id_str = ids;
	change.priority = held ? 0 : INFINITE;
	SUCCEEDS(slurm_update_job(&change));
}

static void a_life_is_told_in_order(void)
{
	static const uint32_t states[] = { JOB_PENDING, JOB_RUNNING, JOB_FAILED };
	spur_watch_t *watch = watch_from(0);
	uint32_t id = job_submit(job_running("#!/bin/sh\nexit 3\n"));
	uint64_t last = 0;

	for (size_t i = 0; i < sizeof(states) / sizeof(*states); i++) {
		const spur_event_t *event = next(watch);

		CHECK(event->kind == SPUR_EVENT_JOB && event->job_id == id &&
		      event->user_id == getuid());
		CHECK(event->state == states[i] && event->sequence > last);
		CHECK(event->status == (i < 2 ? 0 : 3 << 8));
		last = event->sequence;
	}
	CHECK(spur_watch_position(watch) == last + 1);
	spur_watch_close(watch);
}

static void the_descriptor_is_readable_until_all_is_read(void)
{
	spur_watch_t *watch = watch_from(0);
	const spur_event_t *event;

	CHECK(!is_readable(watch, 0) && spur_watch_next(watch, 0, &event) == 0);

	uint32_t ids[] = { job_submit_held(), job_submit_held() };

	for (int i = 0; i < 2; i++) {
		CHECK(is_readable(watch, PATIENCE_MS));
		CHECK(spur_watch_next(watch, 0, &event) == 1 && event->job_id == ids[i]);
	}
	CHECK(spur_watch_next(watch, 0, &event) == 0 && !is_readable(watch, 0));
	spur_watch_close(watch);
}

static void another_watch_resumes(void)
{
	spur_watch_t *watch = watch_from(0);
	uint64_t position = spur_watch_position(watch);

	spur_watch_close(watch);

	uint32_t id = job_submit_held();

	watch = watch_from(position);
	CHECK(next(watch)->job_id == id);
	spur_watch_close(watch);

	watch = watch_from(position + 1000);
	CHECK(next(watch)->kind == SPUR_EVENT_BEHIND && spur_watch_position(watch) == position + 1);
	spur_watch_close(watch);
}

static void a_slow_watcher_catches_up(void)
{
	char *ids = submit_bulky_jobs();
	spur_watch_t *watch = watch_from(0);
	uint64_t first = spur_watch_position(watch);

	for (int round = 0; round < 10; round++)
		set_held(ids, round % 2 == 0);
	for (uint64_t i = 0; i / BULKY_JOBS < 10; i++) {
		const spur_event_t *event = next(watch);

		CHECK(event->sequence == first + i &&
		      (event->reason == NULL) == i / BULKY_JOBS % 2);
	}
	spur_watch_close(watch);
}

static void a_slower_one_is_told_and_delays_nobody(void)
{
	char *ids = submit_bulky_jobs();
	spur_watch_t *slow = watch_from(0), *quick = watch_from(0);
	uint64_t expected = spur_watch_position(slow);
	const spur_event_t *event;

	/* That is 20 MB, which is more than the controller keeps. */
	for (int round = 0; round < 100; round++) {
		set_held(ids, round % 2 == 0);
		for (int i = 0; i < BULKY_JOBS; i++)
			CHECK(next(quick)->kind == SPUR_EVENT_JOB);
	}
	while ((event = next(slow))->kind != SPUR_EVENT_BEHIND)
		CHECK(event->sequence == expected++);
	CHECK(spur_watch_position(slow) == spur_watch_position(quick));

	uint32_t id = job_submit_held();

	CHECK(next(slow)->job_id == id);
	spur_watch_close(slow);
	spur_watch_close(quick);
}

static void an_array_ends_once(void)
{
	spur_watch_t *watch = spur_watch_open(&(spur_watch_options_t){ SPUR_EVENT_END });
	job_desc_msg_t job = job_running("#!/bin/sh\nexit $SLURM_ARRAY_TASK_ID\n");

	job.array_inx = "0-2";

	uint32_t id = job_submit(job);
	const spur_event_t *event = next(watch);

	CHECK(event->job_id == id && event->state == JOB_FAILED && event->status == 2 << 8);
	CHECK(spur_watch_next(watch, 0, &event) == 0);
	spur_watch_close(watch);

	watch = spur_watch_open(&(spur_watch_options_t){ SPUR_EVENT_END, &id, 1 });
	CHECK(is_readable(watch, PATIENCE_MS) && next(watch)->status == 2 << 8);
	spur_watch_close(watch);
}

static void ignore(int number)
{
}

static void a_signal_interrupts_a_watch_but_not_a_wait(void)
{
	struct itimerval often = { { 0, 20000 }, { 0, 20000 } };
	uint32_t id = job_submit_held();
	spur_watch_t *watch = watch_from(0);
	const spur_event_t *event;

	signal(SIGALRM, ignore);
	SUCCEEDS(setitimer(ITIMER_REAL, &often, NULL));
	FAILS(spur_watch_next(watch, -1, &event), EINTR);
	FAILS(spur_wait_job(id, 1, NULL, NULL), ETIMEDOUT);
	signal(SIGALRM, SIG_IGN);
	spur_watch_close(watch);
}

static void bad_options_are_refused(void)
{
	static const uint32_t ids[SPUR_MAX_WATCHED_JOBS + 1] = { 999999 };

	CHECK(!spur_watch_open(&(spur_watch_options_t){ 1 << 9 }) && errno == EINVAL);
	CHECK(!spur_watch_open(&(spur_watch_options_t){ .job_count = 1 }) && errno == EINVAL);
	CHECK(!spur_watch_open(&(spur_watch_options_t){ 0, ids, 1 }) &&
	      errno == ESLURM_INVALID_JOB_ID);
	FAILS(spur_wait_jobs(ids, SPUR_MAX_WATCHED_JOBS + 1, 0, NULL, NULL), E2BIG);
	FAILS(spur_watch_next(NULL, 0, NULL), EINVAL);
}

const struct test tests[] = {
	TEST(a_life_is_told_in_order),
	TEST(the_descriptor_is_readable_until_all_is_read),
	TEST(another_watch_resumes),
	TEST(a_slow_watcher_catches_up),
	TEST(a_slower_one_is_told_and_delays_nobody),
	TEST(an_array_ends_once),
	TEST(a_signal_interrupts_a_watch_but_not_a_wait),
	TEST(bad_options_are_refused),
	{ 0 },
};
