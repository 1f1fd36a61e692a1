/* What a plugin may read of a job. A spur_job_t is a struct job with its needs joined. */
#include <slurm/spur_plugin.h>

#include "model/job.h"

static const struct job *job_of(const spur_job_t *handle)
{
	return (const struct job *)handle;
}

uint32_t spur_job_id(const spur_job_t *job)
{
	return job_of(job)->id;
}

uint32_t spur_job_user_id(const spur_job_t *job)
{
	return job_of(job)->needs->user_id;
}

time_t spur_job_submit_time(const spur_job_t *job)
{
	return job_of(job)->submit_time;
}

int32_t spur_job_nice(const spur_job_t *job)
{
	uint32_t nice = job_of(job)->needs->nice;

	return nice == NO_VAL ? 0 : (int32_t)(nice - NICE_OFFSET);
}

uint64_t spur_job_order(const spur_job_t *job)
{
	return job_of(job)->order;
}

const char *spur_job_account(const spur_job_t *job)
{
	return job_of(job)->needs->account;
}
