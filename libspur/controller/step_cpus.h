/* Which of a job's CPUs a step gets, where nodes hold tasks to their own. */
#pragma once
#include "controller/steps.h"

/* Sets the cpu_ids of a step that has been laid out, and is not yet among the job's. */
void step_choose_cpus(const struct cluster *cluster, const struct job *job, struct step *step);
