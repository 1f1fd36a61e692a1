/* Asking why a job waits. One that the controller has forgotten is found in history. */
#include <slurm/spur.h>

#include "api/call.h"
#include "api/result.h"
#include "base/text.h"
#include "rpc/priority_messages.h"

struct owned_explanation {
	spur_explanation_t shown;
	struct explanation held;
};

/* Of an array's tasks, the first that did not complete says most. */
static int take_run(const spur_run_t *run, void *context)
{
	struct explanation *explanation = context;

	explanation_clear(explanation);
	explanation->job = run->array_tasks ?
				   text_format("%u_[%s]", run->array_id, run->array_tasks) :
			   run->array_id ? text_format("%u_%u", run->array_id, run->array_index) :
					   text_format("%u", run->job_id);
	explanation->state = run->whole->state;
	explanation->start_time = run->whole->start_time;
	if (explanation->job)
		explanation_add_end(explanation, run->end_reason, run->whole->status,
				    run->end_detail);
	return run->whole->state != JOB_COMPLETE;
}

static int ask(struct explanation *explanation, const char *job, struct error *err)
{
	SCOPED(job_selector) selector = job_selector_unset();
	spur_history_filter_t filter = { .jobs = &job,
					 .job_count = 1,
					 .flags = SPUR_HISTORY_NO_STEPS };

	if (job_selector_parse(&selector, job, err) < 0)
		return -1;
	if (call_simply(&msg_explain_job, &selector, explanation, err) == 0)
		return 0;
	if (err->code == ESLURM_INVALID_JOB_ID)
		spur_walk_history(&filter, take_run, explanation);
	return explanation->job ? 0 : -1;
}

spur_explanation_t *spur_explain_job(const char *job)
{
	SCOPED(explanation) held = explanation_unset();
	struct owned_explanation *owned = NULL;
	struct error err;

	if (!job)
		FAIL_NULL();
	else if (ask(&held, job, &err) < 0)
		error_publish(&err);
	else if (!VEC_PUSH(&held.jobs) || held.text.failed || !(owned = malloc(sizeof(*owned))))
		FAIL(ENOMEM);
	if (!owned)
		return NULL;
	owned->shown = (spur_explanation_t){
		.job = held.job,
		.state = held.state,
		.reason = held.reason,
		.text = buffer_text(&held.text),
		.advice = buffer_text(&held.advice),
		.is_hopeless = held.is_hopeless,
		.start_time = held.start_time,
		.jobs = (const char *const *)held.jobs.items,
		.job_count = held.job_count,
		.limit = held.limit,
		.cap = held.cap,
		.use = held.use,
		.need = held.need,
	};
	owned->held = EXCHANGE(held, explanation_unset());
	return &owned->shown;
}

void spur_explanation_free(spur_explanation_t *explanation)
{
	if (explanation)
		explanation_clear(
			&CONTAINER_OF(explanation, struct owned_explanation, shown)->held);
	free(explanation);
}
