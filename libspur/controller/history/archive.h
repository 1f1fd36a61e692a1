/*
 * Hands what has ended to the accounting plugin, in the batch that ends it. Until then a job or a
 * step is its own history, so a submission and a start cost nothing here.
 */
#pragma once
#include "controller/cluster.h"
#include "model/history.h"
#include "store/store.h"

/* Each of these does nothing if history is off. */

/* Call when a cluster is made: what its forerunner put may not have been committed. */
void archive_reset(struct cluster *cluster);

/* Call when the last node has let go of a run, or a job has ended without one. */
void archive_run(struct cluster *cluster, const struct job *job);
void archive_step(struct cluster *cluster, const struct job *job, const struct step *step);

/* If it can, the next two replace a run: from its job, which has ended, or from what was read. */
bool archive_can_amend(const struct cluster *cluster);
void archive_amend_job(struct cluster *cluster, const struct job *job);
void archive_amend_run(struct cluster *cluster, const struct spur_stored_run *stored,
		       const struct past_run *run, const struct terms *terms);

/* Fills an empty batch. Returns 1 if there is more to purge, 0 or -1. Any thread may. */
int archive_purge(const struct plugin *plugin, struct store *store, time_t before,
		  struct batch *batch, struct error *err);

/* For the result of a plugin's function that read the snapshot: that result, or -1. */
int archive_check(struct snapshot *snapshot, int status, struct error *err);
