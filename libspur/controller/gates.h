/*
 * Lines that a limit holds wait at a gate, outside the queue. The lines at one gate need the same
 * of the same limit, so when a job ends one comparison decides for all of them. An open gate lets
 * them out one at a time, each when its turn in the queue has come, and shuts as soon as the limit
 * is reached again. So the cost follows the jobs that start, and not those that wait.
 */
#pragma once
#include "controller/limits.h"

struct gate {
	struct ledger *ledger; /* NULL for a loose gate that only time opens */
	enum cap_kind kind;
	char *tres;
	double room; /* the most use at which its lines pass */
	uint16_t tier;
	/*
	 * Whether its lines pass depends on where they would be placed, or on several limits. Some
	 * are tried again when one of the ledger's jobs ends, and all of them now and then.
	 */
	bool is_loose;

	struct heap lines;
	time_t check_time, sweep_time;
	uint32_t place, open_place, timer_place;
};

struct gates {
	struct heap all;
	struct heap open; /* by their first lines */
	struct heap timers;
	struct gate_list without_ledger;
};

void gates_init(struct cluster *cluster);
void gates_destroy(struct cluster *cluster);

/*
 * Gives a parked line the gate at which to wait for that limit, if anything but a change to the
 * registry could free it. `was_placed` says that the limit refused a placement.
 */
void gate_join(struct cluster *cluster, struct line *line, const struct limit *limit,
	       bool was_placed);
/* Both do nothing for a line at no gate. The second is for after its rank has changed. */
void gate_leave(struct cluster *cluster, struct line *line);
void gate_place(struct cluster *cluster, struct line *line);

/* Call when less counts against a ledger's limits than did. */
void gates_notice(struct cluster *cluster, const struct ledger *ledger);

/* The best line at any open gate, if it goes before `rival`, which may be NULL. Review it. */
struct line *gates_first(struct cluster *cluster, const struct line *rival);

/* Leaves every line parked without a gate, for a review that must follow. */
void gates_drop_all(struct cluster *cluster);

void gates_run_timers(struct cluster *cluster);
time_t gates_next_time(const struct cluster *cluster);
