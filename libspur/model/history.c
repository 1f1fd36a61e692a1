#include "model/history.h"

#include <slurm/spur.h>
#include <sys/wait.h>

#include "base/text.h"
#include "model/registry.h"

/* clang-format off */
#define RECORD struct stint
static const struct field stint_fields[] = {
	FIELD(1, step_id), FIELD(2, name), FIELD(3, nodes), FIELD(4, state), FIELD(5, status),
	FIELD(6, start_time), FIELD(7, end_time), FIELD(8, suspended_s), OPTIONAL(9, time_limit),
	FIELD(10, tasks), NESTED(11, tres, amounts), NESTED(12, usage, usage),
	FIELD(13, peak_node), FIELD(14, submit_line), FIELD(15, work_dir), FIELD(16, task_dist),
};
#undef RECORD
DEFINE_RECORD(stint);

#define RECORD struct terms
static const struct field terms_fields[] = {
	FIELD(1, user_id), FIELD(2, group_id), FIELD(3, assoc_id), FIELD(4, account),
	FIELD(5, qos), FIELD(6, partition), FIELD(7, reservation), FIELD(8, features),
	FIELD(9, licenses), FIELD(10, wckey), FIELD(11, comment), FIELD(12, admin_comment),
	FIELD(13, extra), FIELD(14, submit_line), FIELD(15, work_dir), FIELD(16, std_in),
	FIELD(17, std_out), FIELD(18, std_err), OPTIONAL(19, pn_min_memory),
	FIELD(20, array_throttle), NESTED(21, tres, amounts),
	FIELD(30, script_id), FIELD(31, environment_id), FIELD(32, script), FIELD(33, environment),
};
#undef RECORD
DEFINE_RECORD(terms);

#define RECORD struct past_run
static const struct field past_run_fields[] = {
	FIELD(1, arrival), FIELD(2, job_id), FIELD(3, task.array_id), OPTIONAL(4, task.index),
	LIST(5, tasks, index_range), FIELD(6, restart_count), FIELD(7, submit_time),
	FIELD(8, eligible_time), FIELD(9, priority), FIELD(10, derived_status),
	FIELD(11, is_borrowed), FIELD(12, end_reason), FIELD(13, end_detail),
	OPTIONAL(14, ended_by), FIELD(15, preempted_by), FIELD(16, preempt_mode),
	FIELD(17, preempt_qos), NESTED(18, whole, stint), NESTED(19, script, stint),
};
#undef RECORD
DEFINE_RECORD(past_run);
/* clang-format on */

struct spur_run_key job_run_key(const struct job *job)
{
	return (struct spur_run_key){ job_extras(job)->arrival ?: job->order,
				      job->task.array_id ? job_first_index(job) : 0,
				      job->restart_count };
}

struct spur_run_key past_run_key(const struct past_run *run)
{
	uint32_t first = run->tasks.count ? indexes_first(&run->tasks) : run->task.index;

	return (struct spur_run_key){ run->arrival, run->task.array_id ? first : 0,
				      run->restart_count };
}

int run_key_compare_jobs(const struct spur_run_key *a, const struct spur_run_key *b)
{
	return a->arrival != b->arrival ? COMPARE(a->arrival, b->arrival) :
					  COMPARE(a->task, b->task);
}

/* Why a run ended */

static spur_end_reason_t end_reason_of(const struct job *job)
{
	/* The first row that has the job's reason, or else its outcome, decides. */
	static const struct {
		uint32_t reason, outcome;
		spur_end_reason_t meaning;
	} rows[] = {
		{ FAIL_SYSTEM, JOB_END, SPUR_END_COMPLETING_TIMEOUT },
		{ FAIL_LAUNCH, JOB_BOOT_FAIL, SPUR_END_LAUNCH_FAILURE },
		{ WAIT_NODE_NOT_AVAIL, JOB_END, SPUR_END_NODE_REMOVED },
		{ FAIL_DOWN_NODE, JOB_NODE_FAIL, SPUR_END_NODE_DOWN },
		{ FAIL_TIMEOUT, JOB_TIMEOUT, SPUR_END_TIME_LIMIT },
		{ FAIL_DEADLINE, JOB_DEADLINE, SPUR_END_DEADLINE },
		{ FAIL_OOM, JOB_OOM, SPUR_END_OUT_OF_MEMORY },
		{ FAIL_SIGNAL, JOB_END, SPUR_END_RAISED_SIGNAL },
		{ FAIL_EXIT_CODE, JOB_END, SPUR_END_NON_ZERO_EXIT },
		{ NO_VAL, JOB_PREEMPTED, SPUR_END_PREEMPTED },
		{ NO_VAL, JOB_PENDING, SPUR_END_REQUEUED },
		{ NO_VAL, JOB_COMPLETE, SPUR_END_NORMAL },
	};
	uint32_t by = job_extras(job)->ended_by;

	ARRAY_FOREACH (row, rows)
		if (job->outcome != JOB_CANCELLED &&
		    (row->reason == job->end_reason || row->outcome == job->outcome))
			return row->meaning;
	if (by == NO_VAL)
		return SPUR_END_SYSTEM_CANCEL;
	return by == job->needs->user_id ? SPUR_END_USER_CANCEL : SPUR_END_ADMIN_CANCEL;
}

static void describe_end(struct past_run *run, const struct job *job)
{
	const struct job_extras *extras = job_extras(job);

	run->whole->state = job->outcome == JOB_PENDING ? JOB_REQUEUE : job->outcome;
	run->whole->end_time = job->end_time;
	run->end_reason = end_reason_of(job);
	run->end_detail = must_strdup(extras->end_detail);
	run->ended_by = extras->ended_by;
	if (job->outcome != JOB_PREEMPTED)
		return;
	run->preempted_by = extras->preempted_by;
	run->preempt_mode = extras->preempt_mode;
	run->preempt_qos = must_strdup(extras->preempt_qos);
}

/* Runs */

static void *copy_of(const struct record_type *type, const void *record)
{
	return record ? MUST(record_copy(type, record)) : NULL;
}

static void add_part(struct stint *stint, uint32_t cpus, uint64_t memory_mb,
		     const struct grant *grants, size_t grant_count)
{
	if (!stint->tres)
		stint->tres = MUST_NEW(struct amounts);
	must_succeed(amounts_add(stint->tres, "cpu", cpus));
	must_succeed(amounts_add(stint->tres, "mem", memory_mb));
	must_succeed(amounts_add(stint->tres, "node", 1));
	for (size_t i = 0; i < grant_count; i++)
		must_succeed(amounts_add_gres(stint->tres, grants[i].name, grants[i].type,
					      grants[i].count));
}

static uint32_t state_after(uint32_t status)
{
	if (status == SPUR_STATUS_OOM)
		return JOB_OOM;
	return status == 0 ? JOB_COMPLETE : WIFSIGNALED(status) ? JOB_CANCELLED : JOB_FAILED;
}

static struct stint *script_of(const struct job *job, const struct stint *whole)
{
	const struct run *run = job->run;
	const struct share *share = &run->shares.items[0];
	struct stint *script = MUST(record_new(&stint_record));
	bool exited = whole->state == JOB_COMPLETE || whole->state == JOB_FAILED;

	script->nodes = must_strdup(share->node);
	script->state = exited ? state_after(run->status) : whole->state;
	if (whole->end_time && !exited && whole->state != JOB_OOM)
		script->state = JOB_CANCELLED;
	script->usage = copy_of(&usage_record, run->script_usage);
	add_part(script, share->cpus, share->memory_mb, share->grants.items, share->grants.count);
	return script;
}

/* How long the job has run by then, which for a run that was stopped is its end. */
static time_t used_s(const struct job *job, time_t until)
{
	return job->phase == PHASE_SUSPENDED ? job->run->earlier_s : run_used_s(job->run, until);
}

static void describe_start(struct past_run *past, const struct job *job, time_t now)
{
	const struct run *run = job->run;
	struct stint *whole = past->whole;
	time_t until = whole->end_time ?: now;

	past->priority = run->priority;
	past->derived_status = run->derived_status;
	past->is_borrowed = run->is_borrowed;
	/* A requeue has already put off the next start. */
	past->eligible_time = MIN(run->eligible_time ?: job->submit_time, run->start_time);
	whole->nodes = must_strdup(run->nodes);
	whole->status = run->status;
	whole->start_time = run->start_time;
	whole->suspended_s = MAX(0, until - run->start_time - used_s(job, until));
	whole->time_limit = run->time_limit;
	whole->tres = copy_of(&amounts_record, run->tres);
	whole->usage = copy_of(&usage_record, run->usage);
	if (job_details_are_batch(job->details))
		past->script = script_of(job, whole);
}

static void describe_wait(struct past_run *run, const struct job *job)
{
	run->arrival = job_run_key(job).arrival;
	run->job_id = job->id;
	run->task = job->task;
	must_succeed(indexes_add(&run->tasks, &job_extras(job)->tasks));
	run->restart_count = job->restart_count;
	run->submit_time = job->submit_time;
	run->eligible_time = job_eligible_time(job);
	run->whole = MUST(record_new(&stint_record));
	run->whole->name = must_strdup(job->name);
	run->whole->time_limit = job->needs->time_limit;
}

void past_run_describe(struct past_run *run, const struct job *job, time_t now)
{
	describe_wait(run, job);
	if (job->phase == PHASE_RUNNING || job->phase == PHASE_SUSPENDED)
		run->whole->state = job_state(job);
	else if (job->phase != PHASE_PENDING)
		describe_end(run, job);
	if (job->run)
		describe_start(run, job, now);
	else if (job->end_time)
		run->eligible_time = MIN(run->eligible_time, job->end_time);
}

void past_run_describe_next(struct past_run *run, const struct job *job)
{
	describe_wait(run, job);
	run->restart_count++;
	run->submit_time = job->end_time;
}

void terms_describe(struct terms *terms, const struct job *job, const char *weights, uint16_t flags)
{
	const struct job_needs *needs = job->needs;
	const struct job_details *details = job->details;
	struct job_needs asked = *needs;
	SCOPED(amounts) tres = { 0 };

	if (job->run)
		asked.pn_min_memory = job->run->pn_min_memory;
	must_succeed(amounts_add_requested(&tres, &asked, job->node_estimate));
	must_succeed(amounts_add(&tres, "billing", billing_of(&tres, weights, flags) + 1e-9));

	struct terms borrowed = {
		.user_id = needs->user_id,
		.group_id = needs->group_id,
		.assoc_id = job->run ? job->run->assoc_id : 0,
		.account = needs->account,
		.qos = (char *)text_or(needs->qos, NORMAL_QOS),
		.partition = job->run ? job->run->partition : needs->partition,
		.reservation = job->run ? job->run->reservation : needs->reservation,
		.features = needs->features,
		.licenses = needs->licenses,
		.wckey = details->wckey,
		.comment = details->comment,
		.admin_comment = details->admin_comment,
		.extra = details->extra,
		.submit_line = details->submit_line,
		.work_dir = details->work_dir,
		.std_in = details->std_in,
		.std_out = details->std_out,
		.std_err = details->std_err,
		.pn_min_memory = asked.pn_min_memory,
		.array_throttle = GIVEN_OR(details->array_throttle, 0),
		.tres = &tres,
	};

	if (job_details_are_batch(details) && !borrowed.std_out)
		borrowed.std_out = (char *)file_pattern_default(job->task.array_id);
	must_succeed(record_merge(&terms_record, terms, &borrowed));
}

/* Steps */

static uint32_t step_end_state(const struct step *step)
{
	if (step->cause == JOB_TIMEOUT || step->cause == JOB_OOM || step->cause == JOB_NODE_FAIL)
		return step->cause;
	return step->cause ? JOB_CANCELLED : state_after(step->status);
}

void stint_describe_step(struct stint *stint, const struct step *step, const struct job *job,
			 time_t now)
{
	const struct run *run = job->run;
	bool has_ended = true;

	VEC_FOREACH (part, &step->parts) {
		const struct share *share = &run->shares.items[part->share];
		bool has_own = step_names_devices(step->needs) || part->grants.count;

		add_part(stint, part->cpus, part->memory_mb ?: share->memory_mb,
			 has_own ? part->grants.items : share->grants.items,
			 has_own ? part->grants.count : share->grants.count);
		has_ended &= part->ended;
	}
	stint->step_id = step->id;
	stint->name = must_strdup(step->name);
	stint->nodes = must_strdup(step->nodes);
	stint->state = has_ended		     ? step_end_state(step) :
		       job->phase == PHASE_SUSPENDED ? JOB_SUSPENDED :
						       JOB_RUNNING;
	stint->status = step->status;
	stint->start_time = step->start_time;
	stint->end_time = has_ended ? now : 0;
	stint->suspended_s = MAX(0, now - step->start_time - (used_s(job, now) - step->run_used_s));
	stint->time_limit = GIVEN_OR(step->needs->time_limit, INFINITE);
	stint->tasks = step_tasks(step);
	stint->usage = copy_of(&usage_record, step->usage);
	if (step->usage && step->usage->peak_share < run->shares.count)
		stint->peak_node = must_strdup(run->shares.items[step->usage->peak_share].node);
	stint->submit_line = must_strdup(step->submit_line);
	stint->work_dir = must_strdup(step->work_dir);
	stint->task_dist = GIVEN_OR(step->needs->task_dist, SLURM_DIST_BLOCK);
}
