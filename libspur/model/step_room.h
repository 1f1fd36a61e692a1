/* The CPUs, memory and devices of a job's node, as steps take them. It uses base/must.h. */
#pragma once
#include "model/step.h"
#include "model/tres.h"

/* A step's needs, read. */
struct step_demand {
	const struct step_needs *needs;
	uint32_t cpus_per_task;
	uint64_t memory_per_node_mb, memory_per_task_mb;
	struct tres_list per_step, per_node, per_task;
};

/* Fills an empty demand, which borrows the needs. */
int step_demand_read(struct step_demand *demand, const struct step_needs *needs, struct error *err);
void step_demand_clear(struct step_demand *demand);

/* What steps have left of a share. */
struct step_room {
	const struct share *share;
	uint32_t cpus, cpus_taken;
	uint64_t memory_mb;
	uint64_t *devices; /* a count for each of the share's grants */
};

struct step_room step_room_of(const struct share *share);
void step_room_clear(struct step_room *room);
void step_room_subtract(struct step_room *room, const struct step_part *part);

/* How many tasks it has the memory for, and the devices for. */
uint32_t step_room_memory_tasks(const struct step_room *room, const struct step_demand *demand);
uint32_t step_room_device_tasks(const struct step_room *room, const struct step_demand *demand);

/* Gives the parts of a step, which have their ranks, the rest. There is a room for each part. */
int step_rooms_furnish(const struct step_room *const *rooms, const struct step_demand *demand,
		       struct step *step, struct error *err);
