/*
 * The whole interface between Spur and a plugin. See spur_plugin(3).
 *
 * A plugin is a shared object, KIND_NAME.so in PluginDir, that links with -lslurm and exports
 * one symbol: `spur_plugin`. Handles, and the strings that they yield, last for one call.
 */
#ifndef SPUR_PLUGIN_H
#define SPUR_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only when an older plugin could no longer work. */
#define SPUR_PLUGIN_ABI 1

#define SPUR_EXPORT __attribute__((visibility("default")))

struct spur_plugin {
	uint32_t abi;
	const char *kind, *name; /* "select" and "cons_tres" for SelectType=select/cons_tres */
	const void *ops;	 /* the kind's table, which opens with its own size */
	/* Optional. `start` may set the state that each function gets, and returns 0 or an errno.
	 */
	int (*start)(void **state);
	void (*stop)(void *state);
};

extern SPUR_EXPORT const struct spur_plugin spur_plugin;

/* Jobs */

typedef struct spur_job spur_job_t;

uint32_t spur_job_id(const spur_job_t *job);
uint32_t spur_job_user_id(const spur_job_t *job);
time_t spur_job_submit_time(const spur_job_t *job);
int32_t spur_job_nice(const spur_job_t *job);
/* Its place in the order of arrival, from 1. It never wraps, and an array's tasks share one. */
uint64_t spur_job_order(const spur_job_t *job);
/* NULL if it has none. */
const char *spur_job_account(const spur_job_t *job);

/* Kind "priority" */

struct spur_priority_ops {
	size_t size;
	/*
	 * Higher runs first, and the least is 1. Of two jobs that ask for the same, the earlier
	 * always goes first. Called from several threads at once, so it must change nothing.
	 */
	uint32_t (*job_priority)(void *state, const spur_job_t *job, time_t now);
};

/* Kind "select" */

/* The nodes on which one job could be placed. The core works out what fits; a plugin chooses. */
typedef struct spur_offer spur_offer_t;
typedef struct spur_node spur_node_t;

/* Nodes that have room for the job, by rising weight and then by name. NULL past the last. */
const spur_node_t *spur_offer_node(spur_offer_t *offer, size_t index);

/* The room that each node would need if the job were dealt evenly over as many as it wants. */
uint32_t spur_offer_even_share(const spur_offer_t *offer);

/* Whether the site or the partition asks for the least loaded nodes (LLN). */
bool spur_offer_wants_idle(const spur_offer_t *offer);

/* Adds a node to the choice. False if it is in already, or the job can use no more. */
bool spur_offer_take(spur_offer_t *offer, const spur_node_t *node);

/* Whether the job could run on the choice so far, and whether more nodes would add nothing. */
bool spur_offer_suffices(const spur_offer_t *offer);
bool spur_offer_is_full(const spur_offer_t *offer);

/* Returns the choice to how it began: with only the nodes that the job insists on. */
void spur_offer_reset(spur_offer_t *offer);

const char *spur_node_name(const spur_node_t *node);
uint32_t spur_node_weight(const spur_node_t *node);
uint32_t spur_node_idle_cpus(const spur_node_t *node);
/* How many of the job's tasks fit on the node. */
uint32_t spur_node_room(const spur_node_t *node);
/* How many of the GPUs that the job counts as a whole (--gpus) fit on it; 0 if it has none. */
uint32_t spur_node_gpu_room(const spur_node_t *node);

struct spur_select_ops {
	size_t size;
	/* Takes nodes from the offer. If the choice does not suffice in the end, the job waits. */
	void (*choose)(void *state, const spur_job_t *job, spur_offer_t *offer);
	/* Every job gets its nodes to itself. */
	bool whole_nodes;
};

/* Kind "hardware" */

#define SPUR_MAX_GPUS 64

/* What this process may use of the machine. */
struct spur_hardware {
	uint32_t sockets, cores_per_socket, threads_per_core;
	uint64_t memory_mb;
	uint32_t gpu_count;
	struct spur_gpu {
		uint16_t pci_vendor;
		char device_file[62];
	} gpus[SPUR_MAX_GPUS];
};

struct spur_hardware_ops {
	size_t size;
	/* Fills a zeroed description. Returns 0 or an errno. */
	int (*probe)(void *state, struct spur_hardware *hardware);
};

#ifdef __cplusplus
}
#endif

#endif
