#include "agent/runs.h"
#include "agent/capsule.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "agent/plugins.h"
#include "agent/wards.h"
#include "base/log.h"
#include "base/map.h"

/* One entry of the spool: a run's own, or that of one of its steps. */
struct tenant {
	struct run_end end; /* names it from the first; the rest is set once it has ended */
	struct node_run *run;
	uint32_t slot;
	struct ward *ward; /* while a supervisor is at work on it */
	bool ended;
};

/* A run's presence on this node. */
struct node_run {
	struct tenant own;
	struct runs *runs;
	VEC(struct tenant *) steps;
	struct numbers spent; /* the steps that may not begin again */
	enum progress progress;
	bool has_script, suspended;
	bool closing;  /* no step may begin, and any that run have been told to stop */
	bool foretold; /* msg_script_ended has gone out */
};

struct runs {
	const struct site *site;
	const struct runs_events *events;
	void *owner;
	struct wards *wards;
	struct map all; /* by own.end.run */
	struct numbers free_slots;
	uint32_t slot_count;
};

/* Records */

static uint32_t take_slot(struct runs *runs)
{
	struct numbers *slots = &runs->free_slots;

	return slots->count > 0 ? slots->items[--slots->count] : runs->slot_count++;
}

static void free_slot(struct runs *runs, uint32_t slot)
{
	spool_write(runs->site->spool, slot, &(struct spool_entry){ .stage = STAGE_FREE });
	must_succeed(numbers_add(&runs->free_slots, slot));
}

static struct node_run *run_add(struct runs *runs, struct run_id id, uint32_t slot)
{
	struct node_run *run = MUST_NEW(struct node_run);

	*run = (struct node_run){ { { id, .step_id = SLURM_BATCH_SCRIPT }, run, .slot = slot },
				  .runs = runs };
	must_succeed(map_add(&runs->all, run));
	return run;
}

static struct tenant *step_add(struct node_run *run, uint32_t step_id, uint32_t slot)
{
	struct tenant *step = MUST_NEW(struct tenant);

	*step = (struct tenant){ { run->own.end.run, .step_id = step_id }, run, .slot = slot };
	VEC_MUST_ADD(&run->steps, step);
	must_succeed(numbers_add(&run->spent, step_id));
	return step;
}

static struct tenant **step_find(const struct node_run *run, uint32_t step_id)
{
	VEC_FOREACH (step, &run->steps)
		if ((*step)->end.step_id == step_id)
			return step;
	return NULL;
}

static void step_discard(struct tenant *step)
{
	run_end_clear(&step->end);
	free(step);
}

static void run_discard(struct node_run *run)
{
	VEC_FOREACH (step, &run->steps)
		step_discard(*step);
	vec_release(&run->steps);
	numbers_clear(&run->spent);
	run_end_clear(&run->own.end);
	free(run);
}

static void run_remove(struct node_run *run)
{
	VEC_FOREACH (step, &run->steps)
		free_slot(run->runs, (*step)->slot);
	free_slot(run->runs, run->own.slot);
	map_remove(&run->runs->all, run);
	run_discard(run);
}

static struct spool_entry entry_of(const struct tenant *tenant, uid_t user_id)
{
	return (struct spool_entry){ .run = tenant->end.run,
				     .step_id = tenant->end.step_id,
				     .user_id = user_id };
}

/* Ends */

static void report(const struct runs *runs, const struct message *message,
		   const struct run_end *end)
{
	runs->events->report(runs->owner, message, end);
}

static bool has_running_steps(const struct node_run *run)
{
	VEC_FOREACH (step, &run->steps)
		if (!(*step)->ended)
			return true;
	return false;
}

static bool is_over(const struct node_run *run)
{
	return run->own.ended && !has_running_steps(run);
}

static void tell_steps(const struct node_run *run, const struct order *order)
{
	VEC_FOREACH (step, &run->steps)
		if ((*step)->ward)
			ward_obey((*step)->ward, order);
}

static void close_run(struct node_run *run, uint32_t cause)
{
	if (EXCHANGE(run->closing, true))
		return;
	if (cause == JOB_COMPLETE || cause == JOB_FAILED)
		cause = JOB_CANCELLED;
	tell_steps(run, &(struct order){ .kind = ORDER_STOP, .cause = cause });
	run->runs->events->changed(run->runs->owner);
}

/* A run leaves in order: its script, then its steps, then Epilog. */
static void review(struct node_run *run)
{
	if (!run->own.ended && run->progress != PROGRESS_CLEARING)
		return;
	close_run(run, JOB_CANCELLED);
	if (is_over(run)) {
		report(run->runs, &msg_run_ended, &run->own.end);
		return;
	}
	if (!EXCHANGE(run->foretold, true))
		report(run->runs, &msg_script_ended, &run->own.end);
	if (run->own.ward && !has_running_steps(run))
		ward_obey(run->own.ward, &(struct order){ .kind = ORDER_PROCEED });
}

static void take_end(struct tenant *tenant, const struct run_end *end)
{
	run_end_clear(&tenant->end);
	must_succeed(record_merge(&run_end_record, &tenant->end, end));
}

static void on_ended(void *owner, const struct run_end *end)
{
	struct tenant *tenant = owner;
	struct node_run *run = tenant->run;

	take_end(tenant, end);
	tenant->ward = NULL;
	tenant->ended = true;
	if (end->detail)
		log_error("job %u: %s", end->run.job_id, end->detail);
	if (tenant == &run->own)
		log_verbose("job %u ended with status %#x", end->run.job_id, end->status);
	else
		report(run->runs, &msg_step_ended, &tenant->end);
	review(run);
}

/* For an end that no supervisor records. Unrecorded, it is no loss: nothing of it began. */
static void end_here(struct tenant *tenant, enum run_fault fault, const char *detail)
{
	struct spool_entry entry = entry_of(tenant, 0);

	entry.stage = STAGE_ENDED;
	entry.fault = fault;
	entry.status = fault == FAULT_NONE ? 0 : W_EXITCODE(EXIT_FAILURE, 0);
	snprintf(entry.detail, sizeof(entry.detail), "%s", detail);
	spool_write(tenant->run->runs->site->spool, tenant->slot, &entry);

	struct run_end end = spool_entry_end(&entry);

	on_ended(tenant, &end);
}

static void on_progressed(void *owner, struct spool_entry *entry)
{
	struct tenant *tenant = owner;
	struct node_run *run = tenant->run;
	struct run_end so_far = spool_entry_end(entry);

	if (tenant != &run->own)
		return;
	take_end(tenant, &so_far);
	run->progress = entry->progress;
	review(run);
	run->runs->events->changed(run->runs->owner);
}

static void on_never_began(void *owner)
{
	struct tenant *tenant = owner;
	struct node_run *run = tenant->run;
	struct runs *runs = run->runs;

	if (tenant != &run->own || run->steps.count > 0) {
		end_here(tenant, FAULT_LOST, "its supervisor died");
		return;
	}
	log_info("job %u never began, and will be asked for again", tenant->end.run.job_id);
	run_remove(run);
	runs->events->dropped(runs->owner);
}

void runs_repeat_ends(const struct runs *runs)
{
	MAP_FOREACH (struct node_run, run, &runs->all) {
		VEC_FOREACH (step, &run->steps)
			if ((*step)->ended)
				report(runs, &msg_step_ended, &(*step)->end);
		run->foretold = false;
		review(run);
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
	const struct site *site = run->runs->site;
	const struct hook_settings *hooks = &site->config->hooks;
	bool has_prolog = hooks->prolog.count ||
			  plugins_are_wanted(site, &launch->details->spank_env);
	struct spool_entry entry = entry_of(&run->own, launch->needs->user_id);

	run->progress = entry.progress = has_prolog ? PROGRESS_PROLOG : PROGRESS_READY;
	run->has_script = entry.has_script = job_details_are_batch(launch->details);
	if (launch_has_script(launch) || launch_has_capsule(launch) || has_prolog ||
	    hooks->epilog.count) {
		run->own.ward = ward_begin(run->runs->wards, &run->own, &entry,
					   &(struct assignment){ run->own.slot, .launch = launch },
					   -1, err);
		return run->own.ward ? 0 : -1;
	}
	entry.stage = STAGE_HELD;
	if (spool_write(site->spool, run->own.slot, &entry) < 0)
		return error_errno(err, "cannot write to the spool %s", site->spool->path);
	return 0;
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
		end_here(&run->own, FAULT_OF_JOB, "its launch was incomplete");
	else if (run_begin(run, launch, &err) < 0)
		end_here(&run->own, FAULT_OF_NODE, err.text);
	runs->events->changed(runs->owner);
}

static void run_stop(struct node_run *run, const struct order *order)
{
	close_run(run, order->cause);
	if (run->own.ward)
		ward_obey(run->own.ward, order);
	else if (run->own.ended)
		review(run);
	else
		end_here(&run->own, FAULT_NONE, "");
}

static void pass_on(struct node_run *run, const struct order *order)
{
	if (order->kind == ORDER_SUSPEND || order->kind == ORDER_RESUME)
		run->suspended = order->kind == ORDER_SUSPEND;
	if (run->own.ward)
		ward_obey(run->own.ward, order);
	/* A message is shown once: in the script's output, or else by srun. */
	if (order->kind != ORDER_NOTIFY || !run->has_script)
		tell_steps(run, order);
}

void runs_obey(struct runs *runs, const struct order *order)
{
	struct node_run *run = map_get(&runs->all, &order->run);

	if (!run) {
		if (order->kind == ORDER_STOP)
			report(runs, &msg_run_ended, &(struct run_end){ .run = order->run });
	} else if (order->kind == ORDER_STOP) {
		run_stop(run, order);
	} else if (order->kind == ORDER_FORGET && !run->own.ward && !has_running_steps(run)) {
		run_remove(run);
	} else if (order->kind == ORDER_FORGET) {
		/* No process may be left with no record: its end brings another such order. */
		run_stop(run, &(struct order){ order->run, ORDER_STOP, .cause = JOB_CANCELLED });
	} else {
		pass_on(run, order);
	}
}

static void forestall_step(struct runs *runs, struct node_run *run, const struct order *order)
{
	if (run && !numbers_contain(&run->spent, order->step_id))
		must_succeed(numbers_add(&run->spent, order->step_id));
	report(runs, &msg_step_ended,
	       &(struct run_end){ order->run, W_EXITCODE(EXIT_FAILURE, 0),
				  .step_id = order->step_id, .cause = JOB_CANCELLED });
	runs->events->changed(runs->owner);
}

void runs_obey_for_step(struct runs *runs, const struct order *order)
{
	struct node_run *run = map_get(&runs->all, &order->run);
	struct tenant **place = run ? step_find(run, order->step_id) : NULL;
	struct tenant *step = place ? *place : NULL;
	bool kills = order->kind == ORDER_SIGNAL && order->signal == SIGKILL;

	if (!step) {
		if (kills || order->kind == ORDER_STOP || order->kind == ORDER_EXPIRE)
			forestall_step(runs, run, order);
	} else if (order->kind == ORDER_FORGET && step->ended) {
		VEC_REMOVE(&run->steps, place - run->steps.items);
		free_slot(runs, step->slot);
		step_discard(step);
	} else if (order->kind == ORDER_FORGET) {
		ward_obey(step->ward,
			  &(struct order){ .kind = ORDER_STOP, .cause = JOB_CANCELLED });
	} else if (step->ward) {
		ward_obey(step->ward, order);
	}
}

void runs_list(const struct runs *runs, struct hello *hello)
{
	MAP_FOREACH (struct node_run, run, &runs->all)
		VEC_MUST_ADD(&hello->runs, run->own.end.run);
}

/* What clients ask */

static struct node_run *run_for(const struct runs *runs, const struct permit *permit)
{
	return map_get(&runs->all, &(struct run_id){ permit->job->id, permit->job->restart_count });
}

static struct ward *ward_for(const struct node_run *run, const struct permit *permit)
{
	struct tenant **step = permit->step ? step_find(run, permit->step->id) : NULL;

	return !permit->step ? run->own.ward : step ? (*step)->ward : NULL;
}

enum admission runs_admit(const struct runs *runs, const struct permit *permit, struct error *err)
{
	const struct node_run *run = run_for(runs, permit);

	if (permit->purpose == PERMIT_ATTACH || permit->purpose == PERMIT_INSPECT)
		return run && ward_for(run, permit) ? 0 : error_code(err, ESLURMD_STEP_NOTRUNNING);
	if (!run)
		return ADMISSION_AWAITS_RUN;
	if (run->own.end.fault == FAULT_OF_PROLOG)
		return error_code(err, ESLURMD_PROLOG_FAILED);
	if (run->closing)
		return error_set(err, ESLURMD_CREDENTIAL_REVOKED, "job %u is ending",
				 permit->job->id);
	if (permit->purpose == PERMIT_LAUNCH && numbers_contain(&run->spent, permit->step->id))
		return error_set(err, ESLURMD_CREDENTIAL_REPLAYED,
				 "step %u.%u has begun or been cancelled already", permit->job->id,
				 permit->step->id);
	return run->progress == PROGRESS_READY ? ADMISSION_GRANTED : ADMISSION_AWAITS_PROLOG;
}

int runs_begin_step(struct runs *runs, struct permit *permit, struct task_spec *tasks, int fd,
		    struct error *err)
{
	struct node_run *run = run_for(runs, permit);
	struct tenant *step = step_add(run, permit->step->id, take_slot(runs));
	struct assignment assignment = { step->slot, .permit = permit, .tasks = tasks };
	struct spool_entry entry = entry_of(step, permit->needs->user_id);

	if (!(step->ward = ward_begin(runs->wards, step, &entry, &assignment, fd, err))) {
		end_here(step, FAULT_OF_JOB, err->text);
		return -1;
	}
	if (run->suspended)
		ward_obey(step->ward, &(struct order){ .kind = ORDER_SUSPEND });
	return 0;
}

int runs_hand_over(struct runs *runs, const struct permit *permit, int fd, struct error *err)
{
	return ward_hand_over(ward_for(run_for(runs, permit), permit), fd, permit->purpose, err);
}

/* Starting and stopping */

static void recall(struct tenant *tenant, struct spool_entry *entry)
{
	struct run_end end = spool_entry_end(entry);

	take_end(tenant, &end);
	tenant->ended = entry->stage == STAGE_ENDED;
	if (!tenant->ended && entry->stage != STAGE_HELD)
		tenant->ward = ward_recall(tenant->run->runs->wards, tenant, tenant->slot);
}

/* The runs' own entries come in one pass, and their steps' in the next. */
static int recover_slot(struct runs *runs, uint32_t slot, bool steps, struct error *err)
{
	struct spool_entry entry;

	if (spool_read(runs->site->spool, slot, &entry) < 0)
		return error_errno(err, "cannot read the spool %s", runs->site->spool->path);
	if (entry.stage == STAGE_FREE && steps)
		must_succeed(numbers_add(&runs->free_slots, slot));
	if (entry.stage == STAGE_FREE || steps == (entry.step_id == SLURM_BATCH_SCRIPT))
		return 0;

	struct node_run *run = map_get(&runs->all, &entry.run);

	if (entry.stage > STAGE_ENDED || steps != (run != NULL))
		return error_set(err, EINVAL, "%s/runs is damaged: remove it once no job runs here",
				 runs->site->spool->path);
	if (steps) {
		recall(step_add(run, entry.step_id, slot), &entry);
		return 0;
	}
	run = run_add(runs, entry.run, slot);
	run->progress = entry.progress;
	run->has_script = entry.has_script;
	recall(&run->own, &entry);
	return 0;
}

int runs_recover(struct runs *runs, struct error *err)
{
	runs->slot_count = runs->site->spool->slot_count;
	for (int steps = false; steps <= true; steps++)
		for (uint32_t slot = runs->slot_count; slot-- > 0;)
			if (recover_slot(runs, slot, steps, err) < 0)
				return -1;
	if (wards_reach(runs->wards, err) < 0)
		return -1;
	runs_repeat_ends(runs);
	return 0;
}

void runs_renew(struct runs *runs)
{
	wards_renew(runs->wards);
}

struct runs *runs_new(uv_loop_t *loop, const struct site *site, const struct runs_events *events,
		      void *owner)
{
	static const struct ward_events ward_events = { on_progressed, on_ended, on_never_began };
	struct runs *runs = MUST_NEW(struct runs);

	*runs = (struct runs){ site, events, owner, wards_new(loop, site, &ward_events),
			       .all = MAP_BY(struct node_run, own.end.run) };
	return runs;
}

void runs_close(struct runs *runs)
{
	wards_close(runs->wards);
}

void runs_free(struct runs *runs)
{
	MAP_FOREACH (struct node_run, run, &runs->all)
		run_discard(run);
	map_clear(&runs->all);
	numbers_clear(&runs->free_slots);
	free(runs);
}
