/* Finding nodes for a job. Nothing here changes the cluster. */
#pragma once
#include "controller/fit.h"

struct placement {
	const struct venue *venue;
	uint32_t time_limit; /* in minutes, or INFINITE */
	struct holds holds;  /* by node, then one for licenses if it has any; none is in force */
	uint32_t node_count;
	bool is_borrowed; /* loans.h */
};

void placement_clear(struct placement *placement);

static inline time_t placement_start_time(const struct placement *placement)
{
	return placement->holds.items[0]->start_time;
}

/* The caller frees the result, a host list. */
char *placement_nodes(const struct placement *placement);
/* The same as a set, which the caller owns. */
struct bitmap *placement_hosts(const struct placement *placement, const struct cluster *cluster);

/* The caller owns the result: the nodes that the job could ever have in that venue. */
struct bitmap *venue_hosts(const struct demand *demand, const struct venue *venue);
/* The same in any of its venues. */
struct bitmap *demand_hosts(const struct cluster *cluster, const struct demand *demand);

/* One attempt, for exactly the trial's window. The placement is empty unless it succeeds. */
bool placement_try(struct placement *placement, const struct trial *trial, const struct job *job);

/* A window of that many minutes. As in Slurm, a job without a limit is taken to last a year. */
time_t window_end(time_t start_time, uint32_t minutes);

/*
 * Places the job from the start of the trial's window, around reservations, for the longest
 * time that fits between its --time-min and its limit or deadline.
 */
bool placement_find(struct placement *placement, struct trial trial, const struct job *job);
