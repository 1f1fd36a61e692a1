/* Signalling, suspending, requeueing and changing jobs, with an outcome for each. */
#include "controller/requests/actions.h"

#include <signal.h>

#include "controller/accounts.h"
#include "controller/arrays.h"
#include "controller/life.h"
#include "controller/requests/handlers.h"
#include "controller/runs.h"
#include "controller/selection.h"
#include "controller/victims.h"

struct job *act_carve(const struct act *act)
{
	return array_carve(act->cluster, act->job, act->tasks);
}

static int check_event(const struct act *act, enum job_event event, struct error *err)
{
	return lifecycle_check(act->job->phase, event, err);
}

/* The verbs */

static int cancel(const struct act *act, struct error *err)
{
	struct ending ending = { JOB_CANCELLED, .by = act->request->caller->uid };

	if (check_event(act, EVENT_END, err) < 0)
		return -1;
	if (act->action->flags & KILL_FAIL_JOB)
		ending.outcome = JOB_FAILED;
	if (act->action->flags & KILL_OOM)
		ending = (struct ending){ JOB_OOM, FAIL_OOM, ending.by };
	job_end(act->cluster, act_carve(act), &ending);
	return 0;
}

static int send_signal(const struct act *act, struct error *err)
{
	const struct job_action *action = act->action;
	bool is_partial = action->flags & (KILL_JOB_BATCH | KILL_STEPS_ONLY);

	if (action->signal == SIGKILL && (!is_partial || act->job->phase == PHASE_PENDING))
		return cancel(act, err);
	if (action->signal >= NSIG)
		return error_set(err, EINVAL, "there is no signal %u", action->signal);
	if (check_event(act, EVENT_SIGNAL, err) < 0)
		return -1;
	if ((action->flags & KILL_JOB_BATCH) && !job_details_are_batch(act->job->details))
		return error_code(err, ESLURM_JOB_SCRIPT_MISSING);
	run_order(act->cluster, act->job,
		  (struct order){
			  .kind = ORDER_SIGNAL, .signal = action->signal, .flags = action->flags });
	return 0;
}

static int suspend(const struct act *act, struct error *err)
{
	if (job_is_paused(act->job)) {
		act->job->extras->suspended_by = act->request->caller->uid;
		job_changed(act->cluster, act->job);
		return 0;
	}
	if (check_event(act, EVENT_SUSPEND, err) < 0)
		return -1;
	job_suspend(act->cluster, act->job, act->request->caller->uid);
	return 0;
}

static int resume(const struct act *act, struct error *err)
{
	if (check_event(act, EVENT_RESUME, err) < 0)
		return -1;
	job_resume(act->cluster, act->job);
	return 0;
}

static int requeue(const struct act *act, struct error *err)
{
	uint32_t flags = act->action->flags;

	if (!job_details_are_batch(act->job->details))
		return error_code(err, ESLURM_BATCH_ONLY);
	if (!job_is_requeueable(act->job))
		return error_code(err, ESLURM_DISABLED);

	struct job *job = act_carve(act);

	if ((flags & (JOB_REQUEUE_HOLD | JOB_SPECIAL_EXIT)) && job->hold == HOLD_NONE)
		job->hold = HOLD_BY_USER;
	job->special_exit |= (flags & JOB_SPECIAL_EXIT) != 0;
	job_requeue(act->cluster, job, SPUR_REQUEUE_ADMIN,
		    &(struct ending){ JOB_PENDING, .by = act->request->caller->uid });
	return 0;
}

static int complete(const struct act *act, struct error *err)
{
	uint32_t status = act->action->status;

	if (act->job->phase == PHASE_PENDING || status == NO_VAL)
		return cancel(act, err);
	if (check_event(act, EVENT_END, err) < 0)
		return -1;
	job_end_with_status(act->cluster, act->job, status);
	return 0;
}

static int notify(const struct act *act, struct error *err)
{
	if (check_event(act, EVENT_SIGNAL, err) < 0)
		return -1;
	run_order(act->cluster, act->job,
		  (struct order){ .kind = ORDER_NOTIFY, .text = act->action->text });
	return 0;
}

static const struct verb {
	int (*apply)(const struct act *act, struct error *err);
	int refusal; /* for another user's job */
	bool for_operators;
} verbs[VERB_COUNT] = {
	[VERB_SIGNAL] = { send_signal, ESLURM_ACCESS_DENIED },
	[VERB_SUSPEND] = { suspend, .for_operators = true },
	[VERB_RESUME] = { resume, .for_operators = true },
	[VERB_REQUEUE] = { requeue, ESLURM_ACCESS_DENIED },
	[VERB_UPDATE] = { update_apply, ESLURM_USER_ID_MISSING },
	[VERB_COMPLETE] = { complete, ESLURM_USER_ID_MISSING },
	[VERB_NOTIFY] = { notify, ESLURM_USER_ID_MISSING },
};

/* An update could change what a job runs, or where it writes, as its owner. */
static bool coordinator_may(const struct act *act)
{
	const struct job_changes *changes = act->action->changes;

	if (act->action->verb == VERB_UPDATE)
		FIELDS_FOREACH (field, &job_details_record)
			if (field_is_set(field, changes->details))
				return false;
	return user_coordinates_job(act->cluster, act->request->caller->uid, act->job);
}

static int apply_verb(const struct act *act, struct error *err)
{
	const struct verb *verb = &verbs[act->action->verb];

	if (!request_may_touch(act->request, act->job->needs->user_id) && !coordinator_may(act))
		return error_code(err, verb->refusal);
	if (act->tasks && indexes_count(act->tasks) < job_task_count(act->job) &&
	    array_check_carve(act->cluster, err) < 0)
		return -1;
	return verb->apply(act, err);
}

/* Outcomes */

/* The tasks of one array that fared alike. */
struct fate {
	int code;
	char *text;
	struct numbers tasks;
};

struct fates {
	VEC_MEMBERS(struct fate);
};

static void fates_clear(struct fates *fates)
{
	VEC_FOREACH (fate, fates) {
		free(fate->text);
		numbers_clear(&fate->tasks);
	}
	vec_release(fates);
}

static void fates_add(struct fates *fates, const struct error *result, const struct indexes *tasks)
{
	struct fate *found = NULL;

	VEC_FOREACH (fate, fates)
		if (fate->code == result->code)
			found = fate;
	if (!found) {
		found = MUST(VEC_PUSH(fates));
		*found = (struct fate){ result->code,
					result->code ? must_strdup(result->text) : NULL };
	}
	INDEXES_FOREACH (index, tasks)
		VEC_MUST_ADD(&found->tasks, index);
}

static int compare_fates(const void *a, const void *b)
{
	return COMPARE(((const struct fate *)a)->tasks.items[0],
		       ((const struct fate *)b)->tasks.items[0]);
}

static void report_fates(struct job_outcomes *outcomes, uint32_t job_id, struct fates *fates)
{
	VEC_FOREACH (fate, fates)
		numbers_sort_unique(&fate->tasks);
	if (fates->count > 1)
		VEC_SORT(fates, compare_fates);
	VEC_FOREACH (fate, fates) {
		struct job_outcome outcome = { job_id, .code = fate->code,
					       .text = TAKE(fate->text) };

		VEC_FOREACH (index, &fate->tasks)
			must_succeed(indexes_append(&outcome.tasks, *index));
		VEC_MUST_ADD(&outcomes->all, outcome);
	}
}

/* Finding the jobs */

struct sweep {
	struct act act;
	const struct job_filter *filter;
	const struct hostlist *nodes;
	struct job_outcomes *outcomes;
};

static bool is_meant(const struct sweep *sweep, const struct job *job)
{
	return job_filter_matches(sweep->filter, sweep->nodes, job);
}

static void act_on_record(const struct sweep *sweep, struct job *job, const struct indexes *tasks,
			  struct fates *fates)
{
	struct act act = sweep->act;
	struct error result;

	act.job = job;
	act.tasks = job_is_group(job) && tasks->count ? tasks : NULL;
	if (apply_verb(&act, &result) == 0)
		result.code = 0;
	fates_add(fates, &result, tasks);
}

static void add_missing_tasks(const struct cluster *cluster, const struct job_selector *selector,
			      struct fates *fates)
{
	SCOPED(indexes) missing = { 0 };
	struct error result;

	INDEXES_FOREACH (index, &selector->tasks)
		if (!array_find_task(cluster, selector->id, index))
			must_succeed(indexes_append(&missing, index));
	error_code(&result, ESLURM_INVALID_JOB_ID);
	if (missing.count)
		fates_add(fates, &result, &missing);
}

static void act_on_named(const struct sweep *sweep, const struct job_selector *selector)
{
	struct cluster *cluster = sweep->act.cluster;
	bool names_array = !selector->record_only && array_find(cluster, selector->id);
	SCOPED(numbers) ids = { 0 };
	SCOPED(fates) fates = { 0 };

	selector_resolve(cluster, selector, &ids);
	numbers_sort_unique(&ids);
	if (names_array)
		add_missing_tasks(cluster, selector, &fates);
	else if (ids.count == 0)
		VEC_MUST_ADD(&fates, (struct fate){ ESLURM_INVALID_JOB_ID });
	VEC_FOREACH (id, &ids) {
		struct job *job = job_find(cluster, *id);
		SCOPED(indexes) tasks = { 0 };

		if (names_array)
			selector_narrow(selector, job, &tasks);
		if (is_meant(sweep, job))
			act_on_record(sweep, job, &tasks, &fates);
	}
	report_fates(sweep->outcomes, selector->id, &fates);
}

/* Other users' jobs are refused one by one, unless the caller may not even see them. */
static void act_on_matching(const struct sweep *sweep)
{
	struct cluster *cluster = sweep->act.cluster;
	const struct request *request = sweep->act.request;
	bool only_own = request_is_barred(cluster, request, PRIVATE_DATA_JOBS);
	uint32_t caller = request->caller->uid;
	SCOPED(numbers) ids = { 0 };

	users_resolve(cluster,
		      only_own ? &(struct numbers){ &caller, 1 } : &sweep->filter->user_ids, &ids);
	numbers_sort_unique(&ids);
	VEC_FOREACH (id, &ids) {
		struct job *job = job_find(cluster, *id);
		SCOPED(indexes) tasks = { 0 };
		SCOPED(fates) fates = { 0 };

		if (job->phase == PHASE_ENDING || job->phase == PHASE_ENDED ||
		    !is_meant(sweep, job))
			continue;
		selector_narrow(&(struct job_selector){ 0 }, job, &tasks);
		act_on_record(sweep, job, &tasks, &fates);
		report_fates(sweep->outcomes, job->task.array_id ? job->task.array_id : job->id,
			     &fates);
	}
}

int handle_act_on_jobs(struct cluster *cluster, struct request *request, struct error *err)
{
	struct job_action *action = request->body;
	AUTO(hostlist) nodes = NULL;

	if (action->verb >= VERB_COUNT || !action->targets)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "the controller does not know that action");
	if (verbs[action->verb].for_operators && request->role == ROLE_USER)
		return error_code(err, ESLURM_ACCESS_DENIED);
	if (job_filter_prepare(action->targets, &nodes, err) < 0 ||
	    (action->verb == VERB_UPDATE && update_prepare(action->changes, err) < 0))
		return -1;

	struct sweep sweep = {
		{ cluster, request, action }, action->targets, nodes, request->reply
	};

	VEC_FOREACH (selector, &action->targets->jobs)
		act_on_named(&sweep, selector);
	if (action->targets->jobs.count == 0)
		act_on_matching(&sweep);
	return 0;
}
