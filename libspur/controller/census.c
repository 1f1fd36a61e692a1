#include "controller/census.h"

#include "base/cleanup.h"
#include "base/text.h"
#include "model/amounts.h"

/* Kept apart from the marks, since most jobs have none. */
struct allocation {
	uint32_t job_id;
	struct resources resources;
};

void census_init(struct census *census)
{
	*census = (struct census){ .cohorts = MAP_BY(struct cohort, id),
				   .allocations = MAP_BY(struct allocation, job_id) };
}

static void cohort_free(struct cohort *cohort)
{
	free(cohort->account);
	free(cohort->partition);
	free(cohort);
}

void census_destroy(struct census *census)
{
	MAP_FOREACH (struct cohort, cohort, &census->cohorts)
		cohort_free(cohort);
	map_clear(&census->cohorts);
	map_free_objects(&census->allocations);
}

void resources_add(struct resources *sum, const struct resources *more, int sign)
{
	sum->cpus += sign * more->cpus;
	sum->memory_mb += sign * more->memory_mb;
	sum->gpus += sign * more->gpus;
}

void headcount_add(struct headcount *sum, const struct headcount *more)
{
	for (size_t state = 0; state < CENSUS_STATE_COUNT; state++)
		sum->jobs[state] += more->jobs[state];
	resources_add(&sum->allocated, &more->allocated, 1);
}

/* Cohorts */

static const char *partition_of(const struct job *job)
{
	return text_or(job->run ? job->run->partition : job->needs->partition, "");
}

static bool cohort_has(const struct cohort *cohort, const struct job *job)
{
	return cohort && cohort->user_id == job->needs->user_id &&
	       text_equal(cohort->account, job->needs->account) &&
	       text_equal(cohort->partition, partition_of(job));
}

static struct cohort *cohort_of(struct census *census, const struct job *job)
{
	const char *account = text_or(job->needs->account, ""), *partition = partition_of(job);
	SCOPED(buffer) key = { 0 };

	buffer_append(&key, &job->needs->user_id, sizeof(job->needs->user_id));
	buffer_append(&key, account, strlen(account) + 1);
	buffer_puts(&key, partition);
	if (key.failed)
		must_fail();

	struct digest id = digest_of(buffer_span(&key));
	struct cohort *cohort = map_get(&census->cohorts, &id);

	if (!cohort) {
		cohort = MUST_NEW(struct cohort);
		*cohort = (struct cohort){ id, job->needs->user_id, must_strdup(account),
					   must_strdup(partition) };
		must_succeed(map_add(&census->cohorts, cohort));
	}
	return cohort;
}

/* Counting */

static uint8_t state_of(const struct job *job)
{
	uint32_t state = job_state(job);

	return state & JOB_COMPLETING ? CENSUS_COMPLETING :
					MIN(state & JOB_STATE_BASE, JOB_END - 1);
}

static bool is_allocated(const struct census_mark *mark)
{
	return mark->state == JOB_RUNNING || mark->state == CENSUS_COMPLETING;
}

static void count(struct census *census, const struct census_mark *mark,
		  const struct allocation *allocation, int64_t sign)
{
	struct headcount *counts[] = { &census->all, &mark->cohort->count };

	mark->cohort->tasks += sign * mark->tasks;
	ARRAY_FOREACH (count, counts) {
		(*count)->jobs[mark->state] += sign * mark->tasks;
		if (allocation)
			resources_add(&(*count)->allocated, &allocation->resources, (int)sign);
	}
}

static void enter(struct census *census, const struct census_mark *mark, const struct job *job)
{
	struct allocation *allocation = is_allocated(mark) ? MUST_NEW(struct allocation) : NULL;

	if (allocation) {
		*allocation = (struct allocation){ job->id,
						   { run_cpus(job->run), run_memory_mb(job->run),
						     amounts_count(job->run->tres, "gres/gpu") } };
		must_succeed(map_add(&census->allocations, allocation));
	}
	count(census, mark, allocation, 1);
}

static void leave(struct census *census, const struct census_mark *mark, uint32_t job_id)
{
	AUTO_FREE struct allocation *allocation =
		is_allocated(mark) ? map_get(&census->allocations, &job_id) : NULL;

	if (allocation)
		map_remove(&census->allocations, allocation);
	count(census, mark, allocation, -1);
}

void census_recount(struct census *census, struct census_mark *mark, const struct job *job,
		    uint32_t tasks)
{
	struct census_mark was = TAKE(*mark);

	if (was.cohort)
		leave(census, &was, job->id);
	if (tasks > 0) {
		if (!cohort_has(census->latest, job))
			census->latest = cohort_has(was.cohort, job) ? was.cohort :
								       cohort_of(census, job);
		*mark = (struct census_mark){ census->latest, tasks, state_of(job) };
		enter(census, mark, job);
	}
	if (was.cohort && was.cohort->tasks == 0) {
		map_remove(&census->cohorts, was.cohort);
		cohort_free(was.cohort);
		census->latest = NULL;
	}
}
