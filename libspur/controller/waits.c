#include "controller/waits.h"

#include "controller/arrays.h"
#include "controller/step_waits.h"

struct waiter {
	uint64_t session;
	bool until_ended;
};

struct wait {
	uint32_t job_id;
	VEC(struct waiter) waiters;
};

void waits_init(struct cluster *cluster)
{
	cluster->waits = MAP_BY(struct wait, job_id);
}

static void wait_free(struct wait *wait)
{
	vec_release(&wait->waiters);
	free(wait);
}

void waits_destroy(struct cluster *cluster)
{
	MAP_FOREACH (struct wait, wait, &cluster->waits)
		wait_free(wait);
	map_clear(&cluster->waits);
}

static bool is_so(const struct cluster *cluster, const struct job *job, bool until_ended)
{
	const struct array *array = array_find(cluster, job->id);

	if (!until_ended)
		return job->phase != PHASE_PENDING;
	return array ? array->waiting + array->active == 0 : job->phase == PHASE_ENDED;
}

static void answer(struct cluster *cluster, const struct job *job, uint64_t session)
{
	struct job_verdict verdict = array_verdict(cluster, job);

	frame_put(&effects_answer(&cluster->effects, session, &msg_await_job)->frames,
		  msg_await_job.id, 0, &job_verdict_record, &verdict);
}

/* Answers those whose wait is over, and drops them and the session that has `gone`. */
static void review(struct cluster *cluster, uint32_t job_id, uint64_t gone)
{
	struct wait *wait = map_get(&cluster->waits, &job_id);
	uint32_t kept = 0;

	if (!wait)
		return;

	const struct job *job = job_find(cluster, job_id);

	VEC_FOREACH (waiter, &wait->waiters) {
		if (is_so(cluster, job, waiter->until_ended))
			answer(cluster, job, waiter->session);
		else if (waiter->session != gone)
			wait->waiters.items[kept++] = *waiter;
	}
	wait->waiters.count = kept;
	if (kept == 0) {
		map_remove(&cluster->waits, wait);
		wait_free(wait);
	}
}

void waits_add(struct cluster *cluster, const struct job *job, uint64_t session, bool until_ended)
{
	struct wait *wait = map_get(&cluster->waits, &job->id);

	if (!wait) {
		wait = MUST_NEW(struct wait);
		wait->job_id = job->id;
		must_succeed(map_add(&cluster->waits, wait));
	}
	VEC_MUST_ADD(&wait->waiters, (struct waiter){ session, until_ended });
	review(cluster, job->id, 0);
}

void waits_cancel(struct cluster *cluster, uint32_t job_id, uint64_t session)
{
	review(cluster, job_id, session);
}

void waits_tell(struct cluster *cluster, const struct job *job)
{
	step_waits_stir(cluster, job->id);
	review(cluster, job->id, 0);
	if (job->task.array_id && job->task.array_id != job->id)
		review(cluster, job->task.array_id, 0);
}
