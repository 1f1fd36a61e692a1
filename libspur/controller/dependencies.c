#include "controller/dependencies.h"

#include "base/text.h"
#include "base/times.h"
#include "controller/arrays.h"
#include "controller/life.h"
#include "controller/mailing.h"

/* Who waits for a job, an array or one task. Those that no longer do are dropped at its news. */
struct watch {
	struct task_name target; /* array_id is any job's id here */
	struct numbers watchers;
};

enum standing { UNMET, MET, FAILED };

/* How far a job, or all of an array, has come. */
struct progress {
	bool started, ended, succeeded;
	time_t start_time;
};

void dependencies_init(struct cluster *cluster)
{
	cluster->watches = MAP_BY(struct watch, target);
}

static void watch_free(struct watch *watch)
{
	numbers_clear(&watch->watchers);
	free(watch);
}

void dependencies_destroy(struct cluster *cluster)
{
	MAP_FOREACH (struct watch, watch, &cluster->watches)
		watch_free(watch);
	map_clear(&cluster->watches);
	numbers_clear(&cluster->news);
}

static struct dependencies *dependencies_of(const struct job *job)
{
	return job && job->phase == PHASE_PENDING ? job_extras(job)->dependencies : NULL;
}

struct job *dependency_target(const struct cluster *cluster, const struct dependency *term)
{
	return term->index == NO_VAL ? job_find(cluster, term->job_id) :
				       array_find_task(cluster, term->job_id, term->index);
}

static void add_watcher(struct cluster *cluster, const struct dependency *term, uint32_t watcher)
{
	struct task_name target = { term->job_id, term->index };
	struct watch *watch = map_get(&cluster->watches, &target);

	if (!watch) {
		watch = MUST_NEW(struct watch);
		watch->target = target;
		must_succeed(map_add(&cluster->watches, watch));
	}
	must_succeed(numbers_add(&watch->watchers, watcher));
}

void dependencies_watch(struct cluster *cluster, const struct job *job)
{
	const struct dependencies *list = dependencies_of(job);

	if (list)
		VEC_FOREACH (term, &list->terms)
			if (!term->failed)
				add_watcher(cluster, term, job->id);
}

void dependencies_forget(struct cluster *cluster, const struct job *job)
{
	struct task_name names[] = { { job->id, NO_VAL }, job->task };

	for (size_t i = 0; i < (job->task.index == NO_VAL ? 1 : 2); i++) {
		struct watch *watch = map_get(&cluster->watches, &names[i]);

		if (watch) {
			map_remove(&cluster->watches, watch);
			watch_free(watch);
		}
	}
}

/* Checking */

static bool names(const struct dependency *term, const struct job *job)
{
	return term->job_id == job->id ||
	       (term->job_id == job->task.array_id &&
		(term->index == NO_VAL || term->index == job->task.index));
}

static bool leads_back_to(const struct cluster *cluster, const struct dependencies *list,
			  const struct job *job)
{
	SCOPED_VEC(const struct dependencies *) unexplored = { 0 };
	struct map seen = MAP_BY(struct job, id);
	bool found = false;

	VEC_MUST_ADD(&unexplored, list);
	while (unexplored.count > 0 && !found) {
		list = unexplored.items[--unexplored.count];
		VEC_FOREACH (term, &list->terms) {
			struct job *target = dependency_target(cluster, term);

			found |= target && names(term, job);
			if (dependencies_of(target) && !map_get(&seen, &target->id)) {
				must_succeed(map_add(&seen, target));
				VEC_MUST_ADD(&unexplored, dependencies_of(target));
			}
		}
	}
	map_clear(&seen);
	return found;
}

/* An id that was given out once is a job that has ended and been purged. */
static bool needs_target(const struct cluster *cluster, const struct dependency *term)
{
	if (term->kind == DEPEND_SINGLETON)
		return false;
	return (term->kind != DEPEND_AFTER && term->kind != DEPEND_AFTER_ANY) ||
	       term->job_id > cluster->counters.last_job_id;
}

int dependencies_prepare(const struct cluster *cluster, const struct job *job, const char *text,
			 struct dependencies **list, struct error *err)
{
	*list = NULL;
	if (text_is_empty(text))
		return 0;

	AUTO(dependencies) parsed = MUST(record_new(&dependencies_record));

	if (dependencies_parse(parsed, text, err) < 0)
		return -1;
	VEC_FOREACH (term, &parsed->terms)
		if (needs_target(cluster, term) && !dependency_target(cluster, term))
			return error_set(
				err, ESLURM_DEPENDENCY,
				"job %u or that task of it does not exist, or ended more than MinJobAge ago",
				term->job_id);
	if (job && leads_back_to(cluster, parsed, job))
		return error_set(err, ESLURM_CIRCULAR_DEPENDENCY, "job %u would wait for itself",
				 job->id);
	if (parsed->terms.count > 0)
		*list = TAKE(parsed);
	return 0;
}

/* Settling */

static struct progress progress_of(const struct cluster *cluster, const struct job *job, bool whole)
{
	const struct array *array = whole ? array_find(cluster, job->id) : NULL;
	struct progress progress = {
		.started = job->phase != PHASE_PENDING,
		.ended = job->phase == PHASE_ENDED,
		.succeeded = job->outcome == JOB_COMPLETE,
		.start_time = job->run ? job->run->start_time : job->end_time,
	};

	if (array) {
		progress.started = array->waiting == 0;
		progress.ended = array->waiting + array->active == 0;
		progress.succeeded = array->failed == 0 && !job_extras(job)->purged_outcome;
	}
	return progress;
}

static bool is_twin_ahead(const struct job *other, const struct job *job)
{
	return other->phase != PHASE_ENDED && text_equal(other->name, job->name) &&
	       (other->order < job->order ||
		(other->phase != PHASE_PENDING && other->order != job->order));
}

/* Watching only the nearest twin makes a chain of them cost one look for each end. */
static enum standing judge_singleton(struct cluster *cluster, const struct job *job,
				     struct dependency *term)
{
	const struct job *ahead = job_find(cluster, term->job_id);

	if (ahead && is_twin_ahead(ahead, job))
		return UNMET;
	ahead = NULL;
	HEAP_FOREACH (struct job, other, jobs_of_user(cluster, job->needs->user_id))
		if ((!ahead || other->order > ahead->order) && is_twin_ahead(other, job))
			ahead = other;
	if (!ahead)
		return MET;
	term->job_id = ahead->id;
	add_watcher(cluster, term, job->id);
	return UNMET;
}

static bool is_unpaired(const struct dependency *term)
{
	return term->kind == DEPEND_AFTER_CORRESPONDING && term->index == NO_VAL && !term->failed;
}

/* Turns a task's aftercorr from an array to its own partner there, if it has one. */
static void pair_task(struct cluster *cluster, const struct job *job, struct dependency *term)
{
	const struct job *partner = array_find_task(cluster, term->job_id, job->task.index);

	if (!partner)
		return;
	term->index = job->task.index;
	if (partner->phase != PHASE_ENDED)
		add_watcher(cluster, term, job->id);
}

static enum standing judge(struct cluster *cluster, struct job *job, struct dependency *term)
{
	if (term->kind == DEPEND_SINGLETON)
		return judge_singleton(cluster, job, term);
	if (is_unpaired(term) && job->task.index != NO_VAL)
		pair_task(cluster, job, term);

	const struct job *target = dependency_target(cluster, term);

	if (!target)
		return MET;

	struct progress progress = progress_of(cluster, target, term->index == NO_VAL);

	if (term->kind == DEPEND_AFTER && progress.started && term->delay_minutes)
		job->extras->begin_time =
			MAX(job->extras->begin_time,
			    progress.start_time + (time_t)term->delay_minutes * MINUTE_S);
	if (!(term->kind == DEPEND_AFTER ? progress.started : progress.ended))
		return UNMET;
	if (term->kind == DEPEND_AFTER || term->kind == DEPEND_AFTER_ANY)
		return MET;
	return progress.succeeded == (term->kind != DEPEND_AFTER_NOT_OK) ? MET : FAILED;
}

static void give_up(struct cluster *cluster, struct job *job)
{
	uint64_t flags = job->needs->bitflags;

	mailing_announce(cluster, job, MAIL_INVALID_DEPEND);
	if ((flags & KILL_INV_DEP) ||
	    (cluster->config->scheduler.kill_invalid_depend && !(flags & NO_KILL_INV_DEP)))
		job_end(cluster, job,
			&(struct ending){ JOB_CANCELLED, WAIT_DEP_INVALID, NO_VAL,
					  "a dependency can never be met" });
}

static void settle(struct cluster *cluster, struct job *job)
{
	struct dependencies *list = job->extras->dependencies;
	bool had_failed = dependencies_failed(list), changed = false, met_one = false;
	uint32_t kept = 0;

	VEC_FOREACH (term, &list->terms) {
		struct dependency before = *term;
		enum standing standing = term->failed ? FAILED : judge(cluster, job, term);

		term->failed = standing == FAILED;
		met_one |= standing == MET;
		changed |= term->failed != before.failed || term->job_id != before.job_id ||
			   term->index != before.index;
		if (standing != MET)
			list->terms.items[kept++] = *term;
	}
	list->terms.count = kept;
	if (kept == 0 || (list->any && met_one)) {
		dependencies_free(TAKE(job->extras->dependencies));
		job->extras->cleared_time = cluster->now;
	}
	if (changed || met_one)
		job_changed(cluster, job);
	if (job->extras->dependencies && !had_failed && dependencies_failed(list))
		give_up(cluster, job);
}

/*
 * Splitting a group by aftercorr. An array as a whole decides only for tasks that have no partner
 * in it, so a group is split before it is settled.
 */

/* Carves off the group's tasks whose partners are in `ended`, and adds their record to `parts`. */
static void pair_off(struct cluster *cluster, struct job *group, const struct job *ended,
		     struct numbers *parts)
{
	SCOPED(indexes) partners = { 0 };
	SCOPED(indexes) shared = { 0 };
	struct error no_id;

	if (ended->phase != PHASE_ENDED)
		return;
	must_succeed(job_is_group(ended) ? indexes_add(&partners, &ended->extras->tasks) :
					   indexes_append(&partners, ended->task.index));
	INDEXES_FOREACH (index, &partners)
		if (indexes_have(&group->extras->tasks, index))
			must_succeed(indexes_append(&shared, index));
	if (shared.count == 0 || array_check_carve(cluster, &no_id) < 0)
		return;

	struct job *part = array_carve(cluster, group, &shared);

	VEC_FOREACH (term, &part->extras->dependencies->terms)
		if (is_unpaired(term) && term->job_id == ended->task.array_id)
			term->index = indexes_first(&shared);
	if (part != group)
		must_succeed(numbers_add(parts, part->id));
}

/*
 * News of one task, `mover`, costs a look at that task alone. But once its array is over, the
 * news of other tasks would come too late.
 */
static void pair_group(struct cluster *cluster, struct job *group, const struct array *array,
		       const struct job *mover, struct numbers *parts)
{
	if (!array || !job_is_group(group))
		return;
	if (!mover || array->waiting + array->active == 0) {
		HEAP_FOREACH (struct job, member, &array->members)
			pair_off(cluster, group, member, parts);
	} else if (mover->task.array_id == array->id) {
		pair_off(cluster, group, mover, parts);
	}
}

/* `mover` is the job whose news has come, or NULL for conditions that are new. */
static void review(struct cluster *cluster, struct job *job, const struct job *mover)
{
	SCOPED(numbers) array_ids = { 0 };
	SCOPED(numbers) parts = { 0 };

	VEC_FOREACH (term, &job->extras->dependencies->terms)
		if (is_unpaired(term))
			must_succeed(numbers_add(&array_ids, term->job_id));
	must_succeed(numbers_add(&parts, job->id));
	VEC_FOREACH (array_id, &array_ids)
		for (size_t i = parts.count; i-- > 0;)
			pair_group(cluster, job_find(cluster, parts.items[i]),
				   array_find(cluster, *array_id), mover, &parts);
	VEC_FOREACH (id, &parts)
		settle(cluster, job_find(cluster, *id));
}

void dependencies_set(struct cluster *cluster, struct job *job, struct dependencies *list)
{
	if (!list && !job_extras(job)->dependencies)
		return;
	dependencies_free(EXCHANGE(job_edit_extras(job)->dependencies, list));
	job->extras->cleared_time = cluster->now;
	job_changed(cluster, job);
	if (list)
		review(cluster, job, NULL);
	dependencies_watch(cluster, job);
}

/* News */

void dependencies_tell(struct cluster *cluster, const struct job *job)
{
	if (cluster->watches.count > 0)
		must_succeed(numbers_add(&cluster->news, job->id));
}

static bool still_waits_for(const struct job *job, struct task_name target)
{
	const struct dependencies *list = dependencies_of(job);

	if (list)
		VEC_FOREACH (term, &list->terms)
			if (!term->failed && term->job_id == target.array_id &&
			    term->index == target.index)
				return true;
	return false;
}

static void tell_watchers(struct cluster *cluster, struct task_name target, const struct job *mover)
{
	struct watch *watch = map_get(&cluster->watches, &target);

	if (!watch)
		return;

	/* Settling may add watchers, so work on a list of our own. */
	SCOPED(numbers) watchers = TAKE(watch->watchers);

	numbers_sort_unique(&watchers);
	VEC_FOREACH (id, &watchers) {
		struct job *job = job_find(cluster, *id);

		if (dependencies_of(job))
			review(cluster, job, mover);
		if (still_waits_for(job, target))
			must_succeed(numbers_add(&watch->watchers, *id));
	}
	if (watch->watchers.count == 0) {
		map_remove(&cluster->watches, watch);
		watch_free(watch);
	}
}

static void spread(struct cluster *cluster, const struct job *job)
{
	uint32_t array_id = job->task.array_id;

	tell_watchers(cluster, (struct task_name){ job->id, NO_VAL }, job);
	if (array_id && array_id != job->id)
		tell_watchers(cluster, (struct task_name){ array_id, NO_VAL }, job);
	if (job->task.index != NO_VAL)
		tell_watchers(cluster, job->task, job);
	else if (job->phase == PHASE_ENDED)
		INDEXES_FOREACH (index, &job_extras(job)->tasks)
			tell_watchers(cluster, (struct task_name){ array_id, index }, job);
}

/* A loop and not recursion: cancelling one job may cancel a chain of a million. */
void dependencies_spread_news(struct cluster *cluster)
{
	while (cluster->news.count > 0) {
		SCOPED(numbers) news = TAKE(cluster->news);

		VEC_FOREACH (id, &news)
			if (job_find(cluster, *id))
				spread(cluster, job_find(cluster, *id));
	}
}
