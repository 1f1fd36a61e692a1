/* The earliest time at which a job fits among the holds and the reservations. */
#pragma once
#include "controller/placement.h"

/* A time at which a node may have more to spare. Without a node, anything may have changed. */
struct opening {
	time_t time;
	struct host *host;
};

/* By time. */
struct openings {
	VEC_MEMBERS(struct opening);
};

/* Fills an empty list from the running jobs and the reservations, up to a time. */
void openings_gather(struct openings *openings, const struct cluster *cluster, time_t horizon);
void openings_add(struct openings *openings, const struct hold *plan);
void openings_clear(struct openings *openings);

/* Looks for a start within `range`. The placement's holds have the times that it found. */
bool forecast_find(struct placement *placement, const struct cluster *cluster,
		   const struct job *job, const struct bitmap *hosts,
		   const struct openings *openings, struct window range);
