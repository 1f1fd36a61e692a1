#include "api/call.h"
#include "api/client.h"
#include "api/result.h"
#include "api/run_view.h"

struct reader {
	spur_run_visitor_t *visit;
	void *context;
	struct history_filter request; /* it borrows all but `jobs` */
	bool restarted;		       /* the series has begun again since the last page */

	/* The run whose steps are still arriving. */
	struct run_view view;
	struct spur_run_key key;
	bool only_for_steps;
};

static void reader_clear(struct reader *reader)
{
	history_filter_clear(&(struct history_filter){ .jobs = reader->request.jobs });
	run_view_clear(&reader->view);
}

/* Passes on the run that has been gathered, if there is one. */
static int flush(struct reader *reader, struct error *err)
{
	struct run_view *view = &reader->view;

	if (!view->run)
		return 0;
	if (run_view_fill(view, &reader->request) < 0)
		return error_code(err, ENOMEM);
	view->public.only_for_steps = reader->only_for_steps;
	if (reader->visit(&view->public, reader->context) != 0)
		return error_code(err, ECANCELED);
	reader->request.after_arrival = reader->key.arrival;
	reader->request.after_task = reader->key.task;
	reader->request.after_restart_count = reader->key.restart_count;
	run_view_drop_run(view);
	return 0;
}

static int not_whole(struct error *err)
{
	return error_set(err, SLURM_UNEXPECTED_MSG_ERROR,
			 "the controller listed a run that is not whole");
}

static int read_run(struct reader *reader, struct history_item *item, struct error *err)
{
	struct run_view *view = &reader->view;

	if (flush(reader, err) < 0)
		return -1;
	if (item->terms) {
		terms_free(view->terms);
		view->terms = TAKE(item->terms);
	}
	if (!item->run || !item->run->whole || !indexes_are_valid(&item->run->tasks) ||
	    !view->terms || !view->heading.ids)
		return not_whole(err);
	view->run = TAKE(item->run);
	reader->key = (struct spur_run_key){ item->key_arrival, item->key_task,
					     view->run->restart_count };
	reader->only_for_steps = item->only_for_steps;
	return 0;
}

static int read_step(struct reader *reader, struct history_item *item, struct error *err)
{
	if (!reader->view.run)
		return not_whole(err);

	struct stint **place = VEC_PUSH(&reader->view.steps);

	if (!place)
		return error_code(err, ENOMEM);
	*place = TAKE(item->step);
	return 0;
}

static int read_page(void *reply, void *context, struct error *err)
{
	struct history_page *page = reply;
	struct reader *reader = context;

	if (TAKE(reader->restarted))
		run_view_drop_run(&reader->view);
	if (page->ids) {
		history_page_clear(&reader->view.heading);
		reader->view.heading =
			(struct history_page){ page->now, page->shows_actors, TAKE(page->ids) };
	}
	VEC_FOREACH (item, &page->items)
		if ((item->step ? read_step : read_run)(reader, item, err) < 0)
			return -1;
	return 0;
}

static struct numbers borrow_numbers(const uint32_t *items, uint32_t count)
{
	return (struct numbers){ (uint32_t *)items, count };
}

static struct history_filter borrow_filter(const spur_history_filter_t *wanted)
{
	return (struct history_filter){
		.user_ids = borrow_numbers(wanted->user_ids, wanted->user_count),
		.group_ids = borrow_numbers(wanted->group_ids, wanted->group_count),
		.assoc_ids = borrow_numbers(wanted->assoc_ids, wanted->assoc_count),
		.states = borrow_numbers(wanted->states, wanted->state_count),
		.reasons = borrow_numbers(wanted->reasons, wanted->reason_count),
		.names = (char *)wanted->names,
		.partitions = (char *)wanted->partitions,
		.accounts = (char *)wanted->accounts,
		.qos = (char *)wanted->qos,
		.reservations = (char *)wanted->reservations,
		.wckeys = (char *)wanted->wckeys,
		.constraints = (char *)wanted->constraints,
		.nodes = (char *)wanted->nodes,
		.min_cpus = wanted->min_cpus,
		.max_cpus = wanted->max_cpus,
		.min_nodes = wanted->min_nodes,
		.max_nodes = wanted->max_nodes,
		.min_time_limit = wanted->min_time_limit,
		.max_time_limit = wanted->max_time_limit,
		.start_time = wanted->start_time,
		.end_time = wanted->end_time,
		.flags = wanted->flags,
	};
}

static int walk(struct reader *reader, const spur_history_filter_t *filter, struct error *err)
{
	SCOPED(history_page) page = history_page_unset();
	struct call call = { .message = &msg_list_history,
			     .body = &reader->request,
			     .reply = &page,
			     .repeat = &reader->restarted,
			     .take_reply = read_page,
			     .context = reader };

	for (uint32_t i = 0; i < filter->job_count; i++) {
		struct run_selector *selector = VEC_PUSH(&reader->request.jobs);

		if (!selector)
			return error_code(err, ENOMEM);
		*selector = run_selector_unset();
		if (run_selector_parse(selector, filter->jobs[i], err) < 0)
			return -1;
	}
	if (!(reader->view.cluster = client_cluster_name(err)) || call_make(&call, err) < 0)
		return -1;
	return flush(reader, err);
}

int spur_walk_history(const spur_history_filter_t *filter, spur_run_visitor_t *visit, void *context)
{
	static const spur_history_filter_t everything;
	const spur_history_filter_t *wanted = filter ?: &everything;
	struct error err;

	if (!visit || (wanted->job_count && !wanted->jobs) ||
	    (wanted->user_count && !wanted->user_ids) ||
	    (wanted->group_count && !wanted->group_ids) ||
	    (wanted->assoc_count && !wanted->assoc_ids) ||
	    (wanted->state_count && !wanted->states) || (wanted->reason_count && !wanted->reasons))
		return FAIL_NULL();

	SCOPED(reader) reader = { visit, context, borrow_filter(wanted) };

	return result_of(walk(&reader, wanted, &err), &err);
}
