#include "controller/arrays.h"

#include "controller/dependencies.h"
#include "controller/queue.h"

void arrays_init(struct cluster *cluster)
{
	cluster->arrays = MAP_BY(struct array, id);
	cluster->tasks = MAP_BY(struct job, task);
}

static void array_free(struct array *array)
{
	heap_clear(&array->members);
	heap_clear(&array->throttled);
	numbers_clear(&array->groups);
	free(array);
}

void arrays_destroy(struct cluster *cluster)
{
	MAP_FOREACH (struct array, array, &cluster->arrays)
		array_free(array);
	map_clear(&cluster->arrays);
	map_clear(&cluster->tasks);
}

struct array *array_find(const struct cluster *cluster, uint32_t id)
{
	return map_get(&cluster->arrays, &id);
}

struct job *array_find_task(const struct cluster *cluster, uint32_t id, uint32_t index)
{
	const struct array *array = array_find(cluster, id);
	struct job *job = map_get(&cluster->tasks, &(struct task_name){ id, index });

	if (job || !array)
		return job;
	VEC_FOREACH (group_id, &array->groups) {
		job = job_find(cluster, *group_id);
		if (indexes_have(&job->extras->tasks, index))
			return job;
	}
	return NULL;
}

static struct array *join(struct cluster *cluster, struct job *job)
{
	struct array *array = array_find(cluster, job->task.array_id);

	if (!array) {
		array = MUST_NEW(struct array);
		array->id = job->task.array_id;
		array->members = SET_OF(struct job_entry, array_place);
		array->throttled = HEAP_OF(struct job_entry, throttle_place, job_arrived_before);
		must_succeed(map_add(&cluster->arrays, array));
	}
	if (entry_of(job)->array_place)
		return array;
	heap_put(&array->members, job);
	must_succeed(job_is_group(job) ? numbers_add(&array->groups, job->id) :
					 map_add(&cluster->tasks, job));
	return array;
}

static void leave(struct cluster *cluster, struct array *array, struct job *job)
{
	heap_remove(&array->members, job);
	heap_remove(&array->throttled, job);
	if (!job_is_group(job))
		map_remove(&cluster->tasks, job);
	for (size_t i = 0; job_is_group(job) && i < array->groups.count; i++)
		if (array->groups.items[i] == job->id)
			VEC_REMOVE(&array->groups, i);
}

static void add_tally(struct array *array, struct tally tally, int sign)
{
	if (tally.phase == PHASE_PENDING)
		array->waiting += sign * tally.tasks;
	else if (tally.phase != PHASE_ENDED)
		array->active += sign * tally.tasks;
	else if (tally.outcome != JOB_COMPLETE)
		array->failed += sign * tally.tasks;
}

void array_recount(struct cluster *cluster, struct job *job, struct tally was, struct tally is)
{
	struct array *array = join(cluster, job);

	add_tally(array, was, -1);
	add_tally(array, is, +1);
	heap_remove(&array->throttled, job);

	/* One is enough: when it starts or is turned away, this runs again. */
	struct job *next = heap_first(&array->throttled);

	if (next && !array_is_throttled(cluster, next)) {
		heap_remove(&array->throttled, next);
		queue_refile(cluster, next);
	}
}

static void add_verdict(struct job_verdict *worst, uint32_t state, uint32_t status)
{
	if (worst->state <= JOB_COMPLETE)
		worst->state = MAX(worst->state, state);
	worst->status = MAX(worst->status, status);
}

static uint32_t status_of(const struct job *job)
{
	return job->run ? job->run->status : 0;
}

void array_remove(struct cluster *cluster, struct job *job)
{
	struct array *array = array_find(cluster, job->task.array_id);
	struct job *first = job_find(cluster, array->id);

	leave(cluster, array, job);
	if (array->members.count == 0) {
		map_remove(&cluster->arrays, array);
		array_free(array);
	} else if (first && job->outcome != JOB_COMPLETE) {
		struct job_extras *extras = job_edit_extras(first);
		struct job_verdict worst = { extras->purged_outcome, extras->purged_status };

		add_verdict(&worst, job->outcome, status_of(job));
		extras->purged_outcome = worst.state;
		extras->purged_status = worst.status;
		job_changed(cluster, first);
	} else if (first && array->members.count == 1) {
		job_refile(cluster, first);
	}
}

int array_check_carve(const struct cluster *cluster, struct error *err)
{
	if (jobs_next_id(cluster))
		return 0;
	return error_set(err, EAGAIN, "every job id up to MaxJobId is in use");
}

/* A record that is like the group in all but its tasks. */
static struct job twin_of(struct job *group)
{
	struct indexes tasks = TAKE(group->extras->tasks);
	struct job twin = job_unset();

	must_succeed(record_merge(&job_record, &twin, group));
	group->extras->tasks = tasks;
	twin.id = 0;
	twin.token = 0;
	twin.needs = &line_retain(line_of(group))->needs;
	twin.details = details_retain(group->details);
	return twin;
}

static struct job *split_off(struct cluster *cluster, struct job *group, struct job *twin)
{
	struct job *job = job_insert(cluster, twin);

	/* That its tasks have a record of their own is no news. */
	entry_of(job)->told = entry_of(group)->told;
	dependencies_watch(cluster, job);
	job_changed(cluster, job);
	job_changed(cluster, group);
	return job;
}

struct job *array_carve_task(struct cluster *cluster, struct job *job, uint32_t index)
{
	if (!job_is_group(job))
		return job;
	if (job_task_count(job) == 1) {
		leave(cluster, array_find(cluster, job->task.array_id), job);
		indexes_clear(&job->extras->tasks);
		job->task.index = index;
		job_changed(cluster, job);
		return job;
	}

	struct job twin = twin_of(job);

	twin.task.index = index;
	must_succeed(indexes_remove(&job->extras->tasks, index));
	return split_off(cluster, job, &twin);
}

struct job *array_carve(struct cluster *cluster, struct job *job, const struct indexes *tasks)
{
	if (!tasks || !job_is_group(job) || indexes_count(tasks) == job_task_count(job))
		return job;
	if (indexes_count(tasks) == 1)
		return array_carve_task(cluster, job, indexes_first(tasks));

	struct job twin = twin_of(job);

	must_succeed(indexes_split(&job->extras->tasks, tasks, &twin.extras->tasks));
	return split_off(cluster, job, &twin);
}

bool array_is_throttled(const struct cluster *cluster, const struct job *job)
{
	uint32_t throttle = job->details->array_throttle;

	return job->task.array_id && GIVEN(throttle) &&
	       array_find(cluster, job->task.array_id)->active >= throttle;
}

void array_hold_back(struct cluster *cluster, struct job *job)
{
	heap_put(&array_find(cluster, job->task.array_id)->throttled, job);
}

bool array_has_ended(const struct cluster *cluster, const struct job *first)
{
	const struct array *array = array_find(cluster, first->id);

	return array ? array->waiting + array->active == 0 : first->phase == PHASE_ENDED;
}

struct job_verdict array_verdict(const struct cluster *cluster, const struct job *first)
{
	const struct array *array = array_find(cluster, first->id);
	struct job_verdict worst = { first->outcome, status_of(first) };

	if (!array)
		return worst;
	add_verdict(&worst, job_extras(first)->purged_outcome, job_extras(first)->purged_status);
	HEAP_FOREACH (struct job, job, &array->members)
		add_verdict(&worst, job->outcome, status_of(job));
	return worst;
}
