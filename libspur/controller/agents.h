/* What the nodes' agents report, and what becomes of jobs when a node fails. */
#pragma once
#include "controller/jobs.h"

/* Takes the node's word for which runs it has, and brings it and the jobs into line. */
void agent_arrive(struct cluster *cluster, struct host *host, uint64_t session,
		  const struct hello *hello);
/* SlurmdTimeout counts from when it was last heard, which was `silence_s` ago. */
void agent_depart(struct cluster *cluster, struct host *host, uint32_t silence_s);

/* A notice that an agent may send once it has arrived. */
struct report_route {
	const struct message *message;
	void (*hear)(struct cluster *cluster, struct host *host, const void *body);
};

/* NULL for one from a newer release, which is ignored. */
const struct report_route *report_route_find(uint16_t message_id);

/* Requeues or ends a job that has lost one of its nodes, unless it asked to go on without. */
void job_lose_share(struct cluster *cluster, struct job *job, uint32_t share, const char *detail);
void host_lose_jobs(struct cluster *cluster, struct host *host, const char *detail);
