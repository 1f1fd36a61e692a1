#include "controller/history/live.h"

#include "controller/arrays.h"
#include "controller/selection.h"

enum { MOST_NAMED = 20000 };

/* Returns false if the filter leaves too many jobs for the loop to name. */
static bool name_jobs(const struct cluster *cluster, const struct history_filter *filter,
		      struct numbers *ids)
{
	size_t count = 0;

	VEC_FOREACH (selector, &filter->jobs) {
		const struct array *array = array_find(cluster, selector->id);
		uint32_t named = indexes_count(&selector->tasks) ?: INFINITE;

		if ((count += array ? MIN(array->members.count, named) : 1) > MOST_NAMED)
			return false;
		selector_resolve(cluster, &(struct job_selector){ selector->id, selector->tasks },
				 ids);
	}
	if (filter->jobs.count)
		return true;
	VEC_FOREACH (user_id, &filter->user_ids)
		count += jobs_of_user(cluster, *user_id) ? jobs_of_user(cluster, *user_id)->count :
							   0;
	if (filter->user_ids.count == 0 || count > MOST_NAMED)
		return false;
	users_resolve(cluster, &filter->user_ids, ids);
	return true;
}

void live_jobs_init(struct live_jobs *live, const struct cluster *cluster,
		    const struct history_filter *filter)
{
	*live = (struct live_jobs){ .job = job_unset(),
				    .needs = job_needs_unset(),
				    .details = job_details_unset() };
	if (!name_jobs(cluster, filter, &live->named)) {
		numbers_clear(&live->named);
		return;
	}
	numbers_sort_unique(&live->named);
	/* Memory may be ahead of the store, where a task's record may not have been carved yet. */
	VEC_FOREACH (selector, &filter->jobs)
		if (array_find(cluster, selector->id))
			VEC_MUST_ADD(&live->named, selector->id);
	live->unseen_id = cluster->counters.last_job_id + 1;
}

void live_jobs_clear(struct live_jobs *live)
{
	vec_release(&live->queue);
	numbers_clear(&live->named);
	job_clear(&live->job);
	job_needs_clear(&live->needs);
	job_details_clear(&live->details);
}

static int compare_backwards(const void *a, const void *b)
{
	return run_key_compare_jobs(b, a);
}

static void add_job(struct live_jobs *live)
{
	if (live->job.phase != PHASE_ENDED)
		VEC_MUST_ADD(&live->queue,
			     (struct live_job){ job_run_key(&live->job), live->job.id });
}

static int add_row(void *context, struct span name, struct span value, struct error *err)
{
	struct live_jobs *live = context;

	job_clear(&live->job);
	if (record_decode(&job_record, &live->job, value, err) < 0)
		return -1;
	live->unseen_id = live->job.id + 1;
	add_job(live);
	return SCAN_ON;
}

/* Returns 1, 0 if there is no such row, or -1. */
static int read_job(struct live_jobs *live, struct snapshot *snapshot, uint32_t id,
		    struct error *err)
{
	job_clear(&live->job);
	if (snapshot_get_record(snapshot, key_of_id(TABLE_JOBS, id), &job_record, &live->job,
				err) == 0)
		return 1;
	return err->code == ENOENT ? 0 : -1;
}

int live_jobs_catch_up(struct live_jobs *live, struct snapshot *snapshot,
		       const struct spur_run_key *done, struct error *err)
{
	SCOPED(numbers) named = TAKE(live->named);
	uint32_t known = live->queue.count;

	VEC_FOREACH (id, &named) {
		int found = read_job(live, snapshot, *id, err);

		if (found < 0)
			return -1;
		if (found)
			add_job(live);
	}
	if (snapshot_scan(snapshot, key_of_id(TABLE_JOBS, live->unseen_id), add_row, live, err) < 0)
		return -1;
	if (live->queue.count > known)
		VEC_SORT(&live->queue, compare_backwards);
	while (live_jobs_peek(live) && run_key_compare_jobs(live_jobs_peek(live), done) <= 0)
		live->queue.count--;
	return 0;
}

const struct spur_run_key *live_jobs_peek(const struct live_jobs *live)
{
	return live->queue.count ? &live->queue.items[live->queue.count - 1].key : NULL;
}

/* Neighbours are often alike, so each kind of record is read only when it differs. */
static int read_spec(struct snapshot *snapshot, enum store_table table, const struct digest *id,
		     struct digest *known, void *record, struct error *err)
{
	const struct record_type *type = table == TABLE_NEEDS ? &job_needs_record :
								&job_details_record;

	if (digest_equal(id, known))
		return 0;
	*known = *id;
	record_clear(type, record);
	return snapshot_get_record(snapshot, key_of_digest(table, id), type, record, err);
}

/* A group whose first tasks have been carved off since now belongs further on. */
static void put_back(struct live_jobs *live, struct live_job moved)
{
	size_t place = live->queue.count++;

	for (; place > 0 && compare_backwards(&live->queue.items[place - 1], &moved) > 0; place--)
		live->queue.items[place] = live->queue.items[place - 1];
	live->queue.items[place] = moved;
}

/* Takes one from the queue, and returns 1 if it is still in its place. */
static int take_one(struct live_jobs *live, struct snapshot *snapshot, struct error *err)
{
	struct live_job next = live->queue.items[--live->queue.count];
	int found = read_job(live, snapshot, next.id, err);

	if (found <= 0)
		return found;

	struct spur_run_key key = job_run_key(&live->job);

	if (key.arrival == next.key.arrival && key.task > next.key.task)
		put_back(live, (struct live_job){ key, next.id });
	return run_key_compare_jobs(&key, &next.key) == 0;
}

int live_jobs_take(struct live_jobs *live, struct snapshot *snapshot, struct error *err)
{
	struct spur_run_key key = *live_jobs_peek(live);
	struct job *job = &live->job;
	uint32_t id = 0;

	while (live_jobs_peek(live) && run_key_compare_jobs(live_jobs_peek(live), &key) == 0) {
		int found = take_one(live, snapshot, err);

		if (found < 0)
			return -1;
		id = found ? job->id : id;
	}
	if (!id)
		return 0;
	if (job->id != id && read_job(live, snapshot, id, err) < 0)
		return -1;
	if (read_spec(snapshot, TABLE_NEEDS, &job->needs_id, &live->needs_id, &live->needs, err) <
		    0 ||
	    read_spec(snapshot, TABLE_DETAILS, &job->details_id, &live->details_id, &live->details,
		      err) < 0)
		return -1;
	job->needs = &live->needs;
	job->details = &live->details;
	return 1;
}
