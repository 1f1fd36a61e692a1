#include "controller/gates.h"

#include "base/text.h"
#include "controller/parts.h"
#include "controller/queue.h"
#include "controller/scheduler.h"

enum { SWEEP_PERIOD_S = 60 };

static bool opens_before(const void *a, const void *b)
{
	const struct gate *first = a, *second = b;

	if (first->tier != second->tier)
		return first->tier > second->tier;
	return line_goes_before(heap_first(&first->lines), heap_first(&second->lines));
}

static bool is_checked_before(const void *a, const void *b)
{
	return ((const struct gate *)a)->check_time < ((const struct gate *)b)->check_time;
}

void gates_init(struct cluster *cluster)
{
	struct gates *gates = cluster->gates = MUST_NEW(struct gates);

	gates->all = SET_OF(struct gate, place);
	gates->open = HEAP_OF(struct gate, open_place, opens_before);
	gates->timers = HEAP_OF(struct gate, timer_place, is_checked_before);
}

void gates_destroy(struct cluster *cluster)
{
	struct gates *gates = cluster->gates;

	gates_drop_all(cluster);
	heap_clear(&gates->all);
	heap_clear(&gates->open);
	heap_clear(&gates->timers);
	vec_release(&gates->without_ledger);
	free(gates);
}

/* Opening and shutting */

static void check_at(struct cluster *cluster, struct gate *gate, time_t when)
{
	gate->check_time = when;
	heap_put(&cluster->gates->timers, gate);
}

static bool passes_at(const struct cluster *cluster, const void *context, time_t when)
{
	const struct gate *gate = context;

	return limit_use(cluster, gate->ledger, gate->kind, gate->tres, when) <= gate->room;
}

static void shut(struct cluster *cluster, struct gate *gate)
{
	heap_remove(&cluster->gates->open, gate);
	check_at(cluster, gate,
		 cap_types[gate->kind].is_timed ? time_when(cluster, passes_at, gate) : FOREVER);
}

void gates_notice(struct cluster *cluster, const struct ledger *ledger)
{
	VEC_FOREACH (gate, &ledger->gates)
		check_at(cluster, *gate, cluster->now);
}

/* Taking the last line out frees the gate. */
static void retry_loose(struct cluster *cluster, struct gate *gate)
{
	bool sweeps = cluster->now >= gate->sweep_time;
	uint32_t count = MIN(gate->lines.count,
			     sweeps ? UINT32_MAX : MAX(1, cluster->config->scheduler.queue_depth));
	SCOPED_VEC(struct line *) lines = { 0 };

	if (sweeps)
		gate->sweep_time = cluster->now + SWEEP_PERIOD_S;
	check_at(cluster, gate, gate->sweep_time);
	while (lines.count < count) {
		struct line *line = heap_first(&gate->lines);

		VEC_MUST_ADD(&lines, line);
		gate_leave(cluster, line);
	}
	VEC_FOREACH (line, &lines)
		queue_review_line(cluster, *line);
}

void gates_run_timers(struct cluster *cluster)
{
	for (struct gate *gate;
	     (gate = heap_first(&cluster->gates->timers)) && gate->check_time <= cluster->now;) {
		if (gate->is_loose) {
			retry_loose(cluster, gate);
		} else if (passes_at(cluster, gate, cluster->now)) {
			heap_put(&cluster->gates->open, gate);
			check_at(cluster, gate, FOREVER);
		} else {
			shut(cluster, gate);
			continue;
		}
		scheduler_wake(cluster, true);
		cluster_touch(cluster);
	}
}

time_t gates_next_time(const struct cluster *cluster)
{
	const struct gate *gate = heap_first(&cluster->gates->timers);

	return gate ? gate->check_time : FOREVER;
}

struct line *gates_first(struct cluster *cluster, const struct line *rival)
{
	struct gate *gate;

	while ((gate = heap_first(&cluster->gates->open)) &&
	       !passes_at(cluster, gate, cluster->now))
		shut(cluster, gate);
	if (!gate)
		return NULL;

	struct line *line = heap_first(&gate->lines);

	if (rival && gate->tier != rival->lane->tier)
		return gate->tier > rival->lane->tier ? line : NULL;
	return !rival || line_goes_before(line, rival) ? line : NULL;
}

/* Lines */

static struct gate_list *list_of(const struct cluster *cluster, const struct gate *gate)
{
	return gate->ledger ? &gate->ledger->gates : &cluster->gates->without_ledger;
}

static struct gate *find_gate(const struct cluster *cluster, const struct gate *wanted)
{
	VEC_FOREACH (each, list_of(cluster, wanted)) {
		struct gate *gate = *each;

		if (gate->is_loose || wanted->is_loose ?
			    gate->is_loose == wanted->is_loose :
			    gate->room == wanted->room && gate->kind == wanted->kind &&
				    gate->tier == wanted->tier &&
				    text_equal(gate->tres, wanted->tres))
			return gate;
	}
	return NULL;
}

static struct gate *add_gate(struct cluster *cluster, const struct gate *wanted)
{
	struct gate *gate = MUST_NEW(struct gate);

	*gate = *wanted;
	gate->tres = must_strdup(wanted->tres);
	gate->lines = HEAP_OF(struct line, gate_place, line_goes_before);
	gate->sweep_time = cluster->now + SWEEP_PERIOD_S;
	heap_put(&cluster->gates->all, gate);
	VEC_MUST_ADD(list_of(cluster, gate), gate);
	if (gate->is_loose)
		check_at(cluster, gate, gate->sweep_time);
	else
		shut(cluster, gate);
	return gate;
}

static void gate_free(struct cluster *cluster, struct gate *gate)
{
	struct gate_list *list = list_of(cluster, gate);

	for (size_t i = list->count; i-- > 0;)
		if (list->items[i] == gate)
			list->items[i] = list->items[--list->count];
	heap_remove(&cluster->gates->all, gate);
	heap_remove(&cluster->gates->timers, gate);
	heap_clear(&gate->lines);
	free(gate->tres);
	free(gate);
}

/* Whether the same limit, and the same need of it, holds the line in each of its partitions. */
static bool is_held_alike(const struct cluster *cluster, const struct demand *demand,
			  const struct limit *limit)
{
	if (demand->venues.count == 1)
		return true;
	VEC_FOREACH (venue, &demand->venues) {
		struct limit other = limits_check(cluster, &(struct bid){ demand, venue });

		if (!venue->obstacle && !other.is_hopeless &&
		    (other.ledger != limit->ledger || other.reason != limit->reason ||
		     other.need != limit->need || !text_equal(other.tres, limit->tres)))
			return false;
	}
	return true;
}

void gate_join(struct cluster *cluster, struct line *line, const struct limit *limit,
	       bool was_placed)
{
	if (limit->is_hopeless && !was_placed)
		return;

	const struct demand *demand = line_demand(cluster, line);
	struct gate wanted = {
		limit->ledger,
		limit->kind,
		(char *)limit->tres,
		limit->cap - limit->need,
		demand->venues.items[0].part->partition.priority_tier,
		.is_loose = was_placed || text_equal(limit->tres, "node") ||
			    !is_held_alike(cluster, demand, limit),
	};

	line->gate = find_gate(cluster, &wanted);
	if (!line->gate)
		line->gate = add_gate(cluster, &wanted);
	gate_place(cluster, line);
}

void gate_place(struct cluster *cluster, struct line *line)
{
	if (!line->gate)
		return;
	heap_put(&line->gate->lines, line);
	if (line->gate->open_place)
		heap_put(&cluster->gates->open, line->gate);
}

void gate_leave(struct cluster *cluster, struct line *line)
{
	struct gate *gate = TAKE(line->gate);

	if (!gate)
		return;

	bool was_open = gate->open_place;

	heap_remove(&cluster->gates->open, gate);
	heap_remove(&gate->lines, line);
	if (gate->lines.count == 0)
		gate_free(cluster, gate);
	else if (was_open)
		heap_put(&cluster->gates->open, gate);
}

void gates_drop_all(struct cluster *cluster)
{
	heap_clear(&cluster->gates->open);
	HEAP_FOREACH (struct gate, gate, &cluster->gates->all) {
		HEAP_FOREACH (struct line, line, &gate->lines) {
			line->gate = NULL;
			line->gate_place = 0;
		}
		gate_free(cluster, gate);
	}
}
