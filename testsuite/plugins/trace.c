/*
 * A SPANK plugin that appends a line for each call to the file named by its first argument. A
 * second, such as "remote:user_init", names a hook that fails.
 */
#include <fcntl.h>
#include <sched.h>
#include <slurm/spank.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

SPANK_PLUGIN(trace, 1)

#ifdef SPARES_NODE
int slurm_spank_init_failure_mode = ESPANK_JOB_FAILURE;
#endif

static int trace = -1; /* opened by the first hook, and so inherited by the tasks */
static int inits;

static const char *context(void)
{
	static const char *const names[] = {
		"", "local", "remote", "allocator", "slurmd", "script"
	};

	return names[spank_context()];
}

__attribute__((format(printf, 1, 2))) static void note(const char *format, ...)
{
	char line[500];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	dprintf(trace, "%s:%s\n", context(), line);
}

static int take_colour(int val, const char *value, int remote)
{
	note("colour=%s", value);
	return strcmp(value, "bad") == 0 || remote != (spank_context() == S_CTX_REMOTE);
}

static struct spank_option colour = { "trace-colour", "NAME", "paint the job", 1, 0, take_colour };
static struct spank_option wrap = { "trace-wrap", "WORD", "only echo the command", 2 };
static struct spank_option hide = { "trace-hide", "FOLDER", "mount over a folder", 1 };

struct spank_option spank_options[] = { { "trace-old", NULL, "from the table" },
					SPANK_OPTIONS_TABLE_END };

static int enter(const char *hook, int argc, char **argv)
{
	char name[80];

	if (trace < 0)
		trace = open(argv[0], O_WRONLY | O_APPEND);
	note("%s", hook);
	snprintf(name, sizeof(name), "%s:%s", context(), hook);
	return argc > 1 && strcmp(argv[1], name) == 0 ? -1 : 0;
}

static uint32_t item(spank_t spank, spank_item_t which)
{
	uint32_t value;
	spank_err_t result = spank_get_item(spank, which, &value);

	return result == ESPANK_SUCCESS ? value : result;
}

static void set_number(spank_t spank, const char *name, uint32_t number)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", number);
	spank_setenv(spank, name, text, 1);
}

int slurm_spank_init(spank_t spank, int argc, char **argv)
{
	inits++;
	spank_option_register(spank, &colour);
	spank_option_register(spank, &wrap);
	spank_option_register(spank, &hide);
	spank_job_control_setenv(spank, "FROM", context(), 0);
	return enter("init", argc, argv);
}

int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv)
{
	char *folder;

	if (spank_remote(spank) && spank_option_getopt(spank, &hide, &folder) == ESPANK_SUCCESS &&
	    (unshare(CLONE_NEWNS) < 0 || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0 ||
	     mount("none", folder, "tmpfs", 0, NULL) < 0))
		return -1;
	return enter("init_post_opt", argc, argv);
}

int slurm_spank_local_user_init(spank_t spank, int argc, char **argv)
{
	char text[60];

	snprintf(text, sizeof(text), "%u.%u/%u/%u", item(spank, S_JOB_ID),
		 item(spank, S_JOB_STEPID), item(spank, S_JOB_NNODES),
		 item(spank, S_JOB_TOTAL_TASK_COUNT));
	if (item(spank, S_JOB_NODEID) == ESPANK_NOT_REMOTE &&
	    spank_setenv(spank, "A", "b", 1) == ESPANK_NOT_REMOTE)
		setenv("TRACE_STEP", text, 1);
	return enter("local_user_init", argc, argv);
}

int slurm_spank_user_init(spank_t spank, int argc, char **argv)
{
	char secret[8], *value;

	set_number(spank, "TRACE_USER", geteuid());
	set_number(spank, "TRACE_INITS", inits);
	set_number(spank, "TRACE_NO_TASK", item(spank, S_TASK_ID) == ESPANK_NOT_TASK);
	if (spank_getenv(spank, "SECRET", secret, sizeof(secret)) == ESPANK_NOSPACE &&
	    spank_setenv(spank, "SECRET", "", 0) == ESPANK_ENV_EXISTS)
		spank_unsetenv(spank, "SECRET");
	if (spank_option_getopt(spank, &colour, &value) == ESPANK_SUCCESS) {
		spank_setenv(spank, "COLOUR", value, 1);
		slurm_spank_log("painted %s", value);
		slurm_info("only for the log");
	}
	return enter("user_init", argc, argv);
}

int slurm_spank_task_init_privileged(spank_t spank, int argc, char **argv)
{
	set_number(spank, "TRACE_PRIVILEGED", geteuid());
	return enter("task_init_privileged", argc, argv);
}

int slurm_spank_task_init(spank_t spank, int argc, char **argv)
{
	char text[200], **command, *cores, *word;
	uint32_t rank;
	uint64_t memory_mb;
	int words;

	spank_get_item(spank, S_JOB_PID_TO_GLOBAL_ID, getpid(), &rank);
	spank_get_item(spank, S_JOB_ARGV, &words, &command);
	spank_get_item(spank, S_JOB_ALLOC_CORES, &cores);
	spank_get_item(spank, S_STEP_ALLOC_MEM, &memory_mb);
	snprintf(text, sizeof(text), "rank %u=%u local %u/%u node %u cores %s %uM %s+%d", rank,
		 item(spank, S_TASK_GLOBAL_ID), item(spank, S_TASK_ID),
		 item(spank, S_JOB_LOCAL_TASK_COUNT), item(spank, S_JOB_NODEID), cores,
		 (unsigned)memory_mb, command[0], words - 1);
	spank_setenv(spank, "TRACE_TASK", text, 1);
	if (spank_option_getopt(spank, &wrap, &word) == ESPANK_SUCCESS)
		spank_prepend_task_argv(spank, 2, (const char *[]){ "echo", word ? word : "bare" });
	return enter("task_init", argc, argv);
}

int slurm_spank_task_exit(spank_t spank, int argc, char **argv)
{
	if (item(spank, S_TASK_EXIT_STATUS))
		slurm_error("task %u gave %#x", item(spank, S_TASK_GLOBAL_ID),
			    item(spank, S_TASK_EXIT_STATUS));
	return enter("task_exit", argc, argv);
}

static int enter_script(const char *hook, spank_t spank, int argc, char **argv)
{
	int result = enter(hook, argc, argv);
	char *value;

	if (spank_option_getopt(spank, &colour, &value) == ESPANK_SUCCESS)
		note("job %u is %s after %d inits", item(spank, S_JOB_ID), value, inits);
	return result;
}

int slurm_spank_job_prolog(spank_t spank, int argc, char **argv)
{
	return enter_script("job_prolog", spank, argc, argv);
}

int slurm_spank_job_epilog(spank_t spank, int argc, char **argv)
{
	return enter_script("job_epilog", spank, argc, argv);
}

int slurm_spank_task_post_fork(spank_t spank, int argc, char **argv)
{
	return enter("task_post_fork", argc, argv);
}

int slurm_spank_exit(spank_t spank, int argc, char **argv)
{
	return enter("exit", argc, argv);
}

int slurm_spank_slurmd_exit(spank_t spank, int argc, char **argv)
{
	return enter("slurmd_exit", argc, argv);
}
