#include "model/step_room.h"

#include <strings.h>

#include "base/text.h"

static int read_devices(struct tres_list *list, const char *text, struct error *err)
{
	if (text_is_empty(text) || strcasecmp(text, "none") == 0)
		return 0;
	return tres_list_parse(list, text, err) < 0 ? error_recode(err, ESLURM_INVALID_GRES) : 0;
}

int step_demand_read(struct step_demand *demand, const struct step_needs *needs, struct error *err)
{
	uint64_t memory_mb = GIVEN_OR(needs->pn_min_memory, 0);

	demand->needs = needs;
	demand->cpus_per_task = GIVEN_OR(needs->cpus_per_task, 1U);
	if (!(memory_mb & MEM_PER_CPU))
		demand->memory_per_node_mb = memory_mb;
	else if (__builtin_mul_overflow(memory_mb & ~MEM_PER_CPU, demand->cpus_per_task,
					&demand->memory_per_task_mb))
		return error_code(err, ESLURM_INVALID_TASK_MEMORY);
	if (read_devices(&demand->per_step, needs->tres_per_job, err) < 0 ||
	    read_devices(&demand->per_node, needs->tres_per_node, err) < 0)
		return -1;
	return read_devices(&demand->per_task, needs->tres_per_task, err);
}

void step_demand_clear(struct step_demand *demand)
{
	tres_list_clear(&demand->per_step);
	tres_list_clear(&demand->per_node);
	tres_list_clear(&demand->per_task);
}

struct step_room step_room_of(const struct share *share)
{
	struct step_room room = { share, share->cpus, .memory_mb = share->memory_mb,
				  .devices = MUST_NEW_ARRAY(uint64_t, share->grants.count) };

	for (uint32_t i = 0; i < share->grants.count; i++)
		room.devices[i] = share->grants.items[i].count;
	return room;
}

void step_room_clear(struct step_room *room)
{
	free(TAKE(room->devices));
}

static uint64_t held_by(const struct step_part *part, const struct grant *device)
{
	uint64_t count = 0;

	VEC_FOREACH (grant, &part->grants)
		if (grant->slot == device->slot)
			count += grant->count;
	return count;
}

void step_room_subtract(struct step_room *room, const struct step_part *part)
{
	room->cpus -= MIN(room->cpus, part->cpus);
	room->cpus_taken += part->cpus;
	room->memory_mb -= MIN(room->memory_mb, part->memory_mb);
	for (uint32_t i = 0; i < room->share->grants.count; i++)
		room->devices[i] -=
			MIN(room->devices[i], held_by(part, &room->share->grants.items[i]));
}

uint32_t step_room_memory_tasks(const struct step_room *room, const struct step_demand *demand)
{
	/* A job holds no memory where the selection plugin counts none. */
	if (room->share->memory_mb == 0)
		return UINT32_MAX;
	if (demand->memory_per_task_mb)
		return MIN(room->memory_mb / demand->memory_per_task_mb, UINT32_MAX);
	return room->memory_mb >= demand->memory_per_node_mb ? UINT32_MAX : 0;
}

static bool serves(const struct grant *grant, const struct tres *wanted)
{
	return text_equal(grant->name, wanted->name) &&
	       (!wanted->type || text_equal(grant->type, wanted->type));
}

static uint64_t spare(const struct step_room *room, const struct tres *wanted)
{
	uint64_t count = 0;

	for (uint32_t i = 0; i < room->share->grants.count; i++)
		if (serves(&room->share->grants.items[i], wanted))
			count += room->devices[i];
	return count;
}

uint32_t step_room_device_tasks(const struct step_room *room, const struct step_demand *demand)
{
	uint64_t tasks = UINT32_MAX;

	VEC_FOREACH (wanted, &demand->per_step.all)
		if (wanted->count && spare(room, wanted) == 0)
			return 0;
	VEC_FOREACH (wanted, &demand->per_node.all)
		if (spare(room, wanted) < wanted->count)
			return 0;
	VEC_FOREACH (wanted, &demand->per_task.all)
		if (wanted->count)
			tasks = MIN(tasks, spare(room, wanted) / wanted->count);
	return tasks;
}

static uint64_t count_held(const struct step_part *part, const struct tres *wanted)
{
	uint64_t count = 0;

	VEC_FOREACH (grant, &part->grants)
		if (serves(grant, wanted))
			count += grant->count;
	return count;
}

/* Adds devices until the part has `goal` of that kind, or the room has no more. Returns how many.
 */
static uint64_t top_up(struct step_part *part, const struct step_room *room,
		       const struct tres *wanted, uint64_t goal)
{
	uint64_t lack = goal - MIN(goal, count_held(part, wanted)), added = 0;

	for (uint32_t i = 0; i < room->share->grants.count && added < lack; i++) {
		const struct grant *device = &room->share->grants.items[i];
		uint64_t count = MIN(room->devices[i] - held_by(part, device), lack - added);

		if (count == 0 || !serves(device, wanted))
			continue;
		VEC_MUST_ADD(&part->grants,
			     (struct grant){ device->slot, count, must_strdup(device->name),
					     must_strdup(device->type), device->index });
		added += count;
	}
	return added;
}

static void furnish(struct step_part *part, const struct step_room *room,
		    const struct step_demand *demand)
{
	uint64_t tasks = part->ranks.count;
	bool whole = demand->needs->flags & (SSF_WHOLE | SSF_EXT_LAUNCHER);

	part->cpus = whole ? room->cpus : MIN(room->cpus, tasks * demand->cpus_per_task);
	part->memory_mb = demand->memory_per_node_mb ?: demand->memory_per_task_mb * tasks;
	VEC_FOREACH (wanted, &demand->per_task.all)
		top_up(part, room, wanted, wanted->count * tasks);
	VEC_FOREACH (wanted, &demand->per_node.all)
		top_up(part, room, wanted, wanted->count);
}

/* Evenly, as far as each node's devices go. Returns whether there were enough. */
static bool spread(const struct step_room *const *rooms, struct step *step,
		   const struct tres *wanted)
{
	uint64_t lack = wanted->count;

	VEC_FOREACH (part, &step->parts)
		lack -= MIN(lack, count_held(part, wanted));
	for (uint64_t before = 0; lack && lack != before && step->parts.count;) {
		uint64_t helping = MAX(lack / step->parts.count, 1);

		before = lack;
		for (uint32_t i = 0; i < step->parts.count; i++) {
			struct step_part *part = &step->parts.items[i];

			lack -= top_up(part, rooms[i], wanted,
				       count_held(part, wanted) + MIN(helping, lack));
		}
	}
	return lack == 0;
}

int step_rooms_furnish(const struct step_room *const *rooms, const struct step_demand *demand,
		       struct step *step, struct error *err)
{
	for (uint32_t i = 0; i < step->parts.count; i++)
		furnish(&step->parts.items[i], rooms[i], demand);
	VEC_FOREACH (wanted, &demand->per_step.all)
		if (!spread(rooms, step, wanted))
			return error_set(err, ESLURM_INVALID_GRES,
					 "the job has too few of %s on the step's nodes",
					 wanted->name);
	return 0;
}
