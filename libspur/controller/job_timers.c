#include "controller/job_timers.h"

#include <sys/wait.h>

#include "base/text.h"
#include "base/times.h"
#include "controller/arrays.h"
#include "controller/dependencies.h"
#include "controller/life.h"
#include "controller/mailing.h"
#include "controller/parts.h"
#include "controller/preemption.h"
#include "controller/runs.h"
#include "controller/step_waits.h"
#include "rpc/step_messages.h"

enum { MOST_AT_ONCE = 4096, DEFAULT_WARNING_S = 60 };

struct alarm {
	uint32_t phases; /* a bit for each in which it is armed */
	time_t (*when)(const struct cluster *cluster, const struct job *job,
		       const struct alarm *alarm);
	void (*ring)(struct cluster *cluster, struct job *job, const struct alarm *alarm);
	/* For a mail about the time that is left. */
	uint16_t mail, percent;
	enum run_warning warning;
};

/* Pending */

static time_t begin_time(const struct cluster *cluster, const struct job *job,
			 const struct alarm *alarm)
{
	return job_extras(job)->begin_time > cluster->now ? job->extras->begin_time : FOREVER;
}

uint32_t job_least_minutes(const struct job *job)
{
	const struct job_needs *needs = job->needs;

	return GIVEN_OR(needs->time_min,
			needs->bitflags & NEEDS_DEFAULT_TIME ? 1 : needs->time_limit);
}

static time_t too_late_time(const struct cluster *cluster, const struct job *job,
			    const struct alarm *alarm)
{
	time_t deadline = job_extras(job)->deadline;

	return deadline ? deadline - (time_t)job_least_minutes(job) * MINUTE_S + 1 : FOREVER;
}

static void miss_deadline(struct cluster *cluster, struct job *job, const struct alarm *alarm)
{
	job_end(cluster, job, &(struct ending){ JOB_DEADLINE, FAIL_DEADLINE, .by = NO_VAL });
}

/* Running */

static time_t timeout_time(const struct cluster *cluster, const struct job *job,
			   const struct alarm *alarm)
{
	if (job->run->time_limit == INFINITE)
		return FOREVER;

	const struct part *part = part_find(cluster, job->run->partition);
	uint16_t grace = part && part->partition.over_time_limit != NO_VAL16 ?
				 part->partition.over_time_limit :
				 cluster->config->over_time_limit;

	return grace == INFINITE16 ? FOREVER : run_limit_time(job->run) + (time_t)grace * MINUTE_S;
}

static void time_out(struct cluster *cluster, struct job *job, const struct alarm *alarm)
{
	mailing_announce(cluster, job, MAIL_JOB_TIME100);
	job_end(cluster, job, &(struct ending){ JOB_TIMEOUT, FAIL_TIMEOUT, .by = NO_VAL });
}

/* A launcher asks for its step as soon as the job starts, so by now it must have died. */
static time_t unclaimed_time(const struct cluster *cluster, const struct job *job,
			     const struct alarm *alarm)
{
	const struct run *run = job->run;

	if (!(job->needs->bitflags & SPUR_JOB_EXPECTS_STEP) || run->step_count ||
	    run->awaits_prolog || step_waits_exist(cluster, job->id))
		return FOREVER;
	return MAX(run->start_time, cluster->start_time) + PERMIT_LIFE_S;
}

static void cancel_unclaimed(struct cluster *cluster, struct job *job, const struct alarm *alarm)
{
	job_end(cluster, job,
		&(struct ending){ JOB_CANCELLED, FAIL_INACTIVE_LIMIT, NO_VAL,
				  "its srun never began a step" });
}

static bool may_warn(const struct run *run, const struct alarm *alarm)
{
	return run->time_limit != INFINITE && !(run->warnings & alarm->warning);
}

static time_t signal_time(const struct cluster *cluster, const struct job *job,
			  const struct alarm *alarm)
{
	if (!GIVEN(job->details->warn_signal) || !may_warn(job->run, alarm))
		return FOREVER;
	/* However long the notice, the script has a moment in which to set its traps. */
	return MAX(job->run->start_time + 2,
		   run_limit_time(job->run) - GIVEN_OR(job->details->warn_time, DEFAULT_WARNING_S));
}

static void send_signal(struct cluster *cluster, struct job *job, const struct alarm *alarm)
{
	run_order(cluster, job, run_warning_order(job));
	job->run->warnings |= alarm->warning;
	job_changed(cluster, job);
}

static time_t mail_time(const struct cluster *cluster, const struct job *job,
			const struct alarm *alarm)
{
	if (!(GIVEN_OR(job->details->mail_type, 0) & alarm->mail) || !may_warn(job->run, alarm))
		return FOREVER;
	return run_limit_time(job->run) -
	       (time_t)job->run->time_limit * MINUTE_S * (100 - alarm->percent) / 100;
}

static void send_mail(struct cluster *cluster, struct job *job, const struct alarm *alarm)
{
	mailing_announce(cluster, job, alarm->mail);
	job->run->warnings |= alarm->warning;
	job_changed(cluster, job);
}

static time_t grace_end_time(const struct cluster *cluster, const struct job *job,
			     const struct alarm *alarm)
{
	return job_extras(job)->grace_end_time ? job->extras->grace_end_time : FOREVER;
}

static void end_grace(struct cluster *cluster, struct job *job, const struct alarm *alarm)
{
	preemption_end_grace(cluster, job);
}

/* Ending */

static time_t give_up_time(const struct cluster *cluster, const struct job *job,
			   const struct alarm *alarm)
{
	const struct config *config = cluster->config;

	if (config->completing_timeout_s == 0)
		return FOREVER;
	/* No node could report while the controller was away. */
	return MAX(job->run->stop_time, cluster->start_time) + config->kill_wait_s +
	       config->completing_timeout_s;
}

static void give_up_on_nodes(struct cluster *cluster, struct job *job, const struct alarm *alarm)
{
	AUTO(bitmap) silent = bitmap_new(cluster->host_count);

	for (uint32_t i = 0; i < job->run->shares.count; i++) {
		const struct hold *hold = entry_of(job)->holds->items[i];

		if (hold)
			bitmap_set(silent, hold->host->index, true);
		if (hold && hold->host->session)
			host_drain(cluster, hold->host, "Kill task failed", NO_VAL);
		run_release_share(cluster, job, i);
	}

	AUTO_FREE char *nodes = hosts_format(cluster, silent);

	free(EXCHANGE(job_edit_extras(job)->end_detail,
		      MUST(text_format("no completion reported by %s", nodes))));
	if (job->outcome == JOB_COMPLETE || job->outcome == JOB_FAILED) {
		job->outcome = JOB_FAILED;
		job->end_reason = FAIL_SYSTEM;
		job->run->status = job->run->status ? job->run->status : W_EXITCODE(1, 0);
	}
	job_settle(cluster, job);
}

/* Ended */

static time_t purge_time(const struct cluster *cluster, const struct job *job,
			 const struct alarm *alarm)
{
	const struct array *array = array_find(cluster, job->id);

	if (cluster->config->min_job_age_s == 0 || (array && array->members.count > 1))
		return FOREVER;
	return job->end_time + cluster->config->min_job_age_s;
}

static void purge(struct cluster *cluster, struct job *job, const struct alarm *alarm)
{
	job_purge(cluster, job);
}

#define IN(phase) (1 << PHASE_##phase)
static const struct alarm alarms[] = {
	{ IN(PENDING), begin_time, NULL },
	{ IN(PENDING), too_late_time, miss_deadline },
	{ IN(RUNNING), signal_time, send_signal, .warning = WARNED_BY_SIGNAL },
	{ IN(RUNNING), mail_time, send_mail, MAIL_JOB_TIME50, 50, WARNED_AT_50 },
	{ IN(RUNNING), mail_time, send_mail, MAIL_JOB_TIME80, 80, WARNED_AT_80 },
	{ IN(RUNNING), mail_time, send_mail, MAIL_JOB_TIME90, 90, WARNED_AT_90 },
	{ IN(RUNNING), timeout_time, time_out },
	{ IN(RUNNING) | IN(SUSPENDED), grace_end_time, end_grace },
	{ IN(RUNNING), unclaimed_time, cancel_unclaimed },
	{ IN(ENDING) | IN(REQUEUEING), give_up_time, give_up_on_nodes },
	{ IN(ENDED), purge_time, purge },
};

static time_t alarm_time(const struct cluster *cluster, const struct job *job,
			 const struct alarm *alarm)
{
	return alarm->phases & (1 << job->phase) ? alarm->when(cluster, job, alarm) : FOREVER;
}

static bool wakes_before(const void *a, const void *b)
{
	return entry_of(a)->wake_time < entry_of(b)->wake_time;
}

void job_timers_init(struct cluster *cluster)
{
	cluster->job_timers = HEAP_OF(struct job_entry, timer_place, wakes_before);
}

void job_timers_set(struct cluster *cluster, struct job *job)
{
	time_t first = FOREVER;

	ARRAY_FOREACH (alarm, alarms)
		first = MIN(first, alarm_time(cluster, job, alarm));
	entry_of(job)->wake_time = first;
	if (first == FOREVER)
		heap_remove(&cluster->job_timers, job);
	else
		heap_put(&cluster->job_timers, job);
}

/* Every ring sets the timer again. A begin time that has come needs only a refiling. */
static void wake(struct cluster *cluster, struct job *job)
{
	ARRAY_FOREACH (alarm, alarms) {
		if (alarm_time(cluster, job, alarm) <= cluster->now) {
			alarm->ring(cluster, job, alarm);
			return;
		}
	}
	job_refile(cluster, job);
}

void job_timers_run(struct cluster *cluster)
{
	for (int left = MOST_AT_ONCE; left > 0 && job_timers_next(cluster) <= cluster->now;
	     left--) {
		wake(cluster, heap_first(&cluster->job_timers));
		/* A job that took long to clear is due to be purged as soon as it has ended. */
		dependencies_spread_news(cluster);
	}
}

time_t job_timers_next(const struct cluster *cluster)
{
	const struct job_entry *first = heap_first(&cluster->job_timers);

	return first ? first->wake_time : FOREVER;
}
