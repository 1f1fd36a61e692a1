/* Acting on jobs, and putting the controller's answer for each into a call's own convention. */
#pragma once
#include "rpc/job_messages.h"

/* These supply the action's targets. */

/* Succeeds if it went well for the job. An array's id means only its own record, or every task. */
int action_on_record(struct job_action action, uint32_t job_id, struct error *err);
int action_on_job(struct job_action action, uint32_t job_id, struct error *err);

/*
 * With `resp`, an answer about an array or about several jobs is put there and is a success.
 * Any other answer is the result, and *resp is NULL.
 */
int action_on_targets(struct job_action action, struct job_filter *targets,
		      job_array_resp_msg_t **resp, struct error *err);

/* Adds the jobs of a list such as "5,7_1,3,8_[1-2],9", in which 3 is a task of 7. */
int targets_parse(struct job_filter *targets, const char *list, struct error *err);
