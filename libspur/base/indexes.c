#include "base/indexes.h"

#include <string.h>

#include "base/bitmap.h"
#include "base/text.h"

#define RECORD struct index_range
static const struct field index_range_fields[] = { FIELD(1, first), FIELD(2, last),
						   FIELD(3, step) };
#undef RECORD
DEFINE_RECORD(index_range);

/* Items that overlap are merged an index at a time, so their total is bounded. */
enum { MOST_MENTIONS = 4 * (INDEX_MAX + 1) };

static uint32_t range_count(const struct index_range *range)
{
	return (range->last - range->first) / range->step + 1;
}

/* The highest index of the range that is no higher than `limit`, which is at least the first. */
static uint32_t range_floor(const struct index_range *range, uint32_t limit)
{
	limit = MIN(limit, range->last);
	return limit - (limit - range->first) % range->step;
}

static bool range_keeps_step(const struct index_range *range, uint32_t step)
{
	return range->first == range->last || range->step == step;
}

/* Adds a range that is above all the others, as part of the last one if it can. */
static int append_range(struct indexes *set, struct index_range range)
{
	struct index_range *top = set->count ? &set->items[set->count - 1] : NULL;
	uint32_t gap = top ? range.first - top->last : 0;

	if (top && range_keeps_step(top, gap) && range_keeps_step(&range, gap)) {
		*top = (struct index_range){ top->first, range.last, gap };
		return 0;
	}
	top = VEC_PUSH(set);
	if (!top)
		return -1;
	*top = range;
	return 0;
}

int indexes_append(struct indexes *set, uint32_t index)
{
	return append_range(set, (struct index_range){ index, index, 1 });
}

void indexes_clear(struct indexes *set)
{
	vec_release(set);
}

static bool skip(const char **cursor, char mark)
{
	bool found = **cursor == mark;

	*cursor += found;
	return found;
}

static bool range_scan(const char **cursor, struct index_range *range)
{
	uint64_t first, last, step = 1;

	if (!text_scan_number(cursor, INDEX_MAX, &first))
		return false;
	last = first;
	if (skip(cursor, '-') &&
	    (!text_scan_number(cursor, INDEX_MAX, &last) ||
	     (skip(cursor, ':') && !text_scan_number(cursor, INDEX_MAX, &step))))
		return false;
	if (last < first || step == 0)
		return false;
	*range = (struct index_range){ first, last - (last - first) % step, step };
	return true;
}

/* Reads the items as they are written, so they may not make a valid set. */
static int scan_items(struct indexes *items, const char *text, struct error *err)
{
	const char *cursor = text;
	bool bracketed = skip(&cursor, '['), scanned;
	uint32_t mentions = 0;

	do {
		struct index_range *range = VEC_PUSH(items);

		if (!range)
			return error_code(err, ENOMEM);
		scanned = range_scan(&cursor, range);
		if (scanned && (mentions += range_count(range)) > MOST_MENTIONS)
			return error_set(err, EINVAL, "\"%.40s\" names more than %d indexes", text,
					 MOST_MENTIONS);
	} while (scanned && skip(&cursor, ','));
	if (!scanned || strcmp(cursor, bracketed ? "]" : "") != 0)
		return error_set(
			err, EINVAL,
			"\"%.40s\" is not a list of indexes from 0 to %d, such as 1-9:4,20", text,
			INDEX_MAX);
	return 0;
}

static int compare_ranges(const void *a, const void *b)
{
	return COMPARE(((const struct index_range *)a)->first,
		       ((const struct index_range *)b)->first);
}

static int merge_overlapping(struct indexes *set, const struct indexes *items)
{
	uint32_t size = 0;

	VEC_FOREACH (range, items)
		size = MAX(size, range->last + 1);

	/* Not bitmap_new, which stops the process when memory runs out. */
	AUTO(bitmap) seen = calloc(1, sizeof(*seen) + howmany(size, 64) * sizeof(uint64_t));

	if (!seen)
		return -1;
	seen->size = size;
	INDEXES_FOREACH (index, items)
		bitmap_set(seen, index, true);
	BITMAP_FOREACH (index, seen)
		if (indexes_append(set, index) < 0)
			return -1;
	return 0;
}

int indexes_parse(struct indexes *set, const char *text, struct error *err)
{
	SCOPED(indexes) items = { 0 };

	if (scan_items(&items, text_or(text, ""), err) < 0)
		return -1;
	VEC_SORT(&items, compare_ranges);
	if ((indexes_are_valid(&items) ? indexes_add : merge_overlapping)(set, &items) < 0) {
		indexes_clear(set);
		return error_code(err, ENOMEM);
	}
	return 0;
}

bool indexes_are_valid(const struct indexes *set)
{
	VEC_FOREACH (range, set)
		if (range->step == 0 || range->step > INDEX_MAX || range->last > INDEX_MAX ||
		    range->first > range->last || (range->last - range->first) % range->step ||
		    (range > set->items && range->first <= range[-1].last))
			return false;
	return true;
}

uint32_t indexes_count(const struct indexes *set)
{
	uint32_t count = 0;

	VEC_FOREACH (range, set)
		count += range_count(range);
	return count;
}

static int compare_index_to_range(const void *index, const void *item)
{
	const struct index_range *range = item;

	return *(const uint32_t *)index < range->first ? -1 :
							 *(const uint32_t *)index > range->last;
}

static struct index_range *find_range(const struct indexes *set, uint32_t index)
{
	struct index_range *range = set->count ? bsearch(&index, set->items, set->count,
							 sizeof(*range), compare_index_to_range) :
						 NULL;

	return range && range_floor(range, index) == index ? range : NULL;
}

bool indexes_have(const struct indexes *set, uint32_t index)
{
	return find_range(set, index);
}

uint32_t indexes_first(const struct indexes *set)
{
	return set->items[0].first;
}

uint32_t indexes_last(const struct indexes *set)
{
	return set->items[set->count - 1].last;
}

uint32_t indexes_step(const struct indexes *set)
{
	uint32_t count = indexes_count(set);

	if (count < 2)
		return 1;

	uint32_t step = (indexes_last(set) - indexes_first(set)) / (count - 1);

	VEC_FOREACH (range, set)
		if (!range_keeps_step(range, step) ||
		    (range > set->items && range->first - range[-1].last != step))
			return 1;
	return step;
}

static int cut_range(struct indexes *set, size_t place, uint32_t index)
{
	if (!VEC_PUSH(set))
		return -1;

	struct index_range *range = &set->items[place];

	memmove(range + 1, range, (set->count - 1 - place) * sizeof(*range));
	range[0].last = index - range->step;
	range[1].first = index + range->step;
	return 0;
}

int indexes_remove(struct indexes *set, uint32_t index)
{
	struct index_range *range = find_range(set, index);

	if (!range)
		return 0;
	if (range->first == range->last)
		VEC_REMOVE(set, range - set->items);
	else if (index == range->first)
		range->first += range->step;
	else if (index == range->last)
		range->last -= range->step;
	else
		return cut_range(set, range - set->items, index);
	return 0;
}

/* A walk up a set. */
struct walk {
	const struct indexes *set;
	uint32_t next_range;
	struct index_range rest; /* of the current range; its first is WALK_END past the last one */
};

#define WALK_END UINT32_MAX

static void walk_to_next_range(struct walk *walk)
{
	if (walk->next_range < walk->set->count)
		walk->rest = walk->set->items[walk->next_range++];
	else
		walk->rest.first = WALK_END;
}

/* Passes the indexes of the current range up to `limit`, and adds them to `out` if it is given. */
static int walk_pass(struct walk *walk, uint32_t limit, struct indexes *out)
{
	struct index_range passed = walk->rest;

	passed.last = range_floor(&passed, limit);
	if (passed.last == walk->rest.last)
		walk_to_next_range(walk);
	else
		walk->rest.first = passed.last + passed.step;
	return out ? append_range(out, passed) : 0;
}

/*
 * Sorts the indexes of two sets into three, which may be NULL or the same. It moves a range at a
 * time, except where ranges of different steps interleave.
 */
static int partition(const struct indexes *left, const struct indexes *right,
		     struct indexes *only_left, struct indexes *both, struct indexes *only_right)
{
	struct walk a = { .set = left }, b = { .set = right };
	int status = 0;

	walk_to_next_range(&a);
	walk_to_next_range(&b);
	while (status == 0 && (a.rest.first != WALK_END || b.rest.first != WALK_END)) {
		if (a.rest.first < b.rest.first) {
			status = walk_pass(&a, b.rest.first - 1, only_left);
		} else if (b.rest.first < a.rest.first) {
			status = walk_pass(&b, a.rest.first - 1, only_right);
		} else {
			uint32_t limit = a.rest.step == b.rest.step ?
						 MIN(a.rest.last, b.rest.last) :
						 a.rest.first;

			walk_pass(&b, limit, NULL);
			status = walk_pass(&a, limit, both);
		}
	}
	return status;
}

int indexes_add(struct indexes *set, const struct indexes *other)
{
	SCOPED(indexes) all = { 0 };

	if (partition(set, other, &all, &all, &all) < 0)
		return -1;
	indexes_clear(set);
	*set = TAKE(all);
	return 0;
}

int indexes_split(struct indexes *set, const struct indexes *wanted, struct indexes *taken)
{
	SCOPED(indexes) kept = { 0 };

	if (partition(set, wanted, &kept, taken, NULL) < 0) {
		indexes_clear(taken);
		return -1;
	}
	indexes_clear(set);
	*set = TAKE(kept);
	return 0;
}

/* Passes the longest run of consecutive indexes, and returns the last of them. */
static uint32_t walk_pass_run(struct walk *walk)
{
	uint32_t last;

	do {
		last = walk->rest.step == 1 ? walk->rest.last : walk->rest.first;
		walk_pass(walk, last, NULL);
	} while (walk->rest.first == last + 1);
	return last;
}

void indexes_put(struct buffer *out, const struct indexes *set, bool stepped)
{
	struct walk walk = { .set = set };

	if (stepped && indexes_count(set) > 2 && indexes_step(set) > 1) {
		buffer_printf(out, "%u-%u:%u", indexes_first(set), indexes_last(set),
			      indexes_step(set));
		return;
	}
	for (walk_to_next_range(&walk); walk.rest.first != WALK_END;) {
		uint32_t first = walk.rest.first, last = walk_pass_run(&walk);

		buffer_printf(out, "%s%u", first == indexes_first(set) ? "" : ",", first);
		if (last > first)
			buffer_printf(out, "-%u", last);
	}
}
