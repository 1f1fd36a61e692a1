#include "controller/selection.h"

#include "controller/arrays.h"

static void add_id(struct numbers *ids, const struct job *job)
{
	if (job && (ids->count == 0 || ids->items[ids->count - 1] != job->id))
		VEC_MUST_ADD(ids, job->id);
}

void selector_narrow(const struct job_selector *selector, const struct job *job,
		     struct indexes *tasks)
{
	SCOPED(indexes) all = { 0 };

	if (!job_is_group(job)) {
		if (job->task.array_id &&
		    (selector->tasks.count == 0 || indexes_have(&selector->tasks, job->task.index)))
			must_succeed(indexes_append(tasks, job->task.index));
	} else if (selector->tasks.count == 0) {
		must_succeed(indexes_add(tasks, &job->extras->tasks));
	} else {
		must_succeed(indexes_add(&all, &job->extras->tasks));
		must_succeed(indexes_split(&all, &selector->tasks, tasks));
	}
}

static bool selects(const struct job_selector *selector, const struct job *job)
{
	SCOPED(indexes) tasks = { 0 };

	if (selector->tasks.count == 0)
		return true;
	selector_narrow(selector, job, &tasks);
	return tasks.count > 0;
}

void selector_resolve(const struct cluster *cluster, const struct job_selector *selector,
		      struct numbers *ids)
{
	const struct array *array = selector->record_only ? NULL :
							    array_find(cluster, selector->id);
	uint32_t named = indexes_count(&selector->tasks);

	if (!array) {
		add_id(ids, named ? NULL : job_find(cluster, selector->id));
	} else if (named && named < array->members.count) {
		INDEXES_FOREACH (index, &selector->tasks)
			add_id(ids, array_find_task(cluster, array->id, index));
	} else {
		HEAP_FOREACH (struct job, job, &array->members)
			if (selects(selector, job))
				add_id(ids, job);
	}
}

void users_resolve(const struct cluster *cluster, const struct numbers *user_ids,
		   struct numbers *ids)
{
	if (user_ids->count == 0)
		MAP_FOREACH (struct job, job, &cluster->jobs)
			add_id(ids, job);
	VEC_FOREACH (user_id, user_ids)
		if (jobs_of_user(cluster, *user_id))
			HEAP_FOREACH (struct job, job, jobs_of_user(cluster, *user_id))
				add_id(ids, job);
}
