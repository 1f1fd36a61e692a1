#include "scontrol/job_values.h"

#include <slurm/spur.h>
#include <slurm/spur_compat.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "base/vec.h"
#include "common/id_cache.h"
#include "common/mail_types.h"

static const slurm_job_info_t *slurm_part(const void *record)
{
	return &((const spur_job_info_t *)record)->slurm;
}

/* Who */

void job_value_user(struct buffer *out, const void *value)
{
	uid_t uid = *(const uint32_t *)value;

	buffer_printf(out, "%s(%u)", id_cache_user(uid), uid);
}

void job_value_group(struct buffer *out, const void *value)
{
	gid_t gid = *(const uint32_t *)value;

	buffer_printf(out, "%s(%u)", id_cache_group(gid), gid);
}

void job_value_origin(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);

	buffer_printf(out, "%s:%u", text_or(job->alloc_node, "(null)"), job->alloc_sid);
}

static bool has_ended(const slurm_job_info_t *job)
{
	return (job->job_state & JOB_STATE_BASE) >= JOB_COMPLETE;
}

void job_value_preemptor(struct buffer *out, const void *record)
{
	const spur_job_info_t *job = record;

	if (job->preempted_by)
		buffer_printf(out, "%u", job->preempted_by);
}

void job_value_preempt_mode(struct buffer *out, const void *record)
{
	buffer_puts(out, preempt_mode_word(((const spur_job_info_t *)record)->preempt_mode));
}

void job_value_suspender(struct buffer *out, const void *record)
{
	const spur_job_info_t *job = record;

	if ((job->slurm.job_state & JOB_STATE_BASE) == JOB_SUSPENDED && job->suspended_by != NO_VAL)
		buffer_puts(out, id_cache_user(job->suspended_by));
}

void job_value_last_requeue(struct buffer *out, const void *record)
{
	static const char *const causes[] = {
		[SPUR_REQUEUE_NONE] = "",
		[SPUR_REQUEUE_FAILURE] = "Failure",
		[SPUR_REQUEUE_PREEMPT] = "Preempt",
		[SPUR_REQUEUE_ADMIN] = "Admin",
	};
	const spur_job_info_t *job = record;

	if (has_ended(&job->slurm) || job->last_requeue >= ARRAY_SIZE(causes))
		return;
	buffer_puts(out, causes[job->last_requeue]);
	if (job->last_requeue == SPUR_REQUEUE_ADMIN && job->requeued_by != NO_VAL)
		buffer_printf(out, "(%s)", id_cache_user(job->requeued_by));
}

void job_value_mail_user(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);

	if (job->mail_type)
		buffer_puts(out, text_or(job->mail_user, id_cache_user(job->user_id)));
}

void job_value_mail_types(struct buffer *out, const void *value)
{
	mail_types_put(out, *(const uint16_t *)value);
}

/* State */

void job_value_array_tasks(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);

	if (job->array_task_str)
		buffer_puts(out, job->array_task_str);
	else if (job->array_job_id)
		buffer_printf(out, "%u", job->array_task_id);
}

void job_value_nice(struct buffer *out, const void *value)
{
	buffer_printf(out, "%" PRId64, (int64_t)(*(const uint32_t *)value) - NICE_OFFSET);
}

void job_value_state(struct buffer *out, const void *value)
{
	buffer_puts(out, job_state_name(*(const uint32_t *)value));
}

void job_value_reason(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);

	buffer_puts(out, text_or(job->state_desc, job_reason_name(job->state_reason)));
}

void job_value_reason_as_word(struct buffer *out, const void *record)
{
	size_t start = out->size;

	job_value_reason(out, record);
	for (size_t i = start; i < out->size; i++)
		if (out->data[i] == ' ')
			out->data[i] = '_';
}

void job_value_exit_code(struct buffer *out, const void *value)
{
	int status = *(const uint32_t *)value == NO_VAL ? 0 : *(const uint32_t *)value;

	buffer_printf(out, "%d:%d", WIFEXITED(status) ? WEXITSTATUS(status) : 0,
		      WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

void job_value_scheduler(struct buffer *out, const void *value)
{
	buffer_puts(out, *(const uint64_t *)value & BACKFILL_SCHED ? "Backfill" : "Main");
}

/* Times */

void job_value_run_time(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);
	uint32_t state = job->job_state & JOB_STATE_BASE;
	time_t until = state == JOB_RUNNING || !job->end_time ? time(NULL) : job->end_time;
	time_t latest_s = MAX(until - MAX(job->start_time, job->suspend_time), 0);

	if (state == JOB_PENDING || !job->start_time)
		duration_put(out, 0);
	else
		duration_put(out, job->pre_sus_time + (state == JOB_SUSPENDED ? 0 : latest_s));
}

void job_value_end_time(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);

	if (has_ended(job) || job->time_limit != INFINITE)
		sheet_put_date(out, &job->end_time);
}

void job_value_least_time(struct buffer *out, const void *value)
{
	if (*(const uint32_t *)value)
		sheet_put_minutes(out, value);
}

void job_value_second_count(struct buffer *out, const void *value)
{
	buffer_printf(out, "%jd", (intmax_t)(*(const time_t *)value));
}

/* Resources */

void job_value_node_count(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);

	buffer_printf(out, "%u", job->num_nodes);
	if (job->max_nodes)
		buffer_printf(out, "-%u", job->max_nodes);
}

/* "A:B:C:D", with a star for each that is unset. */
static void put_four_counts(struct buffer *out, const uint16_t counts[4])
{
	for (size_t i = 0; i < 4; i++) {
		buffer_puts(out, i ? ":" : "");
		if (counts[i] >= NO_VAL16)
			buffer_putc(out, '*');
		sheet_put_u16(out, &counts[i]);
	}
}

void job_value_shape(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);

	put_four_counts(out, (uint16_t[]){ job->boards_per_node, job->sockets_per_board,
					   job->cores_per_socket, job->threads_per_core });
}

void job_value_task_density(struct buffer *out, const void *record)
{
	const slurm_job_info_t *job = slurm_part(record);

	put_four_counts(out, (uint16_t[]){ job->ntasks_per_node, job->ntasks_per_board,
					   job->ntasks_per_socket, job->ntasks_per_core });
}

static void put_size(struct buffer *out, uint64_t megabytes, bool scaled)
{
	if (megabytes && scaled)
		text_put_megabytes(out, megabytes);
	else
		buffer_printf(out, "%" PRIu64 "%s", megabytes, megabytes ? "M" : "");
}

static void put_memory(struct buffer *out, const uint64_t *memory, uint64_t kind, bool scaled)
{
	if ((*memory & MEM_PER_CPU) == kind)
		put_size(out, *memory & ~MEM_PER_CPU, scaled);
}

void job_value_node_memory(struct buffer *out, const void *value)
{
	put_memory(out, value, 0, true);
}

void job_value_cpu_memory(struct buffer *out, const void *value)
{
	put_memory(out, value, MEM_PER_CPU, true);
}

void job_value_node_megabytes(struct buffer *out, const void *value)
{
	put_memory(out, value, 0, false);
}

void job_value_cpu_megabytes(struct buffer *out, const void *value)
{
	put_memory(out, value, MEM_PER_CPU, false);
}

void job_value_disk(struct buffer *out, const void *value)
{
	put_size(out, *(const uint32_t *)value, true);
}

void job_value_tres_in_megabytes(struct buffer *out, const void *value)
{
	SCOPED(strings) items = { 0 };

	must_succeed(strings_split(&items, *(char *const *)value, ","));
	VEC_FOREACH (item, &items) {
		const char *size = text_after(*item, "mem=");
		uint64_t megabytes;

		buffer_puts(out, item == items.items ? "" : ",");
		if (size && text_to_megabytes(size, &megabytes))
			buffer_printf(out, "mem=%" PRIu64 "M", megabytes);
		else
			buffer_puts(out, *item);
	}
}

/* "cpu=4,gres/gpu=2,gres/gpu:a100=2" gives "gpu:a100:2": a total is left to its types. */
void job_value_gres(struct buffer *out, const void *value)
{
	const char *tres = *(char *const *)value;
	SCOPED(strings) items = { 0 };
	size_t start = out->size;

	must_succeed(strings_split(&items, tres, ","));
	VEC_FOREACH (item, &items) {
		const char *name = text_after(*item, "gres/");
		char *equals = strchr(*item, '=');

		if (!name || !equals)
			continue;
		*equals = ':';
		if (!memmem(tres, strlen(tres), *item, equals + 1 - *item))
			buffer_printf(out, "%s%s", out->size > start ? "," : "", name);
	}
}

void job_value_sharing(struct buffer *out, const void *value)
{
	buffer_puts(out, slurm_job_share_string(*(const uint16_t *)value));
}

void job_value_exclusive(struct buffer *out, const void *value)
{
	buffer_putc(out, *(const uint16_t *)value == JOB_SHARED_NONE ? '1' : '0');
}

/* Files */

static void put_path(struct buffer *out, const void *record,
		     void (*get)(char *path, int size, job_info_t *job))
{
	char path[PATH_MAX];

	get(path, sizeof(path), (job_info_t *)slurm_part(record));
	buffer_puts(out, path);
}

void job_value_input_path(struct buffer *out, const void *record)
{
	put_path(out, record, slurm_get_job_stdin);
}

void job_value_output_path(struct buffer *out, const void *record)
{
	put_path(out, record, slurm_get_job_stdout);
}

void job_value_error_path(struct buffer *out, const void *record)
{
	put_path(out, record, slurm_get_job_stderr);
}
