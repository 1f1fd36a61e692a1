#include "scontrol/job_list.h"

#include "base/text.h"
#include "common/cli.h"
#include "common/job_ids.h"

int job_call_update(char *id, void *context, job_array_resp_msg_t **resp)
{
	job_desc_msg_t *changes = context;

	changes->job_id_str = id;
	return slurm_update_job2(changes, resp);
}

int job_report_failure(const char *id)
{
	cli_complain("%s for job %s", slurm_strerror(errno), id);
	return cli_explain();
}

static int report_tasks(const job_array_resp_msg_t *resp, const struct job_call *call)
{
	int status = 0;

	for (uint32_t i = 0; i < resp->job_array_count; i++) {
		uint32_t code = resp->error_code[i];
		const char *exact = text_or(resp->err_msg[i], slurm_strerror(code));
		bool is_slurms = call->explains_disabled && code == ESLURM_DISABLED;

		if (!code)
			continue;
		status = cli_complain("%s: %s", resp->job_array_id[i],
				      is_slurms ? exact : slurm_strerror(code));
		if (!is_slurms && !text_equal(exact, slurm_strerror(code)))
			cli_hint("%s", exact);
	}
	return status;
}

int job_apply(char *id, const struct job_call *call)
{
	job_array_resp_msg_t *resp = NULL;

	if (call->make(id, call->context, &resp) != 0) {
		if (call->explains_disabled && errno == ESLURM_DISABLED)
			return cli_complain("%s for job %s", spur_last_error().text, id);
		return job_report_failure(id);
	}

	int status = resp ? report_tasks(resp, call) : 0;

	slurm_free_job_array_resp(resp);
	return status;
}

int job_list_apply(const struct strings *ids, const struct job_call *call)
{
	int status = 0;

	VEC_FOREACH (id, ids)
		if (job_apply(*id, call) < 0)
			status = -1;
	return status;
}

static int add_id(const spur_job_info_t *job, void *ids)
{
	job_ids_add(ids, &job->slurm);
	return 0;
}

int job_list_find(struct strings *ids, spur_job_filter_t filter)
{
	filter.show_flags |= SHOW_ALL;
	return spur_walk_jobs(&filter, add_id, ids);
}
