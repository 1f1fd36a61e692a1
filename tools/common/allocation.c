#include "common/allocation.h"

#include <signal.h>
#include <slurm/spur.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"

void submission_report_failure(const char *what)
{
	spur_error_t error = spur_last_error();

	if (error.in_slurm)
		cli_error("%s", error.text);
	/* Slurm's commands find this fault themselves, before they submit. */
	if (error.code == ESLURM_INVALID_GRES)
		cli_error("%s", slurm_strerror(error.code));
	else
		cli_error("%s: %s", what, slurm_strerror(error.code));
	cli_explain();
}

void submission_print_message(const char *message)
{
	SCOPED(strings) lines = { 0 };

	must_succeed(strings_split(&lines, message, "\n"));
	VEC_FOREACH (line, &lines)
		cli_note("%s", *line);
}

int submission_test(struct job_options *options)
{
	if (slurm_job_will_run(&options->desc) == 0)
		return 0;
	cli_complain("allocation failure: %s", slurm_strerror(spur_last_error().code));
	cli_explain();
	return job_error_status();
}

static const int withdrawing_signals[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
					   SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };

/* Neither a signal handler nor Slurm's callback is given a context. */
static volatile sig_atomic_t was_signalled;
static const struct job_options *waiting_options;
static uint32_t waiting_job_id;

static void note_signal(int number)
{
	was_signalled = true;
	/* The library notices only a signal that comes while it waits, so make sure of another. */
	alarm(1);
}

/* A signal that is being ignored, as under nohup, stays so. */
static void catch_signals(struct sigaction *before)
{
	for (size_t i = 0; i < ARRAY_SIZE(withdrawing_signals); i++) {
		sigaction(withdrawing_signals[i], NULL, &before[i]);
		if (before[i].sa_handler != SIG_IGN)
			sigaction(withdrawing_signals[i],
				  &(struct sigaction){ .sa_handler = note_signal }, NULL);
	}
}

static void restore_signals(const struct sigaction *before)
{
	alarm(0);
	for (size_t i = 0; i < ARRAY_SIZE(withdrawing_signals); i++)
		sigaction(withdrawing_signals[i], &before[i], NULL);
}

static bool is_salloc(const struct job_options *options)
{
	return options->table.command == FOR_SALLOC;
}

static void say_queued(slurm_step_id_t *id)
{
	waiting_job_id = id->job_id;
	if (waiting_options->quiet)
		return;
	if (is_salloc(waiting_options))
		cli_note("Pending job allocation %u", id->job_id);
	cli_note("job %u queued and waiting for resources", id->job_id);
}

static void say_revoked(const struct job_options *options)
{
	if (waiting_job_id && !options->quiet)
		cli_note("Job allocation %u has been revoked%s", waiting_job_id,
			 is_salloc(options) ? "." : "");
}

static int immediate_status(void)
{
	uint64_t status;

	if (text_to_number(text_or(getenv("SLURM_EXIT_IMMEDIATE"), ""), UINT8_MAX, &status) &&
	    status)
		return (int)status;
	return 1;
}

/* Returns the exit status. */
static int report_failure(const struct job_options *options)
{
	int code = spur_last_error().code;

	if (was_signalled) {
		say_revoked(options);
		cli_note("Job aborted due to signal");
		return job_error_status();
	}
	if (options->immediate_s && (code == ETIMEDOUT || code == ESLURM_NODES_BUSY ||
				     code == ESLURM_CAN_NOT_START_IMMEDIATELY)) {
		submission_report_failure("Unable to allocate resources");
		say_revoked(options);
		return immediate_status();
	}
	if (code == ESLURM_ALREADY_DONE)
		say_revoked(options);
	submission_report_failure(is_salloc(options) ? "Job submit/allocate failed" :
						       "Unable to allocate resources");
	return job_error_status();
}

resource_allocation_response_msg_t *allocation_obtain(struct job_options *options)
{
	struct sigaction before[ARRAY_SIZE(withdrawing_signals)];

	waiting_options = options;
	catch_signals(before);

	resource_allocation_response_msg_t *allocation =
		slurm_allocate_resources_blocking(&options->desc, options->immediate_s, say_queued);

	restore_signals(before);
	if (allocation && was_signalled) {
		waiting_job_id = allocation->step_id.job_id;
		slurm_kill_job(waiting_job_id, SIGKILL, 0);
		slurm_free_resource_allocation_response_msg(TAKE(allocation));
	}
	if (!allocation) {
		options->exit_status = report_failure(options);
		return NULL;
	}
	submission_print_message(allocation->job_submit_user_msg);
	if (waiting_job_id && !options->quiet)
		cli_note("job %u has been allocated resources", waiting_job_id);
	return allocation;
}

int job_exit_status(uint32_t state, uint32_t status)
{
	if (WIFEXITED(status) && WEXITSTATUS(status))
		return WEXITSTATUS(status);
	return state == JOB_COMPLETE ? 0 : 1;
}
