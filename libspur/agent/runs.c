#include "agent/runs.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "agent/pool.h"
#include "base/log.h"
#include "base/map.h"

enum { TENDING_PAUSE_MS = 100 };

/* Some processes of a run, under one supervisor. */
struct step {
	struct node_run *run;
	uint32_t slot;
	struct worker *worker; /* NULL while its supervisor cannot be reached */
	bool hurried;	       /* It was told to stop, and may be stuck opening its files. */
};

/* A run's presence on this node. */
struct node_run {
	struct run_end end; /* names the run from the first; the rest is set once it has ended */
	struct runs *runs;
	uint32_t slot;
	struct step *script; /* while it runs here; its entry is the run's own */
	bool ended;
};

struct runs {
	uv_timer_t tending;
	const struct site *site;
	const struct runs_events *events;
	void *owner;
	struct pool *pool;
	struct map all; /* by end.run */
	struct numbers free_slots;
	uint32_t slot_count;
};

static void tend_soon(struct runs *runs);

/* Records */

static struct node_run *run_add(struct runs *runs, struct run_id id, uint32_t slot)
{
	struct node_run *run = MUST_NEW(struct node_run);

	*run = (struct node_run){ .end.run = id, .runs = runs, .slot = slot };
	must_succeed(map_add(&runs->all, run));
	return run;
}

static void run_discard(struct node_run *run)
{
	run_end_clear(&run->end);
	free(run->script);
	free(run);
}

static void run_remove(struct node_run *run)
{
	struct runs *runs = run->runs;

	spool_write(runs->site->spool, run->slot, &(struct spool_entry){ .stage = STAGE_FREE });
	must_succeed(numbers_add(&runs->free_slots, run->slot));
	map_remove(&runs->all, run);
	run_discard(run);
}

static uint32_t take_slot(struct runs *runs)
{
	struct numbers *slots = &runs->free_slots;

	return slots->count > 0 ? slots->items[--slots->count] : runs->slot_count++;
}

static int run_write(const struct node_run *run, const struct spool_entry *entry, struct error *err)
{
	const struct spool *spool = run->runs->site->spool;

	if (spool_write(spool, run->slot, entry) < 0)
		return error_errno(err, "cannot write to the spool %s", spool->path);
	return 0;
}

static void run_finish(struct node_run *run, uint32_t status, uint8_t fault, const char *detail)
{
	free(TAKE(run->script));
	run->ended = true;
	run->end.status = status;
	run->end.fault = fault;
	must_replace(&run->end.detail, detail && *detail ? detail : NULL);
	if (run->end.detail)
		log_error("job %u: %s", run->end.run.job_id, detail);
	log_verbose("job %u ended with status %#x", run->end.run.job_id, status);
	run->runs->events->ended(run->runs->owner, &run->end);
}

/* For an end that no supervisor records. Unrecorded, it is no loss: nothing of the run began. */
static void run_finish_here(struct node_run *run, enum run_fault fault, const char *detail)
{
	struct spool_entry entry = {
		.run = run->end.run,
		.stage = STAGE_ENDED,
		.fault = fault,
		.status = fault == FAULT_NONE ? 0 : W_EXITCODE(EXIT_FAILURE, 0),
	};
	struct error ignored;

	snprintf(entry.detail, sizeof(entry.detail), "%s", detail);
	run_write(run, &entry, &ignored);
	run_finish(run, entry.status, fault, entry.detail);
}

/* Steps */

static struct step *step_new(struct node_run *run, uint32_t slot)
{
	struct step *step = MUST_NEW(struct step);

	*step = (struct step){ .run = run, .slot = slot };
	return step;
}

static int step_read(const struct step *step, struct spool_entry *entry, struct error *err)
{
	const struct spool *spool = step->run->runs->site->spool;

	if (spool_read(spool, step->slot, entry) < 0)
		return error_errno(err, "cannot read the spool %s", spool->path);
	return 0;
}

/* The entry names the supervisor before that hears of the step, so no step goes unrecorded. */
static int step_assign(struct step *step, struct spool_entry *entry, struct launch *launch,
		       struct error *err)
{
	struct worker *worker = pool_hire(step->run->runs->pool, step, err);

	if (!worker)
		return -1;
	entry->supervisor_id = worker_id(worker);
	if (run_write(step->run, entry, err) < 0) {
		worker_release(worker);
		return -1;
	}
	step->worker = worker;
	worker_send(worker, &msg_assign, &(struct assignment){ step->slot, launch });
	return 0;
}

/* With its supervisor gone, an entry is the last word on a step. This may free the run. */
static int step_settle(struct step *step, struct error *err)
{
	struct node_run *run = step->run;
	struct runs *runs = run->runs;
	struct spool_entry entry;

	if (step_read(step, &entry, err) < 0)
		return -1;
	spool_remove_supervisor(runs->site->spool, entry.supervisor_id);
	if (entry.stage == STAGE_ENDED) {
		run_finish(run, entry.status, entry.fault, entry.detail);
	} else if (entry.stage == STAGE_ASSIGNED) {
		log_info("job %u never began, and will be asked for again", entry.run.job_id);
		run_remove(run);
		runs->events->dropped(runs->owner);
	} else {
		entry.stage = STAGE_RUNNING;
		return step_assign(step, &entry, NULL, err);
	}
	return 0;
}

/*
 * A live supervisor whose entry is at STAGE_ASSIGNED either starts the step or, if the launch
 * never reached it whole, exits. That brings us back here.
 */
static int step_reach(struct step *step, struct error *err)
{
	struct spool_entry entry;

	if (step_read(step, &entry, err) < 0)
		return -1;
	step->worker = pool_adopt(step->run->runs->pool, entry.supervisor_id, step, err);
	if (step->worker)
		return 0;
	return err->code == ESRCH ? step_settle(step, err) : -1;
}

static void on_step_gone(void *user)
{
	struct step *step = user;
	struct error err;

	step->worker = NULL;
	if (step_reach(step, &err) < 0) {
		log_error("job %u: %s", step->run->end.run.job_id, err.text);
		tend_soon(step->run->runs);
	}
}

static void on_step_ended(void *user, const struct run_end *end)
{
	struct step *step = user;

	run_finish(step->run, end->status, end->fault, end->detail);
}

/* A supervisor hears no order until its child has opened the job's files, which may be never. */
static void step_hurry(struct step *step)
{
	struct spool_entry entry;
	struct error err;

	if (step_read(step, &entry, &err) < 0)
		return;
	if (entry.stage == STAGE_STARTING && entry.leader > 0)
		kill(entry.leader, SIGKILL);
	step->hurried = entry.stage < STAGE_RUNNING;
}

static void on_tending(uv_timer_t *timer)
{
	struct runs *runs = timer->data;
	SCOPED_VEC(struct step *) unreached = { 0 };
	struct error err;

	MAP_FOREACH (struct node_run, run, &runs->all) {
		struct step *step = run->script;

		if (step && step->hurried)
			step_hurry(step);
		if (step && step->hurried)
			tend_soon(runs);
		if (step && !step->worker)
			VEC_MUST_ADD(&unreached, step);
	}
	VEC_FOREACH (step, &unreached)
		if (step_reach(*step, &err) < 0)
			tend_soon(runs);
}

static void tend_soon(struct runs *runs)
{
	if (!uv_is_active((uv_handle_t *)&runs->tending))
		uv_timer_start(&runs->tending, on_tending, TENDING_PAUSE_MS, 0);
}

static void step_obey(struct step *step, const struct order *order)
{
	if (step->worker)
		worker_send(step->worker, &msg_order, order);
	if (order->kind == ORDER_STOP) {
		step->hurried = true;
		tend_soon(step->run->runs);
	}
}

/* What the controller asks */

static bool launch_is_whole(const struct launch *launch)
{
	const struct run *run = launch->job->run;

	return launch->needs && launch->details && run && job_is_valid(launch->job) &&
	       launch->share < run->shares.count &&
	       launch->devices.count == run->shares.items[launch->share].grants.count;
}

static int run_begin(struct node_run *run, struct launch *launch, struct error *err)
{
	struct spool_entry entry = { .run = run->end.run, .user_id = launch->needs->user_id };

	if (launch->share != 0 || !job_details_are_batch(launch->details)) {
		entry.stage = STAGE_HELD;
		return run_write(run, &entry, err);
	}
	entry.stage = STAGE_ASSIGNED;
	run->script = step_new(run, run->slot);
	return step_assign(run->script, &entry, launch, err);
}

void runs_launch(struct runs *runs, struct launch *launch)
{
	struct run_id id = { launch->job->id, launch->job->restart_count };
	struct error err;

	if (map_get(&runs->all, &id))
		return;

	struct node_run *run = run_add(runs, id, take_slot(runs));

	log_verbose("job %u is starting", id.job_id);
	if (!launch_is_whole(launch))
		run_finish_here(run, FAULT_OF_JOB, "its launch was incomplete");
	else if (run_begin(run, launch, &err) < 0)
		run_finish_here(run, FAULT_OF_NODE, err.text);
}

static void run_stop(struct node_run *run, const struct order *order)
{
	if (run->script)
		step_obey(run->script, order);
	else if (run->ended)
		run->runs->events->ended(run->runs->owner, &run->end);
	else
		run_finish_here(run, FAULT_NONE, "");
}

void runs_obey(struct runs *runs, const struct order *order)
{
	struct node_run *run = map_get(&runs->all, &order->run);

	if (!run) {
		if (order->kind == ORDER_STOP)
			runs->events->ended(runs->owner, &(struct run_end){ .run = order->run });
	} else if (order->kind == ORDER_STOP) {
		run_stop(run, order);
	} else if (order->kind == ORDER_FORGET && !run->script) {
		run_remove(run);
	} else if (order->kind == ORDER_FORGET) {
		/* No process may be left with no record: its end brings another such order. */
		run_stop(run, &(struct order){ order->run, ORDER_STOP, .cause = JOB_CANCELLED });
	} else if (run->script) {
		step_obey(run->script, order);
	}
}

void runs_list(const struct runs *runs, struct hello *hello)
{
	MAP_FOREACH (struct node_run, run, &runs->all)
		VEC_MUST_ADD(&hello->runs, run->end.run);
}

void runs_repeat_ends(const struct runs *runs)
{
	MAP_FOREACH (struct node_run, run, &runs->all)
		if (run->ended)
			runs->events->ended(runs->owner, &run->end);
}

/* Starting and stopping */

static int recover_slot(struct runs *runs, uint32_t slot, struct error *err)
{
	struct spool_entry entry;

	if (spool_read(runs->site->spool, slot, &entry) < 0)
		return error_errno(err, "cannot read the spool %s", runs->site->spool->path);
	if (entry.stage == STAGE_FREE) {
		must_succeed(numbers_add(&runs->free_slots, slot));
		return 0;
	}
	if (entry.stage > STAGE_ENDED || map_get(&runs->all, &entry.run))
		return error_set(err, EINVAL, "%s/runs is damaged: remove it once no job runs here",
				 runs->site->spool->path);

	struct node_run *run = run_add(runs, entry.run, slot);

	if (entry.stage == STAGE_ENDED)
		run_finish(run, entry.status, entry.fault, entry.detail);
	if (entry.stage == STAGE_ENDED || entry.stage == STAGE_HELD)
		return 0;
	run->script = step_new(run, slot);
	return step_reach(run->script, err);
}

int runs_recover(struct runs *runs, struct error *err)
{
	runs->slot_count = runs->site->spool->slot_count;
	for (uint32_t slot = runs->slot_count; slot-- > 0;)
		if (recover_slot(runs, slot, err) < 0)
			return -1;
	pool_sweep(runs->pool);
	return 0;
}

void runs_renew(struct runs *runs)
{
	pool_renew(runs->pool);
}

struct runs *runs_new(uv_loop_t *loop, const struct site *site, const struct runs_events *events,
		      void *owner)
{
	static const struct worker_events step_events = { on_step_ended, on_step_gone };
	struct runs *runs = MUST_NEW(struct runs);

	*runs = (struct runs){ .site = site,
			       .events = events,
			       .owner = owner,
			       .pool = pool_new(loop, site, &step_events),
			       .all = MAP_BY(struct node_run, end.run) };
	uv_timer_init(loop, &runs->tending);
	runs->tending.data = runs;
	return runs;
}

static void on_closed(uv_handle_t *timer)
{
	struct runs *runs = timer->data;

	MAP_FOREACH (struct node_run, run, &runs->all)
		run_discard(run);
	map_clear(&runs->all);
	numbers_clear(&runs->free_slots);
	free(runs);
}

void runs_close(struct runs *runs)
{
	pool_close(runs->pool);
	uv_close((uv_handle_t *)&runs->tending, on_closed);
}
