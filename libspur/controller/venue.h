/* What a partition makes of a job: its defaults, its limits and its rules on sharing. */
#pragma once
#include "controller/demand.h"

/* A partition's defaults, or else the cluster's. The memory is in the form of pn_min_memory. */
uint32_t job_default_time(const struct cluster *cluster, const struct part *part,
			  const struct job_needs *needs);
uint64_t part_default_memory(const struct cluster *cluster, const struct part *part);

/* Fills a venue that has its `part` and `max_nodes`. `one_of_several` is of the job's partitions.
 */
int venue_compile(struct venue *venue, const struct cluster *cluster, const struct demand *demand,
		  bool one_of_several, struct error *err);

/* The venue's memory in the form of pn_min_memory, or NO_VAL64 if it is for each GPU. */
uint64_t venue_memory(const struct venue *venue);

/* The shortest time limit that the job would accept. */
uint32_t venue_least_time(const struct venue *venue, const struct job *job);
