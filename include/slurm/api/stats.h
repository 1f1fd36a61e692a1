/* The controller's counters, as sdiag shows them. */
#ifndef SLURM_API_STATS_H
#define SLURM_API_STATS_H

#include <slurm/api/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The command_id of a request. */
#define STAT_COMMAND_RESET 0x00
#define STAT_COMMAND_GET   0x01

/* A request to read or reset the counters. */
typedef struct stats_info_request_msg {
	uint16_t command_id;
} stats_info_request_msg_t;

/* The counters. Durations are in microseconds. */
typedef struct stats_info_response_msg {
	time_t req_time;       /* When they were read */
	time_t req_time_start; /* When they were last reset */
	uint32_t server_thread_count;
	uint32_t agent_queue_size;
	uint32_t agent_count;
	uint32_t agent_thread_count;
	uint32_t dbd_agent_queue_size;
	uint32_t gettimeofday_latency;

	/* The main scheduler. */
	uint32_t schedule_cycle_max;
	uint32_t schedule_cycle_last;
	uint64_t schedule_cycle_sum;
	uint32_t schedule_cycle_counter;
	uint32_t schedule_cycle_depth;
	uint32_t *schedule_exit; /* Cycles, by why they ended */
	uint32_t schedule_exit_cnt;
	uint32_t schedule_queue_len;

	/* Jobs since the reset. */
	uint32_t jobs_submitted;
	uint32_t jobs_started;
	uint32_t jobs_completed;
	uint32_t jobs_canceled;
	uint32_t jobs_failed;

	/* Jobs as of job_states_ts. */
	uint32_t jobs_pending;
	uint32_t jobs_running;
	time_t job_states_ts;

	/* The backfill scheduler. */
	uint32_t bf_backfilled_jobs;
	uint32_t bf_last_backfilled_jobs;
	uint32_t bf_backfilled_het_jobs;
	uint32_t bf_cycle_counter;
	uint64_t bf_cycle_sum;
	uint32_t bf_cycle_last;
	uint32_t bf_cycle_max;
	uint32_t *bf_exit; /* Cycles, by why they ended */
	uint32_t bf_exit_cnt;
	uint32_t bf_last_depth;
	uint32_t bf_last_depth_try;
	uint32_t bf_depth_sum;
	uint32_t bf_depth_try_sum;
	uint32_t bf_queue_len;
	uint32_t bf_queue_len_sum;
	uint32_t bf_table_size;
	uint32_t bf_table_size_sum;
	time_t bf_when_last_cycle;
	uint32_t bf_active;

	/* Requests by type. Each array has rpc_type_size entries. */
	uint32_t rpc_type_size;
	uint16_t *rpc_type_id;
	uint32_t *rpc_type_cnt;
	uint64_t *rpc_type_time;
	uint8_t rpc_queue_enabled;
	uint16_t *rpc_type_queued;
	uint64_t *rpc_type_dropped;
	uint16_t *rpc_type_cycle_last;
	uint16_t *rpc_type_cycle_max;

	/* Requests by user. Each array has rpc_user_size entries. */
	uint32_t rpc_user_size;
	uint32_t *rpc_user_id;
	uint32_t *rpc_user_cnt;
	uint64_t *rpc_user_time;

	/* Messages waiting to be sent: counts by type, then a sample with their hosts. */
	uint32_t rpc_queue_type_count;
	uint32_t *rpc_queue_type_id;
	uint32_t *rpc_queue_count;
	uint32_t rpc_dump_count;
	uint32_t *rpc_dump_types;
	char **rpc_dump_hostlist;
} stats_info_response_msg_t;

/* Reads the counters. On success, the caller owns *resp and its arrays. */
int slurm_get_statistics(stats_info_response_msg_t **resp, stats_info_request_msg_t *req);

/* Sets the counters to zero. */
int slurm_reset_statistics(stats_info_request_msg_t *req);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_STATS_H */
