/* How `show job` words what is not a plain string, time or number. */
#pragma once
#include "scontrol/sheet.h"

/* Each of these is given the member that it is named for. */
sheet_put_fn job_value_user, job_value_group, job_value_nice, job_value_state, job_value_exit_code;
sheet_put_fn job_value_least_time, job_value_second_count, job_value_scheduler;
sheet_put_fn job_value_tres_in_megabytes, job_value_gres, job_value_disk;
sheet_put_fn job_value_sharing, job_value_exclusive, job_value_mail_types;

/* From pn_min_memory, if it is of that kind: in the largest exact unit, or always in M. */
sheet_put_fn job_value_node_memory, job_value_cpu_memory;
sheet_put_fn job_value_node_megabytes, job_value_cpu_megabytes;

/* Each of these is given the whole spur_job_info_t. */
sheet_put_fn job_value_array_tasks, job_value_reason, job_value_reason_as_word;
sheet_put_fn job_value_preemptor, job_value_preempt_mode, job_value_suspender,
	job_value_last_requeue, job_value_run_time, job_value_end_time;
sheet_put_fn job_value_origin, job_value_node_count, job_value_shape, job_value_task_density;
sheet_put_fn job_value_input_path, job_value_output_path, job_value_error_path, job_value_mail_user;
