/* Which runs a query of history means. spur_history_filter_t says what each member does. */
#pragma once
#include "base/hostlist.h"
#include "model/history.h"

/* Some of a job, or one step of it. */
struct run_selector {
	uint32_t id;
	struct indexes tasks;
	uint32_t step_id;
};
DECLARE_RECORD(run_selector);

struct history_filter {
	VEC(struct run_selector) jobs;
	struct numbers user_ids, group_ids, assoc_ids, states, reasons;
	char *names, *partitions, *accounts, *qos, *reservations, *wckeys, *constraints, *nodes;
	uint32_t min_cpus, max_cpus, min_nodes, max_nodes, min_time_limit, max_time_limit;
	time_t start_time, end_time;
	uint32_t flags; /* SPUR_HISTORY_* */
	/* After a lost connection: the last run that arrived whole. */
	uint64_t after_arrival;
	uint32_t after_task;
	uint16_t after_restart_count;
};
DECLARE_RECORD(history_filter);

/* Fills an unset record from "12", "12_[3-5]", "12.0" or "12_3.batch". ESLURM_INVALID_JOB_ID. */
int run_selector_parse(struct run_selector *selector, const char *text, struct error *err);

/* Checks and sorts a filter from a socket. *nodes, which the caller owns, is for the next call. */
int history_filter_prepare(struct history_filter *filter, struct hostlist **nodes,
			   struct error *err);

/* Tests everything but `jobs`. */
bool history_filter_matches(const struct history_filter *filter, const struct hostlist *nodes,
			    const struct past_run *run, const struct terms *terms, time_t now);

/* What `jobs` names of a run. */
struct run_choice {
	bool is_whole; /* the run itself, with every step */
	struct numbers step_ids;
};

/* Narrows the run's tasks, and fills an empty choice. False if nothing of it is named. */
bool history_filter_choose(const struct history_filter *filter, struct past_run *run,
			   struct run_choice *choice);
