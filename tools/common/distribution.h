/* How a job's tasks are laid out, as --distribution words it. */
#pragma once
#include <slurm/slurm.h>

enum distribution_verdict { DISTRIBUTION_GOOD, DISTRIBUTION_BAD, DISTRIBUTION_BAD_PLANE };

/* Sets task_dist and plane_size. */
enum distribution_verdict distribution_parse(const char *text, job_desc_msg_t *desc);
