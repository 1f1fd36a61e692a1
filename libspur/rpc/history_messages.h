/* Asking for history. Ids 550 to 599. */
#pragma once
#include "model/history_filter.h"
#include "model/registry.h"
#include "rpc/message.h"

/* A run, or a step of the last run. */
struct history_item {
	struct past_run *run;
	struct terms *terms; /* NULL if they are those of the last run */
	bool only_for_steps; /* the filter names steps of the run, and not the run */
	uint64_t key_arrival;
	uint32_t key_task; /* its place in the order, which narrowing its tasks does not change */
	struct stint *step;
};
DECLARE_RECORD(history_item);

struct history_page {
	/* Only the first page has these. */
	time_t now;
	bool shows_actors;
	struct registry *ids; /* the TRES, and the names of the QOS */

	VEC(struct history_item) items;
};
DECLARE_RECORD(history_page);

extern const struct message msg_list_history; /* history_filter, a series of history_page */
