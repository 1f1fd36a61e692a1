#include "api/run_view.h"

#include <sys/wait.h>

#include "base/text.h"

const char *spur_end_reason_name(spur_end_reason_t reason)
{
	static const char *const names[] = {
		[SPUR_END_NOT_YET] = "N/A",
		[SPUR_END_NORMAL] = "None",
		[SPUR_END_NON_ZERO_EXIT] = "NonZeroExitCode",
		[SPUR_END_RAISED_SIGNAL] = "RaisedSignal",
		[SPUR_END_COMPLETING_TIMEOUT] = "CompletingTimeout",
		[SPUR_END_TIME_LIMIT] = "TimeLimit",
		[SPUR_END_DEADLINE] = "DeadLine",
		[SPUR_END_OUT_OF_MEMORY] = "OutOfMemory",
		[SPUR_END_PREEMPTED] = "Preempted",
		[SPUR_END_USER_CANCEL] = "UserCancel",
		[SPUR_END_ADMIN_CANCEL] = "AdminCancel",
		[SPUR_END_SYSTEM_CANCEL] = "SystemCancel",
		[SPUR_END_REQUEUED] = "Requeued",
		[SPUR_END_NODE_DOWN] = "NodeDown",
		[SPUR_END_NODE_REMOVED] = "NodeRemoved",
		[SPUR_END_LAUNCH_FAILURE] = "JobLaunchFailure",
	};

	return (size_t)reason < ARRAY_SIZE(names) ? names[reason] : NULL;
}

void run_view_drop_run(struct run_view *view)
{
	past_run_free(TAKE(view->run));
	VEC_FOREACH (step, &view->steps)
		stint_free(*step);
	view->steps.count = 0;
}

void run_view_clear(struct run_view *view)
{
	struct buffer *rooms[] = { &view->stints, &view->pointers, &view->amounts, &view->tasks,
				   &view->detail };

	run_view_drop_run(view);
	vec_release(&view->steps);
	terms_free(view->terms);
	history_page_clear(&view->heading);
	free(view->cluster);
	ARRAY_FOREACH (room, rooms)
		buffer_clear(*room);
}

/* Amounts */

static size_t amounts_room(const struct amounts *amounts)
{
	return 1 + (amounts ? amounts->all.count : 0);
}

/* Writes a list at *next, and moves past it. What is not tracked is left out. */
static const spur_tres_t *list_tres(const struct run_view *view, spur_tres_t **next,
				    const struct amounts *amounts)
{
	const spur_tres_t *first = *next;

	for (size_t i = 0; amounts && i < amounts->all.count; i++) {
		const struct amount_of *amount = &amounts->all.items[i];
		uint32_t id = tres_id_of(view->heading.ids, text_or(amount->tres, ""));

		if (id)
			*(*next)++ = (spur_tres_t){ amount->tres, id, amount->count };
	}
	*(*next)++ = (spur_tres_t){ 0 };
	return first;
}

static uint64_t count_of(const spur_tres_t *list, const char *name)
{
	while (list->name && !text_equal(list->name, name))
		list++;
	return list->count;
}

/* Stints */

static void set_times(spur_stint_t *public, const struct stint *stint, time_t now,
		      const struct history_filter *filter)
{
	time_t start = stint->start_time, end = stint->end_time;

	if (start && filter->flags & SPUR_HISTORY_TRUNCATE) {
		if (filter->end_time && filter->end_time <= (end ?: now))
			end = filter->end_time;
		start = MIN(MAX(start, filter->start_time), end ?: now);
	}
	public->start_time = start;
	public->end_time = end;
	public->suspended_s = stint->suspended_s;
	public->elapsed_s = start ? MAX(0, (end ?: now) - start - stint->suspended_s) : 0;
}

static void fill_stint(struct stint_view *to, const struct stint *stint, const spur_tres_t *tres)
{
	const struct usage *usage = stint->usage;

	to->stint = (spur_stint_t){
		.step_id = stint->step_id,
		.state = stint->state,
		.status = stint->status,
		.name = stint->name,
		.nodes = stint->nodes,
		.submit_line = stint->submit_line,
		.work_dir = stint->work_dir,
		.time_limit = stint->time_limit,
		.cpus = count_of(tres, "cpu"),
		.node_count = count_of(tres, "node"),
		.tasks = stint->tasks,
		.task_dist = stint->task_dist,
		.tres = tres,
		.usage = usage ? &to->usage : NULL,
		.peak_node = stint->peak_node,
	};
	if (usage)
		to->usage = usage_as_public(usage);
}

/* The store leaves out of a script what it has in common with its run. */
static void complete_script(struct stint_view *script, const spur_stint_t *whole)
{
	spur_stint_t own = script->stint;

	script->stint = (spur_stint_t){
		.step_id = SLURM_BATCH_SCRIPT,
		.state = own.state,
		.status = whole->status,
		.name = "batch",
		.nodes = own.nodes,
		.start_time = whole->start_time,
		.end_time = whole->end_time,
		.elapsed_s = whole->elapsed_s,
		.suspended_s = whole->suspended_s,
		.time_limit = INFINITE,
		.cpus = own.cpus,
		.node_count = 1,
		.tasks = 1,
		.task_dist = SLURM_DIST_UNKNOWN,
		.tres = own.tres,
		.usage = own.usage,
		.peak_node = own.nodes,
	};
}

static int compare_steps(const void *a, const void *b)
{
	return COMPARE((*(struct stint *const *)a)->step_id, (*(struct stint *const *)b)->step_id);
}

/* The whole, the script if there is one, and then the steps. */
static const struct stint *stint_at(const struct run_view *view, size_t index)
{
	size_t own = view->run->script ? 2 : 1;

	return index >= own ? view->steps.items[index - own] :
	       index	    ? view->run->script :
			      view->run->whole;
}

static int fill_stints(struct run_view *view, const struct history_filter *filter)
{
	size_t count = 1 + !!view->run->script + view->steps.count;
	size_t amounts = amounts_room(view->terms->tres);

	VEC_SORT(&view->steps, compare_steps);
	for (size_t i = 0; i < count; i++)
		amounts += amounts_room(stint_at(view, i)->tres);

	struct stint_view *stints = (void *)buffer_reserve(&view->stints, count * sizeof(*stints));
	const spur_stint_t **pointers =
		(void *)buffer_reserve(&view->pointers, count * sizeof(void *));
	spur_tres_t *next = (void *)buffer_reserve(&view->amounts, amounts * sizeof(*next));

	if (!stints || !pointers || !next)
		return -1;
	for (size_t i = 0; i < count; i++) {
		const struct stint *stint = stint_at(view, i);

		fill_stint(&stints[i], stint, list_tres(view, &next, stint->tres));
		set_times(&stints[i].stint, stint, view->heading.now, filter);
		pointers[i] = &stints[i].stint;
	}
	stints->stint.step_id = NO_VAL;
	stints->stint.submit_line = view->terms->submit_line;
	stints->stint.work_dir = view->terms->work_dir;
	if (view->run->script)
		complete_script(&stints[1], &stints->stint);
	view->public.whole = pointers[0];
	view->public.steps = pointers + 1;
	view->public.step_count = count - 1;
	view->public.requested = list_tres(view, &next, view->terms->tres);
	return 0;
}

/* The run */

static void put_signal(struct buffer *out, int signal)
{
	buffer_printf(out, "signal %d (", signal);
	for (const char *next = text_or(sigdescr_np(signal), "Unknown"); *next; next++)
		buffer_putc(out, (char)(*next == ' ' ? '_' : *next));
	buffer_putc(out, ')');
}

/* What follows from the rest of the run, and so is not stored. */
static void put_plain_detail(struct buffer *out, const struct past_run *run)
{
	uint32_t status = run->whole->status;
	int code = run->end_reason == SPUR_END_NON_ZERO_EXIT ? WEXITSTATUS(status) : 0;

	if (run->end_reason == SPUR_END_RAISED_SIGNAL)
		put_signal(out, WTERMSIG(status));
	else if (code == 126 || code == 127)
		buffer_printf(out, "exit %d: %s (shell convention)", code,
			      code == 126 ? "not executable" : "command not found");
}

static void fill_terms(spur_run_t *public, const struct terms *terms, const struct registry *ids)
{
	const struct qos *qos = qos_find(ids, text_or(terms->qos, ""));

	public->array_throttle = terms->array_throttle;
	public->user_id = terms->user_id;
	public->group_id = terms->group_id;
	public->assoc_id = terms->assoc_id;
	public->qos_id = qos ? qos->id : 0;
	public->account = terms->account;
	public->qos = terms->qos;
	public->partition = terms->partition;
	public->reservation = terms->reservation;
	public->wckey = terms->wckey;
	public->constraints = terms->features;
	public->licenses = terms->licenses;
	public->comment = terms->comment;
	public->admin_comment = terms->admin_comment;
	public->extra = terms->extra;
	public->script = terms->script;
	public->environment = terms->environment;
	public->std_in = terms->std_in;
	public->std_out = terms->std_out;
	public->std_err = terms->std_err;
	public->requested_cpus = count_of(public->requested, "cpu");
	public->requested_nodes = count_of(public->requested, "node");
	public->requested_memory = terms->pn_min_memory;
}

int run_view_fill(struct run_view *view, const struct history_filter *filter)
{
	const struct past_run *run = view->run;
	bool is_cancelled = run->end_reason == SPUR_END_USER_CANCEL ||
			    run->end_reason == SPUR_END_ADMIN_CANCEL;
	uint32_t by = is_cancelled ? run->ended_by : NO_VAL;

	buffer_resize(&view->tasks, 0);
	buffer_resize(&view->detail, 0);
	if (run->tasks.count)
		indexes_put(&view->tasks, &run->tasks, true);
	put_plain_detail(&view->detail, run);
	view->public = (spur_run_t){
		.serial = run->arrival,
		.job_id = run->job_id,
		.restart_count = run->restart_count,
		.array_id = run->task.array_id,
		.array_index = run->task.index,
		.array_tasks = text_or(view->tasks.data, NULL),
		.cluster = view->cluster,
		.submit_time = run->submit_time,
		.eligible_time = run->eligible_time,
		.priority = run->priority,
		.derived_status = run->derived_status,
		.end_reason = run->end_reason,
		.end_detail = text_or(run->end_detail, text_or(view->detail.data, NULL)),
		.ended_by = view->heading.shows_actors ? by : NO_VAL,
		.cancelled_by = by,
		.preempted_by = run->preempted_by,
		.preempt_mode = run->preempt_mode,
		.preempt_qos = run->preempt_qos,
		.borrowed = run->is_borrowed,
	};
	if (view->tasks.failed || view->detail.failed || fill_stints(view, filter) < 0)
		return -1;
	fill_terms(&view->public, view->terms, view->heading.ids);
	return 0;
}
