/* Printing runs as they arrive or, under --limit, keeping the newest until the end. */
#include "base/cleanup.h"
#include "base/indexes.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/json_document.h"
#include "sacct/sacct.h"

enum { PRINT_CHUNK_SIZE = 64 << 10, WIDENING = 16 };

/* A run's lines, or its JSON. */
struct entry {
	struct buffer lines;
	json_t *json;
};

struct listing {
	const struct sacct *sacct;
	struct entry next;
	struct json_document document;

	VEC(struct entry) newest; /* a ring, of which the oldest is at count % limit */
	uint64_t count;
	time_t since;	 /* the start of the window */
	uint64_t recent; /* how many were submitted in it */
};

static void entry_clear(struct entry *entry)
{
	buffer_clear(&entry->lines);
	json_decref(TAKE(entry->json));
}

static void listing_clear(struct listing *listing)
{
	entry_clear(&listing->next);
	VEC_FOREACH (entry, &listing->newest)
		entry_clear(entry);
	vec_release(&listing->newest);
}

static void put_lines(struct buffer *out, const struct sacct *sacct, const spur_run_t *run)
{
	struct stint_row row = { *run, *run->whole, &sacct->sheet };

	if (!run->only_for_steps)
		ruled_put_row(out, &sacct->sheet.ruled, &row);
	for (uint32_t i = 0; i < run->step_count; i++) {
		row.stint = *run->steps[i];
		ruled_put_row(out, &sacct->sheet.ruled, &row);
	}
}

/* The entry that the next run replaces. */
static struct entry *make_room(struct listing *listing)
{
	uint32_t limit = listing->sacct->limit;

	if (listing->count++ < limit)
		return MUST(VEC_PUSH(&listing->newest));

	struct entry *oldest = &listing->newest.items[(listing->count - 1) % limit];

	buffer_resize(&oldest->lines, 0);
	json_decref(TAKE(oldest->json));
	return oldest;
}

static void list_one(struct listing *listing, const spur_run_t *run)
{
	const struct sacct *sacct = listing->sacct;
	struct entry *entry = sacct->limit ? make_room(listing) : &listing->next;

	listing->recent += run->submit_time >= listing->since;
	if (sacct->as_json)
		entry->json = json_from_run(run);
	else
		put_lines(&entry->lines, sacct, run);
	if (listing->next.json)
		json_document_add(&listing->document, TAKE(listing->next.json));
	if (listing->next.lines.size >= PRINT_CHUNK_SIZE)
		cli_print(&listing->next.lines);
}

static int list_run(const spur_run_t *run, void *context)
{
	struct listing *listing = context;
	SCOPED(indexes) tasks = { 0 };
	struct error err;

	if (!run->array_tasks || !listing->sacct->splits_arrays) {
		list_one(listing, run);
		return 0;
	}

	spur_run_t task = *run;

	task.array_tasks = NULL;
	must_succeed(indexes_parse(&tasks, run->array_tasks, &err));
	INDEXES_FOREACH (index, &tasks) {
		task.array_index = index;
		list_one(listing, &task);
	}
	return 0;
}

/* The newest few are usually recent, so short windows are tried before all of history. */
static int walk(struct listing *listing)
{
	const struct sacct *sacct = listing->sacct;
	spur_history_filter_t filter = sacct->wanted.filter;
	bool may_narrow = sacct->limit && !filter.start_time && !filter.job_count &&
			  !(filter.flags & (SPUR_HISTORY_PAST_STATES | SPUR_HISTORY_TRUNCATE));
	time_t end = filter.end_time ?: time(NULL);

	for (time_t span = HOUR_S; may_narrow && span < end; span *= WIDENING) {
		filter.start_time = listing->since = end - span;
		if (spur_walk_history(&filter, list_run, listing) < 0)
			return -1;
		if (listing->recent > sacct->limit)
			return 0;
		VEC_FOREACH (entry, &listing->newest)
			entry_clear(entry);
		listing->recent = listing->count = listing->newest.count = 0;
	}
	return spur_walk_history(&sacct->wanted.filter, list_run, listing);
}

static void print_newest(struct listing *listing)
{
	for (uint64_t i = listing->count - listing->newest.count; i < listing->count; i++) {
		struct entry *entry = &listing->newest.items[i % listing->sacct->limit];

		if (entry->json)
			json_document_add(&listing->document, TAKE(entry->json));
		cli_print(&entry->lines);
	}
}

int runs_print(const struct sacct *sacct)
{
	SCOPED(listing) listing = { sacct, .document.list = "jobs" };

	if (!sacct->as_json)
		ruled_put_titles(&listing.next.lines, &sacct->sheet.ruled);
	if (walk(&listing) < 0)
		return history_failure();
	cli_print(&listing.next.lines);
	print_newest(&listing);
	if (sacct->as_json)
		json_document_end(&listing.document, MUST(json_object()));
	if (listing.count > listing.newest.count)
		cli_note("these are the newest %u jobs; --limit 0 lists them all", sacct->limit);
	return 0;
}
