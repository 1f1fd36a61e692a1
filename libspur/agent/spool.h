/*
 * An agent's spool: what must be known of a node's runs after any process is killed.
 *
 *	lock			held by the agent
 *	cgroups.lock		held by a supervisor while it makes or removes cgroups
 *	runs			a header, then one entry of fixed size in each slot
 *	supervisor.ID/		a supervisor's sockets, and the script that it runs
 *
 * Nothing is synced. A killed process loses no write, and a reboot begins a new epoch.
 */
#pragma once
#include "rpc/node_messages.h"

/* Stored: add only at the end. */
enum stage {
	STAGE_FREE,	/* The slot is empty. */
	STAGE_HELD,	/* The run has no process of its own on this node. */
	STAGE_ASSIGNED, /* A supervisor has been chosen, and nothing has begun. */
	STAGE_STARTING, /* `leader` exists, and is opening the job's files. */
	STAGE_RUNNING,
	STAGE_ENDED,
};

/* How far a run has come on a node, as its steps need to know. Stored. */
enum progress {
	PROGRESS_PROLOG,
	PROGRESS_READY,
	PROGRESS_CLEARING, /* Epilog waits for ORDER_PROCEED, or has begun. */
};

enum { SPOOL_ENTRY_SIZE = 512 };

/*
 * From STAGE_ASSIGNED until STAGE_ENDED, only the supervisor writes an entry, for as long as it
 * lives. The layout is fixed so that one write, which needs no new disk block, replaces it whole.
 */
struct spool_entry {
	struct run_id run;
	struct usage usage;
	uint64_t supervisor_id;
	uint64_t leader_birth_ticks; /* since boot; no earlier than /proc has it */
	int32_t leader;		     /* the first process, whose id is also its session's */
	uint32_t user_id;
	uint32_t step_id; /* SLURM_BATCH_SCRIPT in the run's own entry */
	uint32_t status, cause;
	uint8_t stage, progress, fault;
	bool epilog_failed;
	bool has_script; /* on this node or another */
	char detail[395];
	int32_t supervisor; /* the process from which all of its own descend */
};

/* The result borrows from the entry. */
struct run_end spool_entry_end(struct spool_entry *entry);

/* What a supervisor is told of a client's connection that it is handed. */
struct handover {
	struct run_id run;
	uint32_t step_id, purpose;
};

struct spool {
	char *path;
	int folder, lock, runs;
	uint64_t epoch;
	uint32_t slot_count;
};

/* Makes the folder if need be, and claims it. Entries from before a reboot are dropped. */
struct spool *spool_open(const char *path, struct error *err);
void spool_close(struct spool *spool);
DEFINE_CLEANUP(spool, spool_close);

/* Both return 0, or -1 with errno set. They allocate nothing. */
int spool_read(const struct spool *spool, uint32_t slot, struct spool_entry *entry);
int spool_write(const struct spool *spool, uint32_t slot, const struct spool_entry *entry);

/* Makes a supervisor's folder, and returns the socket on which it is to listen. */
int spool_add_supervisor(const struct spool *spool, uint64_t id, struct error *err);
/* Then opens the hatch through which it is handed connections. */
int spool_add_hatch(const struct spool *spool, uint64_t id, struct error *err);
int spool_hand_over(const struct spool *spool, uint64_t id, int fd, struct handover note,
		    struct error *err);
void spool_remove_supervisor(const struct spool *spool, uint64_t id);

/* The caller frees the result. */
char *spool_supervisor_path(const struct spool *spool, uint64_t id);

/* The socket at which a user's processes ask to enter a supervisor's container. */
int spool_add_door(const struct spool *spool, uint64_t id, uid_t owner, struct error *err);
/* For such a process, which has closed the spool's descriptors. */
int spool_call_door(const struct spool *spool, uint64_t id, struct error *err);
void spool_remove_door(const struct spool *spool, uint64_t id);

/* Fails with ESRCH if that supervisor has gone. */
int spool_call_supervisor(const struct spool *spool, uint64_t id, struct error *err);

/* Removes the folder of each supervisor that `wanted` declines. */
void spool_sweep(const struct spool *spool, bool (*wanted)(uint64_t id, void *context),
		 void *context);

/*
 * Leaves the script in a supervisor's folder, for its owner alone, and returns its absolute path,
 * which the caller frees.
 */
char *spool_put_script(const struct spool *spool, uint64_t id, struct span script, uid_t owner,
		       struct error *err);
