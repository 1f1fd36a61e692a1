/* Durations and dates in the forms that Slurm's commands read and print. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "base/buffer.h"
#include "base/error.h"

enum { MINUTE_S = 60, HOUR_S = 60 * MINUTE_S, DAY_S = 24 * HOUR_S };

/* Stands for INFINITE minutes. */
#define DURATION_UNLIMITED INT64_MAX

/*
 * "M", "M:S", "H:M:S", "D-H", "D-H:M" or "D-H:M:S"; or "UNLIMITED", "INFINITE" or "-1".
 * Minutes are rounded up, and no limit is INFINITE. "0" is 0: its meaning is the caller's.
 */
bool duration_parse(const char *text, int64_t *seconds);
bool duration_parse_minutes(const char *text, uint32_t *minutes);

/* Maps INFINITE to DURATION_UNLIMITED. */
int64_t duration_from_minutes(uint32_t minutes);

/* "[D-]HH:MM:SS" or "UNLIMITED", as scontrol prints. */
void duration_put(struct buffer *out, int64_t seconds);
/* "M:SS", "H:MM:SS", "D-HH:MM:SS" or "UNLIMITED", as squeue prints. */
void duration_put_short(struct buffer *out, int64_t seconds);

/*
 * Everything that sbatch --begin takes: "2099-03-04T05:06:07", "03/04/99", "16:00", "4 PM",
 * "tomorrow", "teatime", "now+1hour", "now-7days". A time of day alone is the next such time or,
 * with `past`, the latest. A failure is ESLURM_INVALID_TIME_VALUE, in Slurm's words.
 */
int date_parse(const char *text, time_t now, bool past, time_t *when, struct error *err);

/* Local time as $SLURM_TIME_FORMAT asks, by default "2099-03-04T05:06:07". 0 is "Unknown". */
void date_put(struct buffer *out, time_t when);

/* A clock that never steps, for deadlines and for measuring. */
uint64_t clock_monotonic_us(void);

/* What that clock will read so many seconds from now. */
static inline uint64_t clock_deadline_us(uint32_t seconds)
{
	return clock_monotonic_us() + seconds * UINT64_C(1000000);
}

/* A deadline as poll's timeout: 0 once it has passed, and -1 for a deadline of 0, which is none. */
int clock_timeout_ms(uint64_t deadline_us);
