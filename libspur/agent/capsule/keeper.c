/* The keeper stays outside. A child builds the container, hands its namespace over, and exits. */
#include "agent/capsule/keeper.h"

#include <fcntl.h>
#include <signal.h>
#include <slurm/spur.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "agent/hatch.h"
#include "agent/poller.h"
#include "agent/spawn.h"
#include "base/daemon.h"
#include "base/last_error.h"
#include "image/catalog.h"
#include "image/utility.h"
#include "model/job_env.h"
#include "rpc/socket.h"

struct keeper {
	struct charter charter;
	struct footing footing;
	int door, calls, signals;
	int welcome, mounts; /* the second is -1 after a failure */
	VEC(int) guests;     /* a descriptor for each process that has entered, or -1 */
	bool dismissed;
};

/* Making the container */

static bool can_use_fuse(void)
{
	AUTO_CLOSE int device = open("/dev/fuse", O_RDWR | O_CLOEXEC);
	struct error ignored;
	struct path found;

	return device >= 0 && utility_find("squashfuse", &found, &ignored) == 0;
}

static int find_footing(struct footing *footing, const struct container *container,
			struct error *err)
{
	struct path image;

	if (container->name)
		return tree_open_named(&footing->tree, container->name, container->image, err);
	if (!can_use_fuse())
		return tree_open_cached(&footing->tree, container->image, err);
	if (image_find(container->image, &image, err) < 0)
		return -1;
	return (footing->image = image_open(image.text, err)) < 0 ? -1 : 0;
}

static void pass_welcome(int fd, int welcome, int mounts)
{
	if (hatch_pass(fd, NULL, welcome, (struct span){ "", 1 }) == 0 && mounts >= 0)
		hatch_pass(fd, NULL, mounts, (struct span){ "", 1 });
}

static _Noreturn void build_and_report(const struct keeper *keeper, int report)
{
	struct welcome welcome = { .label = MUST_NEW(struct image_label) };
	struct error err;
	int mounts = root_build(&keeper->charter, &keeper->footing, keeper->calls, &welcome, &err);

	welcome.failure = mounts < 0 ? err.text : NULL;
	pass_welcome(report, memo_write(&welcome_record, &welcome), mounts);
	_exit(EXIT_SUCCESS);
}

static int build(struct keeper *keeper, struct error *err)
{
	int ends[2];
	char note;

	if (container_check(keeper->charter.container, err) < 0 ||
	    find_footing(&keeper->footing, keeper->charter.container, err) < 0)
		return -1;
	keeper->calls = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (keeper->calls < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return error_errno(err, "cannot make a socket");

	AUTO_CLOSE int report = ends[0];
	pid_t builder = fork_again();

	if (builder == 0)
		build_and_report(keeper, ends[1]);
	close(ends[1]);
	keeper->welcome = hatch_take(report, &note, sizeof(note));
	keeper->mounts = hatch_take(report, &note, sizeof(note));
	return keeper->welcome < 0 ? error_set(err, EIO, "the process that builds it has died") : 0;
}

/* Serving */

static int accept_own(int listener, struct identity *peer)
{
	AUTO_CLOSE int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	struct error ignored;

	return fd >= 0 && socket_identify(fd, peer, &ignored) == 0 && peer->uid == geteuid() ?
		       TAKE_FD(fd) :
		       -1;
}

static void admit_guest(void *subject)
{
	struct keeper *keeper = subject;
	SCOPED(identity) peer = { 0 };
	AUTO_CLOSE int fd = accept_own(keeper->door, &peer);

	if (fd < 0)
		return;
	VEC_MUST_ADD(&keeper->guests, pidfd_open(peer.pid, 0));
	pass_welcome(fd, keeper->welcome, keeper->mounts);
}

static void see_guest_off(void *guest)
{
	close(TAKE_FD(*(int *)guest));
}

static void take_call(void *subject)
{
	const struct keeper *keeper = subject;
	SCOPED(identity) peer = { 0 };
	AUTO_CLOSE int fd = accept_own(keeper->calls, &peer);

	if (fd >= 0 && fork_again() == 0)
		porter_serve(&keeper->charter, fd);
}

static void hear_signal(void *subject)
{
	struct keeper *keeper = subject;
	struct signalfd_siginfo signal;

	if (read(keeper->signals, &signal, sizeof(signal)) > 0 && signal.ssi_signo == SIGTERM)
		keeper->dismissed = true;
	while (waitpid(-1, NULL, WNOHANG) > 0)
		continue;
}

static void serve(struct keeper *keeper)
{
	struct poller poller = { 0 };

	while (!keeper->dismissed || keeper->guests.count) {
		/* They come first, since admitting another moves them. */
		VEC_FOREACH (guest, &keeper->guests)
			poller_add(&poller, *guest, POLLIN, see_guest_off, guest);
		poller_add(&poller, keeper->door, POLLIN, admit_guest, keeper);
		poller_add(&poller, keeper->mounts < 0 ? -1 : keeper->calls, POLLIN, take_call,
			   keeper);
		poller_add(&poller, keeper->signals, POLLIN, hear_signal, keeper);
		poller_run(&poller, 0);
		for (uint32_t i = keeper->guests.count; i-- > 0;)
			if (keeper->guests.items[i] < 0)
				VEC_REMOVE(&keeper->guests, i);
	}
}

/* Starting */

/* A signal for the job is not for it, though SIGTERM says that the end is near. */
static int take_over_signals(void)
{
	sigset_t signals;

	sigfillset(&signals);
	sigprocmask(SIG_SETMASK, &signals, NULL);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGTERM);
	return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static bool is_listening(int fd)
{
	int listens = false;

	getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){ sizeof(listens) });
	return listens;
}

int spur_container_keeper_run(void)
{
	static struct keeper keeper = { .door = STDOUT_FILENO, .mounts = -1 };
	struct error err;

	keeper.signals = take_over_signals();
	prctl(PR_SET_NAME, "spur-keeper");
	if (memo_read(STDIN_FILENO, &charter_record, &keeper.charter, &err) < 0 ||
	    !keeper.charter.container) {
		error_set(&err, EINVAL, "only a node's supervisor starts a container's keeper");
		return error_publish(&err);
	}
	VARIABLES_FOREACH (variable, buffer_span(&keeper.charter.environment))
		putenv((char *)variable);
	if (!is_listening(keeper.door)) {
		trees_sweep();
		_exit(EXIT_SUCCESS);
	}
	if (build(&keeper, &err) < 0)
		keeper.welcome = memo_write(&welcome_record, &(struct welcome){ err.text });
	else
		(void)!ftruncate(STDIN_FILENO, 0);
	daemon_prepare_for_sockets();
	serve(&keeper);
	_exit(EXIT_SUCCESS);
}
