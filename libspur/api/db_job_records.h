/* Runs as the records of slurmdb.h. */
#pragma once
#include <slurm/slurmdb.h>
#include <slurm/spur.h>

/* The caller owns the result. NULL if out of memory. */
slurmdb_job_rec_t *db_job_of(const spur_run_t *run);

/* The nearest of Slurm's reasons to why the run ended. */
enum job_state_reason db_reason_of(const spur_run_t *run);

/* Fills zeroed statistics, whose means are over `tasks`. -1 if out of memory. */
int db_stats_fill(slurmdb_stats_t *stats, const spur_usage_t *usage, uint32_t tasks,
		  uint32_t peak_node);
