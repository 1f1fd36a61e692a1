#include "agent/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#include "agent/watch.h"
#include "base/log.h"
#include "base/times.h"
#include "rpc/channel.h"
#include "rpc/socket.h"

enum { LARGEST_KEPT_INPUT = 64 << 10 };

DEFINE_MESSAGE(assign, 350, .body = &assignment_record);

#define RECORD struct assignment
static const struct field assignment_fields[] = {
	FIELD(1, slot),
	NESTED(2, launch, launch),
};
#undef RECORD
DEFINE_RECORD(assignment);

struct supervisor {
	const struct site *site;
	uint64_t id;
	int listener;
	int child_signals;
	struct channel agent;
	struct watch *watch; /* NULL while it is idle */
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

	for (int number = 1; number < NSIG; number++)
		sigaction(number,
			  &(struct sigaction){ .sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP },
			  NULL);
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	return signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
}

static int part_from_agent(struct supervisor *supervisor)
{
	const struct spool *spool = supervisor->site->spool;
	const int kept[] = { supervisor->listener, spool->folder, spool->runs, log_descriptor() };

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

static void accept_agent(struct supervisor *supervisor)
{
	AUTO_CLOSE int fd = accept4(supervisor->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
	SCOPED(identity) peer = { 0 };
	struct error err;

	if (fd >= 0 && socket_identify(fd, &peer, &err) == 0 && peer.uid == geteuid())
		supervisor->agent.fd = TAKE_FD(fd);
}

static int take_assignment(struct supervisor *supervisor, const struct frame *frame,
			   struct error *err)
{
	SCOPED(assignment) assignment = assignment_unset();

	if (frame_decode(frame, &assignment_record, &assignment, err) < 0)
		return -1;
	supervisor->watch = watch_begin(supervisor->site, supervisor->id, &assignment);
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
static void hear_agent(struct supervisor *supervisor)
{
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

static void report_end(struct supervisor *supervisor)
{
	AUTO(watch) watch = TAKE(supervisor->watch);
	struct run_end end;
	struct error err;
	bool recorded = watch_record_end(watch, &end) == 0;

	/* If this fails, the next agent finds the end in the spool. */
	if (supervisor->agent.fd >= 0)
		channel_send(&supervisor->agent, &msg_run_ended, &end, &err);

	/* An entry that still shows a running step must not name a supervisor that lives on. */
	if (!recorded)
		leave(supervisor, EXIT_FAILURE);
}

static void await_event(struct supervisor *supervisor)
{
	bool connected = supervisor->agent.fd >= 0;
	bool unread = has_unread_input(&supervisor->agent);
	struct pollfd sources[] = {
		{ connected ? supervisor->agent.fd : supervisor->listener, POLLIN, 0 },
		{ supervisor->child_signals, POLLIN, 0 },
	};
	struct signalfd_siginfo signal;

	poll(sources, ARRAY_SIZE(sources), unread ? 0 : watch_timeout_ms(supervisor->watch));
	if (connected && (unread || sources[0].revents))
		hear_agent(supervisor);
	else if (sources[0].revents)
		accept_agent(supervisor);
	if (sources[1].revents && read(supervisor->child_signals, &signal, sizeof(signal)) > 0)
		watch_reap(supervisor->watch);
	watch_tick(supervisor->watch);
}

void supervisor_main(const struct site *site, uint64_t id, int listener)
{
	struct supervisor supervisor = { site, id, listener, .agent.fd = -1 };

	if (part_from_agent(&supervisor) < 0) {
		log_error("a supervisor cannot start: %m");
		leave(&supervisor, EXIT_FAILURE);
	}
	accept_agent(&supervisor);
	for (;;) {
		if (supervisor.watch && watch_is_over(supervisor.watch))
			report_end(&supervisor);
		else if (supervisor.watch)
			await_event(&supervisor);
		else if (supervisor.agent.fd >= 0)
			hear_agent(&supervisor);
		else
			leave(&supervisor, EXIT_SUCCESS);
	}
}
