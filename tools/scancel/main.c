/* scancel and `spur cancel`: one request, which the controller filters, and what came of it. */
#include <signal.h>
#include <slurm/spur_compat.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "scancel/scancel.h"

static kill_jobs_msg_t request_for(const struct cancel *cancel)
{
	uint16_t reach = cancel->full ? KILL_FULL_JOB : cancel->batch ? KILL_JOB_BATCH : 0;

	return (kill_jobs_msg_t){
		.signal = cancel->signal ? cancel->signal : SIGKILL,
		.flags = reach | KILL_JOBS_VERBOSE,
		.jobs_array = cancel->jobs.items,
		.jobs_cnt = cancel->jobs.count,
		.state = cancel->state,
		.user_id = cancel->user_id,
		.user_name = (char *)cancel->user,
		.account = (char *)cancel->account,
		.job_name = (char *)cancel->name,
		.partition = (char *)cancel->partition,
		.qos = (char *)cancel->qos,
		.reservation = (char *)cancel->reservation,
		.wckey = (char *)cancel->wckey,
		.nodelist = cancel->nodes,
	};
}

/* The caller frees the result. */
static char *name_of(const slurm_selected_step_t *id)
{
	char tasks[1024];

	if (id->array_bitmap)
		return MUST(text_format("%u_[%s]", id->step_id.job_id,
					slurm_bit_fmt(tasks, sizeof(tasks), id->array_bitmap)));
	if (id->array_task_id != NO_VAL)
		return MUST(text_format("%u_%u", id->step_id.job_id, id->array_task_id));
	return MUST(text_format("%u", id->step_id.job_id));
}

static bool means_gone(uint32_t code)
{
	return code == ESLURM_ALREADY_DONE || code == ESLURM_INVALID_JOB_ID;
}

/* Slurm exits with the low byte of most codes, and forgives only the cancelling of a whole job. */
static int status_of(const struct cancel *cancel, bool is_step, uint32_t code)
{
	if (cancel->dialect->cancel_plain_status)
		return !means_gone(code) || (cancel->signal && cancel->signal != SIGKILL);
	if (means_gone(code))
		return cancel->signal || is_step;
	return MAX(code & 0xff, EXIT_FAILURE);
}

int cancel_report(const struct cancel *cancel, const char *name, uint32_t code)
{
	bool is_step = strchr(name, '.');

	if (cancel->verbose && cancel->signal)
		cli_note("Signal %d to %s %s", cancel->signal, is_step ? "step" : "job", name);
	else if (cancel->verbose)
		cli_note("Terminating %s %s", is_step ? "step" : "job", name);
	if (!code)
		return EXIT_SUCCESS;
	/* To Slurm, a job that has ended is no job to signal. */
	if (code == ESLURM_ALREADY_DONE && cancel->signal && cancel->signal != SIGKILL)
		code = ESLURM_INVALID_JOB_ID;

	int status = status_of(cancel, is_step, code);

	if (cancel->verbose || (status && !(cancel->quiet && means_gone(code))))
		cli_error("Kill job error on job %sid %s: %s", is_step ? "step " : "", name,
			  slurm_strerror(code));
	return status;
}

/* Whether some tasks of the same array were reached. An array's outcomes lie together. */
static bool has_reached_sibling(const kill_jobs_resp_msg_t *resp, uint32_t index)
{
	const kill_jobs_resp_job_t *outcomes = resp->job_responses;
	uint32_t array_id = outcomes[index].real_job_id;

	while (index > 0 && outcomes[index - 1].real_job_id == array_id)
		index--;
	for (; index < resp->jobs_cnt && outcomes[index].real_job_id == array_id; index++)
		if (!outcomes[index].error_code)
			return true;
	return false;
}

static int report_outcomes(const struct cancel *cancel, const kill_jobs_resp_msg_t *resp)
{
	int worst = EXIT_SUCCESS;

	if (resp->jobs_cnt == 0 && cancel->verbose)
		cli_error("No active jobs match ALL job filters");
	for (uint32_t i = 0; i < resp->jobs_cnt; i++) {
		uint32_t code = resp->job_responses[i].error_code;

		/* A signal to an array is for those of its tasks that are running. */
		if ((means_gone(code) || code == ESLURM_JOB_PENDING) &&
		    has_reached_sibling(resp, i))
			continue;

		AUTO_FREE char *name = name_of(resp->job_responses[i].id);
		int status = cancel_report(cancel, name, code);

		worst = MAX(worst, status);
	}
	return worst;
}

static int cancel_jobs(struct cancel *cancel)
{
	if (cancel->interactive && cancel_confirm(cancel) < 0)
		return EXIT_FAILURE;
	if (cancel->interactive && cancel->jobs.count == 0)
		return EXIT_SUCCESS;

	kill_jobs_msg_t request = request_for(cancel);
	kill_jobs_resp_msg_t *resp;

	if (slurm_kill_jobs(&request, &resp) < 0) {
		cli_error("Kill job error: %s", slurm_strerror(errno));
		cli_explain();
		return EXIT_FAILURE;
	}

	int status = report_outcomes(cancel, resp);

	slurm_free_kill_jobs_response_msg(resp);
	return status;
}

static int run_cancel(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(cancel) cancel = { .dialect = dialect, .state = JOB_END };

	if (cancel_read(&cancel, argc, argv) < 0)
		return EXIT_FAILURE;

	/* Without jobs to narrow them, the filters would select every job that they match. */
	int worst = cancel.steps.count && !cancel.jobs.count ? EXIT_SUCCESS : cancel_jobs(&cancel);

	VEC_FOREACH (step, &cancel.steps) {
		int status = cancel_step(&cancel, *step);

		worst = MAX(worst, status);
	}
	return worst;
}
DEFINE_COMMAND(cancel, .slurm_name = "scancel", .summary = "cancel or signal jobs",
	       .run = run_cancel);
