/*
 * What jobs share: needs, details, scripts and environments. Each is kept once, under its digest,
 * for as long as something refers to it. Scripts and environments stay in the store alone.
 */
#pragma once
#include "controller/cluster.h"

struct spec {
	struct digest id;
	uint32_t references;
	bool stored;
	bool is_kept; /* a blob that history is known to have a copy of */
};

struct ledger_list {
	VEC_MEMBERS(struct ledger *);
};

/* The jobs that have these needs. Those that are free to start wait here in order of arrival. */
struct line {
	struct spec spec;
	struct job_needs needs;
	struct demand *demand; /* see line_demand */

	/* ledgers.h */
	uint32_t submitted;	    /* jobs and tasks that have not ended */
	uint32_t accruing;	    /* records that gain priority with age */
	struct ledger_list ledgers; /* that count them, while there are any */

	/* queue.h */
	struct heap waiting;
	struct lane *lane;
	struct gate *gate; /* gates.h; a line at one is parked too */
	uint32_t lane_place, parked_place, gate_place;
	uint32_t priority; /* its first job's */
	uint16_t reason;   /* why it is parked */
	const char *reason_text;
	time_t searched_time; /* when a long search for victims last found none */
};

static inline struct line *line_of(const struct job *job)
{
	return CONTAINER_OF(job->needs, struct line, needs);
}

void specs_init(struct cluster *cluster);
void specs_destroy(struct cluster *cluster);

/* Each returns a reference, which the caller releases or gives to a job. */
struct line *line_share(struct cluster *cluster, const struct job_needs *needs);
const struct job_details *details_share(struct cluster *cluster, const struct job_details *details);

struct line *line_retain(struct line *line);
const struct job_details *details_retain(const struct job_details *details);
const struct digest *details_id(const struct job_details *details);

/* Both accept NULL. */
void line_release(struct cluster *cluster, struct line *line);
void details_release(struct cluster *cluster, const struct job_details *details);

/* Stores a script or an environment. Details that name it must be shared straight after. */
struct digest blob_put(struct cluster *cluster, struct last_blob *last, struct span content);

/* Adds a job's needs and details to the batch, unless the store has them. */
void specs_save(struct cluster *cluster, const struct job *job);

/* For loading. Each takes over a stored record; nothing refers to it yet. */
void specs_restore_blob(struct cluster *cluster, const struct digest *id);
void specs_restore_needs(struct cluster *cluster, const struct digest *id, struct job_needs *needs);
int specs_restore_details(struct cluster *cluster, const struct digest *id,
			  struct job_details *details, struct error *err);
/* Gives a stored job its references. */
int specs_join(struct cluster *cluster, struct job *job, struct error *err);
