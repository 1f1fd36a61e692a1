/*
 * The whole interface between Spur and a plugin. See spur_plugin(3).
 *
 * A plugin is a shared object, KIND_NAME.so in PluginDir, that links with -lslurm and exports
 * one symbol: `spur_plugin`. Handles, and the strings that they yield, last for one call.
 */
#ifndef SPUR_PLUGIN_H
#define SPUR_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only when an older plugin could no longer work. */
#define SPUR_PLUGIN_ABI 1

#define SPUR_EXPORT __attribute__((visibility("default")))

/* Why something failed, as a sentence with no full stop. It may be shown to a user or a peer. */
struct spur_fault {
	char text[256];
};

struct spur_plugin {
	uint32_t abi;
	const char *kind, *name; /* "select" and "cons_tres" for SelectType=select/cons_tres */
	const void *ops;	 /* the kind's table, which opens with its own size */
	/* Optional. `start` may set the state that each function gets, and returns 0 or an errno.
	 */
	int (*start)(void **state);
	void (*stop)(void *state);
	/*
	 * Optional. After `start`, the controller calls it for each setting that has a value,
	 * worded as `scontrol show config` does. Returning -1 refuses the configuration.
	 */
	int (*configure)(void *state, const char *key, const char *value, struct spur_fault *fault);
};

extern SPUR_EXPORT const struct spur_plugin spur_plugin;

/* Jobs */

typedef struct spur_job spur_job_t;

uint32_t spur_job_id(const spur_job_t *job);
uint32_t spur_job_user_id(const spur_job_t *job);
time_t spur_job_submit_time(const spur_job_t *job);
int32_t spur_job_nice(const spur_job_t *job);
/* Its place in the order of arrival, from 1. It never wraps, and an array's tasks share one. */
uint64_t spur_job_order(const spur_job_t *job);
/* NULL if it has none. */
const char *spur_job_account(const spur_job_t *job);
const char *spur_job_qos(const spur_job_t *job);
/* The one that it runs in or, while it waits, the list that it named. */
const char *spur_job_partition(const spur_job_t *job);
/* Since when it has been gaining age, and when it started. Each is 0 if it has not. */
time_t spur_job_accrue_time(const spur_job_t *job);
time_t spur_job_start_time(const spur_job_t *job);
/* In minutes, or UINT32_MAX for none. */
uint32_t spur_job_time_limit(const spur_job_t *job);
/* How much it asks for of "cpu", "mem" (in MiB), "node", "gres/gpu", "license/cad" and so on. */
uint64_t spur_job_tres(const spur_job_t *job, const char *tres);

/*
 * A job's standing. These give 0 to plugins of other kinds than "priority" and "preempt". A job
 * that names several partitions stands as in the one of the highest tier.
 */

enum spur_rank {
	SPUR_RANK_ASSOCIATION, /* its association's Priority */
	SPUR_RANK_QOS,	       /* its QOS's */
	SPUR_RANK_PARTITION,   /* its partition's PriorityJobFactor */
	SPUR_RANK_TIER,	       /* its partition's PriorityTier */
	SPUR_RANK_COUNT,
};

uint32_t spur_job_rank(const spur_job_t *job, enum spur_rank rank);
/* The highest that any job could have. */
uint32_t spur_job_highest_rank(const spur_job_t *job, enum spur_rank rank);
/* The factor that weigh_shares gave its association. */
double spur_job_fair_share(const spur_job_t *job);
/* How much there is in all. */
uint64_t spur_job_partition_tres(const spur_job_t *job, const char *tres);
uint64_t spur_job_cluster_tres(const spur_job_t *job, const char *tres);

/* Kind "priority" */

/* An association in the tree of accounts and users. */
struct spur_share {
	struct spur_share *parent, *first_child, *next_sibling;
	bool is_user;
	bool uses_parent; /* Fairshare=parent */
	uint32_t shares;
	double usage; /* billing times seconds, decayed, with all that is beneath it */

	/* Zero, for the plugin to fill. sshare shows them. */
	double norm_shares, effective_usage, level;
	double factor; /* from 0 to 1 */
};

/* The parts of a priority, each with its weight applied. */
struct spur_priority_terms {
	double age, association, fair_share, size, partition, qos, tres;
};

struct spur_priority_ops {
	size_t size;
	/*
	 * Higher runs first, and the least is 1. Of two jobs that ask for the same, the earlier
	 * always goes first. Called from several threads at once, so it must change nothing.
	 */
	uint32_t (*job_priority)(void *state, const spur_job_t *job, time_t now);
	/* Optional, and called likewise: fills the zeroed terms, for sprio. */
	void (*explain)(void *state, const spur_job_t *job, time_t now,
			struct spur_priority_terms *terms);
	/* Optional. It sees each second's usage before any priority is asked. -1 if out of memory.
	 */
	int (*weigh_shares)(void *state, struct spur_share *root);
	/* A job's priority depends on the job alone, so the queue need never be put in order again.
	 */
	bool is_constant;
};

/* Kind "preempt" */

enum spur_preempt_mode {
	SPUR_PREEMPT_OFF,
	SPUR_PREEMPT_SUSPEND,
	SPUR_PREEMPT_REQUEUE,
	SPUR_PREEMPT_CANCEL
};

/* The terms on which a running job gives way. */
struct spur_preemption {
	enum spur_preempt_mode mode;
	uint32_t grace_s;	  /* from its warning to its end */
	uint32_t exempt_s;	  /* for which it is safe after it starts */
	uint32_t worth;		  /* those worth least are taken first */
	bool within;		  /* PreemptMode has WITHIN */
	bool only_lower_priority; /* it gives way only to a job of a higher priority */
};

/* What the cluster's settings say, as the job's QOS or its partition amends them. */
struct spur_preemption spur_job_qos_preemption(const spur_job_t *job);
struct spur_preemption spur_job_partition_preemption(const spur_job_t *job);
/* Whether the job's QOS lists the victim's in Preempt. */
bool spur_job_qos_preempts(const spur_job_t *job, const spur_job_t *victim);

struct spur_preempt_ops {
	size_t size;
	/*
	 * Whether a waiting job may displace a running one, and how. The core chooses among those
	 * that it may, takes no more than it needs, and none unless the job can then start. A job
	 * that names several partitions is judged in each, as if it had named that one alone.
	 */
	struct spur_preemption (*judge)(void *state, const spur_job_t *job,
					const spur_job_t *victim);
};

/* Kind "select" */

/* The nodes on which one job could be placed. The core works out what fits; a plugin chooses. */
typedef struct spur_offer spur_offer_t;
typedef struct spur_node spur_node_t;

/* Nodes that have room for the job, by rising weight and then by name. NULL past the last. */
const spur_node_t *spur_offer_node(spur_offer_t *offer, size_t index);

/* Begins the offer again, with only the nodes that have that much room. Earlier nodes lapse. */
void spur_offer_narrow(spur_offer_t *offer, uint32_t least_room);

/* The room that each node needs if the job is dealt evenly over as few as it wants and could use.
 */
uint32_t spur_offer_even_share(const spur_offer_t *offer);

/* Whether the site or the partition asks for the least loaded nodes (LLN). */
bool spur_offer_wants_idle(const spur_offer_t *offer);

/* Adds a node to the choice. False if it is in already, or the job can use no more. */
bool spur_offer_take(spur_offer_t *offer, const spur_node_t *node);

/* Whether the job could run on the choice so far, and whether more nodes would add nothing. */
bool spur_offer_suffices(const spur_offer_t *offer);
bool spur_offer_is_full(const spur_offer_t *offer);

/* Returns the choice to how it began: with only the nodes that the job insists on. */
void spur_offer_reset(spur_offer_t *offer);

const char *spur_node_name(const spur_node_t *node);
uint32_t spur_node_weight(const spur_node_t *node);
uint32_t spur_node_idle_cpus(const spur_node_t *node);
/* How many of the job's tasks fit on the node. */
uint32_t spur_node_room(const spur_node_t *node);
/* How many of the GPUs that the job counts as a whole (--gpus) fit on it; 0 if it has none. */
uint32_t spur_node_gpu_room(const spur_node_t *node);

struct spur_select_ops {
	size_t size;
	/* Takes nodes from the offer. If the choice does not suffice in the end, the job waits. */
	void (*choose)(void *state, const spur_job_t *job, spur_offer_t *offer);
	/* Every job gets its nodes to itself. */
	bool whole_nodes;
};

/* Kind "job_submit" */

/* A new job as its user described it, before any default; or the changes of an update. */
typedef struct spur_request spur_request_t;

#define SPUR_UNSET UINT64_MAX

/*
 * Members have the names and the units of job_desc_msg_t's: "partition", "time_limit" and so on;
 * spur_plugin(3) lists them. One that is not given is NULL or SPUR_UNSET. A text lasts until it is
 * set. After a wrong name or type, the request is refused with a message that says so.
 */
const char *spur_request_text(spur_request_t *request, const char *name);
uint64_t spur_request_number(spur_request_t *request, const char *name);
void spur_request_set_text(spur_request_t *request, const char *name, const char *value);
void spur_request_set_number(spur_request_t *request, const char *name, uint64_t value);

/* As spur_job_tres, on the fewest nodes that it names. */
uint64_t spur_request_tres(spur_request_t *request, const char *tres);

uid_t spur_request_caller(const spur_request_t *request);
/* Root, SlurmUser, and anyone with an AdminLevel. */
bool spur_request_is_by_operator(const spur_request_t *request);

/* These give NULL or false unless it is a new batch job. A value of NULL removes the variable. */
const char *spur_request_script(const spur_request_t *request);
const char *spur_request_getenv(const spur_request_t *request, const char *name);
bool spur_request_setenv(spur_request_t *request, const char *name, const char *value);

/* Adds a line to what the user is told if a new job is accepted. */
void spur_request_tell(spur_request_t *request, const char *text);

/*
 * The controller's loop calls these, so they must not wait for anything. Each returns 0, or refuses
 * with one of Slurm's error codes. What they let through is then checked like any other request.
 */
struct spur_job_submit_ops {
	size_t size;
	/* The user is shown the fault. */
	int (*submit)(void *state, spur_request_t *request, struct spur_fault *fault);
	/* Optional. For each job that an update names, holds and releases included. */
	int (*modify)(void *state, spur_request_t *request, const spur_job_t *job);
};

/* Kinds "auth" and "tls", whose functions are called from several threads at once */

/* What slurm.conf says about identity. A string is NULL if it is not set. */
struct spur_auth_settings {
	const char *info;	/* AuthInfo, as written */
	const char *socket;	/* its socket= */
	uint32_t ttl_s;		/* its ttl=, or 0 */
	const char *user_claim; /* AuthAltParameters' userclaimfield= */
	const void *key;	/* for a bearer plugin, the contents of jwt_key= */
	size_t key_size;
};

/* What a credential says. */
struct spur_claim {
	/* A bound credential: who made it, who alone may read it, and what it is for. */
	uid_t uid, reader;
	gid_t gid;
	char purpose[128];

	/* A bearer token: whose it is, and until when. */
	char user[256];
	time_t expiry_time;
};

struct spur_auth_ops {
	size_t size;
	/* Fills a zeroed claim from text that anyone may have written. Returns 0 or -1. */
	int (*verify)(void *state, const struct spur_auth_settings *settings,
		      const char *credential, struct spur_claim *claim, struct spur_fault *fault);
	/* Returns text from malloc, or NULL. A bound credential is always this process's own. */
	char *(*issue)(void *state, const struct spur_auth_settings *settings,
		       const struct spur_claim *claim, struct spur_fault *fault);
	/*
	 * Whoever holds a credential can use it, so it goes only to a pinned certificate. The
	 * functions of such a plugin must not wait for anything.
	 */
	bool bearer;
};

/* The most that one TLS record holds, and the size of RFC 9266's exporter value. */
#define SPUR_TLS_RECORD_SIZE 16384
#define SPUR_TLS_BINDING_SIZE 32

typedef struct spur_tls_context spur_tls_context_t;
typedef struct spur_tls_session spur_tls_session_t;

/*
 * TLS 1.3 on sockets that do not block. Certificates and keys are PEM text. No function waits or
 * raises SIGPIPE, and a session is used by one thread at a time.
 */
struct spur_tls_ops {
	size_t size;
	/* Makes a key and a self-signed certificate, both from malloc. Returns 0 or -1. */
	int (*make_certificate)(void *state, char **certificate, char **key,
				struct spur_fault *fault);
	/*
	 * With a key, a server's context. Otherwise a client's, which accepts only the given
	 * certificates or, given NULL, any. It outlives its sessions.
	 */
	spur_tls_context_t *(*context_new)(void *state, const char *certificates, const char *key,
					   struct spur_fault *fault);
	void (*context_free)(spur_tls_context_t *context);
	spur_tls_session_t *(*session_new)(spur_tls_context_t *context);
	/* It sends nothing. */
	void (*session_free)(spur_tls_session_t *session);
	/*
	 * Returns POLLIN or POLLOUT to be called again, 0 once it has filled `binding`, or -1. The
	 * fault is left empty if the peer merely hung up.
	 */
	int (*handshake)(spur_tls_session_t *session, int fd,
			 uint8_t binding[SPUR_TLS_BINDING_SIZE], struct spur_fault *fault);
	/* As send(2). After EAGAIN, the next call begins with the same bytes, and has no fewer. */
	ssize_t (*send)(spur_tls_session_t *session, int fd, const void *data, size_t size);
	/* As recv(2). Given room for a record, it keeps nothing back that poll(2) would miss. */
	ssize_t (*receive)(spur_tls_session_t *session, int fd, void *room, size_t size);
};

/* Kind "accounting_storage" */

struct spur_bytes {
	const void *data;
	size_t size;
};

/* The plugin's own table in the controller's store. A key has 1 to SPUR_LONGEST_KEY bytes. */
#define SPUR_LONGEST_KEY 255

/* Changes that are committed, in order, together with the controller's own. */
typedef struct spur_batch spur_batch_t;

/* The value is the pieces, end to end. */
void spur_batch_put(spur_batch_t *batch, struct spur_bytes key, const struct spur_bytes *pieces,
		    size_t piece_count);
void spur_batch_delete(spur_batch_t *batch, struct spur_bytes key);

/* A place in a snapshot of the table. What it yields lasts for the plugin's current call. */
typedef struct spur_cursor spur_cursor_t;

struct spur_row {
	struct spur_bytes key, value;
};

/*
 * Move to the first row at or after a key, and to the next row. False past the last row, and
 * after a failure, which the controller notices by itself.
 */
bool spur_cursor_seek(spur_cursor_t *cursor, struct spur_bytes key, struct spur_row *row);
bool spur_cursor_next(spur_cursor_t *cursor, struct spur_row *row);

/* Names one run for ever, though job ids wrap. History is in the order of these members. */
struct spur_run_key {
	uint64_t arrival; /* counts submissions, from 1 */
	uint32_t task;	  /* the first index, or 0 outside an array */
	uint16_t restart_count;
};

/* A run that has ended: a job that was cancelled while it waited counts as one. */
struct spur_stored_run {
	struct spur_run_key key;
	uint32_t job_id, array_id, user_id;
	const char *account; /* may be NULL, and need not be given back */
	time_t submit_time, end_time;
	/* Two records to keep as they are. Many runs have the same `shared`, and so `shared_id`. */
	struct spur_bytes own, shared;
	uint8_t shared_id[16];
};

/* Runs must match each list that is not empty. A plugin may find more than is asked for. */
struct spur_run_search {
	const uint32_t *job_ids; /* rising; an array's id stands for its tasks */
	size_t job_id_count;
	const uint32_t *user_ids;
	size_t user_count;
	const char *const *accounts; /* in any case */
	size_t account_count;
	time_t ended_from, submitted_until;
};

/* Each function that returns an int gives -1 for a damaged row or for want of memory. */
struct spur_accounting_ops {
	size_t size;

	/* The controller's loop calls these, so they must not wait for anything. */
	void (*put_run)(void *state, spur_batch_t *batch, const struct spur_stored_run *run,
			const spur_job_t *job);
	/* A step may end before its run or in the same batch. */
	void (*put_step)(void *state, spur_batch_t *batch, const struct spur_run_key *run,
			 uint32_t step_id, struct spur_bytes record);
	/* Batches may have been lost: assume nothing of what has been put. */
	void (*reset)(void *state);

	/* Other threads call the rest, several at once. */

	/* NULL on failure. `wanted` outlives the search, which may go on in later snapshots. */
	void *(*open_search)(void *state, spur_cursor_t *cursor,
			     const struct spur_run_search *wanted);
	/* Gives 1 for each run, in the order of their keys, and then 0. */
	int (*next_run)(void *search, spur_cursor_t *cursor, struct spur_stored_run *run);
	void (*close_search)(void *search);

	/* Gives 1 and the run's first step whose id is *step_id or higher, or else 0. */
	int (*find_step)(void *state, spur_cursor_t *cursor, const struct spur_run_key *run,
			 uint32_t *step_id, struct spur_bytes *record);

	/*
	 * Deletes a bounded number of the runs that ended before a time, and their steps. Gives 1
	 * if it should be called again once the batch has been committed, or else 0.
	 */
	int (*purge)(void *state, spur_cursor_t *cursor, time_t before, spur_batch_t *batch);

	/* Optional, on the loop: a run has new `own` and `shared`, through slurmdb_job_modify. */
	void (*amend_run)(void *state, spur_batch_t *batch, const struct spur_stored_run *run);
};

/*
 * Kind "mpi". Each node of a step runs the plugin in a new process, as the job's user and in the
 * step's cgroup. It may start threads, and need free nothing.
 */

/* The way to the plugin on the step's other nodes. Any thread may use it. */
typedef struct spur_mpi_link spur_mpi_link_t;

#define SPUR_MPI_EVERY_NODE UINT32_MAX
#define SPUR_MPI_LONGEST_MESSAGE (31 << 20)

/* To a node by its index, this one too. Messages keep their order. False if it is too long. */
bool spur_mpi_send(spur_mpi_link_t *link, uint32_t node, struct spur_bytes message);
/* Kills every task of the step, which ends with this status, as wait(2) gives it. */
void spur_mpi_abort(spur_mpi_link_t *link, uint32_t rank, int status);

struct spur_mpi_node {
	const char *name;
	const uint32_t *ranks; /* rising */
	uint32_t rank_count;
};

/* It lasts as long as the process. Later releases add members at the end. */
struct spur_mpi_step {
	const char *name;   /* the same on every node, and no other user can guess it */
	const char *folder; /* private and empty; it is removed when the step ends */
	const struct spur_mpi_node *nodes;
	uint32_t node_count, own_node, task_count;
	spur_mpi_link_t *link;
};

/* One thread calls these, in this order. */
struct spur_mpi_ops {
	size_t size;
	/* Returns 0 or -1. */
	int (*open)(void *state, const struct spur_mpi_step *step, struct spur_fault *fault);
	/* For each of the node's tasks: its variables, as NAME=VALUE up to a NULL. NULL fails. */
	char **(*prepare_task)(void *state, uint32_t rank, struct spur_fault *fault);
	void (*receive)(void *state, uint32_t sender, struct spur_bytes message);
	void (*task_exited)(void *state, uint32_t rank, int status);
	/* The node's tasks have gone, however they ended. It has five seconds. */
	void (*close)(void *state);
};

/* Kind "http" */

struct spur_http_page {
	unsigned status;
	const char *content_type;
	char *text; /* for the plugin to free; NULL hangs up */
};

/* The plugin calls it from a thread of its own, for one request at a time. It may wait. */
typedef struct spur_http_page spur_http_getter(void *owner, const char *path);

struct spur_http_ops {
	size_t size;
	/* Takes over a socket that listens. Returns a server, or NULL. */
	void *(*open)(void *state, int socket, spur_http_getter *get, void *owner,
		      struct spur_fault *fault);
	/* Returns once the last call of `get` has. */
	void (*close)(void *server);
};

/* Kind "hardware" */

#define SPUR_MAX_GPUS 64

/* What this process may use of the machine. */
struct spur_hardware {
	uint32_t sockets, cores_per_socket, threads_per_core;
	uint64_t memory_mb;
	uint32_t gpu_count;
	struct spur_gpu {
		uint16_t pci_vendor;
		char device_file[62];
	} gpus[SPUR_MAX_GPUS];
};

/* A hardware thread. Cores and sockets are numbered from 0 across the machine. */
struct spur_cpu {
	uint32_t os_index, memory_node; /* the kernel's numbers for it and for its NUMA node */
	uint32_t core, socket;
};

struct spur_hardware_ops {
	size_t size;
	/* Fills a zeroed description. Returns 0 or an errno. */
	int (*probe)(void *state, struct spur_hardware *hardware);
	/*
	 * Lists the threads that `probe` counts, socket by socket and core by core. *count is the
	 * room, and becomes how many there are. Returns 0 or an errno: E2BIG if they do not fit.
	 */
	int (*list_cpus)(void *state, struct spur_cpu *cpus, uint32_t *count);
};

#ifdef __cplusplus
}
#endif

#endif
