#include "model/step_env.h"

#include "base/text.h"
#include "model/tres.h"

/* In the block that is laid over the job's, a name with no "=" removes a variable. */
static void put_removal(struct buffer *block, const char *name)
{
	buffer_append(block, name, strlen(name) + 1);
}

static void put_as_submitted(struct buffer *block, const char *name, struct span submitted)
{
	put_removal(block, name);
	job_env_put_text(block, name, job_env_get(submitted, name));
}

static void put_list(struct buffer *block, const char *name, const struct numbers *numbers)
{
	buffer_puts(block, name);
	VEC_FOREACH (number, numbers)
		buffer_printf(block, "%c%u", number == numbers->items ? '=' : ',', *number);
	buffer_putc(block, '\0');
}

static void put_sizes(struct buffer *block, const struct step_env_source *source,
		      struct span submitted)
{
	const struct step *step = source->step;
	SCOPED(numbers) counts = { 0 };

	VEC_FOREACH (part, &step->parts)
		block->failed |= numbers_add(&counts, part->ranks.count) < 0;
	job_env_put_number(block, "SLURM_STEP_NUM_NODES", step->parts.count);
	job_env_put_number(block, "SLURM_STEP_NUM_TASKS", step_tasks(step));
	job_env_put_counts(block, "SLURM_STEP_TASKS_PER_NODE", &counts);
	if (source->preserve) {
		put_as_submitted(block, "SLURM_NNODES", submitted);
		put_as_submitted(block, "SLURM_NTASKS", submitted);
		put_as_submitted(block, "SLURM_NPROCS", submitted);
		return;
	}
	job_env_put_number(block, "SLURM_NNODES", step->parts.count);
	job_env_put_number(block, "SLURM_NTASKS", step_tasks(step));
	job_env_put_number(block, "SLURM_NPROCS", step_tasks(step));
	job_env_put_counts(block, "SLURM_TASKS_PER_NODE", &counts);
}

static void put_step(struct buffer *block, const struct step *step)
{
	const struct step_needs *needs = step->needs;

	job_env_put_number(block, "SLURM_STEP_ID", step->id);
	job_env_put_number(block, "SLURM_STEPID", step->id);
	job_env_put_text(block, "SLURM_STEP_NODELIST", step->nodes);
	job_env_put_distribution(block, needs->task_dist, needs->plane_size);
	if (GIVEN(needs->cpus_per_task))
		job_env_put_number(block, "SLURM_CPUS_PER_TASK", needs->cpus_per_task);
	if (GIVEN(needs->ntasks_per_node))
		job_env_put_number(block, "SLURM_NTASKS_PER_NODE", needs->ntasks_per_node);
}

static void put_task(struct buffer *block, const struct step_env_source *source)
{
	const struct step_part *part = &source->step->parts.items[source->part];

	job_env_put_number(block, "SLURM_NODEID", source->part);
	job_env_put_number(block, "SLURM_CPUS_ON_NODE", part->cpus);
	put_list(block, "SLURM_GTIDS", &part->ranks);
	job_env_put_number(block, "SLURM_PROCID", part->ranks.items[source->local_id]);
	job_env_put_number(block, "SLURM_LOCALID", source->local_id);
}

/* The caller frees the result, which borrows from the grants. NULL if out of memory. */
static struct device *devices_of(const struct grant *grants, uint32_t count,
				 const struct node *node)
{
	struct device *devices = calloc(count + 1, sizeof(*devices));

	for (uint32_t i = 0; devices && i < count; i++) {
		devices[i] = (struct device){ .name = grants[i].name, .index = grants[i].index };
		if (grants[i].slot < node->devices.count)
			devices[i].environment = node->devices.items[grants[i].slot].environment;
	}
	return devices;
}

static void put_grants(struct buffer *block, const struct grant *grants, uint32_t count,
		       const struct job_env_source *job)
{
	AUTO_FREE struct device *devices = devices_of(grants, count, job->node);

	block->failed |= !devices;
	if (devices)
		job_env_put_gpus(block, "SLURM_STEP_GPUS", grants, devices, count, job->open_gpus);
}

/* A step that asks for GPUs by the task has them first among its grants, in order of the tasks. */
static uint64_t gpus_per_task(const struct step_needs *needs)
{
	SCOPED(tres_list) list = tres_list_unset();
	struct error ignored;

	if (!needs->tres_per_task || needs->flags & SSF_GRES_ALLOW_TASK_SHARING ||
	    tres_list_parse(&list, needs->tres_per_task, &ignored) < 0)
		return 0;
	return list.all.count == 1 ? tres_list_count(&list, "gpu") : 0;
}

static void put_devices(struct buffer *block, const struct step_env_source *source,
			const struct share *share)
{
	const struct step_part *part = &source->step->parts.items[source->part];
	uint64_t each = gpus_per_task(source->step->needs);
	SCOPED(buffer) of_job = { 0 };

	put_grants(&of_job, share->grants.items, share->grants.count, &source->job);
	if (!step_names_devices(source->step->needs)) {
		buffer_append(block, of_job.data, of_job.size);
		return;
	}
	VARIABLES_FOREACH (variable, buffer_span(&of_job))
		buffer_printf(block, "%.*s%c", (int)strcspn(variable, "="), variable, '\0');
	if (!each || each > part->grants.count / part->ranks.count) {
		put_grants(block, part->grants.items, part->grants.count, &source->job);
		return;
	}
	put_grants(block, part->grants.items + each * source->local_id, each, &source->job);
}

static bool names_variable(struct span block, const char *variable)
{
	size_t length = strcspn(variable, "=");

	VARIABLES_FOREACH (other, block)
		if (strncmp(other, variable, length) == 0 && strchr("=", other[length]))
			return true;
	return false;
}

void step_env_put(struct buffer *block, const struct step_env_source *source, struct span submitted)
{
	const struct share *share = &source->job.job->run->shares.items[source->job.share];
	AUTO_FREE struct device *devices =
		devices_of(share->grants.items, share->grants.count, source->job.node);
	struct job_env_source job = source->job;
	SCOPED(buffer) under = { 0 };
	SCOPED(buffer) over = { 0 };

	if ((job.devices = devices))
		job_env_put(&under, &job, submitted);
	put_as_submitted(&over, "ENVIRONMENT", submitted);
	/* These would be those of a step in which srun itself runs. */
	put_removal(&over, "PMI_FD");
	put_removal(&over, "PMI_RANK");
	put_removal(&over, "PMI_SIZE");
	put_removal(&over, "PMIX_NAMESPACE");
	put_removal(&over, "PMIX_RANK");
	put_sizes(&over, source, submitted);
	put_step(&over, source->step);
	put_task(&over, source);
	put_devices(&over, source, share);
	buffer_append(&over, source->more.data, source->more.size);

	VARIABLES_FOREACH (variable, buffer_span(&under))
		if (!names_variable(buffer_span(&over), variable))
			buffer_append(block, variable, strlen(variable) + 1);
	VARIABLES_FOREACH (variable, buffer_span(&over))
		if (strchr(variable, '='))
			buffer_append(block, variable, strlen(variable) + 1);
	block->failed |= !devices || under.failed || over.failed;
}
