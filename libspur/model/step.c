#include "model/step.h"

#include <slurm/spur.h>
#include <sys/wait.h>

#define RECORD struct step_needs
static const struct field step_needs_fields[] = {
	FIELD(1, flags),
	OPTIONAL(2, min_nodes),
	OPTIONAL(3, max_nodes),
	OPTIONAL(4, num_tasks),
	OPTIONAL(5, task_dist),
	OPTIONAL(6, cpus_per_task),
	OPTIONAL(7, ntasks_per_node),
	OPTIONAL(8, plane_size),
	FIELD(9, relative),
	FIELD(10, req_nodes),
	FIELD(11, exc_nodes),
	OPTIONAL(12, pn_min_memory),
	FIELD(13, tres_per_job),
	FIELD(14, tres_per_node),
	FIELD(15, tres_per_task),
	OPTIONAL(16, time_limit),
	OPTIONAL(17, threads_per_core),
};
#undef RECORD
DEFINE_RECORD(step_needs);

#define RECORD struct step_part
static const struct field step_part_fields[] = {
	FIELD(1, share),	FIELD(2, ranks), FIELD(3, cpus),    FIELD(4, memory_mb),
	LIST(5, grants, grant), FIELD(6, ended), FIELD(7, cpu_ids),
};
#undef RECORD
DEFINE_RECORD(step_part);

#define RECORD struct step
static const struct field step_fields[] = {
	FIELD(1, job_id),	  FIELD(2, id),
	FIELD(3, token),	  FIELD(4, name),
	FIELD(5, submit_line),	  FIELD(6, work_dir),
	FIELD(7, launcher_host),  FIELD(8, launcher_pid),
	FIELD(9, ends_job),	  NESTED(10, needs, step_needs),
	FIELD(11, nodes),	  LIST(12, parts, step_part),
	FIELD(13, start_time),	  FIELD(14, run_used_s),
	FIELD(15, status),	  FIELD(16, cause),
	NESTED(17, usage, usage),
};
#undef RECORD
DEFINE_RECORD(step);

uint32_t step_tasks(const struct step *step)
{
	uint32_t tasks = 0;

	VEC_FOREACH (part, &step->parts)
		tasks += part->ranks.count;
	return tasks;
}

uint32_t step_cpus(const struct step *step)
{
	uint32_t cpus = 0;

	VEC_FOREACH (part, &step->parts)
		cpus += part->cpus;
	return cpus;
}

bool step_is_exclusive(const struct step_needs *needs)
{
	return !(needs->flags & (SSF_OVERLAP_FORCE | SSF_EXT_LAUNCHER));
}

bool step_names_devices(const struct step_needs *needs)
{
	return needs->tres_per_job || needs->tres_per_node || needs->tres_per_task;
}

bool step_is_valid(const struct step *step, const struct run *run)
{
	uint32_t tasks = step_tasks(step);
	AUTO_FREE bool *seen = calloc(tasks + 1, sizeof(*seen));

	if (!seen || !run || !step->needs || tasks == 0)
		return false;
	VEC_FOREACH (part, &step->parts) {
		if (part->share >= run->shares.count || part->ranks.count == 0)
			return false;
		VEC_FOREACH (rank, &part->ranks)
			if (*rank >= tasks || EXCHANGE(seen[*rank], true))
				return false;
	}
	return true;
}

uint16_t step_threads_per_core(const struct step_needs *needs, const struct job_needs *of_job)
{
	return GIVEN_OR(needs->threads_per_core, GIVEN_OR(of_job->threads_per_core, 0));
}

uint32_t status_worse(uint32_t a, uint32_t b)
{
	if (a == SPUR_STATUS_OOM || b == SPUR_STATUS_OOM)
		return SPUR_STATUS_OOM;
	if (WIFSIGNALED(a) != WIFSIGNALED(b))
		return WIFSIGNALED(a) ? a : b;
	return MAX(a, b);
}
