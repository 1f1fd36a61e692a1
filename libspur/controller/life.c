#include "controller/life.h"

#include <slurm/spur.h>
#include <sys/wait.h>

#include "base/log.h"
#include "base/names.h"
#include "controller/arrays.h"
#include "controller/bookings.h"
#include "controller/history/archive.h"
#include "controller/hooks.h"
#include "controller/mailing.h"
#include "controller/ranking.h"
#include "controller/runs.h"

static void move(struct job *job, enum job_event event)
{
	job->phase = lifecycle_next(job->phase, event);
}

static void forget_preemption(struct job *job)
{
	if (!job->extras)
		return;
	free(TAKE(job->extras->preempt_qos));
	job->extras->preempted_by = job->extras->preempt_mode = 0;
	job->extras->preempt_time = 0;
}

bool job_start(struct cluster *cluster, struct job *job, struct placement *placement)
{
	struct error no_id;

	if (job_task_count(job) > 1 && array_check_carve(cluster, &no_id) < 0)
		return false;
	job = array_carve_task(cluster, job, job_first_index(job));
	run_begin(cluster, job, placement, job_priority(cluster, job));
	forget_preemption(job);
	move(job, EVENT_START);
	job->run->awaits_prolog = hooks_call_prolog(cluster, job);
	job_changed(cluster, job);
	for (uint32_t i = 0; i < job->run->shares.count && !job->run->awaits_prolog; i++)
		run_launch(cluster, job, i);
	cluster->statistics.jobs_started++;
	log_verbose("job %u starts on %s", job->id, job->run->nodes);
	mailing_announce(cluster, job, MAIL_JOB_BEGIN);
	return true;
}

static void change_pace(struct cluster *cluster, struct job *job, enum job_event event, uint32_t by)
{
	move(job, event);
	job->run->suspend_time = cluster->now;
	job_edit_extras(job)->suspended_by = by;
	run_renew_holds(cluster, job);
	run_order(cluster, job,
		  (struct order){ .kind = event == EVENT_SUSPEND ? ORDER_SUSPEND : ORDER_RESUME });
	job_changed(cluster, job);
}

void job_suspend(struct cluster *cluster, struct job *job, uint32_t by)
{
	job->run->earlier_s = run_used_s(job->run, cluster->now);
	change_pace(cluster, job, EVENT_SUSPEND, by);
}

void job_resume(struct cluster *cluster, struct job *job)
{
	if (job_extras(job)->preempt_mode == PREEMPT_MODE_SUSPEND)
		forget_preemption(job);
	change_pace(cluster, job, EVENT_RESUME, NO_VAL);
}

static void note_ending(struct job *job, const struct ending *ending)
{
	job->outcome = ending->outcome;
	job->end_reason = ending->reason;
	if (!job->extras && ending->by == NO_VAL && !ending->detail)
		return;
	job_edit_extras(job)->ended_by = ending->by;
	job->extras->suspended_by = NO_VAL;
	job->extras->grace_end_time = 0;
	if (ending->outcome != JOB_PREEMPTED && job->phase != PHASE_PENDING)
		forget_preemption(job);
	must_replace(&job->extras->end_detail, ending->detail);
}

/* Moves a job on by EVENT_END or EVENT_REQUEUE, and stops its run if that is still going. */
static void wind_up(struct cluster *cluster, struct job *job, enum job_event event)
{
	enum job_phase was = job->phase;

	move(job, event);
	if (was != PHASE_RUNNING && was != PHASE_SUSPENDED)
		return;
	if (was == PHASE_SUSPENDED)
		job->run->suspend_time = cluster->now;
	job->end_time = job->run->stop_time = cluster->now;
	run_order(cluster, job, run_stop_order(job));
}

static void finish(struct cluster *cluster, struct job *job)
{
	struct statistics *counts = &cluster->statistics;
	uint32_t *count = job->outcome == JOB_COMPLETE	? &counts->jobs_completed :
			  job->outcome == JOB_CANCELLED ? &counts->jobs_canceled :
							  &counts->jobs_failed;

	*count += job_task_count(job);
	if (job->needs->reservation)
		bookings_note_use(cluster, job->needs->reservation);
	job_changed(cluster, job);
	log_verbose("job %u has ended: %s", job->id, job_state_name(job->outcome));
	mailing_announce(cluster, job, MAIL_JOB_END);
}

void job_end(struct cluster *cluster, struct job *job, const struct ending *ending)
{
	note_ending(job, ending);
	job->special_exit = false;
	wind_up(cluster, job, EVENT_END);
	if (job_holds_nodes(job)) {
		job_settle(cluster, job);
		return;
	}
	job->end_time = cluster->now;
	archive_run(cluster, job);
	finish(cluster, job);
}

struct ending ending_of_status(uint32_t status, const char *detail)
{
	if (status == 0)
		return (struct ending){ JOB_COMPLETE, .by = NO_VAL };
	if (status == SPUR_STATUS_OOM)
		return (struct ending){ JOB_OOM, FAIL_OOM, NO_VAL, detail };
	return (struct ending){ JOB_FAILED, WIFSIGNALED(status) ? FAIL_SIGNAL : FAIL_EXIT_CODE,
				NO_VAL, detail };
}

void job_end_with_status(struct cluster *cluster, struct job *job, uint32_t status)
{
	struct ending ending = ending_of_status(status, NULL);

	job->run->status = status;
	job_end(cluster, job, &ending);
}

bool job_is_requeueable(const struct job *job)
{
	return job_details_are_batch(job->details) && job->details->requeue;
}

static void begin_again(struct cluster *cluster, struct job *job)
{
	mailing_announce(cluster, job, MAIL_JOB_REQUEUE);
	note_ending(job, &(struct ending){ JOB_PENDING, .by = NO_VAL });
	run_free(TAKE(job->run));
	job->restart_count++;
	job->submit_time = cluster->now;
	job->end_time = 0;
	job_changed(cluster, job);
}

void job_requeue(struct cluster *cluster, struct job *job, spur_requeue_cause_t cause,
		 const struct ending *ending)
{
	struct job_extras *extras = job_edit_extras(job);

	if (job->phase == PHASE_PENDING || job->phase == PHASE_REQUEUEING) {
		job_changed(cluster, job);
		return;
	}
	extras->last_requeue = cause;
	extras->requeued_by = ending->by;
	extras->begin_time = cluster->now + cluster->config->scheduler.requeue_delay_s;
	if (job->phase == PHASE_RUNNING || job->phase == PHASE_SUSPENDED)
		note_ending(job, ending);
	wind_up(cluster, job, EVENT_REQUEUE);
	if (job_holds_nodes(job))
		job_settle(cluster, job);
	else
		begin_again(cluster, job);
}

void job_settle(struct cluster *cluster, struct job *job)
{
	if ((job->phase != PHASE_ENDING && job->phase != PHASE_REQUEUEING) ||
	    !run_is_released(job->run)) {
		job_changed(cluster, job);
		return;
	}
	hooks_call_epilog(cluster, job);
	run_drop_holds(cluster, job);
	archive_run(cluster, job);
	move(job, EVENT_CLEARED);
	if (job->phase == PHASE_ENDED)
		finish(cluster, job);
	else
		begin_again(cluster, job);
}
