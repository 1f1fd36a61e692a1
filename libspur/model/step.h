/* A step: tasks that run together on some of what a job holds. */
#pragma once
#include "model/job_spec.h"
#include "model/run.h"
#include "model/usage.h"

/* What a step asks for. A member with a namesake in job_desc_msg_t has its meaning and NO_VAL. */
struct step_needs {
	uint32_t flags; /* SSF_WHOLE, SSF_OVERLAP_FORCE, SSF_OVERCOMMIT and so on */
	uint32_t min_nodes, max_nodes, num_tasks, task_dist;
	uint16_t cpus_per_task, ntasks_per_node, plane_size, threads_per_core;
	uint32_t relative; /* how many of the job's first nodes to pass over */
	char *req_nodes, *exc_nodes;
	uint64_t pn_min_memory;
	char *tres_per_job, *tres_per_node, *tres_per_task;
	uint32_t time_limit;
};
DECLARE_RECORD(step_needs);

/* What a step has on one node. */
struct step_part {
	uint32_t share;	      /* an index into the run's shares */
	struct numbers ranks; /* of its tasks, rising */
	uint32_t cpus;
	char *cpu_ids;		  /* as in a share; NULL unless the cluster places tasks */
	uint64_t memory_mb;	  /* set aside for it; 0 if it shares all of the job's */
	VEC(struct grant) grants; /* the same for devices */
	bool ended;
};
DECLARE_RECORD(step_part);

struct step {
	uint32_t job_id, id;
	uint64_t token; /* the request's, by which a repeated one is recognised */
	char *name, *submit_line, *work_dir;
	char *launcher_host;
	uint32_t launcher_pid;
	bool ends_job; /* the job was made for it, and takes its status */
	struct step_needs *needs;

	/* The controller sets the rest. */
	char *nodes; /* a host list, in the order of the parts */
	VEC(struct step_part) parts;
	time_t start_time;
	time_t run_used_s; /* how long the job had run by then */
	uint32_t status;   /* the worst of its tasks', as wait(2) gives it */
	uint32_t cause;	   /* why it was stopped, as in an order; or 0 */
	struct usage *usage;
};
DECLARE_RECORD(step);

uint32_t step_tasks(const struct step *step);
uint32_t step_cpus(const struct step *step);

/* Whether it keeps other steps from what it has, and waits for what they have. */
bool step_is_exclusive(const struct step_needs *needs);

/* Whether it names devices, or says "none". If not, it sees all of the job's. */
bool step_names_devices(const struct step_needs *needs);

/* The step's own limit, or else its job's; 0 for none. */
uint16_t step_threads_per_core(const struct step_needs *needs, const struct job_needs *of_job);

/* Whether a step that came from a store or a socket fits the run, with each rank in one part. */
bool step_is_valid(const struct step *step, const struct run *run);

/* The worse of two statuses from wait(2): SPUR_STATUS_OOM, a signal, or the higher code. */
uint32_t status_worse(uint32_t a, uint32_t b);
