/* What the processes of a step have used, on one node or on several. */
#pragma once
#include <slurm/spur.h>

#include "base/record.h"

/* It holds no pointer, and lies in the agent's spool as it is. */
struct usage {
	uint64_t user_us, system_us;
	uint64_t read_bytes, written_bytes; /* through read(2), write(2) and their kin */
	uint64_t peak_kb;		    /* the resident memory of the task that had the most */
	uint64_t peak_sum_kb;		    /* the sum of each task's most */
	uint32_t peak_task;		    /* that task's rank */
	uint32_t peak_share;		    /* its node, as an index into the run's shares */
	uint32_t tasks;
};
DECLARE_RECORD(usage);

void usage_add(struct usage *total, const struct usage *more);
spur_usage_t usage_as_public(const struct usage *usage);

/* The same where either may be NULL, for code that may use base/must.h. */
void usage_gather(struct usage **total, const struct usage *more);
