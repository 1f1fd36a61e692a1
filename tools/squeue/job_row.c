#include "squeue/job_row.h"

#include <slurm/spur_compat.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "base/vec.h"
#include "common/id_cache.h"

static const slurm_job_info_t *job_of(const void *row)
{
	return &((const struct job_row *)row)->job;
}

static const struct job_wording *wording_of(const void *row)
{
	return ((const struct job_row *)row)->wording;
}

static uint32_t base_state(const slurm_job_info_t *job)
{
	return job->job_state & JOB_STATE_BASE;
}

/* Who it is */

/* A list that is too long ends in "...", and keeps its "%LIMIT". */
static void put_task_list(struct buffer *out, const char *tasks, size_t size)
{
	static const char more[] = "...";
	size_t length = strcspn(tasks, "%");

	if (size && length >= MAX(size, sizeof(more))) {
		buffer_append(out, tasks, MAX(size, sizeof(more)) - sizeof(more));
		buffer_puts(out, more);
		tasks += length;
	}
	buffer_puts(out, tasks);
}

void job_put_task(struct buffer *out, const void *row, const struct column *column)
{
	const slurm_job_info_t *job = job_of(row);

	if (job->array_task_str)
		put_task_list(out, job->array_task_str, wording_of(row)->task_list_size);
	else if (job->array_task_id != NO_VAL)
		decimal_put(out, job->array_task_id);
	else
		buffer_puts(out, "N/A");
}

void job_put_id(struct buffer *out, const void *row, const struct column *column)
{
	const slurm_job_info_t *job = job_of(row);

	decimal_put(out, job->array_job_id ?: job->het_job_id ?: job->job_id);
	if (job->array_job_id) {
		buffer_puts(out, job->array_task_str ? "_[" : "_");
		job_put_task(out, row, column);
		buffer_puts(out, job->array_task_str ? "]" : "");
	} else if (job->het_job_id) {
		buffer_printf(out, "+%u", job->het_job_offset);
	}
}

uint64_t job_rank_array(const void *row, const struct column *column)
{
	return job_of(row)->array_job_id ?: job_of(row)->job_id;
}

uint64_t job_rank_id(const void *row, const struct column *column)
{
	return job_rank_array(row, column) << 32 | job_of(row)->array_task_id;
}

void job_put_het_number(struct buffer *out, const void *row, const struct column *column)
{
	if (job_of(row)->het_job_id)
		column_put_number(out, row, column);
	else
		buffer_puts(out, "N/A");
}

void job_put_group(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, id_cache_group(job_of(row)->group_id));
}

/* How it stands */

void job_put_state(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, job_state_name(job_of(row)->job_state));
}

void job_put_state_code(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, job_state_code(job_of(row)->job_state));
}

void job_put_reason(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, job_of(row)->state_desc ?: job_reason_name(job_of(row)->state_reason));
}

void job_put_nodes_or_reason(struct buffer *out, const void *row, const struct column *column)
{
	static const uint32_t explained = 1 << JOB_PENDING | 1 << JOB_FAILED | 1 << JOB_TIMEOUT |
					  1 << JOB_DEADLINE | 1 << JOB_OOM;
	const slurm_job_info_t *job = job_of(row);

	if ((job->job_state & JOB_COMPLETING) || !(explained >> base_state(job) & 1)) {
		buffer_puts(out, text_or(job->nodes, ""));
		return;
	}
	buffer_putc(out, '(');
	job_put_reason(out, row, column);
	buffer_putc(out, ')');
}

void job_put_status(struct buffer *out, const void *row, const struct column *column)
{
	int status = (int)column_number(row, column);

	if ((uint32_t)status == NO_VAL)
		status = 0;
	buffer_printf(out, "%d:%d", WIFEXITED(status) ? WEXITSTATUS(status) : 0,
		      WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

void job_put_borrowed(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, ((const struct job_row *)row)->borrowed ? "yes" : "no");
}

/* Its clock */

uint64_t job_rank_time_used(const void *row, const struct column *column)
{
	const slurm_job_info_t *job = job_of(row);
	uint32_t state = base_state(job);
	time_t end = state == JOB_RUNNING || !job->end_time ? wording_of(row)->now : job->end_time;

	if (state == JOB_PENDING || !job->start_time)
		return 0;
	if (state == JOB_SUSPENDED)
		return job->pre_sus_time;
	/* The job may have started since `now`, or by a clock that is ahead of ours. */
	return job->pre_sus_time + MAX(end - (job->suspend_time ?: job->start_time), 0);
}

void job_put_time_used(struct buffer *out, const void *row, const struct column *column)
{
	duration_put_short(out, (int64_t)job_rank_time_used(row, column));
}

static int64_t seconds_left(const void *row, const struct column *column)
{
	return (int64_t)job_of(row)->time_limit * MINUTE_S -
	       (int64_t)job_rank_time_used(row, column);
}

uint64_t job_rank_time_left(const void *row, const struct column *column)
{
	return MAX(seconds_left(row, column), 0);
}

void job_put_time_left(struct buffer *out, const void *row, const struct column *column)
{
	int64_t left_s = seconds_left(row, column);

	if (job_of(row)->time_limit >= NO_VAL)
		column_put_minutes(out, row, column);
	else if (left_s < 0)
		buffer_puts(out, "INVALID");
	else
		duration_put_short(out, left_s);
}

uint64_t job_rank_time_pending(const void *row, const struct column *column)
{
	const slurm_job_info_t *job = job_of(row);
	time_t until = base_state(job) == JOB_PENDING ? wording_of(row)->now : job->start_time;

	return MAX(until - job->submit_time, 0);
}

void job_put_end(struct buffer *out, const void *row, const struct column *column)
{
	const slurm_job_info_t *job = job_of(row);
	uint32_t state = base_state(job);

	if (job->time_limit == INFINITE && (state == JOB_RUNNING || state == JOB_SUSPENDED))
		buffer_puts(out, "NONE");
	else
		column_put_date(out, row, column);
}

/* Its place in the queue */

uint64_t job_rank_priority(const void *row, const struct column *column)
{
	return (uint64_t)((const struct job_row *)row)->tier << 32 | job_of(row)->priority;
}

void job_put_priority(struct buffer *out, const void *row, const struct column *column)
{
	decimal_put(out, job_of(row)->priority);
}

void job_put_fraction(struct buffer *out, const void *row, const struct column *column)
{
	buffer_printf(out, "%.14f", (double)job_of(row)->priority / UINT32_MAX);
}

void job_put_nice(struct buffer *out, const void *row, const struct column *column)
{
	buffer_printf(out, "%" PRId64, (int64_t)job_of(row)->nice - NICE_OFFSET);
}

/* What it asks for */

uint64_t job_rank_size(const void *row, const struct column *column)
{
	return column_number(row, column) & ~MEM_PER_CPU;
}

/* The largest unit in which the size is whole or a half: "16000M", "2G", "2.50G". */
void job_put_size(struct buffer *out, const void *row, const struct column *column)
{
	uint64_t size = job_rank_size(row, column);
	const char *unit = "MGTP";
	bool has_half = false;

	while (!wording_of(row)->sizes_in_megabytes && !has_half && unit[1] && size >= 1024 &&
	       size % 512 == 0) {
		has_half = size % 1024;
		size /= 1024;
		unit++;
	}
	decimal_put(out, size);
	if (size)
		buffer_printf(out, "%s%c", has_half ? ".50" : "", *unit);
}

uint64_t job_rank_max_cpus(const void *row, const struct column *column)
{
	uint32_t most = job_of(row)->max_cpus;

	return most && most < NO_VAL ? most : job_of(row)->num_cpus;
}

uint64_t job_rank_max_nodes(const void *row, const struct column *column)
{
	return job_of(row)->max_nodes ?: job_of(row)->num_nodes;
}

void job_put_sharing(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, slurm_job_share_string(job_of(row)->shared));
}

void job_put_geometry(struct buffer *out, const void *row, const struct column *column)
{
	const slurm_job_info_t *job = job_of(row);
	uint16_t counts[] = { job->sockets_per_node, job->cores_per_socket, job->threads_per_core };

	ARRAY_FOREACH (count, counts) {
		buffer_puts(out, count == counts ? "" : ":");
		if (*count >= NO_VAL16)
			buffer_putc(out, '*');
		else
			decimal_put(out, *count);
	}
}

void job_put_core_spec(struct buffer *out, const void *row, const struct column *column)
{
	uint16_t count = job_of(row)->core_spec;

	if (count != NO_VAL16 && (count & CORE_SPEC_THREAD))
		buffer_printf(out, "%d Threads", count & ~CORE_SPEC_THREAD);
	else
		column_put_number(out, row, column);
}

/* Spur refuses a job that asks to be profiled. */
void job_put_profile(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, job_of(row)->profile == ACCT_GATHER_PROFILE_NONE ? "None" : "NotSet");
}

/* For a column that Slurm has emptied, and that old formats still name. */
void job_put_nothing(struct buffer *out, const void *row, const struct column *column)
{
}

void job_put_tres(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, job_of(row)->tres_alloc_str ?: text_or(job_of(row)->tres_req_str, "N/A"));
}

/* As --gres takes it: "gpu:2" for "gres/gpu:2". */
void job_put_gres(struct buffer *out, const void *row, const struct column *column)
{
	SCOPED(strings) items = { 0 };

	must_succeed(strings_split(&items, text_or(job_of(row)->tres_per_node, "N/A"), ","));
	VEC_FOREACH (item, &items)
		buffer_printf(out, "%s%s", item == items.items ? "" : ",",
			      text_after(*item, "gres/") ?: *item);
}

void job_put_path(struct buffer *out, const void *row, const struct column *column)
{
	const slurm_job_info_t *job = job_of(row);
	/* Of a batch job's three, only standard error may be unset: it then joins the output. */
	char *pattern = *(char *const *)column_member(row, column) ?: job->std_out;

	if (!pattern) {
		buffer_puts(out, "N/A");
	} else if (wording_of(row)->expands_patterns) {
		AUTO_FREE char *path =
			MUST(slurm_expand_job_stdio_fields(pattern, (job_info_t *)job));

		buffer_puts(out, path);
	} else if (*pattern == '/') {
		buffer_puts(out, pattern);
	} else {
		buffer_printf(out, "%s/%s", text_or(job->work_dir, "."), pattern);
	}
}
