/* A job's run on its nodes: what it holds of each, and what their agents are told. */
#pragma once
#include "controller/jobs.h"
#include "controller/placement.h"

/* Gives the job a run, and puts the placement's holds in force for it. */
void run_begin(struct cluster *cluster, struct job *job, struct placement *placement,
	       uint32_t priority);

/* Makes the holds what the run calls for: after loading, suspending or changing its limit. */
void run_renew_holds(struct cluster *cluster, struct job *job);
void run_drop_holds(struct cluster *cluster, struct job *job);

/* The place of a node among the run's shares, or -1. */
ssize_t run_find_share(const struct run *run, const char *node);

/* Frees one node of the job. Follow with job_settle. */
void run_release_share(struct cluster *cluster, struct job *job, uint32_t share);
bool run_is_released(const struct run *run);

static inline struct run_id run_id_of(const struct job *job)
{
	return (struct run_id){ job->id, job->restart_count };
}

/* NULL if that share has been released. */
struct host *run_host(const struct job *job, uint32_t share);

/* A launch for one share, without its script. The caller owns the result. */
struct launch *run_describe(const struct cluster *cluster, const struct job *job, uint32_t share);

/* The node's agent must be connected. */
void run_launch(struct cluster *cluster, struct job *job, uint32_t share);

/* To each connected node that has not let go. The others catch up when they say hello. */
void run_order(struct cluster *cluster, const struct job *job, struct order order);

/* For a job that is ending or being requeued. */
struct order run_stop_order(const struct job *job);
/* For one that has asked for a signal before its end. */
struct order run_warning_order(const struct job *job);
