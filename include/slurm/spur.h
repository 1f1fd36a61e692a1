/*
 * What Spur adds to Slurm's API. Unless a call says otherwise it returns 0, or -1 with errno
 * set, and may be made from any thread. See libspur(3).
 */
#ifndef SPUR_H
#define SPUR_H

#include <slurm/slurm.h>
#include <slurm/slurmdb.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Spur's own release, such as "0.1.0". SLURM_VERSION_NUMBER is the Slurm that it matches. */
const char *spur_version(void);

/* Errors */

typedef struct spur_error {
	int code;	  /* what errno was set to */
	const char *text; /* more exact than slurm_strerror(code); it may quote a user's input */
	bool in_slurm;	  /* Slurm's commands print this sentence too, before the code's own */
} spur_error_t;

/* This thread's latest failure in the library. The text lasts until its next. */
spur_error_t spur_last_error(void);

/* In place of a status from wait(2), for what ran out of memory. Commands show it as 0:125. */
#define SPUR_STATUS_OOM 253

/* Limits on a submission, in bytes. */
#define SPUR_MAX_SCRIPT_SIZE (16 << 20)
#define SPUR_MAX_ENVIRONMENT_SIZE (8 << 20)
#define SPUR_MAX_DETAILS_SIZE (4 << 20) /* all else: arguments, names, paths and lists */

/*
 * For job_desc_msg_t.bitflags: if no node could ever host the job, queue it all the same, as
 * ReqNodeNotAvail, and put a warning in job_submit_user_msg.
 */
#define SPUR_JOB_AWAIT_NODES SLURM_BIT(63)
/* Likewise: put a warning there if the job could never fit a limit of its account or QOS. */
#define SPUR_JOB_WARN_OF_LIMITS SLURM_BIT(60)
/* Likewise: cancel the allocation if no step is made in its first two minutes. */
#define SPUR_JOB_EXPECTS_STEP SLURM_BIT(59)

/* Listing jobs */

/* For show_flags: fill priority_terms. */
#define SPUR_SHOW_PRIORITY SLURM_BIT(15)

/* A job must match every member that is set. Zero it first. Lists of names use commas. */
typedef struct spur_job_filter {
	const char *const *jobs; /* "12", "12_3" or "12_[3-5]"; an array's id selects every task */
	uint32_t job_count;
	const uint32_t *user_ids;
	uint32_t user_count;
	const uint32_t *states; /* base states, or flags such as JOB_COMPLETING */
	uint32_t state_count;
	const char *names, *partitions, *accounts, *qos, *reservations, *wckeys, *licenses;
	const char *nodes;   /* a host list: jobs that hold any of these nodes */
	uint16_t show_flags; /* SHOW_ALL includes hidden partitions; SHOW_DETAIL fills `shares` */
	bool ignores_case;   /* in names, accounts, qos and wckeys */
} spur_job_filter_t;

/* Why a job last went back to the queue. */
typedef enum spur_requeue_cause {
	SPUR_REQUEUE_NONE,
	SPUR_REQUEUE_FAILURE,
	SPUR_REQUEUE_PREEMPT,
	SPUR_REQUEUE_ADMIN,
} spur_requeue_cause_t;

/* What a job holds on one node. */
typedef struct spur_job_share {
	const char *node;
	const char *cpu_ids; /* such as "0-3,8" */
	const char *gres;    /* such as "gpu:a100:2(IDX:0-1)", or NULL */
	uint32_t cpus, tasks;
	uint64_t memory_mb;
} spur_job_share_t;

/* Later releases add members at the end, so only the library makes these. */
typedef struct spur_job_info {
	slurm_job_info_t slurm;
	/* User ids. NO_VAL if nobody did it, or if the caller is no operator. */
	uint32_t suspended_by, requeued_by, ended_by;
	spur_requeue_cause_t last_requeue;
	const char *end_detail;	   /* what is known of the end beyond state_reason, or NULL */
	const char *first_command; /* the script's first line that is no comment, or NULL */
	const spur_job_share_t *shares;
	uint32_t share_count;
	bool borrowed;	       /* it runs over its quota, on capacity that was idle */
	bool has_own_priority; /* set by hand */
	/* With SPUR_SHOW_PRIORITY, if it waits and the plugin has terms. See spur_plugin.h. */
	const struct spur_priority_terms *priority_terms;
	/* The job that last displaced it, or 0; that job's QOS; and a PREEMPT_MODE_*. */
	uint32_t preempted_by;
	const char *preempt_qos;
	uint16_t preempt_mode;
} spur_job_info_t;

/* The job is borrowed for the call. Return 0 to go on. */
typedef int spur_job_visitor_t(const spur_job_info_t *job, void *context);

/*
 * Calls `visit` for each job that matches, in order of id and in constant memory. The filter
 * may be NULL. A record of waiting array tasks is narrowed to those that the filter names.
 * Fails with ESLURM_INVALID_JOB_ID if the filter names jobs and none of them exists, and with
 * ECANCELED if `visit` stops the walk.
 */
int spur_walk_jobs(const spur_job_filter_t *filter, spur_job_visitor_t *visit, void *context);

/*
 * Waits, without polling and across restarts of the controller, until a job or every task of an
 * array has ended. *state is a base state, and *status a wait(2) status: of an array, the worst.
 * A timeout of 0 is none; otherwise the call may fail with ETIMEDOUT.
 */
int spur_wait_job(uint32_t job_id, unsigned timeout_s, uint32_t *state, uint32_t *status);

/* The same for several at once. Each of the last two is NULL, or has room for `count` numbers. */
int spur_wait_jobs(const uint32_t *job_ids, uint32_t count, unsigned timeout_s, uint32_t *states,
		   uint32_t *statuses);

/*
 * The environment for a command that runs inside a job's allocation, as under salloc: the strings
 * of `base`, less those that describe another job, and the SLURM_* variables that describe this
 * one. Both lists end with NULL. One free(3) releases the result, which is NULL on failure.
 */
char **spur_allocation_environment(uint32_t job_id, char *const *base);

/* Why a job waits, or ended. See spur_explain_job(3). */

/* Later releases add members at the end. The texts may quote users' input. */
typedef struct spur_explanation {
	const char *job;	 /* "12", "12_3" or "12_[3-5]" */
	uint32_t state, reason;	 /* as job_state and state_reason */
	const char *text;	 /* whole sentences */
	const char *advice;	 /* what to change, or "" */
	bool is_hopeless;	 /* no amount of waiting lets it start */
	time_t start_time;	 /* when it started or should, or 0 */
	const char *const *jobs; /* the first few that are in its way, and then NULL */
	uint32_t job_count;	 /* all that are, named or not */
	const char *limit;	 /* that holds it, or NULL */
	double cap, use, need;	 /* of that limit; the use is a NaN if it is private or has none */
} spur_explanation_t;

/* The job is "12" or "12_3". NULL on failure. */
spur_explanation_t *spur_explain_job(const char *job);
/* Accepts NULL. */
void spur_explanation_free(spur_explanation_t *explanation);

/* Events. See spur_watch_open(3). */

typedef enum spur_event_kind {
	SPUR_EVENT_JOB = 1 << 0,    /* a job arrived, changed state, or was held or released */
	SPUR_EVENT_NODE = 1 << 1,   /* a node came, went, or entered or left service */
	SPUR_EVENT_END = 1 << 2,    /* a job, or the last task of an array, has ended */
	SPUR_EVENT_BEHIND = 1 << 3, /* events up to this number may have been missed */
} spur_event_kind_t;

/* Later releases add members at the end. What does not apply is 0 or NULL. */
typedef struct spur_event {
	uint64_t sequence;
	spur_event_kind_t kind;
	time_t time;
	const char *subject; /* "12", "12_3" or "12_[3-5]"; or a node's name */
	uint32_t state;	     /* as job_state or node_state; NO_VAL for a node that was deleted */
	const char *reason;  /* why a job is held or has ended, or a node is out of service */
	uint32_t job_id, array_job_id, user_id;
	uint32_t status; /* as wait(2) gives it */
	const char *job_name, *nodes;
} spur_event_t;

#define SPUR_MAX_WATCHED_JOBS 65536

/* Zero it first. */
typedef struct spur_watch_options {
	uint32_t kinds;		 /* SPUR_EVENT_* bits; 0 is JOB and NODE. BEHIND always comes. */
	const uint32_t *job_ids; /* if any, the only jobs and arrays to tell of */
	uint32_t job_count;
	uint64_t from; /* the first sequence number that is wanted; 0 for what happens from now */
} spur_watch_options_t;

/* For one thread at a time. It connects again by itself whenever the controller restarts. */
typedef struct spur_watch spur_watch_t;

/* The options may be NULL. Whatever changes after this returns is told. NULL on failure. */
spur_watch_t *spur_watch_open(const spur_watch_options_t *options);

/* The same for as long as the watch is open, and readable when spur_watch_next has work to do. */
int spur_watch_fd(const spur_watch_t *watch);

/*
 * Returns 1 with an event, which is borrowed until the next call; 0 if none came in time; or -1,
 * which is EINTR if a signal was caught. A negative timeout is none.
 */
int spur_watch_next(spur_watch_t *watch, int timeout_ms, const spur_event_t **event);

/* The `from` with which another watch would go on where this one is. */
uint64_t spur_watch_position(const spur_watch_t *watch);

/* Accepts NULL. */
void spur_watch_close(spur_watch_t *watch);

/* Steps. Slurm declares how to launch one, but not how to make it. See spur_step_create(3). */

/* Zero it first. */
typedef struct spur_step_options {
	uint32_t job_id;
	uint32_t flags;	   /* SSF_* */
	uint32_t relative; /* how many of the job's first nodes to pass over */
	uint32_t wait_s;   /* for other steps to make room: 0 not at all, INFINITE for ever */
	bool ends_job;	   /* the job ends when the step does, with its status */
} spur_step_options_t;

/*
 * Sets part of a running job aside for a step. Of desc it reads the name, the time limit, and what
 * counts or places nodes, tasks, CPUs, memory and devices. NULL on failure, which is
 * ESLURM_NODES_BUSY if there is no room yet, and EINTR if a signal ends the wait for it.
 */
slurm_step_ctx_t *spur_step_create(const job_desc_msg_t *desc, const spur_step_options_t *options);

/* For a step that runs: slurm_step_launch then joins its streams, and starts nothing. */
slurm_step_ctx_t *spur_step_find(const slurm_step_id_t *step_id);

/* Cancels a step that was made and has not ended. Accepts NULL. */
void spur_step_free(slurm_step_ctx_t *ctx);

/* Later releases add members at the end. It is borrowed from the context. */
typedef struct spur_step_info {
	slurm_step_id_t step_id;
	const slurm_step_layout_t *layout;
	const char *const *nodes; /* the layout's, by name */
	/* What slurm.conf asks of a launcher: KillOnBadExit, WaitTime, SrunProlog and SrunEpilog.
	 */
	bool kill_on_bad_exit;
	uint32_t wait_time_s;
	const char *prolog, *epilog;
	/* These are set once tasks have started. */
	bool has_terminal;
	uint32_t kill_wait_s;
	/* These are set once all have ended. */
	uint32_t status;     /* the worst of the tasks', as wait(2) gives it */
	uint32_t error_code; /* of the first node or local stream that failed, or 0 */
} spur_step_info_t;

const spur_step_info_t *spur_step_info(const slurm_step_ctx_t *ctx);

/* Before the launch: names a function to hear of each node or local stream that fails. */
void spur_step_on_failure(slurm_step_ctx_t *ctx, void (*failed)(const char *text));

/* Sends the tasks SIGTERM, and SIGKILL after KillWait. */
void spur_step_stop(slurm_step_ctx_t *ctx);

/* Gives the step's terminal the size of the local one. */
void spur_step_resize(slurm_step_ctx_t *ctx);

/* A copy of a file name pattern for the step as a whole, for the caller to free. */
char *spur_step_expand_path(const slurm_step_ctx_t *ctx, const char *pattern);

/* What some tasks have used. Later releases add members at the end. */
typedef struct spur_usage {
	uint64_t user_us, system_us;
	uint64_t read_bytes, written_bytes;
	uint64_t peak_kb;     /* the resident memory of the task that had the most */
	uint64_t peak_sum_kb; /* the sum of each task's most */
	uint32_t peak_task;
} spur_usage_t;

/* Reads an answer of slurm_job_step_stat, from which the result is borrowed. */
const spur_usage_t *spur_usage_of(const jobacctinfo_t *jobacct);

#define SPUR_BROADCAST_REPLACE 0x1  /* a file that exists */
#define SPUR_BROADCAST_PRESERVE 0x2 /* the mode and the times */

/*
 * Copies what fd has left to `path` on each node of a step or, if the step is NO_VAL, of its job.
 * `nodes`, unless NULL, is a host list that narrows those. It stops at the first node that fails.
 */
int spur_broadcast_file(const slurm_step_id_t *step_id, const char *nodes, int fd, const char *path,
			unsigned flags);

/* Containers. See spur_container_describe(3) and spur_image_import(3). */

/* Zero it first. */
typedef struct spur_container {
	const char *image; /* a path, a stored name, or the reference that was imported */
	const char *name;  /* of a container that outlives the job */
	const char *workdir, *entrypoint;
	const char *const *mounts; /* "SOURCE[:TARGET[:ro]]" */
	const char *const *env;	   /* "NAME=VALUE" */
	uint32_t mount_count, env_count;
	bool readonly, mount_home, remap_root;
} spur_container_t;

/*
 * Checks all that can be checked here, and returns the text for the `container` member of a job's
 * description or of a step's launch. The caller frees it. NULL on failure.
 */
char *spur_container_describe(const spur_container_t *container);

/*
 * Each returns an image's absolute path, which the caller frees, or NULL. A NULL second argument
 * takes the name from the first. Progress is written to a descriptor, unless that is -1.
 */
char *spur_image_find(const char *name);
char *spur_image_import(const char *source, const char *name, int progress_fd);
char *spur_container_export(const char *name, const char *path, int progress_fd);

int spur_image_remove(const char *name);
/* Fails with EBUSY while a job uses it. */
int spur_container_remove(const char *name);

/* Later releases add members at the end. */
typedef struct spur_image_info {
	const char *name, *path;
	uint64_t size; /* in bytes; 0 for a container */
	time_t time;   /* when an image was written, or a container last used */
} spur_image_info_t;

/* What it is given is borrowed for the call. Return 0 to go on. */
typedef int spur_image_visitor_t(const spur_image_info_t *image, void *context);

/* In the order in which they are searched. Each fails with ECANCELED if `visit` stops the walk. */
int spur_walk_images(spur_image_visitor_t *visit, void *context);
int spur_walk_containers(spur_image_visitor_t *visit, void *context);

/* Fair share */

/* An account, or a user in one. Later releases add members at the end. See sshare(1). */
typedef struct spur_share_info {
	uint32_t id, depth;
	const char *account, *user, *partition; /* the last two may be NULL */
	uint32_t shares;			/* or SLURMDB_FS_USE_PARENT */
	double usage, norm_shares, norm_usage, effective_usage, level, factor;
	const char *tres_limits, *tres_used, *tres_booked; /* in minutes, as "cpu=60,mem=0" */
} spur_share_info_t;

/* Calls `visit` for each, with an account before those beneath it. */
int spur_walk_shares(void (*visit)(const spur_share_info_t *share, void *context), void *context);

/* History. See spur_walk_history(3). */

/* Why a run ended. */
typedef enum spur_end_reason {
	SPUR_END_NOT_YET,
	SPUR_END_NORMAL,
	SPUR_END_NON_ZERO_EXIT,
	SPUR_END_RAISED_SIGNAL,
	SPUR_END_COMPLETING_TIMEOUT,
	SPUR_END_TIME_LIMIT,
	SPUR_END_DEADLINE,
	SPUR_END_OUT_OF_MEMORY,
	SPUR_END_PREEMPTED,
	SPUR_END_USER_CANCEL,
	SPUR_END_ADMIN_CANCEL,
	SPUR_END_SYSTEM_CANCEL,
	SPUR_END_REQUEUED,
	SPUR_END_NODE_DOWN,
	SPUR_END_NODE_REMOVED,
	SPUR_END_LAUNCH_FAILURE,
} spur_end_reason_t;

/* Such as "NonZeroExitCode". NULL past the last. */
const char *spur_end_reason_name(spur_end_reason_t reason);

#define SPUR_HISTORY_EVERY_RUN 0x01   /* and not only the last that matches of each job */
#define SPUR_HISTORY_NO_STEPS 0x02    /* leave them out */
#define SPUR_HISTORY_ELIGIBLE 0x04    /* only runs that were free to start by the window's end */
#define SPUR_HISTORY_PAST_STATES 0x08 /* `states` are those that it was in during the window */
#define SPUR_HISTORY_TRUNCATE 0x10    /* cut starts and ends to the window */
#define SPUR_HISTORY_USAGE 0x20	      /* obey PrivateData=usage as well as PrivateData=jobs */
#define SPUR_HISTORY_SCRIPT 0x40      /* fill `script` */
#define SPUR_HISTORY_ENVIRONMENT 0x80 /* fill `environment`, with a line for each variable */

/* A run must match every member that is set. Zero it first. Lists of names use commas. */
typedef struct spur_history_filter {
	const char *const *jobs; /* "12", "12_[3-5]", "12.0" or "12_3.batch" */
	const uint32_t *user_ids, *group_ids, *assoc_ids;
	const uint32_t *states;	 /* base states, or JOB_REQUEUE */
	const uint32_t *reasons; /* spur_end_reason_t */
	uint32_t job_count, user_count, group_count, assoc_count, state_count, reason_count;
	const char *names, *partitions, *accounts, *qos, *reservations, *wckeys;
	const char *constraints; /* it must have asked for all of these features */
	const char *nodes;	 /* a host list: runs that had any of these */
	uint32_t min_cpus, max_cpus, min_nodes, max_nodes, min_time_limit, max_time_limit;
	time_t start_time, end_time; /* the window, in which the run must have waited or run */
	uint32_t flags;		     /* SPUR_HISTORY_* */
} spur_history_filter_t;

/* An amount of a trackable resource. Memory is in MiB. A list ends with a NULL name. */
typedef struct spur_tres {
	const char *name; /* "cpu", "mem" or "gres/gpu" */
	uint32_t id;
	uint64_t count;
} spur_tres_t;

/* A stretch of work: a run as a whole, or one of its steps. A time that has not come is 0. */
typedef struct spur_stint {
	uint32_t step_id;	/* NO_VAL for the whole; SLURM_BATCH_SCRIPT for the script */
	uint32_t state, status; /* a base state or JOB_REQUEUE, and what wait(2) gave */
	const char *name, *nodes, *submit_line, *work_dir;
	time_t start_time, end_time;
	uint32_t elapsed_s, suspended_s;
	uint32_t time_limit;	   /* in minutes; NO_VAL is the partition's */
	uint32_t cpus, node_count; /* of `tres` */
	uint32_t tasks, task_dist;
	const spur_tres_t *tres;   /* what it was given */
	const spur_usage_t *usage; /* NULL until some of it has ended */
	const char *peak_node;	   /* of usage->peak_task */
} spur_stint_t;

/* One run of a job. Later releases add members at the end of this, and of a stint. */
typedef struct spur_run {
	const spur_stint_t *whole;
	const spur_stint_t *const *steps; /* the script first, and then by id */
	uint32_t step_count;
	bool only_for_steps; /* the filter names some of its steps, and not the run itself */

	uint64_t serial; /* counts submissions, and never wraps */
	uint32_t job_id, restart_count;
	uint32_t array_id, array_index,
		array_throttle;	 /* the index is NO_VAL unless it is one task */
	const char *array_tasks; /* "1-4,9", if it stands for several */
	uint32_t user_id, group_id, assoc_id, qos_id;
	const char *cluster, *account, *qos, *partition, *reservation, *wckey;
	const char *constraints, *licenses, *comment, *admin_comment, *extra;
	const char *std_in, *std_out, *std_err;
	time_t submit_time, eligible_time;
	uint32_t priority, derived_status;
	const spur_tres_t *requested;
	uint32_t requested_cpus, requested_nodes;
	uint64_t requested_memory; /* MiB for each node, or for each CPU with MEM_PER_CPU */

	spur_end_reason_t end_reason;
	const char *end_detail;
	/* User ids, or NO_VAL. Only operators are given the first, or others than root and the
	 * owner. */
	uint32_t ended_by, cancelled_by;
	uint32_t preempted_by; /* a job id, or 0 */
	uint16_t preempt_mode;
	const char *preempt_qos;
	bool borrowed;
	/* If they were asked for and kept, and the caller is the owner or an operator. */
	const char *script, *environment;
} spur_run_t;

/* The run is borrowed for the call. Return 0 to go on. */
typedef int spur_run_visitor_t(const spur_run_t *run, void *context);

/*
 * Calls `visit` for each run that matches, ended or not, in order of submission and in constant
 * memory. The filter may be NULL. Fails with ECANCELED if `visit` stops the walk.
 */
int spur_walk_history(const spur_history_filter_t *filter, spur_run_visitor_t *visit,
		      void *context);

/* Copies the controller's store, as of one commit, to a new file. It runs on that host. */
int spur_backup_store(const char *path);

/* Settings */

/* Calls `visit` for each of the controller's settings, worded as `scontrol show config` does. */
int spur_walk_settings(void (*visit)(const char *key, const char *value, void *context),
		       void *context);

/* Like spur_walk_settings for one key, from the file alone. The caller frees the result. */
char *spur_local_setting(const char *key);

/*
 * Reads a configuration, the one in use if path is NULL, as the controller would, and calls
 * `note` with a sentence for each thing that is accepted but not used.
 */
int spur_check_config(const char *path, void (*note)(const char *text, void *context),
		      void *context);

/* Plugins */

/* Later releases add members at the end. */
typedef struct spur_plugin_info {
	const char *type;    /* "select/cons_tres", or "spank/" and the name of a file */
	const char *path;    /* NULL for a SPANK plugin that is missing */
	const char *problem; /* why it would be refused, or NULL */
	bool is_required;    /* by plugstack.conf */
} spur_plugin_info_t;

typedef void spur_plugin_visitor_t(const spur_plugin_info_t *plugin, void *context);

/* Load each plugin to find its problem. None is started. */
#define SPUR_PLUGINS_EXAMINE 0x1
/* Go on to those of plugstack.conf, in its order. They are always examined. */
#define SPUR_PLUGINS_SPANK 0x2

/* Calls `visit` for each plugin in this host's PluginDir, in order of type. */
int spur_walk_plugins(unsigned flags, spur_plugin_visitor_t *visit, void *context);

/*
 * SPANK plugins, for a command that asks for a job: call these in order, from one thread. Without
 * a plugstack.conf they do nothing. See spur_spank_open(3).
 */

struct spank_option;

/* Loads the plugins and runs slurm_spank_init. Returns how many there are, or -1. */
int spur_spank_open(bool launches_tasks);
/* The options that they add. NULL past the last. */
const struct spank_option *spur_spank_option(size_t index);
/* For each that the user gave. The value may be NULL. */
int spur_spank_give(const char *name, const char *value);
/* Runs slurm_spank_init_post_opt. Unless it launches tasks, it may add to the environment. */
int spur_spank_settle(int verbosity);
/* For spank_job_env. Borrowed until the next of these calls. */
char **spur_spank_job_env(uint32_t *count);
/* Runs slurm_spank_local_user_init, before the step is launched. argv ends in a NULL. */
int spur_spank_launch(const slurm_step_ctx_t *step, char *const *argv);
/* Runs slurm_spank_exit, and unloads the plugins. */
void spur_spank_close(void);

/* The cluster that calls go to */

typedef struct spur_cluster_status {
	bool personal, running;
	char location[4096]; /* a personal cluster's folder, or another's configuration file */
	/* The rest is zero unless it is running. */
	char version[32];
	uint32_t pid, nodes, cpus, jobs_pending, jobs_running;
	uint64_t memory_mb;
	time_t start_time;
	uint32_t user_id; /* whom the controller takes the caller for */
} spur_cluster_status_t;

/* Neither starts a personal cluster. */
int spur_cluster_status(spur_cluster_status_t *status);

/* Stops a personal cluster and waits until it has gone. Its jobs are kept, and run on. */
int spur_cluster_stop(void);

typedef enum spur_controller_role {
	SPUR_CONTROLLER_DOWN,
	SPUR_CONTROLLER_WAITING, /* for the others, for a copy of the store, or for room on its disk
				  */
	SPUR_CONTROLLER_FOLLOWER,
	SPUR_CONTROLLER_LEADER, /* as one that is alone always is */
} spur_controller_role_t;

/* Later releases add members at the end. */
typedef struct spur_controller_info {
	const char *host;
	uint32_t index, count;
	spur_controller_role_t role;
	uint64_t lag; /* how many commits a follower has yet to apply */
	uint64_t latency_us;
	int error_code; /* why it is down, or 0 */
} spur_controller_info_t;

/* Pings every controller, and then calls `visit` for each, in the order of slurm.conf. */
int spur_walk_controllers(void (*visit)(const spur_controller_info_t *controller, void *context),
			  void *context);

/* Trying a policy. See spur_simulate(3). */

/* A job of a recorded workload. What is 0 or NULL is left to the cluster's defaults. */
typedef struct spur_workload_job {
	size_t tag; /* the caller's own */
	const char *user, *account, *partition, *qos;
	time_t submit_time;
	uint32_t run_s;	     /* how long it takes if it is left alone */
	uint32_t time_limit; /* in minutes, or INFINITE */
	uint32_t cpus, nodes, gpus;
	uint64_t memory_mb; /* for each node, unless MEM_PER_CPU is set */
} spur_workload_job_t;

/* Later releases add members at the end. */
typedef struct spur_workload_run {
	const spur_workload_job_t *job;
	time_t start_time, end_time, used_s;
	uint32_t cpus, restart_count;
	uint32_t state; /* JOB_COMPLETE, JOB_TIMEOUT or JOB_PREEMPTED */
} spur_workload_run_t;

typedef struct spur_workload {
	const char *config_path;	 /* NULL finds it as any client does */
	const char *state_folder;	 /* a store from which to take accounts and QOS, or NULL */
	const spur_workload_job_t *jobs; /* in order of submission; each has a user */
	size_t job_count;
	void (*ran)(const spur_workload_run_t *run, void *context);
	void (*refused)(const spur_workload_job_t *job, const char *why,
			void *context); /* or NULL */
	void *context;
} spur_workload_t;

int spur_simulate(const spur_workload_t *workload, uint64_t *cpus);

/* The daemons */

typedef struct spur_daemon_options {
	const char *config_path; /* NULL finds it as any client does */
	const char *log_path;	 /* NULL takes it from the configuration */
	const char *node_name;	 /* the agent's node; NULL finds it by host name */
	int verbosity;		 /* added to the configured log level */
	bool foreground;
	const char *node_line; /* NULL, or a NodeName line for an agent whose node was created */
	bool secedes;	       /* a controller that has been one of several is to go on alone */
} spur_daemon_options_t;

/* Each takes over the process, signals and all, and returns once the daemon has stopped. */
int spur_controller_run(const spur_daemon_options_t *options);
int spur_agent_run(const spur_daemon_options_t *options);
int spur_personal_cluster_run(const char *home);
/* For `spurd --keep-container`, which only a node starts. It returns only on failure. */
int spur_container_keeper_run(void);

/* This machine as a NodeName line of slurm.conf. The caller frees the result. */
char *spur_describe_machine(void);

/* Accounting */

/* Among the flags of a QOS: idle-fill may reclaim its jobs, even those within their limits. */
#define SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE 0x08000000

/*
 * While a connection defers, its changes are not tried one by one: each call succeeds and reports
 * nothing, and slurmdb_connection_commit checks them all. Thousands then cost one request.
 */
int spur_db_defer(void *db_conn, bool defers);

/* What slurmdb_txn_rec_t.action holds. */
typedef enum { SPUR_AUDIT_CREATE = 1, SPUR_AUDIT_UPDATE, SPUR_AUDIT_DELETE } spur_audit_action_t;
typedef enum { SPUR_AUDIT_SUCCESS, SPUR_AUDIT_DENIED, SPUR_AUDIT_ERROR } spur_audit_outcome_t;

#define SPUR_MAX_AUDIT_LIMIT 10000

typedef struct spur_audit_cond {
	slurmdb_txn_cond_t txn; /* an action is "create", "update" or "delete" */
	list_t *entity_list;	/* such as "qos" or "reservation" */
	list_t *outcome_list;	/* "success", "denied" or "error" */
	uint32_t limit;		/* of the newest; 0 means 1000 */
} spur_audit_cond_t;

typedef struct spur_audit_rec {
	slurmdb_txn_rec_t txn; /* where_query is "ENTITY:NAMES", and set_info is JSON */
	uint32_t actor_id;
	spur_audit_outcome_t outcome;
} spur_audit_rec_t;

/* For operators: a list of spur_audit_rec_t, oldest first, which the caller destroys; or NULL. */
list_t *spur_audit_get(const spur_audit_cond_t *cond);

#ifdef __cplusplus
}
#endif

#endif
