/*
 * All that the controller knows. It does no I/O and reads no clock: its owner sets `now`, calls
 * a handler or cluster_advance, and carries out the effects. So a test can drive it as the
 * server does, on a clock of its own.
 */
#pragma once
#include "base/bitmap.h"
#include "base/heap.h"
#include "base/map.h"
#include "base/slab.h"
#include "config/config.h"
#include "controller/census.h"
#include "controller/effects.h"
#include "model/lifecycle.h"
#include "plugin/loader.h"
#include "rpc/cluster_messages.h"

/* Later than any time that a job can name. */
#define FOREVER ((time_t)1 << 60)

struct plugins {
	struct plugin *select, *priority;
	struct plugin *preempt;	   /* NULL for none */
	struct plugin *accounting; /* NULL if history is off */
	VEC(struct plugin *) job_submit;
};

/* What is stored apart from any job. */
struct counters {
	uint64_t sequence; /* of the latest batch */
	uint64_t last_order;
	uint32_t last_job_id;
	uint64_t last_event;
	bool is_watched; /* so watchers may come back after a restart */
	uint32_t last_audit_id, last_annal_id;
};
DECLARE_RECORD(counters);

/* What an administrator can change until slurm.conf is next read. See tuning.h. */
struct tuning {
	uint64_t debug_flags;
	uint32_t log_level, dampening;
	bool logs_starts;
};

struct last_blob {
	struct buffer content;
	struct digest id;
};

struct cluster {
	const struct config *config;
	struct plugins plugins;
	time_t now, start_time;
	time_t changed_time; /* when anything that a listing shows last did */
	struct effects effects;
	struct counters counters;
	struct statistics statistics;
	struct tuning tuning;

	/* hosts.h, parts.h, bookings.h */
	struct host *hosts; /* by name */
	uint32_t host_count;
	struct host_summary *host_summaries;
	uint32_t *hosts_by_weight;
	struct bitmap *hosts_in_service; /* fit for work, though the agent may be reconnecting */
	struct bitmap *hosts_connected;
	struct heap host_timers;
	struct host *license_pool;
	VEC(struct part *) parts;
	VEC(struct booking *) bookings;
	uint64_t layout_version; /* rises when a compiled demand may have become wrong */

	/* jobs.h, specs.h, arrays.h, dependencies.h, waits.h */
	struct slab entries;
	struct map jobs, owners, arrays, tasks, watches, waits;
	struct map lines, details, blobs;
	struct last_blob last_script, last_environment;
	struct heap job_timers, unsaved_jobs;
	struct numbers news; /* jobs that have changed phase, unknown to those that watch them */
	uint32_t jobs_in_phase[PHASE_COUNT]; /* counting each task of an array */
	struct census census;

	/* accounts.h, ledgers.h, gates.h */
	struct accounts *accounts;
	struct ledgers *ledgers;
	struct gates *gates;

	/* events.h */
	struct journal *journal; /* borrowed; NULL while nobody watches */
	bool has_unsaved_events;

	/* steps.h, step_waits.h, hooks.h */
	struct map troupes, step_waits;
	struct heap step_timers, unsaved_steps;
	struct numbers step_news; /* jobs whose waiters may have an answer */
	uint64_t health_rounds;

	/* queue.h, scheduler.h, backfill.h, preemption.h, view.h, ranking.h */
	struct spur_node *offered_nodes; /* scratch space for one offer at a time */
	struct queue *queue;
	struct scheduler *scheduler;
	struct backfill *backfill;
	struct preemption *preemption;
	struct view *view;
	struct standings *standings;
};

/* A cluster with no jobs. It borrows the configuration and the plugins. */
struct cluster *cluster_new(const struct config *config, struct plugins plugins, time_t now);
void cluster_free(struct cluster *cluster);
DEFINE_CLEANUP(cluster, cluster_free);

/* Does a bounded amount of what is due at `now`: timers, dependencies, starting jobs. */
void cluster_advance(struct cluster *cluster);

/* When cluster_advance next has something to do: `now` if it has already, or else FOREVER. */
time_t cluster_next_time(const struct cluster *cluster);

/* Hands over the effects so far, with every changed job in the batch. */
struct effects cluster_take_effects(struct cluster *cluster);

/* Notes that listings have changed. */
void cluster_touch(struct cluster *cluster);

/* Notes a change to what nodes are, or to the partitions or reservations. */
void cluster_rearrange(struct cluster *cluster);

/* Whether any job is waiting or holds nodes. */
bool cluster_has_work(const struct cluster *cluster);
