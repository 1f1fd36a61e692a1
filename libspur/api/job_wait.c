/* When a job starts and ends. */
#include "api/job_wait.h"

#include "api/call.h"
#include "api/job_walk.h"
#include "api/result.h"
#include "base/text.h"
#include "base/times.h"

/* How long Slurm's API says that a job without a limit runs. */
enum { YEAR_S = 365 * DAY_S };

static struct call awaiting(const struct job_question *question, time_t timeout_s)
{
	uint64_t timeout_us = (uint64_t)MIN(timeout_s, UINT32_MAX) * 1000000;

	return (struct call){ .message = &msg_await_job,
			      .body = question,
			      .patience = PATIENCE_ENDLESS,
			      .deadline_us = timeout_s > 0 ? clock_monotonic_us() + timeout_us :
							     0 };
}

int job_await_start(uint32_t job_id, time_t timeout_s, struct error *err)
{
	struct job_question question = { .job_id = job_id };
	struct call call = awaiting(&question, timeout_s);

	call.interruptible = true;
	return call_make(&call, err);
}

int spur_wait_job(uint32_t job_id, unsigned timeout_s, uint32_t *state, uint32_t *status)
{
	struct job_question question = { .job_id = job_id, .until_ended = true };
	struct job_verdict verdict = job_verdict_unset();
	struct call call = awaiting(&question, timeout_s);
	struct error err;

	call.reply = &verdict;
	if (call_make(&call, &err) < 0)
		return error_publish(&err);
	if (state)
		*state = verdict.state & JOB_STATE_BASE;
	if (status)
		*status = verdict.status;
	return 0;
}

static int note_end(const spur_job_info_t *info, const struct job *job, void *context,
		    struct error *err)
{
	time_t *end_time = context;

	*end_time = info->slurm.end_time;
	if (!*end_time && job->run)
		*end_time = job->run->start_time + YEAR_S;
	return *end_time ? 0 : error_code(err, ESLURM_JOB_PENDING);
}

int slurm_get_end_time(uint32_t job_id, time_t *end_time)
{
	struct job_walk walk = { .visit = note_end, .context = end_time };
	uint64_t id = job_id;
	struct error err;

	if (!end_time)
		return FAIL_NULL();
	if (!id && !text_to_number(text_or(getenv("SLURM_JOB_ID"), ""), NO_VAL - 1, &id))
		return FAIL_SAYING(ESLURM_INVALID_JOB_ID,
				   "no job was named, and SLURM_JOB_ID names none");

	struct job_selector selector = { .id = id, .record_only = true };
	struct job_filter filter = job_filter_for(&selector);

	*end_time = 0;
	if (job_walk_run(&walk, &filter, &err) < 0)
		return error_publish(&err);
	return *end_time ? 0 : FAIL(ESLURM_INVALID_JOB_ID);
}

long slurm_get_rem_time(uint32_t job_id)
{
	time_t end_time, now = time(NULL);

	return slurm_get_end_time(job_id, &end_time) < 0 ? -1 : MAX(0, end_time - now);
}
