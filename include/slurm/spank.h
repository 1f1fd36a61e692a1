/*
 * SPANK: plugins that add options to the submission commands and run code around the launch of a
 * job's tasks.
 *
 * A plugin is a shared object that uses SPANK_PLUGIN once and defines any of the hooks below. The
 * program that loads it supplies the spank_* functions.
 */
#ifndef SLURM_SPANK_H
#define SLURM_SPANK_H

#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The handle that a hook receives. Valid until the hook returns. */
typedef struct spank_handle *spank_t;

/*
 * A hook. The other arguments are the count and the words that follow the plugin's path in
 * plugstack.conf. Returns 0, or a negative number on failure.
 */
typedef int spank_f(spank_t, int, char **);

/* ESPANK_SUCCESS or one of the other ESPANK_* codes. */
typedef slurm_err_t spank_err_t;

/* The hooks. All are optional. */
extern spank_f slurm_spank_init;		 /* Just loaded; options are not parsed yet */
extern spank_f slurm_spank_job_prolog;		 /* With the job's prolog */
extern spank_f slurm_spank_init_post_opt;	 /* Options are parsed */
extern spank_f slurm_spank_local_user_init;	 /* In srun, before tasks are launched */
extern spank_f slurm_spank_user_init;		 /* On the node, as the user */
extern spank_f slurm_spank_task_init_privileged; /* In each task, still privileged */
extern spank_f slurm_spank_task_init;		 /* In each task, just before exec */
extern spank_f slurm_spank_task_post_fork;	 /* In the parent, for each task */
extern spank_f slurm_spank_task_exit;		 /* In the parent, as each task is reaped */
extern spank_f slurm_spank_job_epilog;		 /* With the job's epilog */
extern spank_f slurm_spank_slurmd_exit;		 /* The node daemon is stopping */
extern spank_f slurm_spank_exit;		 /* The step or command is ending */

/* Optional: ESPANK_NODE_FAILURE or ESPANK_JOB_FAILURE, to say what a failed init counts against. */
extern int slurm_spank_init_failure_mode;

/* What spank_get_item can fetch, each with the arguments that follow it. Results are borrowed. */
typedef enum spank_item {
	S_JOB_UID,		  /* uid_t * */
	S_JOB_GID,		  /* gid_t * */
	S_JOB_ID,		  /* uint32_t * */
	S_JOB_STEPID,		  /* uint32_t * */
	S_JOB_NNODES,		  /* uint32_t * */
	S_JOB_NODEID,		  /* uint32_t * */
	S_JOB_LOCAL_TASK_COUNT,	  /* uint32_t * */
	S_JOB_TOTAL_TASK_COUNT,	  /* uint32_t * */
	S_JOB_NCPUS,		  /* uint16_t *, on this node */
	S_JOB_ARGV,		  /* int *, char *** */
	S_JOB_ENV,		  /* char *** */
	S_TASK_ID,		  /* int *, on this node */
	S_TASK_GLOBAL_ID,	  /* uint32_t * */
	S_TASK_EXIT_STATUS,	  /* int *, a wait status */
	S_TASK_PID,		  /* pid_t * */
	S_JOB_PID_TO_GLOBAL_ID,	  /* pid_t, uint32_t * */
	S_JOB_PID_TO_LOCAL_ID,	  /* pid_t, uint32_t * */
	S_JOB_LOCAL_TO_GLOBAL_ID, /* uint32_t, uint32_t * */
	S_JOB_GLOBAL_TO_LOCAL_ID, /* uint32_t, uint32_t * */
	S_JOB_SUPPLEMENTARY_GIDS, /* gid_t **, int * */
	S_SLURM_VERSION,	  /* char ** */
	S_SLURM_VERSION_MAJOR,	  /* char ** */
	S_SLURM_VERSION_MINOR,	  /* char ** */
	S_SLURM_VERSION_MICRO,	  /* char ** */
	S_STEP_CPUS_PER_TASK,	  /* uint32_t * */
	S_JOB_ALLOC_CORES,	  /* char **, as ranges */
	S_JOB_ALLOC_MEM,	  /* uint64_t *, MiB */
	S_STEP_ALLOC_CORES,	  /* char **, as ranges */
	S_STEP_ALLOC_MEM,	  /* uint64_t *, MiB */
	S_SLURM_RESTART_COUNT,	  /* uint32_t * */
	S_JOB_ARRAY_ID,		  /* uint32_t * */
	S_JOB_ARRAY_TASK_ID,	  /* uint32_t * */
} spank_item_t;

/* Where the plugin is running. */
typedef enum spank_context {
	S_CTX_ERROR,	  /* Unknown */
	S_CTX_LOCAL,	  /* srun */
	S_CTX_REMOTE,	  /* The step's supervisor on a node */
	S_CTX_ALLOCATOR,  /* sbatch or salloc */
	S_CTX_SLURMD,	  /* The node daemon */
	S_CTX_JOB_SCRIPT, /* A prolog or epilog */
} spank_context_t;

/* For plugins that test for these contexts with #ifdef. */
#define HAVE_S_CTX_SLURMD 1
#define HAVE_S_CTX_JOB_SCRIPT 1

/*
 * Called for an option that the user gave, with its val, its argument or NULL, and whether this is
 * the remote context. A result other than 0 rejects the option.
 */
typedef int (*spank_opt_cb_f)(int, const char *, int);

/* A long option that a plugin adds to the submission commands. */
struct spank_option {
	char *name;	   /* Without the leading dashes */
	char *arginfo;	   /* What --help calls the argument */
	char *usage;	   /* What --help says of the option */
	int has_arg;	   /* 0 none, 1 required, 2 optional */
	int val;	   /* Passed to cb */
	spank_opt_cb_f cb; /* May be NULL */
};

/* The longest name that an option may have. */
#define SPANK_OPTION_MAXLEN 75

/* Ends an array of options. */
/* clang-format off */
#define SPANK_OPTIONS_TABLE_END { 0, 0, 0, 0, 0, 0 }
/* clang-format on */

/* Optional: a table of options. sbatch and salloc see only those from spank_option_register. */
extern struct spank_option spank_options[];

/* In C++ a constant is private to its file unless it is declared extern. */
#ifdef __cplusplus
#define SPANK_PLUGIN_CONST extern "C" const
#else
#define SPANK_PLUGIN_CONST const
#endif

/* Defines the symbols that identify a plugin. name is a bare word. Needs no semicolon. */
#define SPANK_PLUGIN(name, version)                                                                \
	SPANK_PLUGIN_CONST char plugin_name[] = #name;                                             \
	SPANK_PLUGIN_CONST char plugin_type[] = "spank";                                           \
	SPANK_PLUGIN_CONST unsigned int plugin_version = SLURM_VERSION_NUMBER;                     \
	SPANK_PLUGIN_CONST unsigned int spank_plugin_version = (version);

/* The text for a result. Do not free it. */
const char *spank_strerror(spank_err_t err);

/* 1 if the loading program knows the hook of that name, otherwise 0. */
int spank_symbol_supported(const char *symbol);

/* 1 in the remote context, 0 in any other, and negative if the handle is not valid. */
int spank_remote(spank_t spank);

/* Where the calling plugin is running. */
spank_context_t spank_context(void);

/* Adds an option. Only slurm_spank_init may call this. */
spank_err_t spank_option_register(spank_t spank, struct spank_option *opt);

/* Succeeds if the user gave the option, and then lends its argument through optarg. */
spank_err_t spank_option_getopt(spank_t spank, struct spank_option *opt, char **optarg);

/* Fetches an item. The S_TASK_* items exist only in task hooks; elsewhere, ESPANK_NOT_TASK. */
spank_err_t spank_get_item(spank_t spank, spank_item_t item, ...);

/*
 * The job's environment, in the remote context only. Reading fails with ESPANK_ENV_NOEXIST, or with
 * ESPANK_NOSPACE if buf is too small; setting without overwrite, with ESPANK_ENV_EXISTS.
 */
spank_err_t spank_getenv(spank_t spank, const char *var, char *buf, int len);
spank_err_t spank_setenv(spank_t spank, const char *var, const char *val, int overwrite);
spank_err_t spank_unsetenv(spank_t spank, const char *var);

/*
 * The same for the environment of the job's prologs and epilogs, where each name gains the prefix
 * "SPANK_". For the local and allocator contexts only.
 */
spank_err_t spank_job_control_setenv(spank_t spank, const char *name, const char *value,
				     int overwrite);
spank_err_t spank_job_control_getenv(spank_t spank, const char *name, char *buf, int len);
spank_err_t spank_job_control_unsetenv(spank_t spank, const char *name);

/* Puts copies of argv in front of the task's command. For the two task_init hooks only. */
spank_err_t spank_prepend_task_argv(spank_t spank, int argc, const char *argv[]);

/* Write a line to the loading program's log, at the level named. %m is the text for errno. */
void slurm_info(const char *format, ...) __attribute__((format(printf, 1, 2)));
void slurm_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void slurm_verbose(const char *format, ...) __attribute__((format(printf, 1, 2)));
void slurm_debug(const char *format, ...) __attribute__((format(printf, 1, 2)));
void slurm_debug2(const char *format, ...) __attribute__((format(printf, 1, 2)));
void slurm_debug3(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Writes a line for the user to see, without the "error:" prefix. */
void slurm_spank_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#ifdef __cplusplus
}
#endif

#endif /* SLURM_SPANK_H */
