#include "model/job_spec.h"

#define RECORD struct job_needs
static const struct field job_needs_fields[] = {
	OPTIONAL(1, user_id),
	OPTIONAL(2, group_id),
	FIELD(3, account),
	FIELD(4, qos),
	FIELD(5, partition),
	FIELD(6, reservation),
	OPTIONAL(7, time_limit),
	OPTIONAL(8, time_min),
	OPTIONAL(9, nice),
	OPTIONAL(10, priority),
	FIELD(11, bitflags),
	FIELD(12, req_nodes),
	FIELD(13, exc_nodes),
	FIELD(14, features),
	FIELD(15, prefer),
	OPTIONAL(16, min_nodes),
	OPTIONAL(17, max_nodes),
	OPTIONAL(18, num_tasks),
	OPTIONAL(19, min_cpus),
	OPTIONAL(20, task_dist),
	OPTIONAL(21, cpus_per_task),
	OPTIONAL(22, pn_min_cpus),
	OPTIONAL(23, plane_size),
	OPTIONAL(24, ntasks_per_node),
	OPTIONAL(25, ntasks_per_socket),
	OPTIONAL(26, ntasks_per_core),
	OPTIONAL(27, ntasks_per_tres),
	OPTIONAL(28, sockets_per_node),
	OPTIONAL(29, cores_per_socket),
	OPTIONAL(30, threads_per_core),
	OPTIONAL(31, shared),
	OPTIONAL(32, contiguous),
	OPTIONAL(33, overcommit),
	OPTIONAL(34, pn_min_memory),
	OPTIONAL(35, pn_min_tmp_disk),
	FIELD(36, licenses),
	FIELD(37, tres_per_job),
	FIELD(38, tres_per_node),
	FIELD(39, tres_per_socket),
	FIELD(40, tres_per_task),
	FIELD(41, cpus_per_tres),
	FIELD(42, mem_per_tres),
};
#undef RECORD
DEFINE_RECORD(job_needs);

#define RECORD struct job_details
static const struct field job_details_fields[] = {
	FIELD(1, work_dir),	  FIELD(2, std_in),
	FIELD(3, std_out),	  FIELD(4, std_err),
	FIELD(5, open_mode),	  FIELD(6, argv),
	FIELD(7, comment),	  FIELD(8, admin_comment),
	FIELD(9, extra),	  FIELD(10, wckey),
	FIELD(11, submit_line),	  FIELD(12, alloc_node),
	OPTIONAL(13, alloc_sid),  FIELD(14, mail_user),
	OPTIONAL(15, mail_type),  FIELD(16, warn_signal),
	FIELD(17, warn_time),	  FIELD(18, warn_flags),
	OPTIONAL(19, requeue),	  OPTIONAL(20, kill_on_node_fail),
	FIELD(21, script),	  FIELD(22, environment),
	FIELD(23, first_command), FIELD(24, array_count),
	FIELD(25, array_min),	  FIELD(26, array_max),
	FIELD(27, array_step),	  OPTIONAL(28, array_throttle),
};
#undef RECORD
DEFINE_RECORD(job_details);
