#include "api/job_action.h"

#include <string.h>

#include "api/call.h"
#include "api/job_walk.h"
#include "base/text.h"

/* What is no failure for some tasks of an array, as long as it went well for others. */
static bool is_excusable(enum job_verb verb, int code)
{
	return code == ESLURM_ALREADY_DONE ||
	       (verb == VERB_SIGNAL &&
		(code == ESLURM_INVALID_JOB_ID || code == ESLURM_JOB_PENDING));
}

static int summarise(enum job_verb verb, const struct job_outcomes *outcomes, struct error *err)
{
	bool some_succeeded = false;

	VEC_FOREACH (outcome, &outcomes->all)
		some_succeeded |= outcome->code == 0;
	VEC_FOREACH (outcome, &outcomes->all) {
		int code = outcome->code;

		if (code && !(some_succeeded && outcome->tasks.count && is_excusable(verb, code)))
			return error_set(err, code, "%s",
					 text_or(outcome->text, slurm_strerror(code)));
	}
	return some_succeeded ? 0 : error_code(err, ESLURM_INVALID_JOB_ID);
}

static char *name_outcome(const struct job_outcome *outcome)
{
	SCOPED(buffer) name = { 0 };

	buffer_printf(&name, "%u", outcome->job_id);
	if (outcome->tasks.count) {
		buffer_putc(&name, '_');
		indexes_put(&name, &outcome->tasks, false);
	}
	return buffer_take_text(&name);
}

/* Takes the outcomes' texts. NULL if out of memory. */
static job_array_resp_msg_t *array_response_new(struct job_outcomes *outcomes)
{
	job_array_resp_msg_t *resp = calloc(1, sizeof(*resp));
	uint32_t count = outcomes->all.count;
	bool failed = !resp || !(resp->job_array_id = calloc(count, sizeof(char *))) ||
		      !(resp->error_code = calloc(count, sizeof(uint32_t))) ||
		      !(resp->err_msg = calloc(count, sizeof(char *)));

	for (uint32_t i = 0; !failed && i < count; i++) {
		struct job_outcome *outcome = &outcomes->all.items[i];

		resp->job_array_count++;
		resp->error_code[i] = outcome->code;
		resp->err_msg[i] = TAKE(outcome->text);
		failed = !(resp->job_array_id[i] = name_outcome(outcome));
	}
	if (failed)
		slurm_free_job_array_resp(TAKE(resp));
	return resp;
}

void slurm_free_job_array_resp(job_array_resp_msg_t *resp)
{
	if (!resp)
		return;
	for (uint32_t i = 0; i < resp->job_array_count; i++) {
		free(resp->job_array_id[i]);
		free(resp->err_msg[i]);
	}
	free(resp->job_array_id);
	free(resp->error_code);
	free(resp->err_msg);
	free(resp);
}

int action_on_targets(struct job_action action, struct job_filter *targets,
		      job_array_resp_msg_t **resp, struct error *err)
{
	SCOPED(job_outcomes) outcomes = job_outcomes_unset();

	action.targets = targets;
	if (call_simply(&msg_act_on_jobs, &action, &outcomes, err) < 0)
		return -1;
	if (!resp || outcomes.all.count == 0)
		return summarise(action.verb, &outcomes, err);

	struct job_outcome *first = outcomes.all.items;

	/* Only requeueing gives an entry to the tasks of an array that does not exist. */
	if (action.verb == VERB_REQUEUE && first->code == ESLURM_INVALID_JOB_ID &&
	    first->tasks.count == 0)
		first->tasks = TAKE(targets->jobs.items[0].tasks);
	if (outcomes.all.count == 1 && first->tasks.count == 0)
		return summarise(action.verb, &outcomes, err);
	*resp = array_response_new(&outcomes);
	return *resp ? 0 : error_code(err, ENOMEM);
}

int action_on_record(struct job_action action, uint32_t job_id, struct error *err)
{
	struct job_selector selector = { .id = job_id, .record_only = true };
	struct job_filter targets = job_filter_for(&selector);

	return action_on_targets(action, &targets, NULL, err);
}

int action_on_job(struct job_action action, uint32_t job_id, struct error *err)
{
	struct job_selector selector = { .id = job_id };
	struct job_filter targets = job_filter_for(&selector);

	return action_on_targets(action, &targets, NULL, err);
}

/* The length of the first job in a list. */
static size_t measure_target(const char *list)
{
	const char *end = list + strcspn(list, ",_");

	if (*end == ',' || !*end)
		return end - list;
	if (end[1] == '[' || end[1] == '*')
		return strchrnul(strchrnul(end, end[1] == '[' ? ']' : '*'), ',') - list;

	/* Its tasks go on until a piece that names another array. */
	end = strchrnul(end, ',');
	while (*end && end[1 + strcspn(end + 1, ",_")] != '_')
		end = strchrnul(end + 1, ',');
	return end - list;
}

int targets_parse(struct job_filter *targets, const char *list, struct error *err)
{
	for (;; list++) {
		size_t length = measure_target(list);
		AUTO_FREE char *target = strndup(list, length);

		if (!target)
			return error_code(err, ENOMEM);
		if (job_filter_add(targets, target, err) < 0)
			return -1;
		list += length;
		if (!*list)
			return 0;
	}
}
