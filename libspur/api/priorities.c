/* Reading fair share, and the terms of waiting jobs' priorities. */
#include <slurm/spur.h>

#include "api/call.h"
#include "api/result.h"
#include "base/text.h"
#include "rpc/priority_messages.h"

int spur_walk_shares(void (*visit)(const spur_share_info_t *share, void *context), void *context)
{
	SCOPED(share_list) list = share_list_unset();
	struct error err;

	if (!visit)
		return FAIL_NULL();
	if (call_simply(&msg_list_shares, NULL, &list, &err) < 0)
		return error_publish(&err);
	VEC_FOREACH (share, &list.all) {
		spur_share_info_t info = {
			share->id,	    share->depth,
			share->account,	    share->user,
			share->partition,   share->shares,
			share->usage,	    share->norm_shares,
			share->norm_usage,  share->effective_usage,
			share->level,	    share->factor,
			share->tres_limits, share->tres_used,
			share->tres_booked,
		};

		visit(&info, context);
	}
	return 0;
}

static void free_factors(void *item)
{
	priority_factors_object_t *object = item;

	free(object->prio_factors);
	free(object->account);
	free(object->partition);
	free(object->qos);
	free(object);
}

static int add_factors(const spur_job_info_t *job, void *list)
{
	const slurm_job_info_t *slurm = &job->slurm;
	const struct spur_priority_terms *terms = job->priority_terms;
	priority_factors_object_t *object = terms ? malloc(sizeof(*object)) : NULL;

	if (!object)
		return terms ? -1 : 0;
	*object = (priority_factors_object_t){
		.account = strdup(text_or(slurm->account, "")),
		.direct_prio = job->has_own_priority ? slurm->priority : 0,
		.job_id = slurm->job_id,
		.partition = strdup(text_or(slurm->partition, "")),
		.prio_factors = malloc(sizeof(priority_factors_t)),
		.qos = strdup(text_or(slurm->qos, "")),
		.user_id = slurm->user_id,
	};
	if (object->prio_factors)
		*object->prio_factors = (priority_factors_t){ slurm->nice,	  terms->age,
							      terms->association, terms->fair_share,
							      terms->size,	  terms->partition,
							      terms->qos,	  NICE_OFFSET };
	slurm_list_append(list, object);
	return object->account && object->partition && object->qos && object->prio_factors ? 0 : -1;
}

int slurm_load_job_prio(priority_factors_response_msg_t **resp, uint16_t show_flags)
{
	spur_job_filter_t filter = { .states = &(uint32_t){ JOB_PENDING },
				     .state_count = 1,
				     .show_flags = show_flags | SPUR_SHOW_PRIORITY };

	if (!resp)
		return FAIL_NULL();
	if (!(*resp = calloc(1, sizeof(**resp))) ||
	    !((*resp)->priority_factors_list = slurm_list_create(free_factors)))
		FAIL(ENOMEM);
	else if (spur_walk_jobs(&filter, add_factors, (*resp)->priority_factors_list) == 0)
		return 0;
	slurm_free_priority_factors_response_msg(TAKE(*resp));
	return errno == ECANCELED ? FAIL(ENOMEM) : -1;
}

void slurm_free_priority_factors_response_msg(priority_factors_response_msg_t *msg)
{
	if (msg)
		slurm_list_destroy(msg->priority_factors_list);
	free(msg);
}
