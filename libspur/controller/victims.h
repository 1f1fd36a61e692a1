/* Which running jobs would have to give way to a waiting one. The cluster is left as it was. */
#pragma once
#include "controller/jobs.h"
#include "controller/placement.h"

struct victim {
	struct job *job;
	struct spur_preemption terms; /* with SPUR_PREEMPT_OFF, it is on its way out already */
	bool is_reclaimed; /* as a borrower, or of a QOS that lends itself to idle-fill */
	uint32_t priority;
	time_t lost_s; /* how much it would lose, where that decides the order */
	bool is_lifted;
};

struct eviction {
	VEC(struct victim) victims;
	struct placement placement; /* where the job fits once they have gone */
	time_t retry_time;	    /* when a job that is exempt now will not be, or FOREVER */
	uint32_t work;		    /* how many running jobs were looked at */
};

/* Among these nodes, finds as few victims as will do, and the least valuable. */
bool eviction_find(struct eviction *eviction, struct cluster *cluster, const struct job *job,
		   const struct bitmap *hosts, bool as_borrower);
void eviction_clear(struct eviction *eviction);

/* Whether preemption has suspended it, and will resume it. */
bool job_is_paused(const struct job *job);
/* Whether its nodes will be free of it with no more being done. */
bool job_is_leaving(const struct job *job);
