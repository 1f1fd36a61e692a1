/* What squeue was asked for. */
#pragma once
#include <slurm/spur.h>

#include "common/columns_report.h"
#include "squeue/job_row.h"

/* The filters that need parsing, as they were typed. */
struct selection_text {
	const char *jobs, *users, *states, *nodes;
};

/* Which jobs to list: a filter, and the lists that it points into. */
struct selection {
	spur_job_filter_t filter;
	struct strings jobs;
	struct numbers user_ids, states;
	char *nodes;
	/* A list is empty, as a script's variable may be. That must not stand for every job. */
	bool is_void;
};

struct squeue {
	struct report report;
	struct selection_text wanted;
	struct selection selection;
	struct job_wording wording;
	const char *steps;     /* NULL for all */
	const char **awaiting; /* the list of a -j or -s that the operand will give */
	bool lists_steps, shows_hidden, by_start, states_only, splits_arrays, splits_partitions;
};

/* Completes the filter. Prints its complaint and returns -1 if something is wrong. */
int selection_parse(struct selection *selection, const struct selection_text *text);
void selection_clear(struct selection *selection);

/* For report_run. */
int jobs_print(void *settings);
int steps_print(void *settings);

/* Prints its complaint and returns -1 unless the list is of the form "12.0,13_4.batch". */
int steps_check(const char *list);
/* The task is NO_VAL outside an array. */
void step_put_id(struct buffer *out, uint32_t job_id, uint32_t task, uint32_t number);

/* Of a job_step_info_t. */
extern const struct column_table step_columns;
