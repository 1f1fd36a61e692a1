#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/log.h"
#include "base/must.h"
#include "base/text.h"
#include "base/times.h"
#include "controller/keeper.h"
#include "rpc/rendezvous.h"

enum { SCOPE_PATIENCE_US = 2 * 1000 * 1000 };

/* Beginnings of what the daemons keep. A job's environment comes from its own submission. */
static const char *const kept_variables[] = {
	"HOME=",  "USER=",  "LOGNAME=",	     "PATH=",	      "LD_LIBRARY_PATH=", "TZ=",
	"TZDIR=", "HWLOC_", "ASAN_OPTIONS=", "LSAN_OPTIONS=", "UBSAN_OPTIONS=",
};

static void reset_environment(const char *home)
{
	SCOPED(strings) kept = { 0 };

	for (char **variable = environ; *variable; variable++)
		ARRAY_FOREACH (beginning, kept_variables)
			if (text_after(*variable, *beginning) && strchr(*variable, '='))
				must_succeed(strings_add(&kept, *variable));
	clearenv();
	VEC_FOREACH (variable, &kept) {
		char *value = *variable;
		const char *name = strsep(&value, "=");

		must_succeed(setenv(name, value, true));
	}
	must_succeed(setenv("SPUR_HOME", home, true));
}

static void reset_signals(void)
{
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	/* Whoever waits for the verdict may be gone by then. */
	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

/* These were meant for one command, and would sooner or later kill a daemon. */
static void lift_soft_limits(void)
{
	static const int resources[] = { RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE };
	struct rlimit limit;

	ARRAY_FOREACH (resource, resources)
		if (getrlimit(*resource, &limit) == 0)
			setrlimit(*resource, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

void keeper_reset_process(const char *home)
{
	/* A standard descriptor that is closed would go to the next file to be opened. */
	for (int fd = 0; fd >= 0 && fd <= STDERR_FILENO;)
		fd = open("/dev/null", O_RDWR);
	closefrom(STDERR_FILENO + 1);
	reset_signals();
	reset_environment(home);
	lift_soft_limits();
	umask(S_IWGRP | S_IWOTH);
	prctl(PR_SET_NAME, "spur-keeper");
}

char *keeper_user_bus(void)
{
	const char *folder = getenv("XDG_RUNTIME_DIR");

	return text_is_empty(folder) ? NULL : MUST(text_format("%s/bus", folder));
}

/* Not systemd-run, which would take the cluster with it when it fails. */
static bool request_scope(const char *bus, char *unit)
{
	AUTO_FREE char *address = MUST(text_format("--address=unix:path=%s", bus));
	AUTO_FREE char *own_pid = MUST(text_format("%d", getpid()));
	/* clang-format off */
	char *arguments[] = {
		"busctl", address, "--quiet", "--timeout=2", "call", "org.freedesktop.systemd1",
		"/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager",
		"StartTransientUnit", "ssa(sv)a(sa(sv))", unit, "fail",
		"3", "Description", "s", "Spur personal cluster",
		     "CollectMode", "s", "inactive-or-failed",
		     "PIDs", "au", "1", own_pid,
		"0", NULL,
	};
	/* clang-format on */
	posix_spawn_file_actions_t files;
	int status = -1;
	pid_t pid;

	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, log_descriptor(), STDERR_FILENO);
	if (posix_spawnp(&pid, arguments[0], &files, NULL, arguments, environ) == 0)
		waitpid(pid, &status, 0);
	posix_spawn_file_actions_destroy(&files);
	return status == 0;
}

static bool is_in_unit(const char *unit)
{
	SCOPED(buffer) groups = { 0 };

	return file_read("/proc/self/cgroup", 1 << 16, &groups) == 0 &&
	       strstr(buffer_text(&groups), unit);
}

void keeper_enter_scope(const char *bus)
{
	AUTO_FREE char *unit = MUST(text_format("spur-%d.scope", getpid()));
	struct stat status;

	if (!bus || stat(bus, &status) < 0 || status.st_uid != geteuid())
		return;

	bool granted = request_scope(bus, unit);
	uint64_t deadline_us = clock_monotonic_us() + SCOPE_PATIENCE_US;

	/* systemd answers before it moves the process, and would leave earlier children behind. */
	while (granted && !is_in_unit(unit) && clock_monotonic_us() < deadline_us)
		rendezvous_pause();
	log_info("running %s %s", is_in_unit(unit) ? "in" : "without", unit);
}
