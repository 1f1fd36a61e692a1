/* The jobs of slurmdb, as `sacct --json` prints them. */
#include "base/names.h"
#include "base/text.h"
#include "base/users.h"
#include "common/job_ids.h"
#include "common/json_document.h"
#include "sacct/sacct.h"
#include "spurrestd/routes.h"

typedef int item_reader(const char *text, uint32_t *number, struct error *err);

static int read_items(const struct json_slot *slot, item_reader *read, struct error *err)
{
	SCOPED(strings) items = { 0 };

	if (json_slot_strings(slot, &items, err) < 0)
		return -1;

	uint32_t *numbers = json_reader_keep(slot->reader, MUST_NEW_ARRAY(uint32_t, items.count));

	for (uint32_t i = 0; i < items.count; i++)
		if (read(items.items[i], &numbers[i], err) < 0)
			return -1;
	*(uint32_t **)slot->member = numbers;
	*(uint32_t *)((char *)slot->record + slot->input->count_offset) = items.count;
	return 0;
}

static int parse_state(const char *text, uint32_t *state, struct error *err)
{
	return job_state_parse(text, state) ? 0 : json_slot_expect(err, "states, such as FAILED");
}

static int parse_id(const char *text, uint32_t *id, struct error *err)
{
	uint64_t number;

	if (!text_to_number(text, UINT32_MAX, &number))
		return json_slot_expect(err, "numbers");
	*id = number;
	return 0;
}

#define DEFINE_ITEMS(name, parse)                                                                  \
	static int read_##name(const struct json_slot *slot, struct error *err)                    \
	{                                                                                          \
		return read_items(slot, parse, err);                                               \
	}                                                                                          \
	static const struct input_type name##_input = { read_##name, LIST_SCHEMA }

DEFINE_ITEMS(users, user_parse);
DEFINE_ITEMS(groups, group_parse);
DEFINE_ITEMS(states, parse_state);
DEFINE_ITEMS(ids, parse_id);

struct search {
	spur_history_filter_t filter;
	const char *jobs, *clusters;
	bool whole_times, has_no_effect;
};

#define RECORD struct search
static const struct json_input history_rows[] = {
	INPUT("account", text, filter.accounts),
	INPUT_LIST("association", ids, filter.assoc_ids, filter.assoc_count),
	INPUT("cluster", text, clusters),
	INPUT("constraints", text, filter.constraints),
	INPUT("disable_truncate_usage_time", boolean, whole_times),
	INPUT("disable_whole_hetjob", boolean, has_no_effect),
	INPUT("end_time", time, filter.end_time, .bits = true),
	INPUT_LIST("groups", groups, filter.group_ids, filter.group_count),
	INPUT("job_name", text, filter.names),
	INPUT("node", text, filter.nodes),
	INPUT("partition", text, filter.partitions),
	INPUT("qos", text, filter.qos),
	INPUT("reservation", text, filter.reservations),
	INPUT("show_duplicates", bit, filter.flags, .bits = SPUR_HISTORY_EVERY_RUN),
	INPUT("skip_steps", bit, filter.flags, .bits = SPUR_HISTORY_NO_STEPS),
	INPUT("start_time", time, filter.start_time, .bits = true),
	INPUT_LIST("state", states, filter.states, filter.state_count),
	INPUT("step", text, jobs),
	INPUT_LIST("users", users, filter.user_ids, filter.user_count),
	INPUT("wckey", text, filter.wckeys),
	INPUT("whole_hetjob", boolean, has_no_effect),
};
#undef RECORD

const struct json_inputs history_query = INPUTS("history", history_rows);

struct listing {
	struct json_document document;
	const char *clusters;
};

static int add_run(const spur_run_t *run, void *context)
{
	struct listing *listing = context;

	if (text_is_empty(listing->clusters) || text_list_has(listing->clusters, run->cluster))
		json_document_add(&listing->document, json_from_run(run));
	return 0;
}

int get_runs(struct rest_request *request, struct error *err)
{
	struct search search = { .jobs = request->operand };
	spur_history_filter_t *filter = &search.filter;
	SCOPED(strings) jobs = { 0 };

	if (json_read(&request->reader, request->query, &history_query, &search, err) < 0)
		return -1;
	if (!text_is_empty(search.jobs))
		bracketed_list_split(&jobs, search.jobs);
	filter->jobs = (const char *const *)jobs.items;
	filter->job_count = jobs.count;
	if ((filter->start_time || filter->end_time) && !search.whole_times)
		filter->flags |= SPUR_HISTORY_TRUNCATE;
	history_take_slurm_window(filter);

	struct listing listing = { { .list = "jobs" }, search.clusters };
	bool failed = spur_walk_history(filter, add_run, &listing) < 0;

	if (failed)
		fail_as_library(err);
	if (failed && listing.document.count == 0)
		return -1;
	json_document_end(&listing.document,
			  failed ? MUST(json_pack("{so}", "errors",
						  json_from_error(err->code, err->text,
								  "spur_walk_history"))) :
				   MUST(json_object()));
	return 0;
}
