#include "controller/waits.h"

#include "controller/step_waits.h"
#include "rpc/job_messages.h"

struct wait {
	uint32_t job_id;
	VEC(uint64_t) sessions;
};

void waits_init(struct cluster *cluster)
{
	cluster->waits = MAP_BY(struct wait, job_id);
}

static void wait_free(struct wait *wait)
{
	vec_release(&wait->sessions);
	free(wait);
}

void waits_destroy(struct cluster *cluster)
{
	MAP_FOREACH (struct wait, wait, &cluster->waits)
		wait_free(wait);
	map_clear(&cluster->waits);
}

static void answer(struct cluster *cluster, uint64_t session)
{
	effects_acknowledge(&cluster->effects, session, &msg_await_job);
}

/* Answers those whose wait is over, and drops them and the session that has `gone`. */
static void review(struct cluster *cluster, uint32_t job_id, uint64_t gone)
{
	struct wait *wait = map_get(&cluster->waits, &job_id);
	uint32_t kept = 0;

	if (!wait)
		return;

	const struct job *job = job_find(cluster, job_id);

	VEC_FOREACH (session, &wait->sessions) {
		if (job->phase != PHASE_PENDING)
			answer(cluster, *session);
		else if (*session != gone)
			wait->sessions.items[kept++] = *session;
	}
	wait->sessions.count = kept;
	if (kept == 0) {
		map_remove(&cluster->waits, wait);
		wait_free(wait);
	}
}

void waits_add(struct cluster *cluster, const struct job *job, uint64_t session)
{
	struct wait *wait = map_get(&cluster->waits, &job->id);

	if (!wait) {
		wait = MUST_NEW(struct wait);
		wait->job_id = job->id;
		must_succeed(map_add(&cluster->waits, wait));
	}
	VEC_MUST_ADD(&wait->sessions, session);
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
}
