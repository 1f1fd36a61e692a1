#include "harness.h"

#include <sys/stat.h>

void check_failed(const char *file, int line, const char *what)
{
	fprintf(stderr, "%s:%d: %s\nerrno is %d, and the last failure was: %s\n", file, line, what,
		errno, spur_last_error().text);
	_exit(EXIT_FAILURE);
}

job_desc_msg_t job_running(char *script)
{
	static char *environment[] = { "PATH=/usr/bin:/bin" };
	job_desc_msg_t job;

	slurm_init_job_desc_msg(&job);
	job.script = script;
	job.environment = environment;
	job.env_size = 1;
	job.std_out = "/dev/null";
	return job;
}

uint32_t job_submit(job_desc_msg_t job)
{
	submit_response_msg_t *answer;

	SUCCEEDS(slurm_submit_batch_job(&job, &answer));

	uint32_t id = answer->step_id.job_id;

	slurm_free_submit_response_response_msg(answer);
	return id;
}

uint32_t job_start(job_desc_msg_t job)
{
	uint32_t id = job_submit(job);

	AWAIT(job_load(id).job_state == JOB_RUNNING);
	return id;
}

uint32_t job_submit_held(void)
{
	job_desc_msg_t job = job_running(SLEEPER);

	job.priority = 0;
	return job_submit(job);
}

job_info_t job_load(uint32_t id)
{
	job_info_msg_t *jobs;

	SUCCEEDS(slurm_load_job(&jobs, id, SHOW_ALL));
	CHECK(jobs->record_count > 0);

	job_info_t job = jobs->job_array[0];

	slurm_free_job_info_msg(jobs);
	return job;
}

long file_size(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_size : 0;
}

int main(int argc, char **argv)
{
	for (const struct test *test = tests; test->name; test++) {
		if (argc < 2) {
			puts(test->name);
		} else if (strcmp(test->name, argv[1]) == 0) {
			test->run();
			return EXIT_SUCCESS;
		}
	}
	return argc < 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
