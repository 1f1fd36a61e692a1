/* A line of sacct or sstat, and the columns that both have. */
#pragma once
#include <slurm/spur.h>

#include "base/vec.h"
#include "common/columns_ruled.h"

/* The first member of either command's settings. */
struct sheet_of_stints {
	struct ruled ruled;
	const struct column_table *columns;
	char unit; /* K, M, G, T or P; or 0 to choose */
	bool keeps_units, expands_patterns;
	bool plain_ends; /* no "by UID" after CANCELLED, and the exit code of a job that was stopped
			  */
	bool sums_steps; /* a job's row has the usage that is otherwise for steps alone */
};

struct stint_row {
	spur_run_t run;
	spur_stint_t stint;
	const struct sheet_of_stints *sheet;
	const struct numbers *pids; /* sstat's */
};

static inline bool row_is_step(const struct stint_row *row)
{
	return row->stint.step_id != NO_VAL;
}

/* sacct's columns, and sstat's, which has those too. */
extern const struct column_table history_columns, live_columns;

/* Adds columns as ruled_parse does, where "ALL" stands for every one. */
int stint_columns_parse(struct sheet_of_stints *sheet, const char *format);
/* For --helpformat. */
int stint_columns_list(void *settings, const struct option_row *row, const char *value);

uint64_t tres_count(const spur_tres_t *list, const char *name);

/* A list of TRES, with its end, and the names that it points to. */
struct tres_items {
	VEC(spur_tres_t) list;
	struct strings names;
};

/* Fills empty items from "cpu=4,mem=2G,gres/gpu=1", which may be NULL. They have no ids. */
void tres_items_parse(struct tres_items *items, const char *text);
void tres_items_clear(struct tres_items *items);

/* Appends "12", "12_3.batch" or "12_[3-5%2]". With `raw`, an array's task has its own id. */
void stint_put_id(struct buffer *out, const spur_run_t *run, uint32_t step_id, bool raw);
/* The caller frees the result. */
char *run_expand_path(const spur_run_t *run, const char *pattern);
const char *stint_layout_name(const spur_stint_t *stint);
/* The name of a base state or JOB_REQUEUE. */
const char *stint_state_name(uint32_t state);

/* stint_values.c */

enum { KIB = 1 << 10, MIB = 1 << 20 };

/* Appends bytes in the sheet's unit, or else in `usual` or whichever larger one is exact. */
void size_put(struct buffer *out, const struct sheet_of_stints *sheet, uint64_t bytes, char usual);

column_putter_t put_id, put_raw_id, put_state, put_exit_code, put_derived_exit_code;
column_putter_t put_group, put_start, put_duration, put_time_limit, put_raw_time_limit;
column_putter_t put_tres, put_requested_memory, put_memory, put_path, put_layout;
column_putter_t put_reason, put_ended_by, put_preempted_by, put_preempt_mode, put_borrowed;
column_putter_t put_ranked_duration, put_pids, put_nothing;
column_ranker_t rank_cpus, rank_nodes, rank_requested_nodes, rank_gpus;
column_ranker_t rank_cpu_time, rank_wait, rank_cpu_wait;

/* stint_usage.c. A column's `traits` choose a measure and a statistic, or a place. */

enum usage_trait {
	OF_CPU = COLUMN_FIRST_FREE << 0,
	OF_MEMORY = COLUMN_FIRST_FREE << 1,
	OF_READS = COLUMN_FIRST_FREE << 2,
	OF_WRITES = COLUMN_FIRST_FREE << 3,
	OF_INTAKE = OF_CPU | OF_MEMORY | OF_READS,

	AS_MEAN = COLUMN_FIRST_FREE << 4,
	AS_MOST = COLUMN_FIRST_FREE << 5,
	AS_LEAST = COLUMN_FIRST_FREE << 6,

	AT_NODE = COLUMN_FIRST_FREE << 7,
	AT_TASK = COLUMN_FIRST_FREE << 8,

	IN_USER_MODE = COLUMN_FIRST_FREE << 9,
	IN_KERNEL = COLUMN_FIRST_FREE << 10,

	/* For any column: it is empty in the other kind of row. */
	FOR_JOBS = COLUMN_FIRST_FREE << 11,
	FOR_STEPS = COLUMN_FIRST_FREE << 12,
};

/* False if the stint's usage does not tell. CPU time is in milliseconds, and the rest in bytes. */
bool usage_measure(const spur_stint_t *stint, unsigned traits, uint64_t *value);

column_putter_t put_usage, put_usage_list, put_cpu_used;
