/* Taking in a job, saying when one would start, and waiting for one. */
#include "base/text.h"
#include "base/times.h"
#include "controller/accounts.h"
#include "controller/arrays.h"
#include "controller/dependencies.h"
#include "controller/forecast.h"
#include "controller/history/keepsakes.h"
#include "controller/life.h"
#include "controller/mailing.h"
#include "controller/parts.h"
#include "controller/requests/admission.h"
#include "controller/requests/handlers.h"
#include "controller/requests/screening.h"
#include "controller/scheduler.h"
#include "controller/waits.h"

enum { LONGEST_NAME = 1024, LONGEST_FIRST_COMMAND = 256, FORECAST_HORIZON_S = 10 * 366 * DAY_S };

/* A job that is not in the table yet. Its details are the submission's until it is. */
struct draft {
	struct cluster *cluster;
	struct job job;
	struct dependencies *dependencies;
	struct admission admission;
	struct buffer advice; /* for the user */
};

static void draft_clear(struct draft *draft)
{
	job_clear(&draft->job);
	dependencies_free(draft->dependencies);
	buffer_clear(&draft->advice);
	line_release(draft->cluster, draft->admission.line);
}

static int settle_owner(const struct request *request, struct job_needs *needs, struct error *err)
{
	const struct identity *caller = request->caller;
	bool is_own = needs->user_id == NO_VAL || needs->user_id == caller->uid;
	/* Not one whom accounting has promoted: this is the power to be anyone on any node. */
	bool may_pose = caller->uid == 0 || caller->uid == geteuid();

	if (!is_own && !may_pose)
		return error_set(err, ESLURM_USER_ID_MISSING,
				 "only root may submit another user's job");
	if (needs->group_id == NO_VAL ? !is_own :
					!may_pose && !identity_in_group(caller, needs->group_id))
		return error_set(err, ESLURM_GROUP_ID_MISSING,
				 "the job must have one of its user's groups");
	if (is_own)
		needs->user_id = caller->uid;
	if (needs->group_id == NO_VAL)
		needs->group_id = caller->gid;
	return 0;
}

static int check_submission(const struct request *request, const struct submission *submission,
			    struct error *err)
{
	const struct job_needs *needs = submission->needs;

	if (submission->batch && submission->script.size == 0)
		return error_code(err, ESLURM_JOB_SCRIPT_MISSING);
	if (submission->script.size > SPUR_MAX_SCRIPT_SIZE ||
	    submission->environment.size > SPUR_MAX_ENVIRONMENT_SIZE ||
	    record_text_size(&submission_record, submission) > SPUR_MAX_DETAILS_SIZE)
		return error_set(err, ESLURM_PATHNAME_TOO_LONG,
				 "the job is over the limits on size");
	if (submission->name && strlen(submission->name) > LONGEST_NAME)
		return error_set(err, ESLURM_PATHNAME_TOO_LONG, "a job's name may have %d bytes",
				 LONGEST_NAME);
	if (request->role == ROLE_USER &&
	    (needs->priority != NO_VAL || submission->details->admin_comment))
		return error_set(err, ESLURM_ACCESS_DENIED,
				 "only an operator may set a priority or an admin comment");
	if (check_nice(request, needs->nice, err) < 0)
		return -1;
	return mailing_check_recipient(submission->details->mail_user, err);
}

/* Plugins may do what the user may not, and a priority of 0 from them is an administrator's hold.
 */
static int screen(struct draft *draft, const struct request *request, struct error *err)
{
	struct submission *submission = request->body;
	struct request trusted = *request;

	if (!cluster_screens(draft->cluster))
		return 0;
	if (screen_submission(draft->cluster, request, submission, &draft->advice, err) < 0)
		return -1;
	if (submission->needs->priority == 0) {
		submission->needs->priority = NO_VAL;
		draft->job.hold = HOLD_BY_ADMIN;
	}
	trusted.role = ROLE_ADMINISTRATOR;
	return check_submission(&trusted, submission, err);
}

static int read_array(struct draft *draft, struct submission *submission, struct error *err)
{
	struct job_details *details = submission->details;
	struct indexes *tasks = &job_edit_extras(&draft->job)->tasks;
	char *throttle = submission->array;
	const char *list = strsep(&throttle, "%");
	uint32_t limit = draft->cluster->config->max_array_size;
	uint64_t at_once = 0;

	if (indexes_parse(tasks, list, err) < 0)
		return error_recode(err, ESLURM_INVALID_ARRAY);
	if (tasks->count == 0 || !submission->batch ||
	    (throttle && !text_to_number(throttle, NO_VAL - 1, &at_once)))
		return error_set(err, ESLURM_INVALID_ARRAY,
				 "an array is a batch job with tasks such as 1-9:2%%4");
	if (indexes_last(tasks) >= limit)
		return error_set(err, ESLURM_INVALID_ARRAY,
				 "an index must be under MaxArraySize=%u", limit);
	details->array_count = indexes_count(tasks);
	details->array_min = indexes_first(tasks);
	details->array_max = indexes_last(tasks);
	details->array_step = indexes_step(tasks);
	details->array_throttle = at_once;
	return 0;
}

static int check_room(const struct cluster *cluster, const struct job *job, struct error *err)
{
	uint64_t count = job_task_count(job);

	for (int phase = 0; phase < PHASE_COUNT; phase++)
		count += phase == PHASE_ENDED ? 0 : cluster->jobs_in_phase[phase];
	if (count > cluster->config->max_job_count)
		return error_set(err, EAGAIN, "the queue would be over MaxJobCount=%u",
				 cluster->config->max_job_count);
	return array_check_carve(cluster, err);
}

/* The caller frees the result. NULL if the script is all comments. */
static char *find_first_command(const char *script)
{
	while (*(script += strspn(script, " \t\r\n"))) {
		size_t length = strcspn(script, "\r\n");

		if (*script != '#')
			return MUST(strndup(script, MIN(length, LONGEST_FIRST_COMMAND)));
		script += length;
	}
	return NULL;
}

static void fill_details(const struct config *config, struct submission *submission)
{
	struct job_details *details = submission->details;

	drop_empty_strings(&job_details_record, details);
	drop_derived_details(details);
	details->first_command = find_first_command(buffer_text(&submission->script));
	details->requeue = details->requeue == NO_VAL16 ? config->job_requeue :
							  details->requeue != 0;
	if (!GIVEN(details->open_mode))
		details->open_mode = config->job_file_append ? OPEN_MODE_APPEND :
							       OPEN_MODE_TRUNCATE;
}

static int draft_fill(struct draft *draft, const struct request *request, struct error *err)
{
	struct submission *submission = request->body;
	struct cluster *cluster = draft->cluster;
	struct job *job = &draft->job;

	fill_details(cluster->config, submission);
	submission->needs->bitflags &= ~(NEEDS_DEFAULT_TIME | NEEDS_DEFAULT_MEMORY);
	job->name = TAKE(submission->name);
	job->details = submission->details;
	if (submission->hold && job->hold == HOLD_NONE)
		job->hold = HOLD_BY_USER;
	job->order = cluster->counters.last_order + 1;
	job->token = submission->token;
	job->submit_time = cluster->now;
	if (submission->begin_time > cluster->now || submission->deadline > 0) {
		job_edit_extras(job)->begin_time = MIN(MAX(submission->begin_time, 0), FOREVER - 1);
		job->extras->deadline = MIN(MAX(submission->deadline, 0), FOREVER - 1);
	}
	if ((!text_is_empty(submission->array) && read_array(draft, submission, err) < 0) ||
	    check_room(cluster, job, err) < 0 ||
	    admit(&draft->admission, cluster, request, submission->needs, job, err) < 0)
		return -1;
	job->needs = &draft->admission.line->needs;
	job->node_estimate = draft->admission.node_estimate;
	job->billing = job_requested_billing(cluster, job);
	return dependencies_prepare(cluster, NULL, submission->dependency, &draft->dependencies,
				    err);
}

static struct job *enqueue(struct draft *draft, struct submission *submission)
{
	struct cluster *cluster = draft->cluster;

	if (submission->batch) {
		submission->details->script =
			blob_put(cluster, &cluster->last_script, buffer_span(&submission->script));
		submission->details->environment = blob_put(cluster, &cluster->last_environment,
							    buffer_span(&submission->environment));
		keepsakes_put(cluster, submission);
	}
	draft->job.details = details_share(cluster, submission->details);
	draft->admission.line = NULL;

	struct job *job = job_insert(cluster, &draft->job);

	cluster->counters.last_order = job->order;
	cluster->statistics.jobs_submitted += job_task_count(job);
	if (job_is_group(job))
		job->task.array_id = job->id;
	job_changed(cluster, job);
	dependencies_set(cluster, job, TAKE(draft->dependencies));
	return job;
}

static int predict(const struct draft *draft, struct receipt *receipt, struct error *err)
{
	const struct cluster *cluster = draft->cluster;
	time_t earliest = MAX(cluster->now, job_extras(&draft->job)->begin_time);
	struct window range = { cluster->now, earliest, earliest + FORECAST_HORIZON_S };
	SCOPED(openings) openings = { 0 };
	SCOPED(placement) placement = { 0 };

	openings_gather(&openings, cluster, range.end_time);
	if (!forecast_find(&placement, cluster, &draft->job, cluster->hosts_in_service, &openings,
			   range))
		return error_set(
			err, ESLURM_REQUESTED_PART_CONFIG_UNAVAILABLE,
			"the job could not start with the partitions, nodes and reservations as they are");
	receipt->job_id = jobs_next_id(cluster);
	receipt->start_time = placement_start_time(&placement);
	receipt->nodes = placement_nodes(&placement);
	receipt->partition = must_strdup(placement.venue->part->partition.name);
	VEC_FOREACH (hold, &placement.holds)
		receipt->cpus += hold_cpus(*hold);
	return 0;
}

static int start_at_once(struct draft *draft, struct submission *submission,
			 struct receipt *receipt, struct error *err)
{
	struct cluster *cluster = draft->cluster;
	SCOPED(placement) placement = { 0 };

	scheduler_run(cluster);
	if (draft->dependencies || job_own_reason(&draft->job, cluster->now))
		return error_set(err, ESLURM_CAN_NOT_START_IMMEDIATELY,
				 "the job is held, or waits for a time or another job");
	if (!scheduler_place(&placement, cluster, &draft->job,
			     &(struct attempt){ cluster->scheduler->unclaimed_hosts }))
		return error_code(err, ESLURM_NODES_BUSY);

	struct job *job = enqueue(draft, submission);

	receipt->job_id = job->id;
	job_start(cluster, job, &placement);
	return 0;
}

static uint32_t find_earlier_attempt(const struct cluster *cluster,
				     const struct submission *submission)
{
	const struct heap *jobs = submission->repeat && submission->token ?
					  jobs_of_user(cluster, submission->needs->user_id) :
					  NULL;

	if (jobs)
		HEAP_FOREACH (struct job, job, jobs)
			if (job->token == submission->token)
				return job->id;
	return 0;
}

int handle_submit(struct cluster *cluster, struct request *request, struct error *err)
{
	struct submission *submission = request->body;
	struct receipt *receipt = request->reply;
	SCOPED(draft) draft = { cluster, job_unset() };

	if (!submission->needs || !submission->details)
		return error_set(err, EINVAL, "the submission describes no job");
	if (settle_owner(request, submission->needs, err) < 0)
		return -1;
	if ((receipt->job_id = find_earlier_attempt(cluster, submission)))
		return 0;
	if (check_submission(request, submission, err) < 0 || screen(&draft, request, err) < 0 ||
	    draft_fill(&draft, request, err) < 0)
		return -1;
	if (*draft.admission.warning)
		buffer_printf(&draft.advice, "%s%s", draft.advice.size ? "\n" : "",
			      draft.admission.warning);
	receipt->warning = must_strdup(draft.advice.data);
	if (submission->test_only)
		return predict(&draft, receipt, err);
	if (submission->immediate)
		return start_at_once(&draft, submission, receipt, err);
	receipt->job_id = enqueue(&draft, submission)->id;
	return 0;
}

int handle_await_job(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct job_question *question = request->body;
	const struct job *job = job_find(cluster, question->job_id);

	if (!job || (request_is_barred(cluster, request, PRIVATE_DATA_JOBS) &&
		     !request_may_touch(request, job->needs->user_id)))
		return error_code(err, ESLURM_INVALID_JOB_ID);
	request->awaited_job_id = job->id;
	waits_add(cluster, job, request->session);
	return 0;
}
