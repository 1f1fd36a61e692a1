/* How long the controller's work has taken since it started, as histograms. */
#pragma once
#include <stdint.h>

enum { HISTOGRAM_BOUND_COUNT = 16 };

static const uint32_t histogram_bounds_us[HISTOGRAM_BOUND_COUNT] = {
	25,    100,   250,    500,    1000,   2500,    5000,	10000,
	25000, 50000, 100000, 250000, 500000, 1000000, 2500000, 10000000,
};

struct histogram {
	uint64_t counts[HISTOGRAM_BOUND_COUNT + 1]; /* the last is of those past every bound */
	uint64_t sum_us;
};

struct timings {
	struct histogram cycle, backfill, commit, request;
	uint64_t failed_commits;
};

static inline void histogram_observe(struct histogram *histogram, uint64_t time_us)
{
	unsigned bucket = 0;

	while (bucket < HISTOGRAM_BOUND_COUNT && time_us > histogram_bounds_us[bucket])
		bucket++;
	histogram->counts[bucket]++;
	histogram->sum_us += time_us;
}
