#include "api/job_view.h"

#include "api/submit.h"
#include "base/text.h"
#include "base/times.h"
#include "model/amounts.h"
#include "model/file_pattern.h"
#include "model/tres.h"

#define PUBLIC slurm_job_info_t
#define MODEL struct job_needs
static const struct member job_info_rows[] = {
	COPIED(user_id),
	COPIED(group_id),
	COPIED(account),
	COPIED(qos),
	COPIED(partition),
	COPIED(time_limit),
	COPIED(bitflags),
	COPIED(req_nodes),
	COPIED(exc_nodes),
	COPIED(features),
	COPIED(prefer),
	COPIED(sockets_per_node),
	COPIED(cores_per_socket),
	COPIED(threads_per_core),
	COPIED(shared),
	COPIED(licenses),
	COPIED(tres_per_job),
	COPIED(tres_per_node),
	COPIED(tres_per_socket),
	COPIED(tres_per_task),
	COPIED(cpus_per_tres),
	COPIED(mem_per_tres),
	COPIED_AS(resv_name, reservation),

	HELD(admin_comment),
	HELD(alloc_node),
	HELD(array_task_str),
	HELD(batch_features),
	HELD(batch_host),
	HELD(burst_buffer),
	HELD(burst_buffer_state),
	HELD(cluster),
	HELD(cluster_features),
	HELD(command),
	HELD(comment),
	HELD(container),
	HELD(container_id),
	HELD(cronspec),
	HELD(dependency),
	HELD(extra),
	HELD(failed_node),
	HELD(fed_origin_str),
	HELD(fed_siblings_active_str),
	HELD(fed_siblings_viable_str),
	HELD(gres_total),
	HELD(het_job_id_set),
	HELD(job_size_str),
	HELD(licenses_allocated),
	HELD(mail_user),
	HELD(mcs_label),
	HELD(name),
	HELD(network),
	HELD(nodes),
	HELD(priority_array_names),
	HELD(resv_ports),
	HELD(sched_nodes),
	HELD(selinux_context),
	HELD(state_desc),
	HELD(std_err),
	HELD(std_in),
	HELD(std_out),
	HELD(submit_line),
	HELD(system_comment),
	HELD(tres_alloc_str),
	HELD(tres_bind),
	HELD(tres_freq),
	HELD(tres_req_str),
	HELD(user_name),
	HELD(wckey),
	HELD(work_dir),

	HELD_NO_VAL(core_spec),
	HELD_NO_VAL(cpu_freq_gov),
	HELD_NO_VAL(cpu_freq_max),
	HELD_NO_VAL(cpu_freq_min),
};
#undef PUBLIC
#undef MODEL
DEFINE_MEMBERS(job_info, slurm_job_info_t);

/* Clients walk these lists without looking for NULL. */
static const int32_t no_nodes[] = { -1 };

/* Slurm shows its own default in place of each NO_VAL. */
static void show_defaults(slurm_job_info_t *info, const struct job_needs *needs)
{
	info->contiguous = GIVEN_OR(needs->contiguous, 0);
	info->max_nodes = GIVEN_OR(needs->max_nodes, 0);
	info->nice = needs->nice == NO_VAL ? NICE_OFFSET : needs->nice;
	info->ntasks_per_core = GIVEN_OR(needs->ntasks_per_core, INFINITE16);
	info->ntasks_per_node = GIVEN_OR(needs->ntasks_per_node, 0);
	info->ntasks_per_socket = GIVEN_OR(needs->ntasks_per_socket, INFINITE16);
	info->ntasks_per_tres = GIVEN_OR(needs->ntasks_per_tres, 0);
	info->pn_min_memory = GIVEN_OR(needs->pn_min_memory, 0);
	info->pn_min_tmp_disk = GIVEN_OR(needs->pn_min_tmp_disk, 0);
	info->time_min = GIVEN_OR(needs->time_min, 0);
	info->billable_tres = NO_VAL;
	info->site_factor = NICE_OFFSET;
	info->node_inx = info->req_node_inx = info->exc_node_inx = (int32_t *)no_nodes;
}

static void template_fill(struct job_template *template, const struct job *job)
{
	const struct job_needs *needs = job->needs;
	struct job_size size = job_size_of(needs, job->node_estimate);
	slurm_job_info_t *info = &template->info;

	members_init(&job_info_members, info, needs);
	show_defaults(info, needs);
	info->num_nodes = size.nodes;
	info->num_cpus = size.cpus;
	info->num_tasks = size.tasks;
	info->cpus_per_task = size.cpus_per_task;
	info->pn_min_cpus = MAX(GIVEN_OR(needs->pn_min_cpus, 1),
				MIN(size.cpus_per_task * MAX(info->ntasks_per_node, 1), MAX_VAL16));

	buffer_resize(&template->requested_tres, 0);
	tres_put_requested(&template->requested_tres, needs, job->node_estimate, job->billing);
	info->tres_req_str = template->requested_tres.data;
	template->node_estimate = job->node_estimate;
	template->billing = job->billing;
	template->is_filled = true;
}

void job_template_clear(struct job_template *template)
{
	buffer_clear(&template->requested_tres);
}

/* By hand, since it runs for every job. */
static void show_details(slurm_job_info_t *info, const struct job *job)
{
	const struct job_details *details = job->details;

	info->admin_comment = details->admin_comment;
	info->alloc_node = details->alloc_node;
	info->alloc_sid = GIVEN_OR(details->alloc_sid, 0);
	info->array_max_tasks = GIVEN_OR(details->array_throttle, 0);
	info->batch_flag = job_details_are_batch(details);
	info->command = details->argv.count ? details->argv.items[0] : NULL;
	info->comment = details->comment;
	if (details->container)
		info->container = details->container->image ?: details->container->name;
	info->extra = details->extra;
	info->mail_type = GIVEN_OR(details->mail_type, 0);
	info->mail_user = details->mail_user;
	info->requeue = details->requeue != 0;
	info->submit_line = details->submit_line;
	info->wckey = details->wckey;
	info->work_dir = details->work_dir;
	if (!info->batch_flag)
		return;
	info->std_in = (char *)text_or(details->std_in, "/dev/null");
	info->std_out = (char *)text_or(details->std_out, file_pattern_default(job->task.array_id));
	info->std_err = details->std_err;
}

static void show_job(spur_job_info_t *shown, const struct listed_job *listed)
{
	const struct job *job = listed->job;
	const struct job_extras *extras = job_extras(job);
	slurm_job_info_t *info = &shown->slurm;

	info->job_id = job->id;
	info->step_id = step_id_of_job(job->id);
	info->array_job_id = job->task.array_id;
	info->array_task_id = job->task.index;
	info->name = job->name;
	info->job_state = job_state(job);
	info->state_reason = listed->reason;
	info->state_desc = listed->reason_text;
	info->priority = listed->priority;
	/* As in Slurm, a requeue counts at once, while the run is still being cleared away. */
	info->restart_cnt = job->restart_count + (job->phase == PHASE_REQUEUEING);
	info->submit_time = job->submit_time;
	info->eligible_time = job_eligible_time(job);
	info->accrue_time = job_accrue_time(job);
	info->deadline = extras->deadline;

	shown->suspended_by = extras->suspended_by;
	shown->requeued_by = extras->requeued_by;
	shown->ended_by = extras->ended_by;
	shown->last_requeue = extras->last_requeue;
	shown->end_detail = extras->end_detail;
	shown->borrowed = job->run && job->run->is_borrowed;
	shown->has_own_priority = job->needs->priority != NO_VAL;
	shown->priority_terms = listed->terms ? &listed->terms->of : NULL;
	shown->preempted_by = extras->preempted_by;
	shown->preempt_qos = extras->preempt_qos;
	shown->preempt_mode = extras->preempt_mode;
	info->preempt_time = extras->preempt_time;
	shown->first_command = job->details->first_command;
}

/* For a job that is waiting, or that ended while it was. */
static void show_plan(slurm_job_info_t *info, const struct listed_job *listed,
		      const struct view_setting *setting)
{
	const struct job *job = listed->job;
	time_t begin_time = job_extras(job)->begin_time;

	if (job->phase != PHASE_PENDING) {
		info->start_time = info->end_time = info->last_sched_eval = job->end_time;
		return;
	}
	info->last_sched_eval = MAX(setting->last_scheduled, job->submit_time);
	info->sched_nodes = listed->planned_nodes;
	info->start_time = listed->planned_start;
	if (!info->start_time && begin_time > setting->now)
		info->start_time = begin_time;
	if (info->start_time && GIVEN(info->time_limit))
		info->end_time = info->start_time + (time_t)info->time_limit * MINUTE_S;
}

static void show_run(struct job_view *view, const struct job *job)
{
	slurm_job_info_t *info = &view->info.slurm;
	const struct run *run = job->run;

	info->partition = run->partition;
	if (run->reservation)
		info->resv_name = run->reservation;
	info->nodes = run->nodes;
	info->batch_host = run->shares.items[0].node;
	info->num_nodes = run->shares.count;
	info->max_nodes = 0;
	info->billable_tres = info->num_cpus = run_cpus(run);
	info->num_tasks = GIVEN_OR(run_tasks(run), info->num_tasks);
	info->pn_min_memory = GIVEN_OR(run->pn_min_memory, 0);
	info->licenses_allocated = info->licenses;
	info->time_limit = run->time_limit;
	info->start_time = info->last_sched_eval = run->start_time;
	info->end_time = job->end_time ? job->end_time : run_limit_time(run);
	info->suspend_time = run->suspend_time;
	info->pre_sus_time = run->earlier_s;
	info->exit_code = run->status;
	info->derived_ec = run->derived_status;

	buffer_resize(&view->allocated_tres, 0);
	if (run->tres)
		amounts_put(&view->allocated_tres, run->tres);
	info->billable_tres = run->billing;
	info->tres_alloc_str = view->allocated_tres.data;
}

static void show_extras(struct job_view *view, const struct job_extras *extras)
{
	slurm_job_info_t *info = &view->info.slurm;

	if (extras->tasks.count) {
		buffer_resize(&view->tasks, 0);
		indexes_put(&view->tasks, &extras->tasks, true);
		if (info->array_max_tasks)
			buffer_printf(&view->tasks, "%%%u", info->array_max_tasks);
		info->array_task_str = view->tasks.data;
	}
	if (extras->dependencies) {
		buffer_resize(&view->dependency, 0);
		dependencies_put(&view->dependency, extras->dependencies);
		info->dependency = view->dependency.data;
	}
}

static int show_shares(struct job_view *view, const struct run *run)
{
	SCOPED(buffer) gres = { 0 };

	view->shares.count = 0;
	strings_clear(&view->gres);
	VEC_FOREACH (share, &run->shares) {
		spur_job_share_t *shown = VEC_PUSH(&view->shares);

		buffer_resize(&gres, 0);
		share_put_gres(&gres, share);
		if (!shown || gres.failed || strings_add(&view->gres, buffer_text(&gres)) < 0)
			return -1;
		*shown = (spur_job_share_t){
			.node = share->node,
			.cpu_ids = text_or(share->cpu_ids, ""),
			.gres = gres.size ? view->gres.items[view->gres.count - 1] : NULL,
			.cpus = share->cpus,
			.tasks = share->tasks,
			.memory_mb = share->memory_mb,
		};
		if (gres.size)
			view->info.slurm.gres_detail_cnt = run->shares.count;
	}
	view->info.shares = view->shares.items;
	view->info.share_count = view->shares.count;
	if (view->info.slurm.gres_detail_cnt)
		view->info.slurm.gres_detail_str = view->gres.items;
	return 0;
}

int job_view_fill(struct job_view *view, const struct listed_job *listed,
		  struct job_template *template, const struct view_setting *setting)
{
	const struct job *job = listed->job;
	slurm_job_info_t *info = &view->info.slurm;

	if (!template->is_filled || template->node_estimate != job->node_estimate ||
	    template->billing != job->billing)
		template_fill(template, job);
	*info = template->info;
	info->cluster = setting->cluster;
	view->info.shares = NULL;
	view->info.share_count = 0;

	show_details(info, job);
	show_job(&view->info, listed);
	show_extras(view, job_extras(job));
	if (job->run)
		show_run(view, job);
	else
		show_plan(info, listed, setting);
	if (job->run && setting->with_shares && show_shares(view, job->run) < 0)
		return -1;

	bool failed = template->requested_tres.failed || view->tasks.failed ||
		      view->dependency.failed || view->allocated_tres.failed;

	return failed ? -1 : 0;
}

void job_view_clear(struct job_view *view)
{
	buffer_clear(&view->tasks);
	buffer_clear(&view->dependency);
	buffer_clear(&view->allocated_tres);
	vec_release(&view->shares);
	strings_clear(&view->gres);
}
