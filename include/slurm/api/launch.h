/* Launching the tasks of a step and following them to their end, as srun does. */
#ifndef SLURM_API_LAUNCH_H
#define SLURM_API_LAUNCH_H

#include <slurm/api/allocation.h>
#include <slurm/api/common.h>
#include <slurm/api/placement.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Seconds to wait for output still in flight once the tasks have ended. */
#define DEFAULT_EIO_SHUTDOWN_WAIT 60

/* A step that has been created for launching. Opaque. */
typedef struct slurm_step_ctx_struct slurm_step_ctx_t;

/* The local descriptor for each stream, and the one task and node that it is limited to. */
typedef struct slurm_step_io_fds {
	struct {
		int fd;
		uint32_t taskid;
		uint32_t nodeid;
	} input, out, err;
} slurm_step_io_fds_t;

/* Descriptors 0, 1 and 2, for every task and node. */
/* clang-format off */
#define SLURM_STEP_IO_FDS_INITIALIZER \
	{ { 0, INFINITE, INFINITE }, { 1, INFINITE, INFINITE }, { 2, INFINITE, INFINITE } }
/* clang-format on */

/* What to run and how. Start from slurm_step_launch_params_t_init. */
typedef struct {
	uint32_t argc;
	char **argv;
	uint32_t envc;
	char **env;
	char *container;
	char *cwd;
	uint32_t msg_timeout;
	uint16_t ntasks_per_board;
	uint16_t ntasks_per_core;
	uint16_t ntasks_per_tres;
	uint16_t ntasks_per_socket;
	bool buffered_stdio;          /* Pass output on in whole lines */
	bool labelio;                 /* Put the task's id before each line */
	char *remote_output_filename; /* Opened on the nodes; NULL to use local_fds */
	char *remote_error_filename;
	char *remote_input_filename;
	slurm_step_io_fds_t local_fds;
	bool multi_prog; /* argv names a --multi-prog file */
	bool no_alloc;
	uint32_t slurmd_debug;
	uint32_t het_job_node_offset;
	uint32_t het_job_id;
	uint32_t het_job_nnodes;
	uint32_t het_job_ntasks;
	uint32_t het_job_step_cnt;
	uint32_t *het_job_step_task_cnts;
	uint16_t *het_job_task_cnts;
	uint32_t **het_job_tids;
	uint32_t *het_job_tid_offsets;
	uint32_t het_job_offset;
	uint32_t het_job_task_offset;
	char *het_job_node_list;
	bool parallel_debug; /* Stop each task for a debugger */
	uint32_t profile;    /* ACCT_GATHER_PROFILE_* */
	char *task_prolog;
	char *task_epilog;
	uint16_t cpu_bind_type;
	char *cpu_bind;
	uint32_t cpu_freq_min; /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	uint16_t mem_bind_type;
	char *mem_bind;
	uint16_t accel_bind_type;
	uint16_t max_sockets;
	uint16_t max_cores;
	uint16_t max_threads;
	uint16_t cpus_per_task;
	uint16_t *cpt_compact_array;
	uint32_t cpt_compact_cnt;
	uint32_t *cpt_compact_reps; /* Nodes in a row that share each entry */
	uint16_t threads_per_core;
	uint32_t task_dist; /* task_dist_states_t */
	uint16_t tree_width;
	bool preserve_env;
	char *mpi_plugin_name;
	uint8_t open_mode; /* OPEN_MODE_* */
	char *acctg_freq;
	bool pty; /* Give task 0 a terminal */
	char **spank_job_env;
	uint32_t spank_job_env_size;
	char *tres_bind;
	char *tres_freq;
	uint16_t oom_kill_step;
} slurm_step_launch_params_t;

/* The tasks that one node has started, or failed to. */
typedef struct launch_tasks_response_msg {
	uint32_t return_code;
	char *node_name;
	uint32_t srun_node_id;
	uint32_t count_of_pids; /* Length of local_pids and task_ids */
	uint32_t *local_pids;
	slurm_step_id_t step_id;
	uint32_t *task_ids;
} launch_tasks_response_msg_t;

/* Tasks that have ended with the same status. */
typedef struct task_ext_msg {
	uint32_t num_tasks;
	uint32_t *task_id_list;
	uint32_t return_code; /* Wait status */
	slurm_step_id_t step_id;
} task_exit_msg_t;

/* Handlers for a step's events. Any may be NULL. Each borrows its message. */
typedef struct {
	void (*step_complete)(srun_job_complete_msg_t *);
	void (*step_signal)(int);
	void (*step_timeout)(srun_timeout_msg_t *);
	void (*task_start)(launch_tasks_response_msg_t *);
	void (*task_finish)(task_exit_msg_t *);
} slurm_step_launch_callbacks_t;

/* A namespace that a process can join, and an open descriptor for it. */
typedef struct {
	int type;
	int fd;
} ns_fd_map_t;

/* Fills params with the defaults. */
void slurm_step_launch_params_t_init(slurm_step_launch_params_t *params);

/* Starts the step's tasks, without waiting for them. */
int slurm_step_launch(slurm_step_ctx_t *ctx, const slurm_step_launch_params_t *params,
                      const slurm_step_launch_callbacks_t *callbacks);

/* Starts more tasks on node_list, sharing the streams and handlers of first_ctx. */
int slurm_step_launch_add(slurm_step_ctx_t *ctx, slurm_step_ctx_t *first_ctx,
                          const slurm_step_launch_params_t *params, char *node_list);

/* Block until every task has started, or until every task has ended. */
int slurm_step_launch_wait_start(slurm_step_ctx_t *ctx);
void slurm_step_launch_wait_finish(slurm_step_ctx_t *ctx);

/* Gives up on the step, and makes those two waits return. */
void slurm_step_launch_abort(slurm_step_ctx_t *ctx);

/* Pass a signal to the tasks, or wake them. */
void slurm_step_launch_fwd_signal(slurm_step_ctx_t *ctx, int signo);
void slurm_step_launch_fwd_wake(slurm_step_ctx_t *ctx);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_LAUNCH_H */
