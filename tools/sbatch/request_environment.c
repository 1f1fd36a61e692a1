/* The environment that sbatch sends with a script. The node adds what describes the job. */
#include <limits.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "common/job_environment.h"
#include "sbatch/request.h"

static int read_export_file(const char *name, struct buffer *contents)
{
	uint64_t fd;

	if (text_to_number(name, INT_MAX, &fd) && fd > STDERR_FILENO)
		return file_read_all((int)fd, SPUR_MAX_ENVIRONMENT_SIZE, contents);
	return file_read(name, SPUR_MAX_ENVIRONMENT_SIZE, contents);
}

static int add_export_file(struct request *request)
{
	const char *name = request->export_file;
	SCOPED(buffer) contents = { 0 };

	if (read_export_file(name, &contents) < 0)
		return job_options_fail(&request->job,
					"Could not open user environment file %s: %s", name,
					strerror(errno));
	for (size_t at = 0; at < contents.size; at += strlen(contents.data + at) + 1) {
		const char *pair = contents.data + at;

		if (*pair && (*pair == '=' || !strchr(pair, '=')))
			return job_options_fail(&request->job, "%s: \"%.60s\" is not NAME=VALUE",
						name, pair);
		must_succeed(strings_add(&request->environment, pair));
	}
	return 0;
}

int request_build_environment(struct request *request)
{
	struct job_options *options = &request->job;
	struct strings *environment = &request->environment;
	bool login = request->login_environment || job_environment_wants_login(options);

	if (job_environment_add_exported(options, environment) < 0 ||
	    (request->export_file && add_export_file(request) < 0) ||
	    job_environment_add_limits(options, environment) < 0)
		return -1;
	job_environment_add_submission(options, environment);
	environment_set(environment, "SLURM_GET_USER_ENV", login ? "1" : NULL);
	environment_set(environment, "SLURM_JOB_DEPENDENCY", options->desc.dependency);
	environment_settle(environment);
	options->desc.environment = environment->items;
	options->desc.env_size = environment->count;
	return 0;
}
