/*
 * Burst buffers: fast storage that is set up before a job and emptied after it.
 *
 * Sizes are in bytes and timeouts in seconds.
 */
#ifndef SLURM_API_BURST_BUFFER_H
#define SLURM_API_BURST_BUFFER_H

#include <slurm/api/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of a burst buffer plugin. */
#define BB_FLAG_DISABLE_PERSISTENT 0x01
#define BB_FLAG_ENABLE_PERSISTENT  0x02
#define BB_FLAG_EMULATE_CRAY       0x04
#define BB_FLAG_PRIVATE_DATA       0x08
#define BB_FLAG_TEARDOWN_FAILURE   0x10

/* Set in a size that counts nodes rather than bytes. */
#define BB_SIZE_IN_NODES SLURM_BIT(63)

/* The states of a buffer. */
#define BB_STATE_PENDING       0x00
#define BB_STATE_ALLOCATING    0x01
#define BB_STATE_ALLOCATED     0x02
#define BB_STATE_DELETING      0x05
#define BB_STATE_DELETED       0x06
#define BB_STATE_STAGING_IN    0x11
#define BB_STATE_STAGED_IN     0x12
#define BB_STATE_PRE_RUN       0x18
#define BB_STATE_ALLOC_REVOKE  0x1a
#define BB_STATE_RUNNING       0x21
#define BB_STATE_SUSPEND       0x22
#define BB_STATE_POST_RUN      0x29
#define BB_STATE_STAGING_OUT   0x31
#define BB_STATE_STAGED_OUT    0x32
#define BB_STATE_TEARDOWN      0x41
#define BB_STATE_TEARDOWN_FAIL 0x43
#define BB_STATE_COMPLETE      0x45

/* A pool of storage. */
typedef struct {
	uint64_t granularity; /* Sizes are rounded up to a multiple of this */
	char *name;
	uint64_t total_space;
	uint64_t used_space;
	uint64_t unfree_space;
} burst_buffer_pool_t;

/* One buffer. */
typedef struct {
	char *account;
	uint32_t array_job_id;
	uint32_t array_task_id;
	time_t create_time;
	uint32_t job_id;
	char *name;
	char *partition;
	char *pool;
	char *qos;
	uint64_t size;
	uint16_t state; /* BB_STATE_* */
	uint32_t user_id;
} burst_buffer_resv_t;

/* The space that one user holds. */
typedef struct {
	uint32_t user_id;
	uint64_t used;
} burst_buffer_use_t;

/* The configuration and state of one plugin. */
typedef struct {
	char *allow_users;
	char *default_pool;
	char *create_buffer;
	char *deny_users;
	char *destroy_buffer;
	uint32_t flags; /* BB_FLAG_* */
	char *get_sys_state;
	char *get_sys_status;
	uint64_t granularity;
	uint32_t pool_cnt;
	burst_buffer_pool_t *pool_ptr;
	char *name;
	uint32_t poll_interval;
	uint32_t other_timeout;
	uint32_t stage_in_timeout;
	uint32_t stage_out_timeout;
	char *start_stage_in;
	char *start_stage_out;
	char *stop_stage_in;
	char *stop_stage_out;
	uint64_t total_space;
	uint64_t unfree_space;
	uint64_t used_space;
	uint32_t validate_timeout;
	uint32_t buffer_count; /* Length of burst_buffer_resv_ptr */
	burst_buffer_resv_t *burst_buffer_resv_ptr;
	uint32_t use_count; /* Length of burst_buffer_use_ptr */
	burst_buffer_use_t *burst_buffer_use_ptr;
} burst_buffer_info_t;

/* Those of every plugin. */
typedef struct {
	burst_buffer_info_t *burst_buffer_array;
	uint32_t record_count;
} burst_buffer_info_msg_t;

/* Loads the state of every plugin. On success, the caller releases *resp. */
int slurm_load_burst_buffer_info(burst_buffer_info_msg_t **resp);
void slurm_free_burst_buffer_info_msg(burst_buffer_info_msg_t *msg);

/* Runs the plugin's status command with argv. The caller frees *status_resp, its output. */
int slurm_load_burst_buffer_stat(int argc, char **argv, char **status_resp);

/* Print as "scontrol show burstbuffer" does. */
void slurm_print_burst_buffer_info_msg(FILE *out, burst_buffer_info_msg_t *msg, int one_liner,
                                       int verbosity);
void slurm_print_burst_buffer_record(FILE *out, burst_buffer_info_t *buffer, int one_liner,
                                     int verbose);

/* The name of a BB_STATE_* value. Do not free it. */
char *slurm_burst_buffer_state_string(uint16_t state);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_BURST_BUFFER_H */
