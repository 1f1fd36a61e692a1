#include "rpc/task_messages.h"

DEFINE_MESSAGE(visit, 420, .body = &visit_record);
DEFINE_MESSAGE(tasks_started, 421, .body = &task_news_record);
DEFINE_MESSAGE(tasks_exited, 422, .body = &task_news_record);
DEFINE_MESSAGE(tasks_aborted, 423, .body = &task_news_record);
DEFINE_MESSAGE(task_output, 424, .body = &chunk_record);
DEFINE_MESSAGE(input_taken, 425, .body = NULL);
DEFINE_MESSAGE(task_input, 426, .body = &chunk_record);
DEFINE_MESSAGE(output_closed, 427, .body = &chunk_record);
DEFINE_MESSAGE(resize, 428, .body = &window_record);
DEFINE_MESSAGE(fence, 429, .body = &chunk_record);
DEFINE_MESSAGE(step_inspected, 430, .body = &inspection_record);
DEFINE_MESSAGE(file_data, 431, .body = &chunk_record);
DEFINE_MESSAGE(file_stored, 432, .body = NULL);
DEFINE_MESSAGE(mpi_mail, 438, .body = &chunk_record);
DEFINE_MESSAGE(mpi_variables, 439, .body = &chunk_record);

#define RECORD struct window
static const struct field window_fields[] = {
	FIELD(1, rows),
	FIELD(2, columns),
};
#undef RECORD
DEFINE_RECORD(window);

#define RECORD struct task_spec
static const struct field task_spec_fields[] = {
	NESTED(1, programs, programs),
	FIELD(2, environment),
	FIELD(3, folder),
	FIELD(4, input),
	FIELD(5, output),
	FIELD(6, errors),
	FIELD(7, input_task),
	FIELD(8, open_mode),
	FIELD(9, label),
	FIELD(10, unbuffered),
	FIELD(11, preserve_env),
	NESTED(13, terminal, window),
	FIELD(14, prolog),
	FIELD(15, epilog),
	FIELD(20, cpu_bind_type),
	FIELD(21, cpu_bind),
	FIELD(22, mem_bind_type),
	FIELD(23, mem_bind),
	FIELD(30, mpi),
	FIELD(31, mpi_secret),
	FIELD(32, spank_env),
	NESTED(40, container, container),
};
#undef RECORD
DEFINE_RECORD(task_spec);

#define RECORD struct file_spec
static const struct field file_spec_fields[] = {
	FIELD(1, path),	    FIELD(2, mode),	   FIELD(3, replace),
	FIELD(4, preserve), FIELD(5, access_time), FIELD(6, modify_time),
};
#undef RECORD
DEFINE_RECORD(file_spec);

#define RECORD struct visit
static const struct field visit_fields[] = {
	FIELD(1, permit),
	FIELD(2, seal),
	NESTED(3, tasks, task_spec),
	NESTED(4, file, file_spec),
};
#undef RECORD
DEFINE_RECORD(visit);

#define RECORD struct task_news
static const struct field task_news_fields[] = {
	FIELD(1, ranks),  FIELD(2, pids),	  FIELD(3, kill_wait_s),
	FIELD(4, status), FIELD(5, has_terminal),
};
#undef RECORD
DEFINE_RECORD(task_news);

#define RECORD struct chunk
static const struct field chunk_fields[] = {
	FIELD(1, rank),
	FIELD(2, stream),
	FIELD(3, bytes),
};
#undef RECORD
DEFINE_RECORD(chunk);

#define RECORD struct inspection
static const struct field inspection_fields[] = {
	NESTED(1, usage, usage),
	FIELD(2, pids),
};
#undef RECORD
DEFINE_RECORD(inspection);

#define RECORD struct agent_question
static const struct field agent_question_fields[] = { FIELD(1, pid) };
#undef RECORD
DEFINE_RECORD(agent_question);

#define RECORD struct agent_status
static const struct field agent_status_fields[] = {
	FIELD(1, booted),
	FIELD(2, last_slurmctld_msg),
	FIELD(3, slurmd_debug),
	FIELD(4, actual_cpus),
	FIELD(5, actual_sockets),
	FIELD(6, actual_cores),
	FIELD(7, actual_threads),
	FIELD(8, actual_real_mem),
	FIELD(9, pid),
	FIELD(10, hostname),
	FIELD(11, slurmd_logfile),
	FIELD(12, step_list),
	FIELD(13, version),
	FIELD(14, job_id),
};
#undef RECORD
DEFINE_RECORD(agent_status);

DEFINE_MESSAGE(agent_status, 437, .body = &agent_question_record, .reply = &agent_status_record);
