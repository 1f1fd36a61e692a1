/* When a job starts and ends. */
#include "api/job_wait.h"

#include "api/event_watch.h"
#include "api/job_walk.h"
#include "api/result.h"
#include "base/text.h"
#include "base/times.h"

/* How long Slurm's API says that a job without a limit runs. */
enum { YEAR_S = 365 * DAY_S };

static uint64_t deadline_after(time_t timeout_s)
{
	return timeout_s > 0 ?
		       clock_monotonic_us() + (uint64_t)MIN(timeout_s, UINT32_MAX) * 1000000 :
		       0;
}

int job_await_start(uint32_t job_id, time_t timeout_s, struct error *err)
{
	struct call call = { .message = &msg_await_job,
			     .body = &(struct job_question){ job_id },
			     .patience = PATIENCE_ENDLESS,
			     .deadline_us = deadline_after(timeout_s),
			     .interruptible = true };

	return call_make(&call, err);
}

/* Ends */

struct ending {
	uint32_t job_id;
	bool is_known;
	uint32_t state, status;
};

/* In order of id, and each once. */
struct endings {
	VEC_MEMBERS(struct ending);
};

static void endings_clear(struct endings *endings)
{
	vec_release(endings);
}

static int compare_endings(const void *a, const void *b)
{
	return COMPARE(((const struct ending *)a)->job_id, ((const struct ending *)b)->job_id);
}

static struct ending *ending_of(const struct endings *endings, uint32_t job_id)
{
	return bsearch(&(struct ending){ job_id }, endings->items, endings->count,
		       sizeof(struct ending), compare_endings);
}

static int expect_endings(struct endings *endings, const spur_watch_t *watch, struct error *err)
{
	VEC_FOREACH (id, event_watch_job_ids(watch)) {
		struct ending *ending = VEC_PUSH(endings);

		if (!ending)
			return error_code(err, ENOMEM);
		ending->job_id = *id;
	}
	return 0;
}

/* A new watch is told of the ends that this one has missed. */
static int ask_again(spur_watch_t *watch, const struct endings *endings, struct error *err)
{
	SCOPED(numbers) ids = { 0 };

	VEC_FOREACH (ending, endings)
		if (!ending->is_known && numbers_add(&ids, ending->job_id) < 0)
			return error_code(err, ENOMEM);
	event_watch_start_over(watch, &ids);
	return 0;
}

static int await_endings(spur_watch_t *watch, struct endings *endings, uint64_t deadline_us,
			 struct error *err)
{
	for (uint32_t left = endings->count; left > 0;) {
		const spur_event_t *event;
		int count = event_watch_next(watch, deadline_us, &event, err);

		if (count == 0)
			return error_code(err, ETIMEDOUT);
		if (count < 0 && err->code == EINTR)
			continue;
		if (count < 0 ||
		    (event->kind == SPUR_EVENT_BEHIND && ask_again(watch, endings, err) < 0))
			return -1;

		struct ending *ending = ending_of(endings, event->job_id);

		if (ending) {
			left -= !ending->is_known;
			*ending =
				(struct ending){ event->job_id, true, event->state, event->status };
		}
	}
	return 0;
}

int spur_wait_jobs(const uint32_t *job_ids, uint32_t count, unsigned timeout_s, uint32_t *states,
		   uint32_t *statuses)
{
	spur_watch_options_t options = { SPUR_EVENT_END, job_ids, count };
	uint64_t deadline_us = deadline_after(timeout_s);
	struct error err;

	if (count == 0)
		return 0;

	SCOPED(endings) endings = { 0 };
	AUTO(spur_watch) watch = event_watch_open(&options, PATIENCE_ENDLESS, deadline_us, &err);

	if (!watch || expect_endings(&endings, watch, &err) < 0 ||
	    await_endings(watch, &endings, deadline_us, &err) < 0)
		return error_publish(&err);
	for (uint32_t i = 0; i < count; i++) {
		const struct ending *ending = ending_of(&endings, job_ids[i]);

		if (states)
			states[i] = ending->state;
		if (statuses)
			statuses[i] = ending->status;
	}
	return 0;
}

int spur_wait_job(uint32_t job_id, unsigned timeout_s, uint32_t *state, uint32_t *status)
{
	return spur_wait_jobs(&job_id, 1, timeout_s, state, status);
}

/* Expected ends */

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
