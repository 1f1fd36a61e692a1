/* A line of squeue's list of jobs, and the values in it that take some working out. */
#pragma once
#include <slurm/spur.h>

#include "common/columns.h"

/* How every row of one listing is worded. */
struct job_wording {
	time_t now;
	size_t task_list_size; /* the most that an array's indexes take, with a NUL; 0 for no limit
				*/
	bool sizes_in_megabytes, expands_patterns;
};

struct job_row {
	slurm_job_info_t job;
	bool borrowed;
	uint16_t tier; /* the partition's, if that is to outrank the job's priority */
	const struct job_wording *wording;
};

/* The columns under Slurm's name, and under `spur queue`. */
extern const struct column_table job_columns, job_columns_of_spur;

column_putter_t job_put_id, job_put_task, job_put_group;
column_putter_t job_put_state, job_put_state_code, job_put_reason, job_put_nodes_or_reason;
column_putter_t job_put_end, job_put_time_used, job_put_time_left;
column_putter_t job_put_fraction, job_put_priority, job_put_nice;
column_putter_t job_put_sharing, job_put_geometry, job_put_core_spec, job_put_profile;
column_putter_t job_put_tres, job_put_gres, job_put_borrowed, job_put_nothing;
/* These serve whichever member the column names. */
column_putter_t job_put_size, job_put_status, job_put_path, job_put_het_number;

column_ranker_t job_rank_id, job_rank_array, job_rank_priority, job_rank_size;
column_ranker_t job_rank_time_used, job_rank_time_left, job_rank_time_pending;
column_ranker_t job_rank_max_cpus, job_rank_max_nodes;
