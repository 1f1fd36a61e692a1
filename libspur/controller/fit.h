/* What a job would take of one node, and whether the node has that to spare. */
#pragma once
#include "controller/demand.h"
#include "controller/holds.h"

/* One attempt to place a job. */
struct trial {
	const struct cluster *cluster;
	const struct demand *demand;
	const struct venue *venue;
	const struct bitmap *hosts; /* those that are open to it; NULL for all */
	struct window window;
	bool as_if_idle;
};

/* What a node has to spare throughout a trial's window. */
struct spare {
	const struct host *host;
	uint32_t cpus;
	uint64_t memory_mb;
	const uint64_t *used; /* as in a hold's amounts */
};

/* `used` has room for the host's amounts. False if the job cannot be on the node at all. */
bool spare_measure(struct spare *spare, const struct trial *trial, const struct host *host,
		   uint64_t *used);

/* How many of the job's tasks fit. */
uint32_t spare_room_for_tasks(const struct spare *spare, const struct trial *trial);
/* How many of the GPUs that are counted for the whole job fit, beside these tasks. */
uint32_t spare_room_for_gpus(const struct spare *spare, const struct trial *trial, uint32_t tasks);

/* Fills a hold's amounts for that many tasks and job-wide GPUs, if they fit. */
bool spare_claim(const struct spare *spare, const struct trial *trial, uint32_t tasks,
		 uint32_t job_gpus, uint64_t *amounts);

/* The same for the job's licenses, on the license pool. */
bool licenses_claim(const struct trial *trial, uint64_t *amounts);
