/*
 * What some jobs hold and have spent. Spending is a function of time, known from one reading and
 * the pace since, so it is exact at any moment and nothing has to tick.
 */
#pragma once
#include <time.h>

#include "base/record.h"

/* Beside the TRES, a meter of which each job holds 1. */
#define METER_WALL "wall"

struct meter {
	char *tres;
	double spent_s; /* units times seconds, scaled by UsageFactor, at the reading */

	/* Not fields: the running jobs give these. */
	uint64_t held;
	double pace;		      /* what a second adds to spent_s */
	double booked_s, booked_pace; /* they may yet spend booked_s - booked_pace * now */
};
DECLARE_RECORD(meter);

/* All the wall time that had been spent by some moment, without decay. */
struct wall_mark {
	time_t time;
	double total_s;
};
DECLARE_RECORD(wall_mark);

struct spending {
	time_t read_time;
	uint32_t half_life_s; /* since the reading; 0 for no decay */
	VEC(struct meter) meters;
	VEC(struct wall_mark) marks; /* oldest first, and only where GrpWall has a window */
};
DECLARE_RECORD(spending);

/* Never NULL: an unknown TRES has a meter that reads 0. */
const struct meter *spending_meter(const struct spending *spending, const char *tres);
/* To be changed, after spending_read. For code that may use base/must.h. */
struct meter *spending_edit_meter(struct spending *spending, const char *tres);

/* Each holds for any time from the reading on, unless a job starts or ends first. */
double spending_spent_s(const struct spending *spending, const char *tres, time_t now);
double spending_booked_s(const struct spending *spending, const char *tres, time_t now);
double spending_wall_within_s(const struct spending *spending, time_t window_s, time_t now);

/* Takes a new reading, as is needed before a pace changes. A window of 0 keeps no marks. */
void spending_read(struct spending *spending, time_t window_s, time_t now);

/* Forgets what was spent before the reading. */
void spending_reset(struct spending *spending);
