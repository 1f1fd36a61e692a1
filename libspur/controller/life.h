/* What happens to a job. Each caller has asked lifecycle_check whether its event may. */
#pragma once
#include <slurm/spur.h>

#include "controller/placement.h"

/* Why a job, or one run of it, is over. */
struct ending {
	uint32_t outcome; /* JOB_COMPLETE, JOB_CANCELLED and so on; JOB_PENDING if it is only
			     requeued */
	enum job_state_reason reason;
	uint32_t by; /* a user, or NO_VAL */
	const char *detail;
};

/*
 * Starts a job, or the first task of a group, and empties the placement. Fails only if the task
 * needs a job id and none is free.
 */
bool job_start(struct cluster *cluster, struct job *job, struct placement *placement);

/* As in Slurm, a suspended job lends out its CPUs and keeps all else. */
void job_suspend(struct cluster *cluster, struct job *job, uint32_t by);
void job_resume(struct cluster *cluster, struct job *job);

/* For a job whose script or command has exited of itself. The result borrows the detail. */
struct ending ending_of_status(uint32_t status, const char *detail);

void job_end(struct cluster *cluster, struct job *job, const struct ending *ending);
/* For an allocation whose command has exited. */
void job_end_with_status(struct cluster *cluster, struct job *job, uint32_t status);

/* Whether it is a batch job that may run again. */
bool job_is_requeueable(const struct job *job);
void job_requeue(struct cluster *cluster, struct job *job, spur_requeue_cause_t cause,
		 const struct ending *ending);

/* Call after a node has let go of a job. If it was the last, the job ends or is pending again. */
void job_settle(struct cluster *cluster, struct job *job);
