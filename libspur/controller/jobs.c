#include "controller/jobs.h"

#include "controller/arrays.h"
#include "controller/backfill.h"
#include "controller/dependencies.h"
#include "controller/events.h"
#include "controller/job_timers.h"
#include "controller/ledgers.h"
#include "controller/queue.h"
#include "controller/waits.h"

_Static_assert(offsetof(struct job_entry, job) == 0, "a pointer to either serves as the other");

struct owner {
	uint32_t user_id;
	struct heap jobs;
};

void jobs_init(struct cluster *cluster)
{
	cluster->entries = SLAB_OF(struct job_entry);
	cluster->jobs = MAP_BY(struct job, id);
	cluster->owners = MAP_BY(struct owner, user_id);
	cluster->unsaved_jobs = SET_OF(struct job_entry, unsaved_place);
	census_init(&cluster->census);
	specs_init(cluster);
	arrays_init(cluster);
	dependencies_init(cluster);
	waits_init(cluster);
	job_timers_init(cluster);
}

static void entry_free(struct cluster *cluster, struct job_entry *entry)
{
	if (entry->holds)
		holds_clear(entry->holds);
	free(entry->holds);
	job_clear(&entry->job);
	slab_give_back(&cluster->entries, entry);
}

static void owner_free(struct owner *owner)
{
	heap_clear(&owner->jobs);
	free(owner);
}

void jobs_destroy(struct cluster *cluster)
{
	MAP_FOREACH (struct job_entry, entry, &cluster->jobs)
		entry_free(cluster, entry);
	MAP_FOREACH (struct owner, owner, &cluster->owners)
		owner_free(owner);
	slab_clear(&cluster->entries);
	map_clear(&cluster->jobs);
	map_clear(&cluster->owners);
	heap_clear(&cluster->unsaved_jobs);
	heap_clear(&cluster->job_timers);
	waits_destroy(cluster);
	dependencies_destroy(cluster);
	arrays_destroy(cluster);
	specs_destroy(cluster);
	census_destroy(&cluster->census);
}

struct job *job_find(const struct cluster *cluster, uint32_t id)
{
	return map_get(&cluster->jobs, &id);
}

const struct heap *jobs_of_user(const struct cluster *cluster, uint32_t user_id)
{
	const struct owner *owner = map_get(&cluster->owners, &user_id);

	return owner ? &owner->jobs : NULL;
}

uint32_t jobs_next_id(const struct cluster *cluster)
{
	uint32_t first = cluster->config->first_job_id, last = cluster->config->max_job_id;
	uint32_t id = cluster->counters.last_job_id;

	for (uint32_t left = last - first + 1; left > 0; left--) {
		id = id < first || id >= last ? first : id + 1;
		if (!job_find(cluster, id))
			return id;
	}
	return 0;
}

static void add_to_owner(struct cluster *cluster, struct job *job)
{
	struct owner *owner = map_get(&cluster->owners, &job->needs->user_id);

	if (!owner) {
		owner = MUST_NEW(struct owner);
		*owner = (struct owner){ job->needs->user_id,
					 SET_OF(struct job_entry, owner_place) };
		must_succeed(map_add(&cluster->owners, owner));
	}
	heap_put(&owner->jobs, job);
}

static void remove_from_owner(struct cluster *cluster, struct job *job)
{
	struct owner *owner = map_get(&cluster->owners, &job->needs->user_id);

	heap_remove(&owner->jobs, job);
	if (owner->jobs.count == 0) {
		map_remove(&cluster->owners, owner);
		owner_free(owner);
	}
}

struct job *job_insert(struct cluster *cluster, struct job *fresh)
{
	struct job *job = slab_take(&cluster->entries);

	*job = EXCHANGE(*fresh, job_unset());
	if (!job->id)
		job->id = cluster->counters.last_job_id = jobs_next_id(cluster);
	job->needs_id = line_of(job)->spec.id;
	job->details_id = *details_id(job->details);
	must_succeed(map_add(&cluster->jobs, job));
	add_to_owner(cluster, job);
	return job;
}

/* Moves the job from the totals that it was in to those that it is in now, with `tasks` tasks. */
static void recount(struct cluster *cluster, struct job *job, uint32_t tasks)
{
	struct job_entry *entry = entry_of(job);
	struct tally was = { entry->counted_tasks, entry->counted_phase, entry->counted_outcome };
	struct tally is = { tasks, job->phase, job->outcome };
	struct census_mark mark = { entry->cohort, was.tasks, entry->counted_state };

	cluster->jobs_in_phase[was.phase] -= was.tasks;
	cluster->jobs_in_phase[is.phase] += is.tasks;
	census_recount(&cluster->census, &mark, job, tasks);
	if (job->task.array_id)
		array_recount(cluster, job, was, is);
	entry->cohort = mark.cohort;
	entry->counted_state = mark.state;
	entry->counted_tasks = is.tasks;
	entry->counted_phase = is.phase;
	entry->counted_outcome = is.outcome;
}

void job_refile(struct cluster *cluster, struct job *job)
{
	recount(cluster, job, job_task_count(job));
	stakes_refile(cluster, job);
	queue_refile(cluster, job);
	job_timers_set(cluster, job);
	cluster_touch(cluster);
}

void job_changed(struct cluster *cluster, struct job *job)
{
	bool moved = job->phase != entry_of(job)->counted_phase;

	heap_put(&cluster->unsaved_jobs, job);
	backfill_forget(cluster, job);
	job_refile(cluster, job);
	events_note_job(cluster, job);
	if (moved) {
		dependencies_tell(cluster, job);
		waits_tell(cluster, job);
	}
}

struct job_extras *job_edit_extras(struct job *job)
{
	if (!job->extras)
		job->extras = MUST(record_new(&job_extras_record));
	return job->extras;
}

void job_set_line(struct cluster *cluster, struct job *job, struct line *line)
{
	queue_remove(cluster, job);
	stakes_leave_line(cluster, job);
	line_release(cluster, line_of(job));
	job->needs = &line->needs;
	job->needs_id = line->spec.id;
}

void job_set_details(struct cluster *cluster, struct job *job, const struct job_details *details)
{
	details_release(cluster, EXCHANGE(job->details, details));
	job->details_id = *details_id(details);
}

void job_purge(struct cluster *cluster, struct job *job)
{
	batch_delete(&cluster->effects.batch, key_of_id(TABLE_JOBS, job->id));
	dependencies_forget(cluster, job);
	stakes_leave_line(cluster, job);
	recount(cluster, job, 0);
	if (job->task.array_id)
		array_remove(cluster, job);
	heap_remove(&cluster->job_timers, job);
	heap_remove(&cluster->unsaved_jobs, job);
	remove_from_owner(cluster, job);
	map_remove(&cluster->jobs, job);
	line_release(cluster, line_of(job));
	details_release(cluster, job->details);
	entry_free(cluster, entry_of(job));
	cluster_touch(cluster);
}

void jobs_save(struct cluster *cluster)
{
	VEC_FOREACH (item, &cluster->unsaved_jobs) {
		struct job *job = *item;

		specs_save(cluster, job);
		batch_put_record(&cluster->effects.batch, key_of_id(TABLE_JOBS, job->id),
				 &job_record, job);
		entry_of(job)->unsaved_place = 0;
	}
	heap_clear(&cluster->unsaved_jobs);
}
