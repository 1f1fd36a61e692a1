/* Changing a job that has been submitted. */
#include <slurm/spur.h>

#include "base/text.h"
#include "base/times.h"
#include "controller/accounts.h"
#include "controller/arrays.h"
#include "controller/dependencies.h"
#include "controller/mailing.h"
#include "controller/parts.h"
#include "controller/ranking.h"
#include "controller/requests/actions.h"
#include "controller/requests/admission.h"
#include "controller/requests/screening.h"
#include "controller/runs.h"

/* The job as it is to be. */
struct revision {
	struct cluster *cluster;
	struct job_needs needs;
	struct job_details details;
	enum job_hold hold;
	uint32_t time_limit; /* NO_VAL if it stays */
	struct dependencies *dependencies;
	struct admission admission;
};

static void revision_clear(struct revision *revision)
{
	job_needs_clear(&revision->needs);
	job_details_clear(&revision->details);
	dependencies_free(revision->dependencies);
	line_release(revision->cluster, revision->admission.line);
}

int update_prepare(struct job_changes *changes, struct error *err)
{
	if (!changes || !changes->needs || !changes->details)
		return error_set(err, EINVAL, "the update has no changes");
	if (record_text_size(&job_changes_record, changes) > SPUR_MAX_DETAILS_SIZE)
		return error_set(err, ESLURM_PATHNAME_TOO_LONG,
				 "the changes are over the limit on size");
	changes->needs->user_id = changes->needs->group_id = NO_VAL;
	changes->needs->bitflags &= ~(NEEDS_DEFAULT_TIME | NEEDS_DEFAULT_MEMORY);
	changes->begin_time = MIN(MAX(changes->begin_time, 0), FOREVER - 1);
	changes->deadline = MIN(MAX(changes->deadline, 0), FOREVER - 1);
	free(TAKE(changes->details->alloc_node));
	drop_derived_details(changes->details);
	return mailing_check_recipient(changes->details->mail_user, err);
}

static bool is_waiting(const struct job *job)
{
	return job->phase == PHASE_PENDING || job->phase == PHASE_REQUEUEING;
}

/* Whether the changes bear on where or when the job may start, other than by its time limit. */
static bool moves_job(const struct job_changes *changes)
{
	struct job_needs rest = *changes->needs;

	rest.time_limit = rest.priority = rest.nice = NO_VAL;
	FIELDS_FOREACH (field, &job_needs_record)
		if (field_is_set(field, &rest))
			return true;
	return changes->deadline;
}

static int check_rights(const struct act *act, struct error *err)
{
	const struct job_changes *changes = act->action->changes;
	const struct job_details *details = changes->details;

	if (details->admin_comment && act->request->role == ROLE_USER)
		return error_set(err, ESLURM_ACCESS_DENIED,
				 "only an operator may set an admin comment");
	if (!is_waiting(act->job) &&
	    (moves_job(changes) || changes->dependency || changes->begin_time ||
	     details->work_dir || details->std_in || details->std_out || details->std_err))
		return error_code(err, ESLURM_JOB_NOT_PENDING);
	if (act->job->phase == PHASE_REQUEUEING && changes->dependency)
		return error_code(err, ESLURM_TRANSITION_STATE_NO_UPDATE);
	return check_nice(act->request, changes->needs->nice, err);
}

static int revise_priority(struct revision *revision, const struct act *act, struct error *err)
{
	const struct job_changes *changes = act->action->changes;
	const struct job *job = act->job;
	uint32_t wanted = changes->needs->priority;
	bool is_owner = act->request->role == ROLE_USER;

	revision->hold = job->hold;
	revision->needs.priority = job->needs->priority;
	if (wanted == NO_VAL || (wanted == 0 && is_owner && job->hold != HOLD_NONE))
		return 0;
	if (wanted == 0) {
		revision->hold = is_owner || changes->user_hold ? HOLD_BY_USER : HOLD_BY_ADMIN;
		return 0;
	}
	if (is_owner && job->hold == HOLD_BY_ADMIN)
		return error_set(err, ESLURM_ACCESS_DENIED, "an administrator has held the job");
	if (is_owner && wanted != INFINITE && wanted > job_priority(act->cluster, job))
		return error_set(err, ESLURM_ACCESS_DENIED,
				 "only an operator may raise a priority");
	revision->hold = HOLD_NONE;
	if (wanted != INFINITE || !is_owner)
		revision->needs.priority = wanted == INFINITE ? NO_VAL : wanted;
	return 0;
}

static int revise_time_limit(struct revision *revision, const struct act *act, struct error *err)
{
	const struct job_changes *changes = act->action->changes;
	const struct run *run = is_waiting(act->job) ? NULL : act->job->run;
	time_t now = act->cluster->now;

	revision->time_limit = changes->needs->time_limit ? changes->needs->time_limit : INFINITE;
	if (changes->end_time && act->job->phase != PHASE_RUNNING)
		return error_code(err, ESLURM_JOB_NOT_RUNNING);
	if (changes->end_time && changes->end_time < now)
		return error_set(err, ESLURM_INVALID_TIME_VALUE, "that end time has passed");
	if (changes->end_time)
		revision->time_limit = MAX(
			1, howmany(run_used_s(run, now) + MIN(changes->end_time - now, INT32_MAX),
				   MINUTE_S));
	if (revision->time_limit == NO_VAL)
		return 0;
	if (run && revision->time_limit > run->time_limit && act->request->role == ROLE_USER)
		return error_set(err, ESLURM_ACCESS_DENIED,
				 "only an operator may give a running job more time");
	revision->needs.time_limit = revision->time_limit;
	revision->needs.bitflags &= ~NEEDS_DEFAULT_TIME;
	return 0;
}

static void merge_changes(struct revision *revision, const struct job *job,
			  const struct job_changes *changes)
{
	struct job_needs *needs = &revision->needs;

	must_succeed(record_merge(&job_needs_record, needs, job->needs));
	must_succeed(record_merge(&job_needs_record, needs, changes->needs));
	needs->bitflags |= job->needs->bitflags;
	if (changes->needs->pn_min_memory != NO_VAL64)
		needs->bitflags &= ~NEEDS_DEFAULT_MEMORY;
	if (GIVEN(changes->needs->min_nodes) && !GIVEN(changes->needs->max_nodes) &&
	    GIVEN(needs->max_nodes))
		needs->max_nodes = needs->min_nodes;
	if (GIVEN(changes->needs->min_nodes) && !GIVEN(changes->needs->num_tasks) &&
	    GIVEN(needs->num_tasks))
		needs->num_tasks = MAX(needs->num_tasks, needs->min_nodes);

	must_succeed(record_merge(&job_details_record, &revision->details, job->details));
	must_succeed(record_merge(&job_details_record, &revision->details, changes->details));
	drop_empty_strings(&job_details_record, &revision->details);
}

static int revise_line(struct revision *revision, const struct act *act, struct error *err)
{
	const struct job_changes *changes = act->action->changes;
	struct job_extras extras = *job_extras(act->job);
	struct job job = *act->job;

	if (!is_waiting(&job) || (!moves_job(changes) && revision->time_limit == NO_VAL)) {
		revision->admission =
			(struct admission){ line_share(act->cluster, &revision->needs),
					    job.node_estimate };
		return 0;
	}
	/* As in Slurm, a held job may be reshaped in steps, some of which no node could host. */
	if (job.hold != HOLD_NONE)
		revision->needs.bitflags |= SPUR_JOB_AWAIT_NODES;
	job.extras = &extras;
	extras.begin_time = changes->begin_time ? changes->begin_time : extras.begin_time;
	extras.deadline = changes->deadline ? changes->deadline : extras.deadline;
	return admit(&revision->admission, act->cluster, act->request, &revision->needs, &job, err);
}

/* %N belongs to the whole array, whichever of its tasks was named. */
static void spread_throttle(struct cluster *cluster, const struct job *changed)
{
	HEAP_FOREACH (struct job, job, &array_find(cluster, changed->task.array_id)->members) {
		struct job_details details = *job->details;

		details.array_throttle = changed->details->array_throttle;
		job_set_details(cluster, job, details_share(cluster, &details));
		job_changed(cluster, job);
	}
}

static void adopt(struct revision *revision, struct job *job, const struct job_changes *changes)
{
	struct cluster *cluster = revision->cluster;
	bool throttle_changes = job->task.array_id &&
				revision->details.array_throttle != job->details->array_throttle;

	job_set_line(cluster, job, TAKE(revision->admission.line));
	job_set_details(cluster, job, details_share(cluster, &revision->details));
	job->node_estimate = revision->admission.node_estimate;
	job->billing = job_requested_billing(cluster, job);
	if (changes->name)
		must_replace(&job->name, changes->name);
	if (changes->begin_time)
		job_edit_extras(job)->begin_time = changes->begin_time;
	if (changes->deadline)
		job_edit_extras(job)->deadline = changes->deadline;
	if (EXCHANGE(job->hold, revision->hold) != HOLD_NONE && job->hold == HOLD_NONE) {
		job_edit_extras(job)->cleared_time = cluster->now;
		job->special_exit = false;
	}
	if (!is_waiting(job) && revision->time_limit != NO_VAL) {
		if (EXCHANGE(job->run->time_limit, revision->time_limit) < revision->time_limit)
			job->run->warnings = 0;
		run_renew_holds(cluster, job);
	}
	job_changed(cluster, job);
	if (throttle_changes)
		spread_throttle(cluster, job);
	if (changes->dependency)
		dependencies_set(cluster, job, TAKE(revision->dependencies));
}

static int revise(const struct act *act, struct error *err)
{
	const struct job_changes *changes = act->action->changes;
	SCOPED(revision) revision = { act->cluster, job_needs_unset(), job_details_unset() };

	merge_changes(&revision, act->job, changes);
	if (revise_priority(&revision, act, err) < 0 ||
	    revise_time_limit(&revision, act, err) < 0 || revise_line(&revision, act, err) < 0 ||
	    dependencies_prepare(act->cluster, act->job, changes->dependency,
				 &revision.dependencies, err) < 0)
		return -1;
	adopt(&revision, act_carve(act), changes);
	return 0;
}

/* An update may name many jobs, so plugins get a copy for each. They may set an admin comment. */
static int screen_and_revise(const struct act *act, struct error *err)
{
	AUTO(job_changes) changes = MUST(record_copy(&job_changes_record, act->action->changes));
	struct job_action action = *act->action;
	struct request trusted = *act->request;
	struct act screened = *act;

	if (screen_changes(act->cluster, act->request, act->job, changes, err) < 0 ||
	    update_prepare(changes, err) < 0)
		return -1;
	action.changes = changes;
	trusted.role = ROLE_ADMINISTRATOR;
	screened.action = &action;
	if (check_rights(&(struct act){ act->cluster, &trusted, &action, act->job }, err) < 0)
		return -1;
	return revise(&screened, err);
}

int update_apply(const struct act *act, struct error *err)
{
	if (lifecycle_check(act->job->phase, EVENT_UPDATE, err) < 0 || check_rights(act, err) < 0)
		return -1;
	return cluster_screens(act->cluster) ? screen_and_revise(act, err) : revise(act, err);
}
