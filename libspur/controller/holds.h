/*
 * A hold is some of one node for some time: a running job's, or one that backfill has planned.
 * Its amounts are a vector, so that CPUs, memory, GPUs and licenses are all counted alike.
 */
#pragma once
#include "controller/hosts.h"

enum amount {
	AMOUNT_JOBS,
	AMOUNT_WHOLE_NODES, /* jobs that allow no other on the node */
	AMOUNT_SOLE_USERS,  /* jobs that allow no other user's */
	AMOUNT_CPUS,
	AMOUNT_SHARED_CPUS, /* those of jobs that may be oversubscribed */
	AMOUNT_MEMORY_MB,
	AMOUNT_DEVICES, /* one for each of the node's devices, from here on */
};

struct hold {
	struct host *host;
	struct job *job; /* NULL for a plan */
	const struct part *part;
	uint32_t user_id, tasks;
	time_t start_time, end_time;
	struct indexes cpu_ids;
	uint32_t place;
	uint64_t amounts[];
};

/* A job's holds: one on each of its nodes in order, and then perhaps one on the license pool. */
struct holds {
	VEC_MEMBERS(struct hold *);
};

static inline size_t host_amount_count(const struct host *host)
{
	return AMOUNT_DEVICES + host->node.devices.count;
}

void host_init_holds(struct host *host);
void host_destroy_holds(struct host *host);
/* Call after changing `used`. */
void host_summarise(struct host *host);

/* Of nothing, and not in force yet. */
struct hold *hold_new(struct host *host);
uint32_t hold_cpus(const struct hold *hold);

/* Puts it in force for a job. It gets the least used CPUs, unless it has its ids already. */
void hold_take(struct hold *hold, struct job *job);
void hold_plan(struct hold *hold);

/* Whether it is in force, planned or neither. Both accept NULL. */
void hold_free(struct hold *hold);
void holds_clear(struct holds *holds);

/* A stretch of time, as the scheduler sees it at `now`. */
struct window {
	time_t now, start_time, end_time;
	bool with_plans;
};

/* When a hold will be over. One that is overdue is expected to end at any moment. */
time_t hold_expected_end(const struct hold *hold, time_t now);

/* Fills `peak` with the most of each amount that is held at any moment of the window. */
void host_peak_use(const struct host *host, const struct window *window, uint64_t *peak);

/* These two look at every hold that touches the window. */
bool host_has_other_users(const struct host *host, const struct window *window, uint32_t user_id);
uint32_t host_cpus_of_part(const struct host *host, const struct window *window,
			   const struct part *part);

/* The CPUs that jobs hold now, counting a shared one once. */
uint32_t host_busy_cpus(const struct host *host);
