/* Adding up the answers of slurm_job_step_stat. */
#include <pthread.h>

#include "api/db_job_records.h"
#include "api/pyslurm/exports.h"
#include "api/pyslurm/layouts.h"
#include "api/result.h"

enum { SECOND_US = 1000000 };

void jobacctinfo_set(jobacctinfo_t *sample, const struct usage *usage)
{
	*sample = (jobacctinfo_t){ .sys_cpu_sec = usage->system_us / SECOND_US,
				   .sys_cpu_usec = usage->system_us % SECOND_US,
				   .user_cpu_sec = usage->user_us / SECOND_US,
				   .user_cpu_usec = usage->user_us % SECOND_US,
				   .usage = *usage,
				   .shown = usage_as_public(usage) };
}

jobacctinfo_t *jobacctinfo_create(void *owner)
{
	return calloc(1, sizeof(jobacctinfo_t));
}

void jobacctinfo_destroy(void *sample)
{
	free(sample);
}

void jobacctinfo_aggregate(jobacctinfo_t *total, jobacctinfo_t *more)
{
	if (!total || !more)
		return;

	struct usage sum = total->usage, added = more->usage;
	uint32_t nodes = total->nodes;

	/* The caller lists the nodes in the order in which it adds them. */
	added.peak_share = nodes;
	usage_add(&sum, &added);
	jobacctinfo_set(total, &sum);
	total->nodes = nodes + 1;
}

void jobacctinfo_2_stats(slurmdb_stats_t *stats, jobacctinfo_t *sample)
{
	if (stats && sample &&
	    db_stats_fill(stats, &sample->shown, 1, sample->usage.peak_share) < 0)
		FAIL(ENOMEM);
}

list_t *assoc_mgr_tres_list;
static pthread_mutex_t tres_mutex = PTHREAD_MUTEX_INITIALIZER;

void assoc_mgr_lock(void *locks)
{
	pthread_mutex_lock(&tres_mutex);
}

void assoc_mgr_unlock(void *locks)
{
	pthread_mutex_unlock(&tres_mutex);
}

int assoc_mgr_post_tres_list(list_t *tres)
{
	slurm_list_destroy(EXCHANGE(assoc_mgr_tres_list, tres));
	return 0;
}
