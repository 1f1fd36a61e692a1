/* What stops a job when other jobs are not the cause. */
#pragma once
#include "controller/placement.h"

struct obstacle {
	enum job_state_reason reason; /* 0 if the job could start on an idle cluster */
	const char *text;	      /* static; it replaces the reason's name unless it is NULL */
};

/* For a line that has jobs. */
struct obstacle line_obstacle(const struct cluster *cluster, struct line *line);

/* How many nodes the job would take among these, or all, if they were idle; 0 if it cannot fit. */
uint32_t venue_nodes_if_idle(const struct cluster *cluster, const struct demand *demand,
			     const struct venue *venue, const struct job *job,
			     const struct bitmap *hosts);
/* The same among all, and whatever the partition's limits. */
uint32_t venue_estimate_nodes(const struct cluster *cluster, const struct demand *demand,
			      const struct venue *venue, const struct job *job);

/* Says why the job fits in none of its partitions. Returns -1. */
int demand_explain_misfit(const struct cluster *cluster, const struct demand *demand,
			  struct error *err);
