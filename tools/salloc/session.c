#include "salloc/session.h"

#include <pthread.h>
#include <signal.h>
#include <slurm/spur.h>
#include <spawn.h>
#include <sys/wait.h>
#include <termios.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "common/cli.h"

/* From the thread that watches the job. Its value is the job's last state. */
#define SIGNAL_JOB_ENDED SIGRTMIN

/* The terminal as it was, in case the command dies without putting it back. */
struct terminal {
	bool ours;
	struct termios modes;
};

static struct terminal terminal_save(void)
{
	struct terminal terminal = { 0 };

	terminal.ours = tcgetpgrp(STDIN_FILENO) == getpgrp() &&
			tcgetattr(STDIN_FILENO, &terminal.modes) == 0;
	return terminal;
}

/* SIGTTOU must be ignored. A group that is alive has the terminal by right: we are behind it. */
static void terminal_restore(const struct terminal *terminal)
{
	pid_t group = tcgetpgrp(STDIN_FILENO);

	if (!terminal->ours || (group != getpgrp() && (killpg(group, 0) == 0 || errno != ESRCH)))
		return;
	tcsetpgrp(STDIN_FILENO, getpgrp());
	tcsetattr(STDIN_FILENO, TCSANOW, &terminal->modes);
}

/* The command's group is ours, so Ctrl-C reaches it directly, and Ctrl-Z stops us both. */
static void block_signals(sigset_t *blocked, sigset_t *before)
{
	const int signals[] = { SIGCHLD, SIGTERM, SIGINT,  SIGQUIT,	    SIGUSR1,
				SIGUSR2, SIGPIPE, SIGALRM, SIGNAL_JOB_ENDED };
	struct sigaction hangup;

	sigemptyset(blocked);
	ARRAY_FOREACH (number, signals)
		sigaddset(blocked, *number);
	/* Under nohup it is ignored, and to wait for it would undo that. */
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
		sigaddset(blocked, SIGHUP);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, blocked, before);
}

/* Looks on $PATH, and then here. */
static pid_t start_command(const struct session *session, const sigset_t *mask)
{
	const char *name = session->argv[0];
	posix_spawnattr_t attributes;
	pid_t pid;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attributes, mask);

	int code = posix_spawnp(&pid, name, NULL, &attributes, session->argv, session->environment);

	if (code == ENOENT)
		code = posix_spawn(&pid, name, NULL, &attributes, session->argv,
				   session->environment);
	posix_spawnattr_destroy(&attributes);
	if (code == ENOENT)
		return cli_error("Unable to find command \"%s\"", name);
	return code ? cli_error("Unable to exec command \"%s\": %s", name, strerror(code)) : pid;
}

static void *watch_job(void *job_id)
{
	uint32_t state = JOB_CANCELLED;

	/* Any other failure is the controller's, and says nothing of the job. */
	while (spur_wait_job((uintptr_t)job_id, 0, &state, NULL) < 0 &&
	       errno != ESLURM_INVALID_JOB_ID)
		sleep(1);
	sigqueue(getpid(), SIGNAL_JOB_ENDED, (union sigval){ .sival_int = (int)state });
	return NULL;
}

static void start_watching(uint32_t job_id)
{
	pthread_t thread;

	// NOLINTNEXTLINE(performance-no-int-to-ptr): the thread may outlive any variable.
	if (pthread_create(&thread, NULL, watch_job, (void *)(uintptr_t)job_id) != 0)
		cli_error("cannot watch for the end of job %u", job_id);
	else
		pthread_detach(thread);
}

static void note_revoked(struct session *session, pid_t command, int state)
{
	session->revoked = true;
	if (state == JOB_TIMEOUT)
		cli_note("Job %u has exceeded its time limit and its allocation has been revoked.",
			 session->job_id);
	else
		cli_note("Job allocation %u has been revoked.", session->job_id);
	if (session->revoke_signal)
		kill(command, session->revoke_signal);
}

static void await_command(struct session *session, pid_t command, const sigset_t *signals)
{
	while (!session->hung_up && waitpid(command, &session->status, WNOHANG) == 0) {
		siginfo_t info;
		int number = sigwaitinfo(signals, &info);

		if (number == SIGNAL_JOB_ENDED)
			note_revoked(session, command, info.si_value.sival_int);
		if (number == SIGTERM || number == SIGHUP)
			kill(command, number);
		session->hung_up = number == SIGHUP;
	}
}

int session_run(struct session *session)
{
	struct terminal terminal = terminal_save();
	sigset_t signals, before;

	block_signals(&signals, &before);

	pid_t command = start_command(session, &before);

	if (command < 0)
		return -1;
	start_watching(session->job_id);
	await_command(session, command, &signals);
	signal(SIGTTOU, SIG_IGN);
	terminal_restore(&terminal);
	return 0;
}
