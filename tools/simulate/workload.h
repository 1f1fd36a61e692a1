/* Reading the jobs of a trace: the Standard Workload Format, or what sacct -P prints. */
#pragma once
#include <slurm/spur.h>

#include "base/vec.h"

struct workload {
	VEC(spur_workload_job_t) jobs; /* in order of submission */
	size_t skipped;		       /* jobs that never ran, so that their length is unknown */
	void *names;		       /* a search tree of the strings that the jobs share */
};

/* Fills an empty workload from a file, or "-". Prints its complaint and returns -1 if it fails. */
int workload_read(struct workload *workload, const char *path);
void workload_clear(struct workload *workload);
