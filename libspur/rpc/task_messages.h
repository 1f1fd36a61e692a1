/*
 * What a client that holds a pass and a node say to each other.
 *
 * The client sends msg_visit, and nothing more until it hears a refusal or an answer. The agent
 * checks the permit and hands the connection to the step's supervisor, so it outlives the agent.
 * From the answer on, all is notices:
 *
 *	purpose		answer			then, until the node's last word
 *	launch, attach	msg_tasks_started	all that is under "Running"; msg_step_ended
 *	inspect		msg_step_inspected
 *	broadcast	msg_file_stored		msg_file_data, the last empty; msg_file_stored
 */
#pragma once
#include "model/program.h"
#include "rpc/node_messages.h"

/* The most bytes of a stream that one notice carries. */
enum { STREAM_CHUNK_SIZE = 64 << 10 };

/* In place of a rank. */
#define EVERY_TASK INFINITE
#define NO_TASK NO_VAL

struct window {
	uint16_t rows, columns;
};
DECLARE_RECORD(window);

/* What a step's tasks run, and how. */
struct task_spec {
	struct programs *programs;
	struct buffer environment;
	char *folder;
	char *input, *output, *errors; /* file name patterns; NULL for the connection */
	uint32_t input_task;	       /* whom the launcher's input is for; the rest get none */
	uint8_t open_mode;
	bool label;	 /* lines in files begin with the rank */
	bool unbuffered; /* output goes through a terminal, and leaves as it comes */
	bool preserve_env;
	char *mpi;		  /* "none", "pmi2", the name of a plugin, or NULL for MpiDefault */
	uint64_t mpi_secret;	  /* random */
	struct strings spank_env; /* as in job_details */
	struct window *terminal;  /* task 0 gets one of this size, and the rest no streams */
	char *prolog, *epilog;	  /* the user's own, for each task */
	uint16_t cpu_bind_type, mem_bind_type;
	char *cpu_bind, *mem_bind;   /* the list of a map or of masks */
	struct container *container; /* its own, or changes to its job's; or NULL */
};
DECLARE_RECORD(task_spec);

struct file_spec {
	char *path;
	uint32_t mode;
	bool replace;
	bool preserve; /* the mode whatever the umask, and the times */
	time_t access_time, modify_time;
};
DECLARE_RECORD(file_spec);

struct visit {
	struct buffer permit;
	struct digest seal;
	struct task_spec *tasks; /* to launch */
	struct file_spec *file;	 /* to broadcast */
};
DECLARE_RECORD(visit);

extern const struct message msg_visit; /* visit */

/* Running */

struct task_news {
	struct numbers ranks;
	struct numbers pids; /* for msg_tasks_started: one for each rank, and 0 once it has ended */
	uint32_t kill_wait_s; /* this and the next too */
	bool has_terminal;
	uint32_t status; /* for msg_tasks_exited and msg_tasks_aborted */
};
DECLARE_RECORD(task_news);

struct chunk {
	uint32_t rank;
	uint8_t stream; /* STDOUT_FILENO or STDERR_FILENO */
	struct buffer bytes;
};
DECLARE_RECORD(chunk);

/* From the node. It also sends the msg_order by which the step is being stopped. */
extern const struct message msg_tasks_started, msg_tasks_exited; /* task_news */
extern const struct message msg_tasks_aborted; /* task_news: a task asks for the step's end */
extern const struct message msg_task_output;   /* chunk */
extern const struct message msg_input_taken;   /* empty: there is room for the next chunk */

/* From the client. It may also send msg_order, to signal or to stop. */
extern const struct message msg_task_input;    /* chunk; an empty one is the end of the input */
extern const struct message msg_output_closed; /* chunk, with only its stream: nobody reads it */
extern const struct message msg_resize;	       /* window */

/*
 * chunk, with only bytes: keys and values, each ending in a NUL. A node sends what its tasks have
 * put once all are at a PMI barrier. The launcher passes that on to every node, and sends an
 * empty one when all have arrived.
 */
extern const struct message msg_fence;

/*
 * chunk: what an "mpi" plugin says to itself on another node. `rank` is the index of that node, or
 * EVERY_TASK for all. The launcher passes it on, with the sender's index in its place.
 */
extern const struct message msg_mpi_mail;
extern const struct message msg_mpi_variables; /* chunk; see agent/mpi_server.h */

/* Inspecting */

struct inspection {
	struct usage *usage;
	struct numbers pids; /* of all the step's processes */
};
DECLARE_RECORD(inspection);

extern const struct message msg_step_inspected; /* inspection */

/* In place of msg_visit, anyone on the node may ask its agent this, and needs no pass. */

struct agent_question {
	uint32_t pid; /* whose job is wanted, or 0 */
};
DECLARE_RECORD(agent_question);

/* A member that has a namesake in slurmd_status_t has its meaning and its type. */
struct agent_status {
	time_t booted, last_slurmctld_msg;
	uint16_t slurmd_debug, actual_cpus, actual_sockets, actual_cores, actual_threads;
	uint64_t actual_real_mem;
	uint32_t pid;
	char *hostname, *slurmd_logfile, *step_list, *version;
	uint32_t job_id; /* of the process that was asked about, or 0 */
};
DECLARE_RECORD(agent_status);

extern const struct message msg_agent_status; /* agent_question, agent_status */

/* Broadcasting */

extern const struct message msg_file_data;   /* chunk, with only bytes */
extern const struct message msg_file_stored; /* empty: so far, so good */
