#include "agent/watch.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "agent/batch.h"
#include "agent/processes.h"
#include "base/log.h"
#include "base/text.h"
#include "base/times.h"

enum {
	LOGIN_LIMIT_S = 120,
	/* A job that requeues itself needs this long for scontrol to hear the answer and exit. */
	REQUEUE_GRACE_MS = 100,
	FIRST_PAUSE_MS = 1,
	LONGEST_PAUSE_MS = 2048,
};

/* What a watch waits to do. Several may be due, each at its own time. */
enum chore {
	CHORE_END_LOGIN,
	CHORE_FREEZE,
	CHORE_TERMINATE,
	CHORE_KILL,
	CHORE_KILL_STRAYS,
	CHORE_COUNT,
};

struct watch {
	const struct site *site;
	uint32_t slot;
	struct spool_entry entry;
	struct batch *batch; /* NULL if there are only strays */

	pid_t leader; /* 0 once it has been reaped */
	int errors;   /* the job's error stream, or -1 */
	bool in_login, suspended, stopping, over;

	uint64_t due_us[CHORE_COUNT];	/* 0 for never */
	uint32_t pause_ms[CHORE_COUNT]; /* before a chore is tried again */
};

static void plan_chore(struct watch *watch, enum chore chore, uint64_t delay_ms)
{
	watch->due_us[chore] = clock_monotonic_us() + delay_ms * 1000;
	watch->pause_ms[chore] = FIRST_PAUSE_MS;
}

static void retry_chore(struct watch *watch, enum chore chore)
{
	uint32_t pause_ms = watch->pause_ms[chore];

	plan_chore(watch, chore, pause_ms);
	watch->pause_ms[chore] = MIN(2 * pause_ms, LONGEST_PAUSE_MS);
}

static void note_fault(struct watch *watch, enum run_fault fault, const char *detail)
{
	watch->entry.fault = fault;
	watch->entry.status = W_EXITCODE(EXIT_FAILURE, 0);
	snprintf(watch->entry.detail, sizeof(watch->entry.detail), "%s", detail);
}

static void start_process(struct watch *watch)
{
	struct spawn_plan plan = { watch->site->spool, watch->slot, .entry = &watch->entry };
	struct spawned spawned;

	watch->in_login = batch_plan_next(watch->batch, &plan) == BATCH_LOGIN;
	spawn(&plan, &spawned);
	watch->leader = spawned.pid;
	watch->errors = spawned.errors;
	watch->over = !spawned.pid;
	if (spawned.fault != FAULT_NONE)
		note_fault(watch, spawned.fault, spawned.why.text);

	watch->entry.stage = STAGE_RUNNING;
	spool_write(watch->site->spool, watch->slot, &watch->entry);
	if (watch->in_login)
		plan_chore(watch, CHORE_END_LOGIN, LOGIN_LIMIT_S * 1000);
	else
		batch_release_launch(watch->batch);
}

struct watch *watch_begin(const struct site *site, uint64_t supervisor_id,
			  struct assignment *assignment)
{
	struct watch *watch = MUST_NEW(struct watch);
	enum run_fault fault = FAULT_OF_NODE;
	struct error err;

	*watch = (struct watch){ site, assignment->slot, .errors = -1 };
	if (spool_read(site->spool, watch->slot, &watch->entry) < 0) {
		error_errno(&err, "cannot read the spool %s", site->spool->path);
	} else if (!assignment->launch) {
		note_fault(watch, FAULT_LOST, "its supervisor died");
		plan_chore(watch, CHORE_KILL_STRAYS, 0);
		return watch;
	} else if ((watch->batch = batch_prepare(site, supervisor_id, TAKE(assignment->launch),
						 &fault, &err))) {
		start_process(watch);
		return watch;
	}
	note_fault(watch, fault, err.text);
	watch->over = true;
	return watch;
}

void watch_free(struct watch *watch)
{
	if (!watch)
		return;
	cleanup_descriptor(&watch->errors);
	batch_free(watch->batch);
	free(watch);
}

/* Chores */

static void end_login(struct watch *watch)
{
	if (watch->suspended) {
		plan_chore(watch, CHORE_END_LOGIN, LOGIN_LIMIT_S * 1000);
		return;
	}
	note_fault(watch, FAULT_OF_JOB, "the user's login shell did not finish in time");
	plan_chore(watch, CHORE_KILL, 0);
}

/* A process that waits in the kernel, as in vfork, never shows as stopped: give up in the end. */
static void freeze(struct watch *watch)
{
	if (!descendants_stop() && watch->pause_ms[CHORE_FREEZE] < LONGEST_PAUSE_MS)
		retry_chore(watch, CHORE_FREEZE);
}

static void thaw(struct watch *watch)
{
	watch->suspended = false;
	watch->due_us[CHORE_FREEZE] = 0;
	descendants_continue();
}

static void terminate(struct watch *watch)
{
	thaw(watch);
	descendants_signal(SIGTERM);
	if (watch->leader)
		plan_chore(watch, CHORE_KILL, watch->site->config->kill_wait_s * UINT64_C(1000));
}

static void kill_all(struct watch *watch)
{
	/* Stopped processes cannot fork faster than they are killed. */
	descendants_stop();
	descendants_signal(SIGKILL);
	retry_chore(watch, CHORE_KILL);
}

static void kill_strays(struct watch *watch)
{
	const struct spool_entry *entry = &watch->entry;
	AUTO_FREE char *mark = batch_mark(watch->site, entry->run);
	struct trail trail = { mark, entry->user_id, entry->leader, entry->leader_birth_ticks };

	watch->over = strays_kill(&trail) == 0;
	retry_chore(watch, CHORE_KILL_STRAYS);
}

void watch_tick(struct watch *watch)
{
	static void (*const chores[CHORE_COUNT])(struct watch *) = {
		[CHORE_END_LOGIN] = end_login,	   [CHORE_FREEZE] = freeze,
		[CHORE_TERMINATE] = terminate,	   [CHORE_KILL] = kill_all,
		[CHORE_KILL_STRAYS] = kill_strays,
	};
	uint64_t now_us = clock_monotonic_us();

	for (enum chore chore = 0; chore < CHORE_COUNT && !watch->over; chore++) {
		if (watch->due_us[chore] && watch->due_us[chore] <= now_us) {
			watch->due_us[chore] = 0;
			chores[chore](watch);
		}
	}
}

int watch_timeout_ms(const struct watch *watch)
{
	uint64_t now_us = clock_monotonic_us(), first_us = UINT64_MAX;

	ARRAY_FOREACH (due_us, watch->due_us)
		if (*due_us)
			first_us = MIN(first_us, MAX(*due_us, now_us));
	return first_us == UINT64_MAX ? -1 : (int)MIN(howmany(first_us - now_us, 1000), INT_MAX);
}

/* Exits */

static void on_all_gone(struct watch *watch)
{
	memset(watch->due_us, 0, sizeof(watch->due_us));
	watch->over = !watch->in_login || watch->stopping || watch->entry.fault != FAULT_NONE;
	if (watch->over)
		return;
	start_process(watch);
	if (watch->suspended)
		plan_chore(watch, CHORE_FREEZE, 0);
}

void watch_reap(struct watch *watch)
{
	bool leader_exited = false;
	pid_t child;
	int status;

	while ((child = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
		if (child != watch->leader)
			continue;
		watch->leader = 0;
		leader_exited = true;
		if (watch->entry.fault == FAULT_NONE)
			watch->entry.status = status;
	}
	if (child < 0 && watch->batch)
		on_all_gone(watch);
	else if (leader_exited)
		plan_chore(watch, CHORE_KILL, 0);
}

bool watch_is_over(const struct watch *watch)
{
	return watch->over;
}

int watch_record_end(struct watch *watch, struct run_end *end)
{
	struct spool_entry *entry = &watch->entry;

	/* On a network file system, this is what makes the output visible to other hosts. */
	cleanup_descriptor(&(int){ TAKE_FD(watch->errors) });
	entry->stage = STAGE_ENDED;
	*end = (struct run_end){ entry->run, entry->status, entry->fault,
				 *entry->detail ? entry->detail : NULL };
	return spool_write(watch->site->spool, watch->slot, entry);
}

/* Orders */

static void tell_job(const struct watch *watch, const char *text)
{
	spawn_log_writer(batch_credentials(watch->batch), watch->errors, text);
}

static const char *cause_in_words(uint32_t cause)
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

	ARRAY_FOREACH (row, causes)
		if (row->cause == cause)
			return row->words;
	return "";
}

static void stop(struct watch *watch, uint32_t cause)
{
	SCOPED(buffer) line = { 0 };
	char when[32];
	struct tm local;

	strftime(when, sizeof(when), "%FT%T", localtime_r(&(time_t){ time(NULL) }, &local));
	buffer_printf(&line, "*** JOB %u ON %s CANCELLED AT %s%s ***", watch->entry.run.job_id,
		      watch->site->node->name, when, cause_in_words(cause));
	tell_job(watch, buffer_text(&line));
	watch->due_us[CHORE_END_LOGIN] = 0;
	plan_chore(watch, CHORE_TERMINATE, cause == JOB_REQUEUE ? REQUEUE_GRACE_MS : 0);
}

/* Without either flag, a signal is for the job's steps, and the script is not one of those. */
static void send_signal(const struct watch *watch, const struct order *order)
{
	if (order->flags & KILL_FULL_JOB)
		descendants_signal((int)order->signal);
	else if (order->flags & KILL_JOB_BATCH)
		kill(watch->leader, (int)order->signal);
}

void watch_obey(struct watch *watch, const struct order *order)
{
	if (order->kind == ORDER_STOP && EXCHANGE(watch->stopping, true))
		return;
	if (order->kind == ORDER_SUSPEND || order->kind == ORDER_RESUME) {
		bool wanted = order->kind == ORDER_SUSPEND;

		if (watch->stopping || EXCHANGE(watch->suspended, wanted) == wanted)
			return;
	}
	if (!watch->leader)
		return;

	switch (order->kind) {
	case ORDER_SIGNAL:
		send_signal(watch, order);
		break;
	case ORDER_SUSPEND:
		plan_chore(watch, CHORE_FREEZE, 0);
		break;
	case ORDER_RESUME:
		thaw(watch);
		break;
	case ORDER_NOTIFY:
		tell_job(watch, text_or(order->text, ""));
		break;
	case ORDER_STOP:
		stop(watch, order->cause);
		break;
	default:
		log_error("job %u: an order of kind %u is unknown to its supervisor",
			  order->run.job_id, order->kind);
	}
}
