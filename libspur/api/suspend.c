/* The calls of slurm_suspend(3). */
#include "api/job_action.h"
#include "api/job_walk.h"
#include "api/result.h"

static int check_flags(struct job_action *action, struct error *err)
{
	if (action->flags & ~(JOB_REQUEUE_HOLD | JOB_SPECIAL_EXIT))
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "requeueing with flags %#x is not supported: give 0, "
				 "JOB_REQUEUE_HOLD or JOB_SPECIAL_EXIT",
				 action->flags);
	/* A special exit is a hold too. */
	if (action->flags & JOB_SPECIAL_EXIT)
		action->flags = JOB_SPECIAL_EXIT;
	return 0;
}

static int act_on_number(enum job_verb verb, uint32_t flags, uint32_t job_id)
{
	struct job_action action = { .verb = verb, .flags = flags };
	struct error err;

	if (check_flags(&action, &err) < 0)
		return error_publish(&err);
	return result_of(action_on_record(action, job_id, &err), &err);
}

static int act_on_text(enum job_verb verb, uint32_t flags, const char *job_id,
		       job_array_resp_msg_t **resp)
{
	struct job_action action = { .verb = verb, .flags = flags };
	SCOPED(job_filter) targets = job_filter_unset();
	struct error err;

	if (resp)
		*resp = NULL;
	if (!job_id || !resp)
		return FAIL_SAYING(EINVAL,
				   "neither the job id nor the place for the answer may be NULL");
	if (check_flags(&action, &err) < 0 || job_filter_add(&targets, job_id, &err) < 0)
		return error_publish(&err);
	return result_of(action_on_targets(action, &targets, resp, &err), &err);
}

int slurm_suspend(uint32_t job_id)
{
	return act_on_number(VERB_SUSPEND, 0, job_id);
}

int slurm_suspend2(char *job_id, job_array_resp_msg_t **resp)
{
	return act_on_text(VERB_SUSPEND, 0, job_id, resp);
}

int slurm_resume(uint32_t job_id)
{
	return act_on_number(VERB_RESUME, 0, job_id);
}

int slurm_resume2(char *job_id, job_array_resp_msg_t **resp)
{
	return act_on_text(VERB_RESUME, 0, job_id, resp);
}

int slurm_requeue(uint32_t job_id, uint32_t flags)
{
	return act_on_number(VERB_REQUEUE, flags, job_id);
}

int slurm_requeue2(char *job_id, uint32_t flags, job_array_resp_msg_t **resp)
{
	return act_on_text(VERB_REQUEUE, flags, job_id, resp);
}
