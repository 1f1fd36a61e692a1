#include "controller/requests/why.h"

#include "base/text.h"
#include "base/times.h"
#include "controller/arrays.h"
#include "controller/dependencies.h"
#include "controller/requests/handlers.h"
#include "controller/selection.h"
#include "controller/view.h"
#include "model/history.h"

enum { MOST_NAMED_JOBS = 10 };

/* Words */

void inquest_say(const struct inquest *inquest, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&inquest->answer->text, format, arguments);
	va_end(arguments);
}

void inquest_advise(const struct inquest *inquest, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&inquest->answer->advice, format, arguments);
	va_end(arguments);
}

static bool may_see(const struct cluster *cluster, const struct request *request,
		    const struct job *job)
{
	return job->needs->user_id == request->caller->uid ||
	       !request_is_barred(cluster, request, PRIVATE_DATA_JOBS);
}

static char *name_of(const struct job *job)
{
	struct buffer name = { 0 };

	job_put_name(&name, job);
	return MUST(buffer_take_text(&name));
}

void inquest_add_job(const struct inquest *inquest, const struct job *job)
{
	struct explanation *answer = inquest->answer;

	answer->job_count++;
	if (answer->jobs.count < MOST_NAMED_JOBS &&
	    may_see(inquest->cluster, inquest->request, job))
		VEC_MUST_ADD(&answer->jobs, name_of(job));
}

void inquest_say_jobs(const struct inquest *inquest)
{
	const struct strings *named = &inquest->answer->jobs;
	uint32_t others = inquest->answer->job_count - named->count;

	if (named->count == 0) {
		inquest_say(inquest, "%u %s.", others, others == 1 ? "job" : "jobs");
		return;
	}
	inquest_say(inquest, "%s %s", named->count == 1 ? "job" : "jobs", named->items[0]);
	for (uint32_t i = 1; i < named->count; i++)
		inquest_say(inquest, "%s %s", i + 1 == named->count && !others ? " and" : ",",
			    named->items[i]);
	if (others)
		inquest_say(inquest, " and %u more", others);
	inquest_say(inquest, ".");
}

/* The job's own causes */

static void explain(struct cluster *cluster, const struct request *request, struct job *job,
		    struct explanation *answer);

static void explain_hold(const struct inquest *inquest)
{
	const char *name = inquest->answer->job;
	bool by_owner = inquest->job->hold == HOLD_BY_USER;

	inquest_say(inquest, "Job %s is held%s.", name, by_owner ? "" : " by an administrator");
	inquest_advise(inquest, "%s it with `scontrol release %s`.",
		       by_owner ? "Release" : "An administrator can release", name);
}

static void explain_begin_time(const struct inquest *inquest)
{
	const struct job_extras *extras = job_extras(inquest->job);

	inquest->answer->start_time = extras->begin_time;
	inquest_say(inquest, "Job %s %s not start for another ", inquest->answer->job,
		    extras->preempted_by	? "was preempted, and may" :
		    inquest->job->restart_count ? "was requeued, and may" :
						  "may");
	duration_put_short(&inquest->answer->text, extras->begin_time - inquest->cluster->now);
	inquest_say(inquest, ".");
	inquest_advise(inquest, "`scontrol update JobId=%s StartTime=now` lifts that.",
		       inquest->answer->job);
}

static void explain_failed_dependency(const struct inquest *inquest)
{
	inquest->answer->is_hopeless = true;
	inquest_say(inquest, "Job %s can never start, since a dependency has failed: ",
		    inquest->answer->job);
	dependencies_put(&inquest->answer->text, job_extras(inquest->job)->dependencies);
	inquest_say(inquest, ".");
	inquest_advise(inquest,
		       "Cancel it, or free it with `scontrol update JobId=%s Dependency=`.",
		       inquest->answer->job);
}

/* The first job that it waits for, if it waits for any. */
static struct job *awaited_by(const struct inquest *inquest, const struct job *job)
{
	if (job->phase != PHASE_PENDING ||
	    job_own_reason(job, inquest->cluster->now) != WAIT_DEPENDENCY)
		return NULL;
	VEC_FOREACH (term, &job_extras(job)->dependencies->terms)
		if (!term->failed)
			return dependency_target(inquest->cluster, term);
	return NULL;
}

static void explain_root(const struct inquest *inquest, struct job *root)
{
	SCOPED(explanation) cause = explanation_unset();

	explain(inquest->cluster, inquest->request, root, &cause);
	inquest_say(inquest, " %s", buffer_text(&cause.text));
	inquest_advise(inquest, "%s", buffer_text(&cause.advice));
}

static void explain_dependency(const struct inquest *inquest)
{
	struct job *root = awaited_by(inquest, inquest->job), *next;
	uint32_t links = 1;

	inquest_say(inquest, "Job %s waits for ", inquest->answer->job);
	if (!root) {
		inquest_say(inquest, "a dependency.");
		return;
	}
	/* Singletons can close a circle, which the count of jobs then bounds. */
	for (; may_see(inquest->cluster, inquest->request, root) &&
	       links <= inquest->cluster->jobs.count && (next = awaited_by(inquest, root));
	     links++)
		root = next;
	if (links > 1)
		inquest_say(inquest, "a chain of %u jobs, at whose root is ", links);
	inquest_add_job(inquest, root);
	if (inquest->answer->jobs.count == 0) {
		inquest_say(inquest, "another user's job.");
		return;
	}
	inquest_say_jobs(inquest);
	if (!awaited_by(inquest, root))
		explain_root(inquest, root);
}

static void explain_throttle(const struct inquest *inquest)
{
	const struct job *job = inquest->job;

	inquest_say(inquest, "Job %s waits because its array may run only %u at once.",
		    inquest->answer->job, job->details->array_throttle);
	inquest_advise(inquest, "`scontrol update JobId=%u ArrayTaskThrottle=N` changes that.",
		       job->task.array_id);
}

static void explain_threshold(const struct inquest *inquest)
{
	inquest_say(
		inquest,
		"Job %s waits until its fair share is back above the UsageThreshold of its QOS.",
		inquest->answer->job);
}

static void explain_pending(const struct inquest *inquest)
{
	static const struct {
		enum job_state_reason reason;
		void (*explain)(const struct inquest *inquest);
	} causes[] = {
		{ WAIT_HELD, explain_hold },
		{ WAIT_HELD_USER, explain_hold },
		{ WAIT_TIME, explain_begin_time },
		{ WAIT_DEP_INVALID, explain_failed_dependency },
		{ WAIT_DEPENDENCY, explain_dependency },
		{ WAIT_ARRAY_TASK_LIMIT, explain_throttle },
		{ WAIT_QOS_THRES, explain_threshold },
	};

	ARRAY_FOREACH (cause, causes) {
		if (cause->reason == inquest->listed.reason) {
			cause->explain(inquest);
			return;
		}
	}
	if (line_of(inquest->job)->parked_place)
		explain_parked(inquest);
	else
		explain_queued(inquest);
}

/* Jobs that have started */

static void explain_running(const struct inquest *inquest)
{
	const struct run *run = inquest->job->run;

	inquest_say(inquest, "Job %s is running on %s%s.", inquest->answer->job, run->nodes,
		    run->is_borrowed ? ", over its quota, until a job with a claim needs the room" :
				       "");
}

static void explain_suspended(const struct inquest *inquest)
{
	const char *name = inquest->answer->job;

	if (job_extras(inquest->job)->suspended_by == NO_VAL) {
		inquest_say(inquest, "Job %s is suspended until the job that preempted it ends.",
			    name);
		return;
	}
	inquest_say(inquest, "Job %s was suspended by an administrator.", name);
	inquest_advise(inquest, "An administrator can resume it with `scontrol resume %s`.", name);
}

static void explain_over(const struct inquest *inquest)
{
	SCOPED(past_run) run = past_run_unset();

	past_run_describe(&run, inquest->job, inquest->cluster->now);
	explanation_add_end(inquest->answer, run.end_reason, run.whole->status, run.end_detail);
	if (inquest->job->phase != PHASE_ENDED)
		inquest_say(inquest, " Its nodes are still clearing it away.");
}

static void explain(struct cluster *cluster, const struct request *request, struct job *job,
		    struct explanation *answer)
{
	static void (*const by_phase[PHASE_COUNT])(const struct inquest *inquest) = {
		[PHASE_PENDING] = explain_pending,     [PHASE_RUNNING] = explain_running,
		[PHASE_SUSPENDED] = explain_suspended, [PHASE_ENDING] = explain_over,
		[PHASE_REQUEUEING] = explain_over,     [PHASE_ENDED] = explain_over,
	};
	struct view *view = view_take(cluster);
	struct inquest inquest = { cluster, request, job, { job }, answer };

	view_explain(view, cluster->now, &inquest.listed);
	answer->job = name_of(job);
	answer->state = job_state(job);
	answer->reason = inquest.listed.reason;
	answer->start_time = job->run ? job->run->start_time : inquest.listed.planned_start;
	by_phase[job->phase](&inquest);
	view_release(view);
}

/* Of an array's records, one that waits says most, and then one that failed. */
static int interest_of(const struct job *job)
{
	if (job->phase != PHASE_ENDED)
		return job->phase == PHASE_PENDING ? 3 : 2;
	return job->outcome != JOB_COMPLETE;
}

int handle_explain_job(struct cluster *cluster, struct request *request, struct error *err)
{
	SCOPED(numbers) ids = { 0 };
	struct job *chosen = NULL;

	selector_resolve(cluster, request->body, &ids);
	VEC_FOREACH (id, &ids) {
		struct job *job = job_find(cluster, *id);

		if (!chosen || (COMPARE(interest_of(job), interest_of(chosen)) ?:
					COMPARE(job_first_index(chosen), job_first_index(job))) > 0)
			chosen = job;
	}
	if (!chosen || !may_see(cluster, request, chosen))
		return error_code(err, ESLURM_INVALID_JOB_ID);
	explain(cluster, request, chosen, request->reply);
	return 0;
}
