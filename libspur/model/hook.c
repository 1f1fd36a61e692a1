#include "model/hook.h"

#include <glob.h>
#include <sys/wait.h>

#include "base/text.h"

int hook_find_programs(const struct strings *patterns, struct strings *programs)
{
	VEC_FOREACH (pattern, patterns) {
		glob_t found;
		int status = glob(*pattern, GLOB_NOCHECK, NULL, &found) == 0 ? 0 : -1;

		for (size_t i = found.gl_pathc; status == 0 && i-- > 0;)
			status = strings_add(programs, found.gl_pathv[i]);
		globfree(&found);
		if (status < 0)
			return -1;
	}
	return 0;
}

void hook_env_put(struct buffer *block, const struct job_env_source *source, const char *context,
		  uint32_t status)
{
	const struct job_details *details = source->details;

	job_env_put(block, source, (struct span){ 0 });
	job_env_put_text(block, "SLURM_SCRIPT_CONTEXT", context);
	job_env_put_text(block, "SLURM_JOB_WORK_DIR", details->work_dir);
	job_env_put_text(block, "SLURM_JOB_COMMENT", details->comment);
	job_env_put_text(block, "SLURM_JOB_EXTRA", details->extra);
	job_env_put_text(block, "SLURM_JOB_STDIN", details->std_in);
	job_env_put_text(block, "SLURM_JOB_STDOUT", details->std_out);
	job_env_put_text(block, "SLURM_JOB_STDERR", details->std_err);
	job_env_put_text(block, "SLURM_WCKEY", details->wckey);
	job_env_put_text(block, "SLURM_JOB_CONSTRAINTS", source->needs->features);
	job_env_put_number(block, "SLURM_JOB_RESTART_COUNT", source->job->restart_count);
	/* The user chose these, so only the prefix keeps them from steering a program of root's. */
	VEC_FOREACH (variable, &details->spank_env)
		if (text_after(*variable, "SPANK_") && strchr(*variable, '='))
			buffer_append(block, *variable, strlen(*variable) + 1);
	if (status == NO_VAL)
		return;
	job_env_put_number(block, "SLURM_JOB_EXIT_CODE", status);
	buffer_printf(block, "SLURM_JOB_EXIT_CODE2=%u:%u%c", WEXITSTATUS(status), WTERMSIG(status),
		      '\0');
}
