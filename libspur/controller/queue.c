#include "controller/queue.h"

#include "base/text.h"
#include "controller/arrays.h"
#include "controller/gates.h"
#include "controller/obstacles.h"
#include "controller/parts.h"
#include "controller/ranking.h"
#include "controller/scheduler.h"
#include "controller/view.h"

/* Priorities that drift are worked out again at this many lines a second, at most. */
enum { LINES_RANKED_A_SECOND = 10000, LINES_IN_A_SLICE = 1000 };

void queue_init(struct cluster *cluster)
{
	cluster->queue = MUST_NEW(struct queue);
	cluster->queue->parked = SET_OF(struct line, parked_place);
}

static void lane_free(struct lane *lane)
{
	heap_clear(&lane->lines);
	free(lane->partitions);
	free(lane);
}

void queue_destroy(struct cluster *cluster)
{
	struct queue *queue = cluster->queue;

	VEC_FOREACH (lane, &queue->lanes)
		lane_free(*lane);
	vec_release(&queue->lanes);
	vec_release(&queue->skipped_lines);
	vec_release(&queue->skipped_jobs);
	heap_clear(&queue->parked);
	free(queue);
}

bool job_arrived_before(const void *a, const void *b)
{
	const struct job *first = a, *second = b;

	if (first->order != second->order)
		return first->order < second->order;
	return job_first_index(first) < job_first_index(second);
}

void line_init_waiting(struct line *line)
{
	line->waiting = HEAP_OF(struct job_entry, line_place, job_arrived_before);
}

bool line_goes_before(const void *a, const void *b)
{
	const struct line *first = a, *second = b;

	if (first->priority != second->priority)
		return first->priority > second->priority;
	return job_arrived_before(heap_first(&first->waiting), heap_first(&second->waiting));
}

static struct lane *lane_for(struct cluster *cluster, struct line *line)
{
	struct lane *lane = NULL;

	VEC_FOREACH (other, &cluster->queue->lanes)
		if (text_equal((*other)->partitions, line->needs.partition))
			lane = *other;
	if (!lane) {
		lane = MUST_NEW(struct lane);
		lane->partitions = must_strdup(line->needs.partition);
		lane->lines = HEAP_OF(struct line, lane_place, line_goes_before);
		VEC_MUST_ADD(&cluster->queue->lanes, lane);
	}
	lane->tier = line_demand(cluster, line)->venues.items[0].part->partition.priority_tier;
	return lane;
}

static void rank_line(struct cluster *cluster, struct line *line)
{
	line->priority = job_priority(cluster, heap_first(&line->waiting));
}

/* Call after its first job has changed. */
static void place_line(struct cluster *cluster, struct line *line)
{
	if (!line->lane && !line->gate)
		return;
	rank_line(cluster, line);
	if (line->lane)
		heap_put(&line->lane->lines, line);
	gate_place(cluster, line);
}

static void withdraw_line(struct cluster *cluster, struct line *line)
{
	if (line->lane)
		heap_remove(&TAKE(line->lane)->lines, line);
	heap_remove(&cluster->queue->parked, line);
	gate_leave(cluster, line);
}

void queue_hold_line(struct cluster *cluster, struct line *line, const struct limit *limit,
		     bool was_placed)
{
	if (line->lane)
		heap_remove(&TAKE(line->lane)->lines, line);
	gate_leave(cluster, line);
	line->reason = limit->reason;
	line->reason_text = NULL;
	heap_put(&cluster->queue->parked, line);
	rank_line(cluster, line);
	gate_join(cluster, line, limit, was_placed);
	view_discard(cluster);
}

bool queue_hold_if_limited(struct cluster *cluster, struct line *line)
{
	struct limit limit = limits_check_line(cluster, line);

	if (limit.reason)
		queue_hold_line(cluster, line, &limit, false);
	return limit.reason;
}

void queue_review_line(struct cluster *cluster, struct line *line)
{
	if (queue_hold_if_limited(cluster, line))
		return;

	struct obstacle obstacle = line_obstacle(cluster, line);

	withdraw_line(cluster, line);
	line->reason = obstacle.reason;
	line->reason_text = obstacle.text;
	if (obstacle.reason)
		heap_put(&cluster->queue->parked, line);
	else
		line->lane = lane_for(cluster, line);
	place_line(cluster, line);
}

void queue_review(struct cluster *cluster, bool only_parked)
{
	if (only_parked) {
		HEAP_FOREACH (struct line, line, &cluster->queue->parked)
			queue_review_line(cluster, line);
		return;
	}
	MAP_FOREACH (struct line, line, &cluster->lines)
		if (line->waiting.count > 0)
			queue_review_line(cluster, line);
}

/* Returns whether it was the first of its line. */
static bool take_out(struct cluster *cluster, struct job *job)
{
	struct line *line = line_of(job);
	bool was_first = heap_first(&line->waiting) == job;

	if (was_first && line->waiting.count == 1)
		withdraw_line(cluster, line);
	heap_remove(&line->waiting, job);
	if (was_first)
		place_line(cluster, line);
	return was_first;
}

static void put_in(struct cluster *cluster, struct job *job)
{
	struct line *line = line_of(job);

	heap_put(&line->waiting, job);
	if (line->lane || line->parked_place)
		place_line(cluster, line);
	else
		queue_review_line(cluster, line);
}

void queue_remove(struct cluster *cluster, struct job *job)
{
	if (entry_of(job)->line_place)
		scheduler_wake(cluster, take_out(cluster, job));
}

void queue_refile(struct cluster *cluster, struct job *job)
{
	if (job->phase != PHASE_PENDING || job_own_reason(job, cluster->now)) {
		queue_remove(cluster, job);
		return;
	}
	put_in(cluster, job);
	scheduler_wake(cluster, heap_first(&line_of(job)->waiting) == job);
}

bool queue_rank_a_slice(struct cluster *cluster)
{
	struct queue *queue = cluster->queue;
	time_t rest_s = (time_t)cluster->lines.count / LINES_RANKED_A_SECOND;

	if (queue->rank_cursor == 0) {
		if (!ranking_drifts(cluster) || cluster->now <= queue->ranked_time + rest_s)
			return true;
		queue->ranked_time = cluster->now;
	}
	for (int i = 0; i < LINES_IN_A_SLICE; i++) {
		struct line *line = map_next(&cluster->lines, &queue->rank_cursor);

		if (!line) {
			queue->rank_cursor = 0;
			return true;
		}
		place_line(cluster, line);
	}
	return false;
}

static struct line *first_line(const struct queue *queue)
{
	struct line *best = NULL;

	VEC_FOREACH (lane, &queue->lanes) {
		struct line *line = (*lane)->closed ? NULL : heap_first(&(*lane)->lines);

		if (line && (!best || (*lane)->tier > best->lane->tier ||
			     ((*lane)->tier == best->lane->tier && line_goes_before(line, best))))
			best = line;
	}
	return best;
}

/* Lets lines out of open gates as their turns come, and parks those that a limit now holds. */
static struct line *first_free_line(struct cluster *cluster)
{
	for (;;) {
		struct line *line = first_line(cluster->queue),
			    *waking = gates_first(cluster, line);

		if (waking)
			queue_review_line(cluster, waking);
		else if (!line || !queue_hold_if_limited(cluster, line))
			return line;
	}
}

struct job *queue_first(struct cluster *cluster)
{
	while (!queue_rank_a_slice(cluster))
		continue;
	for (struct line *line; (line = first_free_line(cluster));) {
		struct job *job = heap_first(&line->waiting);

		if (!array_is_throttled(cluster, job))
			return job;
		take_out(cluster, job);
		array_hold_back(cluster, job);
	}
	return NULL;
}

/* The line keeps its lane meanwhile, so that it needs no review to come back. */
void queue_skip_job(struct cluster *cluster, struct job *job)
{
	struct line *line = line_of(job);

	VEC_MUST_ADD(&cluster->queue->skipped_jobs, job);
	if (line->waiting.count == 1)
		heap_remove(&line->lane->lines, line);
	heap_remove(&line->waiting, job);
	if (line->waiting.count > 0)
		place_line(cluster, line);
}

void queue_skip_line(struct cluster *cluster, struct line *line)
{
	VEC_MUST_ADD(&cluster->queue->skipped_lines, line);
	heap_remove(&line->lane->lines, line);
}

void queue_rewind(struct cluster *cluster)
{
	struct queue *queue = cluster->queue;

	VEC_FOREACH (job, &queue->skipped_jobs)
		put_in(cluster, *job);
	VEC_FOREACH (line, &queue->skipped_lines)
		place_line(cluster, *line);
	queue->skipped_jobs.count = queue->skipped_lines.count = 0;

	for (size_t i = queue->lanes.count; i-- > 0;) {
		queue->lanes.items[i]->closed = false;
		if (queue->lanes.items[i]->lines.count == 0) {
			lane_free(queue->lanes.items[i]);
			VEC_REMOVE(&queue->lanes, i);
		}
	}
}

bool queue_is_empty(const struct cluster *cluster)
{
	return !first_line(cluster->queue);
}
