/* The pages of metrics: which counters each needs, and the names under which it shows them. */
#pragma once
#include "controller/metrics/exposition.h"
#include "controller/metrics/reading.h"

struct metrics_page {
	const char *path;
	/* On the controller's loop. */
	void (*take)(struct reading *reading, const struct cluster *cluster);
	/* Off it, since it may wait on the disk or the name service. */
	void (*write)(struct exposition *out, struct reading *reading);
	bool has_high_cardinality;
};

/* NULL if there is none. */
const struct metrics_page *metrics_page_find(const char *path);
