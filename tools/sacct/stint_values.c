/* How sacct and sstat word each value. */
#include <slurm/slurmdb.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "common/id_cache.h"
#include "sacct/stint_row.h"

#define PUTTER(name)                                                                               \
	static void name##_of(struct buffer *out, const struct stint_row *row,                     \
			      const struct column *column);                                        \
	void name(struct buffer *out, const void *row, const struct column *column)                \
	{                                                                                          \
		name##_of(out, row, column);                                                       \
	}                                                                                          \
	static void name##_of(struct buffer *out, const struct stint_row *row,                     \
			      const struct column *column)

/* Names */

void stint_put_id(struct buffer *out, const spur_run_t *run, uint32_t step_id, bool raw)
{
	decimal_put(out, run->array_id && !raw ? run->array_id : run->job_id);
	if (run->array_tasks && !raw && run->array_throttle)
		buffer_printf(out, "_[%s%%%u]", run->array_tasks, run->array_throttle);
	else if (run->array_tasks && !raw)
		buffer_printf(out, "_[%s]", run->array_tasks);
	else if (run->array_id && !raw)
		buffer_printf(out, "_%u", run->array_index);
	if (step_id == SLURM_BATCH_SCRIPT)
		buffer_puts(out, ".batch");
	else if (step_id != NO_VAL)
		buffer_printf(out, ".%u", step_id);
}

PUTTER(put_id)
{
	stint_put_id(out, &row->run, row->stint.step_id, false);
}

PUTTER(put_raw_id)
{
	stint_put_id(out, &row->run, row->stint.step_id, true);
}

PUTTER(put_group)
{
	buffer_puts(out, id_cache_group(row->run.group_id));
}

char *run_expand_path(const spur_run_t *run, const char *pattern)
{
	slurmdb_job_rec_t job = {
		.jobid = run->job_id,
		.array_job_id = run->array_id,
		.array_task_id = run->array_index,
		.restart_cnt = run->restart_count,
		.jobname = (char *)run->whole->name,
		.user = (char *)id_cache_user(run->user_id),
		.nodes = (char *)run->whole->nodes,
		.work_dir = (char *)run->whole->work_dir,
		.start = run->whole->start_time,
	};

	return MUST(text_is_empty(pattern) ?
			    strdup("") :
			    slurmdb_expand_job_stdio_fields((char *)pattern, &job));
}

PUTTER(put_path)
{
	const char *pattern = *(const char *const *)column_member(row, column);
	AUTO_FREE char *path = row->sheet->expands_patterns ? run_expand_path(&row->run, pattern) :
							      NULL;

	buffer_puts(out, path ?: text_or(pattern, ""));
}

const char *stint_layout_name(const spur_stint_t *stint)
{
	switch (stint->task_dist & SLURM_DIST_NODEMASK) {
	case SLURM_DIST_CYCLIC:
		return "Cyclic";
	case SLURM_DIST_BLOCK:
		return "Block";
	case SLURM_DIST_ARBITRARY:
		return "Arbitrary";
	case SLURM_DIST_PLANE:
		return "Plane";
	default:
		return "Unknown";
	}
}

PUTTER(put_layout)
{
	buffer_puts(out, stint_layout_name(&row->stint));
}

PUTTER(put_pids)
{
	VEC_FOREACH (pid, row->pids)
		buffer_printf(out, "%s%u", pid == row->pids->items ? "" : ",", *pid);
}

void put_nothing(struct buffer *out, const void *row, const struct column *column)
{
}

/* Ends */

const char *stint_state_name(uint32_t state)
{
	return state == JOB_REQUEUE ? "REQUEUED" : job_state_name(state);
}

PUTTER(put_state)
{
	buffer_puts(out, stint_state_name(row->stint.state));
	if (row->stint.state == JOB_CANCELLED && !row_is_step(row) && !row->sheet->plain_ends &&
	    row->run.cancelled_by != NO_VAL)
		buffer_printf(out, " by %u", row->run.cancelled_by);
}

static void put_status(struct buffer *out, uint32_t status)
{
	decimal_put(out, WIFSIGNALED(status) ? 0 : WEXITSTATUS(status));
	buffer_putc(out, ':');
	decimal_put(out, WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

/* Slurm records a job that it stops before the script has died, so only the step has the signal. */
PUTTER(put_exit_code)
{
	uint32_t state = row->stint.state;
	bool was_stopped = state == JOB_CANCELLED || state == JOB_TIMEOUT ||
			   state == JOB_PREEMPTED || state == JOB_REQUEUE;
	bool is_hidden = was_stopped && !row_is_step(row) && !row->sheet->plain_ends;

	put_status(out, is_hidden ? 0 : row->stint.status);
}

PUTTER(put_derived_exit_code)
{
	put_status(out, row->run.derived_status);
}

PUTTER(put_reason)
{
	buffer_puts(out, text_or(spur_end_reason_name(row->run.end_reason), "Unknown"));
}

PUTTER(put_ended_by)
{
	buffer_puts(out, row->run.ended_by == NO_VAL ? "N/A" : id_cache_user(row->run.ended_by));
}

PUTTER(put_preempted_by)
{
	if (row->run.preempted_by)
		decimal_put(out, row->run.preempted_by);
	else
		buffer_puts(out, "N/A");
}

PUTTER(put_preempt_mode)
{
	uint16_t mode = row->run.preempt_mode;

	buffer_puts(out, mode & PREEMPT_MODE_REQUEUE ? "Requeue" :
			 mode & PREEMPT_MODE_CANCEL  ? "Cancel" :
			 mode & PREEMPT_MODE_SUSPEND ? "Suspend" :
						       "N/A");
}

PUTTER(put_borrowed)
{
	buffer_puts(out, row->run.borrowed ? "yes" : "no");
}

/* Times */

PUTTER(put_start)
{
	if (row->stint.start_time || !row->stint.end_time)
		date_put(out, row->stint.start_time);
	else
		buffer_puts(out, "None");
}

PUTTER(put_duration)
{
	duration_put(out, (int64_t)column_number(row, column));
}

PUTTER(put_ranked_duration)
{
	duration_put(out, (int64_t)column->rank(row, column));
}

/* Returns false, having put what there is to say, unless the limit is a number. */
static bool has_time_limit(struct buffer *out, const struct stint_row *row)
{
	uint32_t minutes = row->stint.time_limit;

	if (minutes >= NO_VAL && !row_is_step(row))
		buffer_puts(out, minutes == NO_VAL ? "Partition_Limit" : "UNLIMITED");
	return minutes < NO_VAL;
}

PUTTER(put_time_limit)
{
	if (has_time_limit(out, row))
		duration_put(out, duration_from_minutes(row->stint.time_limit));
}

PUTTER(put_raw_time_limit)
{
	if (has_time_limit(out, row))
		decimal_put(out, row->stint.time_limit);
}

uint64_t rank_cpu_time(const void *data, const struct column *column)
{
	const struct stint_row *row = data;

	return (uint64_t)row->stint.elapsed_s * row->stint.cpus;
}

uint64_t rank_wait(const void *data, const struct column *column)
{
	const struct stint_row *row = data;
	time_t until = row->stint.start_time ?: row->stint.end_time ?: time(NULL);

	return row->run.eligible_time ? MAX(0, until - row->run.eligible_time) : 0;
}

uint64_t rank_cpu_wait(const void *data, const struct column *column)
{
	return rank_wait(data, column) * ((const struct stint_row *)data)->run.requested_cpus;
}

/* Amounts */

uint64_t tres_count(const spur_tres_t *list, const char *name)
{
	while (list->name && !text_equal(list->name, name))
		list++;
	return list->count;
}

void tres_items_parse(struct tres_items *items, const char *text)
{
	must_succeed(strings_split(&items->names, text, ","));
	VEC_FOREACH (item, &items->names) {
		char *amount = *item;
		spur_tres_t tres = { strsep(&amount, "=") };

		/* A plain number reads as itself. */
		if (amount && text_to_megabytes(amount, &tres.count))
			VEC_MUST_ADD(&items->list, tres);
	}
	VEC_MUST_ADD(&items->list, (spur_tres_t){ 0 });
}

void tres_items_clear(struct tres_items *items)
{
	vec_release(&items->list);
	strings_clear(&items->names);
}

uint64_t rank_cpus(const void *data, const struct column *column)
{
	const struct stint_row *row = data;

	return row_is_step(row) ? row->stint.cpus : row->run.requested_cpus;
}

uint64_t rank_nodes(const void *data, const struct column *column)
{
	const struct stint_row *row = data;

	return row->stint.node_count ?: row->run.requested_nodes;
}

uint64_t rank_requested_nodes(const void *data, const struct column *column)
{
	const struct stint_row *row = data;

	return row_is_step(row) ? row->stint.node_count : row->run.requested_nodes;
}

uint64_t rank_gpus(const void *data, const struct column *column)
{
	return tres_count(((const struct stint_row *)data)->stint.tres, "gres/gpu");
}

void size_put(struct buffer *out, const struct sheet_of_stints *sheet, uint64_t bytes, char usual)
{
	static const char units[] = "KMGTP";
	const char *unit = strchr(units, sheet->unit ?: usual);
	uint64_t scale = (uint64_t)KIB << (10 * (unit - units));

	/* As in Slurm, a half of the next unit counts as exact. */
	while (!sheet->unit && !sheet->keeps_units && unit[1] && bytes >= scale * KIB &&
	       bytes % (scale * KIB / 2) == 0) {
		scale *= KIB;
		unit++;
	}
	if (bytes % scale)
		buffer_printf(out, "%.2f", (double)bytes / (double)scale);
	else
		decimal_put(out, bytes / scale);
	if (bytes)
		buffer_putc(out, *unit);
}

PUTTER(put_requested_memory)
{
	size_put(out, row->sheet, tres_count(row->run.requested, "mem") * MIB, 'M');
}

PUTTER(put_memory)
{
	size_put(out, row->sheet, tres_count(row->stint.tres, "mem") * MIB, 'M');
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

PUTTER(put_tres)
{
	SCOPED(strings) items = { 0 };

	for (const spur_tres_t *tres = *(const spur_tres_t *const *)column_member(row, column);
	     tres->name; tres++) {
		struct buffer item = { 0 };

		buffer_printf(&item, "%s=", tres->name);
		if (text_equal(tres->name, "mem"))
			size_put(&item, row->sheet, tres->count * MIB, 'M');
		else
			decimal_put(&item, tres->count);
		VEC_MUST_ADD(&items, MUST(buffer_take_text(&item)));
	}
	VEC_SORT(&items, compare_texts);
	VEC_FOREACH (item, &items)
		buffer_printf(out, "%s%s", item == items.items ? "" : ",", *item);
}
