/*
 * A node, as slurm.conf describes it, as an update changes it and as a listing shows it.
 * A member that has a namesake in node_info_t has its meaning and its type.
 */
#pragma once
#include <slurm/slurm.h>

#include "base/record.h"

/* The variables that tell a job which GPUs are its own: gres.conf's Flags. */
enum device_environment {
	DEVICE_ENV_NVIDIA = 1 << 0, /* CUDA_VISIBLE_DEVICES */
	DEVICE_ENV_AMD = 1 << 1,    /* ROCR_VISIBLE_DEVICES */
	DEVICE_ENV_INTEL = 1 << 2,  /* ZE_AFFINITY_MASK */
	DEVICE_ENV_OPENCL = 1 << 3, /* GPU_DEVICE_ORDINAL */
};

/* A generic resource: one GPU, the shards of one GPU, or a count of something with no file. */
struct device {
	char *name, *type; /* "gpu" and "a100"; the type may be NULL */
	uint64_t count;
	char *file;
	uint32_t index;	     /* a GPU's number, also on its shards; NO_VAL for a mere count */
	uint32_t gpu_slot;   /* for shards, the place of their GPU in the node's devices */
	uint8_t environment; /* enum device_environment */
	bool unlimited;	     /* no_consume: jobs need it, but do not use it up */
};
DECLARE_RECORD(device);

struct node {
	char *name, *node_hostname, *node_addr;
	uint16_t port;
	uint16_t cpus, boards, sockets, cores, threads; /* sockets in all; cores on each */
	uint16_t core_spec_cnt;
	uint64_t real_memory, mem_spec_limit;
	uint32_t tmp_disk, weight;
	char *features, *features_act, *gres;
	VEC(struct device) devices; /* those of one name and type lie together, by rising index */

	uint32_t node_state;
	char *reason, *comment, *extra;
	uint32_t reason_uid;
	time_t reason_time, resume_after;

	/* What its agent reports. */
	char *arch, *os, *version;
	time_t boot_time, slurmd_start_time;
	uint32_t cpu_load;
	uint64_t free_mem;

	/* Only in a listing. */
	uint16_t alloc_cpus, cpus_efctv;
	uint64_t alloc_memory;
	char *tres_fmt_str, *alloc_tres_fmt_str, *gres_used, *partitions, *resv_name;
	time_t last_busy;
};
DECLARE_RECORD(node);
