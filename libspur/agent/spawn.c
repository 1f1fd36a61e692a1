/*
 * Everything named child_* may run after vfork, in the supervisor's memory, and may be killed at
 * any moment. So it allocates nothing and takes no lock.
 */
#include "agent/spawn.h"

#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "agent/capsule.h"
#include "agent/contain.h"
#include "agent/hatch.h"
#include "agent/plugins.h"
#include "agent/processes.h"
#include "agent/task_prolog.h"
#include "base/file.h"
#include "base/text.h"

enum { LOG_WAIT_MS = 1000 };

static void close_all_but(const int *kept, size_t count, int flags)
{
	for (unsigned from = STDERR_FILENO + 1;;) {
		unsigned next = UINT_MAX;

		for (size_t i = 0; i < count; i++)
			if ((unsigned)kept[i] >= from)
				next = MIN(next, (unsigned)kept[i]);
		if (next > from)
			close_range(from, next - 1, flags);
		if (next == UINT_MAX)
			return;
		from = next + 1;
	}
}

void descriptors_keep_only(const int *kept, size_t count)
{
	close_all_but(kept, count, 0);
}

/* A pair of sockets through which each child hands back the error stream that it has opened. */
static const int *hatch(void)
{
	static int ends[2] = { -1, -1 };

	if (ends[0] < 0)
		socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends);
	return ends;
}

static bool keeps_errors(const struct spawn_plan *plan)
{
	return !plan->streams[STDERR_FILENO] && plan->errors &&
	       !text_equal(plan->errors, "/dev/null");
}

int credentials_assume(const struct credentials *who)
{
	if (geteuid() != 0)
		return 0;
	if (setgroups(who->groups->count, who->groups->items) < 0 || setgid(who->gid) < 0)
		return -1;
	return setuid(who->uid);
}

void spawn_say(const char *format, ...)
{
	char line[PATH_MAX] = JOB_LOG_PREFIX;
	size_t length = strlen(line);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line + length, sizeof(line) - length, format, arguments);
	va_end(arguments);
	length = strlen(line);
	line[length] = '\n';
	file_write_all(STDERR_FILENO, (struct span){ line, length + 1 });
}

static void child_make_parents(const char *path)
{
	char parent[PATH_MAX];

	snprintf(parent, sizeof(parent), "%s", path);
	for (char *slash = parent; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(parent, 0755);
	}
}

/* The descriptor that is opened closes on exec, and its copy stays. */
static int child_open_as(int stream, const char *path, int flags)
{
	int fd = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666);

	if (fd < 0 && errno == ENOENT && (flags & O_CREAT)) {
		child_make_parents(path);
		fd = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666);
	}
	return fd < 0 ? -1 : dup2(fd, stream);
}

/* The supervisor's three streams are /dev/null. */
static bool must_open(const struct spawn_plan *plan, int stream, const char *path)
{
	return path && (plan->streams[stream] || !text_equal(path, "/dev/null"));
}

static int child_open_streams(const struct spawn_plan *plan, struct error *err)
{
	int flags = O_WRONLY | O_CREAT | O_APPEND | (plan->append ? 0 : O_TRUNC);

	if (must_open(plan, STDOUT_FILENO, plan->output) &&
	    child_open_as(STDOUT_FILENO, plan->output, flags) < 0)
		return error_errno(err, "cannot open the output file %.300s", plan->output);

	if (plan->errors && text_equal(plan->errors, plan->output))
		dup2(STDOUT_FILENO, STDERR_FILENO);
	else if (must_open(plan, STDERR_FILENO, plan->errors) &&
		 child_open_as(STDERR_FILENO, plan->errors, flags) < 0)
		return error_errno(err, "cannot open the error file %.300s", plan->errors);
	if (keeps_errors(plan))
		hatch_pass(hatch()[1], NULL, STDERR_FILENO, (struct span){ 0 });

	if (must_open(plan, STDIN_FILENO, plan->input) &&
	    child_open_as(STDIN_FILENO, plan->input, O_RDONLY) < 0)
		return error_errno(err, "cannot open the input file %.300s", plan->input);
	return 0;
}

static int child_enter_folder(const char *folder, struct error *err)
{
	if (chdir(folder) == 0)
		return 0;
	spawn_say("couldn't chdir to `%s': %m: going to /tmp instead", folder);
	return chdir("/tmp") < 0 ? error_errno(err, "cannot enter /tmp") : 0;
}

static bool child_make_scratch(const char *path)
{
	struct stat status;

	if (mkdir(path, 0700) < 0 && errno != EEXIST)
		spawn_say("Unable to create TMPDIR [%s]: %m", path);
	else if (stat(path, &status) < 0 || !S_ISDIR(status.st_mode))
		spawn_say("TMPDIR [%s] is not a directory", path);
	else if (access(path, W_OK | X_OK) < 0)
		spawn_say("TMPDIR [%s] is not writeable", path);
	else
		return true;
	spawn_say("Setting TMPDIR to /tmp");
	return false;
}

static void child_finish_environment(char **envp, pid_t self)
{
	for (char **variable = envp; *variable; variable++) {
		const char *scratch = text_after(*variable, "TMPDIR=");

		if (scratch && !text_equal(scratch, "/tmp") && !child_make_scratch(scratch))
			*variable = "TMPDIR=/tmp";
		else if (text_after(*variable, "SLURM_TASK_PID="))
			snprintf(*variable, strlen(*variable) + 1, "SLURM_TASK_PID=%d", self);
	}
}

/* Only ever within the hard limits, for root's jobs too. */
static void child_limit_itself(const struct inheritance *inheritance)
{
	for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
		struct rlimit limit;

		if (!(inheritance->limits_given >> resource & 1) || getrlimit(resource, &limit) < 0)
			continue;

		rlim_t wanted = MIN(inheritance->soft_limits[resource], limit.rlim_max);

		if (wanted != limit.rlim_cur)
			setrlimit(resource, &(struct rlimit){ wanted, limit.rlim_max });
	}
}

/*
 * Until this returns, the child holds the supervisor's sockets open. So an agent that sees them
 * close, and then finds STAGE_ASSIGNED, knows that nothing will ever start.
 */
static int child_enlist(const struct spawn_plan *plan, struct error *err)
{
	plan->entry->leader = getpid();
	plan->entry->leader_birth_ticks = processes_now_ticks();
	plan->entry->stage = STAGE_STARTING;
	if (spool_write(plan->spool, plan->slot, plan->entry) < 0)
		return error_errno(err, "cannot write to the spool %s", plan->spool->path);
	return 0;
}

static void child_take_descriptors(const struct spawn_plan *plan)
{
	const int kept[] = { keeps_errors(plan) ? hatch()[1] : -1, plan->kept[0], plan->kept[1],
			     plan->kept[2] };

	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		if (plan->streams[stream])
			dup2(plan->streams[stream], stream);
	if (plan->terminal)
		ioctl(STDIN_FILENO, TIOCSCTTY, 0);
	/* Plugins need what they opened earlier until their last hook. */
	close_all_but(kept, ARRAY_SIZE(kept),
		      plan->plugins == PLUGINS_FOR_TASK ? CLOSE_RANGE_CLOEXEC : 0);
}

static enum run_fault child_prepare(const struct spawn_plan *plan, struct error *err)
{
	const struct credentials *who = &plan->credentials;
	pid_t self = setsid();

	if (plan->entry && child_enlist(plan, err) < 0)
		return FAULT_OF_NODE;
	child_take_descriptors(plan);
	if (cell_enter(plan->cell, plan->local_id, err) < 0)
		return FAULT_OF_NODE;
	if (plan->plugins == PLUGINS_FOR_TASK)
		plugins_task_privileged(plan);
	if (who->groups && credentials_assume(who) < 0) {
		error_errno(err, "cannot become user %u and group %u", who->uid, who->gid);
		return FAULT_OF_JOB;
	}
	umask(plan->inheritance.umask);
	if (child_open_streams(plan, err) < 0 || child_enter_folder(plan->folder, err) < 0)
		return FAULT_OF_JOB;
	if (who->groups && getegid() != who->gid && setgid(who->gid) < 0)
		spawn_say("the job has group %u and not %u, since its node's agent is not root",
			  getegid(), who->gid);
	child_finish_environment(plan->envp, self);
	child_limit_itself(&plan->inheritance);
	return FAULT_NONE;
}

enum run_fault spawn_enter(const struct spawn_plan *plan, struct error *err)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);

	enum run_fault fault = child_prepare(plan, err);

	if (fault != FAULT_NONE)
		spawn_say("%s", err->text);
	return fault;
}

static _Noreturn void child_exec(const struct spawn_plan *plan, char **envp)
{
	/* execvp reads the PATH of the process's own environment, which is envp by then. */
	if (plan->search)
		execvp(plan->program, plan->argv);
	if (!plan->search || errno == ENOENT)
		execve(plan->program, plan->argv, envp);

	int code = errno;

	if (code == ENOENT && plan->interpreter)
		spawn_say("execve(): bad interpreter(%s): %m", plan->interpreter);
	else
		spawn_say("execve(): %s: %m", plan->program);
	_exit(code);
}

static void say_escaped(const char *text)
{
	SCOPED(buffer) line = { 0 };

	text_put_escaped(&line, text);
	spawn_say("%s", buffer_text(&line));
}

void spawn_exec(const struct spawn_plan *plan)
{
	struct spawn_plan inside = *plan;
	struct error err;

	if (plan->plugins)
		plugins_before_exec(&inside);
	environ = inside.envp;
	ARRAY_FOREACH (prolog, plan->prologs) {
		if (*prolog && task_prolog_run(*prolog, &err) < 0) {
			spawn_say("%s", err.text);
			_exit(EXIT_FAILURE);
		}
	}
	if (capsule_enter(plan->capsule, &inside, &err) < 0) {
		say_escaped(err.text);
		_exit(EXIT_FAILURE);
	}
	child_exec(&inside, environ);
}

__attribute__((noinline)) static _Noreturn void child_run(const struct spawn_plan *plan,
							  struct spawned *result)
{
	result->fault = spawn_enter(plan, &result->why);
	if (result->fault != FAULT_NONE)
		_exit(EXIT_FAILURE);
	child_exec(plan, plan->envp);
}

/* posix_spawn cannot change user, and fork would cost a short job a fifth more. */
static pid_t start_in_place(const struct spawn_plan *plan, struct spawned *result)
{
	pid_t pid = vfork(); /* NOLINT(*vfork*) */

	if (pid == 0)
		child_run(plan, result); /* NOLINT(*Vfork*) */
	return pid;
}

/* For a process that needs memory of its own. It reports through a pipe what it would have set. */
static pid_t start_apart(const struct spawn_plan *plan, struct spawned *result)
{
	struct spawn_plan own = *plan;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return -1;

	AUTO_CLOSE int report = ends[0];
	pid_t pid = fork_again();

	if (pid == 0) {
		own.kept[0] = ends[1];
		result->fault = spawn_enter(&own, &result->why);
		file_write_all(ends[1], (struct span){ (char *)result, sizeof(*result) });
		if (result->fault != FAULT_NONE)
			_exit(EXIT_FAILURE);
		spawn_exec(&own);
	}
	cleanup_descriptor(&ends[1]);
	if (pid > 0 && plan->plugins == PLUGINS_FOR_TASK) {
		plugins_note_fork(0, pid);
		plugins_release_tasks();
	}
	if (pid > 0 && read(report, result, sizeof(*result)) >= 0 && plan->entry)
		spool_read(plan->spool, plan->slot, plan->entry);
	return pid;
}

void spawn(const struct spawn_plan *plan, struct spawned *result)
{
	bool apart = plan->search || plan->prologs[0] || plan->prologs[1] || plan->plugins ||
		     plan->capsule;

	*result = (struct spawned){ .errors = -1 };

	pid_t pid = hatch()[0] < 0 ? -1 : (apart ? start_apart : start_in_place)(plan, result);

	if (pid < 0) {
		error_errno(&result->why, "cannot start a process");
		result->fault = FAULT_OF_NODE;
		return;
	}
	result->pid = pid;
	if (keeps_errors(plan))
		result->errors = hatch_take(hatch()[0], NULL, 0);
}

pid_t fork_deaf(void)
{
	sigset_t all, before;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);

	pid_t child = fork();

	if (child != 0)
		sigprocmask(SIG_SETMASK, &before, NULL);
	for (int number = 1; child == 0 && number < NSIG; number++)
		sigaction(number,
			  &(struct sigaction){ .sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP },
			  NULL);
	return child;
}

bool spawn_writer(const struct credentials *credentials, int errors, struct span text)
{
	int ends[2];

	if (errors < 0 || text.size == 0 || pipe2(ends, O_CLOEXEC) < 0)
		return false;

	/* The write may block. The writer then stays among the job's processes, and ends with them.
	 */
	pid_t writer = fork_again();

	if (writer == 0) {
		descriptors_keep_only((int[]){ errors, ends[1] }, 2);
		_exit(credentials_assume(credentials) < 0 || file_write_all(errors, text) < 0);
	}
	close(ends[1]);
	poll(&(struct pollfd){ .fd = ends[0] }, 1, LOG_WAIT_MS);
	close(ends[0]);
	return writer > 0;
}

bool spawn_log_writer(const struct credentials *credentials, int errors, const char *text)
{
	SCOPED(buffer) line = { 0 };

	buffer_puts(&line, JOB_LOG_PREFIX);
	text_put_escaped(&line, text);
	buffer_putc(&line, '\n');
	return spawn_writer(credentials, errors, buffer_span(&line));
}
