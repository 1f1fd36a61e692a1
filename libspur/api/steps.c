/* Listing, signalling and changing steps. */
#include <signal.h>
#include <slurm/spur_compat.h>

#include "api/call.h"
#include "api/members.h"
#include "api/result.h"
#include "base/text.h"
#include "base/users.h"
#include "rpc/step_messages.h"

#define PUBLIC job_step_info_t
#define MODEL struct listed_step
static const struct member listed_rows[] = {
	COPIED(array_job_id),
	COPIED(array_task_id),
	COPIED(job_name),
	COPIED_AS(num_cpus, cpus),
	COPIED_AS(num_tasks, tasks),
	COPIED(partition),
	COPIED(run_time),
	COPIED(state),
	COPIED_AS(tres_fmt_alloc_str, tres),
	COPIED(user_id),
	HELD(cluster),
	HELD_NO_VAL(cpu_freq_gov),
	HELD_NO_VAL(cpu_freq_max),
	HELD_NO_VAL(cpu_freq_min),
	HELD(cwd),
	HELD(name),
	HELD(nodes),
	HELD(srun_host),
	HELD(submit_line),
	HELD(tres_per_node),
	HELD(tres_per_step),
	HELD(tres_per_task),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(listed, job_step_info_t);

void slurm_free_job_step_info_members(job_step_info_t *step)
{
	if (!step)
		return;
	members_free(&listed_members, step);
	free(TAKE(step->node_inx));
}

void slurm_free_job_step_info_response_msg(job_step_info_response_msg_t *msg)
{
	if (!msg)
		return;
	for (uint32_t i = 0; i < msg->job_step_count; i++)
		slurm_free_job_step_info_members(&msg->job_steps[i]);
	free(msg->job_steps);
	free(msg);
}

/* The result can be freed even after a failure. */
static int describe(job_step_info_t *info, const struct listed_step *listed, char *cluster)
{
	const struct step *step = listed->step;

	members_init(&listed_members, info, listed);
	info->cluster = cluster;
	info->step_id = (slurm_step_id_t){ 0, step->job_id, NO_VAL, step->id };
	info->name = step->name;
	info->cwd = step->work_dir;
	info->submit_line = step->submit_line;
	info->nodes = step->nodes;
	info->srun_host = step->launcher_host;
	info->srun_pid = step->launcher_pid;
	info->start_time = step->start_time;
	info->time_limit = GIVEN_OR(step->needs->time_limit, INFINITE);
	info->task_dist = GIVEN_OR(step->needs->task_dist, SLURM_DIST_BLOCK);
	info->tres_per_step = step->needs->tres_per_job;
	info->tres_per_node = step->needs->tres_per_node;
	info->tres_per_task = step->needs->tres_per_task;
	info->node_inx = node_indexes_new(&listed->node_ranges);
	return members_own(&listed_members, info) < 0 || !info->node_inx ? -1 : 0;
}

static int fill_response(job_step_info_response_msg_t *resp, const struct step_page *page,
			 struct error *err)
{
	resp->last_update = page->last_update;
	if (!(resp->job_steps = calloc(page->steps.count + 1, sizeof(*resp->job_steps))))
		return error_code(err, ENOMEM);
	VEC_FOREACH (listed, &page->steps) {
		if (!listed->step || !listed->step->needs)
			return error_set(err, EPROTO, "the controller listed a step in part");
		if (describe(&resp->job_steps[resp->job_step_count++], listed, page->cluster_name) <
		    0)
			return error_code(err, ENOMEM);
	}
	return 0;
}

int slurm_get_job_steps(slurm_step_id_t *step_id, job_step_info_response_msg_t **resp,
			uint16_t show_flags)
{
	struct step_question question = { step_id ? step_id->job_id : NO_VAL,
					  step_id ? step_id->step_id : NO_VAL,
					  .show_flags = show_flags };
	SCOPED(step_page) page = step_page_unset();
	struct error err;

	if (!resp)
		return FAIL_NULL();
	*resp = NULL;
	if (call_simply(&msg_list_steps, &question, &page, &err) < 0)
		return error_publish(&err);
	if (!(*resp = calloc(1, sizeof(**resp))))
		return FAIL(ENOMEM);
	if (fill_response(*resp, &page, &err) == 0)
		return 0;
	slurm_free_job_step_info_response_msg(TAKE(*resp));
	return error_publish(&err);
}

char *slurm_expand_step_stdio_fields(char *path, job_step_info_t *step)
{
	if (!path || !step)
		return NULL;

	AUTO_FREE char *user = user_name_of(step->user_id);
	struct pattern_values values = {
		.job_id = step->step_id.job_id,
		.array_id = step->array_job_id,
		.array_index = step->array_task_id,
		.step_id = step->step_id.step_id,
		.job_name = step->job_name,
		.user_name = user,
	};

	return file_pattern_expand(path, text_or(step->cwd, "."), &values);
}

int slurm_signal_job_step(slurm_step_id_t *step_id, uint32_t signal)
{
	if (!step_id)
		return FAIL_NULL();
	return call_and_publish(
		&msg_signal_step,
		&(struct step_question){ step_id->job_id, step_id->step_id, .signal = signal });
}

int slurm_kill_job_step(slurm_step_id_t *step_id, uint16_t signal, uint16_t flags)
{
	if (step_id && step_id->step_id == NO_VAL)
		return slurm_kill_job(step_id->job_id, signal, flags);
	return slurm_signal_job_step(step_id, signal);
}

int slurm_terminate_job_step(slurm_step_id_t *step_id)
{
	return slurm_signal_job_step(step_id, SIGKILL);
}

void slurm_init_update_step_msg(step_update_request_msg_t *step_msg)
{
	*step_msg = (step_update_request_msg_t){ SLURM_STEP_ID_INITIALIZER, NO_VAL };
}

void slurm_free_update_step_msg(step_update_request_msg_t *desc)
{
	free(desc);
}

int slurm_update_step(step_update_request_msg_t *step_msg)
{
	if (!step_msg)
		return FAIL_NULL();
	return call_and_publish(&msg_limit_step,
				&(struct step_question){ step_msg->step_id.job_id,
							 step_msg->step_id.step_id,
							 .time_limit = step_msg->time_limit });
}
