/* Sending a job to the controller. */
#pragma once
#include "rpc/job_messages.h"

enum submit_mode { SUBMIT_BATCH, SUBMIT_ALLOCATION, SUBMIT_TEST };

/* Fills an unset receipt, which the caller clears. */
int submit_job(const job_desc_msg_t *desc, enum submit_mode mode, struct receipt *receipt,
	       struct error *err);

/* Names a whole job. */
static inline slurm_step_id_t step_id_of_job(uint32_t job_id)
{
	return (slurm_step_id_t){ .job_id = job_id, .step_het_comp = NO_VAL, .step_id = NO_VAL };
}
