/*
 * The jobs that are free to start, in order. Alike jobs wait in a line, and the lines that name
 * the same partitions make a lane, so the scheduler can pass over either in one step. A line that
 * could not start even on an idle cluster is parked, outside its lane.
 */
#pragma once
#include "controller/specs.h"

struct lane {
	char *partitions;
	uint16_t tier;
	struct heap lines;
	bool closed; /* for this walk */
};

struct queue {
	VEC(struct lane *) lanes;
	struct heap parked;
	time_t ranked_time;
	size_t rank_cursor; /* among the lines; 0 unless a ranking is midway */
	/* What the walk in progress has taken out. */
	VEC(struct line *) skipped_lines;
	VEC(struct job *) skipped_jobs;
};

void queue_init(struct cluster *cluster);
void queue_destroy(struct cluster *cluster);
void line_init_waiting(struct line *line);

/* For a heap of struct job. */
bool job_arrived_before(const void *a, const void *b);
/* For a heap of struct line. */
bool line_goes_before(const void *a, const void *b);

/* Puts the job in its line or takes it out, as its state requires. */
void queue_refile(struct cluster *cluster, struct job *job);
void queue_remove(struct cluster *cluster, struct job *job);

/* Parks a line that has jobs, or returns it to its lane, by asking line_obstacle. */
void queue_review_line(struct cluster *cluster, struct line *line);
/* Parks a line, at the limit's gate if it has one. `was_placed` is as for gate_join. */
struct limit;
void queue_hold_line(struct cluster *cluster, struct line *line, const struct limit *limit,
		     bool was_placed);
/* Does so if a limit holds the line as things are, and returns whether it did. */
bool queue_hold_if_limited(struct cluster *cluster, struct line *line);
void queue_review(struct cluster *cluster, bool only_parked);

/* Works out some priorities that have drifted. Returns whether all are now fresh. */
bool queue_rank_a_slice(struct cluster *cluster);

/*
 * A walk in order of tier and priority: take queue_first, then start it or skip something, and
 * so on. queue_rewind puts back all that was skipped.
 */
struct job *queue_first(struct cluster *cluster);
void queue_skip_job(struct cluster *cluster, struct job *job);
void queue_skip_line(struct cluster *cluster, struct line *line);
void queue_rewind(struct cluster *cluster);

/* Whether no line is in a lane. */
bool queue_is_empty(const struct cluster *cluster);
