/* Running counts of jobs by state, in all and for each cohort, so that no reader walks the jobs. */
#pragma once
#include "base/digest.h"
#include "base/map.h"
#include "model/job.h"

/* A base state, or this for a job whose nodes are clearing it away. */
enum { CENSUS_COMPLETING = JOB_END, CENSUS_STATE_COUNT };

struct resources {
	uint64_t cpus, memory_mb, gpus;
};

struct headcount {
	uint64_t jobs[CENSUS_STATE_COUNT]; /* counting each task of an array */
	struct resources allocated;	   /* to those that are running or completing */
};

/* The jobs of one user, account and partition. A waiting job may name a list of partitions. */
struct cohort {
	struct digest id;
	uint32_t user_id;
	char *account, *partition;
	uint64_t tasks;
	struct headcount count;
};

/* How a job was last counted. All zero is not at all. */
struct census_mark {
	struct cohort *cohort;
	uint32_t tasks;
	uint8_t state;
};

struct census {
	struct headcount all;
	struct map cohorts, allocations;
	struct cohort *latest; /* or NULL. The next job is most likely of the same. */
};

void census_init(struct census *census);
void census_destroy(struct census *census);

/* Counts the job as it now is, with that many tasks: 0 for one that is being purged. */
void census_recount(struct census *census, struct census_mark *mark, const struct job *job,
		    uint32_t tasks);

void resources_add(struct resources *sum, const struct resources *more, int sign);
void headcount_add(struct headcount *sum, const struct headcount *more);
