/* The options that choose runs, as the text that was typed and as a filter. */
#pragma once
#include <slurm/spur.h>

#include "base/buffer.h"
#include "base/vec.h"
#include "common/options.h"

/* Each is a list with commas. An option that is repeated adds to it. */
struct wanted_lists {
	struct buffer jobs, users, groups, associations, states, reasons;
	struct buffer names, partitions, accounts, qos, reservations, wckeys, constraints, nodes;
};

struct wanted {
	struct wanted_lists lists;
	const char *start, *end, *cpus, *node_count, *least_time, *most_time;

	/* wanted_parse fills these. The filter borrows from all the rest. */
	spur_history_filter_t filter;
	struct strings jobs;
	struct numbers user_ids, group_ids, assoc_ids, states, reasons;
};

/* For `apply`, where the member is one of the lists. */
int wanted_add(void *settings, const struct option_row *row, const char *value);

/* Prints its complaint and returns -1 if something is wrong. It sets no flags and no defaults. */
int wanted_parse(struct wanted *wanted);
void wanted_clear(struct wanted *wanted);

/* The start of the local day that lies so many days before `when`. */
time_t midnight_of(time_t when, int days_before);

/* Slurm's default: today, or all time for jobs that are named, or this moment for states. */
void history_take_slurm_window(spur_history_filter_t *filter);

/* Follows a failed spur_walk_history. Returns -1. */
int history_failure(void);
