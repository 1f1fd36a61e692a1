#include "model/job_filter.h"

#include "base/names.h"
#include "base/text.h"
#include "model/tres.h"

enum { MOST_NAMED_TASKS = 2 * INDEX_MAX };

#define RECORD struct job_filter
static const struct field job_filter_fields[] = {
	LIST(1, jobs, job_selector),
	FIELD(2, user_ids),
	FIELD(3, states),
	FIELD(4, names),
	FIELD(5, partitions),
	FIELD(6, accounts),
	FIELD(7, qos),
	FIELD(8, reservations),
	FIELD(9, wckeys),
	FIELD(10, licenses),
	FIELD(11, nodes),
	FIELD(12, show_flags),
	FIELD(13, changed_since),
	FIELD(14, ignores_case),
};
#undef RECORD
DEFINE_RECORD(job_filter);

int job_filter_prepare(const struct job_filter *filter, struct hostlist **nodes, struct error *err)
{
	uint64_t tasks = 0;

	VEC_FOREACH (selector, &filter->jobs) {
		if (!indexes_are_valid(&selector->tasks))
			return error_code(err, ESLURM_INVALID_JOB_ID);
		tasks += indexes_count(&selector->tasks);
	}
	if (tasks > MOST_NAMED_TASKS)
		return error_set(err, ESLURM_INVALID_JOB_ID, "a request may name %d tasks at most",
				 MOST_NAMED_TASKS);
	if (!filter->nodes)
		return 0;
	if (!(*nodes = hostlist_parse(filter->nodes, err)))
		return error_recode(err, ESLURM_INVALID_NODE_NAME);
	hostlist_sort(*nodes);
	return 0;
}

static bool state_matches(const struct numbers *states, uint32_t state)
{
	VEC_FOREACH (wanted, states)
		if (job_state_matches(state, *wanted))
			return true;
	return states->count == 0;
}

/* A name that itself holds commas matches only as the whole list. */
static bool name_matches(const struct job_filter *filter, const char *wanted, const char *name)
{
	__auto_type compare = filter->ignores_case ? strncasecmp : strncmp;

	name = text_or(name, "");
	if (!wanted || compare(wanted, name, strlen(name) + 1) == 0)
		return true;
	for (const char *end; *wanted; wanted = end + (*end == ',')) {
		end = strchrnul(wanted, ',');
		if (end > wanted && compare(wanted, name, end - wanted) == 0 && !name[end - wanted])
			return true;
	}
	return false;
}

static bool list_matches(const char *wanted, const char *list)
{
	return !wanted || text_lists_meet(wanted, list);
}

static bool licenses_match(const char *wanted, const char *licenses)
{
	SCOPED(tres_list) list = { 0 };
	struct error ignored;

	if (!wanted)
		return true;
	tres_list_parse(&list, licenses, &ignored);
	VEC_FOREACH (license, &list.all)
		if (text_list_has(wanted, license->name))
			return true;
	return false;
}

static bool nodes_match(const struct hostlist *wanted, const struct run *run)
{
	if (wanted && run)
		VEC_FOREACH (share, &run->shares)
			if (hostlist_sorted_has(wanted, share->node))
				return true;
	return !wanted;
}

bool job_filter_matches(const struct job_filter *filter, const struct hostlist *nodes,
			const struct job *job)
{
	const struct job_needs *needs = job->needs;
	const struct run *run = job->run;

	return (filter->user_ids.count == 0 ||
		numbers_contain(&filter->user_ids, needs->user_id)) &&
	       state_matches(&filter->states, job_state(job)) &&
	       name_matches(filter, filter->names, job->name) &&
	       name_matches(filter, filter->accounts, needs->account) &&
	       name_matches(filter, filter->qos, needs->qos) &&
	       name_matches(filter, filter->wckeys, job->details->wckey) &&
	       list_matches(filter->partitions, run ? run->partition : needs->partition) &&
	       list_matches(filter->reservations, run ? run->reservation : needs->reservation) &&
	       licenses_match(filter->licenses, needs->licenses) && nodes_match(nodes, run);
}
