#include "controller/steps.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "base/log.h"
#include "controller/history/archive.h"
#include "controller/life.h"
#include "controller/runs.h"
#include "controller/step_cpus.h"
#include "controller/step_waits.h"
#include "model/step_layout.h"
#include "rpc/step_messages.h"

struct step_entry {
	struct step step;
	time_t wake_time;
	uint32_t timer_place, unsaved_place;
	bool expired; /* its nodes have been told that it is too late to begin */
};

/* The steps of one job, which has some. */
struct troupe {
	uint32_t job_id;
	struct step_list steps;
};

static struct step_entry *entry_of_step(const struct step *step)
{
	return CONTAINER_OF(step, struct step_entry, step);
}

struct store_key key_of_step(uint32_t job_id, uint32_t step_id)
{
	char name[24];

	snprintf(name, sizeof(name), "%08x%08x", job_id, step_id);
	return key_of_name(TABLE_STEPS, name);
}

/* The table */

static bool wakes_before(const void *a, const void *b)
{
	return ((const struct step_entry *)a)->wake_time <
	       ((const struct step_entry *)b)->wake_time;
}

void steps_init(struct cluster *cluster)
{
	cluster->troupes = MAP_BY(struct troupe, job_id);
	cluster->step_timers = HEAP_OF(struct step_entry, timer_place, wakes_before);
	cluster->unsaved_steps = SET_OF(struct step_entry, unsaved_place);
	step_waits_init(cluster);
}

void steps_destroy(struct cluster *cluster)
{
	step_waits_destroy(cluster);
	heap_clear(&cluster->step_timers);
	heap_clear(&cluster->unsaved_steps);
	MAP_FOREACH (struct troupe, troupe, &cluster->troupes) {
		VEC_FOREACH (step, &troupe->steps)
			step_free(*step);
		vec_release(&troupe->steps);
		free(troupe);
	}
	map_clear(&cluster->troupes);
}

struct step_list steps_of(const struct cluster *cluster, uint32_t job_id)
{
	const struct troupe *troupe = map_get(&cluster->troupes, &job_id);

	return troupe ? troupe->steps : (struct step_list){ 0 };
}

struct step *step_find(const struct cluster *cluster, uint32_t job_id, uint32_t step_id)
{
	struct step_list steps = steps_of(cluster, job_id);

	VEC_FOREACH (step, &steps)
		if ((*step)->id == step_id)
			return *step;
	return NULL;
}

static time_t job_used_s(const struct cluster *cluster, const struct job *job)
{
	return job->phase == PHASE_SUSPENDED ? job->run->earlier_s :
					       run_used_s(job->run, cluster->now);
}

time_t step_used_s(const struct cluster *cluster, const struct step *step)
{
	return MAX(0, job_used_s(cluster, job_find(cluster, step->job_id)) - step->run_used_s);
}

/* If the job is suspended meanwhile, this is too early, and the step is looked at again. */
static time_t limit_time(const struct cluster *cluster, const struct step *step)
{
	if (step->cause || !GIVEN(step->needs->time_limit))
		return FOREVER;
	return cluster->now + (time_t)step->needs->time_limit * 60 - step_used_s(cluster, step);
}

static void set_timer(struct cluster *cluster, struct step_entry *entry)
{
	entry->wake_time = MIN(limit_time(cluster, &entry->step),
			       entry->expired ? FOREVER : entry->step.start_time + PERMIT_LIFE_S);
	heap_put(&cluster->step_timers, entry);
}

static void step_changed(struct cluster *cluster, struct step *step)
{
	set_timer(cluster, entry_of_step(step));
	heap_put(&cluster->unsaved_steps, entry_of_step(step));
}

void steps_save(struct cluster *cluster)
{
	HEAP_FOREACH (struct step_entry, entry, &cluster->unsaved_steps) {
		batch_put_record(&cluster->effects.batch,
				 key_of_step(entry->step.job_id, entry->step.id), &step_record,
				 &entry->step);
		heap_remove(&cluster->unsaved_steps, entry);
	}
}

static struct step *insert(struct cluster *cluster, struct step *fresh)
{
	struct troupe *troupe = map_get(&cluster->troupes, &fresh->job_id);
	struct step_entry *entry = MUST_NEW(struct step_entry);

	if (!troupe) {
		troupe = MUST_NEW(struct troupe);
		troupe->job_id = fresh->job_id;
		must_succeed(map_add(&cluster->troupes, troupe));
	}
	entry->step = TAKE(*fresh);
	VEC_MUST_ADD(&troupe->steps, &entry->step);
	set_timer(cluster, entry);
	return &entry->step;
}

static void drop(struct cluster *cluster, struct step *step)
{
	struct troupe *troupe = map_get(&cluster->troupes, &step->job_id);
	uint32_t place = 0;

	while (troupe->steps.items[place] != step)
		place++;
	VEC_REMOVE(&troupe->steps, place);
	if (troupe->steps.count == 0) {
		map_remove(&cluster->troupes, troupe);
		vec_release(&troupe->steps);
		free(troupe);
	}
	heap_remove(&cluster->step_timers, entry_of_step(step));
	heap_remove(&cluster->unsaved_steps, entry_of_step(step));
	batch_delete(&cluster->effects.batch, key_of_step(step->job_id, step->id));
	step_free(step);
}

int step_restore(struct cluster *cluster, struct step *step, struct error *err)
{
	const struct job *job = job_find(cluster, step->job_id);

	if (!job || !job_holds_nodes(job) || !step_is_valid(step, job->run))
		return error_set(err, EIO, "step %u.%u makes no sense", step->job_id, step->id);
	insert(cluster, step);
	return 0;
}

/* Creating */

bool step_may_wait(const struct error *refusal)
{
	return refusal->code == ESLURM_NODES_BUSY || refusal->code == ESLURM_PROLOG_RUNNING;
}

static int check_job(const struct cluster *cluster, const struct job *job, struct error *err)
{
	if (job->phase == PHASE_PENDING)
		return error_code(err, ESLURM_JOB_PENDING);
	if (job->phase != PHASE_RUNNING && job->phase != PHASE_SUSPENDED)
		return error_code(err, ESLURM_ALREADY_DONE);
	if (job->run->step_count >= cluster->config->max_step_count)
		return error_set(err, ESLURM_STEP_LIMIT, "the job has had MaxStepCount=%u steps",
				 cluster->config->max_step_count);
	return 0;
}

static int check_readiness(const struct job *job, const struct step *step, struct error *err)
{
	if (job->run->awaits_prolog)
		return error_code(err, ESLURM_PROLOG_RUNNING);
	if (job->phase == PHASE_SUSPENDED)
		return error_set(err, ESLURM_NODES_BUSY, "the job is suspended");
	VEC_FOREACH (part, &step->parts)
		if (!run_host(job, part->share)->session)
			return error_set(err, ESLURM_NODES_BUSY, "the agent of %s is not connected",
					 job->run->shares.items[part->share].node);
	return 0;
}

/* A job that was made for one step has been given what that step is to have. */
static void fill_job(struct step_needs *needs, const struct run *run)
{
	needs->min_nodes = needs->max_nodes = run->shares.count;
	needs->num_tasks = GIVEN_OR(needs->num_tasks, run_tasks(run));
}

struct step *step_create(struct cluster *cluster, struct job *job, struct step *wanted,
			 struct error *err)
{
	struct step_list others = steps_of(cluster, job->id);
	struct step_ground ground = { job->run, others.items, others.count,
				      cluster->config->max_tasks_per_node };

	VEC_FOREACH (other, &others)
		if ((*other)->token == wanted->token)
			return *other;
	if (check_job(cluster, job, err) < 0)
		return NULL;
	if (wanted->ends_job)
		fill_job(wanted->needs, job->run);
	if (step_lay_out(wanted, &ground, err) < 0 || check_readiness(job, wanted, err) < 0)
		return NULL;

	step_choose_cpus(cluster, job, wanted);
	free(TAKE(wanted->needs->req_nodes));
	free(TAKE(wanted->needs->exc_nodes));
	wanted->id = job->run->step_count++;
	wanted->start_time = cluster->now;
	wanted->run_used_s = job_used_s(cluster, job);

	struct step *step = insert(cluster, wanted);

	step_changed(cluster, step);
	job_changed(cluster, job);
	log_verbose("step %u.%u starts on %s", job->id, step->id, step->nodes);
	return step;
}

/* Orders */

static void order_part(struct cluster *cluster, const struct step *step,
		       const struct step_part *part, struct order order)
{
	const struct job *job = job_find(cluster, step->job_id);
	const struct host *host = part->ended ? NULL : run_host(job, part->share);

	order.run = run_id_of(job);
	order.step_id = step->id;
	if (host && host->session)
		effects_notify(&cluster->effects, host->session, &msg_step_order,
			       MUST(record_copy(&order_record, &order)));
}

static void order_step(struct cluster *cluster, const struct step *step, struct order order)
{
	VEC_FOREACH (part, &step->parts)
		order_part(cluster, step, part, order);
}

void step_signal(struct cluster *cluster, struct step *step, uint32_t signal)
{
	if (signal == SIGKILL && !step->cause) {
		step->cause = JOB_CANCELLED;
		step_changed(cluster, step);
	}
	order_step(cluster, step, (struct order){ .kind = ORDER_SIGNAL, .signal = signal });
}

void step_set_limit(struct cluster *cluster, struct step *step, uint32_t minutes)
{
	step->needs->time_limit = minutes;
	step_changed(cluster, step);
}

static struct step_part *find_part(const struct step *step, uint32_t share)
{
	VEC_FOREACH (part, &step->parts)
		if (part->share == share && !part->ended)
			return part;
	return NULL;
}

void steps_repeat_orders(struct cluster *cluster, const struct job *job, uint32_t share)
{
	struct step_list steps = steps_of(cluster, job->id);

	VEC_FOREACH (step, &steps) {
		const struct step_part *part = find_part(*step, share);
		uint32_t cause = (*step)->cause;

		if (part && (cause || entry_of_step(*step)->expired))
			order_part(cluster, *step, part,
				   (struct order){ .kind = cause ? ORDER_STOP : ORDER_EXPIRE,
						   .cause = cause });
	}
	step_waits_stir(cluster, job->id);
}

static void wake(struct cluster *cluster, struct step_entry *entry)
{
	struct step *step = &entry->step;

	if (!entry->expired && step->start_time + PERMIT_LIFE_S <= cluster->now) {
		entry->expired = true;
		order_step(cluster, step, (struct order){ .kind = ORDER_EXPIRE });
	}
	if (limit_time(cluster, step) <= cluster->now) {
		step->cause = JOB_TIMEOUT;
		order_step(cluster, step,
			   (struct order){ .kind = ORDER_STOP, .cause = JOB_TIMEOUT });
		step_changed(cluster, step);
	}
	set_timer(cluster, entry);
}

void steps_run_timers(struct cluster *cluster)
{
	struct step_entry *entry;

	while ((entry = heap_first(&cluster->step_timers)) && entry->wake_time <= cluster->now)
		wake(cluster, entry);
	step_waits_review(cluster);
}

time_t steps_next_time(const struct cluster *cluster)
{
	const struct step_entry *first = heap_first(&cluster->step_timers);

	if (cluster->step_news.count)
		return cluster->now;
	return first ? first->wake_time : FOREVER;
}

/* Ends */

static void end_job_with(struct cluster *cluster, struct job *job, const struct step *step)
{
	job->run->status = step->status;
	if (job->phase != PHASE_RUNNING && job->phase != PHASE_SUSPENDED)
		return;
	if (step->cause == JOB_CANCELLED)
		job_end(cluster, job, &(struct ending){ JOB_CANCELLED, .by = job->needs->user_id });
	else
		job_end_with_status(cluster, job, step->status);
}

/* Every step ends here. Returns whether this was its last part. */
static bool end_part(struct cluster *cluster, struct job *job, struct step *step,
		     struct step_part *part, const struct run_end *end)
{
	part->ended = true;
	step->status = status_worse(step->status, end->status);
	step->cause = step->cause ?: end->cause;
	usage_gather(&step->usage, end->usage);
	step_changed(cluster, step);
	step_waits_stir(cluster, job->id);
	VEC_FOREACH (other, &step->parts)
		if (!other->ended)
			return false;

	const struct usage *usage = step->usage ?: &(struct usage){ 0 };

	log_verbose("step %u.%u has ended: status=%#x cpu_ms=%" PRIu64 " peak_kb=%" PRIu64
		    " read=%" PRIu64 " written=%" PRIu64,
		    job->id, step->id, step->status, (usage->user_us + usage->system_us) / 1000,
		    usage->peak_kb, usage->read_bytes, usage->written_bytes);
	job->run->derived_status = MAX(job->run->derived_status, step->status);
	usage_gather(&job->run->usage, step->usage);
	archive_step(cluster, job, step);
	job_changed(cluster, job);
	return true;
}

void steps_hear_end(struct cluster *cluster, struct job *job, uint32_t share,
		    const struct run_end *end)
{
	struct step *step = step_find(cluster, job->id, end->step_id);
	struct step_part *part = step ? find_part(step, share) : NULL;

	if (!part || !end_part(cluster, job, step, part, end))
		return;
	if (step->ends_job)
		end_job_with(cluster, job, step);
	drop(cluster, step);
}

static void lose_part(struct cluster *cluster, struct job *job, struct step *step,
		      struct step_part *part)
{
	bool is_going = job->phase == PHASE_RUNNING || job->phase == PHASE_SUSPENDED;
	bool goes_on = is_going && step->needs->flags & SSF_NO_KILL;
	uint32_t cause = goes_on ? 0 : is_going ? JOB_NODE_FAIL : JOB_CANCELLED;

	if (end_part(cluster, job, step, part,
		     &(struct run_end){ .status = W_EXITCODE(EXIT_FAILURE, 0), .cause = cause })) {
		/* With nothing left to run, the job has no reason to outlive this node. */
		job->run->lacks_purpose |= step->ends_job;
		drop(cluster, step);
	} else if (cause == JOB_NODE_FAIL) {
		order_step(cluster, step, (struct order){ .kind = ORDER_STOP, .cause = cause });
	}
}

void steps_lose_share(struct cluster *cluster, struct job *job, uint32_t share)
{
	struct step_list steps = steps_of(cluster, job->id);

	/* From the last, since each may leave the list. */
	while (steps.count > 0) {
		struct step *step = steps.items[--steps.count];
		struct step_part *part = find_part(step, share);

		if (part)
			lose_part(cluster, job, step, part);
	}
}
