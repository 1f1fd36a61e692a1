/*
 * Backfill plans the first jobs of the queue, in order, each at the earliest time that the running
 * jobs and the plans before it allow. One whose time is now starts, so it delays none of them.
 * A cycle is done a job at a time, and the cluster may change between any two.
 */
#pragma once
#include "controller/forecast.h"

struct plan {
	uint32_t job_id;
	time_t start_time;
	char *nodes;
	struct placement placement; /* in force only until its cycle ends */
};

struct backfill {
	bool due;
	/* The latest whole cycle's. */
	struct map plans;
	struct bitmap *planned_hosts;
	bool has_planned;

	/* The cycle in progress, if `candidates` has any. */
	struct numbers candidates;
	uint32_t next_candidate;
	struct map drafts;
	struct openings openings; /* by time */
	struct map last_starts;	  /* of each line so far */
};

void backfill_init(struct cluster *cluster);
void backfill_destroy(struct cluster *cluster);

bool backfill_is_due(const struct cluster *cluster);
bool backfill_is_midway(const struct cluster *cluster);

/* Plans or starts one job, beginning and ending cycles as need be. */
void backfill_step(struct cluster *cluster);

/* Drops the plan of a job that has changed. */
void backfill_forget(struct cluster *cluster, const struct job *job);
/* Drops the cycle in progress, whose placements point into compiled demands. */
void backfill_abandon(struct cluster *cluster);
