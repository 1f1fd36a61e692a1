#include "sacct/wanted.h"

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"
#include "common/cli.h"
#include "common/job_ids.h"

int wanted_add(void *settings, const struct option_row *row, const char *value)
{
	struct buffer *list = option_member(settings, row);

	buffer_printf(list, "%s%s", list->size ? "," : "", value);
	must_succeed(list->failed ? -1 : 0);
	return 0;
}

/* Each reads one item of a list, or prints its complaint and returns -1. */
typedef int item_reader(const char *text, uint32_t *number);

static int read_user(const char *text, uint32_t *number)
{
	struct error err;

	return user_parse(text, number, &err) < 0 ? cli_error("Invalid user id: %s", text) : 0;
}

static int read_group(const char *text, uint32_t *number)
{
	struct error err;

	return group_parse(text, number, &err) < 0 ? cli_error("Invalid group id: %s", text) : 0;
}

static int read_association(const char *text, uint32_t *number)
{
	uint64_t id;

	if (!text_to_number(text, UINT32_MAX, &id))
		return cli_error("Invalid association id: %s", text);
	*number = id;
	return 0;
}

static int read_state(const char *text, uint32_t *number)
{
	if (job_state_parse(text, number))
		return 0;
	return cli_error("unrecognized job state value '%s'", text);
}

static int read_reason(const char *text, uint32_t *number)
{
	SCOPED(buffer) names = { 0 };
	const char *name;

	for (*number = SPUR_END_NORMAL; (name = spur_end_reason_name(*number)); ++*number) {
		if (strcasecmp(name, text) == 0)
			return 0;
		buffer_printf(&names, "%s%s", names.size ? ", " : "", name);
	}
	return cli_error("%s is not why a run ends. The reasons are: %s", text, names.data);
}

static int read_list(struct numbers *numbers, const struct buffer *list, item_reader *read)
{
	SCOPED(strings) items = { 0 };
	uint32_t number;

	must_succeed(strings_split(&items, list->data, ","));
	VEC_FOREACH (item, &items) {
		if (read(*item, &number) < 0)
			return -1;
		VEC_MUST_ADD(numbers, number);
	}
	return 0;
}

static void read_jobs(struct wanted *wanted)
{
	SCOPED(strings) items = { 0 };

	bracketed_list_split(&items, buffer_text(&wanted->lists.jobs));
	VEC_FOREACH (item, &items)
		if (**item)
			VEC_MUST_ADD(&wanted->jobs, TAKE(*item));
}

static int read_date(const char *text, time_t *when)
{
	struct error err;

	if (text && date_parse(text, time(NULL), true, when, &err) < 0)
		return cli_error("%s", err.text);
	/* 0 means "not given", and 1970-01-01 is earlier still in some zones. */
	*when = text ? MAX(*when, 1) : 0;
	return 0;
}

/* "4" or "2-8". */
static int read_range(const char *text, const char *what, uint32_t *least, uint32_t *most)
{
	const char *rest = text;
	uint64_t low = 0, high = 0;

	if (text && (!text_scan_number(&rest, INT32_MAX, &low) ||
		     (*rest && (*rest != '-' || !text_to_number(rest + 1, INT32_MAX, &high))) ||
		     (*rest && high < low)))
		return cli_error("Invalid %s: %s is not a number or a range", what, text);
	*least = low;
	*most = high ?: low;
	return 0;
}

static int read_minutes(const char *text, uint32_t *minutes)
{
	if (text && !duration_parse_minutes(text, minutes))
		return cli_error("Invalid time limit specification: %s", text);
	return 0;
}

static int read_bounds(const struct wanted *wanted, spur_history_filter_t *filter)
{
	if (read_date(wanted->start, &filter->start_time) < 0 ||
	    read_date(wanted->end, &filter->end_time) < 0 ||
	    read_range(wanted->cpus, "CPU count", &filter->min_cpus, &filter->max_cpus) < 0 ||
	    read_range(wanted->node_count, "node count", &filter->min_nodes, &filter->max_nodes) <
		    0 ||
	    read_minutes(wanted->least_time, &filter->min_time_limit) < 0)
		return -1;
	return read_minutes(wanted->most_time ?: wanted->least_time, &filter->max_time_limit);
}

int wanted_parse(struct wanted *wanted)
{
	const struct wanted_lists *lists = &wanted->lists;

	read_jobs(wanted);
	if (lists->jobs.data && wanted->jobs.count == 0)
		return cli_error("Bad job/step specified: the list is empty");
	if (read_list(&wanted->user_ids, &lists->users, read_user) < 0 ||
	    read_list(&wanted->group_ids, &lists->groups, read_group) < 0 ||
	    read_list(&wanted->assoc_ids, &lists->associations, read_association) < 0 ||
	    read_list(&wanted->states, &lists->states, read_state) < 0 ||
	    read_list(&wanted->reasons, &lists->reasons, read_reason) < 0)
		return -1;
	wanted->filter = (spur_history_filter_t){
		.jobs = (const char *const *)wanted->jobs.items,
		.job_count = wanted->jobs.count,
		.user_ids = wanted->user_ids.items,
		.user_count = wanted->user_ids.count,
		.group_ids = wanted->group_ids.items,
		.group_count = wanted->group_ids.count,
		.assoc_ids = wanted->assoc_ids.items,
		.assoc_count = wanted->assoc_ids.count,
		.states = wanted->states.items,
		.state_count = wanted->states.count,
		.reasons = wanted->reasons.items,
		.reason_count = wanted->reasons.count,
		.names = lists->names.data,
		.partitions = lists->partitions.data,
		.accounts = lists->accounts.data,
		.qos = lists->qos.data,
		.reservations = lists->reservations.data,
		.wckeys = lists->wckeys.data,
		.constraints = lists->constraints.data,
		.nodes = lists->nodes.data,
	};
	return read_bounds(wanted, &wanted->filter);
}

void wanted_clear(struct wanted *wanted)
{
	struct wanted_lists *lists = &wanted->lists;
	struct buffer *texts[] = { &lists->jobs,	 &lists->users,	       &lists->groups,
				   &lists->associations, &lists->states,       &lists->reasons,
				   &lists->names,	 &lists->partitions,   &lists->accounts,
				   &lists->qos,		 &lists->reservations, &lists->wckeys,
				   &lists->constraints,	 &lists->nodes };
	struct numbers *numbers[] = { &wanted->user_ids, &wanted->group_ids, &wanted->assoc_ids,
				      &wanted->states, &wanted->reasons };

	ARRAY_FOREACH (text, texts)
		buffer_clear(*text);
	ARRAY_FOREACH (list, numbers)
		numbers_clear(*list);
	strings_clear(&wanted->jobs);
}

time_t midnight_of(time_t when, int days_before)
{
	struct tm day;

	localtime_r(&when, &day);
	return mktime(&(struct tm){ .tm_year = day.tm_year,
				    .tm_mon = day.tm_mon,
				    .tm_mday = day.tm_mday - days_before,
				    .tm_isdst = -1 });
}

void history_take_slurm_window(spur_history_filter_t *filter)
{
	time_t now = time(NULL);

	if (!filter->start_time && !filter->job_count)
		filter->start_time = filter->state_count ? now : midnight_of(now, 0);
	if (!filter->end_time && filter->state_count && filter->start_time != now)
		filter->end_time = filter->start_time;
	filter->flags |= SPUR_HISTORY_PAST_STATES | (filter->job_count ? 0 : SPUR_HISTORY_ELIGIBLE);
}

int history_failure(void)
{
	spur_error_t failure = spur_last_error();

	if (failure.code == ESLURM_NOT_SUPPORTED)
		return cli_complain("%s", failure.text);
	return cli_error("%s", failure.text);
}
