#include "agent/watch.h"

#include <inttypes.h>
#include <signal.h>
#include <slurm/spur.h>
#include <stdio.h>
#include <sys/wait.h>

#include "agent/environment.h"
#include "agent/processes.h"
#include "base/times.h"
#include "rpc/conduit.h"

enum {
	/* A job that requeues itself needs this long for scontrol to hear the answer and exit. */
	REQUEUE_GRACE_MS = 100,
	FIRST_PAUSE_MS = 1,
	LONGEST_PAUSE_MS = 2048,
};

void watch_free(struct watch *watch)
{
	if (!watch)
		return;
	if (watch->kind->clear)
		watch->kind->clear(watch);
	meter_clear(&watch->meter);
	free(watch);
}

int watch_save(struct watch *watch, enum stage stage)
{
	watch->entry.stage = stage;
	return spool_write(watch->site->spool, watch->slot, &watch->entry);
}

void watch_note_fault(struct watch *watch, enum run_fault fault, const char *detail)
{
	watch->entry.fault = fault;
	watch->entry.status = W_EXITCODE(EXIT_FAILURE, 0);
	snprintf(watch->entry.detail, sizeof(watch->entry.detail), "%s", detail);
}

/* Chores */

void watch_plan(struct watch *watch, enum chore chore, uint64_t delay_ms)
{
	watch->due_us[chore] = time_after_ms(delay_ms);
	watch->pause_ms[chore] = FIRST_PAUSE_MS;
}

void watch_retry(struct watch *watch, enum chore chore)
{
	uint32_t pause_ms = watch->pause_ms[chore];

	watch_plan(watch, chore, pause_ms);
	watch->pause_ms[chore] = MIN(2 * pause_ms, LONGEST_PAUSE_MS);
}

static void sound_alarm(struct watch *watch)
{
	watch->kind->alarm(watch);
}

/* A process that waits in the kernel, as in vfork, never shows as stopped: give up in the end. */
static void freeze(struct watch *watch)
{
	if (!watch->sheltered && !cell_freeze(watch->cell) && !descendants_stop() &&
	    watch->pause_ms[CHORE_FREEZE] < LONGEST_PAUSE_MS)
		watch_retry(watch, CHORE_FREEZE);
}

static void thaw(struct watch *watch)
{
	watch->suspended = false;
	watch->due_us[CHORE_FREEZE] = 0;
	cell_thaw(watch->cell);
	descendants_continue();
}

static void terminate(struct watch *watch)
{
	thaw(watch);
	descendants_signal(SIGTERM);
	if (!watch->due_us[CHORE_KILL])
		watch_plan(watch, CHORE_KILL, watch->site->config->kill_wait_s * UINT64_C(1000));
}

static void kill_all(struct watch *watch)
{
	/* Stopped processes cannot fork faster than they are killed. */
	descendants_stop();
	descendants_signal(SIGKILL);
	cell_thaw(watch->cell);
	watch_retry(watch, CHORE_KILL);
}

static void plan_sample(struct watch *watch)
{
	uint64_t interval_s = watch->site->config->sample_interval_s;

	if (interval_s)
		watch_plan(watch, CHORE_SAMPLE, interval_s * 1000);
}

static void sample(struct watch *watch)
{
	meter_sample(&watch->meter);
	plan_sample(watch);
}

void watch_tick(struct watch *watch)
{
	static void (*const chores[CHORE_COUNT])(struct watch *) = {
		[CHORE_ALARM] = sound_alarm, [CHORE_FREEZE] = freeze, [CHORE_TERMINATE] = terminate,
		[CHORE_KILL] = kill_all,     [CHORE_SAMPLE] = sample,
	};
	uint64_t now_us = clock_monotonic_us();

	for (enum chore chore = 0; chore < CHORE_COUNT && !watch->over; chore++) {
		if (watch->due_us[chore] && watch->due_us[chore] <= now_us) {
			watch->due_us[chore] = 0;
			chores[chore](watch);
		}
	}
}

uint64_t watch_due_us(const struct watch *watch)
{
	uint64_t first_us = 0;

	ARRAY_FOREACH (due_us, watch->due_us)
		first_us = time_earlier(first_us, *due_us);
	return first_us;
}

/* Beginnings and exits */

void watch_settle_in(struct watch *watch)
{
	plan_sample(watch);
	if (watch->suspended)
		watch_plan(watch, CHORE_FREEZE, 0);
}

void watch_settle_up(struct watch *watch)
{
	watch->entry.usage = meter_read(&watch->meter);
	meter_clear(&watch->meter);
}

bool watch_note_oom(struct watch *watch, struct buffer *out)
{
	uint64_t kills = cell_oom_kills(watch->cell);

	if (kills == 0)
		return false;
	watch->entry.status = SPUR_STATUS_OOM;
	buffer_printf(out, "Detected %" PRIu64 " oom_kill event%s in StepId=%u.", kills,
		      kills == 1 ? "" : "s", watch->entry.run.job_id);
	if (watch->entry.step_id == SLURM_BATCH_SCRIPT)
		buffer_puts(out, "batch");
	else
		buffer_printf(out, "%u", watch->entry.step_id);
	buffer_puts(out, ". Some of the step tasks have been OOM Killed.");
	return true;
}

void watch_reap(struct watch *watch)
{
	bool reaped = false;
	struct rusage usage;
	pid_t child;
	int status;

	while ((child = wait4(-1, &status, WNOHANG | __WALL, &usage)) > 0) {
		reaped = true;
		meter_note_exit(&watch->meter, child, usage.ru_maxrss);
		if (watch->kind->exited)
			watch->kind->exited(watch, child, status);
	}
	if (child < 0 && reaped && watch->kind->emptied) {
		memset(watch->due_us, 0, sizeof(watch->due_us));
		/* Or the next process would freeze while the supervisor waits for it to start. */
		cell_thaw(watch->cell);
		watch->kind->emptied(watch);
	}
}

/* Orders and clients */

void watch_put_farewell(const struct watch *watch, struct buffer *out, const char *what,
			uint32_t cause)
{
	static const struct {
		uint32_t cause;
		const char *words;
	} causes[] = {
		{ JOB_TIMEOUT, " DUE TO TIME LIMIT" },
		{ JOB_DEADLINE, " DUE TO TIME LIMIT" },
		{ JOB_PREEMPTED, " DUE TO PREEMPTION" },
		{ JOB_REQUEUE, " DUE TO JOB REQUEUE" },
		{ JOB_NODE_FAIL, " DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS" },
	};
	char when[32];
	struct tm local;

	strftime(when, sizeof(when), "%FT%T", localtime_r(&(time_t){ time(NULL) }, &local));
	buffer_printf(out, "*** %s ON %s CANCELLED AT %s", what, watch->site->node->name, when);
	ARRAY_FOREACH (row, causes)
		if (row->cause == cause)
			buffer_puts(out, row->words);
	buffer_puts(out, " ***");
}

void watch_terminate(struct watch *watch, uint32_t cause)
{
	watch_plan(watch, CHORE_TERMINATE, cause == JOB_REQUEUE ? REQUEUE_GRACE_MS : 0);
}

static void change_pace(struct watch *watch, bool suspended)
{
	if (watch->stopping || EXCHANGE(watch->suspended, suspended) == suspended)
		return;
	if (suspended)
		watch_plan(watch, CHORE_FREEZE, 0);
	else
		thaw(watch);
}

void watch_obey(struct watch *watch, const struct order *order)
{
	if (order->kind == ORDER_SUSPEND || order->kind == ORDER_RESUME)
		change_pace(watch, order->kind == ORDER_SUSPEND);
	else if (order->kind == ORDER_STOP && EXCHANGE(watch->stopping, true))
		return;
	else if (watch->kind->obey)
		watch->kind->obey(watch, order);
}

/* One try is all that a client gets, and the socket has room for some 50,000 processes. */
static void answer_inspection(struct watch *watch, int fd)
{
	SCOPED(conduit) client = CONDUIT_ON(fd);
	SCOPED(numbers) pids = descendants_list();
	struct usage usage = watch->meter.tasks.count ? meter_sample(&watch->meter) :
							watch->entry.usage;

	conduit_send(&client, &msg_step_inspected, &(struct inspection){ &usage, pids });
}

void watch_receive(struct watch *watch, int fd, enum permit_purpose purpose)
{
	if (purpose == PERMIT_INSPECT)
		answer_inspection(watch, fd);
	else if (purpose == PERMIT_ATTACH && watch->kind->attach)
		watch->kind->attach(watch, fd);
	else
		close(fd);
}

/* Strays */

static void kill_strays(struct watch *watch)
{
	const struct spool_entry *entry = &watch->entry;
	SCOPED(buffer) mark = { 0 };

	mark_put(&mark, watch->site->spool, entry);

	struct trail trail = { MUST(mark.data), entry->user_id, entry->leader,
			       entry->leader_birth_ticks };

	containment_evict(watch->site->containment, entry);
	watch->over = strays_kill(&trail) == 0;
	watch_retry(watch, CHORE_ALARM);
}

struct watch *stray_watch_begin(const struct watch *base)
{
	static const struct watch_kind kind = { .alarm = kill_strays };
	struct watch *watch = MUST_NEW(struct watch);

	*watch = *base;
	watch->kind = &kind;
	watch_note_fault(watch, FAULT_LOST, "its supervisor died");
	watch_plan(watch, CHORE_ALARM, 0);
	return watch;
}
