#include "agent/supervisor.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#include "agent/hatch.h"
#include "agent/spawn.h"
#include "agent/watch.h"
#include "base/log.h"
#include "base/times.h"
#include "rpc/channel.h"
#include "rpc/socket.h"

enum { LARGEST_KEPT_INPUT = 64 << 10 };

DEFINE_MESSAGE(assign, 350, .body = &assignment_record);
DEFINE_MESSAGE(progress, 351, .body = NULL);

#define RECORD struct assignment
static const struct field assignment_fields[] = {
	FIELD(1, slot),
	NESTED(2, launch, launch),
	NESTED(3, permit, permit),
	NESTED(4, tasks, task_spec),
};
#undef RECORD
DEFINE_RECORD(assignment);

struct supervisor {
	const struct site *site;
	uint64_t id;
	int listener, hatch;
	int child_signals;
	struct channel agent;
	struct poller poller;
	struct watch *watch; /* NULL while it is idle */
	pid_t pid;
};

static _Noreturn void leave(const struct supervisor *supervisor, int status)
{
	spool_remove_supervisor(supervisor->site->spool, supervisor->id);
	_exit(status);
}

/* Signals stay blocked, so only SIGKILL ends a supervisor, and no job inherits a disposition. */
static int take_over_signals(void)
{
	sigset_t children;

	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	return signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
}

static int part_from_agent(struct supervisor *supervisor)
{
	const struct spool *spool = supervisor->site->spool;
	const int kept[] = { supervisor->listener, supervisor->hatch, spool->folder, spool->runs,
			     log_descriptor() };

	descriptors_keep_only(kept, ARRAY_SIZE(kept));

	AUTO_CLOSE int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (dup2(null, fd) < 0)
			return -1;
	supervisor->child_signals = take_over_signals();
	if (supervisor->child_signals < 0 || setsid() < 0 || chdir("/") < 0 ||
	    prctl(PR_SET_NAME, "spur-supervisor") < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) < 0)
		return -1;
	return setrlimit(RLIMIT_NOFILE, &supervisor->site->file_limit);
}

static void accept_agent(void *subject)
{
	struct supervisor *supervisor = subject;
	AUTO_CLOSE int fd = accept4(supervisor->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
	SCOPED(identity) peer = { 0 };
	struct error err;

	if (fd >= 0 && socket_identify(fd, &peer, &err) == 0 && peer.uid == geteuid())
		supervisor->agent.fd = TAKE_FD(fd);
	if (supervisor->watch)
		supervisor->watch->news = true;
}

/* The next connection for the entry. Any other has crossed the end of an earlier step. */
static int take_client(const struct supervisor *supervisor, const struct spool_entry *entry,
		       enum permit_purpose *purpose)
{
	struct handover note;
	int fd;

	while ((fd = hatch_take(supervisor->hatch, &note, sizeof(note))) >= 0) {
		*purpose = note.purpose;
		if (note.step_id == entry->step_id && note.run.job_id == entry->run.job_id &&
		    note.run.restart_count == entry->run.restart_count)
			break;
		close(fd);
	}
	return fd;
}

static void receive_client(void *subject)
{
	struct supervisor *supervisor = subject;
	enum permit_purpose purpose;
	int fd = take_client(supervisor, &supervisor->watch->entry, &purpose);

	if (fd >= 0)
		watch_receive(supervisor->watch, fd, purpose);
}

static struct watch *begin_watch(const struct supervisor *supervisor, struct assignment *assignment)
{
	struct watch base = { .site = supervisor->site, .slot = assignment->slot };
	enum permit_purpose purpose;

	if (spool_read(base.site->spool, base.slot, &base.entry) < 0) {
		log_error("a supervisor cannot read the spool %s: %m", base.site->spool->path);
		leave(supervisor, EXIT_FAILURE);
	}
	base.entry.supervisor = supervisor->pid;
	if (assignment->launch)
		return run_watch_begin(&base, TAKE(assignment->launch));
	if (assignment->permit && assignment->tasks)
		return step_watch_begin(&base, assignment,
					take_client(supervisor, &base.entry, &purpose));
	return stray_watch_begin(&base);
}

static int take_assignment(struct supervisor *supervisor, const struct frame *frame,
			   struct error *err)
{
	SCOPED(assignment) assignment = assignment_unset();

	if (frame_decode(frame, &assignment_record, &assignment, err) < 0)
		return -1;
	supervisor->watch = begin_watch(supervisor, &assignment);
	return 0;
}

static int take_order(struct supervisor *supervisor, const struct frame *frame, struct error *err)
{
	SCOPED(order) order = order_unset();

	if (frame_decode(frame, &order_record, &order, err) < 0)
		return -1;
	watch_obey(supervisor->watch, &order);
	return 0;
}

static bool has_unread_input(const struct channel *channel)
{
	return channel->consumed < channel->input.size;
}

/* An order that crossed the step's end finds the supervisor idle, and is dropped. */
static void hear_agent(void *subject)
{
	struct supervisor *supervisor = subject;
	struct channel *agent = &supervisor->agent;
	struct frame frame;
	struct error err;
	int status = channel_receive(agent, &frame, &err);

	if (status == 0 && frame.id == msg_assign.id && !supervisor->watch)
		status = take_assignment(supervisor, &frame, &err);
	else if (status == 0 && frame.id == msg_order.id && supervisor->watch)
		status = take_order(supervisor, &frame, &err);

	if (status < 0) {
		channel_clear(agent);
	} else if (agent->input.capacity > LARGEST_KEPT_INPUT && !has_unread_input(agent)) {
		buffer_clear(&agent->input);
		agent->consumed = 0;
	}
}

/* If this fails, the next agent finds the news in the spool. */
static void tell_agent(struct supervisor *supervisor, const struct message *message,
		       const void *body)
{
	struct error ignored;

	if (supervisor->agent.fd >= 0)
		channel_send(&supervisor->agent, message, body, &ignored);
}

static void report_end(struct supervisor *supervisor)
{
	AUTO(watch) watch = TAKE(supervisor->watch);

	capsule_close(TAKE(watch->capsule));
	cell_close(TAKE(watch->cell));

	bool recorded = watch_save(watch, STAGE_ENDED) == 0;
	struct run_end end = spool_entry_end(&watch->entry);

	tell_agent(supervisor, &msg_run_ended, &end);

	/* An entry that still shows a running step must not name a supervisor that lives on. */
	if (!recorded)
		leave(supervisor, EXIT_FAILURE);
}

static void hear_children(void *subject)
{
	struct supervisor *supervisor = subject;
	struct signalfd_siginfo signal;

	if (read(supervisor->child_signals, &signal, sizeof(signal)) > 0)
		watch_reap(supervisor->watch);
}

static void await_event(struct supervisor *supervisor)
{
	struct poller *poller = &supervisor->poller;
	struct watch *watch = supervisor->watch;

	if (TAKE(watch->news))
		tell_agent(supervisor, &msg_progress, NULL);
	if (supervisor->agent.fd >= 0)
		poller_add(poller, supervisor->agent.fd, POLLIN, hear_agent, supervisor);
	else
		poller_add(poller, supervisor->listener, POLLIN, accept_agent, supervisor);
	poller_add(poller, supervisor->hatch, POLLIN, receive_client, supervisor);
	poller_add(poller, supervisor->child_signals, POLLIN, hear_children, supervisor);
	if (watch->kind->gather)
		watch->kind->gather(watch, poller);
	poller_run(poller, watch->over ? time_after_ms(0) : watch_due_us(watch));
	watch_tick(watch);
}

void supervisor_main(const struct site *site, uint64_t id, int listener, int hatch)
{
	struct supervisor supervisor = {
		site, id, listener, hatch, .agent.fd = -1, .pid = getpid()
	};

	if (part_from_agent(&supervisor) < 0) {
		log_error("a supervisor cannot start: %m");
		leave(&supervisor, EXIT_FAILURE);
	}
	accept_agent(&supervisor);
	for (;;) {
		if (supervisor.watch && supervisor.watch->over)
			report_end(&supervisor);
		else if (supervisor.watch && !has_unread_input(&supervisor.agent))
			await_event(&supervisor);
		else if (supervisor.agent.fd >= 0)
			hear_agent(&supervisor);
		else
			leave(&supervisor, EXIT_SUCCESS);
	}
}
