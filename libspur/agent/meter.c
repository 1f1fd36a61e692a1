#include "agent/meter.h"

#include "agent/processes.h"

void meter_start(struct meter *meter, uint32_t share)
{
	meter->before = reaped_measure();
	meter->share = share;
}

void meter_clear(struct meter *meter)
{
	vec_release(&meter->tasks);
}

void meter_add_task(struct meter *meter, pid_t pid, uint32_t rank)
{
	VEC_MUST_ADD(&meter->tasks, (struct metered_task){ pid, .rank = rank });
}

static struct metered_task *task_of(const struct meter *meter, pid_t child)
{
	VEC_FOREACH (task, &meter->tasks)
		if (task->pid == child)
			return task;
	return meter->tasks.items;
}

void meter_note_exit(struct meter *meter, pid_t pid, uint64_t peak_kb)
{
	struct metered_task *task = task_of(meter, pid);

	if (!task)
		return;
	task->peak_kb = MAX(task->peak_kb, peak_kb);
	if (task->pid == pid)
		task->pid = 0;
}

struct usage meter_read(const struct meter *meter)
{
	if (meter->tasks.count == 0)
		return (struct usage){ 0 };

	struct usage usage = reaped_measure();

	usage.user_us -= meter->before.user_us;
	usage.system_us -= meter->before.system_us;
	usage.read_bytes -= MIN(usage.read_bytes, meter->before.read_bytes);
	usage.written_bytes -= MIN(usage.written_bytes, meter->before.written_bytes);
	VEC_FOREACH (task, &meter->tasks)
		usage_add(&usage, &(struct usage){ .peak_kb = task->peak_kb,
						   .peak_sum_kb = task->peak_kb,
						   .peak_task = task->rank,
						   .peak_share = meter->share,
						   .tasks = 1 });
	return usage;
}

struct usage meter_sample(struct meter *meter)
{
	AUTO_FREE uint64_t *resident_kb = MUST_NEW_ARRAY(uint64_t, meter->tasks.count);
	SCOPED(numbers) children = children_list();
	struct usage living = { 0 };

	if (meter->tasks.count == 0)
		return living;
	VEC_FOREACH (child, &children) {
		struct metered_task *task = task_of(meter, (pid_t)*child);
		uint64_t *sum_kb = &resident_kb[task - meter->tasks.items];
		struct usage family = family_measure((pid_t)*child);

		*sum_kb += TAKE(family.peak_kb);
		task->peak_kb = MAX(task->peak_kb, *sum_kb);
		usage_add(&living, &family);
	}

	struct usage usage = meter_read(meter);

	usage_add(&usage, &living);
	return usage;
}
