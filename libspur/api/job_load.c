/* Listings of jobs that the caller keeps. */
#include <slurm/spur_compat.h>
#include <string.h>

#include "api/bits.h"
#include "api/job_view.h"
#include "api/job_walk.h"
#include "api/pyslurm/layouts.h"
#include "api/result.h"

struct job_infos {
	VEC_MEMBERS(slurm_job_info_t);
	struct geometry geometry;
};

struct state_list {
	VEC_MEMBERS(job_state_response_job_t);
};

static void job_info_clear(slurm_job_info_t *info)
{
	members_free(&job_info_members, info);
	for (uint32_t i = 0; i < info->gres_detail_cnt; i++)
		free(info->gres_detail_str[i]);
	free(info->gres_detail_str);
	free(info->array_bitmap);
	free(info->node_inx);
	free(info->req_node_inx);
	free(info->exc_node_inx);
	free(info->priority_array);
	job_resources_free(info->job_resrcs);
}

void slurm_free_job_info(job_info_t *job)
{
	if (job)
		job_info_clear(job);
	free(job);
}

void slurm_free_job_info_msg(job_info_msg_t *msg)
{
	if (!msg)
		return;
	for (uint32_t i = 0; msg->job_array && i < msg->record_count; i++)
		job_info_clear(&msg->job_array[i]);
	free(msg->job_array);
	free(msg);
}

static int own_gres_details(slurm_job_info_t *info)
{
	struct strings copies = { 0 };
	int status = 0;

	for (uint32_t i = 0; status == 0 && i < info->gres_detail_cnt; i++)
		status = strings_add(&copies, info->gres_detail_str[i]);
	info->gres_detail_str = copies.items;
	info->gres_detail_cnt = copies.count;
	return status;
}

/* Makes a borrowed record the caller's. Even if memory runs out, it can then be cleared. */
static int job_info_own(slurm_job_info_t *info, const struct job *job)
{
	int32_t **node_lists[] = { &info->node_inx, &info->req_node_inx, &info->exc_node_inx };
	bool failed = members_own(&job_info_members, info) < 0;

	failed |= own_gres_details(info) < 0;
	ARRAY_FOREACH (list, node_lists)
		failed |= !(**list = node_indexes_new(&(struct numbers){ 0 }));
	if (job_is_group(job))
		failed |= !(info->array_bitmap = bits_from_indexes(&job->extras->tasks));
	return failed ? -1 : 0;
}

static int keep_job(const spur_job_info_t *info, const struct job *job, void *context,
		    struct error *err)
{
	struct job_infos *jobs = context;
	slurm_job_info_t *kept = VEC_PUSH(jobs);

	if (kept)
		*kept = info->slurm;
	if (!kept || job_info_own(kept, job) < 0)
		return error_code(err, ENOMEM);
	if (info->share_count > 0 &&
	    !(kept->job_resrcs = job_resources_new(job->run, &jobs->geometry, err)))
		return -1;
	return 0;
}

static int load_jobs(const struct job_filter *filter, job_info_msg_t **resp)
{
	struct job_infos jobs = { 0 };
	struct job_walk walk = { .visit = keep_job, .context = &jobs };
	job_info_msg_t *msg = malloc(sizeof(*msg));
	struct error err;

	*resp = NULL;
	if (!msg)
		return FAIL(ENOMEM);

	int status = job_walk_run(&walk, filter, &err);

	geometry_clear(&jobs.geometry);
	*msg = (job_info_msg_t){ walk.last_backfill, walk.last_update, jobs.count, jobs.items };
	if (status < 0)
		slurm_free_job_info_msg(msg);
	else
		*resp = msg;
	return result_of(status, &err);
}

int slurm_load_jobs(time_t update_time, job_info_msg_t **resp, uint16_t show_flags)
{
	struct job_filter filter = { .changed_since = update_time, .show_flags = show_flags };

	return resp ? load_jobs(&filter, resp) : FAIL_NULL();
}

int slurm_load_job_user(job_info_msg_t **resp, uint32_t user_id, uint16_t show_flags)
{
	struct job_filter filter = { .user_ids = { &user_id, 1 }, .show_flags = show_flags };

	return resp ? load_jobs(&filter, resp) : FAIL_NULL();
}

int slurm_load_job(job_info_msg_t **resp, uint32_t job_id, uint16_t show_flags)
{
	struct job_filter filter = job_filter_for(&(struct job_selector){ .id = job_id });

	filter.show_flags |= show_flags;
	return (resp ? load_jobs(&filter, resp) : FAIL_NULL()) < 0 ? errno : 0;
}

/* States alone */

static int keep_state(const spur_job_info_t *info, const struct job *job, void *context,
		      struct error *err)
{
	job_state_response_job_t *kept = VEC_PUSH((struct state_list *)context);

	if (!kept)
		return error_code(err, ENOMEM);
	*kept = (job_state_response_job_t){ .job_id = job->id,
					    .array_job_id = job->task.array_id,
					    .array_task_id = job->task.index,
					    .state = job_state(job) };
	if (job_is_group(job) &&
	    !(kept->array_task_id_bitmap = bits_from_indexes(&job->extras->tasks)))
		return error_code(err, ENOMEM);
	return 0;
}

static int select_job(struct job_filter *filter, const slurm_selected_step_t *selected)
{
	struct job_selector *selector = VEC_PUSH(&filter->jobs);

	if (!selector)
		return -1;
	selector->id = selected->step_id.job_id;
	if (selected->array_bitmap)
		return bits_to_indexes(selected->array_bitmap, &selector->tasks);
	if (selected->array_task_id <= INDEX_MAX)
		return indexes_append(&selector->tasks, selected->array_task_id);
	return 0;
}

int slurm_load_job_state(int job_id_count, slurm_selected_step_t *job_ids,
			 job_state_response_msg_t **resp)
{
	SCOPED(job_filter) filter = { .show_flags = SHOW_ALL };
	struct state_list states = { 0 };
	struct job_walk walk = { .visit = keep_state, .context = &states };
	struct error err;

	if (!resp || (job_id_count > 0 && !job_ids))
		return FAIL_NULL();
	*resp = NULL;
	for (int i = 0; i < job_id_count; i++)
		if (select_job(&filter, &job_ids[i]) < 0)
			return FAIL(ENOMEM);
	if (!(*resp = malloc(sizeof(**resp))))
		return FAIL(ENOMEM);

	/* A job that is unknown is simply left out, even if they all are. */
	bool failed = job_walk_run(&walk, &filter, &err) < 0 && err.code != ESLURM_INVALID_JOB_ID;

	**resp = (job_state_response_msg_t){ states.count, states.items };
	if (failed)
		slurm_free_job_state_response_msg(TAKE(*resp));
	return failed ? error_publish(&err) : 0;
}

void slurm_free_job_state_response_msg(job_state_response_msg_t *msg)
{
	if (!msg)
		return;
	for (uint32_t i = 0; i < msg->jobs_count; i++)
		free(msg->jobs[i].array_task_id_bitmap);
	free(msg->jobs);
	free(msg);
}
