/*
 * A process's way into its container. It is about to run a program, so it frees nothing. Once it
 * is inside, it must load no library and look up no name: the files there are the image's.
 */
#include <fcntl.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>

#include "agent/capsule/inside.h"
#include "agent/capsule/state.h"
#include "agent/hatch.h"
#include "base/text.h"
#include "image/path.h"
#include "model/job_env.h"

/* Another supervisor may have only just been given the job. */
enum { KNOCKS = 1000, KNOCK_PAUSE_US = 10000 };

static int knock(const struct capsule *capsule, struct error *err)
{
	for (int knocks = 1;; knocks++) {
		int fd = spool_call_door(capsule->site->spool, capsule->host_id, err);

		if (fd >= 0 || knocks == KNOCKS || capsule_is_hosted(capsule))
			return fd;
		usleep(KNOCK_PAUSE_US);
	}
}

/* Returns the mount namespace, once the keeper has made it. */
static int await_welcome(const struct capsule *capsule, struct welcome *welcome, struct error *err)
{
	AUTO_CLOSE int door = knock(capsule, err);
	char note;

	if (door < 0 || fcntl(door, F_SETFL, 0) < 0)
		return error_set(err, ESRCH, "its keeper has gone");

	AUTO_CLOSE int memo = hatch_take(door, &note, sizeof(note));

	if (memo >= 0 && memo_read(memo, &welcome_record, welcome, err) < 0)
		return -1;
	if (welcome->failure)
		return error_set(err, EIO, "%s", welcome->failure);

	int mounts = welcome->label ? hatch_take(door, &note, sizeof(note)) : -1;

	return mounts < 0 ? error_set(err, ESRCH, "its keeper has gone") : mounts;
}

/* A terminal needs a name inside, or ttyname fails. Only a namespace of our own can lend one. */
static int copy_terminal(void)
{
	const char *name = ttyname(STDIN_FILENO);

	if (!name || unshare(CLONE_NEWNS) < 0)
		return -1;
	return open_tree(AT_FDCWD, name, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC);
}

static int move_inside(int mounts, bool has_terminal, struct error *err)
{
	AUTO_CLOSE int users = ioctl(mounts, NS_GET_USERNS);

	if (users < 0 || setns(users, CLONE_NEWUSER) < 0)
		return error_errno(err, "cannot enter its user namespace");

	AUTO_CLOSE int terminal = has_terminal ? copy_terminal() : -1;

	if (setns(mounts, CLONE_NEWNS) < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
		return error_errno(err, "cannot enter its mount namespace");
	if (terminal >= 0)
		move_mount(terminal, "", AT_FDCWD, "/dev/console", MOVE_MOUNT_F_EMPTY_PATH);
	return 0;
}

/* The step's own choice comes first. Those that nobody asked for need not exist. */
static int enter_folder(const struct capsule *capsule, const char *callers, const char *images,
			struct error *err)
{
	const char *asked = capsule->changes ? capsule->changes->workdir : NULL;

	if (!asked && callers && chdir(callers) == 0)
		return 0;
	if ((asked = asked ?: capsule->container->workdir))
		return chdir(asked) < 0 ? error_errno(err, "cannot enter %.300s", asked) : 0;
	if (chdir(text_or(capsule->folder, "")) == 0 || chdir(text_or(images, "")) == 0)
		return 0;
	return chdir("/") < 0 ? error_errno(err, "cannot enter /") : 0;
}

static void layer_environment(const struct capsule *capsule, const struct welcome *welcome,
			      bool from_inside)
{
	struct strings variables = { 0 };
	struct buffer job = { 0 };
	struct path here = { "/" };

	if (access(getenv("TMPDIR") ?: "/tmp", W_OK) < 0)
		setenv("TMPDIR", "/tmp", true);
	if (getenv("PWD") && getcwd(here.text, sizeof(here.text)))
		setenv("PWD", here.text, true);
	for (char **variable = environ; *variable; variable++)
		if (!text_after(*variable, INSIDE_CWD_VARIABLE "="))
			buffer_append(&job, *variable, strlen(*variable) + 1);
	must_succeed(job.failed ? -1 : 0);
	container_layer_environment(
		&variables,
		&(struct container_layers){ buffer_span(&welcome->label->environment),
					    buffer_span(&job),
					    { &capsule->container->env,
					      capsule->changes ? &capsule->changes->env : NULL },
					    buffer_span(&welcome->site_environment),
					    from_inside });
	VEC_MUST_ADD(&variables, NULL);
	environ = variables.items;
}

/* The braces and the new line keep a list or a comment in the command from taking in the rest. */
static void put_entrypoint_first(struct spawn_plan *plan, const char *entrypoint)
{
	VEC(char *) argv = { 0 };

	VEC_MUST_ADD(&argv, "sh");
	VEC_MUST_ADD(&argv, "-c");
	VEC_MUST_ADD(&argv, MUST(text_format("{ %s\n} && exec \"$@\"", entrypoint)));
	VEC_MUST_ADD(&argv, "entrypoint");
	for (char **word = plan->argv; *word; word++)
		VEC_MUST_ADD(&argv, *word);
	VEC_MUST_ADD(&argv, NULL);
	plan->program = "/bin/sh";
	plan->interpreter = NULL;
	plan->argv = argv.items;
}

static void adapt_plan(const struct capsule *capsule, struct spawn_plan *plan)
{
	if (capsule->script.size)
		plan->program = plan->argv[0] = INSIDE_SCRIPT;
	if (!text_is_empty(capsule->entrypoint))
		put_entrypoint_first(plan, capsule->entrypoint);
}

int capsule_enter(const struct capsule *capsule, struct spawn_plan *plan, struct error *err)
{
	if (!capsule)
		return 0;

	const char *callers_folder = capsule->is_inherited ? getenv(INSIDE_CWD_VARIABLE) : NULL;
	struct welcome welcome = welcome_unset();

	*err = capsule->problem;

	AUTO_CLOSE int mounts = err->code ? -1 : await_welcome(capsule, &welcome, err);

	if (mounts < 0 || move_inside(mounts, plan->terminal, err) < 0 ||
	    enter_folder(capsule, callers_folder, welcome.label->workdir, err) < 0)
		return error_wrap(err, "container");
	layer_environment(capsule, &welcome, callers_folder);
	adapt_plan(capsule, plan);
	return 0;
}
