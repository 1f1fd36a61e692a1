/* scontrol top: a user's waiting jobs trade places, so that nobody else's loses its own. */
#include "base/text.h"
#include "controller/queue.h"
#include "controller/requests/handlers.h"
#include "controller/selection.h"
#include "model/history.h"
#include "model/job_filter.h"

struct entrant {
	struct job *job;
	uint64_t order;
	uint32_t rank; /* its place among the jobs that were named, or INFINITE */
};

static bool are_peers(const struct job *a, const struct job *b)
{
	return a->phase == PHASE_PENDING && a->needs->user_id == b->needs->user_id &&
	       text_equal(a->needs->partition, b->needs->partition) &&
	       text_equal(a->needs->account, b->needs->account) &&
	       text_equal(a->needs->qos, b->needs->qos);
}

static int compare_entrants(const void *a, const void *b)
{
	const struct entrant *first = a, *second = b;

	return first->rank != second->rank ? COMPARE(first->rank, second->rank) :
					     COMPARE(first->order, second->order);
}

static int compare_orders(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* The records of an array share an order, and so move together. */
static uint32_t rank_of(const struct cluster *cluster, const struct numbers *named,
			const struct job *job)
{
	VEC_FOREACH (id, named)
		if (job_find(cluster, *id)->order == job->order)
			return id - named->items;
	return INFINITE;
}

static void reorder(struct cluster *cluster, const struct numbers *named)
{
	const struct job *first = job_find(cluster, named->items[0]);
	SCOPED_VEC(struct entrant) entrants = { 0 };
	SCOPED_VEC(uint64_t) places = { 0 };
	size_t place = 0;

	HEAP_FOREACH (struct job, job, jobs_of_user(cluster, first->needs->user_id))
		if (are_peers(job, first))
			VEC_MUST_ADD(&entrants, (struct entrant){ job, job->order,
								  rank_of(cluster, named, job) });
	VEC_SORT(&entrants, compare_entrants);
	VEC_FOREACH (entrant, &entrants)
		if (entrant == entrants.items || entrant->order != entrant[-1].order)
			VEC_MUST_ADD(&places, entrant->order);
	if (!places.items)
		return;
	VEC_SORT(&places, compare_orders);

	VEC_FOREACH (entrant, &entrants) {
		place += entrant > entrants.items && entrant->order != entrant[-1].order;
		if (entrant->order == places.items[place])
			continue;
		queue_remove(cluster, entrant->job);
		job_edit_extras(entrant->job)->arrival = job_run_key(entrant->job).arrival;
		entrant->job->order = places.items[place];
		job_changed(cluster, entrant->job);
	}
}

static int add_named(const struct cluster *cluster, const struct request *request,
		     const struct job_selector *selector, struct numbers *named, struct error *err)
{
	SCOPED(numbers) ids = { 0 };
	const struct job *job = NULL;

	selector_resolve(cluster, selector, &ids);
	VEC_FOREACH (id, &ids)
		if (!job || job->phase != PHASE_PENDING)
			job = job_find(cluster, *id);
	if (!job)
		return error_code(err, ESLURM_INVALID_JOB_ID);
	if (!request_may_touch(request, job->needs->user_id))
		return error_code(err, ESLURM_ACCESS_DENIED);
	if (job->phase != PHASE_PENDING)
		return error_code(err, ESLURM_JOB_NOT_PENDING);
	if (job->hold != HOLD_NONE)
		return error_code(err, ESLURM_JOB_HELD);
	if (named->count && !are_peers(job, job_find(cluster, named->items[0])))
		return error_set(err, ESLURM_INVALID_JOB_ID,
				 "the jobs must have one user, partition, account and QOS");
	VEC_MUST_ADD(named, job->id);
	return 0;
}

int handle_top_jobs(struct cluster *cluster, struct request *request, struct error *err)
{
	enum { MOST_NAMED = 1000 };
	const struct job_filter *filter = request->body;
	SCOPED(numbers) named = { 0 };
	AUTO(hostlist) nodes = NULL;

	if (request->role == ROLE_USER && !cluster->config->scheduler.user_top)
		return error_set(
			err, ESLURM_ACCESS_DENIED,
			"users may reorder their jobs only with SchedulerParameters=enable_user_top");
	if (filter->jobs.count == 0 || filter->jobs.count > MOST_NAMED)
		return error_set(err, ESLURM_INVALID_JOB_ID, "name from 1 to %d jobs", MOST_NAMED);
	if (job_filter_prepare(filter, &nodes, err) < 0)
		return -1;
	VEC_FOREACH (selector, &filter->jobs)
		if (add_named(cluster, request, selector, &named, err) < 0)
			return -1;
	reorder(cluster, &named);
	return 0;
}
