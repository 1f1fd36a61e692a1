/* A run from the controller, and the spur_run_t that borrows from it. */
#pragma once
#include <slurm/spur.h>

#include "rpc/history_messages.h"

struct stint_view {
	spur_stint_t stint;
	spur_usage_t usage;
};

struct run_view {
	/* The caller sets these. The view owns them. */
	char *cluster;
	struct history_page heading;
	struct past_run *run;
	struct terms *terms;
	VEC(struct stint *) steps;

	spur_run_t public;
	/* Room that serves one run after another. */
	struct buffer stints, pointers, amounts, tasks, detail;
};

/* Fills view->public, as the filter's flags ask. -1 if out of memory. */
int run_view_fill(struct run_view *view, const struct history_filter *filter);

/* Frees the run and its steps. */
void run_view_drop_run(struct run_view *view);
void run_view_clear(struct run_view *view);
