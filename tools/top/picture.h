/* What `spur top` knows of the cluster. Events name the jobs to fetch again; the rest are kept. */
#pragma once
#include <slurm/spur.h>

#include "base/vec.h"

/* A job, a task, or the tasks of an array that wait together. */
struct job_line {
	uint32_t id, family; /* the second is its array's id, or its own */
	uint32_t state, user_id, cpus;
	time_t zero_time; /* when a job that runs would have started, had it never been suspended */
	time_t used_s;	  /* of any other */
	char *label, *name, *partition;
	char *where; /* its nodes, or the reason that it waits */
};

struct use {
	uint64_t used, total;
};

struct node_line {
	char *name;
	uint32_t state;
	struct use cpus;
};

/* All zero is empty, and wants loading. */
struct picture {
	char *cluster;
	uint32_t running, pending; /* jobs and tasks, whoever's they are */
	struct use cpus, memory_mb, gpus;
	VEC(struct node_line) nodes;
	VEC(struct job_line) jobs; /* those that hold nodes first, and then by id */

	bool is_loaded;
	struct numbers stale; /* families */
	char *trouble;	      /* why the latest refresh failed, or NULL */
};

/* Notes what the next refresh must fetch. */
void picture_hear(struct picture *picture, const spur_event_t *event);
void picture_doubt(struct picture *picture, uint32_t family);

/* A failure leaves the picture as it was, and sets `trouble`. */
void picture_refresh(struct picture *picture);

void picture_clear(struct picture *picture);
