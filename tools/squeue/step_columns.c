/* Everything that squeue can say about a step. */
#include "base/names.h"
#include "squeue/squeue.h"

static void step_put_number(struct buffer *out, uint32_t number)
{
	if (number == SLURM_BATCH_SCRIPT)
		buffer_puts(out, "batch");
	else if (number == SLURM_EXTERN_CONT)
		buffer_puts(out, "extern");
	else if (number == SLURM_INTERACTIVE_STEP)
		buffer_puts(out, "interactive");
	else if (number == SLURM_PENDING_STEP)
		buffer_puts(out, "TBD");
	else
		decimal_put(out, number);
}

void step_put_id(struct buffer *out, uint32_t job_id, uint32_t task, uint32_t number)
{
	decimal_put(out, job_id);
	if (task != NO_VAL)
		buffer_printf(out, "_%u", task);
	buffer_putc(out, '.');
	step_put_number(out, number);
}

static void put_id(struct buffer *out, const void *row, const struct column *column)
{
	const job_step_info_t *step = row;

	if (step->array_job_id)
		step_put_id(out, step->array_job_id, step->array_task_id, step->step_id.step_id);
	else
		step_put_id(out, step->step_id.job_id, NO_VAL, step->step_id.step_id);
}

static uint64_t rank_id(const void *row, const struct column *column)
{
	const job_step_info_t *step = row;

	return (uint64_t)step->step_id.job_id << 32 | step->step_id.step_id;
}

static void put_state(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, job_state_name(column_number(row, column)));
}

/* clang-format off */
#define MEMBER(member)        COLUMN_MEMBER(job_step_info_t, member)
#define TEXT(member)          COLUMN_TEXT(job_step_info_t, member, "(null)")
#define NUMBER(member)        COLUMN_NUMBER(job_step_info_t, member, "N/A")
#define DURATION(member, put) COLUMN_DURATION(job_step_info_t, member, put)
#define HOSTS(member)         TEXT(member), .traits = COLUMN_HOSTS | COLUMN_WHOLE

static const struct column columns[] = {
	{ 0,   "ArrayJobID",      "ARRAY_JOB_ID",    NUMBER(array_job_id) },
	{ 0,   "ArrayTaskID",     "ARRAY_TASK_ID",   NUMBER(array_task_id) },
	{ 0,   "Cluster",         "CLUSTER",         TEXT(cluster) },
	{ 0,   "Container",       "CONTAINER",       TEXT(container) },
	{ 0,   "ContainerID",     "CONTAINER_ID",    TEXT(container_id) },
	{ 0,   "CPUFreq",         "CPU_FREQ",        NUMBER(cpu_freq_max) },
	{ 0,   "cpus-per-tres",   "CPUS_PER_TRES",   TEXT(cpus_per_tres) },
	{ 0,   "JobID",           "JOB_ID",          NUMBER(step_id.job_id) },
	{ 0,   "mem-per-tres",    "MEM_PER_TRES",    TEXT(mem_per_tres) },
	{ 0,   "Name",            "NAME",            TEXT(name) },
	{ 0,   "Network",         "NETWORK",         TEXT(network) },
	{ 'N', "Nodes",           "NODELIST",        HOSTS(nodes) },
	{ 0,   "NumCPUs",         "NUM_CPUS",        NUMBER(num_cpus) },
	{ 'A', "NumTasks",        "TASKS",           NUMBER(num_tasks) },
	{ 'P', "Partition",       "PARTITION",       TEXT(partition) },
	{ 0,   "ResvPort",        "RESERVED_PORTS",  TEXT(resv_ports) },
	{ 'S', "StartTime",       "START_TIME",
	  COLUMN_DATE(job_step_info_t, start_time, "N/A") },
	{ 'i', "StepID",          "STEPID",          put_id, .rank = rank_id },
	{ 'j', "StepName",        "NAME",            TEXT(name) },
	{ 0,   "StepState",       "STATE",           put_state, column_number, MEMBER(state) },
	{ 'l', "TimeLimit",       "TIME_LIMIT",      DURATION(time_limit, column_put_minutes) },
	{ 'M', "TimeUsed",        "TIME",            DURATION(run_time, column_put_seconds) },
	{ 0,   "tres-bind",       "TRES_BIND",       TEXT(tres_bind) },
	{ 0,   "tres-freq",       "TRES_FREQ",       TEXT(tres_freq) },
	{ 0,   "tres-per-job",    "TRES_PER_STEP",   TEXT(tres_per_step) },
	{ 'b', "tres-per-node",   "TRES_PER_NODE",   TEXT(tres_per_node) },
	{ 0,   "tres-per-socket", "TRES_PER_SOCKET", TEXT(tres_per_socket) },
	{ 0,   "tres-per-step",   "TRES_PER_STEP",   TEXT(tres_per_step) },
	{ 0,   "tres-per-task",   "TRES_PER_TASK",   TEXT(tres_per_task) },
	{ 'U', "UserID",          "UID",             NUMBER(user_id) },
	{ 'u', "UserName",        "USER",            column_put_user, MEMBER(user_id) },
};
/* clang-format on */

const struct column_table step_columns = { "job step", columns, ARRAY_SIZE(columns), NULL };
