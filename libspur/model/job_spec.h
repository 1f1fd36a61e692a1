/*
 * What a job was submitted with, in two records that never change once they are shared. Jobs
 * that are alike point to the same ones, in memory, in the store and on the wire.
 *
 * A member that has a namesake in job_desc_msg_t has its meaning, its type and its NO_VAL.
 */
#pragma once
#include <slurm/slurm.h>

#include "base/record.h"
#include "model/container.h"

/* All that the scheduler reads. Jobs with equal needs wait in one line. */
struct job_needs {
	uint32_t user_id, group_id;
	char *account, *qos, *partition, *reservation;
	uint32_t time_limit, time_min;
	uint32_t nice;
	uint32_t priority; /* set by hand, in place of the priority plugin's */
	uint64_t bitflags;

	char *req_nodes, *exc_nodes, *features, *prefer;
	uint32_t min_nodes, max_nodes, num_tasks, min_cpus, task_dist;
	uint16_t cpus_per_task, pn_min_cpus, plane_size;
	uint16_t ntasks_per_node, ntasks_per_socket, ntasks_per_core, ntasks_per_tres;
	uint16_t sockets_per_node, cores_per_socket, threads_per_core;
	uint16_t shared, contiguous;
	uint8_t overcommit;
	uint64_t pn_min_memory;
	uint32_t pn_min_tmp_disk;

	char *licenses;
	char *tres_per_job, *tres_per_node, *tres_per_socket, *tres_per_task;
	char *cpus_per_tres, *mem_per_tres;
};
DECLARE_RECORD(job_needs);

/* How to run the job, and what its owner noted on it. */
struct job_details {
	char *work_dir, *std_in, *std_out, *std_err;
	uint8_t open_mode;
	struct strings argv; /* the script's path, then its arguments */
	char *comment, *admin_comment, *extra, *wckey, *submit_line, *alloc_node;
	uint32_t alloc_sid;
	char *mail_user;
	uint16_t mail_type;
	uint16_t warn_signal, warn_time, warn_flags;
	uint16_t requeue, kill_on_node_fail;
	struct strings spank_env;    /* spank_job_env: each is "SPANK_NAME=VALUE" */
	struct container *container; /* or NULL */

	/* The controller sets the rest. */
	struct digest script; /* unset for an allocation without one */
	struct digest environment;
	char *first_command;
	uint32_t array_count, array_min, array_max, array_step;
	uint32_t array_throttle; /* the N of %N; 0 or unset for none */
};
DECLARE_RECORD(job_details);

static inline bool job_details_are_batch(const struct job_details *details)
{
	return digest_is_set(&details->script);
}

/* Reads an optional member of job_needs, for which 0 too means "not given". */
#define GIVEN(value) ((value) != 0 && (value) < (__typeof__(value))-2)
#define GIVEN_OR(value, otherwise) (GIVEN(value) ? (value) : (otherwise))
