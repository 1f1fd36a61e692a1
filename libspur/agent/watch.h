/* A supervisor's watch over one step: from its first process until none is left. */
#pragma once
#include "agent/spawn.h"
#include "agent/supervisor.h"

struct watch;

/* Takes over the assignment's launch. A step that cannot start gives a watch that is over. */
struct watch *watch_begin(const struct site *site, uint64_t supervisor_id,
			  struct assignment *assignment);
void watch_free(struct watch *watch);
DEFINE_CLEANUP(watch, watch_free);

void watch_obey(struct watch *watch, const struct order *order);

/* For when a child may have exited. */
void watch_reap(struct watch *watch);

/* Does what has fallen due, which is next so after watch_timeout_ms, or never if that is -1. */
void watch_tick(struct watch *watch);
int watch_timeout_ms(const struct watch *watch);

bool watch_is_over(const struct watch *watch);

/* Fills *end, which borrows from the watch, even if writing it to the spool fails. */
int watch_record_end(struct watch *watch, struct run_end *end);
