/* Lists of countable resources, as jobs ask for them: "gres/gpu:a100:2,gres/shard" or "matlab:3".
 */
#pragma once
#include "base/record.h"
#include "model/job_spec.h"
#include "model/run.h"

struct tres {
	char *name, *type; /* "gpu" and "a100", without "gres/"; the type may be NULL */
	uint64_t count;
};
DECLARE_RECORD(tres);

struct tres_list {
	VEC(struct tres) all;
};
DECLARE_RECORD(tres_list);

/*
 * Appends items of the form [gres/]NAME[:TYPE][:COUNT] or [gres/]NAME[:TYPE]=COUNT. A count is 1
 * unless given, and may end in K, M, G or T. Items that are alike add up. Failure is EINVAL.
 */
int tres_list_parse(struct tres_list *list, const char *text, struct error *err);

/* Adds to the item of that name and type. -1 if out of memory. */
int tres_list_add(struct tres_list *list, const char *name, const char *type, uint64_t count);

/* The sum over every type. */
uint64_t tres_list_count(const struct tres_list *list, const char *name);

/* Adds the generic resources of a job with that many nodes and tasks. */
void tres_list_add_requested(struct tres_list *total, const struct job_needs *needs, uint32_t nodes,
			     uint32_t tasks);

/* The size of a job, as far as its own words fix it. */
struct job_size {
	uint32_t nodes, tasks, cpus, cpus_per_task;
	uint64_t gpus, memory_mb;
};

/* For a job that is expected to take that many nodes. */
struct job_size job_size_of(const struct job_needs *needs, uint32_t nodes);

/* Appends ReqTRES: "cpu=4,mem=3G,node=1,billing=4,gres/gpu=2". */
void tres_put_requested(struct buffer *out, const struct job_needs *needs, uint32_t nodes,
			uint32_t billing);

/* Appends ",gres/gpu=2" for each name, with its types summed. */
void tres_put_gres(struct buffer *out, const struct tres_list *list);
