#include "controller/view.h"

#include "controller/arrays.h"
#include "controller/backfill.h"
#include "controller/gates.h"
#include "controller/queue.h"
#include "controller/scheduler.h"

struct line_note {
	struct digest line_id;
	uint32_t only_job_id; /* if the reason is just that of the line's first job */
	enum job_state_reason reason;
	const char *text;
};

struct plan_note {
	uint32_t job_id;
	time_t start_time;
	char *nodes;
};

struct array_note {
	uint32_t array_id, active;
};

struct view {
	uint32_t references;
	struct map lines, plans, arrays;
};

static void add_note(struct map *notes, const void *note, size_t size)
{
	must_succeed(map_add(notes, memcpy(must_calloc(1, size), note, size)));
}
#define ADD_NOTE(notes, type, ...) add_note(notes, &(type){ __VA_ARGS__ }, sizeof(type))

static struct view *view_new(const struct cluster *cluster)
{
	struct view *view = MUST_NEW(struct view);

	*view = (struct view){ 1, MAP_BY(struct line_note, line_id),
			       MAP_BY(struct plan_note, job_id),
			       MAP_BY(struct array_note, array_id) };
	HEAP_FOREACH (struct line, line, &cluster->queue->parked)
		if (!line->gate || !line->gate->open_place)
			ADD_NOTE(&view->lines, struct line_note, line->spec.id, 0, line->reason,
				 line->reason_text);
	VEC_FOREACH (verdict, &cluster->scheduler->verdicts)
		if (!map_get(&view->lines, &verdict->line_id))
			ADD_NOTE(&view->lines, struct line_note, verdict->line_id,
				 verdict->reason == WAIT_RESOURCES ? verdict->job_id : 0,
				 verdict->reason);
	MAP_FOREACH (struct plan, plan, &cluster->backfill->plans)
		ADD_NOTE(&view->plans, struct plan_note, plan->job_id, plan->start_time,
			 must_strdup(plan->nodes));
	MAP_FOREACH (struct array, array, &cluster->arrays)
		if (array->waiting && array->active)
			ADD_NOTE(&view->arrays, struct array_note, array->id, array->active);
	return view;
}

struct view *view_take(struct cluster *cluster)
{
	if (!cluster->view)
		cluster->view = view_new(cluster);
	cluster->view->references++;
	return cluster->view;
}

void view_release(struct view *view)
{
	if (!view || --view->references > 0)
		return;
	MAP_FOREACH (struct plan_note, plan, &view->plans)
		free(plan->nodes);
	map_free_objects(&view->lines);
	map_free_objects(&view->plans);
	map_free_objects(&view->arrays);
	free(view);
}

void view_discard(struct cluster *cluster)
{
	view_release(TAKE(cluster->view));
}

static void explain_waiting(const struct view *view, struct listed_job *listed)
{
	const struct job *job = listed->job;
	const struct array_note *array =
		job->task.array_id ? map_get(&view->arrays, &job->task.array_id) : NULL;
	const struct line_note *line = map_get(&view->lines, &job->needs_id);
	const struct plan_note *plan = map_get(&view->plans, &job->id);

	listed->reason = WAIT_PRIORITY;
	if (array && array->active >= GIVEN_OR(job->details->array_throttle, INFINITE)) {
		listed->reason = WAIT_ARRAY_TASK_LIMIT;
	} else if (line && (!line->only_job_id || line->only_job_id == job->id)) {
		listed->reason = line->reason;
		listed->reason_text = (char *)line->text;
	}
	if (plan) {
		listed->planned_start = plan->start_time;
		listed->planned_nodes = plan->nodes;
	}
}

void view_explain(const struct view *view, time_t now, struct listed_job *listed)
{
	const struct job *job = listed->job;

	if (job->phase == PHASE_REQUEUEING)
		listed->reason = job->hold == HOLD_NONE ? WAIT_CLEANING : job_own_reason(job, now);
	else if (job->phase != PHASE_PENDING)
		listed->reason = job->end_reason;
	else if (!(listed->reason = job_own_reason(job, now)))
		explain_waiting(view, listed);
	else if (listed->reason == WAIT_TIME && job_extras(job)->preempted_by)
		listed->reason_text = "Preempted";
}
