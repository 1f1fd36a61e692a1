/* One process that changes its user between calls, as a server does. For root alone. */
#include "harness.h"

enum { OWNER = 60001, STRANGER = 60002 };

static void become(uid_t id)
{
	SUCCEEDS(seteuid(0));
	SUCCEEDS(setegid(id));
	SUCCEEDS(seteuid(id));
}

static void an_owner_may_requeue_but_not_suspend(void)
{
	become(OWNER);

	uint32_t id = job_start(job_running(SLEEPER));

	CHECK(job_load(id).user_id == OWNER);
	FAILS(slurm_suspend(id), ESLURM_ACCESS_DENIED);
	become(0);
	SUCCEEDS(slurm_suspend(id));
	become(STRANGER);
	FAILS(slurm_resume(id), ESLURM_ACCESS_DENIED);
	FAILS(slurm_requeue(id, 0), ESLURM_ACCESS_DENIED);
	become(OWNER);
	FAILS(slurm_resume(id), ESLURM_ACCESS_DENIED);
	SUCCEEDS(slurm_requeue(id, JOB_REQUEUE_HOLD));
	become(0);
}

static void a_user_may_not_submit_as_another(void)
{
	job_desc_msg_t job = job_running(SLEEPER);
	submit_response_msg_t *answer;

	job.user_id = job.group_id = OWNER;
	CHECK(job_load(job_submit(job)).user_id == OWNER);
	become(STRANGER);
	FAILS(slurm_submit_batch_job(&job, &answer), ESLURM_USER_ID_MISSING);
	become(0);
}

const struct test tests[] = {
	TEST(an_owner_may_requeue_but_not_suspend),
	TEST(a_user_may_not_submit_as_another),
	{ 0 },
};
