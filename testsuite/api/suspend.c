/* The six calls of slurm_suspend(3). */
#include "harness.h"

enum { NO_SUCH_JOB = 999999 };

/* Adds a byte to "runs" each time that it starts. */
#define COUNTING_SLEEPER                                                                           \
	"#!/bin/sh\nprintf %s \"${SLURM_RESTART_COUNT:-0}\" >>runs\nexec sleep 600\n"

/* The first line of a file, until the next call. */
static const char *first_line(const char *path)
{
	static char line[256];
	FILE *file = fopen(path, "r");

	CHECK(file && fgets(line, sizeof(line), file));
	fclose(file);
	return line;
}

static bool is_stopped(const char *pid_file)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%ld/stat", strtol(first_line(pid_file), NULL, 10));
	return strstr(first_line(path), ") T ");
}

static uint32_t finished_job(void)
{
	uint32_t id = job_submit(job_running("#!/bin/sh\nprintf . >>ends\n"));

	SUCCEEDS(spur_wait_job(id, 30, NULL, NULL));
	AWAIT(job_load(id).job_state == JOB_COMPLETE);
	return id;
}

static void suspending_stops_every_process(void)
{
	uint32_t id = job_start(job_running("#!/bin/sh\n"
					    "(setsid sh -c 'echo $$ >stray; exec sleep 600' &)\n"
					    "echo $$ >script\n"
					    "exec sleep 600\n"));

	AWAIT(file_size("script") && file_size("stray"));
	SUCCEEDS(slurm_suspend(id));
	CHECK(job_load(id).job_state == JOB_SUSPENDED);
	AWAIT(is_stopped("script") && is_stopped("stray"));
	SUCCEEDS(slurm_resume(id));
	CHECK(job_load(id).job_state == JOB_RUNNING);
	AWAIT(!is_stopped("script") && !is_stopped("stray"));
}

static void suspending_stops_the_clock(void)
{
	job_desc_msg_t job = job_running(SLEEPER);

	job.time_limit = 10;

	uint32_t id = job_start(job);
	time_t end_time = job_load(id).end_time;

	SUCCEEDS(slurm_suspend(id));

	job_info_t suspended = job_load(id);

	AWAIT(time(NULL) >= suspended.suspend_time + 2);
	SUCCEEDS(slurm_resume(id));

	job_info_t resumed = job_load(id);

	CHECK(resumed.pre_sus_time == suspended.pre_sus_time);
	CHECK(resumed.end_time - end_time == resumed.suspend_time - suspended.suspend_time);
}

static void each_state_has_its_code(void)
{
	job_desc_msg_t fixed = job_running(SLEEPER), bare = job_running(NULL);

	fixed.requeue = 0;

	uint32_t running = job_start(fixed), pending = job_submit_held(), done = finished_job();
	resource_allocation_response_msg_t *allocation =
		slurm_allocate_resources_blocking(&bare, 30, NULL);

	FAILS(slurm_resume(running), ESLURM_DISABLED);
	FAILS(slurm_requeue(running, 0), ESLURM_DISABLED);
	SUCCEEDS(slurm_suspend(running));
	FAILS(slurm_suspend(running), ESLURM_DISABLED);
	FAILS(slurm_suspend(pending), ESLURM_JOB_PENDING);
	FAILS(slurm_resume(pending), ESLURM_JOB_PENDING);
	FAILS(slurm_requeue(pending, JOB_RUNNING), ESLURM_NOT_SUPPORTED);
	FAILS(slurm_suspend(done), ESLURM_ALREADY_DONE);
	FAILS(slurm_resume(done), ESLURM_ALREADY_DONE);
	FAILS(slurm_suspend(NO_SUCH_JOB), ESLURM_INVALID_JOB_ID);
	FAILS(slurm_resume(0), ESLURM_INVALID_JOB_ID);
	FAILS(slurm_requeue(NO_VAL, 0), ESLURM_INVALID_JOB_ID);
	CHECK(allocation);
	FAILS(slurm_requeue(allocation->step_id.job_id, 0), ESLURM_BATCH_ONLY);
	slurm_free_resource_allocation_response_msg(allocation);
}

static void requeueing_starts_the_script_over(void)
{
	uint32_t id = job_start(job_running(COUNTING_SLEEPER));

	AWAIT(file_size("runs") == 1);
	SUCCEEDS(slurm_requeue(id, 0));
	AWAIT(file_size("runs") == 2);
	SUCCEEDS(slurm_suspend(id));
	SUCCEEDS(slurm_requeue(id, 0));
	AWAIT(file_size("runs") == 3);
	CHECK(strcmp(first_line("runs"), "012") == 0 && job_load(id).restart_cnt == 2);

	SUCCEEDS(slurm_requeue(finished_job(), 0));
	AWAIT(file_size("ends") == 2);
}

static void a_flag_holds_the_job_until_it_is_released(void)
{
	static const uint32_t flags[] = { JOB_REQUEUE_HOLD, JOB_SPECIAL_EXIT };
	uint32_t id = job_start(job_running(COUNTING_SLEEPER));
	job_desc_msg_t release;

	slurm_init_job_desc_msg(&release);
	release.step_id.job_id = id;
	release.priority = INFINITE;
	for (int i = 0; i < 2; i++) {
		AWAIT(file_size("runs") == i + 1);
		SUCCEEDS(slurm_requeue(id, flags[i]));
		AWAIT(!(job_load(id).job_state & JOB_COMPLETING));
		/* This is no restart, and lifts no hold. */
		SUCCEEDS(slurm_requeue(id, 0));

		job_info_t job = job_load(id);

		CHECK((job.job_state & JOB_STATE_BASE) == JOB_PENDING && job.priority == 0);
		CHECK((job.job_state & JOB_SPECIAL_EXIT) == (flags[i] & JOB_SPECIAL_EXIT));
		CHECK(job.restart_cnt == i + 1);
		SUCCEEDS(slurm_update_job(&release));
	}
	AWAIT(file_size("runs") == 3);
}

static int requeue_held(char *id, job_array_resp_msg_t **resp)
{
	return slurm_requeue2(id, JOB_REQUEUE_HOLD, resp);
}

static void an_array_has_an_entry_for_each_code(void)
{
	static const struct {
		int (*call)(char *id, job_array_resp_msg_t **resp);
		const char *tasks;
		struct {
			const char *tasks;
			uint32_t code;
		} entries[4];
	} steps[] = {
		{ slurm_suspend2, "_5", { { "_5", 0 } } },
		{ slurm_resume2,
		  "_4-6,18",
		  { { "_4,6", ESLURM_DISABLED }, { "_5", 0 }, { "_18", ESLURM_JOB_PENDING } } },
		{ slurm_suspend2, "", { { "_4-6", 0 }, { "_18", ESLURM_JOB_PENDING } } },
		{ slurm_resume2, "_6-8", { { "_6", 0 }, { "_7-8", ESLURM_INVALID_JOB_ID } } },
		{ requeue_held, "_4,6,18", { { "_4,6,18", 0 } } },
	};
	job_desc_msg_t array = job_running(COUNTING_SLEEPER);
	char text[64];

	array.array_inx = "4-6,18%3";

	uint32_t id = job_submit(array);

	AWAIT(file_size("runs") == 3);
	/* Keeps the last task waiting, whatever becomes of the others. */
	snprintf(text, sizeof(text), "%u_18", id);
	slurm_init_job_desc_msg(&array);
	array.job_id_str = text;
	array.priority = 0;
	SUCCEEDS(slurm_update_job(&array));

	for (size_t step = 0; step < sizeof(steps) / sizeof(*steps); step++) {
		job_array_resp_msg_t *resp;
		uint32_t count = 0;

		printf("step %zu\n", step);
		snprintf(text, sizeof(text), "%u%s", id, steps[step].tasks);
		SUCCEEDS(steps[step].call(text, &resp));
		for (; steps[step].entries[count].tasks; count++) {
			snprintf(text, sizeof(text), "%u%s", id, steps[step].entries[count].tasks);
			CHECK(resp && count < resp->job_array_count);
			CHECK(strcmp(resp->job_array_id[count], text) == 0);
			CHECK(resp->error_code[count] == steps[step].entries[count].code);
		}
		CHECK(resp && resp->job_array_count == count);
		slurm_free_job_array_resp(resp);
	}
}

static void a_plain_job_or_a_bad_id_has_no_entries(void)
{
	static char *const bad[] = {
		"", "abc", "0", "-1", "1x", "1_", "1_x", "1_5-2", "99999999999"
	};
	job_array_resp_msg_t stale, *resp = &stale;
	char id[16];

	snprintf(id, sizeof(id), "%u", job_start(job_running(SLEEPER)));
	CHECK(slurm_suspend2(id, &resp) == 0 && !resp);
	FAILS(slurm_suspend2(id, &resp), ESLURM_DISABLED);
	CHECK(slurm_resume2(id, &resp) == 0 && !resp);
	CHECK(slurm_requeue2(id, JOB_REQUEUE_HOLD, &resp) == 0 && !resp);
	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++) {
		resp = &stale;
		printf("id \"%s\"\n", bad[i]);
		FAILS(slurm_suspend2(bad[i], &resp), ESLURM_INVALID_JOB_ID);
		CHECK(!resp);
	}
}

const struct test tests[] = {
	TEST(suspending_stops_every_process),
	TEST(suspending_stops_the_clock),
	TEST(each_state_has_its_code),
	TEST(requeueing_starts_the_script_over),
	TEST(a_flag_holds_the_job_until_it_is_released),
	TEST(an_array_has_an_entry_for_each_code),
	TEST(a_plain_job_or_a_bad_id_has_no_entries),
	{ 0 },
};
