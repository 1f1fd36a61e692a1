#include "model/job.h"

#include "base/text.h"

#define RECORD struct job_extras
static const struct field job_extras_fields[] = {
	LIST(1, tasks, index_range), NESTED(2, dependencies, dependencies),
	FIELD(3, begin_time),	     FIELD(4, deadline),
	FIELD(5, cleared_time),	     OPTIONAL(6, suspended_by),
	OPTIONAL(7, requeued_by),    OPTIONAL(8, ended_by),
	FIELD(9, last_requeue),	     FIELD(10, end_detail),
	FIELD(11, purged_outcome),   FIELD(12, purged_status),
	FIELD(20, preempted_by),     FIELD(21, preempt_qos),
	FIELD(22, preempt_mode),     FIELD(23, preempt_time),
	FIELD(24, grace_end_time),   FIELD(25, evictions),
	FIELD(30, arrival),	     FIELD(40, accrue_time),
};
#undef RECORD
DEFINE_RECORD(job_extras);

#define RECORD struct job
static const struct field job_fields[] = {
	FIELD(1, id),
	FIELD(2, task.array_id),
	OPTIONAL(3, task.index),
	FIELD(4, phase),
	FIELD(5, outcome),
	FIELD(6, hold),
	FIELD(7, special_exit),
	FIELD(8, end_reason),
	FIELD(9, restart_count),
	FIELD(10, node_estimate),
	FIELD(40, billing),
	FIELD(41, awaits_accrual),
	FIELD(11, order),
	FIELD(12, token),
	FIELD(13, submit_time),
	FIELD(14, end_time),
	FIELD(15, name),
	FIELD(16, needs_id),
	FIELD(17, details_id),
	NESTED(18, run, run),
	NESTED(19, extras, job_extras),
};
#undef RECORD
DEFINE_RECORD(job);

#define RECORD struct job_selector
static const struct field job_selector_fields[] = {
	FIELD(1, id),
	LIST(2, tasks, index_range),
	FIELD(3, record_only),
};
#undef RECORD
DEFINE_RECORD(job_selector);

const struct job_extras *job_extras(const struct job *job)
{
	static const struct job_extras none = {
		.suspended_by = NO_VAL,
		.requeued_by = NO_VAL,
		.ended_by = NO_VAL,
	};

	return job->extras ? job->extras : &none;
}

bool job_is_group(const struct job *job)
{
	return job_extras(job)->tasks.count > 0;
}

uint32_t job_task_count(const struct job *job)
{
	return job_is_group(job) ? indexes_count(&job->extras->tasks) : 1;
}

uint32_t job_first_index(const struct job *job)
{
	return job_is_group(job) ? indexes_first(&job->extras->tasks) : job->task.index;
}

bool job_holds_nodes(const struct job *job)
{
	return job->phase != PHASE_PENDING && job->phase != PHASE_ENDED;
}

uint32_t job_state(const struct job *job)
{
	uint32_t special = job->special_exit ? JOB_SPECIAL_EXIT : 0;

	switch ((enum job_phase)job->phase) {
	case PHASE_PENDING:
		return JOB_PENDING | special;
	case PHASE_RUNNING:
		return JOB_RUNNING;
	case PHASE_SUSPENDED:
		return JOB_SUSPENDED;
	case PHASE_REQUEUEING:
		return JOB_PENDING | JOB_COMPLETING | special;
	case PHASE_ENDING:
		return job->outcome | JOB_COMPLETING;
	default:
		return job->outcome;
	}
}

enum job_state_reason job_own_reason(const struct job *job, time_t now)
{
	const struct job_extras *extras = job_extras(job);

	if (job->hold != HOLD_NONE)
		return job->hold == HOLD_BY_USER ? WAIT_HELD_USER : WAIT_HELD;
	if (extras->dependencies)
		return dependencies_failed(extras->dependencies) ? WAIT_DEP_INVALID :
								   WAIT_DEPENDENCY;
	return extras->begin_time > now ? WAIT_TIME : WAIT_NO_REASON;
}

time_t job_eligible_time(const struct job *job)
{
	const struct job_extras *extras = job_extras(job);

	if (job->phase == PHASE_PENDING && (job->hold != HOLD_NONE || extras->dependencies))
		return 0;
	return MAX(job->submit_time, MAX(extras->begin_time, extras->cleared_time));
}

time_t job_accrue_time(const struct job *job)
{
	time_t eligible_time = job->awaits_accrual ? 0 : job_eligible_time(job);

	return eligible_time ? MAX(eligible_time, job_extras(job)->accrue_time) : 0;
}

static bool run_is_valid(const struct run *run)
{
	VEC_FOREACH (share, &run->shares)
		if (!share->node)
			return false;
	return run->partition && run->nodes && run->shares.count > 0;
}

bool job_is_valid(const struct job *job)
{
	bool names_task = job->task.index != NO_VAL, in_array = job->task.array_id != 0;

	return job->id != 0 && job->phase < PHASE_COUNT && job->outcome < JOB_END &&
	       indexes_are_valid(&job_extras(job)->tasks) &&
	       names_task + job_is_group(job) == in_array &&
	       (job->run ? run_is_valid(job->run) : !job_holds_nodes(job));
}

void job_put_name(struct buffer *out, const struct job *job)
{
	if (job_is_group(job)) {
		buffer_printf(out, "%u_[", job->task.array_id);
		indexes_put(out, &job->extras->tasks, true);
		buffer_putc(out, ']');
	} else if (job->task.array_id) {
		buffer_printf(out, "%u_%u", job->task.array_id, job->task.index);
	} else {
		buffer_printf(out, "%u", job->id);
	}
}

int job_selector_parse(struct job_selector *selector, const char *text, struct error *err)
{
	const char *rest = text_or(text, "");
	uint64_t id;

	if (!text_scan_number(&rest, NO_VAL - 1, &id) || id == 0 || (*rest && *rest != '_') ||
	    (*rest && !text_equal(rest, "_*") &&
	     indexes_parse(&selector->tasks, rest + 1, err) < 0))
		return error_set(err, ESLURM_INVALID_JOB_ID, "\"%.100s\" is not a job id",
				 text_or(text, ""));
	selector->id = id;
	return 0;
}

struct pattern_values file_pattern_values_of(const struct job *job)
{
	return (struct pattern_values){
		.job_id = job->id,
		.array_id = job->task.array_id,
		.array_index = job->task.index,
		.step_id = SLURM_BATCH_SCRIPT,
		.restart_count = job->restart_count,
		.job_name = job->name,
	};
}
