/* What every part of the interface uses: special values, limits, identifiers and setup. */
#ifndef SLURM_API_COMMON_H
#define SLURM_API_COMMON_H

#include <inttypes.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <time.h>

#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A uint64_t constant with only bit n set. */
#define SLURM_BIT(n) (UINT64_C(1) << (n))

/* "No limit", for each width of integer. */
#define INFINITE8  0xff
#define INFINITE16 0xffff
#define INFINITE   0xffffffff
#define INFINITE64 0xffffffffffffffff

/* "Not set": a request takes the default, and an update leaves the value alone. */
#define NO_VAL8  0x00fe
#define NO_VAL16 0xfffe
#define NO_VAL   0xfffffffe
#define NO_VAL64 0xfffffffffffffffe

/* The count of a resource that jobs may ask for but do not use up. */
#define NO_CONSUME_VAL64 0xfffffffffffffffd

/* The top of the range of ordinary values. Those above are kept for special meanings. */
#define MAX_VAL8  0x00f0
#define MAX_VAL16 0xfff0
#define MAX_VAL   0xfffffff0
#define MAX_VAL64 0xfffffffffffffff0

/* Fixed limits. */
#define MAX_TASKS_PER_NODE     512
#define MAX_JOB_ID             0x03ffffff /* Within one cluster */
#define MAX_FED_JOB_ID         0xfffffffd /* With the cluster's number in the top bits */
#define MAX_HET_JOB_COMPONENTS 128
#define MAX_FED_CLUSTERS       63
#define MAX_JOB_SIZE_BITMAP    16384
#define MAX_SLURM_NODES        65536

/* The longest host name, where the system's headers have not said. */
#ifndef HOST_NAME_MAX
#define HOST_NAME_MAX 64
#endif

/* Set in a memory size that is for each CPU rather than for each node. */
#define MEM_PER_CPU SLURM_BIT(63)

/* The show_flags of the calls that load records. */
#define SHOW_ALL        SLURM_BIT(0) /* Hidden partitions too */
#define SHOW_DETAIL     SLURM_BIT(1) /* Each job's resources by node */
#define SHOW_MIXED      SLURM_BIT(3) /* Report partly used nodes as MIXED */
#define SHOW_LOCAL      SLURM_BIT(4) /* Only this cluster of a federation */
#define SHOW_SIBLING    SLURM_BIT(5) /* A federated job's siblings too */
#define SHOW_FEDERATION SLURM_BIT(6) /* Every cluster of a federation */
#define SHOW_FUTURE     SLURM_BIT(7) /* Nodes in the FUTURE state too */

/* Step ids above the ordinary range name special steps. */
#define SLURM_MAX_NORMAL_STEP_ID 0xfffffff0
#define SLURM_PENDING_STEP       0xfffffffd /* Waiting for resources */
#define SLURM_EXTERN_CONT        0xfffffffc /* Holds processes adopted into the job */
#define SLURM_BATCH_SCRIPT       0xfffffffb /* Runs the batch script */
#define SLURM_INTERACTIVE_STEP   0xfffffffa /* Runs salloc's shell */

/* A job identifier that, unlike a job id, is not reused. 0 means none. */
typedef uint64_t sluid_t;

/* An IPv4 or IPv6 address with its port. */
typedef struct sockaddr_storage slurm_addr_t;

/* A bitmap, always handled as an opaque bitstr_t *, and the position of a bit in one. */
typedef int64_t bitstr_t;
typedef bitstr_t bitoff_t;

/* A cluster. slurmdb.h has the members. */
typedef struct slurmdb_cluster_rec slurmdb_cluster_rec_t;

/* A digest. */
typedef struct {
	unsigned char type; /* enum hash_plugin_type */
	unsigned char hash[32];
} slurm_hash_t;

/* Names a step, or with a step_id of NO_VAL a whole job. */
typedef struct {
	sluid_t sluid;
	uint32_t job_id;
	uint32_t step_het_comp; /* Component of a heterogeneous step, or NO_VAL */
	uint32_t step_id;
} slurm_step_id_t;

/* A slurm_step_id_t that names nothing. It serves in assignments too. */
#define SLURM_STEP_ID_INITIALIZER ((slurm_step_id_t){ 0, NO_VAL, NO_VAL, NO_VAL })

/* A job or step as a user writes it: "12", "12_3", "12+1" or "12.0". Absent parts are NO_VAL. */
typedef struct {
	bitstr_t *array_bitmap; /* Several tasks of an array, or NULL */
	uint32_t array_task_id;
	uint32_t het_job_offset;
	slurm_step_id_t step_id;
} slurm_selected_step_t;

/* Initialises a slurm_selected_step_t that selects nothing. */
/* clang-format off */
#define SLURM_SELECTED_STEP_INITIALIZER { NULL, NO_VAL, NO_VAL, { 0, NO_VAL, NO_VAL, NO_VAL } }
/* clang-format on */

/* A job id and a step id in one uint64_t, the step in the upper half. */
#define SLURM_ID_HASH(job, step)    (((uint64_t)(step) << 32) + (uint32_t)(job))
#define SLURM_ID_HASH_JOB_ID(hash)  ((uint32_t)(hash))
#define SLURM_ID_HASH_STEP_ID(hash) ((uint32_t)((uint64_t)(hash) >> 32))

/* The same pair in decimal form, with the job id in the last ten digits. */
#define SLURM_ID_HASH_LEGACY(hash)                                                                 \
	(SLURM_ID_HASH_STEP_ID(hash) * UINT64_C(10000000000) + SLURM_ID_HASH_JOB_ID(hash))

/* How an update combines with the list that it changes: "=", "+=" or "-=". */
typedef enum {
	UPDATE_SET,
	UPDATE_ADD,
	UPDATE_REMOVE,
} update_mode_t;

/*
 * Reads the configuration at conf_path, or with NULL the usual one. Optional: the first call that
 * needs a configuration reads it.
 */
void slurm_init(const char *conf_path);

/* Releases what the library holds for the process. */
void slurm_fini(void);

/* The SLURM_VERSION_NUMBER that the library was built with. */
long slurm_api_version(void);

/* Releases a slurm_selected_step_t. Fit to be a list's ListDelF. */
void slurm_destroy_selected_step(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_COMMON_H */
