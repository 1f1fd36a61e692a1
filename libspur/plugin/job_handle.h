/* What stands behind a plugin's spur_job_t. */
#pragma once
#include <slurm/spur_plugin.h>

#include "model/job.h"
#include "model/standings.h"

struct spur_job {
	const struct job *job;		   /* with its needs joined */
	const struct standings *standings; /* NULL where priorities and preemption are no concern */
};

/* It lasts to the end of the block. */
#define JOB_HANDLE(job_, standings_) (&(const struct spur_job){ job_, standings_ })
