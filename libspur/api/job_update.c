/* Changing jobs that have been submitted. */
#include "api/call.h"
#include "api/job_action.h"
#include "api/job_desc.h"
#include "api/result.h"
#include "base/text.h"

static int check_changeable(const job_desc_msg_t *desc, struct error *err)
{
	const char *fixed = desc->script    ? "script" :
			    desc->env_size  ? "environment" :
			    desc->container ? "container" :
			    desc->argc	    ? "argv" :
					      NULL;

	if (!fixed)
		return 0;
	return error_set(err, ESLURM_NOT_SUPPORTED, "changing a job's %s is not supported", fixed);
}

static int read_throttle(const char *text, uint32_t *throttle, struct error *err)
{
	uint64_t number;

	if (!text)
		return 0;
	if (!text_to_number(text, NO_VAL - 1, &number))
		return error_set(err, ESLURM_BAD_TASK_COUNT,
				 "\"%.100s\" is not a number of tasks to run at once", text);
	*throttle = number;
	return 0;
}

static int update_jobs(const job_desc_msg_t *desc, job_array_resp_msg_t **resp, struct error *err)
{
	SCOPED(job_filter) targets = job_filter_unset();
	struct job_spec spec;
	struct job_changes changes = {
		.name = desc->name,
		.needs = &spec.needs,
		.details = &spec.details,
		.user_hold = desc->priority == 0 && desc->alloc_sid == ALLOC_SID_USER_HOLD,
		.dependency = desc->dependency,
		.begin_time = desc->begin_time,
		.deadline = desc->deadline,
		.end_time = desc->end_time,
	};
	struct job_action action = { .verb = VERB_UPDATE, .changes = &changes };

	if (check_changeable(desc, err) < 0 || job_desc_convert(desc, &spec, err) < 0 ||
	    read_throttle(desc->array_inx, &spec.details.array_throttle, err) < 0)
		return -1;
	/* In an update these describe the caller, whom the connection names. */
	spec.needs.user_id = spec.needs.group_id = spec.details.alloc_sid = NO_VAL;
	spec.details.alloc_node = NULL;

	if (!desc->job_id_str)
		return action_on_record(action, desc->step_id.job_id, err);
	if (targets_parse(&targets, desc->job_id_str, err) < 0)
		return -1;
	return action_on_targets(action, &targets, resp, err);
}

int slurm_update_job(job_desc_msg_t *desc)
{
	struct error err;

	return desc ? result_of(update_jobs(desc, NULL, &err), &err) : FAIL_NULL();
}

int slurm_update_job2(job_desc_msg_t *desc, job_array_resp_msg_t **resp)
{
	struct error err;

	if (resp)
		*resp = NULL;

	int status = desc && resp ? result_of(update_jobs(desc, resp, &err), &err) : FAIL_NULL();

	return status < 0 ? errno : 0;
}

int slurm_top_job(char *job_id_str)
{
	SCOPED(job_filter) targets = job_filter_unset();
	struct error err;

	if (!job_id_str)
		return FAIL_NULL();
	if (targets_parse(&targets, job_id_str, &err) < 0)
		return error_publish(&err);
	return call_and_publish(&msg_top_jobs, &targets);
}
