/* Signalling, cancelling and writing to jobs. */
#include <slurm/spur_compat.h>

#include "api/bits.h"
#include "api/call.h"
#include "api/job_action.h"
#include "api/job_walk.h"
#include "api/result.h"
#include "api/submit.h"
#include "base/text.h"
#include "base/users.h"

/* The user_id of KILL_JOB_MSG_INITIALIZER. */
enum { NOBODY = 99 };

static struct job_action signalling(uint16_t signal, uint16_t flags)
{
	return (struct job_action){ .verb = VERB_SIGNAL, .signal = signal, .flags = flags };
}

int slurm_kill_job(uint32_t job_id, uint16_t signal, uint16_t flags)
{
	struct error err;

	if (flags & KILL_ARRAY_TASK)
		return result_of(action_on_record(signalling(signal, flags), job_id, &err), &err);
	return result_of(action_on_job(signalling(signal, flags), job_id, &err), &err);
}

int slurm_kill_job2(const char *job_id, uint16_t signal, uint16_t flags, const char *sibling)
{
	SCOPED(job_filter) targets = job_filter_unset();
	struct error err;

	if (!job_id)
		return FAIL_NULL();
	if (!text_is_empty(sibling))
		return FAIL_SAYING(ESLURM_NOT_SUPPORTED, "a job's sibling is not supported");
	if (job_filter_add(&targets, job_id, &err) < 0)
		return error_publish(&err);
	targets.jobs.items[0].record_only = flags & KILL_ARRAY_TASK &&
					    targets.jobs.items[0].tasks.count == 0;
	return result_of(action_on_targets(signalling(signal, flags), &targets, NULL, &err), &err);
}

int slurm_signal_job(uint32_t job_id, uint16_t signal)
{
	struct error err;

	return result_of(action_on_record(signalling(signal, KILL_STEPS_ONLY), job_id, &err), &err);
}

int slurm_notify_job(uint32_t job_id, char *message)
{
	struct job_action action = { .verb = VERB_NOTIFY, .text = message };
	struct error err;

	return message ? result_of(action_on_record(action, job_id, &err), &err) : FAIL_NULL();
}

/* Many at once */

static int ask_to_kill(const kill_jobs_msg_t *msg, struct job_outcomes *outcomes, struct error *err)
{
	SCOPED(job_filter) named = job_filter_unset();
	uint32_t state = msg->state;
	uid_t user_id = msg->user_id;

	if (!text_is_empty(msg->admin_comment))
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "an admin_comment on a signal is not supported");
	for (uint32_t i = 0; i < msg->jobs_cnt; i++)
		if (job_filter_add(&named, msg->jobs_array[i], err) < 0)
			return -1;
	if (msg->user_name && (user_id == NOBODY || user_id == NO_VAL) &&
	    user_parse(msg->user_name, &user_id, err) < 0)
		return -1;

	struct job_filter targets = {
		.jobs = named.jobs,
		.user_ids = { &user_id, msg->user_name != NULL },
		.states = { &state, state != JOB_END && state != NO_VAL },
		.names = msg->job_name,
		.partitions = msg->partition,
		.accounts = msg->account,
		.qos = msg->qos,
		.reservations = msg->reservation,
		.wckeys = msg->wckey,
		.nodes = msg->nodelist,
		.show_flags = SHOW_ALL,
	};
	struct job_action action = signalling(msg->signal, msg->flags);

	action.targets = &targets;
	return call_simply(&msg_act_on_jobs, &action, outcomes, err);
}

/* Takes the outcome's text. -1 if out of memory. */
static int describe_outcome(kill_jobs_resp_job_t *entry, struct job_outcome *outcome)
{
	slurm_selected_step_t *id = entry->id = malloc(sizeof(*id));
	uint32_t task_count = indexes_count(&outcome->tasks);

	if (!id)
		return -1;
	*id = (slurm_selected_step_t){
		.array_task_id = task_count == 1 ? indexes_first(&outcome->tasks) : NO_VAL,
		.het_job_offset = NO_VAL,
		.step_id = step_id_of_job(outcome->job_id),
	};
	entry->real_job_id = outcome->job_id;
	entry->error_code = outcome->code;
	entry->error_msg = TAKE(outcome->text);
	if (outcome->code && !entry->error_msg &&
	    !(entry->error_msg = text_format("%s", slurm_strerror(outcome->code))))
		return -1;
	return task_count <= 1 || (id->array_bitmap = bits_from_indexes(&outcome->tasks)) ? 0 : -1;
}

/* NULL if out of memory. */
static kill_jobs_resp_msg_t *kill_response_new(struct job_outcomes *outcomes, bool verbose)
{
	kill_jobs_resp_msg_t *resp = calloc(1, sizeof(*resp));
	bool failed = !resp || !(resp->job_responses = calloc(outcomes->all.count + 1,
							      sizeof(*resp->job_responses)));

	VEC_FOREACH (outcome, &outcomes->all)
		if (!failed && (outcome->code || verbose))
			failed = describe_outcome(&resp->job_responses[resp->jobs_cnt++], outcome) <
				 0;
	if (failed)
		slurm_free_kill_jobs_response_msg(TAKE(resp));
	return resp;
}

int slurm_kill_jobs(kill_jobs_msg_t *kill_msg, kill_jobs_resp_msg_t **resp)
{
	SCOPED(job_outcomes) outcomes = job_outcomes_unset();
	struct error err;

	if (!kill_msg || !resp || (kill_msg->jobs_cnt && !kill_msg->jobs_array))
		return FAIL_NULL();
	*resp = NULL;
	if (ask_to_kill(kill_msg, &outcomes, &err) < 0)
		return error_publish(&err);
	*resp = kill_response_new(&outcomes, kill_msg->flags & KILL_JOBS_VERBOSE);
	return *resp ? 0 : FAIL(ENOMEM);
}

void slurm_destroy_selected_step(void *object)
{
	slurm_selected_step_t *selected = object;

	if (selected)
		free(selected->array_bitmap);
	free(selected);
}

void slurm_free_kill_jobs_response_msg(kill_jobs_resp_msg_t *msg)
{
	if (!msg)
		return;
	for (uint32_t i = 0; i < msg->jobs_cnt; i++) {
		free(msg->job_responses[i].error_msg);
		free(msg->job_responses[i].sibling_name);
		slurm_destroy_selected_step(msg->job_responses[i].id);
	}
	free(msg->job_responses);
	free(msg);
}
