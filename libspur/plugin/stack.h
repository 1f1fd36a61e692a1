/*
 * The SPANK plugins that this process has loaded. spank.h gives them no way to name a stack, so a
 * process has one, and one thread uses it. It is for commands and daemons: see base/must.h.
 */
#pragma once
#include <slurm/spank.h>

#include "base/log.h"
#include "config/plugstack.h"

enum stack_hook {
	HOOK_INIT,
	HOOK_INIT_POST_OPT,
	HOOK_LOCAL_USER_INIT,
	HOOK_JOB_PROLOG,
	HOOK_USER_INIT,
	HOOK_TASK_POST_FORK,
	HOOK_TASK_INIT_PRIVILEGED,
	HOOK_TASK_INIT,
	HOOK_TASK_EXIT,
	HOOK_EXIT,
	HOOK_JOB_EPILOG,
	HOOK_SLURMD_EXIT,
	HOOK_COUNT,
};

struct stack_plugin {
	const char *name;
	struct plugstack_line line;
	void *library;
	spank_f *hooks[HOOK_COUNT];
	bool spares_node; /* its slurm_spank_init_failure_mode blames the job */
};

struct stack_option {
	struct spank_option option; /* with its own copies of the texts */
	char *variable;		    /* that holds its value among the control variables */
};

/* How much of a stack_job is known. Each has all of those before it. */
enum stack_reach { REACH_NOTHING, REACH_USER, REACH_JOB, REACH_STEP, REACH_NODE, REACH_TASK };

/* For spank_get_item, so each member has the type that spank.h gives it. */
struct stack_job {
	enum stack_reach reach;
	uid_t uid;
	gid_t gid;

	uint32_t job_id;

	uint32_t step_id, node_count, task_count;
	struct strings argv;

	uint32_t node_id, cpus_per_task, restart_count, array_id, array_index;
	uint16_t cpus;
	struct numbers ranks, pids, groups; /* a pid is 0 until its task starts */
	char *job_cores, *step_cores;
	uint64_t job_memory_mb, step_memory_mb;

	int local_id, status;
	uint32_t rank;
	pid_t pid;
};

struct stack {
	spank_context_t context;
	VEC(struct stack_plugin) plugins;
	VEC(struct stack_option) options;
	struct stack_job job;

	/* Lists of NAME=VALUE. */
	struct strings control; /* "SPANK_...": job_desc_msg_t's spank_job_env */
	struct strings environment;
	struct strings changes; /* that plugins have made to it, with a bare NAME for a removal */

	struct strings prefix; /* for the task's command */
};

/* What a hook is given. */
struct spank_handle {
	const struct stack_plugin *plugin;
	enum stack_hook hook;
};

extern struct stack the_stack;

/* stack.c */

/*
 * Replaces the stack with the plugins of a plugstack.conf, which it empties, and calls none of
 * them. An optional plugin that cannot be used is reported and left out.
 */
int stack_load(struct plugstack *lines, const char *plugin_dir, spank_context_t context,
	       struct error *err);
/* The same from the cluster's own file. */
int stack_load_configured(const struct config *config, spank_context_t context, struct error *err);
void stack_unload(void);

/* Checks one line's plugin. Its path, or NULL, is for the caller to free either way. */
int stack_examine(const struct plugstack_line *line, const char *plugin_dir, char **path,
		  struct error *err);

/*
 * Calls each plugin, until a required one fails. The code is then ESPANK_NODE_FAILURE if the
 * node is to blame, and otherwise ESPANK_JOB_FAILURE.
 */
int stack_call(enum stack_hook hook, struct error *err);
/* For hooks whose failure changes nothing: reports each, and goes on. */
void stack_notify(enum stack_hook hook);

/* Whether a plugin has passed the handle of the hook that is running. */
bool stack_handle_is_valid(spank_t handle);

/* stack_options.c */

spank_err_t stack_add_option(const struct stack_plugin *plugin, const struct spank_option *option);
void stack_option_clear(struct stack_option *option);

/* Tells the option's plugin, and records it for the nodes. The value may be NULL. */
int stack_give_option(const struct stack_option *option, const char *value, struct error *err);
/* Tells the plugins of the options that the control variables record. */
int stack_replay_options(struct error *err);

/* stack_variables.c */

/* Puts a NULL after the last item, and returns the items. */
char **strings_as_array(struct strings *strings);

const char *stack_get_control(const char *name);
void stack_set_control(const char *name, const char *value);
/* Takes NAME=VALUE, and ignores it unless the name begins with "SPANK_". */
void stack_add_control(const char *variable);

/* Makes the job's environment a copy of this one, with the plugins' changes so far. */
void stack_set_environment(char *const *variables);

/* stack_log.c */

/* slurm_spank_log's lines, which are for the job's user, have this level. */
#define LOG_LEVEL_USER 0

/* It takes each line that a plugin logs. */
typedef void stack_voice(int level, const char *line);

/* With no voice, lines up to `level` go to standard error. */
void stack_set_voice(stack_voice *voice, int level);
/* Appends a line as a command of that name would print it. */
void stack_put_line(struct buffer *out, const char *name, int level, const char *line);
