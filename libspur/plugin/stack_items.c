/* spank_get_item. */
#include <stdio.h>

#include "plugin/stack.h"

struct item {
	enum stack_reach reach;
	/* Either takes the arguments and answers, or else the answer is a member of the job. */
	spank_err_t (*get)(struct stack_job *job, spank_item_t item, va_list arguments);
	size_t offset, size;
};

static spank_err_t get_argv(struct stack_job *job, spank_item_t item, va_list arguments)
{
	*va_arg(arguments, int *) = (int)job->argv.count;
	*va_arg(arguments, char ***) = strings_as_array(&job->argv);
	return ESPANK_SUCCESS;
}

static spank_err_t get_environment(struct stack_job *job, spank_item_t item, va_list arguments)
{
	*va_arg(arguments, char ***) =
		job->reach >= REACH_NODE ? strings_as_array(&the_stack.environment) : environ;
	return ESPANK_SUCCESS;
}

static spank_err_t get_groups(struct stack_job *job, spank_item_t item, va_list arguments)
{
	*va_arg(arguments, gid_t **) = job->groups.items;
	*va_arg(arguments, int *) = (int)job->groups.count;
	return ESPANK_SUCCESS;
}

/* From a task's pid, rank or local id to another of the three. */
static spank_err_t get_task_id(struct stack_job *job, spank_item_t item, va_list arguments)
{
	bool by_pid = item == S_JOB_PID_TO_GLOBAL_ID || item == S_JOB_PID_TO_LOCAL_ID;
	bool wants_rank = item == S_JOB_PID_TO_GLOBAL_ID || item == S_JOB_LOCAL_TO_GLOBAL_ID;
	uint32_t wanted = va_arg(arguments, uint32_t);
	uint32_t *answer = va_arg(arguments, uint32_t *);

	if (by_pid && !job->pids.items[0])
		return ESPANK_NOT_EXECD;
	for (uint32_t i = 0; i < job->ranks.count; i++) {
		if (wanted != (by_pid ? job->pids.items[i] : wants_rank ? i : job->ranks.items[i]))
			continue;
		*answer = wants_rank ? job->ranks.items[i] : i;
		return ESPANK_SUCCESS;
	}
	return ESPANK_NOEXIST;
}

static spank_err_t get_version(struct stack_job *job, spank_item_t item, va_list arguments)
{
	static char texts[4][48];

	snprintf(texts[1], sizeof(*texts), "%d", SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER));
	snprintf(texts[2], sizeof(*texts), "%02d", SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER));
	snprintf(texts[3], sizeof(*texts), "%d", SLURM_VERSION_MICRO(SLURM_VERSION_NUMBER));
	snprintf(texts[0], sizeof(*texts), "%.9s.%.9s.%.9s", texts[1], texts[2], texts[3]);
	*va_arg(arguments, char **) = texts[item - S_SLURM_VERSION];
	return ESPANK_SUCCESS;
}

#define MEMBER(name)                                                                               \
	.offset = offsetof(struct stack_job, name), .size = SIZEOF_MEMBER(struct stack_job, name)

static const struct item items[] = {
	[S_JOB_UID] = { REACH_USER, MEMBER(uid) },
	[S_JOB_GID] = { REACH_USER, MEMBER(gid) },
	[S_JOB_ID] = { REACH_JOB, MEMBER(job_id) },
	[S_JOB_STEPID] = { REACH_STEP, MEMBER(step_id) },
	[S_JOB_NNODES] = { REACH_STEP, MEMBER(node_count) },
	[S_JOB_NODEID] = { REACH_NODE, MEMBER(node_id) },
	[S_JOB_LOCAL_TASK_COUNT] = { REACH_NODE, MEMBER(ranks.count) },
	[S_JOB_TOTAL_TASK_COUNT] = { REACH_STEP, MEMBER(task_count) },
	[S_JOB_NCPUS] = { REACH_NODE, MEMBER(cpus) },
	[S_JOB_ARGV] = { REACH_STEP, get_argv },
	[S_JOB_ENV] = { REACH_STEP, get_environment },
	[S_TASK_ID] = { REACH_TASK, MEMBER(local_id) },
	[S_TASK_GLOBAL_ID] = { REACH_TASK, MEMBER(rank) },
	[S_TASK_EXIT_STATUS] = { REACH_TASK, MEMBER(status) },
	[S_TASK_PID] = { REACH_TASK, MEMBER(pid) },
	[S_JOB_PID_TO_GLOBAL_ID] = { REACH_NODE, get_task_id },
	[S_JOB_PID_TO_LOCAL_ID] = { REACH_NODE, get_task_id },
	[S_JOB_LOCAL_TO_GLOBAL_ID] = { REACH_NODE, get_task_id },
	[S_JOB_GLOBAL_TO_LOCAL_ID] = { REACH_NODE, get_task_id },
	[S_JOB_SUPPLEMENTARY_GIDS] = { REACH_NODE, get_groups },
	[S_SLURM_VERSION] = { REACH_NOTHING, get_version },
	[S_SLURM_VERSION_MAJOR] = { REACH_NOTHING, get_version },
	[S_SLURM_VERSION_MINOR] = { REACH_NOTHING, get_version },
	[S_SLURM_VERSION_MICRO] = { REACH_NOTHING, get_version },
	[S_STEP_CPUS_PER_TASK] = { REACH_NODE, MEMBER(cpus_per_task) },
	[S_JOB_ALLOC_CORES] = { REACH_NODE, MEMBER(job_cores) },
	[S_JOB_ALLOC_MEM] = { REACH_NODE, MEMBER(job_memory_mb) },
	[S_STEP_ALLOC_CORES] = { REACH_NODE, MEMBER(step_cores) },
	[S_STEP_ALLOC_MEM] = { REACH_NODE, MEMBER(step_memory_mb) },
	[S_SLURM_RESTART_COUNT] = { REACH_NODE, MEMBER(restart_count) },
	[S_JOB_ARRAY_ID] = { REACH_NODE, MEMBER(array_id) },
	[S_JOB_ARRAY_TASK_ID] = { REACH_NODE, MEMBER(array_index) },
};

static spank_err_t check_reach(spank_t spank, spank_item_t item)
{
	spank_context_t context = the_stack.context;

	if (items[item].reach <= the_stack.job.reach &&
	    (item != S_TASK_EXIT_STATUS || spank->hook == HOOK_TASK_EXIT))
		return ESPANK_SUCCESS;
	if (context == S_CTX_REMOTE)
		return ESPANK_NOT_TASK;
	if (items[item].reach >= REACH_NODE &&
	    (context == S_CTX_LOCAL || context == S_CTX_ALLOCATOR))
		return ESPANK_NOT_REMOTE;
	return ESPANK_NOT_AVAIL;
}

spank_err_t spank_get_item(spank_t spank, spank_item_t item, ...)
{
	if (!stack_handle_is_valid(spank) || (size_t)item >= ARRAY_SIZE(items))
		return ESPANK_BAD_ARG;

	const struct item *row = &items[item];
	spank_err_t result = check_reach(spank, item);
	va_list arguments;

	va_start(arguments, item);
	if (result == ESPANK_SUCCESS && row->get)
		result = row->get(&the_stack.job, item, arguments);
	else if (result == ESPANK_SUCCESS)
		memcpy(va_arg(arguments, void *), (char *)&the_stack.job + row->offset, row->size);
	va_end(arguments);
	return result;
}
