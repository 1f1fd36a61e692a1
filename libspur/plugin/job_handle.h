/* What stands behind a plugin's spur_job_t. */
#pragma once
#include <slurm/spur_plugin.h>

#include "model/job.h"
#include "model/standings.h"

struct spur_job {
	const struct job *job;		   /* with its needs joined */
	const struct standings *standings; /* NULL where priorities and preemption are no concern */
	/* Where a waiting job is being tried, or NULL for all that it named. */
	const char *partition;
};

/* It lasts to the end of the block. */
#define JOB_HANDLE(...) (&(const struct spur_job){ __VA_ARGS__ })
