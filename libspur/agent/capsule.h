/*
 * A capsule: the container that a script or a step runs in. This is all that the launch code knows
 * of containers. Without one the capsule is NULL, and every function takes that and does nothing.
 *
 * A *keeper* makes the container and holds its namespaces. It is one of the job's processes, with
 * its user's rights and no more, so whatever ends the job ends the container, and the kernel takes
 * its mounts away. The supervisor never waits for it: each process does, in capsule_enter.
 */
#pragma once
#include "agent/spawn.h"
#include "agent/supervisor.h"

struct capsule;

/*
 * Whether the run holds a container on each of its nodes, for its script and its steps. That of a
 * job which srun made for one step is held by the step.
 */
bool launch_has_capsule(const struct launch *launch);

/* Each borrows all that it is given. Any failure is kept for capsule_enter to tell. */
struct capsule *capsule_for_run(const struct site *site, const struct spool_entry *entry,
				const struct launch *launch);
struct capsule *capsule_for_step(const struct site *site, const struct spool_entry *entry,
				 const struct permit *permit, const struct task_spec *spec);

/* Returns whether it has started a keeper, which it does once, unless the container is another's.
 */
bool capsule_start(struct capsule *capsule, const struct credentials *who, const struct cell *cell);

/* Lets the keeper go once the processes that have entered have ended. So does SIGTERM. */
void capsule_dismiss(const struct capsule *capsule);

/* Kills every descendant that is left, and removes what a keeper that was killed had half made. */
void capsule_close(struct capsule *capsule);

/* The rising numbers of the GPUs that are inside, or NULL. */
const struct numbers *capsule_gpus(const struct capsule *capsule);

/*
 * For a process that is the user's, and is about to run the plan's program. It moves inside, and
 * changes its environment and the plan to suit.
 */
int capsule_enter(const struct capsule *capsule, struct spawn_plan *plan, struct error *err);
