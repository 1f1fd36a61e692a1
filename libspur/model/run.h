/* One run of a job: what it was given, and its clock. A requeued job gets a new run. */
#pragma once
#include <time.h>

#include "model/usage.h"

struct amounts;

/* Some of one device of a node. */
struct grant {
	uint32_t slot; /* an index into the node's devices */
	uint64_t count;
	char *name, *type; /* the device's, so that a listing needs no node */
	uint32_t index;	   /* the device's number among those of its name */
};
DECLARE_RECORD(grant);

/* What a run holds on one node. */
struct share {
	char *node;
	uint32_t tasks;
	uint32_t cpus; /* all that it holds, which may be more than it asked for */
	char *cpu_ids; /* such as "0-3,8"; a core's threads are numbered together */
	uint64_t memory_mb;
	VEC(struct grant) grants;
	bool exclusive;
	bool released;	/* the node has reported the run's end, or has been given up on */
	uint64_t epoch; /* the node's epoch when the run was sent to it */
};
DECLARE_RECORD(share);

struct run {
	char *partition, *reservation;
	char *nodes;		  /* a host list, in the order of the shares */
	VEC(struct share) shares; /* the script runs on the first */
	uint32_t time_limit;	  /* in minutes, or INFINITE */
	uint32_t priority;	  /* as it was at the start */
	uint64_t pn_min_memory;	  /* the job's, or else the partition's default */
	time_t start_time;
	time_t suspend_time;	 /* of the latest suspension or resumption, or 0 */
	time_t earlier_s;	 /* how long it had run before that */
	time_t stop_time;	 /* when it ended, or was told to */
	uint32_t status;	 /* the script's, as wait(2) gives it */
	uint32_t derived_status; /* the worst of its steps' */
	bool shares_cpus;	 /* other jobs may be given the same ones */
	bool sole_user;		 /* no other user's job may be on its nodes */
	struct amounts *tres;	 /* all that it was given, as accounting names it */
	double billing;		 /* before it is rounded down for `tres` */
	bool is_borrowed;	 /* by idle-fill, so it counts towards no limit */
	bool awaits_prolog;	 /* PrologSlurmctld runs, so the nodes know nothing of it yet */
	bool lacks_purpose;	 /* the step that it was made for was lost with a node */
	uint32_t step_count;	 /* that it has had */
	struct usage *usage;	 /* of its script and those steps, as each has ended; or NULL */
	bool is_forgiven;	 /* its nodes were reclaimed, so it costs no fair share */
	uint8_t warnings;	 /* the enum run_warning bits that have been sent */

	/* For history. */
	time_t eligible_time;
	uint32_t assoc_id;
	struct usage *script_usage;
};
DECLARE_RECORD(run);

enum run_warning {
	WARNED_BY_SIGNAL = 1 << 0,
	WARNED_AT_50 = 1 << 1,
	WARNED_AT_80 = 1 << 2,
	WARNED_AT_90 = 1 << 3,
};

uint32_t run_cpus(const struct run *run);
uint32_t run_tasks(const struct run *run);
uint64_t run_memory_mb(const struct run *run);

/* How long a run that is not suspended has run. */
time_t run_used_s(const struct run *run, time_t now);

/* When a run that is not suspended reaches its time limit; 0 if it has none. */
time_t run_limit_time(const struct run *run);

/* Appends a share's devices as "gpu:a100:2(IDX:0-1),shard:4". */
void share_put_gres(struct buffer *out, const struct share *share);
