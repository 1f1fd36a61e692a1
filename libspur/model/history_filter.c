#include "model/history_filter.h"

#include <slurm/spur.h>

#include "base/text.h"

/* clang-format off */
#define RECORD struct run_selector
static const struct field run_selector_fields[] = {
	FIELD(1, id), LIST(2, tasks, index_range), OPTIONAL(3, step_id),
};
#undef RECORD
DEFINE_RECORD(run_selector);

#define RECORD struct history_filter
static const struct field history_filter_fields[] = {
	LIST(1, jobs, run_selector), FIELD(2, user_ids), FIELD(3, group_ids), FIELD(4, assoc_ids),
	FIELD(5, states), FIELD(6, reasons), FIELD(7, names), FIELD(8, partitions),
	FIELD(9, accounts), FIELD(10, qos), FIELD(11, reservations), FIELD(12, wckeys),
	FIELD(13, constraints), FIELD(14, nodes), FIELD(15, min_cpus), FIELD(16, max_cpus),
	FIELD(17, min_nodes), FIELD(18, max_nodes), FIELD(19, min_time_limit),
	FIELD(20, max_time_limit), FIELD(21, start_time), FIELD(22, end_time), FIELD(23, flags),
	FIELD(24, after_arrival), FIELD(25, after_task), FIELD(26, after_restart_count),
};
#undef RECORD
DEFINE_RECORD(history_filter);
/* clang-format on */

static bool parse_step(const char *text, uint32_t *step_id)
{
	static const struct {
		const char *name;
		uint32_t id;
	} names[] = {
		{ "batch", SLURM_BATCH_SCRIPT },
		{ "extern", SLURM_EXTERN_CONT },
		{ "interactive", SLURM_INTERACTIVE_STEP },
	};
	uint64_t number;

	ARRAY_FOREACH (row, names) {
		if (text_equal(text, row->name)) {
			*step_id = row->id;
			return true;
		}
	}
	if (!text_to_number(text, NO_VAL - 1, &number))
		return false;
	*step_id = number;
	return true;
}

int run_selector_parse(struct run_selector *selector, const char *text, struct error *err)
{
	const char *whole = text_or(text, ""), *dot = strchrnul(whole, '.');
	AUTO_FREE char *name = strndup(whole, dot - whole);
	SCOPED(job_selector) job = job_selector_unset();

	if (!name)
		return error_code(err, ENOMEM);
	if (job_selector_parse(&job, name, err) < 0 ||
	    (*dot && !parse_step(dot + 1, &selector->step_id)))
		return error_set(err, ESLURM_INVALID_JOB_ID, "Bad job/step specified: %.100s",
				 whole);
	selector->id = job.id;
	selector->tasks = TAKE(job.tasks);
	return 0;
}

static int compare_selectors(const void *a, const void *b)
{
	return COMPARE(((const struct run_selector *)a)->id, ((const struct run_selector *)b)->id);
}

int history_filter_prepare(struct history_filter *filter, struct hostlist **nodes,
			   struct error *err)
{
	enum { MOST_NUMBERS = 10000, MOST_TEXT = 256 << 10 };

	if (record_text_size(&history_filter_record, filter) > MOST_TEXT ||
	    filter->user_ids.count + filter->group_ids.count + filter->assoc_ids.count +
			    filter->states.count + filter->reasons.count >
		    MOST_NUMBERS)
		return error_set(err, E2BIG, "a filter may have %d numbers and %d bytes of names",
				 MOST_NUMBERS, MOST_TEXT);
	VEC_FOREACH (selector, &filter->jobs)
		if (selector->id == 0 || !indexes_are_valid(&selector->tasks))
			return error_code(err, ESLURM_INVALID_JOB_ID);
	VEC_SORT(&filter->jobs, compare_selectors);
	if (text_is_empty(filter->nodes))
		return 0;
	if (!(*nodes = hostlist_parse(filter->nodes, err)))
		return -1;
	hostlist_sort_unique(*nodes);
	return 0;
}

/* Times and states */

/* Whether the window meets a period, which may have no start yet or no end yet. */
static bool overlaps(const struct history_filter *filter, time_t from, time_t until, time_t now)
{
	return from && from <= (filter->end_time ?: now) && (!until || until > filter->start_time);
}

static bool was_in_state(const struct history_filter *filter, const struct past_run *run,
			 uint32_t state, time_t now)
{
	const struct stint *whole = run->whole;

	if (state == JOB_PENDING)
		return overlaps(filter, run->eligible_time, whole->start_time ?: whole->end_time,
				now);
	if (state == JOB_RUNNING)
		return overlaps(filter, whole->start_time, whole->end_time, now);
	return state == whole->state && (!filter->end_time || whole->end_time <= filter->end_time);
}

static bool matches_in_time(const struct history_filter *filter, const struct past_run *run,
			    time_t now)
{
	const struct stint *whole = run->whole;

	if ((whole->end_time && whole->end_time < filter->start_time) ||
	    (filter->end_time && run->submit_time > filter->end_time) ||
	    (filter->flags & SPUR_HISTORY_ELIGIBLE &&
	     !overlaps(filter, run->eligible_time, 0, now)))
		return false;
	VEC_FOREACH (state, &filter->states)
		if (filter->flags & SPUR_HISTORY_PAST_STATES ?
			    was_in_state(filter, run, *state, now) :
			    *state == whole->state)
			return true;
	return filter->states.count == 0;
}

/* The rest */

static bool allows_number(const struct numbers *wanted, uint32_t number)
{
	return wanted->count == 0 || numbers_contain(wanted, number);
}

static bool allows_size(uint32_t least, uint32_t most, uint64_t size)
{
	return size >= least && (most == 0 || size <= most);
}

/* In any case, as Slurm's database compares. */
static bool allows_name(const char *wanted, const char *name)
{
	size_t length = name ? strlen(name) : 0;

	for (const char *item = wanted, *end; length && !text_is_empty(item); item = end + !!*end) {
		end = strchrnul(item, ',');
		if ((size_t)(end - item) == length && strncasecmp(item, name, length) == 0)
			return true;
	}
	return text_is_empty(wanted);
}

static bool allows_features(const char *wanted, const char *features)
{
	SCOPED(strings) each = { 0 }, named = { 0 };

	must_succeed(strings_split(&each, wanted, ","));
	must_succeed(strings_split(&named, each.count ? features : NULL, ",&|[]()*"));
	VEC_FOREACH (feature, &each)
		if (!strings_contain(&named, *feature))
			return false;
	return true;
}

static bool ran_on(const struct hostlist *wanted, const char *nodes)
{
	struct error ignored;
	AUTO(hostlist) hosts = hostlist_parse(nodes, &ignored);

	for (size_t i = 0; hosts && i < hostlist_count(hosts); i++)
		if (hostlist_sorted_has(wanted, hostlist_at(hosts, i)))
			return true;
	return false;
}

bool history_filter_matches(const struct history_filter *filter, const struct hostlist *nodes,
			    const struct past_run *run, const struct terms *terms, time_t now)
{
	const struct stint *whole = run->whole;
	const struct amounts *tres = whole->tres ?: terms->tres;

	return matches_in_time(filter, run, now) &&
	       allows_number(&filter->user_ids, terms->user_id) &&
	       allows_number(&filter->group_ids, terms->group_id) &&
	       allows_number(&filter->assoc_ids, terms->assoc_id) &&
	       allows_number(&filter->reasons, run->end_reason) &&
	       allows_name(filter->names, whole->name) &&
	       allows_name(filter->accounts, terms->account) &&
	       allows_name(filter->qos, terms->qos) &&
	       allows_name(filter->reservations, terms->reservation) &&
	       allows_name(filter->wckeys, terms->wckey) &&
	       (text_is_empty(filter->partitions) ||
		text_lists_meet(filter->partitions, terms->partition)) &&
	       allows_size(filter->min_cpus, filter->max_cpus, amounts_count(tres, "cpu")) &&
	       allows_size(filter->min_nodes, filter->max_nodes, amounts_count(tres, "node")) &&
	       allows_size(filter->min_time_limit, filter->max_time_limit, whole->time_limit) &&
	       allows_features(filter->constraints, terms->features) &&
	       (!nodes || ran_on(nodes, whole->nodes));
}

/* Jobs, tasks and steps */

/* Whether the selector has any of the run. Of several tasks, it adds those that it has. */
static bool selects(const struct run_selector *selector, const struct past_run *run,
		    struct indexes *tasks)
{
	SCOPED(indexes) all = { 0 }, some = { 0 };

	if (selector->tasks.count == 0) {
		must_succeed(indexes_add(tasks, &run->tasks));
		return true;
	}
	if (selector->id != run->task.array_id)
		return false;
	if (run->tasks.count == 0)
		return indexes_have(&selector->tasks, run->task.index);
	must_succeed(indexes_add(&all, &run->tasks));
	must_succeed(indexes_split(&all, &selector->tasks, &some));
	must_succeed(indexes_add(tasks, &some));
	return some.count > 0;
}

static void choose_by_id(const struct history_filter *filter, uint32_t id,
			 const struct past_run *run, struct run_choice *choice,
			 struct indexes *tasks)
{
	const struct run_selector *first = filter->jobs.items, *end = first + filter->jobs.count;
	const struct run_selector *selector = bsearch(&(struct run_selector){ id }, first,
						      end - first, sizeof(*first),
						      compare_selectors);

	while (selector && selector > first && selector[-1].id == id)
		selector--;
	for (; selector && selector < end && selector->id == id; selector++) {
		if (!selects(selector, run, tasks))
			continue;
		if (selector->step_id == NO_VAL)
			choice->is_whole = true;
		else
			VEC_MUST_ADD(&choice->step_ids, selector->step_id);
	}
}

bool history_filter_choose(const struct history_filter *filter, struct past_run *run,
			   struct run_choice *choice)
{
	SCOPED(indexes) tasks = { 0 };

	choice->is_whole = filter->jobs.count == 0;
	if (choice->is_whole)
		return true;
	choose_by_id(filter, run->job_id, run, choice, &tasks);
	if (run->task.array_id != run->job_id)
		choose_by_id(filter, run->task.array_id, run, choice, &tasks);
	if (indexes_count(&tasks) == 1) {
		run->task.index = indexes_first(&tasks);
		indexes_clear(&run->tasks);
	} else if (tasks.count) {
		tasks = EXCHANGE(run->tasks, tasks);
	}
	return choice->is_whole || choice->step_ids.count > 0;
}
