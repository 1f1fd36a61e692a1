/* Runs as the records of slurmdb.h. */
#pragma once
#include <slurm/slurmdb.h>
#include <slurm/spur.h>

/* The caller owns the result. NULL if out of memory. */
slurmdb_job_rec_t *db_job_of(const spur_run_t *run);

/* The nearest of Slurm's reasons to why the run ended. */
enum job_state_reason db_reason_of(const spur_run_t *run);
