/*
 * A supervisor's watch over one script or one step: from its first process until none is left.
 * This is what every kind has in common: reaping, measuring, stopping and killing.
 */
#pragma once
#include "agent/capsule.h"
#include "agent/contain.h"
#include "agent/meter.h"
#include "agent/poller.h"
#include "agent/supervisor.h"

struct watch;

/* Any of them may be NULL. */
struct watch_kind {
	void (*exited)(struct watch *watch, pid_t child, int status);
	/* The last process has been reaped. */
	void (*emptied)(struct watch *watch);
	/* For ORDER_STOP, the first only. `suspended` and `stopping` are already up to date. */
	void (*obey)(struct watch *watch, const struct order *order);
	/* CHORE_ALARM has fallen due. */
	void (*alarm)(struct watch *watch);
	/* Before each wait. It may find that the watch is over. */
	void (*gather)(struct watch *watch, struct poller *poller);
	/* Takes over the connection of a client that would join the streams. */
	void (*attach)(struct watch *watch, int fd);
	/* Frees all but the watch itself. */
	void (*clear)(struct watch *watch);
};

/* What a watch waits to do. Several may be due, each at its own time. */
enum chore {
	CHORE_ALARM,
	CHORE_FREEZE,
	CHORE_TERMINATE, /* SIGTERM, and CHORE_KILL after KillWait */
	CHORE_KILL,
	CHORE_SAMPLE,
	CHORE_COUNT,
};

/* Each kind has this as the first member of its own struct. */
struct watch {
	const struct watch_kind *kind;
	const struct site *site;
	uint32_t slot;
	struct spool_entry entry;
	struct meter meter;
	struct cell *cell;	 /* or NULL */
	struct capsule *capsule; /* or NULL */
	bool suspended, stopping, over;
	bool sheltered; /* its processes are the site's, which no suspension stops */
	bool news;	/* the agent has yet to hear of the entry's progress */

	uint64_t due_us[CHORE_COUNT];	/* 0 for never */
	uint32_t pause_ms[CHORE_COUNT]; /* before a chore is tried again */
};

/* For the supervisor */

void watch_free(struct watch *watch);
DEFINE_CLEANUP(watch, watch_free);

void watch_obey(struct watch *watch, const struct order *order);

/* Takes over a client's connection. */
void watch_receive(struct watch *watch, int fd, enum permit_purpose purpose);

/* For when a child may have exited. */
void watch_reap(struct watch *watch);

/* Does what has fallen due, which is next so at watch_due_us, or never if that is 0. */
void watch_tick(struct watch *watch);
uint64_t watch_due_us(const struct watch *watch);

/* For the kinds */

void watch_plan(struct watch *watch, enum chore chore, uint64_t delay_ms);
/* Plans it again, each time after a longer pause. */
void watch_retry(struct watch *watch, enum chore chore);

/* Call once tasks have begun, and once all their processes have gone. */
void watch_settle_in(struct watch *watch);
void watch_settle_up(struct watch *watch);

/* If a process was killed for want of memory, makes that the status and appends the news. */
bool watch_note_oom(struct watch *watch, struct buffer *out);

int watch_save(struct watch *watch, enum stage stage);
void watch_note_fault(struct watch *watch, enum run_fault fault, const char *detail);

/* Appends "*** WHAT ON NODE CANCELLED AT ... ***" for an order to stop. */
void watch_put_farewell(const struct watch *watch, struct buffer *out, const char *what,
			uint32_t cause);
/* Begins to end the processes for such an order. */
void watch_terminate(struct watch *watch, uint32_t cause);

/* The kinds. Each begins as a copy of `base`, and takes over what it is given to run. */

struct watch *run_watch_begin(const struct watch *base, struct launch *launch);
struct watch *step_watch_begin(const struct watch *base, struct assignment *assignment,
			       int launcher);
/* For what a supervisor that died has left behind. */
struct watch *stray_watch_begin(const struct watch *base);
