#include "controller/keeper.h"

#include <slurm/spur.h>
#include <sys/stat.h>

#include "base/daemon.h"
#include "base/last_error.h"
#include "base/log.h"
#include "base/must.h"
#include "base/text.h"
#include "base/times.h"
#include "rpc/channel.h"
#include "rpc/cluster_messages.h"
#include "rpc/rendezvous.h"
#include "rpc/socket.h"

enum {
	/* Long enough for a controller to load a large store. */
	START_PATIENCE_US = 60 * 1000 * 1000,
	CHECK_INTERVAL_US = 1000 * 1000,
};

struct keeper {
	const char *home, *socket_path;
	int lock, socket_folder;
	struct config *config;
	struct daemons daemons;
	uint64_t deadline_us; /* for starting */
	time_t start_time;
	bool socket_was_missing;
};

static bool is_late(const struct keeper *keeper)
{
	return clock_monotonic_us() > keeper->deadline_us;
}

/* False once the home has been removed. Its socket and its names may be another keeper's by now. */
static bool has_home(const struct keeper *keeper)
{
	AUTO_FREE char *path = home_file(keeper->home, RENDEZVOUS_PID_FILE);
	struct stat named, held;

	return stat(path, &named) == 0 && fstat(keeper->lock, &held) == 0 &&
	       named.st_ino == held.st_ino;
}

/* The process that listens on the socket, or 0. */
static pid_t listener_of(const struct keeper *keeper)
{
	struct error ignored;
	AUTO_CLOSE int fd = rendezvous_connect(keeper->socket_path, &ignored);
	SCOPED(identity) listener = { 0 };

	return fd >= 0 && socket_identify(fd, &listener, &ignored) == 0 ? listener.pid : 0;
}

/*
 * Takes the lock or, if another keeper has it, waits until that one's cluster is up. A cluster
 * of another release is told to stop, by a signal, which needs no protocol in common.
 */
static int claim_home(struct keeper *keeper, struct error *err)
{
	AUTO_FREE char *path = home_file(keeper->home, RENDEZVOUS_PID_FILE);

	for (pid_t told = 0; (keeper->lock = daemon_claim_pid_file(path, err)) < 0;) {
		if (err->code != EALREADY)
			return -1;
		if (is_late(keeper))
			return error_set(err, ETIMEDOUT,
					 "the keeper that holds %s does not answer: if it is on "
					 "another machine, set SPUR_HOME to a folder for this one",
					 path);

		/* In this order: a new keeper removes the link before its controller listens. */
		pid_t controller = listener_of(keeper);
		enum rendezvous_release release = rendezvous_release(keeper->home);

		if (controller && release == RELEASE_OURS)
			return 0;
		if (controller && controller != told && release == RELEASE_OTHER)
			kill(told = controller, SIGTERM);
		rendezvous_pause();
	}
	return 0;
}

static pid_t leftover_daemon(const struct keeper *keeper)
{
	pid_t pid = listener_of(keeper);

	if (pid)
		return pid;
	pid = rendezvous_holder(keeper->config->controller_pid_file);
	VEC_FOREACH (node, &keeper->config->nodes) {
		AUTO_FREE char *path = MUST(config_node_path(keeper->config->agent_pid_file, node));

		pid = pid ? pid : rendezvous_holder(path);
	}
	return pid;
}

/* The daemons of a keeper that was killed, or whose home was removed, take a moment to go. */
static int await_leftovers(const struct keeper *keeper, struct error *err)
{
	for (pid_t pid; (pid = leftover_daemon(keeper)); rendezvous_pause())
		if (is_late(keeper))
			return error_set(err, EALREADY,
					 "process %d serves %s without a keeper: stop it", pid,
					 keeper->home);
	return 0;
}

static bool controller_listens(const struct keeper *keeper)
{
	return listener_of(keeper) != 0;
}

static bool has_registered(const struct keeper *keeper, const struct node *node)
{
	uint32_t base = node->node_state & NODE_STATE_BASE;

	return base == NODE_STATE_FUTURE ||
	       (base != NODE_STATE_UNKNOWN && !(node->node_state & NODE_STATE_NO_RESPOND) &&
		node->slurmd_start_time >= keeper->start_time);
}

static bool nodes_are_up(const struct keeper *keeper)
{
	struct error ignored;
	SCOPED(channel) channel = { .fd = rendezvous_connect(keeper->socket_path, &ignored),
				    .deadline_us = keeper->deadline_us };
	SCOPED(inventory) inventory = inventory_unset();
	struct query everything = { .show_flags = SHOW_ALL };
	struct frame frame;

	if (channel.fd < 0 || channel_send(&channel, &msg_list_nodes, &everything, &ignored) < 0 ||
	    channel_receive(&channel, &frame, &ignored) < 0 ||
	    frame_decode(&frame, &inventory_record, &inventory, &ignored) < 0)
		return false;
	VEC_FOREACH (node, &inventory.nodes)
		if (node->name && config_find_node(keeper->config, node->name) >= 0 &&
		    !has_registered(keeper, node))
			return false;
	return true;
}

/* Fails with ESHUTDOWN if the controller ends of its own will meanwhile. */
static int await_start(struct keeper *keeper, bool (*is_up)(const struct keeper *keeper),
		       struct error *err)
{
	for (int status; !is_up(keeper); rendezvous_pause()) {
		const struct daemon *ended = daemons_reap(&keeper->daemons, &status);

		if (ended && status == 0)
			return error_code(err, ESHUTDOWN);
		if (ended)
			return daemon_explain_end(&keeper->daemons, ended, status, err);
		if (is_late(keeper))
			return error_set(err, ETIMEDOUT,
					 "the daemons did not come up in time: see the logs in %s",
					 keeper->home);
	}
	return 0;
}

static int start_daemons(struct keeper *keeper, struct error *err)
{
	struct daemons *daemons = &keeper->daemons;

	if (daemons_plan(daemons, keeper->config, err) < 0 || await_leftovers(keeper, err) < 0)
		return -1;
	keeper->start_time = time(NULL);
	VEC_FOREACH (daemon, daemons)
		if (daemon_start(daemons, daemon, err) < 0 ||
		    (!daemon->node && await_start(keeper, controller_listens, err) < 0))
			return -1;
	return await_start(keeper, nodes_are_up, err);
}

static int hold_socket_folder(struct keeper *keeper, struct error *err)
{
	AUTO_CLOSE int earlier = keeper->socket_folder;

	keeper->socket_folder = home_hold_socket_folder(keeper->socket_path, err);
	return keeper->socket_folder < 0 ? -1 : 0;
}

/* Starts those whose time has come, and lowers *sleep_us to the time of the next. */
static int restart_daemons(struct keeper *keeper, uint64_t *sleep_us, struct error *err)
{
	uint64_t now_us = clock_monotonic_us();

	VEC_FOREACH (daemon, &keeper->daemons) {
		if (daemon->pid)
			continue;
		if (daemon->start_us > now_us)
			*sleep_us = MIN(*sleep_us, daemon->start_us - now_us);
		else if (hold_socket_folder(keeper, err) < 0 ||
			 daemon_start(&keeper->daemons, daemon, err) < 0)
			return -1;
	}
	return 0;
}

/*
 * Whoever empties /tmp cuts the controller off, and only a restart brings the socket back.
 * It must be missing twice, since a controller on its way out removes it too.
 */
static void check_socket(struct keeper *keeper)
{
	const struct daemon *controller = &keeper->daemons.items[0];
	bool missing = controller->pid && access(keeper->socket_path, F_OK) < 0;

	if (missing && keeper->socket_was_missing) {
		log_error("%s has been removed", keeper->socket_path);
		kill(controller->pid, SIGKILL);
	}
	keeper->socket_was_missing = missing && !keeper->socket_was_missing;
}

/* Returns 0 when the controller has stopped of its own will, or the keeper is told to stop. */
static int supervise(struct keeper *keeper, struct error *err)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	while (has_home(keeper)) {
		uint64_t sleep_us = CHECK_INTERVAL_US;
		int status;

		for (struct daemon *ended; (ended = daemons_reap(&keeper->daemons, &status));) {
			if (!ended->node && status == 0)
				return 0;
			daemon_explain_end(&keeper->daemons, ended, status, err);
			if (!daemon_schedule_restart(ended))
				return error_wrap(err, "giving up, since %s keeps ending",
						  ended->program);
			log_info("restarting a daemon: %s", err->text);
		}
		if (restart_daemons(keeper, &sleep_us, err) < 0)
			return -1;

		struct timespec sleep = { sleep_us / 1000000, sleep_us % 1000000 * 1000 };
		int received = sigtimedwait(&signals, NULL, &sleep);

		if (received == SIGINT || received == SIGTERM)
			return 0;
		if (received < 0)
			check_socket(keeper);
	}
	return 0;
}

static int keep(struct keeper *keeper, const struct config_source *source, const char *bus,
		struct error *err)
{
	AUTO_FREE char *release_link = home_file(keeper->home, RENDEZVOUS_RELEASE_LINK);
	AUTO_FREE char *log_path = home_file(keeper->home, "keeper.log");

	unlink(release_link);
	if (log_open(log_path, LOG_LEVEL_INFO, false, err) < 0)
		return -1;
	keeper->config = home_configure(source, err);
	if (!keeper->config)
		return -1;
	keeper_enter_scope(bus);
	if (start_daemons(keeper, err) < 0)
		return err->code == ESHUTDOWN ? 0 : -1;
	if (symlink(spur_version(), release_link) < 0)
		return error_errno(err, "cannot make %s", release_link);
	daemon_ready();
	return supervise(keeper, err);
}

/* The lock stays until the process ends: whoever waits for it takes the keeper for gone. */
static void keeper_clear(struct keeper *keeper)
{
	daemons_clear(&keeper->daemons);
	config_free(keeper->config);
	cleanup_descriptor(&keeper->socket_folder);
}

static int launch(const struct config *client, const char *bus, struct error *err)
{
	SCOPED(keeper) keeper = {
		.home = client->source.home,
		.socket_path = client->socket_path,
		.lock = -1,
		.socket_folder = -1,
		.deadline_us = clock_monotonic_us() + START_PATIENCE_US,
	};

	if (home_prepare(keeper.home, err) < 0 || hold_socket_folder(&keeper, err) < 0 ||
	    claim_home(&keeper, err) < 0)
		return -1;
	if (keeper.lock >= 0 && keep(&keeper, &client->source, bus, err) < 0) {
		if (log_descriptor() >= 0)
			log_error("%s", err->text);
		return -1;
	}
	daemon_ready();
	return 0;
}

static int run(const char *home, struct error *err)
{
	AUTO_FREE char *bus = keeper_user_bus();
	SCOPED(config_source) source = { 0 };

	if (text_is_empty(home))
		return error_set(err, EINVAL, "a personal cluster needs a home");
	keeper_reset_process(home);
	if (config_locate(&source, NULL, err) < 0)
		return -1;

	/* The path may have been relative. */
	must_succeed(setenv("SPUR_HOME", source.home, true));
	if (chdir("/") < 0)
		return error_errno(err, "cannot enter /");

	AUTO(config) client = config_load(&source, CONFIG_CLIENT, err);

	return client && daemon_detach(err) == 0 ? launch(client, bus, err) : -1;
}

int spur_personal_cluster_run(const char *home)
{
	struct error err;

	return run(home, &err) < 0 ? error_publish(&err) : 0;
}
