/* Why a job is in the state that it is in. A member has the meaning of spur_explanation_t's. */
#pragma once
#include <slurm/spur.h>

#include "base/record.h"

struct explanation {
	char *job;
	uint32_t state, reason;
	struct buffer text, advice;
	bool is_hopeless;
	time_t start_time;
	struct strings jobs;
	uint32_t job_count;
	char *limit;
	double cap, use, need;
};
DECLARE_RECORD(explanation);

/* Words the end of a run. `status` is as wait(2) gives it, and the detail may be NULL. */
void explanation_add_end(struct explanation *explanation, spur_end_reason_t reason, uint32_t status,
			 const char *detail);
