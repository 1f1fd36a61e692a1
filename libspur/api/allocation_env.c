/* The variables that describe an allocation to a command that runs on none of its nodes. */
#include "api/client.h"
#include "api/job_walk.h"
#include "api/result.h"
#include "model/job_env.h"

struct description {
	const struct config *config;
	struct buffer inherited, block;
};

static void description_clear(struct description *description)
{
	buffer_clear(&description->inherited);
	buffer_clear(&description->block);
}

static int describe(const spur_job_info_t *info, const struct job *job, void *context,
		    struct error *err)
{
	struct description *description = context;
	const struct job_env_source source = {
		.job = job,
		.needs = job->needs,
		.details = job->details,
		.cluster_name = description->config->cluster_name,
		.config_file = description->config->source.file,
		.personal_home = description->config->source.home,
	};

	if (!job->run)
		return error_code(err, job->phase == PHASE_ENDED ? ESLURM_ALREADY_DONE :
								   ESLURM_JOB_PENDING);
	job_env_put_allocation(&description->block, &source, buffer_span(&description->inherited));
	if (description->inherited.failed || description->block.failed)
		return error_code(err, ENOMEM);
	return 0;
}

/* The pointers and then their strings, in one piece of memory. */
static char **list_variables(struct span block, struct error *err)
{
	size_t count = 0;

	VARIABLES_FOREACH (variable, block)
		count++;

	char **list = count ? malloc((count + 1) * sizeof(*list) + block.size) : NULL;

	if (!list) {
		error_code(err, count ? ENOMEM : ESLURM_INVALID_JOB_ID);
		return NULL;
	}

	char **next = list;

	block.data = memcpy(list + count + 1, block.data, block.size);
	VARIABLES_FOREACH (variable, block)
		*next++ = (char *)variable;
	*next = NULL;
	return list;
}

static char **environment_of(uint32_t job_id, char *const *base, struct error *err)
{
	SCOPED(client) client = CLIENT_CLOSED;
	SCOPED(description) description = { 0 };
	struct job_selector selector = { .id = job_id, .record_only = true };
	struct job_filter filter = job_filter_for(&selector);
	struct job_walk walk = { .visit = describe, .context = &description };

	if (client_open(&client, err) < 0)
		return NULL;
	description.config = client.config;
	for (; base && *base; base++)
		buffer_append(&description.inherited, *base, strlen(*base) + 1);
	if (job_walk_run(&walk, &filter, err) < 0)
		return NULL;
	return list_variables(buffer_span(&description.block), err);
}

char **spur_allocation_environment(uint32_t job_id, char *const *base)
{
	struct error err;
	char **environment = environment_of(job_id, base, &err);

	if (!environment)
		error_publish(&err);
	return environment;
}
