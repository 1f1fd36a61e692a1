/* The watch over a run's own processes on a node: Prolog, the batch script and Epilog, in turn. */
#include <signal.h>
#include <slurm/spur.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "agent/batch.h"
#include "agent/plugins.h"
#include "agent/processes.h"
#include "agent/watch.h"
#include "base/log.h"
#include "base/text.h"

enum { LOGIN_LIMIT_S = 120 };

struct run_watch {
	struct watch watch;
	struct batch *batch;
	enum batch_process phase;
	pid_t leader; /* the phase's process; 0 once it has been reaped */
	int errors;   /* the job's error stream, or -1 */
	bool has_script, script_began;
	bool waiting; /* with no process, for an order */
	bool holding; /* with no script, a container for the steps */
	bool steps_gone;
	bool plugins_run; /* around the script */
};

static struct run_watch *run_of(struct watch *watch)
{
	return CONTAINER_OF(watch, struct run_watch, watch);
}

static void report_progress(struct watch *watch, enum progress progress)
{
	if (EXCHANGE(watch->entry.progress, progress) == progress)
		return;
	watch->news = true;
	watch_save(watch, STAGE_RUNNING);
}

static bool tell_job(const struct run_watch *run, const char *text)
{
	return spawn_log_writer(batch_credentials(run->batch), run->errors, text);
}

/* Starting */

static bool is_hook(enum batch_process phase)
{
	return phase == BATCH_PROLOG || phase == BATCH_EPILOG;
}

static uint64_t time_limit_s(const struct run_watch *run)
{
	const struct hook_settings *hooks = &run->watch.site->config->hooks;
	const uint32_t limits_s[BATCH_PROCESS_COUNT] = {
		[BATCH_PROLOG] = hooks->prolog_timeout_s ?: hooks->timeout_s,
		[BATCH_LOGIN] = LOGIN_LIMIT_S,
		[BATCH_TASK_EPILOG] =
			run->watch.stopping ? run->watch.site->config->kill_wait_s + 1 : 0,
		[BATCH_EPILOG] = hooks->epilog_timeout_s ?: hooks->timeout_s,
	};

	return limits_s[run->phase];
}

static void note_hook_failure(struct run_watch *run, const char *how)
{
	struct watch *watch = &run->watch;
	bool before = run->phase == BATCH_PROLOG;

	log_error("job %u: %s failed: %s", watch->entry.run.job_id, before ? "Prolog" : "Epilog",
		  how);
	if (before)
		watch_note_fault(watch, FAULT_OF_PROLOG, "Prolog error");
	else
		watch->entry.epilog_failed = true;
}

/* A daemon that a hook starts is the site's business, so it must not become our child. */
static void shelter(struct watch *watch, bool sheltered)
{
	if (EXCHANGE(watch->sheltered, sheltered) != sheltered)
		prctl(PR_SET_CHILD_SUBREAPER, !sheltered);
}

static void start_hook(struct run_watch *run, const struct spawn_plan *plan)
{
	struct spawned spawned;

	watch_save(&run->watch, STAGE_RUNNING);
	spawn(plan, &spawned);
	run->leader = spawned.pid;
	if (!spawned.pid && is_hook(run->phase))
		note_hook_failure(run, spawned.why.text);
}

static void start_own(struct run_watch *run, struct spawn_plan *plan)
{
	struct watch *watch = &run->watch;
	struct spawned spawned;

	plan->spool = watch->site->spool;
	plan->slot = watch->slot;
	plan->entry = &watch->entry;
	if (run->phase == BATCH_SCRIPT)
		meter_start(&watch->meter, 0);
	if (plan->capsule)
		capsule_start(watch->capsule, &plan->credentials, watch->cell);
	spawn(plan, &spawned);
	run->leader = spawned.pid;
	run->errors = spawned.errors;
	if (spawned.fault != FAULT_NONE)
		watch_note_fault(watch, spawned.fault, spawned.why.text);
	watch_save(watch, STAGE_RUNNING);
	watch_settle_in(watch);
	if (run->phase == BATCH_SCRIPT && spawned.fault == FAULT_NONE) {
		run->script_began = true;
		meter_add_task(&watch->meter, spawned.pid, 0);
		batch_shrink(run->batch);
	}
}

static bool begin_plugins(struct run_watch *run, const struct spawn_plan *plan)
{
	struct error err;

	run->plugins_run = plugins_begin(plan->subject, plan->argv, plan->envp, &err) == 0;
	if (!run->plugins_run)
		watch_note_fault(&run->watch, FAULT_OF_NODE, err.text);
	return run->plugins_run;
}

/* Returns whether a process has been started to tell the job what they said. */
static bool end_plugins(struct run_watch *run)
{
	if (!TAKE(run->plugins_run))
		return false;
	plugins_end();

	SCOPED(buffer) news = plugins_take_news();

	if (!spawn_writer(batch_credentials(run->batch), run->errors, buffer_span(&news)))
		return false;
	watch_plan(&run->watch, CHORE_KILL, 0);
	return true;
}

static bool is_wanted(const struct run_watch *run)
{
	const struct watch *watch = &run->watch;

	if (run->phase == BATCH_EPILOG)
		return !watch->entry.epilog_failed;
	if (run->phase == BATCH_TASK_EPILOG)
		return run->script_began;
	return !watch->stopping && watch->entry.fault == FAULT_NONE;
}

/* Returns whether the phase now has a process. */
static bool start_next(struct run_watch *run)
{
	struct spawn_plan plan = { .cell = is_hook(run->phase) ? NULL : run->watch.cell,
				   .capsule = run->phase == BATCH_SCRIPT ? run->watch.capsule :
									   NULL };

	if (!is_wanted(run) || !batch_plan_next(run->batch, run->phase, &plan))
		return false;
	if (plan.plugins == PLUGINS_FOR_TASK && !begin_plugins(run, &plan))
		return false;
	shelter(&run->watch, is_hook(run->phase));
	if (run->phase == BATCH_LOGIN || run->phase == BATCH_SCRIPT)
		start_own(run, &plan);
	else
		start_hook(run, &plan);
	if (run->leader && time_limit_s(run))
		watch_plan(&run->watch, CHORE_ALARM, time_limit_s(run) * 1000);
	return run->leader;
}

static void hold_container(struct run_watch *run)
{
	struct watch *watch = &run->watch;

	shelter(watch, false);
	run->holding = capsule_start(watch->capsule, batch_credentials(run->batch), watch->cell);
	if (run->holding && watch->suspended)
		watch_plan(watch, CHORE_FREEZE, 0);
}

/* Returns whether the phase must wait for an order. */
static bool approach_phase(struct run_watch *run)
{
	struct watch *watch = &run->watch;

	if (run->phase == BATCH_LOGIN && is_wanted(run)) {
		report_progress(watch, PROGRESS_READY);
		if (!run->has_script && watch->capsule)
			hold_container(run);
		return !run->has_script;
	}
	if (run->phase != BATCH_EPILOG)
		return false;
	/* On a network file system, this is what makes the output visible to other hosts. */
	cleanup_descriptor(&(int){ TAKE_FD(run->errors) });
	if (watch->site->config->hooks.epilog.count == 0 && !batch_has_plugins(run->batch))
		return false;
	report_progress(watch, PROGRESS_CLEARING);
	return !run->steps_gone;
}

/* Returns whether a process has been started to tell the job. */
static bool tell_of_oom(struct run_watch *run)
{
	SCOPED(buffer) line = { 0 };

	if (run->watch.entry.status == SPUR_STATUS_OOM || !watch_note_oom(&run->watch, &line))
		return false;
	watch_plan(&run->watch, CHORE_KILL, 0);
	return tell_job(run, buffer_text(&line));
}

/* For when there is no process. */
static void advance(struct watch *watch)
{
	struct run_watch *run = run_of(watch);

	run->holding = false;
	/* The process that writes this is reaped in its turn, which brings us back. */
	if (run->phase == BATCH_SCRIPT && (tell_of_oom(run) || end_plugins(run)))
		return;
	if (run->phase == BATCH_SCRIPT)
		watch_settle_up(watch);
	for (; run->phase < BATCH_PROCESS_COUNT; run->phase++)
		if ((run->waiting = approach_phase(run)) || start_next(run))
			return;
	watch->over = true;
}

/* Events */

static void on_exited(struct watch *watch, pid_t child, int status)
{
	struct run_watch *run = run_of(watch);
	char how[40];

	if (child != run->leader)
		return;
	run->leader = 0;
	/* Steps that are being stopped need the script's container until KillWait is up. */
	if (!watch->capsule || !watch->stopping || run->phase != BATCH_SCRIPT)
		watch_plan(watch, CHORE_KILL, 0);
	if (run->plugins_run)
		plugins_note_exit(0, status);
	if (is_hook(run->phase))
		kill(-child, SIGKILL);
	if (is_hook(run->phase) && status != 0) {
		snprintf(how, sizeof(how), "status=%d:%d", WEXITSTATUS(status), WTERMSIG(status));
		note_hook_failure(run, how);
	}
	if ((run->phase == BATCH_LOGIN || run->phase == BATCH_SCRIPT) &&
	    watch->entry.fault == FAULT_NONE)
		watch->entry.status = status;
}

static void on_overdue(struct watch *watch)
{
	struct run_watch *run = run_of(watch);

	if (run->phase == BATCH_LOGIN && watch->suspended) {
		watch_plan(watch, CHORE_ALARM, LOGIN_LIMIT_S * 1000);
		return;
	}
	if (run->phase == BATCH_LOGIN)
		watch_note_fault(watch, FAULT_OF_JOB,
				 "the user's login shell did not finish in time");
	watch_plan(watch, CHORE_KILL, 0);
}

static void stop(struct run_watch *run, uint32_t cause)
{
	AUTO_FREE char *what = MUST(text_format("JOB %u", run->watch.entry.run.job_id));
	SCOPED(buffer) line = { 0 };

	watch_put_farewell(&run->watch, &line, what, cause);
	tell_job(run, buffer_text(&line));
	run->watch.due_us[CHORE_ALARM] = 0;
	watch_terminate(&run->watch, cause);
}

/* Without either flag, a signal is for the job's steps, and the script is not one of those. */
static void send_signal(const struct run_watch *run, const struct order *order)
{
	if (order->flags & KILL_FULL_JOB)
		descendants_signal((int)order->signal);
	else if (order->flags & KILL_JOB_BATCH)
		kill(run->leader, (int)order->signal);
}

/* Prolog and Epilog are left to finish, whatever becomes of the job. */
static void obey(struct watch *watch, const struct order *order)
{
	struct run_watch *run = run_of(watch);

	run->steps_gone |= order->kind == ORDER_PROCEED;
	if (run->holding && order->kind == ORDER_STOP)
		watch_terminate(watch, order->cause);
	else if (run->waiting && !run->holding)
		advance(watch);
	else if (!run->leader || is_hook(run->phase))
		return;
	else if (order->kind == ORDER_STOP)
		stop(run, order->cause);
	else if (order->kind == ORDER_SIGNAL)
		send_signal(run, order);
	else if (order->kind == ORDER_NOTIFY)
		tell_job(run, text_or(order->text, ""));
}

static void clear(struct watch *watch)
{
	shelter(watch, false);
	batch_free(run_of(watch)->batch);
}

struct watch *run_watch_begin(const struct watch *base, struct launch *launch)
{
	static const struct watch_kind kind = {
		.exited = on_exited,
		.emptied = advance,
		.obey = obey,
		.alarm = on_overdue,
		.clear = clear,
	};
	struct run_watch *run = MUST_NEW(struct run_watch);
	struct watch *watch = &run->watch;
	enum run_fault fault;
	struct error err;

	*run = (struct run_watch){ *base, .errors = -1, .has_script = launch_has_script(launch) };
	watch->kind = &kind;
	run->batch = batch_prepare(watch->site, &watch->entry, launch, &fault, &err);
	if (!run->batch ||
	    ((run->has_script || launch_has_capsule(launch)) &&
	     cell_open_for_script(&watch->cell, watch->site, &watch->entry, launch, &err) < 0)) {
		watch_note_fault(watch, fault, err.text);
		watch->over = true;
		return watch;
	}
	watch->capsule = capsule_for_run(watch->site, &watch->entry, launch);
	if (!run->has_script)
		watch_save(watch, STAGE_RUNNING);
	advance(watch);
	return watch;
}
