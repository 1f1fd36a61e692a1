#include "common/step_lookup.h"

#include <limits.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "common/job_ids.h"

static char *path_from(void (*get)(char *, int, job_info_t *), const slurm_job_info_t *job)
{
	char path[PATH_MAX] = "";

	get(path, sizeof(path), (job_info_t *)job);
	return *path ? must_strdup(path) : NULL;
}

/* Of an array, the record that has the array's own id is meant, and otherwise the first. */
static int keep_job(const spur_job_info_t *info, void *context)
{
	const slurm_job_info_t *job = &info->slurm;
	struct step_lookup *lookup = context;

	if (lookup->id.job_id && job->job_id != job->array_job_id)
		return 0;
	step_lookup_clear(lookup);
	lookup->id.job_id = job->job_id;
	lookup->job_state = job->job_state;
	lookup->is_batch = job->batch_flag;
	lookup->has_container = job->container;
	lookup->first_node = must_strdup(job->batch_host);
	lookup->output = path_from(slurm_get_job_stdout, job);
	lookup->errors = path_from(slurm_get_job_stderr, job);
	return 0;
}

int step_look_up(struct step_lookup *lookup, const char *name)
{
	AUTO_FREE char *job = step_name_split(name, &lookup->id.step_id);
	spur_job_filter_t filter = { .jobs = (const char *[]){ job },
				     .job_count = 1,
				     .show_flags = SHOW_ALL };

	lookup->id.step_het_comp = NO_VAL;
	if (job && spur_walk_jobs(&filter, keep_job, lookup) < 0)
		return spur_last_error().code;
	return lookup->id.job_id ? 0 : ESLURM_INVALID_JOB_ID;
}

void step_lookup_clear(struct step_lookup *lookup)
{
	free(TAKE(lookup->first_node));
	free(TAKE(lookup->output));
	free(TAKE(lookup->errors));
}
