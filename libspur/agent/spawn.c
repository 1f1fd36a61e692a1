/*
 * Everything named child_* runs after vfork, in the supervisor's memory, and may be killed at any
 * moment. So it allocates nothing and takes no lock.
 */
#include "agent/spawn.h"

#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "agent/processes.h"
#include "base/file.h"
#include "base/text.h"

enum { LOG_WAIT_MS = 1000 };

union descriptor_message {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
};

void descriptors_keep_only(const int *kept, size_t count)
{
	for (unsigned from = STDERR_FILENO + 1;;) {
		unsigned next = UINT_MAX;

		for (size_t i = 0; i < count; i++)
			if ((unsigned)kept[i] >= from)
				next = MIN(next, (unsigned)kept[i]);
		if (next > from)
			close_range(from, next - 1, 0);
		if (next == UINT_MAX)
			return;
		from = next + 1;
	}
}

/* A pair of sockets through which each child hands back the error stream that it has opened. */
static const int *hatch(void)
{
	static int ends[2] = { -1, -1 };

	if (ends[0] < 0)
		socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends);
	return ends;
}

static void child_hand_back(int socket, int fd)
{
	union descriptor_message control = { .header = { .cmsg_len = CMSG_LEN(sizeof(fd)),
							 .cmsg_level = SOL_SOCKET,
							 .cmsg_type = SCM_RIGHTS } };

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	sendmsg(socket,
		&(struct msghdr){ .msg_control = &control, .msg_controllen = sizeof(control) }, 0);
}

static int take_back(int socket)
{
	union descriptor_message control;
	struct msghdr message = { .msg_control = &control, .msg_controllen = sizeof(control) };
	int fd = -1;

	if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) >= 0 && CMSG_FIRSTHDR(&message))
		memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	return fd;
}

static bool keeps_errors(const struct spawn_plan *plan)
{
	return !text_equal(plan->errors, "/dev/null");
}

static int become(const struct credentials *who)
{
	if (geteuid() != 0)
		return 0;
	if (setgroups(who->groups->count, who->groups->items) < 0 || setgid(who->gid) < 0)
		return -1;
	return setuid(who->uid);
}

PRINTF_LIKE(1) static void child_say(const char *format, ...)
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
static int child_open_streams(const struct spawn_plan *plan, struct error *err)
{
	int flags = O_WRONLY | O_CREAT | O_APPEND | (plan->append ? 0 : O_TRUNC);

	if (!plan->output)
		dup2(plan->output_fd, STDOUT_FILENO);
	else if (!text_equal(plan->output, "/dev/null") &&
		 child_open_as(STDOUT_FILENO, plan->output, flags) < 0)
		return error_errno(err, "cannot open the output file %.300s", plan->output);

	if (keeps_errors(plan) && text_equal(plan->errors, plan->output))
		dup2(STDOUT_FILENO, STDERR_FILENO);
	else if (keeps_errors(plan) && child_open_as(STDERR_FILENO, plan->errors, flags) < 0)
		return error_errno(err, "cannot open the error file %.300s", plan->errors);
	if (keeps_errors(plan))
		child_hand_back(hatch()[1], STDERR_FILENO);

	if (!text_equal(plan->input, "/dev/null") &&
	    child_open_as(STDIN_FILENO, plan->input, O_RDONLY) < 0)
		return error_errno(err, "cannot open the input file %.300s", plan->input);
	return 0;
}

static int child_enter_folder(const char *folder, struct error *err)
{
	if (chdir(folder) == 0)
		return 0;
	child_say("couldn't chdir to `%s': %m: going to /tmp instead", folder);
	return chdir("/tmp") < 0 ? error_errno(err, "cannot enter /tmp") : 0;
}

static bool child_make_scratch(const char *path)
{
	struct stat status;

	if (mkdir(path, 0700) < 0 && errno != EEXIST)
		child_say("Unable to create TMPDIR [%s]: %m", path);
	else if (stat(path, &status) < 0 || !S_ISDIR(status.st_mode))
		child_say("TMPDIR [%s] is not a directory", path);
	else if (access(path, W_OK | X_OK) < 0)
		child_say("TMPDIR [%s] is not writeable", path);
	else
		return true;
	child_say("Setting TMPDIR to /tmp");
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

/* Only ever within the hard limits and below the present priority, for root's jobs too. */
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
	if (inheritance->nice > 0 && inheritance->nice > getpriority(PRIO_PROCESS, 0))
		setpriority(PRIO_PROCESS, 0, inheritance->nice);
}

/*
 * Until this returns, the child holds the supervisor's sockets open. So an agent that sees them
 * close, and then finds STAGE_ASSIGNED, knows that nothing will ever start.
 */
static int child_enlist(const struct spawn_plan *plan, struct error *err)
{
	plan->entry->leader = setsid();
	plan->entry->leader_birth_ticks = processes_now_ticks();
	plan->entry->stage = STAGE_STARTING;
	if (spool_write(plan->spool, plan->slot, plan->entry) < 0)
		return error_errno(err, "cannot write to the spool %s", plan->spool->path);
	descriptors_keep_only((int[]){ hatch()[1], plan->output ? -1 : plan->output_fd }, 2);
	return 0;
}

static enum run_fault child_prepare(const struct spawn_plan *plan, struct error *err)
{
	const struct credentials *who = &plan->credentials;

	if (child_enlist(plan, err) < 0)
		return FAULT_OF_NODE;
	if (become(who) < 0) {
		error_errno(err, "cannot become user %u and group %u", who->uid, who->gid);
		return FAULT_OF_JOB;
	}
	umask(plan->inheritance.umask);
	if (child_open_streams(plan, err) < 0 || child_enter_folder(plan->folder, err) < 0) {
		child_say("%s", err->text);
		return FAULT_OF_JOB;
	}
	if (getegid() != who->gid && setgid(who->gid) < 0)
		child_say("the job has group %u and not %u, since its node's agent is not root",
			  getegid(), who->gid);
	child_finish_environment(plan->envp, plan->entry->leader);
	child_limit_itself(&plan->inheritance);
	return FAULT_NONE;
}

__attribute__((noinline)) static _Noreturn void child_run(const struct spawn_plan *plan,
							  struct spawned *result)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	result->fault = child_prepare(plan, &result->why);
	if (result->fault != FAULT_NONE)
		_exit(EXIT_FAILURE);
	execve(plan->program, plan->argv, plan->envp);

	int code = errno;

	if (code == ENOENT && plan->interpreter)
		child_say("execve(): bad interpreter(%s): %m", plan->interpreter);
	else
		child_say("execve(): %s: %m", plan->program);
	_exit(code);
}

void spawn(const struct spawn_plan *plan, struct spawned *result)
{
	*result = (struct spawned){ .errors = -1 };

	/* posix_spawn cannot change user, and fork would cost a short job a fifth more. */
	pid_t pid = hatch()[0] < 0 ? -1 : vfork(); /* NOLINT(*vfork*) */

	if (pid == 0)
		child_run(plan, result); /* NOLINT(*Vfork*) */
	if (pid < 0) {
		error_errno(&result->why, "cannot start a process");
		result->fault = FAULT_OF_NODE;
		return;
	}
	result->pid = pid;
	if (keeps_errors(plan))
		result->errors = take_back(hatch()[0]);
}

void spawn_log_writer(const struct credentials *credentials, int errors, const char *text)
{
	SCOPED(buffer) line = { 0 };
	int ends[2];

	if (errors < 0 || pipe2(ends, O_CLOEXEC) < 0)
		return;
	buffer_puts(&line, JOB_LOG_PREFIX);
	text_put_escaped(&line, text);
	buffer_putc(&line, '\n');

	/* The write may block. The writer then stays among the job's processes, and ends with them.
	 */
	if (fork() == 0) {
		descriptors_keep_only((int[]){ errors, ends[1] }, 2);
		_exit(become(credentials) < 0 || file_write_all(errors, buffer_span(&line)) < 0);
	}
	close(ends[1]);
	poll(&(struct pollfd){ .fd = ends[0] }, 1, LOG_WAIT_MS);
	close(ends[0]);
}
