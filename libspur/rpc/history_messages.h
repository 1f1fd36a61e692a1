/* Asking for history. Ids 550 to 599. */
#pragma once
#include "model/history_filter.h"
#include "model/registry.h"
#include "model/reservation.h"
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

/* Changes to what history says of one run. What is unset stays as it is. */
struct amendment {
	uint64_t arrival;
	uint32_t job_id;
	uint16_t restart_count;
	uint32_t derived_status;
	char *comment, *admin_comment, *extra, *wckey;
};
DECLARE_RECORD(amendment);

enum { MOST_AMENDMENTS = 2000 };

/* Like a transaction: they are checked together and, if it commits, made together. */
struct amendments {
	VEC(struct amendment) items;
	bool commits;
};
DECLARE_RECORD(amendments);

extern const struct message msg_amend_history; /* amendments */

/* A node has left service, changed while out of it or come back; or a reservation has changed. */
struct annal {
	uint32_t id;
	time_t time;
	char *name;
	uint32_t cpus;
	uint32_t state, reason_uid; /* the state is 0 for a node that is back, or gone */
	char *reason;
	struct reservation *reservation; /* NULL for one that is gone */
};
DECLARE_RECORD(annal);

struct annals_query {
	bool of_reservations;
	uint32_t first_id;
};
DECLARE_RECORD(annals_query);

/* The oldest first. It is empty past the last. */
struct annals_page {
	VEC(struct annal) annals;
};
DECLARE_RECORD(annals_page);

extern const struct message msg_list_annals; /* annals_query, annals_page */
