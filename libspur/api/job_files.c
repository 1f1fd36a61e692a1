/* A job's script, and the paths of its standard streams. */
#include <string.h>

#include "api/call.h"
#include "api/result.h"
#include "base/text.h"
#include "base/users.h"
#include "model/file_pattern.h"
#include "rpc/job_messages.h"

int slurm_job_batch_script(FILE *out, uint32_t job_id)
{
	SCOPED(job_script) script = job_script_unset();
	struct job_question question = { .job_id = job_id };
	struct error err;

	if (!out)
		return FAIL_NULL();
	if (call_simply(&msg_job_script, &question, &script, &err) < 0)
		return error_publish(&err);
	if (fwrite(buffer_text(&script.text), 1, script.text.size, out) < script.text.size)
		return result_of(error_errno(&err, "cannot write the script"), &err);
	return 0;
}

/* Looking a user up may take a trip over the network, so it is done only for "%u". */
static bool names_user(const char *pattern)
{
	while ((pattern = strchr(pattern, '%'))) {
		pattern += 1 + strspn(pattern + 1, "0123456789");
		if (*pattern == 'u')
			return true;
	}
	return false;
}

char *slurm_expand_job_stdio_fields(char *path, job_info_t *job)
{
	if (!path || !job) {
		FAIL_NULL();
		return NULL;
	}

	AUTO_FREE char *user = !job->user_name && names_user(path) ? user_name_of(job->user_id) :
								     NULL;
	struct pattern_values values = {
		.job_id = job->job_id,
		.array_id = job->array_job_id,
		.array_index = job->array_task_id,
		.step_id = SLURM_BATCH_SCRIPT,
		.restart_count = job->restart_cnt,
		.job_name = job->name,
		.user_name = user ? user : job->user_name,
		.node_name = job->batch_host,
	};

	return *path ? file_pattern_expand(path, job->work_dir, &values) : strdup("");
}

static void write_path(char *buf, int buf_size, job_info_t *job, const char *pattern)
{
	AUTO_FREE char *path = pattern ? slurm_expand_job_stdio_fields((char *)pattern, job) : NULL;

	if (buf && buf_size > 0)
		snprintf(buf, buf_size, "%s", text_or(path, ""));
}

static const char *output_pattern(const job_info_t *job)
{
	return text_or(job->std_out,
		       job->batch_flag ? file_pattern_default(job->array_job_id) : NULL);
}

void slurm_get_job_stdin(char *buf, int buf_size, job_info_t *job)
{
	write_path(buf, buf_size, job,
		   job ? text_or(job->std_in, job->batch_flag ? "/dev/null" : NULL) : NULL);
}

void slurm_get_job_stdout(char *buf, int buf_size, job_info_t *job)
{
	write_path(buf, buf_size, job, job ? output_pattern(job) : NULL);
}

void slurm_get_job_stderr(char *buf, int buf_size, job_info_t *job)
{
	write_path(buf, buf_size, job, job ? text_or(job->std_err, output_pattern(job)) : NULL);
}
