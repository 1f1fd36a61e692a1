#include "agent/health.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "agent/environment.h"
#include "base/log.h"
#include "model/job_env.h"

enum { HEALTH_LIMIT_S = 60 };

static void start_program(const struct site *site, struct spawned *spawned)
{
	char *program = site->config->hooks.health_check;
	struct variables variables = { 0 };
	struct buffer block = { 0 };

	job_env_put_text(&block, "SLURMD_NODENAME", site->node->name);
	job_env_put_text(&block, "SLURM_CONF", site->config->source.file);
	job_env_put_text(&block, "SPUR_HOME", site->config->source.home);
	variables_index(&variables, &block);

	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	spawn(&(struct spawn_plan){ .inheritance.umask = S_IWGRP | S_IWOTH,
				    .folder = "/",
				    .streams = { null, null, null },
				    .program = program,
				    .argv = (char *[]){ program, NULL },
				    .envp = variables.items },
	      spawned);
}

/* In a process of its own, which has SIGCHLD blocked. */
static void run_check(const struct site *site)
{
	struct spawned spawned;
	sigset_t exits;
	int status;

	start_program(site, &spawned);
	if (!spawned.pid) {
		log_error("HealthCheckProgram: %s", spawned.why.text);
		return;
	}
	sigemptyset(&exits);
	sigaddset(&exits, SIGCHLD);
	if (sigtimedwait(&exits, NULL, &(struct timespec){ .tv_sec = HEALTH_LIMIT_S }) < 0) {
		log_error("HealthCheckProgram was killed after %d seconds", HEALTH_LIMIT_S);
		kill(-spawned.pid, SIGKILL);
	} else if (waitpid(spawned.pid, &status, 0) > 0 && status != 0) {
		log_error("HealthCheckProgram failed: status=%d:%d", WEXITSTATUS(status),
			  WTERMSIG(status));
	}
}

static bool is_over(struct health *health, int timeout_ms)
{
	if (health->running >= 0 &&
	    poll(&(struct pollfd){ .fd = health->running }, 1, timeout_ms) <= 0)
		return false;
	cleanup_descriptor(&(int){ TAKE_FD(health->running) });
	return true;
}

void health_check(struct health *health, const struct site *site)
{
	int ends[2];

	if (!site->config->hooks.health_check || !is_over(health, 0) || pipe2(ends, O_CLOEXEC) < 0)
		return;
	if (fork_deaf() == 0) {
		descriptors_keep_only((int[]){ ends[1], log_descriptor() }, 2);
		run_check(site);
		_exit(EXIT_SUCCESS);
	}
	close(ends[1]);
	health->running = ends[0];
}

void health_await(struct health *health)
{
	is_over(health, -1);
}
