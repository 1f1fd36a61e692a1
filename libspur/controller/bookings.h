/* The reservations: who may use their nodes and when, and what happens as they begin and end. */
#pragma once
#include "controller/demand.h"
#include "controller/holds.h"
#include "rpc/socket.h"

struct booking {
	struct reservation reservation; /* of a repeating one, the current time or else the next */
	struct bitmap *hosts;
	bool active;
	time_t idle_since; /* for PURGE_COMP: its start, or when a job was last seen to want it */
};

void bookings_destroy(struct cluster *cluster);

struct booking *booking_find(const struct cluster *cluster, const char *name);

/* Makes the reservation of that name a copy of this one. The first stores it too. */
void booking_put(struct cluster *cluster, const struct reservation *reservation);
struct booking *booking_restore(struct cluster *cluster, const struct reservation *reservation);
void booking_delete(struct cluster *cluster, struct booking *booking);

/* Whether a job of that user and account may use it. */
bool booking_admits(const struct booking *booking, const struct identity *who, const char *account);

/* Whether a job that has not ended names it. */
bool booking_is_in_use(const struct cluster *cluster, const char *name);

/* Whether two reservations are ever in force together, now or as they repeat. */
bool reservations_coincide(const struct reservation *a, const struct reservation *b);

/* Removes the nodes that are reserved for others in the window. False if the job's own is shut. */
bool bookings_restrict(const struct cluster *cluster, const struct demand *demand,
		       const struct window *window, struct bitmap *hosts);

bool bookings_have_maintenance(const struct cluster *cluster);

/* Call when a job that names a reservation ends. */
void bookings_note_use(struct cluster *cluster, const char *name);

void bookings_run_timers(struct cluster *cluster);
time_t bookings_next_time(const struct cluster *cluster);
