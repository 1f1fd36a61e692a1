/*
 * Submits a job, then suspends, resumes and requeues it. It needs no cluster to be set up:
 *
 *	cc lifecycle.c -lslurm && ./a.out
 */
#include <err.h>
#include <slurm/slurm.h>
#include <slurm/spur.h>
#include <slurm/spur_compat.h>
#include <sys/stat.h>

#define OUTPUT "lifecycle.out"

/* Its first run writes a byte ten times a second, for as long as it is let. */
static char script[] = "#!/bin/sh\n"
		       "[ \"$SLURM_RESTART_COUNT\" ] && exit 0\n"
		       "while sleep 0.1; do printf .; done\n";

static void must(int status, const char *what)
{
	if (status != 0)
		errx(1, "cannot %s: %s", what, spur_last_error().text);
}

static uint32_t submit(void)
{
	job_desc_msg_t job;
	submit_response_msg_t *answer;

	slurm_init_job_desc_msg(&job);
	job.name = "lifecycle";
	job.script = script;
	job.environment = (char *[]){ "PATH=/usr/bin:/bin" };
	job.env_size = 1;
	job.std_out = OUTPUT;
	job.open_mode = OPEN_MODE_APPEND;
	job.time_limit = 5;
	must(slurm_submit_batch_job(&job, &answer), "submit");

	uint32_t id = answer->step_id.job_id;

	slurm_free_submit_response_response_msg(answer);
	return id;
}

static long bytes_written(void)
{
	struct stat status;

	return stat(OUTPUT, &status) == 0 ? status.st_size : 0;
}

/* Watches the job for a second, and says what the last call made of it. */
static void report(const char *call, uint32_t id)
{
	job_info_msg_t *jobs;

	usleep(200 * 1000); /* for the node to hear of it */

	long before = bytes_written();

	sleep(1);
	must(slurm_load_job(&jobs, id, 0), "load the job");
	printf("%-23s job %u is %-10s restarts %u, bytes written in a second: %ld\n", call, id,
	       slurm_job_state_string(jobs->job_array[0].job_state), jobs->job_array[0].restart_cnt,
	       bytes_written() - before);
	fflush(stdout);
	slurm_free_job_info_msg(jobs);
}

int main(void)
{
	unlink(OUTPUT);

	uint32_t id = submit();

	while (bytes_written() == 0 && spur_wait_job(id, 1, NULL, NULL) < 0 && errno == ETIMEDOUT)
		continue;
	report("slurm_submit_batch_job", id);

	must(slurm_suspend(id), "suspend");
	report("slurm_suspend", id);

	must(slurm_resume(id), "resume");
	report("slurm_resume", id);

	must(slurm_requeue(id, 0), "requeue");
	must(spur_wait_job(id, 0, NULL, NULL), "wait for the job");
	report("slurm_requeue", id);
	return 0;
}
