/* Asking a running step's nodes for its usage and its processes. */
#include <slurm/spur.h>

#include "api/pyslurm/layouts.h"
#include "api/result.h"
#include "api/trip.h"
#include "base/text.h"

const spur_usage_t *spur_usage_of(const jobacctinfo_t *jobacct)
{
	return jobacct ? &jobacct->shown : NULL;
}

void slurm_job_step_pids_free(job_step_pids_t *object)
{
	if (!object)
		return;
	free(object->node_name);
	free(object->pid);
	free(object);
}

void slurm_job_step_stat_free(job_step_stat_t *object)
{
	if (!object)
		return;
	slurm_job_step_pids_free(object->step_pids);
	free(object->jobacct);
	free(object);
}

static void free_pids(void *object)
{
	slurm_job_step_pids_free(object);
}

static void free_stat(void *object)
{
	slurm_job_step_stat_free(object);
}

/* Each takes the inspection's process ids. NULL if out of memory. */

static void *make_pids(const char *node, struct inspection *inspection)
{
	job_step_pids_t *pids = malloc(sizeof(*pids));

	if (!pids)
		return NULL;

	struct numbers taken = TAKE(inspection->pids);

	*pids = (job_step_pids_t){ strdup(node), taken.items, taken.count };
	if (!pids->node_name)
		slurm_job_step_pids_free(TAKE(pids));
	return pids;
}

static void *make_stat(const char *node, struct inspection *inspection)
{
	const struct usage *usage = inspection->usage ?: &(struct usage){ 0 };
	job_step_stat_t *stat = malloc(sizeof(*stat));

	if (!stat)
		return NULL;
	*stat = (job_step_stat_t){ malloc(sizeof(*stat->jobacct)), usage->tasks,
				   .step_pids = make_pids(node, inspection) };
	if (!stat->jobacct || !stat->step_pids) {
		slurm_job_step_stat_free(stat);
		return NULL;
	}
	jobacctinfo_set(stat->jobacct, usage);
	return stat;
}

typedef void *item_maker(const char *node, struct inspection *inspection);

/* A node on which the step has ended already adds nothing. */
static int inspect_node(const struct trip *trip, const struct node_route *route, item_maker *make,
			list_t *items, struct error *err)
{
	SCOPED(inspection) inspection = inspection_unset();
	SCOPED(channel) channel = { .fd = -1 };
	struct visit visit = trip_visit(trip, route);

	if (trip_call(trip, route, &visit, &channel, err) < 0 ||
	    trip_expect(&channel, &msg_step_inspected, &inspection, err) < 0)
		return err->code == ESLURMD_STEP_NOTRUNNING ?
			       0 :
			       error_wrap(err, "node %s", route->node);

	void *item = make(text_or(route->node, ""), &inspection);

	if (!item)
		return error_code(err, ENOMEM);
	slurm_list_append(items, item);
	return 0;
}

static int inspect(const slurm_step_id_t *step_id, const char *nodes, item_maker *make,
		   list_t *items)
{
	SCOPED(trip) trip = TRIP_NONE;
	struct error err;

	if (!items)
		return FAIL(ENOMEM);
	if (trip_ask(&trip, step_id, PERMIT_INSPECT, &err) < 0 ||
	    trip_narrow(&trip, nodes, &err) < 0)
		return error_publish(&err);
	VEC_FOREACH (route, &trip.pass.routes)
		if (inspect_node(&trip, route, make, items, &err) < 0)
			return error_publish(&err);
	return 0;
}

void slurm_job_step_stat_response_msg_free(void *object)
{
	job_step_stat_response_msg_t *msg = object;

	if (msg && msg->stats_list)
		slurm_list_destroy(msg->stats_list);
	free(msg);
}

int slurm_job_step_stat(slurm_step_id_t *step_id, char *node_list, uint16_t use_protocol_ver,
			job_step_stat_response_msg_t **resp)
{
	if (!step_id || !resp)
		return FAIL_NULL();
	if (!(*resp = malloc(sizeof(**resp))))
		return FAIL(ENOMEM);
	**resp = (job_step_stat_response_msg_t){ slurm_list_create(free_stat), *step_id };
	if (inspect(step_id, node_list, make_stat, (*resp)->stats_list) == 0)
		return 0;
	slurm_job_step_stat_response_msg_free(TAKE(*resp));
	return -1;
}

void slurm_job_step_pids_response_msg_free(void *object)
{
	job_step_pids_response_msg_t *msg = object;

	if (msg && msg->pid_list)
		slurm_list_destroy(msg->pid_list);
	free(msg);
}

int slurm_job_step_get_pids(slurm_step_id_t *step_id, char *node_list,
			    job_step_pids_response_msg_t **resp)
{
	if (!step_id || !resp)
		return FAIL_NULL();
	if (!(*resp = malloc(sizeof(**resp))))
		return FAIL(ENOMEM);
	**resp = (job_step_pids_response_msg_t){ slurm_list_create(free_pids), *step_id };
	if (inspect(step_id, node_list, make_pids, (*resp)->pid_list) == 0)
		return 0;
	slurm_job_step_pids_response_msg_free(TAKE(*resp));
	return -1;
}
