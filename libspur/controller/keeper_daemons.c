#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/install.h"
#include "base/must.h"
#include "base/text.h"
#include "base/times.h"
#include "controller/keeper.h"
#include "rpc/rendezvous.h"

enum {
	MOST_NODES = 64,
	LARGEST_LOG = 8 << 20,
	/* A daemon that has lived this long is forgiven its earlier deaths. */
	STEADY_US = 10 * 1000 * 1000,
	MOST_QUICK_DEATHS = 6,
	RESTART_DELAY_US = 100 * 1000, /* for each earlier quick death */
	STOP_PATIENCE_US = 10 * 1000 * 1000,
};

int daemons_plan(struct daemons *daemons, const struct config *config, struct error *err)
{
	if (config->nodes.count > MOST_NODES)
		return error_set(
			err, EINVAL,
			"%s/slurm.conf makes %u nodes, and a personal cluster runs at most %d",
			config->source.home, config->nodes.count, MOST_NODES);
	daemons->config = config;
	VEC_MUST_ADD(daemons, { .program = "spurctld", .log_name = "controller.log" });
	VEC_FOREACH (node, &config->nodes)
		if ((node->node_state & NODE_STATE_BASE) != NODE_STATE_FUTURE)
			VEC_MUST_ADD(daemons, { "spurd", "agent.log", .node = node->name });
	return 0;
}

static int open_log(const char *home, const char *name, struct error *err)
{
	AUTO_FREE char *path = home_file(home, name);
	AUTO_FREE char *old_path = MUST(text_format("%s.old", path));
	struct stat status;

	if (stat(path, &status) == 0 && status.st_size > LARGEST_LOG)
		rename(path, old_path);

	int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);

	return fd < 0 ? error_errno(err, "cannot open %s", path) : fd;
}

static _Noreturn void become(const struct daemon *daemon, const char *path, int log, pid_t keeper)
{
	sigset_t none;

	/* No daemon outlives its keeper, so the next has none to adopt. Jobs outlive both. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != keeper)
		_exit(EXIT_FAILURE);
	dup2(log, STDOUT_FILENO);
	dup2(log, STDERR_FILENO);
	signal(SIGPIPE, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execl(path, path, "-D", daemon->node ? "-N" : NULL, daemon->node, NULL);
	dprintf(STDERR_FILENO, "%s: error: cannot run %s: %m\n", daemon->program, path);
	_exit(EXIT_FAILURE);
}

int daemon_start(const struct daemons *daemons, struct daemon *daemon, struct error *err)
{
	AUTO_FREE char *path = install_daemon_path(daemon->program);
	AUTO_CLOSE int log = open_log(daemons->config->source.home, daemon->log_name, err);
	pid_t keeper = getpid();

	if (log < 0)
		return -1;
	if (!path)
		return error_set(err, ENOENT, "cannot tell where %s is installed", daemon->program);
	daemon->log_start = lseek(log, 0, SEEK_END);
	daemon->start_us = clock_monotonic_us();

	pid_t pid = fork();

	if (pid == 0)
		become(daemon, path, log, keeper);
	if (pid < 0)
		return error_errno(err, "cannot start %s", daemon->program);
	daemon->pid = pid;
	return 0;
}

struct daemon *daemons_reap(struct daemons *daemons, int *status)
{
	VEC_FOREACH (daemon, daemons) {
		if (daemon->pid && waitpid(daemon->pid, status, WNOHANG) > 0) {
			daemon->pid = 0;
			return daemon;
		}
	}
	return NULL;
}

int daemon_explain_end(const struct daemons *daemons, const struct daemon *daemon, int status,
		       struct error *err)
{
	AUTO_FREE char *path = home_file(daemons->config->source.home, daemon->log_name);
	AUTO_FREE char *label = MUST(text_format("%s: error: ", daemon->program));
	AUTO_CLOSE int log = open(path, O_RDONLY | O_CLOEXEC);
	SCOPED(buffer) lines = { 0 };

	if (WIFSIGNALED(status))
		return error_set(err, ECHILD, "%s was killed by signal %d: see %s", daemon->program,
				 WTERMSIG(status), path);
	if (log >= 0 && lseek(log, daemon->log_start, SEEK_SET) >= 0)
		file_read_all(log, 2 * LARGEST_LOG, &lines);

	const char *complaint = strstr(buffer_text(&lines), label);

	if (!complaint)
		return error_set(err, ECHILD, "%s exited with status %d: see %s", daemon->program,
				 WEXITSTATUS(status), path);
	complaint += strlen(label);
	return error_set(err, ECHILD, "%.*s", (int)strcspn(complaint, "\n"), complaint);
}

bool daemon_schedule_restart(struct daemon *daemon)
{
	uint64_t now_us = clock_monotonic_us();

	if (now_us - daemon->start_us >= STEADY_US)
		daemon->quick_deaths = 0;
	daemon->start_us = now_us + (uint64_t)daemon->quick_deaths * RESTART_DELAY_US;
	return ++daemon->quick_deaths < MOST_QUICK_DEATHS;
}

void daemons_clear(struct daemons *daemons)
{
	uint64_t deadline_us = clock_monotonic_us() + STOP_PATIENCE_US;

	VEC_FOREACH (daemon, daemons)
		if (daemon->pid)
			kill(daemon->pid, SIGTERM);
	VEC_FOREACH (daemon, daemons) {
		while (daemon->pid && waitpid(daemon->pid, NULL, WNOHANG) == 0) {
			if (clock_monotonic_us() > deadline_us)
				kill(daemon->pid, SIGKILL);
			rendezvous_pause();
		}
	}
	vec_release(daemons);
}
