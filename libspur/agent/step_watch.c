/* The watch over the tasks of a step on one node. */
#include <fcntl.h>
#include <signal.h>
#include <slurm/spur.h>
#include <sys/wait.h>

#include "agent/mpi.h"
#include "agent/plugins.h"
#include "agent/pmi.h"
#include "agent/processes.h"
#include "agent/relay.h"
#include "agent/task.h"
#include "agent/watch.h"
#include "base/text.h"

enum {
	SCRIBE_GRACE_MS = 1000,
	/* How long a step that was stopped waits for its clients to read its last output. */
	LAST_WORDS_MS = 2000,
};

struct task {
	pid_t pid; /* its own, then each epilog's; 0 at the end */
	uint32_t status;
	uint8_t epilogs_begun;
	bool exited;
};

struct step_watch {
	struct watch watch;
	struct permit *permit;
	struct task_spec *spec;
	struct task_setting setting;
	const struct numbers *ranks;
	struct task *tasks; /* one for each rank */
	uint32_t tasks_left;
	struct task_news exits; /* alike, and not yet told */
	bool finished;		/* only the clients' reading is awaited */

	struct audience *audience;
	struct relay *relay;
	struct pmi *pmi; /* or NULL */
	struct mpi *mpi; /* or NULL */
};

static struct step_watch *step_of(struct watch *watch)
{
	return CONTAINER_OF(watch, struct step_watch, watch);
}

static void say(struct step_watch *step, const char *text)
{
	SCOPED(buffer) line = { 0 };

	buffer_puts(&line, JOB_LOG_PREFIX);
	text_put_escaped(&line, text);
	buffer_putc(&line, '\n');
	audience_show(step->audience, step->ranks->items[0], STDERR_FILENO, buffer_span(&line));
}

static void relay_plugins(struct step_watch *step)
{
	SCOPED(buffer) news = plugins_take_news();

	if (news.size)
		audience_show(step->audience, step->ranks->items[0], STDERR_FILENO,
			      buffer_span(&news));
}

/* Exits */

static void tell_exits(struct step_watch *step)
{
	if (step->exits.ranks.count)
		audience_tell(step->audience, &msg_tasks_exited, &step->exits);
	task_news_clear(&step->exits);
}

static void end_task(struct step_watch *step, struct task *task)
{
	uint32_t local_id = task - step->tasks;

	relay_drain(step->relay, local_id);
	if (step->setting.has_plugins)
		plugins_note_exit(local_id, (int)task->status);
	if (step->exits.status != task->status)
		tell_exits(step);
	step->exits.status = task->status;
	must_succeed(numbers_add(&step->exits.ranks, step->ranks->items[local_id]));
	step->watch.entry.status = status_worse(step->watch.entry.status, task->status);
	if (step->mpi && !step->watch.stopping)
		mpi_note_exit(step->mpi, step->ranks->items[local_id], task->status);
	task->pid = 0;
	if (--step->tasks_left > 0)
		return;
	capsule_dismiss(step->watch.capsule);
	watch_plan(&step->watch, CHORE_KILL, tasks_have_scribes(step->spec) ? SCRIBE_GRACE_MS : 0);
}

/* Returns whether one has begun. */
static bool begin_epilog(struct step_watch *step, struct task *task)
{
	struct watch *watch = &step->watch;
	const char *epilogs[] = { step->spec->epilog, watch->site->config->hooks.task_epilog };

	while (task->epilogs_begun < ARRAY_SIZE(epilogs)) {
		const char *epilog = epilogs[task->epilogs_begun++];

		if (!epilog ||
		    (task->pid = task_start_epilog(&step->setting, task - step->tasks, epilog)) < 0)
			continue;
		if (watch->stopping)
			watch_plan(watch, CHORE_KILL,
				   (watch->site->config->kill_wait_s + 1) * UINT64_C(1000));
		return true;
	}
	return false;
}

static void on_exited(struct watch *watch, pid_t child, int status)
{
	struct step_watch *step = step_of(watch);

	for (struct task *task = step->tasks; task < step->tasks + step->ranks->count; task++) {
		if (task->pid != child)
			continue;
		if (!EXCHANGE(task->exited, true))
			task->status = status && cell_oom_kills(watch->cell) ? SPUR_STATUS_OOM :
									       status;
		if (!begin_epilog(step, task))
			end_task(step, task);
	}
}

static void on_emptied(struct watch *watch)
{
	struct step_watch *step = step_of(watch);
	SCOPED(buffer) line = { 0 };

	for (uint32_t i = 0; i < step->ranks->count; i++)
		relay_drain(step->relay, i);
	if (watch_note_oom(watch, &line))
		say(step, buffer_text(&line));
	tell_exits(step);
	watch_settle_up(watch);
	if (step->mpi)
		mpi_stop(step->mpi);
	if (step->setting.has_plugins)
		plugins_end();
	relay_plugins(step);

	struct run_end end = spool_entry_end(&watch->entry);

	audience_tell(step->audience, &msg_step_ended, &end);
	step->finished = true;
	if (watch->stopping)
		watch_plan(watch, CHORE_ALARM, LAST_WORDS_MS);
}

static void give_up(struct watch *watch)
{
	watch->over = true;
}

/* Orders */

static void announce_stop(struct step_watch *step, uint32_t cause)
{
	AUTO_FREE char *what =
		MUST(text_format("STEP %u.%u", step->permit->step->job_id, step->permit->step->id));
	SCOPED(buffer) line = { 0 };

	step->watch.entry.cause = cause;
	audience_tell(step->audience, &msg_order,
		      &(struct order){ .kind = ORDER_STOP, .cause = cause });
	watch_put_farewell(&step->watch, &line, what, cause);
	if (step->setting.part == 0)
		say(step, buffer_text(&line));
}

static void stop(struct step_watch *step, const struct order *order)
{
	if (step->finished) {
		watch_plan(&step->watch, CHORE_ALARM, LAST_WORDS_MS);
		return;
	}
	announce_stop(step, order->cause);
	watch_terminate(&step->watch, order->cause);
}

static void send_signal(struct step_watch *step, const struct order *order)
{
	if (order->signal != SIGKILL) {
		descendants_signal((int)order->signal);
		return;
	}
	if (!EXCHANGE(step->watch.stopping, true) && !step->finished)
		announce_stop(step, order->cause ?: JOB_CANCELLED);
	watch_plan(&step->watch, step->finished ? CHORE_ALARM : CHORE_KILL, 0);
}

static void obey(struct watch *watch, const struct order *order)
{
	struct step_watch *step = step_of(watch);

	if (order->kind == ORDER_STOP)
		stop(step, order);
	else if (order->kind == ORDER_SIGNAL && !(order->flags & KILL_JOB_BATCH))
		send_signal(step, order);
	else if (order->kind == ORDER_NOTIFY && step->setting.part == 0 && !step->finished)
		say(step, text_or(order->text, ""));
}

/* Clients */

static int hear_order(struct step_watch *step, const struct frame *frame, struct error *err)
{
	SCOPED(order) order = order_unset();

	if (frame_decode(frame, &order_record, &order, err) < 0)
		return -1;
	order.flags = 0;
	order.cause = order.cause == JOB_FAILED ? JOB_FAILED : JOB_CANCELLED;
	/* Its user may not undo a suspension. */
	if (order.kind == ORDER_STOP ||
	    (order.kind == ORDER_SIGNAL && (order.signal != SIGCONT || !step->watch.suspended)))
		watch_obey(&step->watch, &order);
	return 0;
}

static int on_frame(void *owner, const struct frame *frame, bool from_launcher, struct error *err)
{
	struct step_watch *step = owner;
	SCOPED(chunk) chunk = chunk_unset();
	struct window window = { 0 };

	if (frame->id == msg_order.id)
		return hear_order(step, frame, err);
	if (frame->id == msg_resize.id ? frame_decode(frame, &window_record, &window, err) < 0 :
					 frame_decode(frame, &chunk_record, &chunk, err) < 0)
		return -1;
	if (frame->id == msg_resize.id)
		relay_resize(step->relay, &window);
	else if (frame->id == msg_task_input.id && chunk.bytes.size <= STREAM_CHUNK_SIZE)
		relay_feed(step->relay, &chunk);
	else if (frame->id == msg_output_closed.id && from_launcher)
		relay_close_output(step->relay, chunk.stream);
	else if (frame->id == msg_fence.id && from_launcher && step->pmi)
		pmi_learn(step->pmi, buffer_span(&chunk.bytes));
	else if (frame->id == msg_mpi_mail.id && from_launcher && step->mpi)
		return mpi_deliver(step->mpi, &chunk, err);
	else
		return error_set(err, EPROTO, "it sent message %u out of place", frame->id);
	return 0;
}

static void on_launcher_gone(void *owner)
{
	struct step_watch *step = owner;

	watch_obey(&step->watch, &(struct order){ .kind = ORDER_STOP, .cause = JOB_CANCELLED });
}

static void admit(struct watch *watch, int fd)
{
	struct step_watch *step = step_of(watch);
	SCOPED(numbers) pids = { 0 };

	if (step->finished) {
		close(fd);
		return;
	}
	for (const struct task *task = step->tasks; task < step->tasks + step->ranks->count; task++)
		must_succeed(numbers_add(&pids, task->exited ? 0 : task->pid));
	audience_admit(step->audience, fd,
		       &(struct task_news){ *step->ranks, pids, watch->site->config->kill_wait_s,
					    .has_terminal = step->spec->terminal });
}

static void on_fenced(void *owner, struct span pairs)
{
	struct step_watch *step = owner;

	audience_tell_launcher(step->audience, &msg_fence,
			       &(struct chunk){ .bytes = { (char *)pairs.data, pairs.size } });
}

static void on_aborted(void *owner, uint32_t rank, int exit_code)
{
	struct step_watch *step = owner;

	audience_tell_launcher(
		step->audience, &msg_tasks_aborted,
		&(struct task_news){ .ranks = { &rank, 1 }, .status = W_EXITCODE(exit_code, 0) });
}

static void gather(struct watch *watch, struct poller *poller)
{
	struct step_watch *step = step_of(watch);

	relay_plugins(step);
	tell_exits(step);
	if (step->pmi && !step->finished)
		pmi_gather(step->pmi, poller);
	if (step->mpi)
		mpi_gather(step->mpi, poller);
	if (!step->finished)
		relay_gather(step->relay, poller);
	audience_gather(step->audience, poller);
	watch->over = step->finished && audience_backlog(step->audience) == 0;
}

/* Beginning and ending */

static int start_task(struct step_watch *step, uint32_t local_id, struct error *err)
{
	struct task_outfit outfit = { .local_id = local_id };
	pid_t pid = -1;

	cell_put_variables(step->watch.cell, &outfit.variables);
	if (step->mpi)
		mpi_put_variables(step->mpi, local_id, &outfit.variables);
	if (relay_connect(step->relay, local_id, step->permit->needs->user_id, outfit.streams,
			  err) == 0 &&
	    (!step->pmi ||
	     (outfit.pmi = pmi_connect(step->pmi, local_id, &outfit.variables, err)) >= 0) &&
	    (pid = task_start(&step->setting, &outfit)) < 0)
		error_errno(err, "cannot start task %u", step->ranks->items[local_id]);
	relay_let_go(outfit.streams);
	if (outfit.pmi > 0)
		close(outfit.pmi);
	buffer_clear(&outfit.variables);
	if (pid < 0)
		return -1;
	step->tasks[local_id].pid = pid;
	step->tasks_left++;
	meter_add_task(&step->watch.meter, pid, step->ranks->items[local_id]);
	return 0;
}

static int start_plugins(struct step_watch *step, struct error *err)
{
	if (!plugins_are_wanted(step->watch.site, &step->spec->spank_env))
		return 0;
	step->setting.has_plugins = tasks_begin_plugins(&step->setting, err) == 0;
	return step->setting.has_plugins ? 0 : -1;
}

static int start_mpi(struct step_watch *step, struct error *err)
{
	static const struct pmi_events pmi_events = { on_fenced, on_aborted };
	const char *name = step->spec->mpi ?: step->watch.site->config->mpi_default;

	if (text_equal(name, "pmi2"))
		step->pmi = pmi_new(step->permit->step, step->setting.part, &pmi_events, step);
	else if (name && !text_equal(name, "none") &&
		 !(step->mpi = mpi_start(name, &step->setting, step->audience, err)))
		return -1;
	return 0;
}

static int start_tasks(struct step_watch *step, struct error *err)
{
	struct watch *watch = &step->watch;
	rlim_t most_files = watch->site->file_limit.rlim_max;
	int *gate = step->setting.gate, status = 0;

	if (!(step->setting.owner = owner_find(watch->site, step->permit->needs, err)))
		return -1;
	if (watch_save(watch, STAGE_RUNNING) < 0)
		return error_errno(err, "cannot write to the spool %s", watch->site->spool->path);
	if (cell_open_for_step(&watch->cell, watch->site, &watch->entry, step->permit, step->spec,
			       err) < 0)
		return -1;
	step->setting.cell = watch->cell;
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ most_files, most_files });
	if (start_plugins(step, err) < 0 || start_mpi(step, err) < 0)
		return -1;
	if ((step->spec->output || step->spec->errors) && pipe2(gate, O_CLOEXEC) < 0)
		return error_errno(err, "cannot make a pipe");
	meter_start(&watch->meter, step->permit->step->parts.items[step->setting.part].share);
	step->setting.capsule = watch->capsule =
		capsule_for_step(watch->site, &watch->entry, step->permit, step->spec);
	capsule_start(watch->capsule, &step->setting.owner->credentials, watch->cell);
	for (uint32_t i = 0; i < step->ranks->count && status == 0; i++)
		status = start_task(step, i, err);
	if (step->setting.has_plugins)
		plugins_release_tasks();
	for (int i = 0; i < 2 && gate[i]; i++)
		close(gate[i]);
	watch_settle_in(watch);
	return status;
}

static void clear(struct watch *watch)
{
	struct step_watch *step = step_of(watch);

	pmi_free(step->pmi);
	mpi_free(step->mpi);
	relay_free(step->relay);
	audience_free(step->audience);
	task_news_clear(&step->exits);
	free(step->tasks);
	task_spec_free(step->spec);
	permit_free(step->permit);
	setrlimit(RLIMIT_NOFILE, &watch->site->file_limit);
}

static void equip(struct step_watch *step)
{
	static const struct audience_events audience_events = { on_frame, on_launcher_gone };
	const struct step *whole = step->permit->step;
	const struct task_spec *spec = step->spec;
	uint32_t part = permit_find_part(step->permit, step->watch.site->node->name);

	step->setting = (struct task_setting){ step->watch.site, &step->watch.entry, step->permit,
					       spec, .part = part };
	step->ranks = &whole->parts.items[part].ranks;
	step->tasks = MUST_NEW_ARRAY(struct task, step->ranks->count);
	step->audience = audience_new(&audience_events, step);
	step->relay = relay_new(step->audience, spec, step->ranks,
				step_tasks(whole) > 1 && !spec->unbuffered && !spec->terminal);
}

struct watch *step_watch_begin(const struct watch *base, struct assignment *assignment,
			       int launcher)
{
	static const struct watch_kind kind = { on_exited, on_emptied, obey, give_up,
						gather,	   admit,      clear };
	struct step_watch *step = MUST_NEW(struct step_watch);
	struct watch *watch = &step->watch;
	struct error err;

	*step = (struct step_watch){ *base, TAKE(assignment->permit),
				     .spec = TAKE(assignment->tasks) };
	watch->kind = &kind;
	equip(step);

	int status = launcher < 0 ? error_set(&err, EIO, "its launcher's connection was lost") :
				    start_tasks(step, &err);

	admit(watch, launcher);
	if (status == 0)
		return watch;
	watch_note_fault(watch, FAULT_OF_JOB, err.text);
	watch->stopping = true;
	if (step->tasks_left)
		watch_plan(watch, CHORE_KILL, 0);
	else
		on_emptied(watch);
	return watch;
}
