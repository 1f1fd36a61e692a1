/* What --json prints: whole documents in Slurm's v0.0.44 schema, on standard output. */
#pragma once
#include <slurm/spur.h>

/*
 * Prints the jobs that match, one by one as they arrive. On failure, returns -1 with errno set,
 * and has printed either nothing or a whole document that holds the error.
 */
int json_print_jobs(const spur_job_filter_t *filter);
/* The same, and says how many it printed. */
int json_print_counted_jobs(const spur_job_filter_t *filter, size_t *count);
void json_print_no_jobs(void);

/* Call slurm_populate_node_partitions first. */
void json_print_nodes(const node_info_t *const *nodes, size_t count, time_t last_update);
void json_print_partitions(const partition_info_t *const *partitions, size_t count,
			   time_t last_update);
void json_print_reservations(const reserve_info_t *const *reservations, size_t count,
			     time_t last_update);
void json_print_licenses(const slurm_license_info_t *const *licenses, size_t count,
			 time_t last_update);
void json_print_statistics(const stats_info_response_msg_t *statistics);

/* Pings each controller. Returns 1 if any leads and 0 if not, or -1 with nothing printed. */
int json_print_pings(void);
