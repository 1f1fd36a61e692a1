/* The settings that an administrator can change without slurm.conf. */
#pragma once
#include "controller/cluster.h"
#include "model/job.h"

/* Takes them from the configuration. */
void tuning_init(struct cluster *cluster);

/* For a cluster that was loaded again under the same slurm.conf, though perhaps with new plugins.
 */
void tuning_carry_over(struct cluster *cluster, const struct cluster *old);

int tuning_set_dampening(struct cluster *cluster, uint32_t factor, struct error *err);

/* Like config_walk_settings. */
void tuning_walk_settings(const struct tuning *tuning,
			  void (*visit)(const char *key, const char *value, void *context),
			  void *context);

void tuning_log_job(const struct cluster *cluster, const struct job *job);

/* Call when a job's state has changed. */
static inline void tuning_trace_job(const struct cluster *cluster, const struct job *job)
{
	if (cluster->tuning.debug_flags & DEBUG_FLAG_TRACE_JOBS || cluster->tuning.logs_starts)
		tuning_log_job(cluster, job);
}
