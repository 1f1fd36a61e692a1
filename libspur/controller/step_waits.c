#include "controller/step_waits.h"

#include "controller/step_passes.h"
#include "controller/steps.h"

struct step_wait {
	uint32_t job_id;
	VEC(struct step_waiter) waiters;
};

void step_waits_init(struct cluster *cluster)
{
	cluster->step_waits = MAP_BY(struct step_wait, job_id);
}

static void wait_free(struct step_wait *wait)
{
	VEC_FOREACH (waiter, &wait->waiters)
		step_free(waiter->wanted);
	vec_release(&wait->waiters);
	free(wait);
}

void step_waits_destroy(struct cluster *cluster)
{
	MAP_FOREACH (struct step_wait, wait, &cluster->step_waits)
		wait_free(wait);
	map_clear(&cluster->step_waits);
	numbers_clear(&cluster->step_news);
}

void step_waits_add(struct cluster *cluster, uint32_t job_id, struct step_waiter waiter)
{
	struct step_wait *wait = map_get(&cluster->step_waits, &job_id);

	if (!wait) {
		wait = MUST_NEW(struct step_wait);
		wait->job_id = job_id;
		must_succeed(map_add(&cluster->step_waits, wait));
	}
	VEC_MUST_ADD(&wait->waiters, waiter);
}

/* Drops the waiters that have no session any more. */
static void tidy(struct cluster *cluster, struct step_wait *wait)
{
	uint32_t kept = 0;

	VEC_FOREACH (waiter, &wait->waiters) {
		if (waiter->session)
			wait->waiters.items[kept++] = *waiter;
		else
			step_free(waiter->wanted);
	}
	wait->waiters.count = kept;
	if (kept == 0) {
		map_remove(&cluster->step_waits, wait);
		wait_free(wait);
	}
}

void step_waits_cancel(struct cluster *cluster, uint32_t job_id, uint64_t session)
{
	struct step_wait *wait = map_get(&cluster->step_waits, &job_id);

	if (!wait)
		return;
	VEC_FOREACH (waiter, &wait->waiters)
		if (waiter->session == session)
			waiter->session = 0;
	tidy(cluster, wait);
}

bool step_waits_exist(const struct cluster *cluster, uint32_t job_id)
{
	return map_get(&cluster->step_waits, &job_id);
}

void step_waits_stir(struct cluster *cluster, uint32_t job_id)
{
	if (step_waits_exist(cluster, job_id))
		VEC_MUST_ADD(&cluster->step_news, job_id);
}

static struct buffer *answer(struct cluster *cluster, struct step_waiter *waiter,
			     const struct message *message)
{
	return &effects_answer(&cluster->effects, TAKE(waiter->session), message)->frames;
}

static void try_to_create(struct cluster *cluster, uint32_t job_id, struct step_waiter *waiter)
{
	struct job *job = job_find(cluster, job_id);
	SCOPED(pass) pass = pass_unset();
	struct error err = { 0 };
	const struct step *step = job ? step_create(cluster, job, waiter->wanted, &err) : NULL;

	if (!job)
		error_code(&err, ESLURM_ALREADY_DONE);
	if (step) {
		pass_issue(cluster,
			   &(struct pass_terms){ PERMIT_LAUNCH, waiter->caller, job, step }, &pass);
		frame_put(answer(cluster, waiter, &msg_create_step), msg_create_step.id, 0,
			  &pass_record, &pass);
	} else if (!step_may_wait(&err)) {
		frame_put_refusal(answer(cluster, waiter, &msg_create_step), msg_create_step.id,
				  &err);
	}
}

void step_waits_review(struct cluster *cluster)
{
	SCOPED(numbers) ids = TAKE(cluster->step_news);

	numbers_sort_unique(&ids);
	VEC_FOREACH (id, &ids) {
		struct step_wait *wait = map_get(&cluster->step_waits, id);

		if (!wait)
			continue;
		VEC_FOREACH (waiter, &wait->waiters) {
			if (waiter->wanted)
				try_to_create(cluster, *id, waiter);
			else if (!step_find(cluster, *id, waiter->step_id))
				frame_put(answer(cluster, waiter, &msg_await_step),
					  msg_await_step.id, 0, NULL, NULL);
		}
		tidy(cluster, wait);
	}
}
