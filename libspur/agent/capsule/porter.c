/*
 * Runs one of Spur's commands outside a container, for a caller inside. There it has its libraries,
 * its configuration and its true identity. A porter is a process of its own, and frees nothing.
 */
#include <poll.h>
#include <signal.h>
#include <slurm/spur.h>
#include <stdio.h>
#include <sys/pidfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "agent/capsule/inside.h"
#include "agent/capsule/keeper.h"
#include "agent/environment.h"
#include "agent/hatch.h"
#include "base/file.h"
#include "base/install.h"
#include "base/text.h"
#include "rpc/socket.h"

const char *const porter_commands[] = { "sacct",  "sacctmgr", "salloc",	  "sattach", "sbatch",
					"sbcast", "scancel",  "scontrol", "sdiag",   "sinfo",
					"sprio",  "squeue",   "sreport",  "srun",    "sshare",
					"sstat",  NULL };

enum { WORD_UMASK, WORD_FOLDER, WORD_ARGC, WORD_ARGV };

struct call {
	int descriptors[CALL_DESCRIPTOR_COUNT];
	struct variables words; /* up to a NULL */
	uint64_t umask, argc;
	struct identity caller;
};

static bool read_call(struct call *call, int connection)
{
	static struct buffer text;
	struct error ignored;

	ARRAY_FOREACH (fd, call->descriptors)
		if ((*fd = hatch_take(connection, &(char){ 0 }, 1)) < 0)
			return false;
	if (socket_identify(connection, &call->caller, &ignored) < 0 ||
	    lseek(call->descriptors[CALL_WORDS], 0, SEEK_SET) < 0 ||
	    file_read_all(call->descriptors[CALL_WORDS], SPUR_MAX_SCRIPT_SIZE, &text) < 0)
		return false;
	variables_index(&call->words, &text);
	return call->words.count > WORD_ARGV &&
	       text_to_number(call->words.items[WORD_UMASK], 0777, &call->umask) &&
	       text_to_number(call->words.items[WORD_ARGC], call->words.count - WORD_ARGV - 1,
			      &call->argc);
}

static bool enter_if_same(const char *path, const struct stat *wanted)
{
	struct stat found;

	return stat(path, &found) == 0 && found.st_dev == wanted->st_dev &&
	       found.st_ino == wanted->st_ino && chdir(path) == 0;
}

/* The caller's folder, if that is mounted from outside, and otherwise the job's. */
static void enter_folder(const struct charter *charter, const struct call *call)
{
	const char *inside = call->words.items[WORD_FOLDER];
	struct stat wanted = { 0 };
	struct error ignored;

	fstat(call->descriptors[CALL_FOLDER], &wanted);
	if (enter_if_same(inside, &wanted))
		return;
	VEC_FOREACH (text, &charter->container->mount) {
		SCOPED(container_mount) mount = { 0 };

		if (container_mount_parse(&mount, *text, &ignored) == 0 &&
		    text_after(inside, mount.target) &&
		    enter_if_same(PATH("%s/%s", mount.source, text_after(inside, mount.target)),
				  &wanted))
			return;
	}
	(void)!chdir(text_or(charter->folder, "/"));
}

static void take_after_caller(const struct call *call)
{
	struct rlimit limit;
	sigset_t none;

	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		dup2(call->descriptors[stream], stream);
	for (int resource = 0; resource < RLIM_NLIMITS; resource++)
		if (prlimit(call->caller.pid, resource, NULL, &limit) == 0)
			setrlimit(resource, &limit);
	umask(call->umask);
	signal(SIGPIPE, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Even a caller that has emptied its environment means this cluster. */
static void take_environment(const struct call *call)
{
	const char *name = getenv("SPUR_CONF") ? "SPUR_CONF" : "SPUR_HOME";
	const char *cluster = text_or(getenv(name), "");

	environ = call->words.items + WORD_ARGV + call->argc;
	must_succeed(setenv(name, cluster, false));
	must_succeed(setenv(INSIDE_CWD_VARIABLE, call->words.items[WORD_FOLDER], true));
}

static _Noreturn void run_command(const struct charter *charter, const struct call *call)
{
	char **argv = MUST_NEW_ARRAY(char *, call->argc + 1);
	char *program = MUST(install_command_path("spur"));

	memcpy(argv, call->words.items + WORD_ARGV, call->argc * sizeof(*argv));
	enter_folder(charter, call);
	take_environment(call);
	take_after_caller(call);
	execv(program, argv);
	spawn_say("cannot run %s: %m", program);
	_exit(EXIT_FAILURE);
}

/* A command does not outlive its caller. */
static int follow(pid_t command, int connection)
{
	struct pollfd sources[] = { { pidfd_open(command, 0), POLLIN }, { connection, POLLIN } };
	int status = W_EXITCODE(EXIT_FAILURE, 0);
	char number;

	while (sources[0].fd >= 0 && poll(sources, ARRAY_SIZE(sources), -1) > 0 &&
	       !sources[0].revents) {
		if (read(connection, &number, 1) < 1) {
			number = SIGKILL;
			sources[1].fd = -1;
		}
		kill(command, number);
	}
	waitpid(command, &status, 0);
	return status;
}

void porter_serve(const struct charter *charter, int connection)
{
	static struct call call;

	/* The keeper's door must close when the keeper goes. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	descriptors_keep_only(&connection, 1);

	pid_t command = read_call(&call, connection) ? fork_again() : -1;

	if (command == 0)
		run_command(charter, &call);
	if (command < 0)
		_exit(EXIT_FAILURE);
	descriptors_keep_only(&connection, 1);

	int status = follow(command, connection);

	_exit(file_write_all(connection, (struct span){ (char *)&status, sizeof(status) }) < 0);
}
