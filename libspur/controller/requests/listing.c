#include "controller/requests/listing.h"

#include <slurm/spur.h>

#include "base/text.h"
#include "controller/arrays.h"
#include "controller/parts.h"
#include "controller/ranking.h"
#include "controller/scheduler.h"
#include "controller/selection.h"
#include "controller/view.h"
#include "plugin/job_handle.h"

enum {
	MOST_JOBS_FROM_MEMORY = 256,
	MOST_BYTES_FROM_MEMORY = 1 << 20,
	PAGE_BYTES = 192 << 10,
	MOST_ROWS_FOR_A_PAGE = 50000,
	MOST_KNOWN_SPECS = 4096,
};

/* Needs or details that the listing has come across. */
struct known_spec {
	struct listed_spec spec;
	bool is_owned, is_sent;
};

struct listing {
	struct job_filter filter; /* its selectors are in order of id */
	struct hostlist *nodes;
	struct strings hidden_partitions;
	uint32_t only_user; /* or NO_VAL */
	bool shows_actors;

	struct view *view;
	struct standings *standings;
	const struct plugin *priority;
	struct job_page heading;

	struct map needs, details;
	struct snapshot *snapshot;
	uint32_t next_id, rows;
	struct buffer page; /* records of one type join end to end into one */
};

static int compare_selectors(const void *a, const void *b)
{
	return COMPARE(((const struct job_selector *)a)->id, ((const struct job_selector *)b)->id);
}

static bool may_see(const struct listing *listing, const struct job *job)
{
	return listing->only_user == NO_VAL || listing->only_user == job->needs->user_id;
}

static bool names_any_job(const struct listing *listing, const struct cluster *cluster)
{
	VEC_FOREACH (selector, &listing->filter.jobs) {
		const struct job *job = job_find(cluster, selector->id);

		if (job && may_see(listing, job))
			return true;
	}
	return false;
}

struct listing *listing_open(struct cluster *cluster, struct request *request, struct error *err)
{
	AUTO(listing) listing = MUST_NEW(struct listing);
	const struct job_filter *filter = &listing->filter;

	*listing = (struct listing){
		.filter = EXCHANGE(*(struct job_filter *)request->body, job_filter_unset()),
		.only_user = request_is_barred(cluster, request, PRIVATE_DATA_JOBS) ?
				     request->caller->uid :
				     NO_VAL,
		.shows_actors = request->role > ROLE_USER,
		.priority = cluster->plugins.priority,
		.heading = { .last_update = cluster->now,
			     .last_scheduled = MAX(cluster->scheduler->last_pass_time,
						   cluster->statistics.bf_when_last_cycle),
			     .last_backfill = cluster->statistics.bf_when_last_cycle },
		.needs = MAP_BY(struct known_spec, spec.id),
		.details = MAP_BY(struct known_spec, spec.id),
	};
	if (job_filter_prepare(filter, &listing->nodes, err) < 0 ||
	    request_check_changed(cluster, filter->changed_since, err) < 0)
		return NULL;
	if (filter->jobs.count && !names_any_job(listing, cluster)) {
		error_code(err, ESLURM_INVALID_JOB_ID);
		return NULL;
	}
	VEC_SORT(&listing->filter.jobs, compare_selectors);
	if (request->role == ROLE_USER && !(filter->show_flags & SHOW_ALL) &&
	    filter->jobs.count == 0)
		VEC_FOREACH (part, &cluster->parts)
			if (part_is_hidden(*part, request->caller))
				must_succeed(strings_add(&listing->hidden_partitions,
							 (*part)->partition.name));
	listing->view = view_take(cluster);
	listing->standings = standings_retain(cluster_standings(cluster));
	return TAKE(listing);
}

static void forget_specs(struct listing *listing)
{
	struct map *maps[] = { &listing->needs, &listing->details };

	ARRAY_FOREACH (map, maps) {
		MAP_FOREACH (struct known_spec, known, *map)
			if (known->is_owned)
				listed_spec_clear(&known->spec);
		map_free_objects(*map);
	}
}

void listing_close(struct listing *listing)
{
	if (!listing)
		return;
	job_filter_clear(&listing->filter);
	hostlist_free(listing->nodes);
	strings_clear(&listing->hidden_partitions);
	view_release(listing->view);
	standings_release(listing->standings);
	forget_specs(listing);
	buffer_clear(&listing->page);
	free(listing);
}

/* Which jobs, and which of their tasks */

/* The first selector with that id or a higher one. */
static const struct job_selector *seek_selector(const struct job_filter *filter, uint32_t id)
{
	size_t low = 0, high = filter->jobs.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (filter->jobs.items[middle].id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return filter->jobs.items + low;
}

/* Returns whether a selector of that id names the whole record. If not, it may add some tasks. */
static bool gather_named(const struct job_filter *filter, uint32_t id, const struct job *job,
			 struct indexes *tasks)
{
	const struct job_selector *end = filter->jobs.items + filter->jobs.count;

	for (const struct job_selector *selector = seek_selector(filter, id);
	     selector < end && selector->id == id; selector++) {
		SCOPED(indexes) some = { 0 };

		if (selector->tasks.count == 0 && (id == job->id || !selector->record_only))
			return true;
		if (selector->tasks.count && id == job->task.array_id)
			selector_narrow(selector, job, &some);
		must_succeed(indexes_add(tasks, &some));
	}
	return false;
}

/* `tasks` stays empty if the whole record is named. */
static bool is_named(const struct job_filter *filter, const struct job *job, struct indexes *tasks)
{
	if (filter->jobs.count == 0 || gather_named(filter, job->id, job, tasks) ||
	    (job->task.array_id != job->id &&
	     gather_named(filter, job->task.array_id, job, tasks))) {
		indexes_clear(tasks);
		return true;
	}
	return tasks->count > 0;
}

static bool is_shown(const struct listing *listing, const struct job *job)
{
	return may_see(listing, job) && job_filter_matches(&listing->filter, listing->nodes, job) &&
	       !strings_contain(&listing->hidden_partitions,
				job->run ? job->run->partition : job->needs->partition);
}

/* Writing pages */

static struct known_spec *know_spec(struct map *map, const struct digest *id)
{
	struct known_spec *known = map_get(map, id);

	if (!known) {
		known = MUST_NEW(struct known_spec);
		known->spec.id = *id;
		must_succeed(map_add(map, known));
	}
	return known;
}

static void put_spec(struct listing *listing, struct known_spec *known)
{
	if (!EXCHANGE(known->is_sent, true))
		record_encode(&job_page_record, &(struct job_page){ .specs = { &known->spec, 1 } },
			      &listing->page);
}

static void put_job(struct listing *listing, const struct job *job, const struct indexes *tasks)
{
	const struct spur_priority_ops *ops = listing->priority->ops;
	time_t now = listing->heading.last_update;
	struct job shown = *job;
	struct job_extras extras = *job_extras(job);
	struct listed_job listed = { &shown, .priority = standings_priority(
						     listing->standings, listing->priority, job) };
	struct priority_terms terms = { 0 };

	shown.token = 0;
	shown.extras = job->extras ? &extras : NULL;
	if (!listing->shows_actors)
		extras.suspended_by = extras.requeued_by = extras.ended_by = NO_VAL;
	if (indexes_count(tasks) == 1) {
		shown.task.index = indexes_first(tasks);
		extras.tasks = (struct indexes){ 0 };
	} else if (tasks->count) {
		extras.tasks = *tasks;
	}
	if (ops->explain && (listing->filter.show_flags & SPUR_SHOW_PRIORITY) &&
	    job->phase == PHASE_PENDING) {
		ops->explain(listing->priority->state, JOB_HANDLE(job, listing->standings), now,
			     &terms.of);
		listed.terms = &terms;
	}
	view_explain(listing->view, now, &listed);
	record_encode(&job_page_record, &(struct job_page){ .jobs = { &listed, 1 } },
		      &listing->page);
}

static void end_page(struct listing *listing, bool more, struct buffer *frames)
{
	record_encode(&job_page_record, &listing->heading, &listing->page);
	frames->failed |= listing->page.failed;
	frame_put_encoded(frames, msg_list_jobs.id, more ? FRAME_MORE : 0,
			  buffer_span(&listing->page));
	buffer_resize(&listing->page, 0);
}

/* From memory */

static size_t count_candidates(const struct job_filter *filter, const struct numbers *user_ids,
			       const struct cluster *cluster)
{
	size_t count = 0;

	VEC_FOREACH (selector, &filter->jobs) {
		const struct array *array =
			selector->record_only ? NULL : array_find(cluster, selector->id);
		uint32_t named = selector->tasks.count ? indexes_count(&selector->tasks) : INFINITE;

		count += array ? MIN(array->members.count, named) : 1;
	}
	if (filter->jobs.count)
		return count;
	VEC_FOREACH (user_id, user_ids)
		count += jobs_of_user(cluster, *user_id) ? jobs_of_user(cluster, *user_id)->count :
							   0;
	return user_ids->count ? count : cluster->jobs.count;
}

static void list_from_memory(struct listing *listing, const struct job *job)
{
	SCOPED(indexes) tasks = { 0 };

	if (!is_named(&listing->filter, job, &tasks) || !is_shown(listing, job))
		return;

	struct known_spec *needs = know_spec(&listing->needs, &job->needs_id);
	struct known_spec *details = know_spec(&listing->details, &job->details_id);

	needs->spec.needs = (struct job_needs *)job->needs;
	details->spec.details = (struct job_details *)job->details;
	put_spec(listing, needs);
	put_spec(listing, details);
	put_job(listing, job, &tasks);
}

bool listing_answer_now(struct listing *listing, const struct cluster *cluster,
			struct buffer *frames)
{
	const struct job_filter *filter = &listing->filter;
	struct numbers user_ids = listing->only_user == NO_VAL ?
					  filter->user_ids :
					  (struct numbers){ &listing->only_user, 1 };
	SCOPED(numbers) ids = { 0 };

	if (count_candidates(filter, &user_ids, cluster) > MOST_JOBS_FROM_MEMORY)
		return false;
	VEC_FOREACH (selector, &filter->jobs)
		selector_resolve(cluster, selector, &ids);
	if (filter->jobs.count == 0)
		users_resolve(cluster, &user_ids, &ids);
	numbers_sort_unique(&ids);
	VEC_FOREACH (id, &ids)
		if (listing->page.size <= MOST_BYTES_FROM_MEMORY)
			list_from_memory(listing, job_find(cluster, *id));
	forget_specs(listing);
	if (listing->page.size > MOST_BYTES_FROM_MEMORY) {
		buffer_clear(&listing->page);
		return false;
	}
	end_page(listing, false, frames);
	return true;
}

/* From the store */

static struct known_spec *read_spec(struct listing *listing, enum store_table table,
				    const struct digest *id, struct error *err)
{
	struct known_spec *known =
		know_spec(table == TABLE_NEEDS ? &listing->needs : &listing->details, id);
	const struct record_type *type = table == TABLE_NEEDS ? &job_needs_record :
								&job_details_record;

	if (EXCHANGE(known->is_owned, true))
		return known;

	void *record = MUST(record_new(type));

	if (table == TABLE_NEEDS)
		known->spec.needs = record;
	else
		known->spec.details = record;
	return snapshot_get_record(listing->snapshot, key_of_digest(table, id), type, record, err) <
			       0 ?
		       NULL :
		       known;
}

static int list_row(void *context, struct span name, struct span value, struct error *err)
{
	struct listing *listing = context;
	SCOPED(job) job = job_unset();
	SCOPED(indexes) tasks = { 0 };

	if (listing->page.size >= PAGE_BYTES || listing->rows++ == MOST_ROWS_FOR_A_PAGE ||
	    listing->details.count > MOST_KNOWN_SPECS)
		return SCAN_STOP;
	if (record_decode(&job_record, &job, value, err) < 0)
		return -1;
	listing->next_id = job.id + 1;
	if (!is_named(&listing->filter, &job, &tasks))
		return SCAN_ON;

	struct known_spec *needs = read_spec(listing, TABLE_NEEDS, &job.needs_id, err);
	struct known_spec *details =
		needs ? read_spec(listing, TABLE_DETAILS, &job.details_id, err) : NULL;

	if (!details)
		return -1;
	job.needs = needs->spec.needs;
	job.details = details->spec.details;
	if (is_shown(listing, &job)) {
		put_spec(listing, needs);
		put_spec(listing, details);
		put_job(listing, &job, &tasks);
	}
	return SCAN_ON;
}

bool listing_read_page(struct listing *listing, struct store *store, struct buffer *frames)
{
	struct error err;
	AUTO(snapshot) snapshot = listing->snapshot = snapshot_open(store, &err);

	listing->rows = 0;
	listing->heading.fresh = listing->needs.count + listing->details.count > MOST_KNOWN_SPECS;
	if (listing->heading.fresh)
		forget_specs(listing);

	int verdict = snapshot ? snapshot_scan(snapshot, key_of_id(TABLE_JOBS, listing->next_id),
					       list_row, listing, &err) :
				 -1;

	if (verdict < 0)
		frame_put_refusal(frames, msg_list_jobs.id, &err);
	else
		end_page(listing, verdict == SCAN_STOP, frames);
	return verdict == SCAN_STOP;
}
