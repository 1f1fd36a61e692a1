/* Priorities: the standings that they come from, which are never stale, and the plugin's answer. */
#pragma once
#include "controller/cluster.h"
#include "model/standings.h"

/* As of `now`, and borrowed until that or the policy changes. Usage moves only with the clock. */
struct standings *cluster_standings(struct cluster *cluster);
/* The same with shares, which the first has only if the priority plugin weighs them. */
struct standings *cluster_shares(struct cluster *cluster);

/* Only the loop may call these two. The second accepts NULL. */
struct standings *standings_retain(struct standings *standings);
void standings_release(struct standings *standings);

/* Any thread may call this one. A held job has 0. */
uint32_t standings_priority(const struct standings *standings, const struct plugin *priority,
			    const struct job *job);

static inline uint32_t job_priority(struct cluster *cluster, const struct job *job)
{
	return standings_priority(cluster_standings(cluster), cluster->plugins.priority, job);
}

/* Whether its fair share is below what its QOS asks of a job that is to start. */
bool is_under_usage_threshold(struct cluster *cluster, const struct job *job);

/* Whether backfill keeps room for it: not with NoReserve, nor below MinPrioThresh. */
bool job_reserves(struct cluster *cluster, const struct job *job);

/* Whether the order of waiting jobs can change with time alone. */
bool ranking_drifts(const struct cluster *cluster);
