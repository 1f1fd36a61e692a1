/* sbatch, and `spur submit`: queue a batch script. */
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/allocation.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/plugin_options.h"
#include "sbatch/request.h"

static void apply_dialect(job_desc_msg_t *desc, const struct dialect *dialect)
{
	if (dialect->submit_awaits_nodes)
		desc->bitflags |= SPUR_JOB_AWAIT_NODES;
	if (dialect->submit_cancels_hopeless && !text_is_empty(desc->dependency) &&
	    !(desc->bitflags & NO_KILL_INV_DEP))
		desc->bitflags |= KILL_INV_DEP;
}

static void print_job_id(const struct request *request, uint32_t job_id)
{
	AUTO_FREE char *cluster = text_is_empty(request->job.desc.clusters) ?
					  NULL :
					  spur_local_setting("ClusterName");

	printf("%s%u", request->parsable ? "" : "Submitted batch job ", job_id);
	if (cluster)
		printf("%s%s", request->parsable ? ";" : " on cluster ", cluster);
	putchar('\n');
}

static int await_job(uint32_t job_id)
{
	uint32_t state, status;

	fflush(stdout);
	if (spur_wait_job(job_id, 0, &state, &status) < 0) {
		cli_error("cannot wait for job %u: %s", job_id, spur_last_error().text);
		return job_error_status();
	}
	return job_exit_status(state, status);
}

static int submit(struct request *request)
{
	submit_response_msg_t *response;

	if (slurm_submit_batch_job(&request->job.desc, &response) < 0) {
		submission_report_failure("Batch job submission failed");
		return job_error_status();
	}

	uint32_t job_id = response->step_id.job_id;

	submission_print_message(response->job_submit_user_msg);
	slurm_free_submit_response_response_msg(response);
	if (!request->job.quiet)
		print_job_id(request, job_id);
	return request->wait ? await_job(job_id) : 0;
}

static int run_submit(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(plugin_options) plugins = { 0 };
	SCOPED(request) request = { 0 };

	if (plugin_options_open(&plugins, false) < 0)
		return job_error_status();
	if (request_read(&request, argc, argv) < 0)
		return request.job.exit_status;
	if (request.job.test_only)
		return submission_test(&request.job);
	apply_dialect(&request.job.desc, dialect);
	return submit(&request);
}
DEFINE_COMMAND(submit, .slurm_name = "sbatch", .summary = "queue a batch script",
	       .run = run_submit);
