/*
 * Containment: the cgroups and the binding that a node gives the processes of a script or a step.
 * With none configured, both structs are NULL, and every function takes that and does nothing.
 */
#pragma once
#include "agent/supervisor.h"

/* What an agent finds out once, for all its supervisors. */
struct containment;

/* It borrows the site, so make another whenever that changes. */
struct containment *containment_new(const struct site *site);
void containment_free(struct containment *containment);

/* Why no job can be contained as the configuration asks, or NULL. */
const char *containment_problem(const struct containment *containment);

/* Kills whatever is in the cgroups that a dead supervisor made for an entry, and removes them. */
void containment_evict(const struct containment *containment, const struct spool_entry *entry);

/* Lists the files and the GPUs' numbers that a job has on the node, or else a step's part of it. */
void devices_list_held(const struct node *node, const struct share *share,
		       const struct step_part *part, struct strings *files, struct numbers *gpus);

/* What holds the processes of one entry of the spool. */
struct cell;

/* The cell is to be closed even after a failure. */
int cell_open_for_script(struct cell **cell, const struct site *site,
			 const struct spool_entry *entry, const struct launch *launch,
			 struct error *err);
int cell_open_for_step(struct cell **cell, const struct site *site, const struct spool_entry *entry,
		       const struct permit *permit, const struct task_spec *spec,
		       struct error *err);

/* Kills any process that is left in it, and removes its cgroups. */
void cell_close(struct cell *cell);

/* For a new process that still has the agent's privileges. It allocates nothing. */
int cell_enter(const struct cell *cell, uint32_t local_id, struct error *err);
/* The same for a process that serves the tasks, and is bound to none's CPUs. */
int cell_join(const struct cell *cell, struct error *err);

/* Tells a task's error stream how it is bound, if its user asked to hear. */
void cell_report_binding(const struct cell *cell, uint32_t local_id, uint32_t rank);
/* Appends SLURM_CPU_BIND_TYPE and its kin to a block of variables. */
void cell_put_variables(const struct cell *cell, struct buffer *block);

/* The rising numbers of the GPUs whose files it may open, or NULL if it may open them all. */
const struct numbers *cell_gpus(const struct cell *cell);

/* Returns whether a cgroup did it, which takes the place of SIGSTOP. */
bool cell_freeze(struct cell *cell);
void cell_thaw(struct cell *cell);

/* How many of its processes the kernel has killed for want of memory. */
uint64_t cell_oom_kills(const struct cell *cell);
