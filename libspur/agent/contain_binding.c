#include "agent/contain_binding.h"

#include <linux/mempolicy.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "base/text.h"
#include "model/job_env.h"

/* Linux refuses to run a program with a variable of 128 KiB. */
enum { LONGEST_MASK_LIST = 64 << 10 };

struct binder {
	struct binding_request request;
	struct task_binding tasks[];
};

struct method {
	uint32_t bit;
	const char *word;  /* in variables */
	const char *label; /* in reports */
};

/* The last row of each serves when no other does. */
static const struct method cpu_methods[] = {
	{ CPU_BIND_NONE, "none", "NONE" },	     { CPU_BIND_MAP, "map_cpu:", "MAP " },
	{ CPU_BIND_LDRANK, "rank_ldom", "LDRANK" },  { CPU_BIND_LDMAP, "map_ldom:", "LDMAP " },
	{ CPU_BIND_LDMASK, "mask_ldom:", "LDMASK" }, { 0, "mask_cpu:", "MASK" },
};
static const struct method memory_methods[] = {
	{ MEM_BIND_RANK, "rank", "RANK" },
	{ MEM_BIND_LOCAL, "local", "LOC" },
	{ MEM_BIND_MAP, "map_mem:", "MAP" },
	{ MEM_BIND_MASK, "mask_mem:", "MASK" },
	{ 0, "none", "NONE" },
};

static const struct method *method_of(const struct method *method, uint32_t type)
{
	while (method->bit && !(method->bit & type))
		method++;
	return method;
}

static uint32_t cpu_type_of(const struct contain_settings *settings, uint32_t asked)
{
	const uint32_t choices = CPU_BIND_T_TO_MASK | CPU_BIND_T_MASK;
	uint32_t usual = settings->task_plugins & TASK_AFFINITY ? settings->binding : CPU_BIND_NONE;

	return settings->fallback_unit | asked | (asked & choices ? usual & ~choices : usual);
}

struct binding_request binding_request_of(const struct config *config, const struct permit *permit,
					  const struct step_part *part,
					  const struct task_spec *spec)
{
	const struct step_needs *needs = permit->step->needs;
	struct binding_request request = {
		.tasks = part->ranks.count,
		.cpus_per_task = GIVEN_OR(needs->cpus_per_task, 1),
		.task_dist = GIVEN_OR(needs->task_dist, 0),
		.cpu_type = cpu_type_of(&config->contain, spec->cpu_bind_type),
		.memory_type = spec->mem_bind_type,
		.cpu_list = spec->cpu_bind,
		.memory_list = spec->mem_bind,
	};

	if (config->select_type_param & SELECT_CORE_DEFAULT_DIST_BLOCK &&
	    !(request.task_dist & SLURM_DIST_SOCKCFULL))
		request.task_dist |= SLURM_DIST_SOCKBLOCK;
	/* A launcher binds its own tasks, so it must be able to reach every CPU. */
	if (needs->flags & SSF_EXT_LAUNCHER)
		request = (struct binding_request){ .tasks = request.tasks };
	else if (step_threads_per_core(needs, permit->needs) == 1)
		request.cpu_type |= CPU_BIND_ONE_THREAD_PER_CORE;
	return request;
}

struct binder *binder_new(const struct binding_request *request, const struct cpu_list *own,
			  const struct cpu_list *machine, struct error *err)
{
	AUTO_FREE struct binder *binder =
		must_calloc(1, sizeof(*binder) + request->tasks * sizeof(*binder->tasks));

	binder->request = *request;
	return binding_plan(binder->tasks, request, own, machine, err) < 0 ? NULL : TAKE(binder);
}

void binder_free(struct binder *binder)
{
	free(binder);
}

/* hwloc would make the same two calls, but it allocates, which a child of vfork must not. */
int binder_apply(const struct binder *binder, uint32_t local_id, struct error *err)
{
	const struct task_binding *task = &binder->tasks[local_id];
	int policy = binder->request.memory_type & MEM_BIND_PREFER ? MPOL_PREFERRED : MPOL_BIND;

	if (CPU_COUNT(&task->cpus) && sched_setaffinity(0, sizeof(task->cpus), &task->cpus) < 0)
		return error_errno(err, "cannot bind to the CPUs %s", mask_text(&task->cpus).text);
	if (CPU_COUNT(&task->memory_nodes) &&
	    syscall(SYS_set_mempolicy, policy, &task->memory_nodes, CPU_SETSIZE) < 0)
		return error_errno(err, "cannot bind to the NUMA nodes %s",
				   mask_text(&task->memory_nodes).text);
	return 0;
}

static void report(const char *opening, const char *label, const char *task, const cpu_set_t *mask)
{
	dprintf(STDERR_FILENO, "%s%s - %s: mask %s%s\n", opening, label, task, mask_text(mask).text,
		CPU_COUNT(mask) ? " set" : "");
}

void binder_report(const struct binder *binder, const char *node, uint32_t local_id, uint32_t rank)
{
	uint32_t cpu_type = binder->request.cpu_type, memory_type = binder->request.memory_type;
	AUTO_FREE char *task =
		MUST(text_format("%s, task %2u %2u [%d]", node, rank, local_id, getpid()));

	if (cpu_type & CPU_BIND_VERBOSE)
		report("cpu-bind=", method_of(cpu_methods, cpu_type)->label, task,
		       &binder->tasks[local_id].cpus);
	if (memory_type & MEM_BIND_VERBOSE)
		report(memory_type & MEM_BIND_PREFER ? "mem-bind PREFER " : "mem-bind=",
		       method_of(memory_methods, memory_type)->label, task,
		       &binder->tasks[local_id].memory_nodes);
}

static void put_method(struct buffer *block, const char *prefix, bool verbose, const char *word,
		       const char *list)
{
	buffer_printf(block, "%s_VERBOSE=%s%c%s_TYPE=%s%c%s_LIST=%s%c", prefix,
		      verbose ? "verbose" : "quiet", '\0', prefix, word, '\0', prefix,
		      list && strlen(list) < LONGEST_MASK_LIST ? list : "", '\0');
}

void binder_put_variables(const struct binder *binder, struct buffer *block)
{
	const struct binding_request *request = &binder->request;
	uint32_t cpu_type = request->cpu_type, memory_type = request->memory_type;
	SCOPED(buffer) masks = { 0 };

	for (uint32_t i = 0; !(cpu_type & CPU_BIND_T_MASK) && i < request->tasks; i++)
		buffer_printf(&masks, "%s%s", i ? "," : "", mask_text(&binder->tasks[i].cpus).text);
	put_method(block, "SLURM_CPU_BIND", cpu_type & CPU_BIND_VERBOSE,
		   method_of(cpu_methods, cpu_type)->word, masks.data ?: request->cpu_list);
	if (memory_type)
		put_method(block, "SLURM_MEM_BIND", memory_type & MEM_BIND_VERBOSE,
			   method_of(memory_methods, memory_type)->word, request->memory_list);
	if (memory_type & MEM_BIND_PREFER)
		job_env_put_text(block, "SLURM_MEM_BIND_PREFER", "prefer");
}
