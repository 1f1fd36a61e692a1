/* The core's side of a select plugin's offer: see spur_plugin.h. */
#pragma once
#include "controller/fit.h"

struct spur_node {
	struct host *host;
	uint32_t room, gpu_room, idle_cpus;
	bool taken;
	uint32_t tasks, job_gpus; /* its part of the job, once the choice is made */
};

struct spur_offer {
	const struct trial *trial;
	const struct bitmap *hosts;
	/* Nodes are measured only as a plugin asks for them. The job's own choices come first. */
	struct spur_node *nodes;
	uint32_t node_count, insisted_count, next_by_weight;
	uint32_t least_room;
	struct bitmap *insisted;
	struct spur_node idle_node; /* the last that was measured */
	uint32_t idle_kind_end;

	uint32_t taken_count;
	uint64_t taken_room, taken_gpu_room;
};

/* `nodes` is scratch space for every node of the cluster. */
struct spur_offer offer_open(const struct trial *trial, const struct bitmap *hosts,
			     struct spur_node *nodes);
void offer_close(struct spur_offer *offer);

/* Takes a node before any is offered, for good. False if the job does not fit on it. */
bool offer_insist(struct spur_offer *offer, uint32_t host_index);

/* Measures a node. False if none of the job fits on it. */
bool node_measure(struct spur_node *node, const struct trial *trial, struct host *host);
