/* Signalling single steps, such as "12.0" and "12_3.batch". */
#include <signal.h>

#include "base/cleanup.h"
#include "common/cli.h"
#include "common/job_ids.h"
#include "scancel/scancel.h"

static int add_job(const spur_job_info_t *job, void *job_ids)
{
	must_succeed(numbers_add(job_ids, job->slurm.job_id));
	return 0;
}

static int signal_step(const struct cancel *cancel, slurm_step_id_t step_id)
{
	SCOPED(buffer) name = { 0 };

	buffer_printf(&name, "%u.", step_id.job_id);
	step_number_put(&name, step_id.step_id);
	if (cancel->interactive && !cancel_ask(cancel, "step_id", buffer_text(&name)))
		return EXIT_SUCCESS;

	int status = slurm_kill_job_step(&step_id, cancel->signal ? cancel->signal : SIGKILL, 0);

	return cancel_report(cancel, buffer_text(&name), status < 0 ? errno : 0);
}

int cancel_step(const struct cancel *cancel, const char *name)
{
	slurm_step_id_t step_id = SLURM_STEP_ID_INITIALIZER;
	AUTO_FREE char *job = step_name_split(name, &step_id.step_id);
	spur_job_filter_t filter = cancel_filter(cancel);
	SCOPED(numbers) job_ids = { 0 };
	int worst = EXIT_SUCCESS;

	filter.jobs = (const char *[]){ job };
	filter.job_count = 1;
	if (spur_walk_jobs(&filter, add_job, &job_ids) < 0)
		return cancel_report(cancel, name, errno);
	VEC_FOREACH (job_id, &job_ids) {
		/* Here a plain number is one job, even if an array has that id too. */
		if (!strchr(job, '_') && *job_id != strtoul(job, NULL, 10))
			continue;
		step_id.job_id = *job_id;

		int status = signal_step(cancel, step_id);

		worst = MAX(worst, status);
	}
	return worst;
}
